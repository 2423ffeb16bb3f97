import type { Finding, Hunk } from '../../events/patches';
import { sameBytes, textOf, type FileChange } from '../../patch/change';
import { applyHunks, hunksOf, withEditedText } from '../../patch/hunks';

export interface OpenHunk extends Hunk {
  warnings: Finding[];
}

/**
 * One file under review, as the two sides of a diff. Accepting a hunk copies it to the left side and rejecting one
 * takes it out of the right, so what still differs is what is still to decide.
 */
export class FileReview {
  private sides: FileChange;
  private typed: string | undefined;
  /** The user has changed the proposed text by hand. */
  edited = false;

  constructor(
    readonly proposed: FileChange,
    private warnings: Finding[],
  ) {
    this.sides = proposed;
  }

  get leftText(): string {
    return textOf(this.sides.before);
  }

  get rightText(): string {
    return this.typed ?? textOf(this.sides.after);
  }

  /** What has been accepted so far, as a change to the file on disk. */
  get accepted(): FileChange {
    return { ...this.proposed, after: this.sides.before };
  }

  get isRejected(): boolean {
    return sameBytes(this.remaining().after, this.proposed.before);
  }

  get hasWarnings(): boolean {
    return this.warnings.length > 0;
  }

  /** Takes the right side's text as the editor has it. */
  setRightText(text: string): void {
    if (withoutCarriageReturns(text) === withoutCarriageReturns(this.rightText)) return;
    this.typed = text;
    this.edited = true;
  }

  /** Like the two below, throws an `EditError` if the file's encoding cannot hold what was typed. */
  openHunks(): OpenHunk[] {
    const remaining = this.remaining();
    const hunks = hunksOf(remaining).map((hunk): OpenHunk => ({ ...hunk, warnings: [] }));
    const edits = this.hasWarnings ? hunksOf({ ...remaining, before: this.proposed.after }) : [];
    for (const warning of this.warnings) {
      const about = warning.line === undefined ? hunks : [nearestHunk(hunks, movedBy(edits, warning.line))];
      for (const hunk of about) hunk?.warnings.push(warning);
    }
    return hunks;
  }

  decideHunk(index: number, verdict: 'accept' | 'reject'): void {
    const hunks = this.openHunks();
    const remaining = this.remaining();
    const others = [...hunks.keys()].filter((other) => other !== index);
    this.warnings = this.warnings.filter((warning) => others.some((other) => hunks[other]?.warnings.includes(warning)));
    if (verdict === 'accept') this.settle(applyHunks(remaining, [index]).after, remaining.after);
    else this.settle(remaining.before, applyHunks(remaining, others).after);
  }

  /** Accepts all that is still open, or rejects the whole file, with any hunks that were accepted before. */
  decideFile(verdict: 'accept' | 'reject'): void {
    const bytes = verdict === 'accept' ? this.remaining().after : this.proposed.before;
    this.settle(bytes, bytes);
  }

  private settle(before: Uint8Array | null, after: Uint8Array | null): void {
    this.sides = { ...this.proposed, before, after };
    this.typed = undefined;
  }

  private remaining(): FileChange {
    return this.typed === undefined ? this.sides : withEditedText(this.sides, this.typed);
  }
}

/** The lines of the right side that a hunk covers. One that only removes sits on the line above the gap. */
export function linesOf({ newStart, added }: Hunk): { first: number; last: number } {
  const last = Math.max(1, newStart + added.length - 1);
  return { first: Math.min(newStart, last), last };
}

export function nearestHunk<T extends Hunk>(hunks: readonly T[], line: number): T | undefined {
  const distance = (hunk: Hunk): number => Math.max(linesOf(hunk).first - line, line - linesOf(hunk).last, 0);
  return hunks.toSorted((a, b) => distance(a) - distance(b))[0];
}

function movedBy(edits: readonly Hunk[], line: number): number {
  const above = edits.filter(({ oldStart, removed }) => oldStart + removed.length <= line);
  return above.reduce((moved, { added, removed }) => moved + added.length - removed.length, line);
}

/** An editor gives all the lines of a document the same ending. */
function withoutCarriageReturns(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
