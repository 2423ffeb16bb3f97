import path from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import { Obstacle } from '../messages';

export const NO_FOLDER = 'Open the folder of a project to run its checks.';
export const UNTRUSTED = 'A run executes the commands of this project, so nothing runs until you trust the workspace.';
export const OPEN_FOLDER = { title: 'Open Folder', command: 'workbench.action.files.openFolder' };
export const MANAGE_TRUST = { title: 'Manage Workspace Trust', command: 'workbench.trust.manage' };

/** Which folder of the workspace is worked on. It sets the checks' directory, the config and the pins. */
export class Folders implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** The folder, the file last in focus or the workspace's trust may have changed. */
  readonly onDidChange = this.changed.event;
  private lastFile: vscode.Uri | undefined;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.changed.fire()),
    vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
  );

  constructor(private readonly memory: vscode.Memento) {
    this.follow(vscode.window.activeTextEditor);
  }

  /** The folder last chosen, else that of the active file, else the first. */
  get current(): vscode.WorkspaceFolder | undefined {
    const all = vscode.workspace.workspaceFolders ?? [];
    const chosen = all.find(({ uri }) => uri.fsPath === this.memory.get('folder'));
    return chosen ?? (this.lastFile && vscode.workspace.getWorkspaceFolder(this.lastFile)) ?? all[0];
  }

  /** The current folder, if commands may run in it. */
  trusted(): vscode.WorkspaceFolder {
    const folder = this.current;
    if (!folder) throw new Obstacle(NO_FOLDER, OPEN_FOLDER);
    if (!vscode.workspace.isTrusted) throw new Obstacle(UNTRUSTED, MANAGE_TRUST);
    return folder;
  }

  activeFileIn(folder: vscode.WorkspaceFolder): string | undefined {
    return this.lastFile && pathIn(folder.uri, this.lastFile);
  }

  async choose(folder: vscode.WorkspaceFolder): Promise<void> {
    await this.memory.update('folder', folder.uri.fsPath);
    this.changed.fire();
  }

  /** Makes the folder that holds `file` the current one, and gives the file's path in it. */
  async enter(file: vscode.Uri | undefined): Promise<string> {
    this.trusted();
    const folder = file && vscode.workspace.getWorkspaceFolder(file);
    const relative = folder && pathIn(folder.uri, file);
    if (!folder || !relative) throw new UserError('Open or select a file inside the workspace first.');
    await this.choose(folder);
    return relative;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor?.document.uri.scheme !== 'file') return;
    this.lastFile = editor.document.uri;
    this.changed.fire();
  }
}

/** The path of `file` below `folder`, with forward slashes. Undefined if it is not below it. */
export function pathIn(folder: vscode.Uri, file: vscode.Uri): string | undefined {
  const relative = path.relative(folder.fsPath, file.fsPath).replaceAll(path.sep, '/');
  const outside = relative.split('/')[0] === '..' || path.isAbsolute(relative);
  return file.scheme === 'file' && relative && !outside ? relative : undefined;
}

/** A folder's name, with its path when another has the same name. */
export function labelOf(folder: vscode.WorkspaceFolder): string {
  const namesakes = vscode.workspace.workspaceFolders?.filter(({ name }) => name === folder.name) ?? [];
  return namesakes.length > 1 ? `${folder.name} (${folder.uri.fsPath})` : folder.name;
}
