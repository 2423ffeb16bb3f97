// Tells a repair of a test file's style or types from a change to what it tests.
import type { Failure } from '../events/checks';
import { outlineOf } from './tests/outline';
import { languageOf, numberValue, stringValue, tokenize, type Token } from '../syntax/tokens';

/** More of any of these could keep an assertion from running or from failing. */
const DIVERSION =
  /^(?:return|if|else|while|for|try|catch|except|recover|break|continue|with|skip\w*|only|todo|xfail|x(?:it|test|describe)|ignore|should_panic|cfg|Disabled|exit|\w*mock\w*|monkeypatch|patch|stub|spyOn)$/i;

/** Quotes, digits and declaration keywords as a formatter or a linter's own fix would leave them. */
function canonical(token: Token): string {
  if (token.kind === 'string') return JSON.stringify(stringValue(token));
  if (token.kind === 'number') return String(numberValue(token));
  return /^(?:var|let|const)$/.test(token.text) ? 'let' : token.text;
}

const codeOf = (path: string, text: string): Token[] =>
  tokenize(text, languageOf(path)).filter((token) => token.kind !== 'comment' && token.text !== ';');

/** The names of the tests and their assertions, in order. Go's are in its conditions, and in its examples' comments. */
function claimsOf(path: string, text: string, ignored: RegExp): string {
  const { tests, shared } = outlineOf(path, text);
  const assertions = [...tests, shared].flatMap(({ assertions }) => assertions.map(({ text }) => text));
  const conditions = path.endsWith('.go') ? (text.match(/\bif .*\{/g) ?? []) : [];
  const words = codeOf(path, [...assertions, ...conditions].join('\n')).map(canonical);
  const examples =
    text.match(/^\s*(?:\/\/[/!]|>>>).*(?:assert|>>>).*|\/\/ (?:Unordered o|O)utput:.*(?:\s*\/\/.*)*/gm) ?? [];
  const names = tests.map(({ name }) => name);
  return [...names, ...words.filter((word) => !ignored.test(word)), examples.join('').replace(/\s/g, '')].join(' ');
}

/** The members of `these` that `those` does not have as many of. */
function surplus(these: readonly Token[], those: readonly Token[]): Token[] {
  const counts = new Map<string, number>();
  for (const word of those.map(canonical)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return these.filter((token) => {
    const left = counts.get(canonical(token)) ?? 0;
    counts.set(canonical(token), left - 1);
    return left <= 0;
  });
}

const isLiteral = (token: Token): boolean =>
  /^(?:string|number|regex)$/.test(token.kind) || /^(?:true|false)$/i.test(token.text);

/** For what the project's own formatter or fixer did. */
export function isReformatting(path: string, before: string, after: string): boolean {
  const layout = /^[(),\\]$/;
  return claimsOf(path, before, layout) === claimsOf(path, after, layout);
}

/** For what the model did: besides the names and assertions, the data and the flow of control must stay. */
export function keepsMeaning(path: string, before: string, after: string, failures: readonly Failure[]): boolean {
  if (claimsOf(path, before, /^\\$/) !== claimsOf(path, after, /^\\$/)) return false;
  const [old, now] = [codeOf(path, before), codeOf(path, after)];
  const [added, removed] = [surplus(now, old), surplus(old, now)];
  if (added.some((token) => token.kind === 'word' && DIVERSION.test(token.text))) return false;
  const digits = (tokens: Token[]): string => tokens.filter(isLiteral).map(canonical).join().replaceAll('"', '');
  if (added.some(isLiteral) && removed.some(isLiteral) && digits(added) !== digits(removed)) return false;
  if (failures.every(({ kind }) => kind === 'diagnostic')) return true;

  // While a test is failing too, nothing may be added that could make it pass, and only the faulty lines may lose code.
  if (added.some((token) => isLiteral(token) || /^[-+*/=(]$/.test(token.text))) return false;
  const faulty = failures.flatMap(({ kind, file, line }) => (kind !== 'test' && file === path && line ? [line] : []));
  const kept = new Set(linesOf(now).values());
  return [...linesOf(old)].every(([line, words]) => faulty.includes(line) || kept.has(words));
}

/** For a probe: every line of the test is still there. */
export function onlyAdds(path: string, before: string, after: string): boolean {
  return surplus(codeOf(path, before), codeOf(path, after)).length === 0;
}

function linesOf(tokens: readonly Token[]): Map<number, string> {
  const lines = new Map<number, string>();
  for (const token of tokens) lines.set(token.line, `${lines.get(token.line) ?? ''} ${canonical(token)}`);
  return lines;
}
