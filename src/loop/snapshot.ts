import type { Workspace } from '../workspace/workspace';

const LARGEST_FILE = 8 * 2 ** 20;
const READ_AT_ONCE = 64;

/** The content of as many of these files as fit the limits, in order, so that a command's changes can be undone. */
export async function snapshot(
  workspace: Workspace,
  paths: readonly string[],
  limits: { files: number; bytes: number },
): Promise<Map<string, Uint8Array>> {
  const contents = new Map<string, Uint8Array>();
  const wanted = [...new Set(paths)].slice(0, limits.files);
  let room = limits.bytes;
  const take = async (path: string): Promise<void> => {
    // A link that leads out of the workspace is not ours to put back.
    const info = await workspace.stat(path).catch(() => null);
    if (info?.kind !== 'file' || info.size > Math.min(LARGEST_FILE, room)) return;
    room -= info.size;
    const bytes = await workspace.read(path);
    if (bytes) contents.set(path, bytes);
  };
  for (let start = 0; start < wanted.length; start += READ_AT_ONCE) {
    await Promise.all(wanted.slice(start, start + READ_AT_ONCE).map(take));
  }
  return contents;
}
