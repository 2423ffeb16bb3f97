import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, statSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Workspace } from '../../workspace/workspace';
import type { Backend } from '../backend';

/** File systems round their times, so a file changed this recently can change again under the same stamp. */
const SETTLE_MS = 2000;
const STREAM_FROM_BYTES = 2 ** 20;
const FILES_PER_BREATH = 500;

/** The files as commands on this machine see them. */
export function localFiles(workspace: Workspace): Pick<Backend, 'read' | 'hash' | 'watch'> {
  const { root } = workspace;
  const hashes = new Map<string, { stamp: string; hash: string }>();

  async function hashOf(path: string, stats: Stats): Promise<string> {
    const stamp = stampOf(stats);
    const cached = hashes.get(path);
    if (cached?.stamp === stamp) return cached.hash;
    const hash = await hashFile(join(root, path), stats.size);
    if (Date.now() - stats.ctimeMs > SETTLE_MS) hashes.set(path, { stamp, hash });
    return hash;
  }

  const stamps = async (): Promise<Map<string, string>> =>
    describeFiles(root, await workspace.list({ fresh: true }), (_, stats) => stampOf(stats));

  return {
    async read(path) {
      const file = join(root, await workspace.resolve(path));
      return statOf(file) ? readFile(file) : null;
    },
    hash: (paths) => describeFiles(root, paths, hashOf),
    async watch() {
      const before = await stamps();
      return async () => differingKeys(before, await stamps());
    },
  };
}

function differingKeys(a: ReadonlyMap<string, string>, b: ReadonlyMap<string, string>): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => a.get(key) !== b.get(key)).sort();
}

/** Synchronous calls are several times faster for many small files; the pauses keep the editor responsive. */
async function describeFiles(
  root: string,
  paths: readonly string[],
  describe: (path: string, stats: Stats) => string | Promise<string>,
): Promise<Map<string, string>> {
  const described = new Map<string, string>();
  for (const [index, path] of paths.entries()) {
    if (index % FILES_PER_BREATH === FILES_PER_BREATH - 1) await breathe();
    const stats = statOf(join(root, path));
    if (stats) described.set(path, await describe(path, stats));
  }
  return described;
}

function statOf(file: string): Stats | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

const stampOf = (stats: Stats): string => `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;

async function hashFile(file: string, size: number): Promise<string> {
  const hash = createHash('sha256');
  try {
    if (size < STREAM_FROM_BYTES) hash.update(readFileSync(file));
    else for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  } catch {
    // A file that cannot be read differs from any that can.
    hash.update('\0unreadable');
  }
  return hash.digest('hex');
}
