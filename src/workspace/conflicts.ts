import { textOf } from '../patch/change';
import { askGit, readBlobs } from './git-reading';
import type { Workspace } from './workspace';

const MARKER = /^(?:<{7,}(?: .*)?|\|{7,} .*|={7}|>{7,}(?: .*)?)$/gm;

/** The files that git lists as unmerged and that still hold conflict markers. With no merge, only the index is read. */
export async function unresolvedConflicts(workspace: Workspace): Promise<string[]> {
  const listed = (await askGit(workspace.root, ['ls-files', '--unmerged', '-z'])) ?? '';
  const paths = [...new Set(Array.from(listed.matchAll(/\t([^\0]+)/g), ([, path = '']) => path))];
  const sides = await readBlobs(
    workspace.root,
    paths.flatMap((path) => [`:2:./${path}`, `:3:./${path}`]),
  );
  const unresolved: string[] = [];
  for (const [index, path] of paths.entries()) {
    // A heading's underline, or a fixture's markers, were there before the merge.
    const earlier = new Set(sides.slice(2 * index, 2 * index + 2).flatMap((side) => markersIn(side ?? null)));
    if (markersIn(await workspace.read(path)).some((marker) => !earlier.has(marker))) unresolved.push(path);
  }
  return unresolved;
}

function markersIn(bytes: Uint8Array | null): string[] {
  return textOf(bytes).match(MARKER) ?? [];
}
