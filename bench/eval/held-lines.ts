// Judges a request by its text alone, not by what the tool says that it sent.
import type { Hunk } from './releases';

const FRAME = /<(file(?:-\d+)?) path="([^"]+)"(?: lines="(\d+)-\d+ of \d+")?>\n([^]*?)\n<\/\1>/g;
const GAP = /^\[\d+-(\d+) left out\]$/;

/** Whether the request shows every line that the hunk replaces or, if it only inserts, a line right beside it. */
export function holdsHunk(request: string, { file, start, count }: Hunk, oldText: string) {
  const lines = oldText.split(/\r?\n/);
  const shown = new Set<number>();
  for (const [, , path, from = '1', text] of request.matchAll(FRAME)) {
    if (path !== file) continue;
    let number = Number(from);
    for (const line of text.split('\n')) {
      if (line === lines[number - 1]) shown.add(number);
      number = Number(GAP.exec(line)?.[1] ?? number) + 1;
    }
  }
  const withText = lines.flatMap((line, index) => (line.trim() ? [index + 1] : []));
  const replaced = withText.filter((line) => line >= start && line < start + count);
  if (replaced.length) return replaced.every((line) => shown.has(line));
  return [withText.findLast((line) => line < start), withText.find((line) => line >= start)].some((line) =>
    shown.has(line),
  );
}
