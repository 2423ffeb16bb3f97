import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { ReviewProgress } from '../../events/panel';
import type { Finding } from '../../events/patches';
import type { Decision, Proposal } from '../../loop/approver';
import { sameBytes } from '../../patch/change';
import { reportingErrors } from '../messages';
import { saveBeforeWriting } from '../run/unsaved';
import { Boxes } from './boxes';
import { askAboutObjections, mayAcceptUnseen, unseenWarningsOn } from './cautions';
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
  private isOver = false;
  private isReading: boolean;
  /** The second reader's findings have only just come, so a click was aimed at what was there before. */
  private hasNews = false;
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
    this.isReading = proposal.reading !== undefined;
    void proposal.reading?.then((findings) => this.takeReading(findings));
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
    const isReady = current.seen.size > 0 && !this.hasNews;
    return {
      open: count(),
      accepted: count('accept'),
      rejected: count('reject'),
      isReady,
      objections: review.objections,
    };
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

  /** Without a verdict, opens the change again. Accepting one that the second reader objects to takes a second word. */
  async decide(change: Change, verdict: Verdict | undefined, reason?: string): Promise<void> {
    const objections = verdict === 'accept' ? this.review.objectionsOn(change) : [];
    const answer = objections.length ? await this.settleObjections(objections) : verdict;
    if (this.isOver || (verdict && !answer)) return;
    this.review.decide(change, answer, reason);
    await this.moveOn(change);
  }

  acceptAnyway(change: Change): Promise<void> {
    this.review.overrule(this.review.objectionsOn(change).map(({ id }) => id));
    return this.decide(change, 'accept');
  }

  /** Rejects all of it, or accepts what is still open, short of changes with an objection or an unseen warning. */
  async decideFile(file: FileReview, verdict: Verdict): Promise<void> {
    const { review, current } = this;
    const changes = review.changesIn(file);
    const last = review.open.findLast((change) => change.file === file) ?? changes.at(-1)!;
    for (const change of changes) {
      const needsLook = review.objectionsOn(change).length || unseenWarningsOn(change, review, current.seen).length;
      if (review.verdictOn(change) !== 'reject' && !(verdict === 'accept' && needsLook)) review.decide(change, verdict);
    }
    await this.moveOn(review.open.find((change) => change.file === file) ?? last);
  }

  /** Accepts all that is still open. `overruled` has the ids of the objections that the user was shown. */
  async acceptPatch({ restOfRun, overruled = [] }: { restOfRun?: boolean; overruled?: string[] }): Promise<void> {
    const { review, current } = this;
    if (!this.progress.isReady || this.isSubmitting) return;
    const objections = review.objections.filter(({ id }) => !overruled.includes(id));
    const answer = objections.length ? await askAboutObjections(objections) : 'accept';
    if (answer === 'reject') this.sendBack();
    if (answer !== 'accept' || !(await mayAcceptUnseen(review, current)) || this.isOver) return;
    review.overrule([...overruled, ...objections.map(({ id }) => id)]);
    await this.submit(restOfRun);
  }

  /** The model is told the objections. What the user had typed into the patch is handed back to them. */
  sendBack(): void {
    this.resolve({ accepted: [], reason: this.review.reasons.join('\n') || undefined });
  }

  /** Writes nothing, whatever was accepted or typed before. */
  rejectPatch(reason: string): void {
    this.dropDrafts();
    this.resolve({ accepted: [], reason: [...this.review.reasons, reason].join('\n').trim() || undefined });
  }

  dispose(): void {
    this.isOver = true;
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

  private async settleObjections(objections: Finding[]): Promise<Verdict | undefined> {
    const answer = await askAboutObjections(objections);
    if (answer === 'accept') this.review.overrule(objections.map(({ id }) => id));
    return answer;
  }

  /** Their boxes grow, which moves what is below them. */
  private async takeReading(findings: Finding[]): Promise<void> {
    if (this.isOver) return;
    this.isReading = false;
    for (const finding of findings) this.review.addFinding(finding);
    this.hasNews = findings.length > 0;
    if (this.hasNews) await this.current.pause();
    this.hasNews = false;
    this.draw();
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
    if (this.isOver) return;
    const { change, isSteady } = this.current;
    this.boxes.draw(change, isSteady, this.isReading);
    this.highlights.draw(change);
    this.around.onDidChange();
  }
}
