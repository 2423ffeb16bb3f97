import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { FileReview } from './file-review';

export const RIGHT_SCHEME = 'fix-until-green-proposed';
const READ_ONLY_SCHEME = 'fix-until-green-review';

/** The addresses of a file under review. `overview` is a copy of the right side that cannot be typed in. */
export interface Sides {
  left: vscode.Uri;
  right: vscode.Uri;
  overview: vscode.Uri;
}

interface Entry extends Sides {
  file: FileReview;
  /** What the right side goes back to when it is closed without saving. */
  saved: string;
  saves: number;
}

/** Serves both sides of each diff from memory. The right side is a file system, so that it can be typed in. */
export class ReviewDocuments implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly entries = new Map<string, Entry>();
  /** It outlasts the review, which may end while its diff is still opening. */
  private readonly byFile = new WeakMap<FileReview, Entry>();
  private readonly overviewChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly typed = new vscode.EventEmitter<{ file: FileReview; language: string }>();
  readonly onDidType = this.typed.event;
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(RIGHT_SCHEME, this, { isCaseSensitive: true }),
    vscode.workspace.registerTextDocumentContentProvider(READ_ONLY_SCHEME, {
      onDidChange: this.overviewChanged.event,
      provideTextDocumentContent: (uri) => this.fileAt(uri)?.[uri.fragment ? 'rightText' : 'leftText'] ?? '',
    }),
    vscode.workspace.onDidOpenTextDocument((document) => this.take(document, document.getText())),
    vscode.workspace.onDidCloseTextDocument((document) => this.take(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) this.take(document, document.getText());
    }),
  );

  add(file: FileReview): void {
    const right = vscode.Uri.from({ scheme: RIGHT_SCHEME, path: `/${file.proposed.path}`, query: randomUUID() });
    const left = right.with({ scheme: READ_ONLY_SCHEME, path: `/${file.proposed.movedFrom ?? file.proposed.path}` });
    const overview = right.with({ scheme: READ_ONLY_SCHEME, fragment: 'proposed' });
    const entry = { file, left, right, overview, saved: file.rightText, saves: 0 };
    this.entries.set(right.query, entry);
    this.byFile.set(file, entry);
  }

  remove(file: FileReview): void {
    this.entries.delete(this.sidesOf(file).right.query);
  }

  sidesOf(file: FileReview): Sides {
    return this.entryOf(file);
  }

  /** The file that either side's address belongs to. */
  fileAt(uri: vscode.Uri): FileReview | undefined {
    return this.entries.get(uri.query)?.file;
  }

  /** The text as it is now has been decided on, so Don't Save may no longer take it back. */
  keepText(file: FileReview): void {
    this.entryOf(file).saved = file.rightText;
  }

  /** The tab of a review that is over is an empty file, so that it can be saved and closed without a question. */
  stat(uri: vscode.Uri): vscode.FileStat {
    const entry = this.entries.get(uri.query);
    if (entry && entry.right.path !== uri.path) throw vscode.FileSystemError.FileNotFound(uri);
    const permissions = entry && !entry.file.proposed.after ? vscode.FilePermission.Readonly : undefined;
    const size = this.readFile(uri).length;
    return { type: vscode.FileType.File, ctime: 0, mtime: entry?.saves ?? 0, size, permissions };
  }

  /** The mark makes the editor read it as UTF-8 whatever `files.encoding` says. It never reaches the disk. */
  readFile(uri: vscode.Uri): Uint8Array {
    const text = this.entries.get(uri.query)?.saved ?? '';
    return Buffer.from(/\P{ASCII}/u.test(text) ? `\ufeff${text}` : text);
  }

  writeFile(uri: vscode.Uri): void {
    const entry = this.entries.get(uri.query);
    if (!entry) return;
    entry.saved = entry.file.rightText;
    entry.saves += 1;
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {}

  delete(uri: vscode.Uri): void {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): void {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private entryOf(file: FileReview): Entry {
    return this.byFile.get(file)!;
  }

  /** Without `text`, the document has been closed, and what was not saved is gone. */
  private take({ uri, languageId }: vscode.TextDocument, text?: string): void {
    const entry = uri.scheme === RIGHT_SCHEME && this.entries.get(uri.query);
    if (!entry) return;
    entry.file.setRightText(text ?? entry.saved);
    this.overviewChanged.fire(entry.overview);
    this.typed.fire({ file: entry.file, language: languageId });
  }
}
