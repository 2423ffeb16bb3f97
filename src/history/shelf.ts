import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { removeWhenFree } from '../workspace/busy-files';
import { nullIfMissing } from '../workspace/paths';
import { PRIVATE_FILE } from './home';
import { journalPath } from './journal';

const RUN_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d{3})$/;
const DAY_MS = 24 * 60 * 60 * 1000;
const ALWAYS_KEPT = 10;
const MOST_RUNS = 100;
const MOST_DAYS = 30;
const MOST_DAYS_UNUSED = 180;

/** Newest first. */
export async function runIdsOn(shelf: string): Promise<string[]> {
  const names = (await fs.readdir(shelf).catch(nullIfMissing)) ?? [];
  return names
    .filter((name) => RUN_ID.test(name))
    .sort()
    .reverse();
}

/** The time in UTC, moved on if the clock went back, so that ids sort in the order of the runs. Needs the lock. */
export async function nextRunId(shelf: string): Promise<string> {
  const [latest] = await runIdsOn(shelf);
  const time = new Date(Math.max(Date.now(), latest ? timeOf(latest) + 1 : 0));
  return time.toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
}

/** This file exists while a process writes to the run. Under a lock that is free, it means that the process died. */
export function openMarker(runFolder: string): string {
  return path.join(runFolder, 'open');
}

/** Whether the run has checkpoints, or copies of the user's files. It reads no journal, and so trusts none. */
export function holdsWork(runFolder: string): boolean {
  const has = (name: string): boolean => existsSync(path.join(runFolder, name));
  return has('copies') || (has('content') && !has('unchanged'));
}

/** For a run that took no checkpoint: whatever content it stored was for temporary edits. */
export async function markUnchanged(runFolder: string): Promise<void> {
  if (!existsSync(path.join(runFolder, 'content'))) return;
  // Without the mark, the run is only kept longer.
  await fs.writeFile(path.join(runFolder, 'unchanged'), '', { mode: PRIVATE_FILE }).catch(() => {});
}

export function unmarkUnchanged(runFolder: string): Promise<void> {
  return fs.rm(path.join(runFolder, 'unchanged'), { force: true });
}

export async function removeRun(runFolder: string): Promise<void> {
  // Without its journal a run is no longer listed, so a removal that is cut short leaves no half run.
  await removeWhenFree(journalPath(runFolder));
  await removeWhenFree(runFolder);
}

/** Makes room for one more run, and drops the runs of workspaces long unused. Needs the lock. */
export async function prune(shelf: string): Promise<void> {
  const daysSince = (time: number): number => (Date.now() - time) / DAY_MS;
  // The two kinds are counted apart, and the new run has no work yet, so a run without work never pushes out one with it.
  const newer = { withWork: 0, without: 0 };
  const room = { withWork: MOST_RUNS, without: MOST_RUNS - 1 };
  for (const runId of await runIdsOn(shelf)) {
    const folder = path.join(shelf, runId);
    const kind = holdsWork(folder) ? 'withWork' : 'without';
    const index = newer[kind]++;
    const isOld = index >= room[kind] || (index >= ALWAYS_KEPT && daysSince(timeOf(runId)) > MOST_DAYS);
    const isDone = isOld && !existsSync(openMarker(folder));
    if (isDone || !existsSync(journalPath(folder))) await removeRun(folder);
  }
  for (const name of await fs.readdir(path.dirname(shelf))) {
    const other = path.join(path.dirname(shelf), name);
    const used = await fs.stat(path.join(other, 'lock')).catch(() => null);
    if (used && daysSince(used.mtimeMs) > MOST_DAYS_UNUSED) await removeWhenFree(other);
  }
}

export function timeOf(runId: string): number {
  return Date.parse(runId.replace(RUN_ID, '$1-$2-$3T$4:$5:$6.$7Z')) || 0;
}
