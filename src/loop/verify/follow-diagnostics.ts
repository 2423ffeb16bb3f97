import type { Failure } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import type { Hunk } from '../../events/patches';
import { type FileChange, sameBytes, textOf } from '../../patch/change';
import { hunksOf } from '../../patch/hunks';

/**
 * Follows one file's diagnostics through its edits, so that two with the same rule and message are not mistaken for each
 * other. Gives those of `now` that are the `leftAlone` ones of `old`.
 */
export function followDiagnostics(
  old: readonly Failure[],
  now: readonly Failure[],
  change: FileChange,
  leftAlone: ReadonlySet<Failure>,
): Failure[] {
  const hunks = sameBytes(change.before, change.after) ? [] : hunksOf(change);
  const [oldLines, newLines] = [change.before, change.after].map((bytes) =>
    hunks.length ? textOf(bytes).split('\n') : [],
  );
  const oldSide = hunks.map(({ oldStart, removed }) => ({ start: oldStart, length: removed.length }));
  const newSide = hunks.map(({ newStart, added }) => ({ start: newStart, length: added.length }));
  const textAt = (lines: string[] | undefined, line: number): string => lines?.[line - 1]?.trim() ?? '';

  // The chosen ones come first, so that where it is in doubt which of two is left, it is taken for the one to fix.
  let earlier = old
    .toSorted((a, b) => Number(leftAlone.has(a)) - Number(leftAlone.has(b)))
    .map((failure) => placed(failure, oldSide, textAt(oldLines, failure.line!), (line) => shifted(line, hunks)));
  let later = now.map((failure) => placed(failure, newSide, textAt(newLines, failure.line!), (line) => line));
  const known: Failure[] = [];
  for (const keyOf of WAYS_TO_MATCH) {
    const waiting = groupBy(earlier.toReversed(), (one) => `${one.failure.id}\n${keyOf(one)}`);
    later = later.filter((one) => {
      const twin = keyOf(one) === undefined ? undefined : waiting.get(`${one.failure.id}\n${keyOf(one)}`)?.pop();
      if (twin && leftAlone.has(twin.failure)) known.push(one.failure);
      return !twin;
    });
    const unmatched = new Set([...waiting.values()].flat());
    earlier = earlier.filter((one) => unmatched.has(one));
  }
  return known;
}

/** On a line that was not edited, with its number now; or in a hunk. */
interface Placed {
  failure: Failure;
  text: string;
  line?: number;
  hunk?: number;
}

/** From the surest to the loosest: the same spot, the same line, a line that was moved, a line that was rewritten. */
const WAYS_TO_MATCH: ((one: Placed) => string | number | undefined)[] = [
  ({ line, failure }) => line && `${line}:${failure.column}`,
  ({ line }) => line,
  ({ hunk, text }) => (hunk === undefined ? undefined : `text ${text}`),
  ({ hunk }) => hunk,
];

function placed(
  failure: Failure,
  spans: { start: number; length: number }[],
  text: string,
  numberNow: (line: number) => number,
): Placed {
  const line = failure.line!;
  const hunk = spans.findIndex(({ start, length }) => line >= start && line < start + length);
  return hunk < 0 ? { failure, text, line: numberNow(line) } : { failure, text, hunk };
}

function shifted(line: number, hunks: readonly Hunk[]): number {
  const above = hunks.findLast(({ oldStart }) => oldStart <= line);
  return above ? line + above.newStart + above.added.length - above.oldStart - above.removed.length : line;
}
