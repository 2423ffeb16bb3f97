import { posix } from 'node:path';
import * as vscode from 'vscode';
import { foldersAbove } from '../../context/paths';
import { anchored, inspectPin } from '../../context/pins';
import { UserError } from '../../events/errors';
import type { LineRange } from '../../events/messages';
import { openWorkspace } from '../../workspace/disk';
import { reportingErrors } from '../messages';
import type { Folders } from '../project/folders';
import { openProject } from '../project/open-project';
import { readSettings } from '../settings';
import { readerAsTyped } from './as-typed';
import type { Pins } from './pins';

/** The ways to pin and unpin. Menus pass the file that was clicked and, in the Explorer, all that are selected. */
export class PinCommands {
  constructor(
    private readonly pins: Pins,
    private readonly folders: Folders,
  ) {}

  async pinFiles(clicked?: vscode.Uri, selected?: unknown): Promise<void> {
    // One that is refused does not hold up the others.
    for (const file of targets(clicked, selected)) await reportingErrors(() => this.pin(file));
  }

  async unpinFiles(clicked?: vscode.Uri, selected?: unknown): Promise<void> {
    for (const file of targets(clicked, selected)) {
      const path = await this.folders.enter(file);
      this.pins.remove(this.folders.trusted().uri, (pin) => pin.path === path);
    }
  }

  async pinSelection(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new UserError('Select some lines of a file first.');
    await this.pin(editor.document.uri, selectedLines(editor.selection));
  }

  async choosePins(): Promise<void> {
    const folder = this.folders.trusted();
    const chosen = await vscode.window.showQuickPick(this.choices(folder), {
      title: 'Pin Files or Folders',
      placeHolder: 'What is pinned goes to the model with every run',
      matchOnDescription: true,
    });
    if (chosen) await this.pin(vscode.Uri.joinPath(folder.uri, chosen.path));
  }

  private async choices(folder: vscode.WorkspaceFolder): Promise<(vscode.QuickPickItem & { path: string })[]> {
    const files = await (await openWorkspace(folder.uri.fsPath)).list();
    const subfolders = new Set(files.flatMap((file) => foldersAbove(file).slice(0, -1).reverse()));
    const active = this.folders.activeFileIn(folder);
    return [...new Set([...(active ? [active] : []), ...files, ...subfolders])].map((path) => ({
      label: posix.basename(path),
      description: path.includes('/') ? path : undefined,
      path,
      iconPath: new vscode.ThemeIcon(subfolders.has(path) ? 'symbol-folder' : 'symbol-file'),
    }));
  }

  private async pin(file: vscode.Uri | undefined, range?: LineRange): Promise<void> {
    const path = await this.folders.enter(file);
    const folder = this.folders.trusted();
    const [project, settings] = await Promise.all([openProject(this.folders, folder), readSettings()]);
    const reader = await readerAsTyped(folder.uri, project, settings);
    await inspectPin({ path, range }, reader);
    const { path: resolved } = await reader.locate(path);
    this.pins.add(folder.uri, await anchored({ path: resolved, range }, reader));
  }
}

/** A selection that ends at the start of a line does not take that line in. */
export function selectedLines({ start, end }: vscode.Range): LineRange {
  return { start: start.line + 1, end: end.character === 0 && end.line > start.line ? end.line : end.line + 1 };
}

function targets(clicked: vscode.Uri | undefined, selected: unknown): (vscode.Uri | undefined)[] {
  if (Array.isArray(selected) && selected.length) return selected as vscode.Uri[];
  return [clicked ?? vscode.window.activeTextEditor?.document.uri];
}
