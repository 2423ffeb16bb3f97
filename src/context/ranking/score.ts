// How likely each piece is to matter: by what the failing code calls, and by the words that it shares with it.
import { isTestPath } from '../paths';
import { numbersIn } from '../text';
import type { Candidate } from './candidate';
import type { Piece } from './pieces';
import { wordScores } from './word-scores';
import { identifiersIn } from './words';

export interface Scored {
  candidate: Candidate;
  piece: Piece;
  score: number;
}
type Node = Omit<Scored, 'score'>;

const PREAMBLE_LINES = 60;
const MIDDLING_FILE = 25_000;
const CALL_DEPTH = 5;
const CALL_DECAY = 0.75;
const WORDS_WORTH = 1.5;
const CONSTANT_SHARE = 0.8;
const CONSTRUCTOR = /^(constructor|__init__|__new__|__call__|new)$/;

/** Passing tests are not among the results. */
export function scorePieces(candidates: readonly Candidate[], query: string): Scored[] {
  const nodes = candidates.flatMap((candidate) => candidate.shownPieces.map((piece) => ({ candidate, piece })));
  const failing = new Set(candidates.flatMap((candidate) => candidate.failingPieces));
  const starts = nodes.filter(({ piece }) => failing.has(piece));
  const called = callScores(nodes, starts, query);
  const worded = wordScores(nodes, starts, query);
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
    const own = ((evidence.get(node) ?? 0) + inFunction(node)) / 2;
    const isPreamble = piece.isPreamble && piece.start < PREAMBLE_LINES;
    const support = Math.max(own, isPreamble ? 0.35 * inFile(node) : 0);
    // Being in a likely file counts for less, the larger the file.
    const share = Math.min(1, MIDDLING_FILE / candidate.file.text.length);
    const prior = candidate.isGuess ? 0 : 0.15 * candidate.weight * share;
    // A file's distance along imports should not bury what its code shows, unless the file is only a guess.
    const trust = candidate.weight ** (candidate.isGuess ? 0.5 : 0.25);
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
    for (const name of identifiersIn(candidate.outline.codeOf(piece))) {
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
function greatest(values: Map<Node, number>, groupOf: (node: Node) => object): (node: Node) => number {
  const best = new Map<object, number>();
  for (const [node, value] of values) best.set(groupOf(node), Math.max(value, best.get(groupOf(node)) ?? 0));
  return (node) => best.get(groupOf(node)) ?? 0;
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
