// What speaks for each piece: the calls that lead to it, and the words that it shares with the failure.
import { callScores } from './call-scores';
import type { Candidate, Placed } from './candidate';
import { type Routine, routineOf } from './routine';
import { type WordScore, wordScores } from './word-scores';

export interface Clue extends Placed, WordScore {
  /** From 0 to 1: how few calls it is from the failing code. */
  called: number;
}

export interface Clues {
  /** Every piece but passing tests. */
  nodes: Clue[];
  /** Those in which the failure shows. */
  failing: Placed[];
  query: string;
  routine: Routine;
}

export function cluesOf(candidates: readonly Candidate[], query: string): Clues {
  const placed = candidates.flatMap((candidate) => candidate.shownPieces.map((piece) => ({ candidate, piece })));
  const failingPieces = new Set(candidates.flatMap((candidate) => candidate.failingPieces));
  const failing = placed.filter(({ piece }) => failingPieces.has(piece));
  const routine = routineOf(candidates);
  const called = callScores(placed, failing, query, routine);
  const worded = wordScores(placed, failing, query, routine);
  const nodes = placed.map((node, index) => ({ ...node, ...worded(index), called: called.get(node) ?? 0 }));
  return { nodes, failing, query, routine };
}
