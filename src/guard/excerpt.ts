// The rules look for what is new, so of a huge file they need only what changed.
import { changedSpans } from '../patch/lines';
import { withText, type Edited } from './code';

const LARGEST_READ_WHOLE = 200_000;
/** No rule looks further from a match. */
const AROUND = 4000;
/** Minified code has no lines to compare. */
const PIECE = /[^\n;,]*[\n;,]|[^\n;,]+/g;

/**
 * Leaves out the same stretches on both sides, and keeps the line numbers. Constants and aliases were put in place over
 * the whole file before, so an edit to one is a change wherever it is used.
 */
export function excerptOf(file: Edited): Edited {
  const { before, after } = file;
  if (before.text.length <= LARGEST_READ_WHOLE) return file;
  const [old, now] = [before.text.match(PIECE) ?? [], after.text.match(PIECE) ?? []];
  const spans = changedSpans(old, now);
  const removed = spans.map(({ oldFrom, oldTo }) => old.slice(oldFrom, oldTo).join(''));
  const added = spans.map(({ newFrom, newTo }) => now.slice(newFrom, newTo).join(''));
  const unchanged = [...spans, undefined].map((span, index) =>
    endsOf(old.slice(spans[index - 1]?.oldTo ?? 0, span?.oldFrom).join('')),
  );
  const textWith = (changed: string[]): string =>
    unchanged.map((text, index) => text + (changed[index] ?? '')).join('');
  return { before: withText(before, textWith(removed)), after: withText(after, textWith(added)) };
}

function endsOf(text: string): string {
  if (text.length <= 2 * AROUND) return text;
  return `${text.slice(0, AROUND)} ; ${text.slice(AROUND, -AROUND).replace(/[^\n]+/g, '')}${text.slice(-AROUND)}`;
}
