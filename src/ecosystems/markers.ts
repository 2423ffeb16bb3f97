import type { Ecosystem } from './ecosystem';
import type { Folder } from './folder';
import { ECOSYSTEMS } from './index';

const MARKERS = new Set(ECOSYSTEMS.flatMap(({ markers = [] }) => markers));
const byEnding = (name: string): string => `*${name.slice(name.lastIndexOf('.'))}`;

/** Whether a file of this name makes its folder a project: of `ecosystem`, or else of any. */
export function isMarker(name: string, ecosystem?: Ecosystem): boolean {
  return [name, byEnding(name)].some((it) => (ecosystem ? ecosystem.markers?.includes(it) : MARKERS.has(it)));
}

export async function hasMarker(folder: Folder, ecosystem: Ecosystem): Promise<boolean> {
  const { markers = [] } = ecosystem;
  const names = markers.filter((marker) => !marker.startsWith('*'));
  if (await folder.find(...names)) return true;
  return names.length < markers.length && (await folder.names()).some((name) => isMarker(name, ecosystem));
}
