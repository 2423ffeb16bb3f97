// How likely each piece is to matter: by what the failing code calls, and by the words that it shares with it.
import { isTestPath } from '../paths';
import { numbersIn } from '../text';
import type { Candidate } from './candidate';
import type { Piece } from './pieces';
import { identifiersIn, wordsIn } from './words';

export interface Scored {
  candidate: Candidate;
  piece: Piece;
  score: number;
}
type Node = Omit<Scored, 'score'>;

const CALL_DEPTH = 5;
const CALL_DECAY = 0.65;
const CONSTRUCTOR = /^(constructor|__init__|__new__|__call__|new)$/;

/** Passing tests are not among the results. */
export function scorePieces(candidates: readonly Candidate[], query: string): Scored[] {
  const nodes = candidates.flatMap((candidate) => candidate.shownPieces.map((piece) => ({ candidate, piece })));
  const failing = new Set(candidates.flatMap((candidate) => candidate.failingPieces));
  const starts = nodes.filter(({ piece }) => failing.has(piece));
  const failingText = starts
    .filter(({ piece }) => piece.test)
    .map(({ candidate, piece }) => candidate.outline.textOf(piece));
  const called = callScores(nodes, starts, query);
  const worded = wordScores(nodes, query, failingText.join('\n'));
  return nodes.map((node, index) => {
    const { candidate, piece } = node;
    const anchor = candidate.anchors.get(piece);
    if (anchor) return { ...node, score: 4 * anchor ** 4 };
    if (failing.has(piece) && candidate.anchors.size) return { ...node, score: candidate.weight };
    const isRecent = numbersIn(piece).some((line) => candidate.recentLines.has(line));
    const evidence = (called.get(node) ?? 0) + (worded[index] ?? 0) + (isRecent ? 0.6 : 0);
    const isPreamble = piece === candidate.pieces[0];
    const prior = candidate.isGuess ? 0 : (isPreamble ? 0.4 : 0.15) * candidate.weight;
    const inTests = isTestPath(candidate.file.path) && !isPreamble ? 0.5 : 1;
    return { ...node, score: (prior + evidence * Math.sqrt(candidate.weight)) * inTests };
  });
}

/** Spreads from the failing code to whatever defines the names that it uses, and on from there, fading. */
function callScores(nodes: readonly Node[], starts: readonly Node[], query: string): Map<Node, number> {
  const definers = definersByName(nodes);
  const scores = new Map<Node, number>();
  let front = [
    ...starts.map(({ candidate, piece }) => ({ from: candidate, text: candidate.outline.codeOf(piece), score: 1 })),
    { from: undefined, text: query, score: 0.7 },
  ];
  for (let depth = 0; depth < CALL_DEPTH; depth++) {
    const reached = new Set<Node>();
    for (const { from, text, score } of front) {
      for (const name of identifiersIn(text)) {
        const all = definers.get(name) ?? [];
        const local = all.filter(({ node }) => node.candidate === from);
        const rivals = new Set(all.map(({ node }) => node.candidate.file.path + node.piece.owner)).size;
        for (const { node, share } of all) {
          const doubt = local.length && node.candidate !== from ? rivals : Math.sqrt(rivals);
          const next = (score * share) / doubt;
          if (next <= Math.max(0.02, scores.get(node) ?? 0)) continue;
          scores.set(node, next);
          reached.add(node);
        }
      }
    }
    front = Array.from(reached, (node) => {
      const fade = isTestPath(node.candidate.file.path) ? 0.9 : CALL_DECAY;
      return {
        from: node.candidate,
        text: node.candidate.outline.codeOf(node.piece),
        score: (scores.get(node) ?? 0) * fade,
      };
    });
  }
  return scores;
}

function definersByName(nodes: readonly Node[]): Map<string, { node: Node; share: number }[]> {
  const definers = new Map<string, { node: Node; share: number }[]>();
  const define = (name: string, node: Node, share: number): void => {
    if (!definers.get(name)?.push({ node, share })) definers.set(name, [{ node, share }]);
  };
  for (const node of nodes) {
    const { piece, candidate } = node;
    if (piece.test) continue;
    const code = candidate.outline.codeOf(piece);
    // What merely imports a name does not define it, and would lead on to every other import beside it.
    if (!/\brequire\(/.test(code)) for (const name of piece.names) define(name, node, piece.names.length > 2 ? 0.6 : 1);
    if (piece.owner) define(piece.owner, node, piece.names.some((name) => CONSTRUCTOR.test(name)) ? 0.9 : 0.25);
    if (piece.names.includes('exports') || /^export default\b/m.test(code)) {
      for (const alias of candidate.aliases) define(alias, node, 1);
    }
  }
  return definers;
}

/** BM25, scaled so that the best piece of source has 1. */
function wordScores(nodes: readonly Node[], query: string, failingText: string): number[] {
  const weights = new Map([
    ...wordsIn(failingText).map((word) => [word, 1] as const),
    ...wordsIn(query).map((word) => [word, 1.5] as const),
  ]);
  const spread = new Map<string, number>();
  const documents = nodes.map(({ candidate, piece }) => {
    const words = wordsIn(`${candidate.outline.textOf(piece)} ${piece.names.join(' ')}`);
    const counts = new Map<string, number>();
    for (const word of words) if (weights.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const word of counts.keys()) spread.set(word, (spread.get(word) ?? 0) + 1);
    return { counts, length: words.length };
  });
  const usual = documents.reduce((sum, { length }) => sum + length, 1) / nodes.length;
  const scores = documents.map(({ counts, length }) => {
    let score = 0;
    for (const [word, count] of counts) {
      const rarity = Math.log(1 + nodes.length / (spread.get(word) ?? 1));
      score += ((weights.get(word) ?? 0) * rarity * count) / (count + 0.6 + (0.6 * length) / usual);
    }
    return score;
  });
  const best = nodes.reduce((most, { candidate, piece }, index) => {
    return piece.test || isTestPath(candidate.file.path) ? most : Math.max(most, scores[index] ?? 0);
  }, 1);
  return scores.map((score) => Math.min(1, score / best));
}
