import { DEPENDENCIES } from '../ecosystems/dependencies';
import type { Folder } from '../ecosystems/folder';
import { quote } from '../shell/shell';

/** The install commands for the lock files at or above these folders. Remote machines run Linux, so this is for sh. */
export async function defaultSetup(folders: readonly Folder[]): Promise<string | undefined> {
  const places = new Map(folders.flatMap((folder) => folder.lineage().reverse()).map((place) => [place.path, place]));
  const steps: string[] = [];
  for (const place of places.values()) {
    const commands = (await Promise.all(DEPENDENCIES.flatMap((kind) => kind.setup?.(place) ?? []))).flat();
    const line = commands.join(' && ');
    if (line) steps.push(place.path === '.' ? line : `(cd ${quote(`./${place.path}`, 'sh')} && ${line})`);
  }
  return steps.join(' && ') || undefined;
}
