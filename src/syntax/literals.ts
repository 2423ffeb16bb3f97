// Where the comments, strings and regular expressions of a file are.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Grammar, Language } from '../ecosystems/language';
import { childrenOf, nodesOf } from '../ecosystems/shared/mentions';

/** A string with code in it is several: each runs from a quote or a `}` to a quote or a `{`. */
export interface Literal {
  kind: 'comment' | 'string' | 'regex';
  start: number;
  end: number;
}

/** In order, and none inside another. */
export function literalsOfTree(text: string, language: Language, root: Node, grammar: Grammar): Literal[] {
  const { comments, strings, regexes = [], holes = [] } = grammar;
  const all = nodesOf(root, ...comments, ...strings, ...regexes).flatMap((node): Literal[] => {
    const { type, startIndex, endIndex } = node;
    const kind = comments.includes(type) ? 'comment' : regexes.includes(type) ? 'regex' : 'string';
    const inner = holes.length && kind === 'string' && text.slice(startIndex, endIndex).includes('{');
    const code = (inner ? childrenOf(node) : []).filter(
      (it) => holes.includes(it.type) && text[it.endIndex - 1] === '}',
    );
    const own = trimmed(text, { kind, start: startIndex, end: endIndex });
    return around(
      own,
      code.map((hole) => [text.indexOf('{', hole.startIndex) + 1, hole.endIndex - 1]),
    );
  });
  const hasUnreadParts = root.hasError || !!grammar.embedded;
  const literals: Literal[] = [];
  let end = 0;
  const scanTo = (start: number): void => {
    if (hasUnreadParts) for (const found of scanLiterals(text, language, end, start)) literals.push(found);
  };
  for (const literal of all.sort((a, b) => a.start - b.start)) {
    if (literal.start < end || literal.start >= literal.end) continue;
    scanTo(literal.start);
    literals.push(literal);
    end = literal.end;
  }
  scanTo(text.length);
  return literals;
}

/** Some grammars count a line break as part of a comment or a here-document. */
function trimmed(text: string, { kind, start, end }: Literal): Literal {
  const whole = text.slice(start, end);
  return { kind, start: end - whole.trimStart().length, end: start + whole.trimEnd().length };
}

function around({ kind, start, end }: Literal, holes: number[][]): Literal[] {
  return [...holes, [end]].map(([to = end], index) => ({ kind, start: holes[index - 1]?.[1] ?? start, end: to }));
}

/** With no tree: by the marks for comments and quotes alone. It takes any text, in time linear in its length. */
export function scanLiterals(text: string, language: Language, from = 0, to = text.length): Literal[] {
  return [...text.slice(from, to).matchAll(patternOf(language))].flatMap(({ 0: found, 1: comment, index }) => {
    const start = from + index;
    const holes = found.startsWith('`') && language.grammar?.holes ? [...found.matchAll(/\$\{[^{}]*\}/g)] : [];
    return around(
      { kind: comment ? 'comment' : 'string', start, end: start + found.length },
      holes.map((hole) => [start + hole.index + 2, start + hole.index + hole[0].length - 1]),
    );
  });
}

const patterns = new WeakMap<Language, RegExp>();

function patternOf(language: Language): RegExp {
  const { comment, quotes = `"'`, hasDocstrings } = language;
  const known = patterns.get(language);
  if (known) return known;
  const comments = comment === '//' ? String.raw`//.*|/\*[^]*?(?:\*/|$)` : comment ? `(?<!\\S)${comment}.*` : '(?!)';
  // An escaped quote opens nothing, or each one in an unclosed string would be read to the end of the line.
  const strings = [...quotes].map((mark) => {
    const plain = `[^${mark}\\\\${mark === '`' ? '' : '\\n'}]*`;
    return String.raw`${mark}{3}(?:[^]*?[^\\])??(?:\\\\)*${mark}{3}|(?<!\\)${mark}${plain}(?:\\[^]${plain})*${mark}`;
  });
  const prefix = hasDocstrings ? String.raw`(?:\b[rRbBuUfF]{1,2})?` : '';
  const pattern = new RegExp(`(${comments})|${prefix}(?:${strings.join('|') || '(?!)'})`, 'g');
  patterns.set(language, pattern);
  return pattern;
}

/** Starts each line of a skeleton that began inside a string. */
export const IN_STRING = '¬';

/** The code with every character in its place, but comments blanked and each string reduced to an opening quote. */
export function skeletonOf(text: string, literals: readonly Literal[]): string {
  const pieces = literals.map(({ kind, start, end }, index) => {
    const blank = text.slice(start, end).replace(/[^\n]/g, ' ');
    const shown = kind === 'comment' ? blank : `"${blank.slice(1).replaceAll('\n ', `\n${IN_STRING}`)}`;
    return text.slice(literals[index - 1]?.end ?? 0, start) + shown;
  });
  return pieces.join('') + text.slice(literals.at(-1)?.end ?? 0);
}
