import type { FileChange } from '../patch/change';
import { gitPatch } from '../patch/unified';
import { git } from '../workspace/git';

/** The workspace's folder within its repository, with a closing slash; empty at the top, or without git. */
export function repositoryPrefix(root: string): Promise<string> {
  return git(root, ['rev-parse', '--show-prefix']).then(
    (prefix) => prefix.replace(/\n$/, ''),
    () => '',
  );
}

/** `git apply` reads paths from the top of the repository, and silently skips those that are not. */
export async function repositoryPatch(root: string, changes: readonly FileChange[]): Promise<string> {
  const prefix = await repositoryPrefix(root);
  const fromTop = (change: FileChange): FileChange => {
    const { path, movedFrom } = change;
    return { ...change, path: prefix + path, movedFrom: movedFrom && prefix + movedFrom };
  };
  return gitPatch(changes.map(fromTop));
}
