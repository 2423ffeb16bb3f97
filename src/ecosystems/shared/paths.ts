import { posix } from 'node:path';

/** Forward slashes, and no `./` before or `/` after. */
export function tidyPath(typed: string): string {
  return posix.normalize(typed.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
}

export const isUnder = (path: string, folder: string): boolean => folder === '.' || `${path}/`.startsWith(`${folder}/`);

/** This folder of the workspace, then each one above it. */
export function ancestors(folder: string): string[] {
  return folder === '.' || folder === '/' ? ['.'] : [folder, ...ancestors(posix.dirname(folder))];
}

/** The folders that hold a path, nearest first, ending with `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === path ? ['.'] : [folder, ...foldersAbove(folder)];
}

/** How many leading folders two paths have in common. */
export function sharedDepth(a: string, b: string): number {
  return foldersAbove(a).filter((folder) => b.startsWith(`${folder}/`)).length;
}
