import { sameBytes, type FileChange } from '../patch/change';
import { EditError } from '../patch/rewrite';
import { isInGitFolder } from './paths';
import { takesOverName } from './spelling';
import { StaleFileError, type Workspace } from './workspace';

/** Throws what `workspace.write` would, without writing: an `EditError` for a file that no patch may change. */
export async function checkWritable(workspace: Workspace, changes: readonly FileChange[]): Promise<void> {
  for (const change of changes) {
    const { path, before } = change;
    if (isInGitFolder(path)) throw new EditError(`${path} belongs to git, so a patch cannot change it.`);
    const info = await workspace.stat(path);
    if (info?.kind === 'folder') throw new EditError(`${path} is a folder, so it cannot be written as a file.`);
    if (info && !before && takesOverName(change, await workspace.resolve(path), changes)) continue;
    if (!sameBytes(await workspace.read(path), before)) throw new StaleFileError(path);
    if (info && !info.writable) throw new EditError(`${path} is read-only. Make it writable if it should change.`);
  }
}
