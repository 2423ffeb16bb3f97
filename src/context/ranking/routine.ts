// What passing tests do as well is less likely to be the cause of a failure.
import type { Block } from '../../syntax/outline';
import type { Candidate } from './candidate';
import { wordsIn } from './words';

/** From 0 to 1: how widely the failing tests' passing neighbours use a name or a word. */
export type Routine = (word: string) => number;

/** Added to the number of passing tests, since one or two of them show little. */
const DOUBT = 3;

export function routineOf(candidates: readonly Candidate[]): Routine {
  const shares = new Map<string, number>();
  for (const candidate of candidates.filter(({ anchors }) => anchors.size)) {
    const tests = passingTests(candidate);
    const counts = new Map<string, number>();
    for (const words of tests) for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const [word, count] of counts)
      shares.set(word, Math.max(count / (tests.length + DOUBT), shares.get(word) ?? 0));
  }
  return (word) => Math.sqrt(shares.get(word) ?? 0);
}

function passingTests(candidate: Candidate): string[][] {
  const shown = new Set(candidate.shownPieces);
  const tests = new Map<Block, string[]>();
  for (const piece of candidate.pieces) {
    if (!piece.test || shown.has(piece)) continue;
    const words = [...candidate.namesIn(piece), ...wordsIn(candidate.outline.textOf(piece))];
    tests.set(piece.test, [...(tests.get(piece.test) ?? []), ...words]);
  }
  return [...tests.values()];
}
