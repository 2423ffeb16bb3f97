import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { FileReview } from './file-review';

export const RIGHT_SCHEME = 'fix-until-green-proposed';
const LEFT_SCHEME = 'fix-until-green-accepted';

/** A file under review, with the addresses of its two sides. */
export interface ReviewedFile {
  review: FileReview;
  left: vscode.Uri;
  right: vscode.Uri;
}

interface Entry extends ReviewedFile {
  saved: Uint8Array;
  saves: number;
}

/** Serves both sides of each diff from memory. The right side is a file system, so that it can be typed in. */
export class ReviewDocuments implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly entries = new Map<string, Entry>();
  private readonly leftChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly changed = new vscode.EventEmitter<ReviewedFile>();
  /** A side has new text in the editor. */
  readonly onDidChangeText = this.changed.event;
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(RIGHT_SCHEME, this, { isCaseSensitive: true }),
    vscode.workspace.registerTextDocumentContentProvider(LEFT_SCHEME, {
      onDidChange: this.leftChanged.event,
      provideTextDocumentContent: (uri) => this.find(uri)?.review.leftText ?? '',
    }),
    vscode.workspace.onDidOpenTextDocument((document) => this.take(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length) this.take(document);
    }),
  );

  add(review: FileReview): ReviewedFile {
    const right = vscode.Uri.from({ scheme: RIGHT_SCHEME, path: `/${review.proposed.path}`, query: randomUUID() });
    const entry = {
      review,
      right,
      left: right.with({ scheme: LEFT_SCHEME }),
      saved: encode(review.rightText),
      saves: 0,
    };
    this.entries.set(right.query, entry);
    return entry;
  }

  /** The file that either side's address belongs to. */
  find(uri: vscode.Uri): ReviewedFile | undefined {
    return this.entries.get(uri.query);
  }

  /** Brings the editor up to date with a decision. The right side takes it as an edit, which Undo takes back. */
  async update({ review, left, right }: ReviewedFile, text = review.rightText): Promise<void> {
    this.leftChanged.fire(left);
    const document = await vscode.workspace.openTextDocument(right);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(right, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)), text);
    if (document.getText() !== text) await vscode.workspace.applyEdit(edit);
  }

  /** Saves to memory what was typed, so that `closeTabs` raises no question, and then forgets the files. */
  async release(files: readonly ReviewedFile[], closeTabs: () => Thenable<unknown>): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      if (document.isDirty && files.some(({ right }) => right.query === document.uri.query)) await document.save();
    }
    await closeTabs();
    for (const { right } of files) this.entries.delete(right.query);
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { saved, saves } = this.entryAt(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime: saves, size: saved.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.entryAt(uri).saved;
  }

  writeFile(uri: vscode.Uri, saved: Uint8Array): void {
    const entry = this.entryAt(uri);
    entry.saved = saved;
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

  private entryAt(uri: vscode.Uri): Entry {
    const entry = this.entries.get(uri.query);
    if (entry?.right.path !== uri.path) throw vscode.FileSystemError.FileNotFound('The review of this patch is over.');
    return entry;
  }

  private take(document: vscode.TextDocument): void {
    const file = document.uri.scheme === RIGHT_SCHEME && this.find(document.uri);
    if (!file) return;
    file.review.setRightText(document.getText());
    this.changed.fire(file);
  }
}

/** The mark makes the editor read it as UTF-8 whatever `files.encoding` says. It never reaches the disk. */
function encode(text: string): Uint8Array {
  return Buffer.from(/\P{ASCII}/u.test(text) ? `\ufeff${text}` : text);
}
