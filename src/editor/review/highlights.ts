import * as vscode from 'vscode';
import type { Change, PatchReview } from './patch-review';
import { linesOf, type Side, type Viewport } from './viewport';

const ACCENT = new vscode.ThemeColor('focusBorder');

/** Marks the lines of the current change with a bar, and strikes out those that will not be in the file. */
export class Highlights implements vscode.Disposable {
  private readonly bar = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: ACCENT,
    borderStyle: 'solid',
    borderWidth: '0 0 0 3px',
    overviewRulerColor: ACCENT,
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  private readonly pointer = vscode.window.createTextEditorDecorationType({
    after: {
      contentText: '◀ current change',
      color: new vscode.ThemeColor('textLink.foreground'),
      margin: '0 0 0 2em',
    },
  });
  private readonly struck = vscode.window.createTextEditorDecorationType({
    textDecoration: 'line-through',
    opacity: '0.55',
  });

  constructor(
    private readonly review: PatchReview,
    private readonly viewport: Viewport,
  ) {}

  draw(current: Change): void {
    const { review, viewport } = this;
    for (const file of review.files) {
      for (const side of ['left', 'right'] as const) {
        const struckBy = side === 'left' ? 'accept' : 'reject';
        for (const editor of viewport.editorsOf(file, side)) {
          const gone = review.changesIn(file).filter((change) => review.verdictOn(change) === struckBy);
          const marked = rangesOf(current.file === file ? [current] : [], side);
          const hasPointer = side === 'right' || !rangesOf([current], 'right').length;
          const firstLines = marked.map((range) => range.with({ end: range.end.with({ line: range.start.line }) }));
          editor.setDecorations(this.bar, marked);
          editor.setDecorations(this.pointer, hasPointer ? firstLines : []);
          editor.setDecorations(this.struck, rangesOf(gone, side));
        }
      }
    }
  }

  dispose(): void {
    this.bar.dispose();
    this.pointer.dispose();
    this.struck.dispose();
  }
}

function rangesOf(changes: Change[], side: Side): vscode.Range[] {
  return changes
    .map((change) => linesOf(change, side))
    .filter(({ from, to }) => from < to)
    .map(({ from, to }) => new vscode.Range(from, 0, to - 1, Number.MAX_SAFE_INTEGER));
}
