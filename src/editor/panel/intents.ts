import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import type { PanelIntent, ResumeStep } from '../../events/panel';
import { deleteRun } from '../../history/runs';
import { openCheckpoint } from '../checkpoints/diffs';
import { openReport, readRun, type RunRef } from '../checkpoints/stored-runs';
import { destroy, extend } from '../machines/actions';
import { commandId } from '../names';
import type { Parts } from '../parts';
import { idOf } from '../pins/pins';
import { chooseCheck } from '../project/configure-checks';
import { MANAGE_TRUST, OPEN_FOLDER, labelOf, pathIn } from '../project/folders';
import { writeSettings } from '../settings';
import { showStoredRun } from './stored-run';

type Handlers = { [Type in PanelIntent['type']]: (intent: Extract<PanelIntent, { type: Type }>) => unknown };

export function intentHandler(parts: Parts): (intent: PanelIntent) => unknown {
  const handlers = handlersFor(parts);
  return (intent) => handlers[intent.type](intent as never);
}

function handlersFor(parts: Parts): Handlers {
  const { folders, pins, runs, reviewer, questions, terminal, checkpoints, restorer, panel, statusBar, toast } = parts;
  const execute = (command: string) => () => vscode.commands.executeCommand(command);
  const shownFolder = (): vscode.Uri => panel.folder ?? folders.trusted().uri;
  const refOf = (runId: string): RunRef => ({
    root: (runId === panel.runId ? shownFolder() : folders.trusted().uri).fsPath,
    runId,
  });
  const enterShownFolder = async (): Promise<void> => {
    const folder = vscode.workspace.getWorkspaceFolder(shownFolder());
    if (!folder) throw new UserError(`${shownFolder().fsPath} is no longer in this workspace. Add it again to go on.`);
    await folders.choose(folder);
  };
  const resume = async (step: ResumeStep): Promise<void> => {
    await enterShownFolder();
    if (panel.runId) return runs.resume(refOf(panel.runId), step);
    // It ended before anything was stored, so it starts again as it was asked.
    const asked = runs.latest?.choices ?? { workflow: 'fix' };
    await runs.start({ ...asked, goal: [asked.goal, step.message].filter(Boolean).join('\n') || undefined });
  };
  const closeRun = (): void => {
    if (!runs.run) panel.show(undefined, [], false);
  };
  return {
    ready: () => panel.sendAll(),
    keep: ({ kept }) => panel.kept.set(kept),
    start: ({ choices }) => runs.start(choices),
    fix: async ({ target, title }) => {
      await enterShownFolder();
      await runs.start({ workflow: 'fix', title, targets: [target] });
    },
    resume: ({ step }) => runs.delivering(step.message, () => resume(step)),
    'run-checks': execute(commandId('runChecks')),
    stop: () => runs.stop(),
    steer: ({ text }) => runs.steer(text),
    answer: ({ questionId, answer }) => questions.answer(questionId, answer),
    'open-review': () => reviewer.open(),
    'accept-patch': ({ patchId, ...how }) => reviewer.isWaitingFor(patchId) && reviewer.acceptPatch(how),
    'send-back': ({ patchId }) => reviewer.isWaitingFor(patchId) && reviewer.sendBackPatch(),
    'reject-patch': ({ patchId, reason }) => reviewer.isWaitingFor(patchId) && reviewer.rejectPatch(reason),
    'open-file': (place) => openFile(shownFolder(), place),
    'open-checkpoint': ({ runId, number }) => openCheckpoint(refOf(runId), number),
    'restore-checkpoint': ({ runId, number }) => restorer.restore(refOf(runId), number),
    'compare-run': ({ runId }) => openCheckpoint(refOf(runId), 0),
    'open-report': ({ runId }) => openReport(refOf(runId)),
    'open-log': async ({ runId, execution }) =>
      vscode.window.showTextDocument(vscode.Uri.file((await readRun(refOf(runId))).logPath(execution))),
    'show-terminal': () => terminal.show(),
    'add-pin': execute(commandId('choosePins')),
    'remove-pin': ({ id }) => pins.remove(folders.trusted().uri, (pin) => idOf(pin) === id),
    'choose-folder': async ({ folder }) => {
      const chosen = vscode.workspace.workspaceFolders?.find((candidate) => labelOf(candidate) === folder);
      if (chosen) await folders.choose(chosen);
      closeRun();
    },
    'choose-backend': ({ backend }) => writeSettings({ backend }),
    'set-rehearse': ({ rehearse }) => writeSettings({ rehearse }),
    'set-review': ({ review }) => writeSettings({ review }),
    'set-approval': ({ approval }) => writeSettings({ approval }),
    'choose-model': execute(commandId('chooseModel')),
    'set-api-key': execute(commandId('setApiKey')),
    'configure-checks': execute(commandId('configureChecks')),
    'choose-check': (choice) => chooseCheck(folders, choice),
    'open-folder': execute(OPEN_FOLDER.command),
    'manage-trust': execute(MANAGE_TRUST.command),
    'extend-machine': ({ name }) => extend(parts, name),
    'destroy-machine': ({ name }) => destroy(parts, name),
    'replay-run': async ({ runId }) => {
      if (runs.run) throw new UserError('A run is going. Look at earlier runs once it has ended.');
      await showStoredRun(parts, refOf(runId));
      if (panel.state.checkpoints.length) checkpoints.show(refOf(runId), panel.state.checkpoints);
    },
    'delete-run': async ({ runId }) => {
      if (!(await mayDelete())) return;
      await deleteRun(refOf(runId).root, process.env, runId);
      if (checkpoints.run?.runId === runId) checkpoints.hide();
      if (panel.runId === runId) closeRun();
      statusBar.forget(runId);
      if (!runs.run) toast.hide();
      panel.refresh();
    },
    'close-run': closeRun,
  };
}

/** The path comes from a check's output or from a model, so it is not believed to be inside the folder. */
async function openFile(folder: vscode.Uri, place: { path: string; line?: number; column?: number }): Promise<void> {
  const file = vscode.Uri.joinPath(folder, place.path);
  if (!pathIn(folder, file)) throw new UserError(`${place.path} is outside this folder, so it was not opened.`);
  const info = await vscode.workspace.fs.stat(file).then(undefined, () => {
    throw new UserError(`There is no ${place.path} now.`);
  });
  if (info.type & vscode.FileType.Directory) return vscode.commands.executeCommand('revealInExplorer', file);
  const position = new vscode.Position(Math.max(0, (place.line ?? 1) - 1), Math.max(0, (place.column ?? 1) - 1));
  await vscode.commands.executeCommand('vscode.open', file, { selection: new vscode.Range(position, position) });
}

async function mayDelete(): Promise<boolean> {
  const detail = 'Its checkpoints and logs are deleted for good. Your files stay as they are.';
  return Boolean(await vscode.window.showWarningMessage('Delete this run?', { modal: true, detail }, 'Delete'));
}
