import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Decision, Proposal } from '../../loop/approver';
import { sameBytes } from '../../patch/change';
import { saveBeforeWriting } from '../run/unsaved';
import type { ReviewDocuments, ReviewedFile } from './documents';
import { FileReview, linesOf, nearestHunk } from './file-review';
import { activeTab, closeReviewTabs, isOverview, rightSideOf, showFile, showOverview } from './tabs';
import { HunkThreads, type HunkPlace } from './threads';

export type Verdict = 'accept' | 'reject';

const WHY_SAVE = 'The patch was made without them, so it will go back to the model to be made again on top of them.';

/** One patch, from the moment that it is shown until every change in it has been decided. */
export class PendingReview {
  readonly files: ReviewedFile[];
  readonly threads: HunkThreads;
  readonly decided: Promise<Decision>;
  private decide!: (decision: Decision) => void;
  private readonly reasons: string[] = [];
  private readonly typing: vscode.Disposable;
  private typedTextIsUsed = false;

  constructor(
    private readonly folder: vscode.Uri,
    { changes, warnings, summary }: Proposal,
    private readonly documents: ReviewDocuments,
    icon: vscode.Uri,
  ) {
    const about = (path: string): typeof warnings =>
      warnings.filter((warning) => warning.path === path || !changes.some((change) => change.path === warning.path));
    this.files = changes
      .map((change) => documents.add(new FileReview(change, about(change.path))))
      .sort((a, b) => Number(b.review.hasWarnings) - Number(a.review.hasWarnings));
    this.threads = new HunkThreads(summary, icon);
    for (const file of this.files) this.threads.show(file);
    this.typing = documents.onDidChangeText((file) => this.files.includes(file) && this.threads.show(file));
    this.decided = new Promise((resolve) => (this.decide = resolve));
  }

  /** With `aside`, the keyboard stays where it is. */
  async open({ aside = false } = {}): Promise<void> {
    if (this.files.length > 1 && !aside) return showOverview(this.files);
    const [place] = this.openPlaces();
    const options = aside ? { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true } : undefined;
    if (place) await this.reveal(place, options);
    else if (this.files[0]) await showFile(this.files[0], 1, options);
  }

  /** The open hunk at the cursor, or else the first. */
  currentPlace(): HunkPlace | undefined {
    const editor = vscode.window.activeTextEditor;
    const uri = rightSideOf(activeTab()) ?? editor?.document.uri;
    const file = uri && this.documents.find(uri);
    const hunks = file?.review.openHunks() ?? [];
    const onRight = vscode.window.visibleTextEditors.find(
      ({ document }) => document.uri.toString() === uri?.toString(),
    );
    const hunk = nearestHunk(hunks, (onRight?.selection.active.line ?? 0) + 1);
    return file && hunk ? { file, index: hunks.indexOf(hunk) } : this.openPlaces()[0];
  }

  async revealNext(): Promise<void> {
    const current = this.currentPlace();
    const next = current && this.placeFrom({ ...current, index: current.index + 1 });
    if (next) await this.reveal(next);
  }

  async decideHunk(place: HunkPlace, verdict: Verdict, reason?: string): Promise<void> {
    const { file, index } = place;
    const hunk = file.review.openHunks()[index];
    if (!hunk) return;
    file.review.decideHunk(index, verdict);
    if (reason) this.reasons.push(`${file.review.proposed.path}, near line ${hunk.oldStart}: ${reason}`);
    this.threads.remove(place);
    await this.moveOn(place);
  }

  async decideFile(file: ReviewedFile, verdict: Verdict): Promise<void> {
    file.review.decideFile(verdict);
    await this.moveOn({ file, index: 0 });
  }

  /** Accepts all that is still open. */
  async acceptPatch(restOfRun?: boolean): Promise<void> {
    const paths = this.files.filter(({ review }) => !review.isRejected).map(({ review }) => review.proposed.path);
    if (!(await saveBeforeWriting(this.folder, paths, WHY_SAVE))) return;
    for (const { review } of this.files) review.decideFile('accept');
    await this.submit(restOfRun);
  }

  /** Writes nothing, whatever was accepted before. */
  rejectPatch(reason: string): void {
    this.typedTextIsUsed = true;
    this.decide({ accepted: [], reason: [...this.reasons, reason].join('\n').trim() || undefined });
  }

  /** Text that the user typed, and that is not about to be written, stays open as an untitled document. */
  async close(): Promise<void> {
    this.typing.dispose();
    this.threads.dispose();
    const unused = this.typedTextIsUsed ? [] : this.files.filter(({ review }) => review.edited);
    const drafts = unused.map(({ review }) => review.rightText);
    await this.documents.release(this.files, closeReviewTabs);
    for (const content of drafts) {
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }), { preview: false });
    }
  }

  private async moveOn(from: HunkPlace): Promise<void> {
    const next = this.placeFrom(from);
    if (!next && (await this.submit())) return;
    await this.documents.update(from.file);
    this.threads.show(from.file);
    // The overview folds away what has been decided, which brings the next change up by itself.
    if (next && !isOverview(activeTab())) await this.reveal(next);
  }

  private async submit(restOfRun?: boolean): Promise<boolean> {
    const accepted = this.files
      .map(({ review }) => review.accepted)
      .filter(({ before, after }) => !sameBytes(before, after));
    const paths = accepted.map(({ path }) => path);
    if (!(await saveBeforeWriting(this.folder, paths, WHY_SAVE))) return false;
    const onDisk = await Promise.all(
      paths.map((path) => readFile(vscode.Uri.joinPath(this.folder, path).fsPath).catch(() => null)),
    );
    this.typedTextIsUsed = accepted.every(({ before }, index) => sameBytes(before, onDisk[index] ?? null));
    this.decide({ accepted, reason: this.reasons.join('\n') || undefined, restOfRun });
    return true;
  }

  private openPlaces(): HunkPlace[] {
    return this.files.flatMap((file) => file.review.openHunks().map((_, index) => ({ file, index })));
  }

  /** The first open hunk at or after `from`, going round to the start. */
  private placeFrom(from: HunkPlace): HunkPlace | undefined {
    const places = this.openPlaces();
    const isLater = ({ file, index }: HunkPlace): boolean =>
      file === from.file ? index >= from.index : this.files.indexOf(file) > this.files.indexOf(from.file);
    return places.find(isLater) ?? places[0];
  }

  private async reveal({ file, index }: HunkPlace, options?: vscode.TextDocumentShowOptions): Promise<void> {
    const hunk = file.review.openHunks()[index];
    await showFile(file, hunk ? linesOf(hunk).first : 1, options);
  }
}
