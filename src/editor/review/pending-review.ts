import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { ReviewProgress } from '../../events/panel';
import type { Finding } from '../../events/patches';
import type { Decision, Proposal } from '../../loop/approver';
import { sameBytes } from '../../patch/change';
import { reportingErrors } from '../messages';
import { saveBeforeWriting } from '../run/unsaved';
import { Boxes } from './boxes';
import { CurrentChange } from './current-change';
import type { ReviewDocuments } from './documents';
import type { Drafts } from './drafts';
import type { FileReview } from './file-review';
import { Highlights } from './highlights';
import { type Change, PatchReview, type Verdict } from './patch-review';
import { showOverview } from './tabs';
import { Viewport } from './viewport';

const WHY_SAVE = 'The patch was made without them, so it will go back to the model to be made again on top of them.';

interface Surroundings {
  folder: vscode.Uri;
  documents: ReviewDocuments;
  drafts: Drafts;
  icon: vscode.Uri;
  onDidChange(): void;
}

/** One patch, from the moment that it is shown until every change in it has been decided. */
export class PendingReview implements vscode.Disposable {
  readonly review: PatchReview;
  readonly current: CurrentChange;
  readonly decided: Promise<Decision>;
  hasOverview = false;
  private resolve!: (decision: Decision) => void;
  private isSubmitting = false;
  private readonly boxes: Boxes;
  private readonly highlights: Highlights;
  private readonly parts: vscode.Disposable;

  constructor(
    readonly proposal: Proposal,
    private readonly around: Surroundings,
  ) {
    const { documents, icon } = around;
    const viewport = new Viewport(documents);
    this.review = new PatchReview(proposal);
    for (const file of this.review.files) documents.add(file);
    this.current = new CurrentChange(this.review, documents, viewport);
    this.boxes = new Boxes(this.review, documents, proposal.summary, icon);
    this.highlights = new Highlights(this.review, viewport);
    this.decided = new Promise((resolve) => (this.resolve = resolve));
    this.parts = vscode.Disposable.from(
      this.current,
      this.boxes,
      this.highlights,
      this.current.onDidChange(() => this.draw()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      documents.onDidType(({ file, language }) => this.takeTyping(file, language)),
    );
  }

  get progress(): ReviewProgress {
    const { review, current } = this;
    const verdicts = review.changes.map((change) => review.verdictOn(change));
    const count = (wanted?: Verdict): number => verdicts.filter((verdict) => verdict === wanted).length;
    return { open: count(), accepted: count('accept'), rejected: count('reject'), isReady: current.seen.size > 0 };
  }

  /** Goes to the current change or, if that is decided and out of view, to one that is open. */
  open(options?: vscode.TextDocumentShowOptions): Promise<void> {
    const { review, current } = this;
    const next = review.verdictOn(current.change) && !current.isInView && review.nextOpen(current.change);
    return next ? current.moveTo(next, options) : current.show(options);
  }

  showAllFiles(): Promise<void> {
    this.hasOverview = true;
    return showOverview(this.around.documents, this.review.files);
  }

  /**
   * The change that a command is about: that of the box whose button was clicked, or else the current one. If the user
   * cannot have seen it there is none, and the current one is brought into view instead.
   * Nothing may be awaited between this and the decision, or a second click could slip in.
   */
  aimedAt(thread?: vscode.CommentThread): Change | undefined {
    const { current } = this;
    if (this.isSubmitting) return undefined;
    if (thread || current.isInView) {
      if (!current.isSteady) return undefined;
      return thread ? this.boxes.changeOf(thread) : current.change;
    }
    void reportingErrors(() => this.open());
    return undefined;
  }

  /** Without a verdict, opens the change again. */
  async decide(change: Change, verdict: Verdict | undefined, reason?: string): Promise<void> {
    this.review.decide(change, verdict, reason);
    await this.moveOn(change);
  }

  /** Accepts all of it that is still open, or rejects all of it. */
  async decideFile(file: FileReview, verdict: Verdict): Promise<void> {
    const { review } = this;
    const changes = review.changesIn(file);
    const last = review.open.findLast((change) => change.file === file) ?? changes.at(-1)!;
    for (const change of changes) {
      if (review.verdictOn(change) !== 'reject') review.decide(change, verdict);
    }
    await this.moveOn(last);
  }

  /** Accepts all that is still open. */
  async acceptPatch(restOfRun?: boolean): Promise<void> {
    if (this.progress.isReady && !this.isSubmitting && (await this.mayAcceptUnseen())) await this.submit(restOfRun);
  }

  /** Writes nothing, whatever was accepted or typed before. */
  rejectPatch(reason: string): void {
    this.dropDrafts();
    this.resolve({ accepted: [], reason: [...this.review.reasons, reason].join('\n').trim() || undefined });
  }

  /** Its box grows, which moves what is below it. */
  async addFinding(finding: Finding): Promise<void> {
    this.review.addFinding(finding);
    this.draw();
    if (this.current.isInView) await this.current.moveTo(this.current.change, { preserveFocus: true });
  }

  dispose(): void {
    this.parts.dispose();
    for (const file of this.review.files) this.around.documents.remove(file);
  }

  private async moveOn(from: Change): Promise<void> {
    const { review, current } = this;
    this.around.documents.keepText(from.file);
    const next = review.verdictOn(from) ? review.nextOpen(from) : from;
    if (next) return current.moveTo(next);
    current.hold();
    let isDone = false;
    try {
      isDone = await this.submit();
    } finally {
      // A review that goes on always has something left to decide.
      if (!isDone) await this.decide(from, undefined);
    }
  }

  /** False if the user backs out. */
  private async submit(restOfRun?: boolean): Promise<boolean> {
    const { folder } = this.around;
    this.isSubmitting = true;
    try {
      const { losesTyping, ...decision } = this.review.result();
      const paths = decision.accepted.map(({ path }) => path);
      if (!(await saveBeforeWriting(folder, paths, WHY_SAVE))) return false;
      const onDisk = await Promise.all(
        paths.map((path) => readFile(vscode.Uri.joinPath(folder, path).fsPath).catch(() => null)),
      );
      const isFresh = decision.accepted.every(({ before }, index) => sameBytes(before, onDisk[index] ?? null));
      if (isFresh && !losesTyping) this.dropDrafts();
      this.resolve({ ...decision, restOfRun });
      return true;
    } finally {
      this.isSubmitting = false;
    }
  }

  /** Only one file is on show at a time, so accepting the whole patch must not delete or overrule anything unseen. */
  private async mayAcceptUnseen(): Promise<boolean> {
    const { review, current } = this;
    const seenFindings = [...current.seen].flatMap((change) => review.findingsOn(change));
    const cautionsOn = (change: Change): string[] => {
      const { path, after } = change.file.proposed;
      const unseen = review.findingsOn(change).filter((finding) => !seenFindings.includes(finding));
      return [...(after ? [] : [`It deletes ${path}.`]), ...unseen.map(({ message }) => message)];
    };
    const risky = review.open.filter((change) => !current.seen.has(change) && cautionsOn(change).length);
    if (!risky[0]) return true;
    const answer = await vscode.window.showWarningMessage(
      'You have not seen all of this patch.',
      { modal: true, detail: [...new Set(risky.flatMap(cautionsOn))].slice(0, 10).join('\n') },
      'Show Me',
      'Accept All',
    );
    if (answer === 'Show Me') await current.moveTo(risky[0]);
    return answer === 'Accept All';
  }

  private takeTyping(file: FileReview, language: string): void {
    const { path } = file.proposed;
    if (file.isEdited) this.around.drafts.keep({ path, text: file.rightText, language });
    else this.around.drafts.drop(path);
    this.draw();
  }

  private dropDrafts(): void {
    for (const { proposed } of this.review.files) this.around.drafts.drop(proposed.path);
  }

  private draw(): void {
    const { change, isSteady } = this.current;
    this.boxes.draw(change, isSteady);
    this.highlights.draw(change);
    this.around.onDidChange();
  }
}
