import type { Excerpt } from '../section';
import { numbersIn } from '../text';
import { type Candidate, isInTests } from './candidate';
import type { Scored } from './score';
import { Shelf } from './shelf';

interface Offer {
  shelf: Shelf;
  lines: number[];
  score: number;
  /** The score in focus, less for a large piece. */
  worth: number;
}

const LEAST_SCORE = 0.04;
/** Long comments give way to code. */
const PROSE_WORTH = 0.15;
/** Only a piece that both calls and words point at scores this much. Without one, all the room is used. */
const CLEAR_SCORE = 2.5;
/** With one cause, a piece needs a tenth of the best score once a tenth of this is spent, and so on. */
const PATIENCE_BYTES = 120_000;

/**
 * The best pieces that fit in `bytes`, by file, the likeliest file first. The fuller the request, the better a piece
 * must score to join it, so that a failure with few `causes` and a clear suspect does not use all the room.
 */
export function select(scored: readonly Scored[], bytes: number, causes: number): Excerpt[] {
  const best = likeliestSource(scored);
  const barPerByte = best && best.score >= CLEAR_SCORE ? best.score / (PATIENCE_BYTES * Math.sqrt(causes)) : 0;
  const opened = new Set<Shelf>();
  let spent = 0;
  const take = (shelf: Shelf, lines: Iterable<number>): boolean => {
    const cost = shelf.add(lines, bytes - spent);
    if (cost === undefined) return false;
    spent += cost;
    opened.add(shelf);
    return true;
  };
  for (const { shelf, lines, score } of offersOf(scored, best).sort((a, b) => b.worth - a.worth)) {
    if (score < Math.max(LEAST_SCORE, spent * barPerByte)) continue;
    if (!(shelf.isSmall && take(shelf, shelf.eligible))) take(shelf, lines);
    if (shelf.earnsOutskirts) take(shelf, shelf.outskirts);
  }
  return Array.from(opened, ({ candidate: { file, reason }, lines }) => ({ file, reason, lines: [...lines] }));
}

/** Places in a stack are left aside: they score far above all else, yet the cause is often elsewhere. */
function likeliestSource(scored: readonly Scored[]): Scored | undefined {
  return scored
    .filter((node) => !isInTests(node) && !node.candidate.anchors.has(node.piece))
    .sort((a, b) => b.score - a.score)[0];
}

/** A piece with long comments is offered twice: without them, and for less with them. */
function offersOf(scored: readonly Scored[], best: Scored | undefined): Offer[] {
  const shelves = new Map<Candidate, Shelf>();
  return scored.flatMap(({ candidate, piece, score, focus }) => {
    const shelf = shelves.get(candidate) ?? new Shelf(candidate);
    shelves.set(candidate, shelf);
    numbersIn(piece).forEach((line) => shelf.eligible.add(line));
    const lines = [...piece.openers, piece].flatMap(numbersIn);
    // The comments of the main suspects say what they should do.
    const needsProse = piece.test || candidate.anchors.has(piece) || piece === best?.piece;
    const code = needsProse ? lines : lines.filter((line) => !shelf.prose.has(line));
    const worth = (score * focus) / (shelf.weigh(code) + 400) ** 0.3;
    const bare = { shelf, lines: code, score, worth };
    if (code.length === lines.length) return bare;
    return [bare, { shelf, lines, score: score * PROSE_WORTH, worth: worth * PROSE_WORTH }];
  });
}
