// Some caches take a file for unchanged while its size and its time in whole seconds are the same.
import { existsSync } from 'node:fs';
import { lstat, readdir, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ancestors } from './places';

/** The clock that stamps files runs a little behind ours. */
const CLOCK_LAG_MS = 20;
/** These are costly to rebuild and change their format, so they are waited out instead of cleared. */
const KEPT_CACHES = [
  { sources: /\.pyi?$/, folder: '.mypy_cache' },
  { sources: /\.(?:rb|ya?ml)$/, folder: 'tmp/cache/bootsnap' },
];

/** Sees to it that no cache under `root` vouches for an earlier version of these files, now or after their next change. */
export async function clearCaches(root: string, changedPaths: readonly string[]): Promise<void> {
  await Promise.all(changedPaths.flatMap((file) => [removeBytecode(root, file), outwaitCaches(root, file)]));
}

/** Each interpreter, and pytest, keeps a copy of its own: `calc.cpython-312.pyc`, `calc.cpython-312-pytest-9.0.pyc`. */
async function removeBytecode(root: string, file: string): Promise<void> {
  const { dir, name, ext } = path.parse(path.join(root, file));
  if (ext !== '.py') return;
  // Apple's Python has a prefix built in.
  const prefixes = [process.env.PYTHONPYCACHEPREFIX, path.join(homedir(), 'Library/Caches/com.apple.python')];
  const mirrored = dir.slice(path.parse(dir).root.length);
  const folders = [
    path.join(dir, '__pycache__'),
    ...prefixes.flatMap((prefix) => (prefix ? path.resolve(root, prefix, mirrored) : [])),
  ];
  for (const folder of folders) {
    // A link could lead anywhere.
    if (!(await lstat(folder).catch(() => undefined))?.isDirectory()) continue;
    const copies = (await readdir(folder).catch(() => [])).filter(
      (it) => it.startsWith(`${name}.`) && it.endsWith('.pyc'),
    );
    // What a container wrote may not be ours to remove. Its next version then gets a later second instead.
    for (const copy of copies) await rm(path.join(folder, copy), { force: true }).catch(() => outwait(root, file));
  }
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
