// The names that ecosystems give in `paths`, as patterns that are fast over whole listings.
// Names are matched in lower case, as a pattern that ignores case takes far longer to compile.
import type { Paths } from './ecosystem';
import { ECOSYSTEMS } from './index';

interface Pattern {
  names: string[];
  test(text: string): boolean;
}

/** Matches a whole file name from its end, where most names differ from all of these within a letter or two. */
export function named(...names: string[]): Pattern {
  const pattern = new RegExp(`(?<=^(?:${names.join('|')}))`, 'y');
  return {
    names,
    test(name) {
      const lower = name.toLowerCase();
      pattern.lastIndex = lower.length;
      return pattern.test(lower);
    },
  };
}

/** Remembers its last folder, since the files of a folder follow each other in a listing. */
export function inFolder(...names: string[]): Pattern {
  const pattern = new RegExp(`(?:^|/)(?:${names.join('|')})/`);
  let last = { folder: '', matches: false };
  return {
    names,
    test(path) {
      const folder = path.slice(0, path.lastIndexOf('/') + 1);
      if (folder !== last.folder) last = { folder, matches: pattern.test(folder.toLowerCase()) };
      return last.matches;
    },
  };
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** What all ecosystems list under this key, as the sources of patterns. */
export function listed(key: Exclude<keyof Paths, 'manifestsIn'>): string[] {
  return ECOSYSTEMS.flatMap(({ paths }) => paths?.[key] ?? []).map(({ source }) => source);
}

const IN_FOLDERS = ECOSYSTEMS.flatMap(({ paths }) => paths?.manifestsIn ?? []);
export const MANIFEST = named(...listed('manifests'));
export const MANIFEST_FOLDERS = IN_FOLDERS.map(({ folder }) => folder.source);
const MANIFEST_PATH = new RegExp(
  `(?:^|/)(?:${IN_FOLDERS.map(({ folder, name }) => `(?:${folder.source})/(?:${name.source})`).join('|')})$`,
  'i',
);

/** A manifest or a lock file. */
export const isManifest = (path: string): boolean => MANIFEST.test(baseName(path)) || MANIFEST_PATH.test(path);
