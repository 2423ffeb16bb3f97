import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { type CheckChoice, configWith } from '../../config/choose-check';
import { configText, offerChecks } from '../../config/offers';
import { CONFIG_FILE } from '../../config/project';
import { UserError } from '../../events/errors';
import { openWorkspace } from '../../workspace/disk';
import type { Folders } from './folders';
import { editorHints } from './open-project';

/** Opens the folder's config, first writing one from the checks that the user picks if there is none. */
export async function configureChecks(folders: Folders): Promise<void> {
  const folder = folders.trusted();
  const file = vscode.Uri.joinPath(folder.uri, CONFIG_FILE);
  if (!existsSync(file.fsPath)) {
    const entries = await chooseEntries(folders, folder);
    if (!entries) return;
    await vscode.workspace.fs.writeFile(file, Buffer.from(configText(entries)));
  }
  await vscode.window.showTextDocument(file);
}

/** Writes the choice into the config. That goes through its document, so that unsaved edits and undo are kept. */
export async function chooseCheck(folders: Folders, choice: CheckChoice): Promise<void> {
  const folder = folders.trusted();
  const file = vscode.Uri.joinPath(folder.uri, CONFIG_FILE);
  const document = existsSync(file.fsPath) ? await vscode.workspace.openTextDocument(file) : undefined;
  const workspace = await openWorkspace(folder.uri.fsPath);
  const { version } = document ?? {};
  const text = await configWith(choice, document?.getText(), workspace, editorHints(folders, folder));
  if (!document) return vscode.workspace.fs.writeFile(file, Buffer.from(text));
  if (document.version !== version) throw new UserError(`${CONFIG_FILE} has changed meanwhile. Choose again.`);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(file, new vscode.Range(0, 0, document.lineCount, 0), text);
  await vscode.workspace.applyEdit(edit);
  await document.save();
}

async function chooseEntries(folders: Folders, folder: vscode.WorkspaceFolder): Promise<object[] | undefined> {
  const offers = await offerChecks(await openWorkspace(folder.uri.fsPath), editorHints(folders, folder));
  if (offers.length) {
    const items = offers.map(({ check: { name, command, origin }, ...offer }) => ({
      ...offer,
      label: name,
      detail: `${command} · ${origin}`,
    }));
    const chosen = await vscode.window.showQuickPick(items, {
      title: 'Configure Checks',
      placeHolder: 'Tick what must pass for a run to be green',
      canPickMany: true,
      matchOnDetail: true,
    });
    return chosen?.length ? chosen.map(({ entry }) => entry) : undefined;
  }
  const command = await vscode.window.showInputBox({
    title: 'Configure Checks',
    prompt: 'Which command runs the tests of this project?',
    placeHolder: './run-tests.sh',
  });
  return command?.trim() ? [{ name: 'test', kind: 'test', command: command.trim() }] : undefined;
}
