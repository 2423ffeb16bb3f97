import { readFileSync, statSync } from 'node:fs';
import * as vscode from 'vscode';
import { markLines } from '../../context/follow-lines';
import type { Pin } from '../../events/messages';
import { sha256 } from '../../workspace/hash';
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
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) this.anchorOldRanges(uri);
    this.publish();
  }

  of(folder: vscode.Uri): Pin[] {
    return this.memory.get<Pin[]>(`pins:${folder.fsPath}`, []);
  }

  /** A file that is pinned whole no longer needs its ranges. */
  add(folder: vscode.Uri, pin: Pin): void {
    const isCovered = (other: Pin): boolean => (pin.range ? idOf(other) === idOf(pin) : other.path === pin.path);
    this.store(folder, [...this.of(folder).filter((other) => !isCovered(other)), pin]);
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

  /** Release 0.1.0 stored only line numbers. Such a range follows the lines that it covers now. */
  private anchorOldRanges(folder: vscode.Uri): void {
    const pins = this.of(folder).map((pin) => {
      const file = vscode.Uri.joinPath(folder, pin.path).fsPath;
      const isOld = pin.range && pin.anchor === undefined && statSync(file, { throwIfNoEntry: false })?.isFile();
      return isOld ? { ...pin, anchor: markLines(readFileSync(file, 'utf8')) } : pin;
    });
    if (pins.some((pin) => !this.of(folder).includes(pin))) this.store(folder, pins);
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
    const pathsOf = (isCounted: (pin: Pin) => boolean): string[] =>
      (vscode.workspace.workspaceFolders ?? [])
        .flatMap(({ uri }) => this.of(uri).flatMap((pin) => (isCounted(pin) ? vscode.Uri.joinPath(uri, pin.path) : [])))
        // Menus see a file's `fsPath` in a local window and its `path` in a remote one.
        .flatMap((file) => [file.fsPath, file.path]);
    setContext(
      'pinnedPaths',
      pathsOf(() => true),
    );
    setContext(
      'whollyPinnedPaths',
      pathsOf(({ range }) => !range),
    );
    this.changed.fire(undefined);
  }
}

/** The same lines, pinned at another time, may be other text. */
export function idOf({ path, range, anchor = '' }: Pin): string {
  return sha256(Buffer.from(JSON.stringify([path, range?.start, range?.end, anchor])));
}
