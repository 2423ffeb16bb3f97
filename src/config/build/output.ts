// Tells ignored build output from other ignored files, such as a local config.
import { posix } from 'node:path';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS } from '../../ecosystems/index';
import { COMPILED, OUTPUT_FOLDER, SOURCE_FOLDERS } from './conventions';
import { isListed, isNamedByIgnoreFile, listsFilesIn } from '../../ecosystems/shared/ignored';

export const PACKAGES = ECOSYSTEMS.flatMap(({ packages }) => packages ?? []);

export interface BuildOutput {
  /** Relative to the workspace, like `source`. */
  folder: string;
  /** The package that it belongs to, or else the root. */
  home: Folder;
  /** The file that this one is built from, if that can be told by its name. */
  source?: string;
}

export async function homeOf(path: string, root: Folder): Promise<Folder> {
  const listing = await root.list();
  const places = root.at(posix.dirname(path)).lineage();
  return places.find((place) => PACKAGES.some(({ manifest }) => isListed(listing, place.at(manifest).path))) ?? root;
}

/** Whether a folder of this name is where `home` usually, or by its own words, puts what it builds. */
export async function outputNames(home: Folder): Promise<(name: string) => boolean> {
  const told = (await Promise.all(PACKAGES.map((it) => it.outputFolders(home)))).flat();
  return (name) => OUTPUT_FOLDER.test(name) || told.includes(name);
}

/** Undefined unless `path`, which need not exist, is ignored and made by a build. */
export async function buildOutputAt(path: string, root: Folder): Promise<BuildOutput | undefined> {
  const listing = await root.list();
  if (path.startsWith('..') || isListed(listing, path) || isInstalledDependency(path)) return undefined;
  const home = await homeOf(path, root);
  const isOutputName = await outputNames(home);
  const folders = root
    .at(posix.dirname(path))
    .lineage()
    .slice(0, -home.lineage().length)
    .map((it) => it.path);
  const named = folders.filter((it) => isOutputName(posix.basename(it))).reverse();
  // A bundle may stand by itself, beside the manifest.
  const isBundle = !folders.length && /\.[cm]?js$/.test(path) && isOutputName(posix.basename(path));
  const folder = isBundle ? path : named.find((it) => !listsFilesIn(listing, it));

  const source = sourcesOf(path, folder ?? named[0], home).find((it) => it !== path && isListed(listing, it));
  if ((!folder && !source) || !(await isIgnored(path, root))) return undefined;
  return { folder: folder ?? posix.dirname(path), home, source };
}

/** `dist/esm/a.js` may come from `src/esm/a.ts`, `src/a.ts` or `a.ts`, and any `a.js` from an `a.ts` beside it or in `src`. */
function sourcesOf(path: string, folder: string | undefined, home: Folder): string[] {
  const inside = folder ? path.slice(folder.length + 1) : '';
  const moved = [inside, inside.replace(/^[^/]+\//, '')].flatMap((rest) =>
    folder ? [...SOURCE_FOLDERS, '.'].map((it) => posix.join(folder, '..', it, rest)) : [],
  );
  if (!folder && /\.[cm]?js$|\.d\.[cm]?ts$/.test(path)) moved.push(home.at(`src/${home.pathTo(path)}`).path);
  return [path, ...moved].flatMap((file) => [
    ...COMPILED.flatMap(([built, endings]) => (built.test(file) ? endings.map((it) => file.replace(built, it)) : [])),
    file,
  ]);
}

/** Git has other lists than .gitignore; a file that is there but in no fresh listing is on one of them. */
async function isIgnored(path: string, root: Folder): Promise<boolean> {
  if (await isNamedByIgnoreFile(path, root)) return true;
  return !!(await root.file(path)) && !(await root.workspace.find((file) => file === path)).length;
}
