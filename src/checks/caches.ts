// Some caches take a file for unchanged while its size and its time in whole seconds are the same.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ECOSYSTEMS } from '../ecosystems/index';
import { ancestors } from '../ecosystems/shared/paths';
import { TOOLS } from '../ecosystems/tools';

/** The clock that stamps files runs a little behind ours. */
const CLOCK_LAG_MS = 20;
/** These are costly to rebuild and change their format, so they are waited out instead of cleared. */
const KEPT_CACHES = TOOLS.flatMap(({ slowCache }) => slowCache ?? []);

/** Sees to it that no cache under `root` vouches for an earlier version of these files, now or after their next change. */
export async function clearCaches(root: string, changedPaths: readonly string[]): Promise<void> {
  await Promise.all(changedPaths.flatMap((file) => [removeCompiled(root, file), outwaitCaches(root, file)]));
}

/** Sees to it that no build in `scratch` passes for newer than these changes. */
export async function clearBuilds(root: string, scratch: string, changedPaths: readonly string[]): Promise<void> {
  for (const builds of ECOSYSTEMS.flatMap((ecosystem) => ecosystem.builds ?? [])) {
    const sources = changedPaths.filter((file) => builds.sources.test(file));
    const stats = await Promise.all(sources.map((file) => stat(path.join(root, file)).catch(() => undefined)));
    const earliest = stats.reduce((time, it) => Math.min(time, it?.mtimeMs ?? time), Infinity);
    if (earliest < Infinity) await builds.clear(scratch, earliest);
  }
}

async function removeCompiled(root: string, file: string): Promise<void> {
  const cleared = await Promise.all(ECOSYSTEMS.flatMap((ecosystem) => ecosystem.clearCache?.(root, file) ?? []));
  // What a container wrote may not be ours to remove. The file's next version then gets a later second instead.
  if (cleared.includes(false)) await outwait(root, file);
}

async function outwaitCaches(root: string, file: string): Promise<void> {
  const isCached = KEPT_CACHES.some(
    ({ sources, folder }) =>
      sources.test(file) && ancestors(path.posix.dirname(file)).some((it) => existsSync(path.join(root, it, folder))),
  );
  if (isCached) await outwait(root, file);
}

/** Once the second in which a file was written is over, no later version can have the same time. */
async function outwait(root: string, file: string): Promise<void> {
  const { mtimeMs = 0 } = (await stat(path.join(root, file)).catch(() => undefined)) ?? {};
  const leftMs = (Math.floor(mtimeMs / 1000) + 1) * 1000 + CLOCK_LAG_MS - Date.now();
  if (leftMs > 0 && leftMs <= 1000 + CLOCK_LAG_MS) await sleep(leftMs);
}
