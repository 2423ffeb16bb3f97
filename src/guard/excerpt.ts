// The rules look for what is new, so of a huge file they need only what changed, and what that depends on.
import { changedSpans } from '../patch/lines';
import { withText, type Edited } from './code';

const LARGEST_READ_WHOLE = 200_000;
/** No rule looks further from a match. */
const AROUND_CHANGE = 4000;
const AROUND_ASSIGNMENT = 400;
const ASSIGNMENTS_PER_NAME = 4;
/** Minified code has no lines to compare. */
const PIECE = /[^\n;,]*[\n;,]|[^\n;,]+/g;
const NAME = /(?<![\w$"])[a-z_$][\w$]*/gi;
const ASSIGNMENT =
  /(?<![\w$])([\w$]+)(?:(?: ?: ?[\w&<>[\]]{1,40})? ?[-+:]?=(?![=>])|\+\+|--)|(?:\+\+|--|\bvar )([\w$]+)/g;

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
  const wanted = new Map((added.join(' ').match(NAME) ?? []).map((name) => [name, ASSIGNMENTS_PER_NAME]));
  const unchanged = [...spans, undefined].map((span, index) =>
    thinned(old.slice(spans[index - 1]?.oldTo ?? 0, span?.oldFrom).join(''), wanted),
  );
  const textWith = (changed: string[]): string =>
    unchanged.map((text, index) => text + (changed[index] ?? '')).join('');
  return { before: withText(before, textWith(removed)), after: withText(after, textWith(added)) };
}

/** Keeps both ends, and the places where a name is assigned while more of them are `wanted`. */
function thinned(text: string, wanted: Map<string, number>): string {
  let result = '';
  let done = 0;
  const keep = (from: number, to: number): void => {
    if (from > done) result += ` ; ${text.slice(done, from).replace(/[^\n]+/g, '')}`;
    result += text.slice(Math.max(done, from), Math.max(done, to));
    done = Math.max(done, to);
  };
  keep(0, AROUND_CHANGE);
  const tail = text.length - AROUND_CHANGE;
  for (const { index, 1: assigned, 2: stepped = '' } of text.matchAll(ASSIGNMENT)) {
    const left = wanted.get(assigned ?? stepped);
    if (!left || index - AROUND_ASSIGNMENT > tail) continue;
    wanted.set(assigned ?? stepped, left - 1);
    keep(index - AROUND_ASSIGNMENT, index + AROUND_ASSIGNMENT);
  }
  keep(tail, text.length);
  return result;
}
