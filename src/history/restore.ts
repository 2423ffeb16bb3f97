import { existsSync } from 'node:fs';
import { UserError } from '../events/errors';
import type { Checkpoint } from '../events/patches';
import { listOf } from '../events/wording';
import { sameBytes, type FileChange } from '../patch/change';
import { readAsSpelled } from '../workspace/spelling';
import type { Workspace } from '../workspace/workspace';
import type { Damage } from './damage';
import { Recorder } from './recorder';
import { claimWorkspace } from './recovery';
import { rewind, stepsAcrossMove, stepsByPath, withMovePartners } from './rewind';
import { openRun } from './runs';
import { openMarker } from './shelf';

interface RestoreRequest {
  /** Or `last`. */
  runId: string;
  to: number;
  /** Only these files. */
  paths?: string[];
  force?: boolean;
  /** Write the files exactly as they were at that checkpoint, whoever has changed them since. */
  exactly?: boolean;
}

interface Restored {
  runId: string;
  /** Null when nothing was written: there was a conflict, or nothing to change. */
  checkpoint: Checkpoint | null;
  /** Files in which later edits overlap the run's. When forced, those that were overwritten. */
  conflicts: string[];
  /** What was put right after a crash, on the way. */
  notices: string[];
  /** If it `losesChanges`, only the checkpoints that are left were restored. */
  damage?: Damage;
}

/** A three-way merge that is itself a checkpoint, so restoring to the number before it undoes it. */
export async function restoreRun(
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
  request: RestoreRequest,
): Promise<Restored> {
  const { notices, unlock } = await claimWorkspace(workspace, env);
  try {
    const { runId, folder, damage } = await openRun(workspace.root, env, request.runId);
    const settled = !existsSync(openMarker(folder));
    const recorder = await Recorder.open(workspace, folder);
    try {
      if (damage?.losesChanges) recorder.note({ type: 'store:damaged' });
      return { runId, notices, damage, ...(await restore(recorder, request, damage)) };
    } finally {
      await recorder.close({ settled });
    }
  } finally {
    await unlock();
  }
}

async function restore(
  recorder: Recorder,
  { to, paths, force, exactly }: RestoreRequest,
  damage: Damage | undefined,
): Promise<Pick<Restored, 'checkpoint' | 'conflicts'>> {
  const { workspace, contents, state, earlier } = recorder;
  const refusal = (usual: string): UserError => new UserError(damage?.losesChanges ? damage.text : usual);
  const numbers = [0, ...state.checkpoints.map(({ number }) => number)];
  // The number before a restore always undoes it, even if a failed write used that number up.
  if (!numbers.includes(to) && !(to > 0 && numbers.includes(to + 1))) {
    throw refusal(`This run has no checkpoint ${to}. Choose one of ${numbers.join(', ')}.`);
  }
  const history = stepsByPath(state.checkpoints, earlier);
  const chosen = paths && (await Promise.all(paths.map((path) => workspace.resolve(path))));
  const untouched = chosen?.filter((path) => !history.has(path)) ?? [];
  if (untouched.length) throw refusal(`This run did not change ${listOf(untouched)}, so it has no copy to restore.`);

  const wanted = chosen && withMovePartners(history, chosen, to);
  const files = new Map<string, { now: Uint8Array | null; bytes: Uint8Array | null; isClean: boolean }>();
  for (const [path, steps] of history) {
    if (wanted && !wanted.has(path)) continue;
    const now = await readAsSpelled(workspace, path);
    const then = steps.findLast(({ number }) => number <= to);
    const restored = exactly
      ? { bytes: await contents.getOrNull(then ? then.after : steps[0]!.before), isClean: true }
      : await rewind(contents, steps, to, now);
    files.set(path, { now, ...restored });
  }
  // A file that was edited after its move takes those edits back to its old name.
  for (const [path, file] of files) {
    const across = file.isClean || file.bytes || !file.now ? undefined : stepsAcrossMove(history, path, to);
    const origin = across && files.get(across.origin);
    if (!origin?.bytes || origin.now) continue;
    const { bytes, isClean } = await rewind(contents, across?.steps ?? [], to, file.now);
    if (isClean) [origin.bytes, file.isClean] = [bytes, true];
  }

  const changes: FileChange[] = [];
  const conflicts: string[] = [];
  for (const [path, { now, bytes, isClean }] of files) {
    const steps = history.get(path) ?? [];
    if (sameBytes(now, bytes)) continue;
    if (!isClean) conflicts.push(path);
    changes.push({ path, before: now, after: bytes, mode: steps.findLast(({ mode }) => mode !== undefined)?.mode });
  }
  if (!changes.length || (conflicts.length && !force)) return { checkpoint: null, conflicts };
  const summary = `Restore ${chosen ? `${listOf(chosen)} ` : ''}to ${to ? `checkpoint ${to}` : 'the start'}`;
  // Steps that were restored are passed over by later restores, which must be able to take an exact one back.
  const restoredTo = exactly ? undefined : to;
  return { checkpoint: await recorder.checkpoint(changes, { kind: 'restore', restoredTo, summary }), conflicts };
}
