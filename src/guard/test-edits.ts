// Tells a repair of a test file's style or types from a change to what it tests.
import type { Token } from '../ecosystems/language';
import type { Failure } from '../events/checks';
import { syntaxOf } from '../syntax/languages';
import { numberValue, stringValue, tokenize } from '../syntax/tokens';
import { signs } from './signs';
import { formsOf, outlineOf } from './tests/outline';

/** Quotes, digits and declaration keywords as a formatter or a linter's own fix would leave them. */
function canonical(token: Token): string {
  if (token.kind === 'string') return JSON.stringify(stringValue(token));
  if (token.kind === 'number') return String(numberValue(token));
  return /^(?:var|let|const)$/.test(token.text) ? 'let' : token.text;
}

const codeOf = (path: string, text: string, language = syntaxOf(path)): Token[] =>
  tokenize(text, language).filter((token) => token.kind !== 'comment' && token.text !== ';');

/** The names of the tests and their assertions, in order. */
function claimsOf(path: string, text: string, ignored: RegExp): string {
  const forms = formsOf(path, text);
  const { tests, shared } = outlineOf(path, text);
  const assertions = [...tests, shared].flatMap(({ assertions }) => assertions.map(({ text }) => text));
  const [conditions = [], examples = []] = [forms?.conditions, forms?.examples].map(
    (it) => (it && text.match(it)) ?? [],
  );
  // Loose statements are no file that a grammar could read.
  const loose = { ...syntaxOf(path), grammar: undefined };
  const words = codeOf(path, [...assertions, ...conditions].join('\n'), loose).map(canonical);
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
  const diversion = new RegExp(`^(?:${signs('diversion', syntaxOf(path)).source})$`, 'i');
  if (added.some((token) => token.kind === 'word' && diversion.test(token.text))) return false;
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
