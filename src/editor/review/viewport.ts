import * as vscode from 'vscode';
import type { ReviewDocuments } from './documents';
import type { FileReview, Lines } from './file-review';
import type { Change } from './patch-review';
import { showFile } from './tabs';

export type Side = 'left' | 'right';

export function linesOf({ file, index }: Change, side: Side): Lines {
  return side === 'left' ? file.leftLines(index) : file.rightLines(index);
}

/** What the editor has in view of a review, and the way to bring a change there. */
export class Viewport {
  constructor(private readonly documents: ReviewDocuments) {}

  editorsOf(file: FileReview, side: Side): vscode.TextEditor[] {
    const address = this.documents.sidesOf(file)[side].toString();
    const right = this.documents.sidesOf(file).right.toString();
    const shown = vscode.window.visibleTextEditors;
    // The overview shows left sides too, but never with their right.
    if (!shown.some(({ document }) => document.uri.toString() === right)) return [];
    return shown.filter(({ document }) => document.uri.toString() === address);
  }

  /** Whether one of its added or removed lines is on the screen. */
  shows(change: Change): boolean {
    const sides = (['left', 'right'] as const).filter((side) => linesOf(change, side).from < linesOf(change, side).to);
    if (!sides.length) return this.editorsOf(change.file, 'right').length > 0;
    return sides.some((side) => {
      const { from, to } = linesOf(change, side);
      return this.rangesOf(change.file, side).some(({ start, end }) => start.line < to && end.line >= from);
    });
  }

  focus(change: Change, options: vscode.TextDocumentShowOptions): Promise<void> {
    return showFile(this.documents, change.file, options);
  }

  async open(change: Change, options: vscode.TextDocumentShowOptions): Promise<void> {
    await this.focus(change, options);
    for (const editor of this.editorsOf(change.file, 'right')) {
      const start = editor.document.validatePosition(new vscode.Position(linesOf(change, 'right').from, 0));
      editor.selection = new vscode.Selection(start, start);
    }
    this.scrollTo(change);
  }

  /** Leaves the view alone if it has all of the change, and the line after its box. */
  scrollTo(change: Change): void {
    if (change.file.isOfWholeFile(change.index)) return this.scrollToTop(change.file);
    const isWhole = (['left', 'right'] as const).every((side) => {
      const { from, to } = linesOf(change, side);
      return this.editorsOf(change.file, side).every(({ visibleRanges, document }) => {
        const last = Math.min(to, document.lineCount - 1);
        return visibleRanges.some(({ start, end }) => start.line <= Math.max(0, from - 1) && end.line >= last);
      });
    });
    if (isWhole) return;
    // The left side has the removed lines, which come first. The right side scrolls with it.
    const line = Math.max(0, linesOf(change, 'left').from - 1);
    for (const editor of this.editorsOf(change.file, 'left')) {
      editor.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.AtTop);
    }
  }

  /** The box is above the first line and, in one column, above all that is deleted. Revealing a range stops short of it. */
  private scrollToTop(file: FileReview): void {
    const editors = [...this.editorsOf(file, 'left'), ...this.editorsOf(file, 'right')];
    for (const editor of editors) editor.revealRange(new vscode.Range(0, 0, 0, 0), vscode.TextEditorRevealType.AtTop);
    if (editors.some((editor) => editor === vscode.window.activeTextEditor))
      void vscode.commands.executeCommand('editorScroll', { to: 'up', by: 'page', value: 100_000 });
  }

  private rangesOf(file: FileReview, side: Side): vscode.Range[] {
    return this.editorsOf(file, side).flatMap(({ visibleRanges }) => visibleRanges);
  }
}
