import { diffArrays } from 'diff';

/** Lines `oldFrom` up to `oldTo` became lines `newFrom` up to `newTo`, counted from 0. */
export interface Span {
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

/** Lines `from` up to `to`, counted from 0, are to become `lines`. */
export interface Replacement {
  from: number;
  to: number;
  lines: string;
}

export const RAW_BOM = '\xef\xbb\xbf';

/** Diffing is quadratic in the number of changed lines, so past this many they count as one span. */
const MOST_CHANGED_LINES = 3000;

/** Raw text has one character for each byte, so it can be cut and joined without knowing the encoding. */
export function rawOf(bytes: Uint8Array | null): string {
  return bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('latin1') : '';
}

export function bytesOf(raw: string): Uint8Array {
  return Buffer.from(raw, 'latin1');
}

export function decode(raw: string): string {
  return Buffer.from(raw, 'latin1').toString('utf8');
}

export function encode(text: string): string {
  return Buffer.from(text, 'utf8').toString('latin1');
}

export function isUtf8(raw: string): boolean {
  return encode(decode(raw)) === raw;
}

/** Each line keeps its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function endingOf(line: string): string {
  if (!line.endsWith('\n')) return '';
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnding(line: string): string {
  return line.slice(0, line.length - endingOf(line).length);
}

/** The number of the line that holds `offset`, counted from 0. */
export function lineAt(text: string, offset: number): number {
  let line = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function changedSpans(before: readonly string[], after: readonly string[]): Span[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const whole = { oldFrom: head, oldTo: before.length - tail, newFrom: head, newTo: after.length - tail };
  if (head + tail === shorter) return before.length === after.length ? [] : [whole];

  const parts = diffArrays(before.slice(head, whole.oldTo), after.slice(head, whole.newTo), {
    maxEditLength: MOST_CHANGED_LINES,
  });
  if (!parts) return [whole];
  const spans: Span[] = [];
  let [oldAt, newAt] = [head, head];
  for (const { added, removed, count } of parts) {
    const last = spans.at(-1);
    const start = { oldFrom: oldAt, newFrom: newAt };
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    if (!added && !removed) continue;
    if (last?.oldTo === start.oldFrom) Object.assign(last, { oldTo: oldAt, newTo: newAt });
    else spans.push({ ...start, oldTo: oldAt, newTo: newAt });
  }
  return spans;
}

/** `lines` with each of the spans, which are in order, replaced. */
export function replaceSpans<Line, S extends Span>(
  lines: readonly Line[],
  spans: readonly S[],
  replacement: (span: S) => Line[],
): Line[] {
  const parts = spans.flatMap((span, index) => [
    lines.slice(spans[index - 1]?.oldTo ?? 0, span.oldFrom),
    replacement(span),
  ]);
  return [...parts.flat(), ...lines.slice(spans.at(-1)?.oldTo ?? 0)];
}
