import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { PREFIX } from '../names';
import type { ReviewDocuments } from './documents';
import { distanceTo } from './file-review';
import type { Change, PatchReview } from './patch-review';
import { linesOf, type Side, type Viewport } from './viewport';

/** As long as a double click may take. Whatever arrives sooner was aimed at what was there before. */
const SETTLE_MS = 500;

/** The one change that keys decide. It follows the cursor, and the view follows it. */
export class CurrentChange implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  change: Change;
  /** It has stood still for long enough to be seen. Until then, no decision is taken. */
  isSteady = false;
  /** Those that have been current and in view. */
  readonly seen = new Set<Change>();
  private moves = 0;
  /** How many moves have yet to put the cursor on their change. */
  private underWay = 0;
  private opening: Promise<unknown> = Promise.resolve();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // A move of our own is reported too, and may be reported late.
      if (this.isSteady || kind === vscode.TextEditorSelectionChangeKind.Mouse) this.follow(textEditor);
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      const isOtherFile = editor && this.documents.fileAt(editor.document.uri) !== this.change.file;
      if (this.isSteady && isOtherFile) this.follow(editor);
    }),
  );

  constructor(
    private readonly review: PatchReview,
    private readonly documents: ReviewDocuments,
    private readonly viewport: Viewport,
  ) {
    this.change = review.changes[0]!;
  }

  get isInView(): boolean {
    return this.viewport.shows(this.change);
  }

  async moveTo(change: Change, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    this.change = change;
    const move = this.hold();
    const opened = this.viewport.open(change, options);
    this.underWay++;
    this.opening = opened.catch(() => undefined).finally(() => this.underWay--);
    void this.settle(move, true);
    await opened;
  }

  /** For when the boxes have changed under the user. The cursor and the view stay where they are. */
  pause(): Promise<void> {
    const wasMoving = !this.isSteady;
    return this.settle(this.hold(), wasMoving);
  }

  /** Takes the view to it. One that is there already loses no time. */
  show(options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    return this.isSteady && this.isInView
      ? this.viewport.focus(this.change, options)
      : this.moveTo(this.change, options);
  }

  /** To the next or the previous change. One that lies that way from the cursor is not skipped. */
  step(by: 1 | -1): Promise<void> {
    const { changes } = this.review;
    const [editor] = this.viewport.editorsOf(this.change.file, 'right');
    const isAhead = !editor || by * (linesOf(this.change, 'right').from - editor.selection.active.line) > 0;
    const goesByCursor = editor === vscode.window.activeTextEditor || !this.isInView;
    if (!this.underWay && goesByCursor && isAhead) return this.moveTo(this.change);
    return this.moveTo(changes.at((changes.indexOf(this.change) + by) % changes.length)!);
  }

  /** Takes no decision until the next move has settled. */
  hold(): number {
    this.isSteady = false;
    this.changed.fire();
    return ++this.moves;
  }

  dispose(): void {
    this.changed.dispose();
    this.hold();
    this.listeners.dispose();
  }

  private async settle(move: number, hasMoved: boolean): Promise<void> {
    await this.opening;
    await caughtUp();
    await sleep(SETTLE_MS);
    await caughtUp();
    if (move !== this.moves) return;
    // The diff and the boxes are laid out after the file opens, and may have pushed it away.
    if (hasMoved) {
      this.viewport.scrollTo(this.change);
      this.seen.add(this.change);
    }
    this.isSteady = true;
    this.changed.fire();
  }

  private follow(editor: vscode.TextEditor): void {
    const file = this.documents.fileAt(editor.document.uri);
    if (!file || editor !== vscode.window.activeTextEditor) return;
    const side = (['left', 'right'] as Side[]).find((one) => this.viewport.editorsOf(file, one).includes(editor));
    if (!side) return;
    const distance = (change: Change): number => distanceTo(linesOf(change, side), editor.selection.active.line);
    const isOther = (change: Change): number => Number(change !== this.change);
    const [nearest] = this.review.changesIn(file).sort((a, b) => distance(a) - distance(b) || isOther(a) - isOther(b));
    if (!nearest || nearest === this.change) return;
    this.change = nearest;
    if (this.isInView) this.seen.add(nearest);
    this.changed.fire();
  }
}

/** Settles once the window has answered, and so has passed on the clicks that a slow window was still holding. */
async function caughtUp(): Promise<void> {
  await vscode.commands.executeCommand('setContext', `${PREFIX}.caughtUp`, true);
}
