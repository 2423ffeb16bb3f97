import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git } from '../workspace/git';

/** Builds a tree from `base` in an index of its own, so that what the user has staged is neither used nor touched. */
export async function buildTree(
  root: string,
  base: string,
  env: NodeJS.ProcessEnv,
  edit: (indexEnv: NodeJS.ProcessEnv) => Promise<void>,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'fix-until-green-'));
  const indexEnv = { ...env, GIT_INDEX_FILE: join(folder, 'index') };
  try {
    await git(root, ['read-tree', base], { env: indexEnv });
    await edit(indexEnv);
    return (await git(root, ['write-tree'], { env: indexEnv })).trim();
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
