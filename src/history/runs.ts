import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../events/errors';
import type { RunEvent } from '../events/events';
import type { RunListing } from '../events/panel';
import { foldRun, type RunState } from '../events/run-state';
import { openWorkspace } from '../workspace/disk';
import { Contents } from './content';
import { findDamage, type Damage } from './damage';
import { shelfOf } from './home';
import { isEvent, readJournalWithGaps } from './journal';
import { logPathIn } from './log';
import { claimWorkspace } from './recovery';
import { stepsByPath } from './rewind';
import { openMarker, removeRun, runIdsOn, timeOf } from './shelf';

/** A run as its journal stood when it was opened. It may still be going. */
export interface StoredRun {
  runId: string;
  folder: string;
  events: RunEvent[];
  state: RunState;
  damage?: Damage;
  logPath(execution: number): string;
  content(hash: string): Promise<Uint8Array>;
  /** Null where the file did not exist, and for a file that the run never touched. */
  fileAt(path: string, checkpoint: number): Promise<Uint8Array | null>;
}

/** Newest first. Runs in a newer format are left out. */
export async function listRuns(root: string, env: NodeJS.ProcessEnv): Promise<RunListing[]> {
  const shelf = await shelfOf(root, env);
  const listings: RunListing[] = [];
  for (const runId of await runIdsOn(shelf)) {
    const run = await readRun(shelf, runId).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
    });
    if (!run || !hasStarted(run)) continue;
    const { start, ending, iterations, activeMs, usage } = run.state;
    const { at: startedAt, workflow, goal } = start ?? { at: timeOf(runId), workflow: 'fix', goal: null };
    const outcome = ending?.outcome ?? null;
    const listing = { runId, startedAt, workflow, goal, outcome, iterations, activeMs, costUsd: usage.costUsd };
    listings.push(start?.title ? { ...listing, title: start.title } : listing);
  }
  return listings;
}

export async function openRun(root: string, env: NodeJS.ProcessEnv, runIdOrLast: string): Promise<StoredRun> {
  const shelf = await shelfOf(root, env);
  const runIds = await runIdsOn(shelf);
  if (runIds.includes(runIdOrLast)) return readRun(shelf, runIdOrLast);
  if (runIdOrLast !== 'last') throw noSuchRun(runIdOrLast);
  for (const runId of runIds) {
    const run = await readRun(shelf, runId);
    if (hasStarted(run)) return run;
  }
  throw new UserError(`No run is stored for ${root}. Start one there, or choose the folder that it ran in.`);
}

export async function deleteRun(root: string, env: NodeJS.ProcessEnv, runId: string): Promise<void> {
  const { folder } = await openRun(root, env, runId);
  // An open run is either live, and holds the lock, or crashed, and may have a temporary edit to take back first.
  const claim = existsSync(openMarker(folder)) ? await claimWorkspace(await openWorkspace(root), env) : undefined;
  try {
    await removeRun(folder);
  } finally {
    await claim?.unlock();
  }
}

/** A journal may have lost its first lines, and "last" must not then mean the run before. */
function hasStarted({ state, damage }: StoredRun): boolean {
  return !!state.start || !!damage || state.checkpoints.length > 0;
}

function noSuchRun(runId: string): UserError {
  return new UserError(`This workspace has no run ${runId}. "fix-until-green history" lists its runs.`);
}

async function readRun(shelf: string, runId: string): Promise<StoredRun> {
  const folder = path.join(shelf, runId);
  const stored = await readJournalWithGaps(folder);
  const lines = stored.filter((line) => line !== null);
  const events = lines.filter(isEvent);
  const state = foldRun(events);
  // The days between a crash and a restore are not time that the run worked.
  const resumed = lines.findLastIndex(({ type }) => type === 'run-resumed');
  const crash = lines.findIndex(({ type }, index) => index > resumed && type === 'store:interrupted');
  const { activeMs } = crash < 0 ? state : foldRun(lines.slice(0, crash).filter(isEvent));
  const contents = new Contents(folder);
  return {
    runId,
    folder,
    events,
    state: { ...state, activeMs },
    damage: await findDamage(folder, stored),
    logPath: (execution) => logPathIn(folder, execution),
    content: (hash) => contents.get(hash),
    fileAt(file, checkpoint) {
      const steps = stepsByPath(state.checkpoints).get(file) ?? [];
      const latest = steps.findLast(({ number }) => number <= checkpoint);
      return contents.getOrNull(latest ? latest.after : (steps[0]?.before ?? null));
    },
  };
}
