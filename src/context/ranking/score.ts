// How likely each piece is to matter: by what the failing code calls, and by the words that it shares with it.
import { isTestPath } from '../paths';
import { numbersIn } from '../text';
import { callScores } from './call-scores';
import type { Candidate, Placed } from './candidate';
import { routineOf } from './routine';
import { wordScores } from './word-scores';

export interface Scored extends Placed {
  score: number;
}

const PREAMBLE_LINES = 60;
const MIDDLING_FILE = 25_000;
const WORDS_WORTH = 2.2;
const CONSTANT_SHARE = 0.8;

/** Passing tests are not among the results. */
export function scorePieces(candidates: readonly Candidate[], query: string): Scored[] {
  const nodes = candidates.flatMap((candidate) => candidate.shownPieces.map((piece) => ({ candidate, piece })));
  const failing = new Set(candidates.flatMap((candidate) => candidate.failingPieces));
  const starts = nodes.filter(({ piece }) => failing.has(piece));
  const routine = routineOf(candidates);
  const called = callScores(nodes, starts, query, routine);
  const worded = wordScores(nodes, starts, query, routine);
  const evidence = new Map(
    nodes.map((node, index) => {
      const isRecent = numbersIn(node.piece).some((line) => node.candidate.recentLines.has(line));
      const isHit = node.candidate.anchors.has(node.piece);
      return [
        node,
        (called.get(node) ?? 0) + WORDS_WORTH * (worded[index] ?? 0) + (isRecent ? 0.6 : 0) + (isHit ? 1 : 0),
      ];
    }),
  );
  const inFile = greatest(evidence, ({ candidate }) => candidate);
  const inFunction = greatest(evidence, ({ piece }) => piece.whole ?? piece);
  const scored = nodes.map((node) => {
    const { candidate, piece } = node;
    const isTest = isTestPath(candidate.file.path);
    // Late failures' tests give way to source. Source that their stacks point at still has its other evidence.
    const pointedAt = 4 * (candidate.anchors.get(piece) ?? 0) ** 6;
    if (pointedAt && isTest) return { ...node, score: pointedAt };
    if (!pointedAt && failing.has(piece) && candidate.anchors.size) return { ...node, score: candidate.weight };
    // A function is best read whole, and a fix often adds an import or a constant at the top of its file.
    const own = 0.6 * (evidence.get(node) ?? 0) + 0.4 * inFunction(node);
    const isPreamble = piece.isPreamble && piece.start < PREAMBLE_LINES;
    const support = Math.max(own, isPreamble ? 0.35 * inFile(node) : 0);
    // Being in a likely file counts for less, the larger the file.
    const share = Math.min(1, MIDDLING_FILE / candidate.file.text.length);
    const prior = candidate.isGuess ? 0 : 0.15 * candidate.weight * share;
    // A file's distance along imports should not bury what its code shows, unless the file is only a guess.
    const trust = candidate.weight ** (candidate.isGuess ? 0.8 : 0.4);
    const inTests = isTest && !isPreamble ? 0.3 : 1;
    return { ...node, score: Math.max(pointedAt, (prior + support * trust) * inTests) };
  });
  return withConstants(scored);
}

/** A function cannot be read without the constants of its file that it names. */
function withConstants(scored: readonly Scored[]): Scored[] {
  const bestUser = new Map<string, number>();
  for (const { candidate, piece, score } of scored) {
    if (!piece.whole || isTestPath(candidate.file.path)) continue;
    for (const name of candidate.namesIn(piece)) {
      const key = `${name} ${candidate.file.path}`;
      bestUser.set(key, Math.max(score, bestUser.get(key) ?? 0));
    }
  }
  return scored.map(({ candidate, piece, score }) => {
    const constants = piece.whole || piece.openers.length ? [] : piece.names;
    const lent = constants.map((name) => CONSTANT_SHARE * (bestUser.get(`${name} ${candidate.file.path}`) ?? 0));
    return { candidate, piece, score: Math.max(score, ...lent) };
  });
}

/** For each node, the greatest value in its group. */
function greatest(values: Map<Placed, number>, groupOf: (node: Placed) => object): (node: Placed) => number {
  const best = new Map<object, number>();
  for (const [node, value] of values) best.set(groupOf(node), Math.max(value, best.get(groupOf(node)) ?? 0));
  return (node) => best.get(groupOf(node)) ?? 0;
}
