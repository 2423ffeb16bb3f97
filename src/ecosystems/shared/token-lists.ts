// For finding tests inside source files. That goes by tokens, so that a syntax error elsewhere does not hide them.
import type { InlineTest } from '../signs';
import type { Token } from '../language';

/** The index of the token that closes the bracket at `open`; the last one if none does. */
export function closingIndex(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    depth += depthChange(tokens[index]);
    if (depth <= 0) return index;
  }
  return tokens.length - 1;
}

export function depthChange(token: Token | undefined): number {
  if (token?.kind !== 'mark') return 0;
  return '([{'.includes(token.text) ? 1 : ')]}'.includes(token.text) ? -1 : 0;
}

/** The index of the brace or semicolon that ends the item or statement. */
export function itemEnd(tokens: readonly Token[], from: number): number {
  for (let index = from; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    if (depthChange(tokens[index]) < 0) return index - 1;
    if (depthChange(tokens[index]) > 0) index = closingIndex(tokens, index);
    if (text === ';' || text === '{') return index;
  }
  return tokens.length - 1;
}

export const joined = (tokens: readonly Token[]): string => tokens.map((token) => token.text).join(' ');

export function span(kind: InlineTest['kind'], tokens: readonly Token[], key = joined(tokens)): InlineTest[] {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? [{ kind, start: first.start, end: last.start + last.text.length, line: first.line, key }] : [];
}
