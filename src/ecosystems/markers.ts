import type { Ecosystem } from './ecosystem';
import type { Folder } from './folder';
import { ECOSYSTEMS } from './index';

const MARKERS = new Set(ECOSYSTEMS.flatMap(({ markers = [] }) => markers));
const byEnding = (name: string): string => `*${name.slice(name.lastIndexOf('.'))}`;

/** Whether a file of this name makes its folder a project: of `ecosystem`, or else of any. */
export function isMarker(name: string, ecosystem?: Ecosystem): boolean {
  return [name, byEnding(name)].some((it) => (ecosystem ? ecosystem.markers?.includes(it) : MARKERS.has(it)));
}

/** The name of the file that makes this folder a project of `ecosystem`. */
export async function markerIn(folder: Folder, ecosystem: Ecosystem): Promise<string | undefined> {
  const { markers = [] } = ecosystem;
  const names = markers.filter((marker) => !marker.startsWith('*'));
  const found = await folder.find(...names);
  if (found || names.length === markers.length) return found;
  return (await folder.names()).find((name) => isMarker(name, ecosystem));
}
