import type { Failure } from '../../events/checks';
import type { Hunk } from '../../events/patches';
import { combine, type FileChange, textOf } from '../../patch/change';
import { hunksOf, withEditedText } from '../../patch/hunks';

/** A fixer repairs all that it can. This cuts its changes down to the `chosen` failures, and spares those `leftAlone`. */
export function cutToChosen(
  changes: FileChange[],
  chosen: readonly Failure[],
  leftAlone: readonly Failure[],
): FileChange[] {
  if (!leftAlone.length || chosen.some(({ file }) => file === undefined)) return changes;
  const cut = changes.flatMap((change) => {
    const linesOf = (failures: readonly Failure[]): (number | undefined)[] =>
      failures.filter(({ file }) => file === change.path).map(({ line }) => line);
    const wanted = linesOf(chosen);
    if (!wanted.length) return [];
    if (wanted.includes(undefined) || !linesOf(leftAlone).length || !change.before || !change.after) return [change];

    const failing = new Set([...wanted, ...linesOf(leftAlone)]);
    const hunks = hunksOf(change).flatMap((hunk) => separateFixes(hunk, failing));
    const touching = hunks.filter((hunk) => wanted.some((line) => touches(hunk, line!)));
    const kept = hunks.filter((hunk) => touching.some((other) => other === hunk || movesLines(hunk, other)));
    if (kept.length === hunks.length) return [change];
    const lines = textOf(change.before).split(/\r?\n/);
    for (const { oldStart, removed, added } of kept.toReversed()) lines.splice(oldStart - 1, removed.length, ...added);
    return [withEditedText({ ...change, after: change.before }, lines.join('\n'))];
  });
  return combine(cut);
}

/** Neighbouring lines make one hunk. If each had a failure and is still one line, each is a fix of its own. */
function separateFixes(hunk: Hunk, failing: ReadonlySet<number | undefined>): Hunk[] {
  const { oldStart, newStart, removed, added } = hunk;
  if (removed.length !== added.length || removed.some((_, index) => !failing.has(oldStart + index))) return [hunk];
  return removed.map((line, index) => ({
    oldStart: oldStart + index,
    newStart: newStart + index,
    removed: [line],
    added: [added[index]!],
  }));
}

/** An insertion touches the lines on both sides of it. */
function touches({ oldStart, removed }: Hunk, line: number): boolean {
  return removed.length
    ? line >= oldStart && line < oldStart + removed.length
    : [oldStart - 1, oldStart].includes(line);
}

/** Half of a move, such as that of an import, would lose the line or double it. */
function movesLines(a: Hunk, b: Hunk): boolean {
  const goes = (from: Hunk, to: Hunk): boolean =>
    from.removed.some((line) => /\w/.test(line) && to.added.includes(line));
  return goes(a, b) || goes(b, a);
}
