import { readFileSync, statSync, type Stats } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { freezeIndex, type ListSuspects } from './frozen-index';
import { sha256 } from './hash';
import type { Workspace } from './workspace';

/** From this many files on, git is asked which of them to look at. */
const LARGE_TREE = 2000;
const FILES_PER_BREATH = 500;
/** A larger file is told apart by its size and time alone. */
const LARGEST_HASHED = 16 * 2 ** 20;
/** File systems round their times, so a file written this recently can be written again under the same time. */
const IN_DOUBT_MS = { fine: 50, wholeSeconds: 2000 };

/** A file that was written, created or deleted. It may hold the same as before. */
export interface Touch {
  path: string;
  /** A hash of the content: null where there is no file, undefined if it was never read. */
  before: string | null | undefined;
  after: string | null;
}

/** Finds the files that were touched since it last looked: by size and time, and by content where those are in doubt. */
export class FileScanner {
  private readonly signatures = new Map<string, number>();
  private readonly hashes = new Map<string, string>();
  private readonly inDoubt = new Set<string>();
  /** Where git watches the files: those that there were at the start, sorted, and those that have been looked at since. */
  private atStart: readonly string[] = [];
  private seen = new Set<string>();

  private constructor(
    private readonly workspace: Workspace,
    private readonly listSuspects?: ListSuspects,
  ) {}

  /**
   * Takes the first look. Files that are `worthReading` are hashed now, so that a mere touch can be told from a change.
   * `scratchFile` is a path to use for as long as the scanner is, which makes it quicker on a large tree.
   */
  static async start(
    workspace: Workspace,
    worthReading: (path: string) => boolean,
    scratchFile?: string,
  ): Promise<FileScanner> {
    const listed = await workspace.list();
    const isLarge = scratchFile !== undefined && listed.length >= LARGE_TREE;
    const listSuspects = isLarge ? await freezeIndex(workspace.root, scratchFile) : undefined;
    const scanner = new FileScanner(workspace, listSuspects);
    const suspects = listSuspects?.();
    const first = suspects ? [...listed.filter(worthReading), ...(await suspects)] : listed;
    if (suspects) [scanner.atStart, scanner.seen] = [listed, new Set(first)];
    await inTurns(first, (path) => {
      const stats = scanner.statOf(path);
      if (stats) scanner.remember(path, stats, worthReading(path) || isInDoubt(stats));
    });
    return scanner;
  }

  /** Looks at every file that is not ignored, and at any other that it has been given before. */
  async scanAll(): Promise<Touch[]> {
    const isNew = (path: string): boolean => !this.signatures.has(path);
    const [others, touches] = await Promise.all([
      this.listSuspects?.() ?? this.workspace.find(isNew),
      this.compareAll(this.signatures.keys()),
    ]);
    return [...touches, ...(await this.compareAll(others.filter(isNew)))];
  }

  /** Looks at these files only, ignored or not. */
  async scan(paths: readonly string[]): Promise<Touch[]> {
    const unseen = new Set(paths.filter((path) => this.isUnseen(path)));
    const touches = await this.compareAll(paths);
    const suspects = new Set(unseen.size ? await this.listSuspects?.() : []);
    return touches.filter(({ path }) => !unseen.has(path) || suspects.has(path));
  }

  private async compareAll(paths: Iterable<string>): Promise<Touch[]> {
    const touches: Touch[] = [];
    await inTurns(paths, (path) => {
      const touch = this.compare(path);
      if (touch) touches.push(touch);
    });
    return touches;
  }

  private compare(path: string): Touch | undefined {
    const [stats, signature] = [this.statOf(path), this.signatures.get(path)];
    const wasUnseen = signature === undefined && this.isUnseen(path);
    if (wasUnseen) this.seen.add(path);
    const looksSame = !wasUnseen && signature === (stats && signatureOf(stats));
    if (looksSame && !this.inDoubt.has(path)) return undefined;
    const before = signature === undefined && !wasUnseen ? null : this.hashes.get(path);
    if (stats) this.remember(path, stats, true);
    else for (const known of [this.signatures, this.hashes, this.inDoubt]) known.delete(path);
    const after = this.hashes.get(path) ?? null;
    return looksSame && before === after ? undefined : { path, before, after };
  }

  private isUnseen(path: string): boolean {
    let [low, high] = [0, this.seen.has(path) ? 0 : this.atStart.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.atStart[middle] === path) return true;
      [low, high] = this.atStart[middle]! < path ? [middle + 1, high] : [low, middle];
    }
    return false;
  }

  private remember(path: string, stats: Stats, withHash: boolean): void {
    this.signatures.set(path, signatureOf(stats));
    if (!withHash) return;
    if (isInDoubt(stats)) this.inDoubt.add(path);
    else this.inDoubt.delete(path);
    this.hashes.set(path, hashOf(`${this.workspace.root}/${path}`, stats));
  }

  private statOf(path: string): Stats | undefined {
    try {
      const stats = statSync(`${this.workspace.root}/${path}`, { throwIfNoEntry: false });
      return stats?.isFile() ? stats : undefined;
    } catch {
      return undefined;
    }
  }
}

/** Synchronous calls are several times faster for many small files; the pauses keep the editor responsive. */
async function inTurns(paths: Iterable<string>, visit: (path: string) => void): Promise<void> {
  let count = 0;
  for (const path of paths) {
    if (++count % FILES_PER_BREATH === 0) await breathe();
    visit(path);
  }
}

/** One number a file keeps a large tree small in memory. The factors keep two differences from cancelling out. */
function signatureOf({ ctimeMs, mtimeMs, size, ino }: Stats): number {
  return ctimeMs + mtimeMs + size * Math.PI + (ino % 2 ** 24) * Math.E;
}

function isInDoubt({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) < (ctimeMs % 1000 ? IN_DOUBT_MS.fine : IN_DOUBT_MS.wholeSeconds);
}

function hashOf(file: string, stats: Stats): string {
  const executable = stats.mode & 0o100 ? ' executable' : '';
  try {
    if (stats.size <= LARGEST_HASHED) return sha256(readFileSync(file)) + executable;
  } catch {
    // A file that cannot be read is known by its size and time, like a large one.
  }
  return String(signatureOf(stats));
}
