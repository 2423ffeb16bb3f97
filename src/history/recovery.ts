import { existsSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../events/errors';
import { listOf } from '../events/wording';
import { sameBytes } from '../patch/change';
import { mergeBytes } from '../patch/merge';
import { removeStaged } from '../workspace/atomic-write';
import type { Workspace } from '../workspace/workspace';
import { shelfOf, storageError } from './home';
import { lockShelf, type Unlock } from './lock';
import { adoptPreserved } from './preserved';
import { Recorder } from './recorder';
import { holdsWork, openMarker, removeRun, runIdsOn } from './shelf';
import { revertTemporary, unfinishedTemporaries } from './temporary';

export interface Claim {
  shelf: string;
  /** What recovery did or could not do, for the user. */
  notices: string[];
  unlock: Unlock;
}

/** Takes the workspace's lock, and puts right what any process that died while holding it left behind. */
export async function claimWorkspace(workspace: Workspace, env: NodeJS.ProcessEnv): Promise<Claim> {
  const shelf = await shelfOf(workspace.root, env);
  const unlock = await lockShelf(shelf).catch((error: unknown) => {
    throw storageError(shelf, error);
  });
  const notices: string[] = [];
  for (const runId of await runIdsOn(shelf)) {
    const folder = path.join(shelf, runId);
    if (!existsSync(openMarker(folder))) continue;
    // One run that cannot be put right must not stop all later ones.
    await recover(workspace, folder, notices).catch((error: unknown) => {
      notices.push(`The interrupted run ${runId} could not be cleaned up after: ${messageOf(error)}`);
    });
  }
  return { shelf, notices, unlock };
}

async function recover(workspace: Workspace, folder: string, notices: string[]): Promise<void> {
  const recorder = await Recorder.open(workspace, folder);
  let settled = false;
  try {
    if (!recorder.state.ending) recorder.note({ type: 'store:interrupted' });
    for (const files of unfinishedTemporaries(recorder.earlier)) {
      const paths = listOf(files.map((file) => file.path));
      notices.push(
        (await revertTemporary(recorder, files)) ??
          `Took back a temporary edit left in ${paths} by an interrupted run.`,
      );
    }
    await settleLastCheckpoint(recorder);
    notices.push(...(await adoptPreserved(recorder)));
    settled = true;
  } finally {
    await recorder.close({ settled });
  }
  if (!recorder.state.start && !holdsWork(folder)) await removeRun(folder);
}

/** Notes which files a checkpoint that was cut short did not reach. They are left as they are until a restore. */
async function settleLastCheckpoint(recorder: Recorder): Promise<void> {
  const { workspace, contents, earlier } = recorder;
  const last = recorder.state.checkpoints.at(-1);
  if (!last || earlier.some((line) => line.type === 'store:written' && line.number === last.number)) return;
  const unwritten: string[] = [];
  for (const { path, before, after } of last.files) {
    await removeStaged(workspace.root, path);
    const now = await workspace.read(path);
    // The user may have edited it since, so the test is whether the change would still make a difference.
    const merged = mergeBytes(await contents.getOrNull(before), now, await contents.getOrNull(after));
    if (merged !== 'conflict' && !sameBytes(merged.bytes, now)) unwritten.push(path);
  }
  await recorder.removeFoldersLeftBy(last.files);
  recorder.note({ type: 'store:written', number: last.number, unwritten });
}
