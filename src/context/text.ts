import { linesOf } from '../events/line-ranges';

export { linesOf, numbersIn, rangesOf } from '../events/line-ranges';

/** Text as the model quotes it back: no byte-order mark and no carriage returns. Undefined for a binary file. */
export function decode(bytes: Uint8Array): string | undefined {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes('\0') ? undefined : text.replace(/\r\n?/g, '\n');
}

/** What the text weighs in a request. */
export function sizeOf(text: string): number {
  return Buffer.byteLength(JSON.stringify(text));
}

/** An estimate: source code runs to between three and four bytes a token. */
export function tokensOf(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3.5);
}

export function clipLine(line: string, most: number): string {
  return line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line;
}

/** The leading items that fit in `bytes` together. */
export function takeWithin(items: readonly string[], bytes: number): string[] {
  let left = bytes;
  const end = items.findIndex((item) => (left -= sizeOf(item)) < 0);
  return items.slice(0, end === -1 ? undefined : end);
}

/** Keeps whole lines from both ends, and says how many went. */
export function clipMiddle(text: string, bytes: number): string {
  if (sizeOf(text) <= bytes) return text;
  const lines = linesOf(text).map((line) => clipLine(line, Math.min(400, bytes / 8)));
  const head = takeWithin(lines, bytes / 2);
  const tail = takeWithin(lines.slice(head.length).reverse(), bytes / 2).reverse();
  const cut = lines.length - head.length - tail.length;
  return [...head, ...(cut ? [`[${cut} lines left out]`] : []), ...tail].join('\n');
}
