import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import type { Decision, Proposal } from '../../loop/approver';
import { withToken } from '../cancellation';
import { reportingErrors } from '../messages';
import { setContext } from '../names';
import { ReviewDocuments } from './documents';
import { PendingReview, type Verdict } from './pending-review';
import { activeTab, closeReviewTabs, isReviewTab, showOverview } from './tabs';

/** A diff that took the focus from someone who is typing would take their next keystrokes too. */
const TYPING_PAUSE_MS = 2000;

/** Shows each proposal for review, and takes the user's commands about it one at a time. */
export class Reviewer implements vscode.Disposable {
  private readonly documents = new ReviewDocuments();
  private pending: PendingReview | undefined;
  private queue: Promise<unknown>;
  private lastTypedAt = 0;
  private readonly listeners = vscode.Disposable.from(
    this.documents,
    vscode.window.tabGroups.onDidChangeTabs(() => this.publish()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.publish()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const isTyped = document.isDirty && document === vscode.window.activeTextEditor?.document;
      if (isTyped && !isReviewTab(activeTab())) this.lastTypedAt = Date.now();
    }),
  );

  constructor(private readonly icon: vscode.Uri) {
    // A reload brings back the tabs of a review that it ended. One with unsaved typing stays, to copy from.
    this.queue = reportingErrors(() => closeReviewTabs((tab) => tab.isDirty));
  }

  async review(folder: vscode.Uri, proposal: Proposal, signal: AbortSignal): Promise<Decision> {
    const pending = (this.pending = new PendingReview(folder, proposal, this.documents, this.icon));
    this.publish();
    void reportingErrors(() =>
      this.act(() => pending.open({ aside: Date.now() - this.lastTypedAt < TYPING_PAUSE_MS })),
    );
    try {
      return await withToken(signal, () => pending.decided);
    } finally {
      this.pending = undefined;
      this.publish();
      this.queue = this.queue.then(() => reportingErrors(() => pending.close()));
    }
  }

  open(): Promise<void> {
    return this.act((pending) => pending.open());
  }

  showAllFiles(): Promise<void> {
    return this.act(({ files }) => showOverview(files));
  }

  nextHunk(): Promise<void> {
    return this.act((pending) => pending.revealNext());
  }

  /** The hunk of the thread whose button was clicked, or else the one at the cursor. */
  decideHunk(verdict: Verdict, thread?: vscode.CommentThread, reason?: string): Promise<void> {
    return this.act(async (pending) => {
      const place = thread ? pending.threads.placeOf(thread) : pending.currentPlace();
      if (place) await pending.decideHunk(place, verdict, reason);
    });
  }

  async rejectHunkWithReason(thread?: vscode.CommentThread): Promise<void> {
    const reason = await this.askForReason('Reject Change');
    if (reason !== undefined) await this.decideHunk('reject', thread, reason);
  }

  decideFile(verdict: Verdict, uri?: vscode.Uri): Promise<void> {
    return this.act(async (pending) => {
      const file = (uri && this.documents.find(uri)) ?? pending.currentPlace()?.file;
      if (file) await pending.decideFile(file, verdict);
    });
  }

  acceptPatch(restOfRun?: boolean): Promise<void> {
    return this.act((pending) => pending.acceptPatch(restOfRun));
  }

  /** Asks for a reason unless it is given one. A menu passes the editor's address instead. */
  async rejectPatch(given?: unknown): Promise<void> {
    const reason = typeof given === 'string' ? given : await this.askForReason('Reject Patch');
    if (reason !== undefined) await this.act((pending) => pending.rejectPatch(reason));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** A command that waited its turn until its patch was decided must not act on the next patch. */
  private async act(work: (pending: PendingReview) => unknown): Promise<void> {
    const pending = this.waiting();
    const done = this.queue.then(() => pending === this.pending && work(pending));
    this.queue = done.catch(() => {});
    await done;
  }

  /** Undefined if the user backs out, or if the patch is decided meanwhile. */
  private async askForReason(title: string): Promise<string | undefined> {
    const pending = this.waiting();
    const prompt = 'Tell the model why, or what to do instead. You can leave it empty.';
    const reason = await vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true });
    return pending === this.pending ? reason : undefined;
  }

  private waiting(): PendingReview {
    if (!this.pending) throw new UserError('No patch is waiting for review.');
    return this.pending;
  }

  private publish(): void {
    setContext('reviewing', this.pending !== undefined);
    setContext('inReview', this.pending !== undefined && isReviewTab(activeTab()));
    setContext('severalFiles', (this.pending?.files.length ?? 0) > 1);
  }
}
