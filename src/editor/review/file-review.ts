import type { Hunk } from '../../events/patches';
import { kindOf, textOf, type FileChange } from '../../patch/change';
import { applyHunks, hunksOf, withEditedText } from '../../patch/hunks';
import { mergeFavouringOurs } from '../../patch/merge';
import { splitMove } from '../../patch/moves';

/** Lines of one side, counted from 0 with the end left out. It is empty where lines were only added to the other side. */
export interface Lines {
  from: number;
  to: number;
}

/** Stands for the move itself, ahead of the hunks of a file that is moved. */
const MOVE: Hunk = { oldStart: 1, newStart: 1, removed: [], added: [] };

/** One file of a patch: the hunks that were proposed, which never change, and what the user has typed over them. */
export class FileReview {
  readonly hunks: readonly Hunk[];
  private typed: string | undefined;
  /** From the proposed text to the typed one. */
  private edits: Hunk[] = [];

  constructor(readonly proposed: FileChange) {
    this.hunks = [...(proposed.movedFrom ? [MOVE] : []), ...hunksOf(proposed)];
  }

  isMove(index: number): boolean {
    return this.hunks[index] === MOVE;
  }

  get leftText(): string {
    return textOf(this.proposed.before);
  }

  get rightText(): string {
    return this.typed ?? textOf(this.proposed.after);
  }

  get isEdited(): boolean {
    return this.typed !== undefined;
  }

  /** A new file, a deletion and a move are about no lines in particular. */
  isOfWholeFile(index: number): boolean {
    return kindOf(this.proposed) !== 'edit' || this.isMove(index);
  }

  /** Takes the right side's text as the editor has it, which gives all the lines of a document the same ending. */
  setRightText(text: string): void {
    const plain = (some: string): Buffer => Buffer.from(some.replace(/\r\n?/g, '\n'));
    this.edits = hunksOf({ ...this.proposed, before: plain(textOf(this.proposed.after)), after: plain(text) });
    this.typed = this.edits.length ? text : undefined;
  }

  leftLines(index: number): Lines {
    return removedBy(this.hunks[index]!);
  }

  /** Where the hunk is now. Typing that touches it has become part of it. */
  rightLines(index: number): Lines {
    const own = addedBy(this.hunks[index]!);
    if (this.isMove(index)) return own;
    const growth = (edits: Hunk[]): number =>
      edits.reduce((sum, { added, removed }) => sum + added.length - removed.length, 0);
    const above = growth(this.edits.filter((edit) => removedBy(edit).to < own.from));
    const touching = this.edits.filter((edit) => touch(removedBy(edit), own));
    const all = [own, ...touching.map(removedBy)];
    return {
      from: Math.min(...all.map(({ from }) => from)) + above,
      to: Math.max(...all.map(({ to }) => to)) + above + growth(touching),
    };
  }

  /** Whether typing has made one block of this hunk and the next. */
  joinsNext(index: number): boolean {
    const pair = this.hunks.slice(index, index + 2);
    if (pair.length < 2 || this.isMove(index)) return false;
    return this.edits.some((edit) => pair.every((hunk) => touch(removedBy(edit), addedBy(hunk))));
  }

  /** The right side without the rejected hunks. Throws an `EditError` if the file's encoding cannot hold the typing. */
  without(rejected: readonly number[]): { changes: FileChange[]; losesTyping: boolean } {
    const { proposed, hunks, typed } = this;
    if (rejected.some((index) => this.isMove(index))) return { changes: [], losesTyping: false };
    const edits = [...hunks.keys()].filter((index) => !this.isMove(index));
    const rest = applyHunks(
      proposed,
      edits.flatMap((index, at) => (rejected.includes(index) ? [] : [at])),
    );
    if (typed === undefined || !rest.after) return { changes: splitMove(rest), losesTyping: false };
    const typing = { ...withEditedText(proposed, typed), before: proposed.after };
    const isKept = (edit: Hunk): boolean => !rejected.some((index) => touch(removedBy(edit), addedBy(hunks[index]!)));
    const kept = hunksOf(typing).flatMap((edit, index) => (isKept(edit) ? [index] : []));
    const { bytes, isClean } = mergeFavouringOurs(proposed.after, rest.after, applyHunks(typing, kept).after);
    return { changes: splitMove({ ...proposed, after: bytes }), losesTyping: !isClean };
  }
}

export function addedBy({ newStart, added }: Hunk): Lines {
  return { from: newStart - 1, to: newStart - 1 + added.length };
}

function removedBy({ oldStart, removed }: Hunk): Lines {
  return { from: oldStart - 1, to: oldStart - 1 + removed.length };
}

function touch(a: Lines, b: Lines): boolean {
  return a.from <= b.to && b.from <= a.to;
}

/** Lines that are empty lie halfway between the two around them. */
export function distanceTo({ from, to }: Lines, line: number): number {
  return from === to ? Math.abs(from - 0.5 - line) : Math.max(from - line, line - (to - 1), 0);
}
