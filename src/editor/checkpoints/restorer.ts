import * as vscode from 'vscode';
import { askedOf } from '../../engine/resume';
import { UserError } from '../../events/errors';
import { listOf } from '../../events/wording';
import { restoreRun } from '../../history/restore';
import { openWorkspace } from '../../workspace/disk';
import { notify } from '../messages';
import { commandId } from '../names';
import type { Folders } from '../project/folders';
import type { RunController } from '../run/controller';
import { saveBeforeWriting } from '../run/unsaved';
import type { Toast } from '../toast';
import { filesOf } from './diffs';
import { choicesOf, type CheckpointsView } from './source-control';
import { differingFiles, readRun, workingFile, type RunRef } from './stored-runs';

const WHY_SAVE = 'A restore keeps the edits that you have saved, and cannot see the others.';

/** Takes the files back to a checkpoint, and the loop onwards from there. */
export class Restorer {
  private readonly restored = new vscode.EventEmitter<{ run: RunRef; to: number }>();
  readonly onDidRestore = this.restored.event;

  constructor(
    private readonly view: CheckpointsView,
    private readonly runs: RunController,
    private readonly folders: Folders,
    private readonly toast: Toast,
  ) {}

  /** The run in Source Control, or else the folder's latest. */
  async currentRun(): Promise<RunRef> {
    const root = this.folders.trusted().uri.fsPath;
    return this.view.run ?? { root, runId: (await readRun({ root, runId: 'last' })).runId };
  }

  async chooseAndRestore(): Promise<void> {
    const run = await this.currentRun();
    const { state, damage } = await readRun(run);
    const { checkpoints } = state;
    if (!checkpoints.length)
      throw new UserError(damage?.text ?? 'The latest run changed no files, so it has nothing to restore.');
    const chosen = await vscode.window.showQuickPick(choicesOf(checkpoints), {
      title: 'Restore Checkpoint',
      placeHolder: 'Your own edits are kept, and the restore can be undone',
    });
    if (chosen) await this.restore(run, chosen.number);
  }

  async restore(run: RunRef, to: number, paths?: string[]): Promise<void> {
    this.folders.trusted();
    await this.runs.stop();
    const earlier = (await readRun(run)).state.checkpoints;
    const touched = filesOf(earlier, 0).map(({ path }) => path);
    if (!(await saveBeforeWriting(vscode.Uri.file(run.root), paths ?? touched, WHY_SAVE))) return;
    const workspace = await openWorkspace(run.root);
    const request = { runId: run.runId, to, paths };
    let result = await restoreRun(workspace, process.env, request);
    for (const notice of result.notices) notify('info', notice);
    const isIncomplete = result.damage?.losesChanges;
    if (result.damage) notify(isIncomplete ? 'error' : 'info', result.damage.text);
    if (!result.checkpoint && result.conflicts.length) {
      if (!(await mayOverwrite(run, result.conflicts))) return;
      result = await restoreRun(workspace, process.env, { ...request, force: true });
    }
    if (!result.checkpoint && isIncomplete) return;
    if (!result.checkpoint) {
      const differing = (await differingFiles(run.root, earlier, to)).filter((path) => paths?.includes(path) ?? true);
      if (differing.length && !(await mayReplace(differing, to))) return;
      if (differing.length) result = await restoreRun(workspace, process.env, { ...request, exactly: true });
    }
    if (!result.checkpoint) return notify('info', `Nothing to restore: all is already as at checkpoint ${to}.`);
    const { checkpoints } = (await readRun(run)).state;
    this.view.show(run, checkpoints);
    this.restored.fire({ run, to });
    const files = listOf(result.checkpoint.files.map(({ path }) => path));
    this.toast.show(
      isIncomplete ? `Only the recorded changes to ${files} were restored.` : `Restored ${files} to checkpoint ${to}.`,
      { title: 'Go On from Here', command: commandId('goOn') },
      { link: { title: 'Undo', command: commandId('undoRestore') } },
    );
  }

  async undo(): Promise<void> {
    const { run, checkpoints } = this.view;
    const last = checkpoints.at(-1);
    if (!run || last?.kind !== 'restore') throw new UserError('There is no restore to undo.');
    await this.restore(run, last.number - 1);
  }

  /** A new run, asked for the same as the one in Source Control. */
  async goOn(): Promise<void> {
    const run = await this.currentRun();
    const asked = await askedOf(await readRun(run));
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(run.root));
    if (!folder) throw new UserError(`${run.root} is no longer in this workspace. Add it again to go on.`);
    await this.folders.choose(folder);
    await this.runs.start(asked);
  }
}

async function mayOverwrite(run: RunRef, conflicts: string[]): Promise<boolean> {
  const answer = await vscode.window.showWarningMessage(
    `You have edited the same lines of ${listOf(conflicts)} since.`,
    { modal: true, detail: 'Nothing has been written. If you overwrite your edits, Undo Restore brings them back.' },
    'Overwrite',
    'Open the File',
  );
  if (answer === 'Open the File' && conflicts[0]) await vscode.window.showTextDocument(workingFile(run, conflicts[0]));
  return answer === 'Overwrite';
}

/** The run has no later change left to take out, so what differs is the user's doing, such as a `git checkout`. */
async function mayReplace(paths: string[], to: number): Promise<boolean> {
  const detail = 'Putting that version back replaces your changes to it. Undo Restore brings them back.';
  const question = `${listOf(paths)} changed outside the run, and no longer matches checkpoint ${to}.`;
  return Boolean(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Put It Back'));
}
