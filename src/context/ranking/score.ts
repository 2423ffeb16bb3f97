// How likely each piece is to matter, from its clues and those of its function and its file.
import { isTestPath } from '../paths';
import { numbersIn } from '../text';
import { type Candidate, greatest, type Placed } from './candidate';
import { type Clue, cluesOf } from './clues';
import { focusOf } from './focus';

export interface Scored extends Placed {
  score: number;
  /** Multiplies the score where pieces compete for room. */
  focus: number;
}

const MIDDLING_FILE = 25_000;
const WORDS_WORTH = 2.2;
const CONSTANT_SHARE = 0.8;

/** Passing tests are not among the results. */
export function scorePieces(candidates: readonly Candidate[], query: string): Scored[] {
  const clues = cluesOf(candidates, query);
  const { nodes } = clues;
  const failing = new Set(clues.failing.map(({ piece }) => piece));
  const inFile = greatest(nodes, ({ candidate }) => candidate, evidenceFor);
  const inFunction = greatest(nodes, ({ piece }) => piece.whole ?? piece, evidenceFor);
  const scoreOf = withConstants(nodes, (node) => {
    const { candidate, piece } = node;
    const isTest = isTestPath(candidate.file.path);
    // Late failures' tests give way to source. Source that their stacks point at still has its other evidence.
    const pointedAt = 4 * (candidate.anchors.get(piece) ?? 0) ** 6;
    if (pointedAt && isTest) return pointedAt;
    if (!pointedAt && failing.has(piece) && candidate.anchors.size) return candidate.weight;
    // A function is best read whole, and a fix often adds an import, a constant or an export to its file.
    const own = 0.6 * evidenceFor(node) + 0.4 * inFunction(node);
    const support = Math.max(own, piece.isOutskirts ? 0.25 * inFile(node) : 0);
    // Being in a likely file counts for less, the larger the file.
    const share = Math.min(1, MIDDLING_FILE / candidate.file.text.length);
    const prior = candidate.isGuess ? 0 : 0.2 * candidate.weight * share;
    // A file's distance along imports should not bury what its code shows, unless the file is only a guess.
    const trust = candidate.weight ** (candidate.isGuess ? 0.8 : 0.3);
    const inTests = isTest && !piece.isOutskirts ? 0.3 : 1;
    return Math.max(pointedAt, (prior + support * trust) * inTests);
  });
  const focus = focusOf(clues, scoreOf);
  return nodes.map((node) => {
    const { candidate, piece } = node;
    // What a check points at is never put back.
    return {
      candidate,
      piece,
      score: scoreOf(node),
      focus: Math.max(focus(node), candidate.anchors.has(piece) ? 1 : 0),
    };
  });
}

function evidenceFor({ candidate, piece, called, worded }: Clue): number {
  const isRecent = numbersIn(piece).some((line) => candidate.recentLines.has(line));
  return called + WORDS_WORTH * worded + (isRecent ? 0.6 : 0) + (candidate.anchors.has(piece) ? 1 : 0);
}

/** A function cannot be read without the constants of its file that it names. */
function withConstants(nodes: readonly Clue[], scoreOf: (node: Clue) => number): (node: Clue) => number {
  const scores = new Map(nodes.map((node) => [node, scoreOf(node)]));
  const bestUser = new Map<string, number>();
  for (const [{ candidate, piece }, score] of scores) {
    if (!piece.whole || isTestPath(candidate.file.path)) continue;
    for (const name of candidate.namesIn(piece)) {
      const key = `${name} ${candidate.file.path}`;
      bestUser.set(key, Math.max(score, bestUser.get(key) ?? 0));
    }
  }
  return (node) => {
    const { candidate, piece } = node;
    const constants = piece.whole || piece.openers.length ? [] : piece.names;
    const lent = constants.map((name) => CONSTANT_SHARE * (bestUser.get(`${name} ${candidate.file.path}`) ?? 0));
    return Math.max(scores.get(node) ?? 0, ...lent);
  };
}
