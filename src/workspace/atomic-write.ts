import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError, codeOf, messageOf } from '../events/errors';
import { reversed, sameBytes, type FileChange } from '../patch/change';
import { whenFree } from './busy-files';
import { sha256 } from './hash';
import { nullIfMissing } from './paths';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the file system is read-only',
  EBUSY: 'another program has it open',
  ENOTDIR: 'a file is in the way of its folder',
  EEXIST: 'a file is in the way of its folder',
};

/**
 * Writes all of the changes or none. The new contents go to temporary files first, so a full disk stops the patch before
 * any real file is touched. `verify` has the last word, just before the renames.
 */
export async function writeAll(
  root: string,
  changes: readonly FileChange[],
  verify: () => Promise<void>,
): Promise<void> {
  const newFolders = new Map<string, string>();
  const done: FileChange[] = [];
  let current = '';
  try {
    for (const change of changes) {
      current = change.path;
      const folder = await missingFolder(root, change.path);
      if (folder) newFolders.set(change.path, folder);
      await stage(root, change);
    }
    await verify();
    for (const change of changes) {
      current = change.path;
      const mode = change.after ? undefined : (await fs.stat(path.join(root, change.path))).mode;
      await commit(root, change);
      done.push({ ...change, mode });
    }
  } catch (error) {
    for (const change of changes) await removeStaged(root, change.path);
    const stuck = await rollBack(root, done);
    for (const [file, folder] of [...newFolders].reverse()) await removeEmptyFolders(root, file, folder);
    if (error instanceof UserError) throw error;
    const state = stuck.length ? `${stuck.join(', ')} could not be put back` : 'No file was changed';
    throw new UserError(`${current} could not be written: ${causeOf(error)}. ${state}; fix that and try again.`);
  }
}

export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ''] ?? messageOf(error);
}

/** The outermost folder that writing `file` would create. */
export async function missingFolder(root: string, file: string): Promise<string | undefined> {
  const folder = path.posix.dirname(file);
  if (folder === '.' || (await fs.stat(path.join(root, folder)).catch(nullIfMissing))) return undefined;
  return (await missingFolder(root, folder)) ?? folder;
}

/** Removes the folders that held `file`, up to and including `outermost`, for as long as they are empty. */
export async function removeEmptyFolders(root: string, file: string, outermost: string): Promise<void> {
  let folder = path.posix.dirname(file);
  for (; `${folder}/`.startsWith(`${outermost}/`) && folder !== '.'; folder = path.posix.dirname(folder)) {
    await fs.rmdir(path.join(root, folder)).catch(() => {});
  }
}

/** Removes the temporary file that a failed or killed write of `file` left. */
export async function removeStaged(root: string, file: string): Promise<void> {
  await fs.unlink(stagedPath(root, file)).catch(() => {});
}

/** Beside the file, so that the rename stays on one file system, and predictable, so that it can be found after a crash. */
function stagedPath(root: string, file: string): string {
  return path.join(root, path.dirname(file), `.fix-until-green-${sha256(Buffer.from(file)).slice(0, 12)}.tmp`);
}

async function stage(root: string, change: FileChange): Promise<void> {
  if (!change.after) return;
  const target = path.join(root, change.path);
  const existing = await fs.stat(target).catch(nullIfMissing);
  const mode = existing?.mode ?? change.mode;
  await fs.mkdir(path.dirname(target), { recursive: true });
  await removeStaged(root, change.path);
  const handle = await fs.open(stagedPath(root, change.path), 'wx', mode === undefined ? 0o666 : 0o600);
  try {
    await handle.writeFile(change.after);
    // Only root can give a file away, and some file systems have no owners.
    if (existing) await handle.chown(existing.uid, existing.gid).catch(() => {});
    if (mode !== undefined) await handle.chmod(mode & 0o7777);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

async function commit(root: string, change: FileChange): Promise<void> {
  const target = path.join(root, change.path);
  await whenFree(async (isRetry) => {
    // The program that held the file may have been saving it.
    if (isRetry && !sameBytes(await fs.readFile(target).catch(nullIfMissing), change.before))
      throw new Error('another program changed it meanwhile');
    await (change.after ? fs.rename(stagedPath(root, change.path), target) : fs.unlink(target));
  });
}

/** Gives the paths that could not be put back. */
async function rollBack(root: string, done: readonly FileChange[]): Promise<string[]> {
  const stuck: string[] = [];
  for (const change of done.map(reversed).reverse()) {
    try {
      await stage(root, change);
      await commit(root, change);
    } catch {
      await removeStaged(root, change.path);
      stuck.push(change.path);
    }
  }
  return stuck;
}
