import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import type { ReviewProgress } from '../../events/panel';
import type { Decision, Proposal } from '../../loop/approver';
import { withToken } from '../cancellation';
import { reportingErrors } from '../messages';
import { setContext } from '../names';
import { ReviewDocuments } from './documents';
import type { Drafts } from './drafts';
import type { Verdict } from './patch-review';
import { PendingReview } from './pending-review';
import { activeTab, closeTabs, isOverview, rightSideOf } from './tabs';

/** A diff that covered the file of someone who is typing would take their next keystrokes. */
const TYPING_PAUSE_MS = 2000;

/** Shows each proposal for review, and takes the user's commands about it. */
export class Reviewer implements vscode.Disposable {
  private readonly documents = new ReviewDocuments();
  private readonly progressed = new vscode.EventEmitter<ReviewProgress | undefined>();
  readonly onDidProgress = this.progressed.event;
  private pending: PendingReview | undefined;
  private tidying: Promise<void> = Promise.resolve();
  private lastTypedAt = 0;
  private readonly listeners = vscode.Disposable.from(
    this.documents,
    vscode.window.tabGroups.onDidChangeTabs(({ opened, changed }) => {
      this.publish();
      if ([...opened, ...changed].some((tab) => this.isOver(tab))) this.tidy();
    }),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.publish()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const isTyped = document.isDirty && document === vscode.window.activeTextEditor?.document;
      if (isTyped && !rightSideOf(activeTab())) this.lastTypedAt = Date.now();
    }),
  );

  constructor(
    private readonly icon: vscode.Uri,
    private readonly drafts: Drafts,
  ) {
    this.tidy();
  }

  async review(folder: vscode.Uri, proposal: Proposal, signal: AbortSignal): Promise<Decision> {
    await this.tidying;
    const { documents, drafts, icon } = this;
    const onDidChange = (): void => this.progressed.fire(this.pending?.progress);
    const pending = (this.pending = new PendingReview(proposal, { folder, documents, drafts, icon, onDidChange }));
    this.publish();
    // The keyboard stays where it is: the user may be typing in a place that an extension cannot see.
    const isTyping = activeTab() !== undefined && Date.now() - this.lastTypedAt < TYPING_PAUSE_MS;
    void reportingErrors(() =>
      pending.open({ preserveFocus: true, ...(isTyping && { viewColumn: vscode.ViewColumn.Beside }) }),
    );
    try {
      return await withToken(signal, () => pending.decided);
    } finally {
      this.pending = undefined;
      pending.dispose();
      this.publish();
      onDidChange();
      this.tidy();
    }
  }

  isWaitingFor(patchId: string): boolean {
    return this.pending?.proposal.patchId === patchId;
  }

  open(): Promise<void> {
    return this.waiting().open();
  }

  showAllFiles(): Promise<void> {
    return this.waiting().showAllFiles();
  }

  step(by: 1 | -1): Promise<void> {
    return this.waiting().current.step(by);
  }

  /** Without a verdict, takes the decision back. */
  async decideHunk(verdict: Verdict | undefined, thread?: vscode.CommentThread): Promise<void> {
    const pending = this.waiting();
    const change = pending.aimedAt(thread);
    if (change) await pending.decide(change, verdict);
  }

  async acceptHunkAnyway(thread: vscode.CommentThread): Promise<void> {
    const pending = this.waiting();
    const change = pending.aimedAt(thread);
    if (change) await pending.acceptAnyway(change);
  }

  async rejectHunkWithReason(thread?: vscode.CommentThread): Promise<void> {
    const pending = this.waiting();
    const change = pending.aimedAt(thread);
    const reason = change && (await this.askForReason('Reject Change'));
    if (change && reason !== undefined) await pending.decide(change, 'reject', reason.trim() || undefined);
  }

  /** The file whose tab's menu was used, or else that of the current change. */
  async decideFile(verdict: Verdict, uri?: vscode.Uri): Promise<void> {
    const pending = this.waiting();
    const file = (uri && this.documents.fileAt(uri)) ?? pending.aimedAt()?.file;
    if (file) await pending.decideFile(file, verdict);
  }

  acceptPatch(how: Parameters<PendingReview['acceptPatch']>[0] = {}): Promise<void> {
    return this.waiting().acceptPatch(how);
  }

  sendBackPatch(): void {
    this.waiting().sendBack();
  }

  /** Asks for a reason unless it is given one. A menu passes the editor's address instead. */
  async rejectPatch(given?: unknown): Promise<void> {
    const pending = this.waiting();
    const reason = typeof given === 'string' ? given : await this.askForReason('Reject Patch');
    if (reason !== undefined) pending.rejectPatch(reason);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Undefined if the user backs out, or if the patch is decided meanwhile. */
  private async askForReason(title: string): Promise<string | undefined> {
    const pending = this.waiting();
    const prompt = 'Tell the model why, or what to do instead. You can leave it empty.';
    const reason = await vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true });
    if (pending === this.pending) return reason;
    if (reason) throw new UserError(`That review is over, so your reason was not sent: ${reason}`);
    return undefined;
  }

  private waiting(): PendingReview {
    if (!this.pending) throw new UserError('No patch is waiting for review.');
    return this.pending;
  }

  private isOver(tab: vscode.Tab): boolean {
    const right = rightSideOf(tab);
    return right ? !this.documents.fileAt(right) : isOverview(tab) && !this.pending?.hasOverview;
  }

  private tidy(): void {
    this.tidying = this.tidying.then(async () => {
      await reportingErrors(() => closeTabs((tab) => this.isOver(tab)));
      if (!this.pending) await reportingErrors(() => this.drafts.handBack());
    });
  }

  private publish(): void {
    const tab = activeTab();
    setContext('reviewing', this.pending !== undefined);
    setContext('inReview', this.pending !== undefined && (isOverview(tab) || rightSideOf(tab) !== undefined));
    setContext('severalFiles', (this.pending?.review.files.length ?? 0) > 1);
  }
}
