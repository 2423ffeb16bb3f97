import { posix } from 'node:path';
import type { Import } from '../../ecosystems/language';
import { foldersAbove } from '../paths';
import type { Tree } from './tree';

const QUOTED_PATH = /['"`]([\w@./-]{0,200}[./][\w-]{1,60})['"`]/g;

/** Files that a test names in a string: the script that it starts, or a fixture that it reads. */
export function quotedPaths(path: string, text: string, tree: Tree): Import[] {
  const folders = foldersAbove(path);
  const written = new Set(Array.from(text.matchAll(QUOTED_PATH), (match) => match[1] ?? ''));
  return [...written].flatMap((quoted) => {
    const found = tree.first(folders.map((folder) => posix.join(folder, quoted)));
    return found && found !== path ? { path: found, names: [] } : [];
  });
}
