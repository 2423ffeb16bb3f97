import { existsSync } from 'node:fs';
import path from 'node:path';
import { listOf } from '../events/wording';
import { Contents } from './content';
import { journalPath, type JournalLine } from './journal';
import { openMarker } from './shelf';

/** A number that was itself damaged must not make the list endless. */
const MOST_CHECKPOINTS = 10_000;

export interface Damage {
  /** Sentences for the user. */
  text: string;
  /** Whether the run may have made changes that the journal no longer records. */
  losesChanges: boolean;
}

/** `lines` has a null for each line that cannot be read. What a crash leaves behind is no damage. */
export async function findDamage(folder: string, lines: readonly (JournalLine | null)[]): Promise<Damage | undefined> {
  const readable = lines.filter((line) => line !== null);
  const has = (type: JournalLine['type']): boolean => readable.some((line) => line.type === type);
  const resumed = lines.findLastIndex((line) => line?.type === 'run-resumed');
  const end = lines.findIndex((line, index) => index > resumed && line?.type === 'run-finished');
  const isOpen = existsSync(openMarker(folder));
  // A crash tears the last line. Only recovery and restores write after it.
  const isTorn = (index: number): boolean =>
    (index === lines.length - 1 && (isOpen || has('run-started'))) ||
    comesAfterRun(lines[index + 1]) ||
    (end >= 0 && index > end);
  const hasBadLines = lines.some((line, index) => line === null && !isTorn(index));
  // A crash or a full disk can also come between storing a file's versions and the line that names them.
  const ending = lines.slice(resumed + 1).find((line) => line?.type === 'run-finished');
  const wasCutOff = ending ? ending.outcome === 'error' : isOpen || has('store:interrupted');
  const lost = lostCheckpoints(readable);
  const losesChanges =
    lost.length > 0 ||
    has('store:damaged') ||
    ((hasBadLines || !wasCutOff) && (await hasUnnamedContent(folder, readable, ending?.at)));

  const start = `The journal of run ${path.basename(folder)} is damaged`;
  if (losesChanges) {
    const which = lost.length ? `checkpoint${lost.length > 1 ? 's' : ''} ${listOf(lost.map(String))}` : 'some changes';
    const next = `Compare your files with git, or with the run's copies in ${new Contents(folder).folder}.`;
    return {
      losesChanges,
      text: `${start}: it has lost the record of ${which}, which a restore cannot take back. ${next}`,
    };
  }
  if (!hasBadLines) return undefined;
  return {
    losesChanges,
    text: `${start}: some lines of ${journalPath(folder)} cannot be read. No checkpoint is missing.`,
  };
}

/** The highest number that any line shows to have been used. */
export function lastCheckpointNumber(lines: readonly JournalLine[]): number {
  return lines.reduce((last, line) => {
    if (line.type === 'checkpoint-taken') return Math.max(last, line.checkpoint.number);
    return line.type === 'store:written' && line.number > last ? line.number : last;
  }, 0);
}

function comesAfterRun(line: JournalLine | null | undefined): boolean {
  return (
    line?.type === 'store:interrupted' ||
    line?.type === 'run-resumed' ||
    (line?.type === 'checkpoint-taken' && line.checkpoint.kind === 'restore')
  );
}

function lostCheckpoints(lines: readonly JournalLine[]): number[] {
  const taken = new Set(lines.map((line) => line.type === 'checkpoint-taken' && line.checkpoint.number));
  const length = Math.min(lastCheckpointNumber(lines), MOST_CHECKPOINTS);
  return Array.from({ length }, (_, index) => index + 1).filter((number) => !taken.has(number));
}

/** Only what was stored before the run's end counts, since a restore that failed leaves such copies too. */
async function hasUnnamedContent(folder: string, lines: readonly JournalLine[], endedAt = Infinity): Promise<boolean> {
  const files = lines.flatMap((line) => {
    if (line.type === 'checkpoint-taken') return line.checkpoint.files;
    return line.type === 'temporary-edit-started' ? line.files : [];
  });
  return new Contents(folder).holdsOtherThan(new Set(files.flatMap(({ before, after }) => [before, after])), endedAt);
}
