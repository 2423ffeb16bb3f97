import fs from 'node:fs/promises';
import path from 'node:path';
import type { FileInfo } from '../ecosystems/files';
import { UserError } from '../events/errors';
import type { FileChange } from '../patch/change';
import { causeOf, writeAll } from './atomic-write';
import { findFiles, listFiles } from './listing';
import { isMissing, nullIfMissing, realRoot, resolveInside } from './paths';
import { resolveChanges } from './spelling';
import type { Workspace } from './workspace';
import { checkWritable } from './writable';

export async function openWorkspace(root: string): Promise<Workspace> {
  const real = await realRoot(root).catch(nullIfMissing);
  if (!real || !(await fs.stat(real)).isDirectory()) {
    throw new UserError(`${root} is not a folder. Choose the folder of your project.`);
  }
  return new DiskWorkspace(real);
}

/** To `read` and `stat`, what lies outside the root does not exist, and neither do pipes and devices. */
class DiskWorkspace implements Workspace {
  private listing?: Promise<readonly string[]>;

  constructor(readonly root: string) {}

  resolve(file: string): Promise<string> {
    return resolveInside(this.root, file);
  }

  async read(file: string): Promise<Uint8Array | null> {
    const real = await this.locate(file);
    try {
      return real && (await fs.stat(real)).isFile() ? await fs.readFile(real) : null;
    } catch (error) {
      return missingOrUnreadable(file, error);
    }
  }

  async stat(file: string): Promise<FileInfo | null> {
    const real = await this.locate(file);
    if (!real) return null;
    const stats = await fs.stat(real).catch((error: unknown) => missingOrUnreadable(file, error));
    if (!stats?.isFile() && !stats?.isDirectory()) return null;
    const isAllowed = (): Promise<boolean> =>
      fs.access(real, fs.constants.W_OK).then(
        () => true,
        () => false,
      );
    return {
      kind: stats.isFile() ? 'file' : 'folder',
      size: stats.size,
      mode: stats.mode & 0o7777,
      // The bits count even for root, since they say what the owner meant.
      writable:
        stats.uid === process.getuid?.()
          ? (stats.mode & 0o200) !== 0
          : (stats.mode & 0o222) !== 0 && (await isAllowed()),
      stamp: `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`,
    };
  }

  list({ fresh = false } = {}): Promise<readonly string[]> {
    if (fresh || !this.listing) this.listing = listFiles(this.root);
    return this.listing;
  }

  find(matches: (path: string) => boolean): Promise<string[]> {
    return findFiles(this.root, matches);
  }

  async write(changes: readonly FileChange[], lastCheck?: () => Promise<void>): Promise<void> {
    const resolved = await resolveChanges(this, changes);
    await checkWritable(this, resolved);
    try {
      await writeAll(this.root, resolved, async () => {
        await lastCheck?.();
        await checkWritable(this, resolved);
      });
    } finally {
      if (resolved.some(mayChangeListing)) this.listing = undefined;
    }
  }

  private locate(file: string): Promise<string | null> {
    return this.resolve(file).then(
      (resolved) => path.join(this.root, resolved),
      () => null,
    );
  }
}

function mayChangeListing({ path: file, before, after }: FileChange): boolean {
  return !before || !after || file.endsWith('.gitignore');
}

function missingOrUnreadable(file: string, error: unknown): null {
  if (isMissing(error)) return null;
  throw new UserError(`${file} could not be read: ${causeOf(error)}.`);
}
