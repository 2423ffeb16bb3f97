import * as vscode from 'vscode';
import type { Finding } from '../../events/patches';
import { plural } from '../../events/wording';
import { kindOf } from '../../patch/change';
import { PREFIX, PRODUCT } from '../names';
import type { ReviewDocuments } from './documents';
import { type Change, isObjection, type PatchReview } from './patch-review';

/** A change of more lines than this has its box above it, where it is seen on arrival. */
const TALL_LINES = 12;
const VERDICT_LABELS = { accept: '✓ Accepted', reject: '✕ Rejected' };
const OBJECTED_LABELS = { accept: '✓ Accepted anyway', reject: '↩ Sent back' };

/**
 * A box at each change, with its verdict and its findings. The buttons come from package.json, and go by the
 * thread's `contextValue`.
 */
export class Boxes implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController(PREFIX, PRODUCT);
  private readonly threads = new Map<Change, vscode.CommentThread>();
  private readonly drawn = new Map<Change, string>();

  constructor(
    private readonly review: PatchReview,
    private readonly documents: ReviewDocuments,
    private readonly summary: string,
    private readonly icon: vscode.Uri,
  ) {}

  /** The `current` box gets its arrow once it takes decisions. */
  draw(current: Change, isSteady: boolean, isReading: boolean): void {
    for (const [position, change] of this.review.changes.entries()) {
      const verdict = this.review.verdictOn(change);
      const findings = this.review.findingsOn(change);
      const isCurrent = change === current;
      const isObjected = findings.some(isObjection);
      const label = [
        `${isCurrent && isSteady ? '▶ ' : ''}Change ${position + 1} of ${this.review.changes.length}`,
        verdict ? (isObjected ? OBJECTED_LABELS : VERDICT_LABELS)[verdict] : describe(change),
        this.review.reasonFor(change),
      ];
      const line = lineAboveBox(change);
      const look = JSON.stringify([label, line, isCurrent, findings, isReading]);
      if (this.drawn.get(change) === look) continue;
      this.drawn.set(change, look);

      const thread = this.threadOf(change);
      // A range of several lines would be tinted, hiding the colours of the diff.
      if (thread.range) thread.range = new vscode.Range(line, 0, line, 0);
      thread.label = label.filter(Boolean).join(' · ');
      thread.contextValue = verdict ? 'decided' : isObjected ? 'objected' : 'open';
      const [first, ...rest] = this.commentsOn(change, findings);
      thread.comments = [{ ...first!, label: isReading ? 'Second reader is reading…' : undefined }, ...rest];
      if (isCurrent) thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    }
  }

  changeOf(thread: vscode.CommentThread): Change | undefined {
    return [...this.threads].find(([, other]) => other === thread)?.[0];
  }

  dispose(): void {
    this.controller.dispose();
  }

  private threadOf(change: Change): vscode.CommentThread {
    const known = this.threads.get(change);
    if (known) return known;
    const { right } = this.documents.sidesOf(change.file);
    // Without a range, it is about the whole file and stands above it. It can lose its range only at its making.
    const range = change.file.isOfWholeFile(change.index) ? undefined : new vscode.Range(0, 0, 0, 0);
    const thread = this.controller.createCommentThread(right, range!, []);
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    this.threads.set(change, thread);
    return thread;
  }

  private commentsOn({ file, index }: Change, findings: Finding[]): vscode.Comment[] {
    const { movedFrom, path } = file.proposed;
    const found = findings.map((finding) => this.comment(headingOf(finding), finding.message));
    if (file.isMove(index)) return [this.comment(this.summary, `${movedFrom} → ${path}`), ...found];
    return found.length ? found : [this.comment(this.summary, '')];
  }

  /** A body that is a string is shown as plain text. */
  private comment(heading: string, body: string): vscode.Comment {
    return { author: { name: heading, iconPath: this.icon }, body, mode: vscode.CommentMode.Preview };
  }
}

function headingOf(finding: Finding): string {
  if (isObjection(finding)) return '⚠ The second reader objects';
  if (finding.severity !== 'note') return '⚠ Warning: accepting this change overrules it';
  return finding.kind === 'review' ? 'A note from the second reader' : 'Note';
}

function lineAboveBox({ file, index }: Change): number {
  const [left, right] = [file.leftLines(index), file.rightLines(index)];
  const isTall = left.to - left.from + file.hunks[index]!.added.length > TALL_LINES;
  return Math.max(0, (isTall ? right.from : right.to) - 1);
}

function describe({ file, index }: Change): string {
  const { added, removed } = file.hunks[index]!;
  const kind = kindOf(file.proposed);
  if (file.isMove(index)) return 'Rename';
  if (kind === 'create') return `New file · ${plural(added.length, 'line')}`;
  if (kind === 'delete') return `Delete this file · ${plural(removed.length, 'line')}`;
  return `+${added.length} −${removed.length}`;
}
