import { posix } from 'node:path';
import type { Folder } from '../folder';

/** Whether a .gitignore names this path, which need not exist. A folder is given with a slash at its end. */
export async function isNamedByIgnoreFile(path: string, root: Folder): Promise<boolean> {
  for (const place of root.at(posix.dirname(path)).lineage()) {
    const text = await place.text('.gitignore');
    if (!text) continue;
    const { default: ignore } = await import('ignore');
    const relative = place.path === '.' ? path : path.slice(place.path.length + 1);
    const { ignored, unignored } = ignore({ ignorecase: false, allowRelativePaths: true }).add(text).test(relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The first path of a sorted listing that is not before `path`. */
function indexFrom(listing: readonly string[], path: string): number {
  let [low, high] = [0, listing.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((listing[middle] ?? '') < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const isListed = (listing: readonly string[], path: string): boolean =>
  listing[indexFrom(listing, path)] === path;

/** A file that only keeps the folder in git, or explains it, does not count. */
export function listsFilesIn(listing: readonly string[], folder: string): boolean {
  for (let at = indexFrom(listing, `${folder}/`); listing[at]?.startsWith(`${folder}/`); at++)
    if (!/\/(?:\.[^/]+|readme[^/]*|package\.json)$/i.test(listing[at] ?? '')) return true;
  return false;
}
