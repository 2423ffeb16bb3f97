import fs from 'node:fs';
import path from 'node:path';
import { isInstalledDependency } from '../ecosystems/dependencies';
import { isMarker } from '../ecosystems/markers';
import { baseName } from '../ecosystems/path-patterns';
import { textOf } from '../patch/change';
import { matcher } from './globs';
import { isSecretPath } from './secrets';

const MOST_FILE_BYTES = 1024 * 1024;
/** What may be taken in at the start, and as much again after it. */
const ROOM = { folders: 500, files: 500, bytes: 2 * MOST_FILE_BYTES };
/** A secret file of this size is read however much has been read before it. */
const SMALL_FILE_BYTES = 8 * 1024;
/** How many paths a second may be looked at, which takes a few percent of it. A second's worth can be saved up. */
const LOOKS_PER_SECOND = 10_000;
const ENTRIES_PER_LOOK = 4;
const MOST_ENTRIES = 20_000;
const MOST_ENV_FILES = 8;
/** File times move in steps, so a change this soon after another may leave them as they were. */
const CLOCK_STEP_MS = 20;
const ENV_VARIANT = /\/\.env\.\w+$/;

/** Paths, each with its stamp at the last look if that can be trusted. */
type Stamps = Map<string, string | undefined>;

/**
 * Reads the secret and the excluded files, and then secret files as they appear or change. Those that git ignores are the
 * likeliest and are in no listing, so folders are searched too, breadth first. It asks the disk itself: a watcher may
 * report a write after the output that quotes it, and a `.env` is often a link out of the workspace.
 */
export class SecretFiles {
  private readonly folders: Stamps = new Map();
  private readonly files: Stamps = new Map();
  private readonly envFiles = new Set<string>();
  private room = { ...ROOM };
  private looksLeft = 0;
  private lastRefresh = -Infinity;

  constructor(
    private readonly root: string,
    { listed, exclude }: { listed: readonly string[]; exclude: readonly string[] },
    private readonly onText: (file: string, text: string) => void,
  ) {
    const packages = listed
      .filter((file) => ENV_VARIANT.test(file) || (file.includes('/') && isMarker(baseName(file))))
      .map((file) => path.posix.dirname(file));
    const named = exclude
      .map((glob) => path.posix.normalize(glob.replace(/[^/]*[*?{].*/, '')).replace(/\/$/, ''))
      .filter((file) => !file.startsWith('..'));
    for (const folder of ['.', ...named, ...packages]) this.folders.set(folder, undefined);
    this.room.folders -= this.folders.size;
    for (const file of [...listed, ...named]) this.follow(file);
    const starts = new Set(this.folders.keys());
    const near: string[] = [];
    for (const folder of this.folders.keys()) {
      if (near.length > MOST_ENTRIES && !starts.has(folder)) this.folders.delete(folder);
      else for (const file of this.lookInFolder(folder)) near.push(file);
    }

    // Excluded files are read only now. A check may log to one, and all of its output would then count as secret.
    const isExcluded = matcher(exclude);
    const excluded = new Set([listed, named, near].flatMap((files) => files.filter(isExcluded)));
    for (const file of [...excluded].filter((file) => !this.files.has(file)).slice(0, this.room.files))
      this.read(file, this.stat(file));
    this.room = { ...ROOM };
  }

  /** Looks everywhere. While calls come too fast for that, some look only at the root and the first `.env` files. */
  refresh(): void {
    const now = performance.now();
    this.looksLeft = Math.min(this.looksLeft + ((now - this.lastRefresh) / 1000) * LOOKS_PER_SECOND, LOOKS_PER_SECOND);
    this.lastRefresh = now;
    const isAffordable = this.looksLeft > 0;
    if (isAffordable) this.looksLeft -= this.files.size + this.folders.size;
    for (const file of isAffordable ? this.files.keys() : this.envFiles) this.lookAtFile(file);
    for (const folder of isAffordable ? this.folders.keys() : ['.'])
      this.looksLeft -= this.lookInFolder(folder).length / ENTRIES_PER_LOOK;
  }

  /** Gives the folder's files if they may have changed. */
  private lookInFolder(folder: string): string[] {
    const stats = this.stat(folder);
    if (!stats && folder !== '.' && this.folders.delete(folder)) this.room.folders++;
    if (!stats || !hasChanged(this.folders, folder, stats)) return [];
    const entries = unlessUnreadable(() => fs.readdirSync(path.join(this.root, folder), { withFileTypes: true })) ?? [];
    const files: string[] = [];
    for (const entry of entries) {
      const file = folder === '.' ? entry.name : `${folder}/${entry.name}`;
      if (!entry.isDirectory()) files.push(file);
      else if (entry.name !== '.git' && !isInstalledDependency(entry.name)) this.followFolder(file);
    }
    for (const file of files) this.follow(file);
    return files;
  }

  private followFolder(folder: string): void {
    if (this.folders.has(folder) || this.room.folders <= 0) return;
    this.room.folders--;
    this.folders.set(folder, undefined);
  }

  private follow(file: string): void {
    if (this.room.files <= 0 || !isSecretPath(file) || this.files.has(file)) return;
    this.room.files--;
    this.files.set(file, undefined);
    if (file === '.env' || (file.includes('.env') && this.envFiles.size < MOST_ENV_FILES)) this.envFiles.add(file);
    this.lookAtFile(file);
  }

  private lookAtFile(file: string): void {
    const stats = this.stat(file);
    if (stats && hasChanged(this.files, file, stats)) this.read(file, stats, SMALL_FILE_BYTES);
  }

  private read(file: string, stats: fs.Stats | undefined, bytesAlwaysRead = 0): void {
    const mostBytes = Math.max(bytesAlwaysRead, Math.min(this.room.bytes, MOST_FILE_BYTES));
    if (!stats?.isFile() || stats.size > mostBytes) return;
    const bytes = unlessUnreadable(() => fs.readFileSync(path.join(this.root, file)));
    if (!bytes || bytes.includes(0)) return;
    this.room.bytes -= bytes.length;
    this.onText(file, textOf(bytes));
  }

  private stat(file: string): fs.Stats | undefined {
    return unlessUnreadable(() => fs.statSync(path.join(this.root, file), { throwIfNoEntry: false }));
  }
}

/** Notes the new stamp too. */
function hasChanged(stamps: Stamps, file: string, { ino, size, ctimeMs }: fs.Stats): boolean {
  const stamp = `${ino}:${size}:${ctimeMs}`;
  if (stamps.get(file) === stamp) return false;
  stamps.set(file, Math.abs(Date.now() - ctimeMs) < CLOCK_STEP_MS ? undefined : stamp);
  return true;
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
