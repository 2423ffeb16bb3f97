// Make rebuilds only what is older than its sources, and the make of macOS goes by whole seconds.
import { lstat, readdir, rm } from 'node:fs/promises';
import { extname, join } from 'node:path';

const COMPILED = /\.(?:o|obj|[gp]ch|a|lib|dylib|dll|exe|so(?:\.\d+)*)$/;
/** Where FetchContent keeps the sources that it fetched. */
const FETCHED = /-src$/;

/**
 * Removes what would pass for newer than a change that it does not hold, as when a file is saved while it is being
 * compiled, or is put back with its old date.
 */
export async function clearBuilds(scratch: string, changedAtMs: number): Promise<void> {
  const names = await readdir(scratch).catch(() => []);
  const since = Math.floor(changedAtMs / 1000) * 1000;
  for (const name of names.filter((it) => /^(?:cmake|meson)(?:-|$)/.test(it))) await clear(join(scratch, name), since);
}

async function clear(path: string, since: number): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats?.isDirectory() && !FETCHED.test(path))
    await Promise.all((await readdir(path)).map((name) => clear(join(path, name), since)));
  if (!stats?.isFile() || stats.mtimeMs < since) return;
  const isProgram = !extname(path) && !!(stats.mode & 0o100);
  if (isProgram || COMPILED.test(path)) await rm(path, { force: true });
}
