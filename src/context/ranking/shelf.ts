import { LIMITS } from '../limits';
import { numbersIn, rangesOf, sizeOf } from '../text';
import type { Candidate } from './candidate';

const TAG_BYTES = 60;
/** A gap that weighs no more than this many frames is filled, since whole runs are easier to read. */
const BRIDGED_FRAMES = 2.5;

/** The lines chosen from one file so far. Each run of them pays for a frame. */
export class Shelf {
  readonly lines = new Set<number>();
  readonly eligible = new Set<number>();
  readonly prose: ReadonlySet<number>;
  private readonly sizes: number[];
  private readonly frameBytes: number;

  constructor(readonly candidate: Candidate) {
    this.sizes = candidate.outline.lines.map(sizeOf);
    this.prose = new Set(candidate.outline.longComments().flatMap(numbersIn));
    this.frameBytes = TAG_BYTES + sizeOf(candidate.file.path);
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
  add(more: Iterable<number>, most: number): number | undefined {
    const added = new Set([...more].filter((line) => !this.lines.has(line)));
    for (const { start, end } of rangesOf(added)) {
      for (const line of [...this.bridge(start, -1, added), ...this.bridge(end, 1, added)]) added.add(line);
    }
    const frames = rangesOf(added).reduce(
      (sum, { start, end }) => sum + 1 - Number(this.lines.has(start - 1)) - Number(this.lines.has(end + 1)),
      0,
    );
    const cost = this.weigh(added) + frames * this.frameBytes;
    if (cost > most) return undefined;
    added.forEach((line) => this.lines.add(line));
    return cost;
  }

  /** The lines from here to the next chosen one, if they are few enough. */
  private bridge(from: number, step: number, added: ReadonlySet<number>): number[] {
    const gap: number[] = [];
    for (let line = from + step; !this.lines.has(line) && !added.has(line); line += step) {
      gap.push(line);
      if (!this.eligible.has(line) || this.weigh(gap) > BRIDGED_FRAMES * this.frameBytes) return [];
    }
    return gap;
  }
}
