import { posix } from 'node:path';
import * as vscode from 'vscode';
import { kindOf } from '../../patch/change';
import { RIGHT_SCHEME, type ReviewedFile } from './documents';

const OVERVIEW = 'Proposed Patch';
const KINDS = { create: 'New File', edit: 'Proposed', delete: 'Deletion' };

export async function showFile(
  file: ReviewedFile,
  line: number,
  options?: vscode.TextDocumentShowOptions,
): Promise<void> {
  const { proposed } = file.review;
  const title = `${posix.basename(proposed.path)} (${KINDS[kindOf(proposed)]})`;
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.commands.executeCommand('vscode.diff', file.left, file.right, title, {
    preview: false,
    selection,
    ...options,
  });
}

/** All of the files in one tab. */
export async function showOverview(files: readonly ReviewedFile[]): Promise<void> {
  const rows = files.map(({ left, right }) => [right, left, right]);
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

export function isReviewTab(tab: vscode.Tab | undefined): boolean {
  return isOverview(tab) || rightSideOf(tab) !== undefined;
}

export function closeReviewTabs(keep: (tab: vscode.Tab) => boolean = () => false): Thenable<boolean> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return vscode.window.tabGroups.close(tabs.filter((tab) => isReviewTab(tab) && !keep(tab)));
}
