import type { Checkpoint } from '../events/patches';
import { mergeBytes } from '../patch/merge';
import { sha256 } from '../workspace/hash';
import type { Contents } from './content';
import type { JournalLine, StoredFile } from './journal';

/** One change to one file. */
export interface Step extends StoredFile {
  number: number;
  /** Present when the step took back all that came after that checkpoint. */
  restoredTo?: number;
}

/** Each file's steps, oldest first. */
export function stepsByPath(
  checkpoints: readonly Checkpoint[],
  journal: readonly JournalLine[] = [],
): Map<string, Step[]> {
  const steps = new Map<string, Step[]>();
  for (const { number, kind, restoredTo, files } of checkpoints) {
    const unwritten = journal.flatMap(
      (line) => (line.type === 'store:written' && line.number === number && line.unwritten) || [],
    );
    for (const file of files) {
      const own = steps.get(file.path) ?? [];
      steps.set(file.path, own);
      own.push({ ...file, number, restoredTo: kind === 'restore' ? restoredTo : undefined });
      // A write that a crash prevented counts as made and then taken back, so that its checkpoint can be restored.
      if (unwritten.includes(file.path))
        own.push({ ...file, before: file.after, after: file.before, number: number + 0.5 });
    }
  }
  return steps;
}

/** The paths, with the other names that their files had in moves after checkpoint `to`. */
export function withMovePartners(history: Map<string, Step[]>, paths: readonly string[], to: number): Set<string> {
  const moves = [...history.values()].flat().filter(({ number, movedFrom }) => movedFrom && number > to);
  const all = new Set(paths);
  for (const path of all) {
    for (const { path: target, movedFrom = '' } of moves)
      if (target === path || movedFrom === path) all.add(target).add(movedFrom);
  }
  return all;
}

/** For a file that was moved to `path` after checkpoint `to`: its name before, and its steps as if it had kept that. */
export function stepsAcrossMove(
  history: Map<string, Step[]>,
  path: string,
  to: number,
  until = Infinity,
): { origin: string; steps: Step[] } | undefined {
  const own = (history.get(path) ?? []).filter(({ number }) => number < until);
  const move = own.findLast(({ movedFrom, number }) => movedFrom && number > to);
  const old = history.get(move?.movedFrom ?? '') ?? [];
  const deletion = old.find(({ number }) => number === move?.number);
  if (!move || !deletion) return undefined;
  const earlier = stepsAcrossMove(history, deletion.path, to, move.number);
  const before = earlier?.steps ?? old.filter(({ number }) => number < move.number);
  const after = own.filter(({ number }) => number > move.number);
  return {
    origin: earlier?.origin ?? deletion.path,
    steps: [...before, { ...move, before: deletion.before }, ...after],
  };
}

/**
 * Takes the steps after checkpoint `to` out of `now`, newest first, so that the user's edits survive wherever they came
 * in between. On a conflict, `bytes` is the file as it was before those steps.
 */
export async function rewind(
  contents: Contents,
  steps: readonly Step[],
  to: number,
  now: Uint8Array | null,
): Promise<{ bytes: Uint8Array | null; isClean: boolean }> {
  const stretches = stretchesAfter(steps, to);
  const oldest = stretches.at(-1);
  let bytes = now;
  if (!oldest || oldest.before === (now && sha256(now))) return { bytes, isClean: true };
  for (const { before, after, unattributed } of stretches) {
    const merged = mergeBytes(await contents.getOrNull(after), bytes, await contents.getOrNull(before));
    if (merged === 'conflict' || unattributed)
      return { bytes: await contents.getOrNull(oldest.before), isClean: false };
    bytes = merged.bytes;
  }
  return { bytes, isClean: true };
}

/** Newest first. Steps with no edit of the user's between them are joined, and those already restored are passed over. */
function stretchesAfter(steps: readonly Step[], to: number): StoredFile[] {
  const stretches: StoredFile[] = [];
  let newestWanted = Infinity;
  for (const step of steps.toReversed()) {
    if (step.number <= to || step.number > newestWanted) continue;
    if (step.restoredTo !== undefined && step.restoredTo >= to) {
      newestWanted = step.restoredTo;
      continue;
    }
    const later = stretches.at(-1);
    if (later?.before === step.after) {
      later.before = step.before;
      later.unattributed ??= step.unattributed;
    } else {
      stretches.push({ ...step });
    }
  }
  return stretches.filter(({ before, after }) => before !== after);
}
