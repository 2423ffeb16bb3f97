import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listOf } from '../events/wording';
import { git } from '../workspace/git';

const GITLINK = '160000 ';

/** Says which of these files lie in a submodule or a nested repository, where no commit of this one can hold them. */
export async function describeSubmoduleFiles(
  root: string,
  paths: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const folders = [...new Set(paths.flatMap(foldersAbove))];
  if (!folders.length) return undefined;
  const list = async (...words: string[]): Promise<string[]> =>
    (await git(root, ['--literal-pathspecs', ...words, '--', ...folders], { env })).split('\0');
  const [committed, staged] = await Promise.all([list('ls-tree', '-z', 'HEAD'), list('ls-files', '-z', '--stage')]);
  const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
  const submodules = new Set([...committed, ...staged].filter((entry) => entry.startsWith(GITLINK)).map(pathOf));
  // A folder whose files this repository tracks is its own, even with a `.git` in it.
  const isNested = (folder: string): boolean =>
    existsSync(join(root, folder, '.git')) && !staged.some((entry) => pathOf(entry).startsWith(`${folder}/`));
  const places = folders.flatMap((folder) => {
    if (!submodules.has(folder) && !isNested(folder)) return [];
    const inside = listOf(paths.filter((path) => path.startsWith(`${folder}/`)));
    return `${inside} inside the ${submodules.has(folder) ? 'submodule' : 'nested repository'} ${folder}`;
  });
  return places.length ? `the fix changes ${places.join(', and ')}` : undefined;
}

function foldersAbove(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
}
