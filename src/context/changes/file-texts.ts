import { posix } from 'node:path';
import { groupBy } from '../../events/group-by';
import { linesOf } from '../text';

/** One file at two moments: null where it did not exist, undefined where it is binary, too large or was not read. */
export interface FileTexts {
  path: string;
  movedFrom?: string;
  before: string | null | undefined;
  after: string | null | undefined;
  /** What has changed besides its text. */
  note?: string;
}

/** The share of lines that a file keeps, for it to count as moved. Git asks for the same. */
const LEAST_LIKENESS = 0.5;

/** Makes one entry of each deleted file and the new one that is most like it. */
export function pairMoves(files: readonly FileTexts[]): FileTexts[] {
  const distinctLines = (text: string | null | undefined): Set<string> =>
    new Set(linesOf(text ?? '').flatMap((line) => line.trim() || []));
  const gone = files.filter(({ before, after }) => before && after === null);
  const sizes = new Map(gone.map((file) => [file, distinctLines(file.before).size]));
  const byLine = groupBy(
    gone.flatMap((file) => Array.from(distinctLines(file.before), (line) => ({ line, file }))),
    ({ line }) => line,
  );
  const pairs = files
    .filter(({ before, after }) => gone.length && before === null && after)
    .flatMap((target) => {
      const lines = distinctLines(target.after);
      const shared = new Map<FileTexts, number>();
      for (const line of lines)
        for (const { file } of byLine.get(line) ?? []) shared.set(file, (shared.get(file) ?? 0) + 1);
      return Array.from(shared, ([source, count]) => {
        const bonus = posix.basename(source.path) === posix.basename(target.path) ? 0.1 : 0;
        return { source, target, likeness: count / Math.max(lines.size, sizes.get(source) ?? 0) + bonus };
      }).filter(({ likeness }) => likeness >= LEAST_LIKENESS);
    })
    .sort((a, b) => b.likeness - a.likeness);
  const joined = new Map<FileTexts, FileTexts[]>();
  for (const { source, target } of pairs) {
    if (joined.has(source) || joined.has(target)) continue;
    joined.set(source, []).set(target, [{ ...target, movedFrom: source.path, before: source.before }]);
  }
  return files.flatMap((file) => joined.get(file) ?? file);
}
