// Names that differ only in letter case or Unicode form, which are one file on some systems and two on others.
import { posix } from 'node:path';
import { combine, type FileChange } from '../patch/change';
import type { Workspace } from './workspace';

/** `workspace.resolve`, taking each name in the Unicode form in which it exists: "é" is one character or two. */
export async function resolveAnyForm(workspace: Workspace, given: string): Promise<string> {
  const path = await workspace.resolve(given);
  if (path.normalize('NFC') === path.normalize('NFD')) return path;
  let found = '.';
  for (const name of path.split('/')) {
    const forms = [name, name.normalize('NFC'), name.normalize('NFD')].map((form) => posix.join(found, form));
    const infos = await Promise.all(forms.map((form) => workspace.stat(form)));
    found = forms.find((_, index) => infos[index]) ?? posix.join(found, name);
  }
  return workspace.resolve(found);
}

/** Whether the two are in one folder, with names that differ only in letter case or Unicode form. */
export function isRespelling(a: string, b: string): boolean {
  const folded = (path: string): string => path.normalize('NFC').toLowerCase();
  return a !== b && posix.dirname(a) === posix.dirname(b) && folded(a) === folded(b);
}

/** `workspace.read`, for a path that a change names. Where case is ignored, a file's former name must read as gone. */
export async function readAsSpelled(workspace: Workspace, path: string): Promise<Uint8Array | null> {
  const real = await workspace.resolve(path).catch(() => path);
  return isRespelling(real, path) ? null : workspace.read(path);
}

/**
 * The changes with their paths resolved, one for each file. Where case is ignored, the new name of a respelled file
 * resolves to the old one. It keeps its spelling, and comes after the deletion, which would otherwise remove it.
 */
export async function resolveChanges(workspace: Workspace, changes: readonly FileChange[]): Promise<FileChange[]> {
  const paths = await Promise.all(changes.map(({ path }) => workspace.resolve(path)));
  const resolved = changes.map((change, index) => ({ ...change, path: paths[index] ?? change.path }));
  const respelled = changes.filter((change, index) => takesOverName(change, paths[index] ?? '', changes));
  const isRespelled = (index: number): boolean => respelled.some((change) => change === changes[index]);
  return combine([...resolved.filter((_, index) => !isRespelled(index)), ...respelled]);
}

/** Whether the change creates a file under a name that now leads to `real`, which the same patch deletes. */
export function takesOverName({ path, before }: FileChange, real: string, changes: readonly FileChange[]): boolean {
  return !before && isRespelling(path, real) && changes.some((other) => other.path === real && !other.after);
}
