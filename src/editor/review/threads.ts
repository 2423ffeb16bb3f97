import * as vscode from 'vscode';
import { messageOf } from '../../events/errors';
import { plural } from '../../events/wording';
import { kindOf } from '../../patch/change';
import { PREFIX, PRODUCT } from '../names';
import type { ReviewedFile } from './documents';
import { linesOf, type OpenHunk } from './file-review';

export interface HunkPlace {
  file: ReviewedFile;
  index: number;
}

const KEYS = process.platform === 'darwin' ? '⌘⌥' : 'Ctrl+Alt+';
const HINT = `${KEYS}Y accepts, ${KEYS}N rejects. You can edit the text first.`;

/** A box under each open hunk, with its warnings. The buttons in its header come from package.json. */
export class HunkThreads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController(PREFIX, PRODUCT);
  private readonly threads = new Map<ReviewedFile, vscode.CommentThread[]>();

  constructor(
    private readonly summary: string,
    private readonly icon: vscode.Uri,
  ) {}

  /** Boxes are kept and moved, so that they do not flicker as the user types. */
  show(file: ReviewedFile): void {
    const threads = this.threads.get(file) ?? [];
    this.threads.set(file, threads);
    let hunks: OpenHunk[];
    try {
      hunks = file.review.openHunks();
    } catch (error) {
      for (const thread of threads) thread.comments = [this.warning(messageOf(error))];
      return;
    }
    for (const thread of threads.splice(hunks.length)) thread.dispose();
    hunks.forEach((hunk, index) => {
      // A range of several lines would be tinted, hiding the colours of the diff.
      const line = linesOf(hunk).last - 1;
      const range = new vscode.Range(line, 0, line, 0);
      const thread = (threads[index] ??= this.create(file.right, range));
      thread.range = range;
      thread.label = titleOf(file, hunk, index, hunks.length);
      thread.comments = hunk.warnings.length
        ? hunk.warnings.map(({ message }) => this.warning(message))
        : [this.comment(this.summary, index ? '' : HINT)];
    });
  }

  /** A second click on a box that has been removed then finds no hunk. */
  remove({ file, index }: HunkPlace): void {
    this.threads.get(file)?.splice(index, 1)[0]?.dispose();
  }

  placeOf(thread: vscode.CommentThread): HunkPlace | undefined {
    const [file, threads] = [...this.threads].find(([, threads]) => threads.includes(thread)) ?? [];
    return file && threads && { file, index: threads.indexOf(thread) };
  }

  dispose(): void {
    this.controller.dispose();
  }

  private create(uri: vscode.Uri, range: vscode.Range): vscode.CommentThread {
    const thread = this.controller.createCommentThread(uri, range, []);
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }

  private warning(message: string): vscode.Comment {
    return this.comment('⚠ Warning: accepting this change overrules it', message);
  }

  /** A body that is a string is shown as plain text. */
  private comment(heading: string, body: string): vscode.Comment {
    return { author: { name: heading, iconPath: this.icon }, body, mode: vscode.CommentMode.Preview };
  }
}

function titleOf({ review }: ReviewedFile, { added, removed }: OpenHunk, index: number, count: number): string {
  const kind = kindOf(review.proposed);
  if (kind === 'create') return `New file · ${plural(added.length, 'line')}`;
  if (kind === 'delete' && !review.edited) return `Delete this file · ${plural(removed.length, 'line')}`;
  return `Change ${index + 1} of ${count} · +${added.length} −${removed.length}`;
}
