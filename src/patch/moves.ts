// A move is kept as two changes, a deletion and a creation, so that whatever judges or writes files meets both paths.
import { isExecutable, sameBytes, type FileChange } from './change';

/** For showing: each move as one change, whose `movedFrom` is the old path and whose `before` is the old file. */
export function joinMoves(changes: readonly FileChange[]): FileChange[] {
  const sources = sourcesOf(changes);
  const moved = new Set(sources.values());
  return changes
    .filter((change) => !moved.has(change))
    .map((change) => {
      const source = sources.get(change);
      return { ...change, before: source?.before ?? change.before, movedFrom: source?.path };
    });
}

/** The reverse of `joinMoves`, for one change. */
export function splitMove(change: FileChange): FileChange[] {
  const { movedFrom, before, mode } = change;
  if (movedFrom === undefined) return [change];
  return [
    { path: movedFrom, before, after: null, mode },
    { ...change, before: null },
  ];
}

/** `accepted` without the moves of which it holds one half, which would lose the file or leave two. */
export function withoutHalfMoves(proposed: readonly FileChange[], accepted: readonly FileChange[]): FileChange[] {
  const taken = new Set(accepted.map(({ path }) => path));
  const halves = [...sourcesOf(proposed)].flatMap(([target, source]) =>
    taken.has(target.path) === taken.has(source.path) ? [] : [target.path, source.path],
  );
  return accepted.filter(({ path }) => !halves.includes(path));
}

/** The deletion that belongs to each creation. A command does not say what it moved, so equal content counts too. */
function sourcesOf(changes: readonly FileChange[]): Map<FileChange, FileChange> {
  const deleted = new Map(changes.filter(({ before, after }) => before && !after).map((one) => [one.path, one]));
  const created = changes.filter(({ before, after }) => !before && after);
  const sources = new Map<FileChange, FileChange>();
  const pair = (target: FileChange, source: FileChange | undefined): void => {
    if (source && deleted.delete(source.path)) sources.set(target, source);
  };
  for (const target of created) pair(target, deleted.get(target.movedFrom ?? ''));
  for (const target of created) {
    if (sources.has(target) || !target.after?.length) continue;
    const isSame = (source: FileChange): boolean =>
      source.before?.length === target.after?.length &&
      isExecutable(source) === isExecutable(target) &&
      sameBytes(source.before, target.after);
    pair(target, [...deleted.values()].find(isSame));
  }
  return sources;
}
