import { LIMITS } from '../limits';
import type { Excerpt } from '../section';
import { numbersIn, rangesOf, sizeOf } from '../text';
import type { Candidate } from './candidate';
import type { Scored } from './score';

const LEAST_SCORE = 0.04;
/** When room is short, long comments give way to code. */
const PROSE_WORTH = 0.25;
const FRAME_BYTES = 60;
const BRIDGED_LINES = 3;

/** The best pieces that fit in `bytes`, by file, the likeliest file first. */
export function select(scored: readonly Scored[], bytes: number): Excerpt[] {
  const shelves = new Map<Candidate, Shelf>();
  const offers = scored.flatMap(({ candidate, piece, score }) => {
    const shelf = shelves.get(candidate) ?? new Shelf(candidate);
    shelves.set(candidate, shelf);
    shelf.eligible.push(...numbersIn(piece));
    const lines = [...piece.openers, piece].flatMap(numbersIn);
    const code = piece.test || candidate.anchors.has(piece) ? lines : lines.filter((line) => !shelf.prose.has(line));
    const worth = score / (shelf.weigh(code) + 400) ** 0.3;
    const bare = { shelf, lines: code, score, worth };
    return code.length === lines.length ? bare : [bare, { shelf, lines, score, worth: worth * PROSE_WORTH }];
  });
  let left = bytes;
  const opened = new Set<Shelf>();
  const take = (shelf: Shelf, lines: readonly number[]): boolean => {
    const cost = shelf.add(lines, left);
    left -= cost ?? 0;
    if (cost !== undefined) opened.add(shelf);
    return cost !== undefined;
  };
  for (const { shelf, lines, score } of offers.sort((a, b) => b.worth - a.worth)) {
    if (score < LEAST_SCORE || left < FRAME_BYTES) continue;
    if (!(shelf.isSmall && take(shelf, shelf.eligible))) take(shelf, lines);
  }
  for (const shelf of opened) if (shelf.lines.size > shelf.eligible.length * 0.6) take(shelf, shelf.eligible);
  return Array.from(opened, ({ candidate: { file, reason }, lines }) => ({ file, reason, lines: [...lines] }));
}

/** The lines chosen from one file so far. */
class Shelf {
  lines = new Set<number>();
  readonly eligible: number[] = [];
  readonly prose: ReadonlySet<number>;
  private readonly sizes: number[];
  private cost = 0;

  constructor(readonly candidate: Candidate) {
    this.sizes = candidate.outline.lines.map(sizeOf);
    this.prose = new Set(candidate.outline.longComments().flatMap(numbersIn));
  }

  get isSmall(): boolean {
    return this.candidate.file.text.length <= LIMITS.smallFileBytes;
  }

  weigh(lines: Iterable<number>): number {
    let sum = 0;
    for (const line of lines) sum += this.sizes[line - 1] ?? 0;
    return sum;
  }

  /** Gives what the lines cost, or undefined if that is more than `most`, and they were not added. */
  add(more: readonly number[], most: number): number | undefined {
    if (this.weigh(more.filter((line) => !this.lines.has(line))) > most) return undefined;
    const lines = new Set([...this.lines, ...more]);
    const ranges = rangesOf(lines);
    let frames = ranges.length;
    ranges.forEach(({ end }, index) => {
      const gap = { start: end + 1, end: (ranges[index + 1]?.start ?? Infinity) - 1 };
      if (gap.end - end > BRIDGED_LINES || !numbersIn(gap).every((line) => this.eligible.includes(line))) return;
      numbersIn(gap).forEach((line) => lines.add(line));
      frames--;
    });
    const total = this.weigh(lines) + frames * (FRAME_BYTES + sizeOf(this.candidate.file.path));
    const cost = total - this.cost;
    if (cost > most) return undefined;
    [this.lines, this.cost] = [lines, total];
    return cost;
  }
}
