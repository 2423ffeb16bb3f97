import { posix } from 'node:path';
import * as vscode from 'vscode';
import { kindOf } from '../../patch/change';
import { RIGHT_SCHEME, type ReviewDocuments } from './documents';
import type { FileReview } from './file-review';

const OVERVIEW = 'Proposed Patch';
const KINDS = { create: 'Proposed New File', edit: 'Proposed', delete: 'Proposed Deletion' };

export async function showFile(
  documents: ReviewDocuments,
  file: FileReview,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  const { left, right } = documents.sidesOf(file);
  const kind = file.proposed.movedFrom ? 'Proposed Rename' : KINDS[kindOf(file.proposed)];
  const title = `${posix.basename(file.proposed.path)} (${kind})`;
  const viewColumn = allTabs().find((tab) => rightSideOf(tab)?.query === right.query)?.group.viewColumn;
  await vscode.commands.executeCommand('vscode.diff', left, right, title, { preview: false, viewColumn, ...options });
}

/** All of the files in one tab, to read. The editor does not say what such a tab has in view, so no change is decided there. */
export async function showOverview(documents: ReviewDocuments, files: readonly FileReview[]): Promise<void> {
  const rows = files.map((file) => documents.sidesOf(file)).map(({ left, overview }) => [left, left, overview]);
  await vscode.commands.executeCommand('vscode.changes', OVERVIEW, rows);
}

/** The API gives a tab of many diffs no input, so it is known by its label. */
export function isOverview(tab: vscode.Tab | undefined): boolean {
  return tab?.label.startsWith(`${OVERVIEW} (`) ?? false;
}

export function rightSideOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const { input } = tab ?? {};
  const uri =
    input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
  return uri && uri.scheme === RIGHT_SCHEME ? uri : undefined;
}

export function activeTab(): vscode.Tab | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab;
}

/** Closes the tabs of reviews that are over, such as those that a reload brings back. */
export async function closeTabs(isOver: (tab: vscode.Tab) => boolean): Promise<void> {
  for (const tab of allTabs().filter(isOver)) {
    const right = rightSideOf(tab);
    // A tab that was restored is not known to be unsaved until its document has been loaded.
    const document = right && (await vscode.workspace.openTextDocument(right));
    // Its text is among the drafts. Saving writes nothing, and spares the user a question.
    if (document?.isDirty) await document.save();
  }
  const over = allTabs().filter((tab) => isOver(tab) && !tab.isDirty);
  if (over.length) await vscode.window.tabGroups.close(over, true);
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}
