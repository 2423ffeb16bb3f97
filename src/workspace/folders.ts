import { posix } from 'node:path';

/** The folders that hold a path, nearest first, ending with `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === path ? ['.'] : [folder, ...foldersAbove(folder)];
}

/** How many leading folders two paths have in common. */
export function sharedDepth(a: string, b: string): number {
  return foldersAbove(a).filter((folder) => b.startsWith(`${folder}/`)).length;
}
