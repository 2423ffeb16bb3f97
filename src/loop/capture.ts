import { foldersAbove } from '../context/paths';
import { listOf } from '../events/wording';
import { combine, type FileChange, reversed } from '../patch/change';
import { removeEmptyFolders } from '../workspace/atomic-write';
import type { Workspace } from '../workspace/workspace';
import type { Attempt } from './attempt';
import type { PlainCommand, PlainResult } from './commands';
import { snapshot } from './snapshot';

const SNAPSHOT_LIMITS = { files: 20_000, bytes: 128 * 2 ** 20 };

export interface Captured extends PlainResult {
  changes: FileChange[];
}

/**
 * Runs a command that rewrites files, and turns what it wrote into a patch. The files are left as they were, so the
 * patch can be guarded, approved and checkpointed like any other. `likely` are the files that it is expected to touch.
 */
export async function capture(
  attempt: Attempt,
  workspace: Workspace,
  command: PlainCommand,
  likely: readonly string[],
): Promise<Captured> {
  const { backend, session } = attempt;
  const existing = new Set(await workspace.list({ fresh: true }));
  const earlier = backend.ownCopy ? undefined : await snapshot(workspace, [...likely, ...existing], SNAPSHOT_LIMITS);
  const atRisk = likely.flatMap((path) =>
    earlier?.has(path) ? [{ path, before: earlier.get(path)!.bytes, after: null }] : [],
  );
  const release = await session.store.preserve(atRisk);
  const savesBefore = session.inbox.saves.length;
  const changedSince = await backend.watch();

  async function takeBack(): Promise<FileChange[]> {
    const usersOwn = new Set(session.inbox.saves.slice(savesBefore));
    const found: FileChange[] = [];
    const unkept: string[] = [];
    for (const path of await changedSince()) {
      if (usersOwn.has(path) || (await workspace.resolve(path).catch(() => undefined)) !== path) continue;
      if (earlier && existing.has(path) && !earlier.has(path)) unkept.push(path);
      else {
        const before = earlier ? (earlier.get(path)?.bytes ?? null) : await workspace.read(path);
        found.push({ path, before, after: await backend.read(path), mode: earlier?.get(path)?.mode });
      }
    }
    if (unkept.length) {
      const text = `${command.name} also changed ${listOf(unkept)}, of which there was no room to keep a copy.`;
      attempt.emit({ type: 'notice', level: 'warning', text });
    }
    const changes = combine(found);
    if (earlier && changes.length) await putBack(workspace, changes, existing);
    release();
    return changes;
  }

  const result = await attempt.commands.plain(command, workspace).catch(async (error: unknown) => {
    if (earlier) await takeBack();
    throw error;
  });
  return { ...result, changes: await takeBack() };
}

/** Also removes the folders that the command made: those that are empty now, and held no file before. */
async function putBack(workspace: Workspace, changes: FileChange[], existing: Set<string>): Promise<void> {
  await workspace.write(changes.map(reversed));
  const oldFolders = new Set(['.', ...[...existing].flatMap(foldersAbove)]);
  for (const { path, before } of changes) {
    const outermost = before ? undefined : foldersAbove(path).findLast((folder) => !oldFolders.has(folder));
    if (outermost) await removeEmptyFolders(workspace.root, path, outermost);
  }
}
