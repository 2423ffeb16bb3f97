import type { Workspace } from './workspace';

const LARGEST_FILE = 8 * 2 ** 20;
const READ_AT_ONCE = 64;

export type Snapshot = Map<string, { bytes: Uint8Array; mode: number }>;

/** The content of as many of these files as fit the limits, in order, so that a command's changes can be undone. */
export async function snapshot(
  workspace: Workspace,
  paths: readonly string[],
  limits: { files: number; bytes: number },
): Promise<Snapshot> {
  const contents: Snapshot = new Map();
  const wanted = [...new Set(paths)].slice(0, limits.files);
  let room = limits.bytes;
  const take = async (path: string): Promise<void> => {
    const info = await workspace.stat(path);
    if (info?.kind !== 'file' || info.size > Math.min(LARGEST_FILE, room)) return;
    room -= info.size;
    const bytes = await workspace.read(path);
    if (bytes) contents.set(path, { bytes, mode: info.mode });
  };
  for (let start = 0; start < wanted.length; start += READ_AT_ONCE) {
    await Promise.all(wanted.slice(start, start + READ_AT_ONCE).map(take));
  }
  return contents;
}
