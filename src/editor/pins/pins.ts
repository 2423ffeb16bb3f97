import * as vscode from 'vscode';
import type { Pin } from '../../events/messages';
import { PRODUCT, setContext } from '../names';
import { pathIn } from '../project/folders';

/** The user's pins in each folder. They last across reloads, follow renames and show as badges. */
export class Pins implements vscode.FileDecorationProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeFileDecorations = this.changed.event;
  readonly onDidChange = this.changed.event;
  private readonly listeners = vscode.Disposable.from(
    vscode.window.registerFileDecorationProvider(this),
    vscode.workspace.onDidRenameFiles(({ files }) => files.forEach(({ oldUri, newUri }) => this.move(oldUri, newUri))),
    vscode.workspace.onDidDeleteFiles(({ files }) => files.forEach((uri) => this.move(uri, undefined))),
  );

  constructor(private readonly memory: vscode.Memento) {
    this.publish();
  }

  of(folder: vscode.Uri): Pin[] {
    return this.memory.get<Pin[]>(`pins:${folder.fsPath}`, []);
  }

  add(folder: vscode.Uri, pin: Pin): void {
    this.store(folder, [...this.of(folder).filter((other) => !samePin(other, pin)), pin]);
  }

  remove(folder: vscode.Uri, matches: (pin: Pin) => boolean): void {
    const kept = this.of(folder).filter((pin) => !matches(pin));
    this.store(folder, kept);
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri;
    const path = folder && pathIn(folder, uri);
    if (!path || !this.of(folder).some((pin) => pin.path === path)) return undefined;
    return new vscode.FileDecoration('◆', `Pinned for ${PRODUCT}`);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Moves the pins at or below `from`. Without a place in the workspace to go to, they are dropped. */
  private move(from: vscode.Uri, to: vscode.Uri | undefined): void {
    const source = vscode.workspace.getWorkspaceFolder(from)?.uri;
    const oldPath = source && pathIn(source, from);
    if (!oldPath) return;
    const isMoved = ({ path }: Pin): boolean => `${path}/`.startsWith(`${oldPath}/`);
    const moved = this.of(source).filter(isMoved);
    if (!moved.length) return;
    this.remove(source, isMoved);
    const target = to && vscode.workspace.getWorkspaceFolder(to)?.uri;
    const newPath = target && pathIn(target, to);
    if (newPath) for (const pin of moved) this.add(target, { ...pin, path: newPath + pin.path.slice(oldPath.length) });
  }

  private store(folder: vscode.Uri, pins: Pin[]): void {
    void this.memory.update(`pins:${folder.fsPath}`, pins);
    this.publish();
  }

  private publish(): void {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const files = folders.flatMap(({ uri }) => this.of(uri).map(({ path }) => vscode.Uri.joinPath(uri, path)));
    // Menus see a file's `fsPath` in a local window and its `path` in a remote one.
    setContext(
      'pinnedPaths',
      files.flatMap((file) => [file.fsPath, file.path]),
    );
    this.changed.fire(undefined);
  }
}

export function samePin(a: Pin, b: Pin): boolean {
  return a.path === b.path && a.range?.start === b.range?.start && a.range?.end === b.range?.end;
}
