import { gapMark } from '../frame';
import { LIMITS } from '../limits';
import { numbersIn, rangesOf, sizeOf } from '../text';
import type { Candidate } from './candidate';

const TAG_BYTES = 60;
/** A gap that weighs no more than this is filled, since whole runs are easier to read. */
const BRIDGED_BYTES = 200;
const OUTSKIRTS_SHARE = 0.2;

/** The lines chosen from one file so far. The file pays for a frame, and each further run of lines for the mark before it. */
export class Shelf {
  readonly lines = new Set<number>();
  readonly eligible = new Set<number>();
  readonly prose: ReadonlySet<number>;
  readonly outskirts: number[];
  private readonly sizes: number[];
  private readonly frameBytes: number;
  private readonly gapBytes: number;

  constructor(readonly candidate: Candidate) {
    this.sizes = candidate.outline.lines.map(sizeOf);
    this.prose = new Set(candidate.outline.longComments().flatMap(numbersIn));
    const outskirts = candidate.shownPieces.filter((piece) => piece.isOutskirts);
    this.outskirts = outskirts.flatMap(numbersIn).filter((line) => !this.prose.has(line));
    this.frameBytes = TAG_BYTES + sizeOf(candidate.file.path);
    this.gapBytes = sizeOf(gapMark({ start: this.sizes.length, end: this.sizes.length }));
  }

  get isSmall(): boolean {
    return this.candidate.file.text.length <= LIMITS.smallFileBytes;
  }

  /** A patch that needs one more import or export would otherwise cost a request. */
  get earnsOutskirts(): boolean {
    return this.weigh(this.outskirts) < this.weigh(this.lines) * OUTSKIRTS_SHARE;
  }

  weigh(lines: Iterable<number>): number {
    let sum = 0;
    for (const line of lines) sum += this.sizes[line - 1] ?? 0;
    return sum;
  }

  /** Gives what the lines cost, or undefined if that is more than `most`, and they were not added. */
  add(more: Iterable<number>, most: number): number | undefined {
    const added = new Set([...more].filter((line) => !this.lines.has(line)));
    for (const { start, end } of rangesOf(added)) {
      for (const line of [...this.bridge(start, -1, added), ...this.bridge(end, 1, added)]) added.add(line);
    }
    const runs = rangesOf(added).reduce(
      (sum, { start, end }) => sum + 1 - Number(this.lines.has(start - 1)) - Number(this.lines.has(end + 1)),
      0,
    );
    const cost = this.weigh(added) + runs * this.gapBytes + (this.lines.size ? 0 : this.frameBytes - this.gapBytes);
    if (cost > most) return undefined;
    added.forEach((line) => this.lines.add(line));
    return cost;
  }

  /** The lines from here to the next chosen one, if they are few enough. */
  private bridge(from: number, step: number, added: ReadonlySet<number>): number[] {
    const gap: number[] = [];
    for (let line = from + step; !this.lines.has(line) && !added.has(line); line += step) {
      gap.push(line);
      if (!this.eligible.has(line) || this.weigh(gap) > BRIDGED_BYTES) return [];
    }
    return gap;
  }
}
