import fs from 'node:fs/promises';
import path from 'node:path';
import { git } from './git';
import { listFiles, UNIGNORED } from './listing';

const STRICT = ['core.fsmonitor=false', 'core.trustctime=true', 'core.checkStat=default'].flatMap((one) => ['-c', one]);
/** In `ls-files -v --stage`: a submodule, or a file that git has been told not to look at. */
const NOT_WATCHED = /(?:^|\0)(?:[a-zS] \d+|. (160000)) [^\t]*\t([^\0]*)/g;

/** Lists the files that may have been touched. Any other has not been since the function was made. */
export type ListSuspects = () => Promise<string[]>;

/**
 * Git compares sizes and times several times faster than Node can. It is given a copy of its index, which nobody refreshes,
 * so that a file stays suspect once it has been touched. Undefined where git does not know the files.
 */
export async function freezeIndex(root: string, copy: string): Promise<ListSuspects | undefined> {
  const ask = (...words: string[]): Promise<string> =>
    git(root, [...STRICT, ...words], { env: { ...process.env, GIT_INDEX_FILE: copy } });
  try {
    const index = path.resolve(root, (await git(root, ['rev-parse', '--git-path', 'index'])).trim());
    // Git goes by the index's own time to tell which of its entries are in doubt.
    await fs.cp(index, copy, { preserveTimestamps: true });
    const entries = await ask('ls-files', '-z', '-v', '--stage');
    if (!entries) return undefined;
    const unwatched = [...entries.matchAll(NOT_WATCHED)].map(([, isFolder, name]) => `${name}${isFolder ? '/' : ''}`);
    return async () => {
      const answers = await Promise.all([
        ask('diff-files', '-z', '--name-only', '--relative', '--ignore-submodules', '--', '.'),
        ask('ls-files', '-z', '--others', ...UNIGNORED),
      ]);
      const names = [...unwatched, ...answers.flatMap((answer) => answer.split('\0').filter(Boolean))];
      const repositories = names.filter((name) => name.endsWith('/'));
      const inside = repositories.map(async (name) =>
        (await listFiles(path.join(root, name))).map((file) => name + file),
      );
      return [...names.filter((name) => !name.endsWith('/')), ...(await Promise.all(inside)).flat()];
    };
  } catch {
    return undefined;
  }
}
