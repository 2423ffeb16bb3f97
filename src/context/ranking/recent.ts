// What git says changed lately. Plumbing commands only, which never write to the index.
import { git } from '../../workspace/git';
import { languageOf } from '../../syntax/languages';
import type { Listing } from '../listing';
import { isTestPath } from '../paths';
import { ignoreRefusal } from '../reader';
import { numbersIn } from '../text';
import type { Candidate } from './candidate';
import type { Lead } from './leads';

/** Past this, asking about every file takes longer than the rest of a briefing. */
const SMALL_TREE = 20_000;
/** A change to more files than this points at none of them. */
const MOST_CHANGED = 25;
const OPTIONS = ['--relative', '--no-ext-diff', '--no-textconv'];

export async function uncommittedLeads(root: string, listing: Listing): Promise<Lead[]> {
  if (listing.paths.length > SMALL_TREE) return [];
  const counted = await git(root, ['diff-index', '--numstat', '-z', ...OPTIONS, 'HEAD']).catch(ignoreRefusal);
  const paths = Array.from(counted?.matchAll(/(\d+\t\d+)\t([^\0]+)/g) ?? [])
    .flatMap(([, counts, path = '']) => (counts === '0\t0' ? [] : path))
    .filter((path) => languageOf(path) && !isTestPath(path));
  if (paths.length > MOST_CHANGED) return [];
  return paths.map((path) => ({ path, weight: 0.35, reason: 'Has uncommitted changes' }));
}

/** Marks the lines that changed in the last commit or since. Outside a repository it marks none. */
export async function markRecentLines(root: string, candidates: readonly Candidate[]): Promise<void> {
  const byPath = new Map(candidates.filter(({ file }) => !file.signaturesOnly).map((one) => [one.file.path, one]));
  if (!byPath.size) return;
  const since = (commit: string): Promise<string | undefined> =>
    git(root, [
      '--literal-pathspecs',
      '-c',
      'core.quotePath=false',
      'diff-index',
      '-U0',
      ...OPTIONS,
      commit,
      '--',
      ...byPath.keys(),
    ]).catch(ignoreRefusal);
  const patch = (await since('HEAD~1')) ?? (await since('HEAD')) ?? '';
  for (const section of patch.split(/^diff --git /m)) {
    const candidate = byPath.get(/^\+\+\+ b\/([^\t\n]+)/m.exec(section)?.[1] ?? '');
    for (const [, from, count = '1'] of section.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)) {
      const start = Number(from);
      numbersIn({ start, end: start + Math.max(0, Number(count) - 1) }).forEach((line) =>
        candidate?.recentLines.add(line),
      );
    }
  }
}
