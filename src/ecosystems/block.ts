import type { SourceLocation } from '../events/checks';
import { framesOf, isForeignFrame } from './frames';
import { clip, detached } from './shared/text';

const MOST_FRAMES = 40;

/** The text of one failure, of which both ends are kept, and the stack frames in it. */
export class Block {
  readonly frames: SourceLocation[] = [];
  private readonly head: string[] = [];
  private readonly tail: string[] = [];
  private headLength = 0;
  private tailLength = 0;
  private cut = 0;

  constructor(private readonly endLength = 2500) {}

  add(line: string): void {
    if (isForeignFrame(line)) return;
    for (const frame of framesOf(line)) {
      if (this.frames.push(frame) > MOST_FRAMES) this.frames.splice(MOST_FRAMES / 2, 1);
    }
    const text = detached(clip(line, 1000));
    if (this.headLength < this.endLength) {
      this.head.push(text);
      this.headLength += text.length + 1;
      return;
    }
    this.tail.push(text);
    this.tailLength += text.length + 1;
    for (; this.tailLength > this.endLength; this.cut++) this.tailLength -= (this.tail.shift() ?? '').length + 1;
  }

  addAll(lines: readonly string[]): this {
    for (const line of lines) this.add(line);
    return this;
  }

  get lines(): string[] {
    return [...this.head, ...(this.cut ? [`[… ${this.cut} lines cut …]`] : []), ...this.tail];
  }
}
