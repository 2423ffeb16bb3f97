import type { Language, Token } from '../ecosystems/language';
import { literalsOfTree, scanLiterals } from './literals';
import { withTree } from './parser';

/** What stands between the literals is cut up alike in every language, so that a broken file gives the same tokens. */
const PLAIN = /(0[xXbBoO]\w+|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][+-]?\d+)?\w*)|([\w$\u00c0-\ud7ff]+)|[=!]==?|\S/g;

/** It takes any text, well formed or not. */
export function tokenize(text: string, language: Language): Token[] {
  const tokens: Token[] = [];
  forEachToken(text, language, (token) => tokens.push(token));
  return tokens;
}

/** The same without keeping them, which takes most of the time in a huge file. `visit` must not tokenize. */
export function forEachToken(text: string, language: Language, visit: (token: Token) => void): void {
  const literals =
    withTree(text, language, (root, grammar) => literalsOfTree(text, language, root, grammar)) ??
    scanLiterals(text, language);
  let line = 1;
  let nextBreak = text.indexOf('\n');
  const found = (kind: Token['kind'], word: string, start: number): void => {
    for (; nextBreak >= 0 && nextBreak < start; nextBreak = text.indexOf('\n', nextBreak + 1)) line++;
    visit({ kind, text: word, start, line });
  };
  let from = 0;
  for (const literal of [...literals, undefined]) {
    const between = text.slice(from, literal?.start);
    PLAIN.lastIndex = 0;
    for (let match = PLAIN.exec(between); match; match = PLAIN.exec(between))
      found(match[1] ? 'number' : match[2] ? 'word' : 'mark', match[0], from + match.index);
    if (literal) found(literal.kind, text.slice(literal.start, literal.end), literal.start);
    from = literal?.end ?? from;
  }
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '\0', '\n': '' };

/** What a string token says, without its quotes and escapes. */
export function stringValue({ text }: Token): string {
  const [opening = '', prefix = '', mark = ''] = /^([a-z$@]*#*)("""|'''|.)/i.exec(text) ?? [];
  const closing = /[$#]?\{$/.exec(text.slice(-2))?.[0].length ?? mark.length + prefix.replace(/[^#]/g, '').length;
  const body = text.slice(opening.length, -closing).replaceAll('\r\n', '\n');
  if (/[r@]/i.test(prefix)) return body;
  return body.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|([^]))/gi,
    (_, ...parts: (string | undefined)[]) => {
      const hex = parts[0] ?? parts[1] ?? parts[2];
      return hex ? String.fromCodePoint(parseInt(hex, 16)) : (ESCAPES[parts[3] ?? ''] ?? parts[3] ?? '');
    },
  );
}

/** What a number token is worth, whatever its base, separators or type suffix. */
export function numberValue({ text }: Token): number {
  const digits = text.replaceAll('_', '');
  const based = /^0(?:x[\da-f]+|b[01]+|o[0-7]+)/i.exec(digits);
  return based ? Number(based[0]) : parseFloat(digits);
}
