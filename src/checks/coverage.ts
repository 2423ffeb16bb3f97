import { posix } from 'node:path';
import type { Backend } from '../backends/backend';
import type { Check } from '../config/project';
import { textOf, type FileChange } from '../patch/change';
import { hunksOf } from '../patch/hunks';

const USUAL_PATHS = ['coverage/lcov.info', 'lcov.info'];

function reportsOf({ cwd, lcov, kind }: Check): string[] {
  const paths = lcov ? [lcov] : kind === 'test' ? USUAL_PATHS : [];
  return paths.map((path) => posix.join(cwd, path));
}

export function coveragePaths(checks: readonly Check[]): string[] {
  return [...new Set(checks.flatMap(reportsOf))];
}

/** Changed lines that could have run and did not. A report whose hash is still as in `since` is not believed. */
export async function uncoveredLines(
  checks: readonly Check[],
  changes: readonly FileChange[],
  backend: Backend,
  since: Map<string, string>,
): Promise<{ path: string; lines: number[] }[]> {
  const now = await backend.hash(coveragePaths(checks));
  const hits = new Map(changes.filter(({ after }) => after).map(({ path }) => [path, new Map<number, number>()]));
  for (const check of checks) {
    for (const report of reportsOf(check).filter((path) => now.has(path) && now.get(path) !== since.get(path))) {
      for (const [, source = '', record = ''] of textOf(await backend.read(report)).matchAll(RECORD)) {
        const path = meanings(source, check, backend.root).find((it) => hits.has(it));
        const counts = hits.get(path ?? '');
        if (!counts) continue;
        for (const [, line, count] of record.matchAll(/^DA:(\d+),(\d+)/gm)) {
          counts.set(Number(line), (counts.get(Number(line)) ?? 0) + Number(count));
        }
      }
    }
  }
  return changes.flatMap((change) => {
    const counts = hits.get(change.path);
    const lines = counts?.size ? addedLines(change).filter((line) => counts.get(line) === 0) : [];
    return lines.length ? [{ path: change.path, lines }] : [];
  });
}

const RECORD = /^SF:(.+)$([^]*?)^end_of_record/gm;

function meanings(source: string, check: Check, root: string): string[] {
  const slashed = (path: string): string => path.replaceAll('\\', '/').replace(/\/$/, '');
  const path = slashed(source);
  const mapped = Object.entries({ ...check.pathMap, [root]: '.' })
    .filter(([prefix]) => path.startsWith(`${slashed(prefix)}/`))
    .map(([prefix, folder]) => posix.join(folder, path.slice(slashed(prefix).length)));
  return mapped.length || path.startsWith('/') ? mapped : [posix.join(check.cwd, path)];
}

function addedLines(change: FileChange): number[] {
  return hunksOf(change).flatMap((hunk) => hunk.added.map((_, index) => hunk.newStart + index));
}
