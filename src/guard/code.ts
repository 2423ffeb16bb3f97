import type { Language, Token } from '../ecosystems/language';
import { STRING } from '../ecosystems/shared/patterns';
import { syntaxOf } from '../syntax/languages';
import { forEachToken, numberValue, stringValue } from '../syntax/tokens';
import { fold, type Strings } from './folding';

export type Value = string | number;

/** A source file as the rules read it. Each view has the file's own line numbers. */
export interface Code {
  path: string;
  language: Language;
  raw: string;
  comments: Token[];
  /** No comments or docstrings, single spaces, decimal numbers, constants folded, and `"s12"` for each string. */
  text: string;
  strings: Strings;
  /** The same with each string spelled out between double quotes. */
  readonly spelled: string;
  /** The strings and numbers in a piece of `text`. */
  valuesIn(piece: string): Value[];
}

export interface Edited {
  before: Code;
  after: Code;
}

/** Keeps the time that a pattern spends on one name in bounds. */
const MAX_NAME = 120;
const PLACEHOLDERS = new RegExp(STRING, 'g');
const LITERALS = new RegExp(String.raw`${STRING}|(?:(?<![\w)\]] ?)-)?(?<![\w$]|[^.]\.)\d+(?:\.\d+)?`, 'g');

/** Two versions that are read with the same `strings` have the same text wherever they say the same. */
export function readCode(path: string, raw: string, language = syntaxOf(path), strings = createStrings()): Code {
  const { text, comments } = render(raw, language, strings);
  return withText({ path, language, raw, comments, strings }, fold(text, language, strings));
}

/** As it is written, for what needs no constants folded. */
export function readUnfolded(path: string, raw: string): Pick<Code, 'text' | 'strings'> {
  const strings = createStrings();
  return { text: render(raw, syntaxOf(path), strings).text, strings };
}

export const spellOut = (text: string, strings: Strings): string =>
  text.replace(PLACEHOLDERS, (placeholder) => JSON.stringify(strings.valueOf(placeholder)));

export function withText(
  { path, language, raw, comments, strings }: Omit<Code, 'text' | 'spelled' | 'valuesIn'>,
  text: string,
): Code {
  let spelled: string | undefined;
  return {
    ...{ path, language, raw, comments, strings, text },
    get spelled() {
      return (spelled ??= spellOut(text, strings));
    },
    valuesIn: (piece) =>
      (piece.match(LITERALS) ?? []).map((found) => (found.startsWith('"') ? strings.valueOf(found) : Number(found))),
  };
}

function createStrings(): Strings {
  const values: string[] = [];
  const placeholders = new Map<string, string>();
  return {
    valueOf: (placeholder) => values[Number(placeholder.slice(2, -1))] ?? '',
    placeholderFor(value) {
      const placeholder = placeholders.get(value) ?? `"s${values.push(value) - 1}"`;
      placeholders.set(value, placeholder);
      return placeholder;
    },
  };
}

function render(raw: string, language: Language, strings: Strings): Pick<Code, 'text' | 'comments'> {
  const comments: Token[] = [];
  const parts: string[] = [];
  let line = 1;
  let end = 0;
  let previous = ':';
  forEachToken(raw, language, (token) => {
    const startsLine = token.line > line || end === 0;
    const isDocstring = language.hasDocstrings && startsLine && previous === ':' && /^\w?("""|''')/.test(token.text);
    if (token.kind === 'comment') comments.push(token);
    if (token.kind === 'comment' || isDocstring) return;
    if (startsLine) {
      const indent = /^[ \t]*/.exec(raw.slice(raw.lastIndexOf('\n', token.start) + 1, token.start))?.[0];
      parts.push('\n'.repeat(token.line - line), indent ?? '');
    } else if (token.start > end) parts.push(' ');
    parts.push(spell(token, strings));
    line = token.line;
    end = token.start + token.text.length;
    previous = token.text;
  });
  return { text: parts.join(''), comments };
}

function spell(token: Token, strings: Strings): string {
  if (token.kind === 'number') return String(numberValue(token));
  if (token.kind === 'string') {
    const placeholder = strings.placeholderFor(stringValue(token));
    return `${token.text.startsWith('}') ? ') + ' : ''}${placeholder}${token.text.endsWith('{') ? ' + (' : ''}`;
  }
  if (token.kind === 'regex')
    return strings.placeholderFor(token.text.replace(/^\/\^?|\$?\/\w*$/g, '').replace(/\\(\W)/g, '$1'));
  return token.text === '"' ? "'" : token.text.slice(0, MAX_NAME);
}

export interface Match {
  groups: (string | undefined)[];
  text: string;
  index: number;
  line: number;
}

/** Each match of a global pattern, with its line. */
export function matchesIn(text: string, pattern: RegExp): Match[] {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  return [...text.matchAll(pattern)].map((match) => {
    for (; nextBreak >= 0 && nextBreak < match.index; nextBreak = text.indexOf('\n', nextBreak + 1)) line++;
    return { groups: match.slice(1), text: match[0], index: match.index, line };
  });
}

/** The lines around a match, cut short in minified code. */
export function around(text: string, { index }: Pick<Match, 'index'>, linesBefore: number, linesAfter: number): string {
  const head = text
    .slice(Math.max(0, index - 600), index)
    .split('\n')
    .slice(-linesBefore - 1);
  const tail = text
    .slice(index, index + 600)
    .split('\n')
    .slice(0, linesAfter + 1);
  return head.join('\n') + tail.join('\n');
}
