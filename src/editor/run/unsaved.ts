import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import { listOf } from '../../events/wording';
import { PREFIX } from '../names';
import { pathIn } from '../project/folders';

/** The version of each document that the user chose not to save, so that they are asked only once about it. */
const declined = new WeakMap<vscode.TextDocument, number>();

/** Checks read the disk, so what is unsaved would not count. */
export async function offerToSave(folder: vscode.Uri): Promise<void> {
  const policy = vscode.workspace.getConfiguration(PREFIX).get<string>('saveBeforeChecks');
  const unsaved = unsavedIn(folder).filter((document) => declined.get(document) !== document.version);
  if (policy === 'never' || !unsaved.length) return;
  const save: vscode.MessageItem = { title: 'Save' };
  const answer =
    policy === 'always'
      ? save
      : await vscode.window.showWarningMessage(
          `Save ${namesOf(unsaved, folder)} before the checks run?`,
          { modal: true, detail: 'The checks and the model see the files as they are on disk.' },
          save,
          { title: 'Run Without Saving', isCloseAffordance: true },
        );
  for (const document of unsaved) {
    if (answer !== save || !(await document.save())) declined.set(document, document.version);
  }
}

/** Writing under an unsaved buffer would make its next save a conflict. False if the user would rather not save. */
export async function saveBeforeWriting(folder: vscode.Uri, paths: readonly string[], why: string): Promise<boolean> {
  const unsaved = unsavedIn(folder).filter(({ uri }) => paths.includes(pathIn(folder, uri) ?? ''));
  if (!unsaved.length) return true;
  const question = `Save your changes to ${namesOf(unsaved, folder)} first?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail: why }, 'Save'))) return false;
  for (const document of unsaved) {
    if (document.isDirty && !(await document.save())) {
      throw new UserError(`${namesOf([document], folder)} could not be saved. Save or revert it, then try again.`);
    }
  }
  return true;
}

function unsavedIn(folder: vscode.Uri): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && pathIn(folder, uri));
}

function namesOf(documents: vscode.TextDocument[], folder: vscode.Uri): string {
  return listOf(documents.map(({ uri }) => pathIn(folder, uri) ?? uri.path));
}
