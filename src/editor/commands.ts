import * as vscode from 'vscode';
import { openCheckpoint } from './checkpoints/diffs';
import type { CheckpointRow } from './checkpoints/source-control';
import { openReport } from './checkpoints/stored-runs';
import { choicesForFile, choicesForProblem, choicesForTests, type TestArgument } from './failures/fix-commands';
import { destroy } from './machines/actions';
import { chooseModel } from './model/choose-model';
import { PREFIX } from './names';
import type { Parts } from './parts';
import { configureChecks } from './project/configure-checks';
import type { RunChoices } from './run/controller';
import { chooseBackend } from './run/machines';
import { askForGoal, askForOptions } from './run/start-commands';
import { readSettings } from './settings';

type Commands = Record<string, (...args: never[]) => unknown>;
type Group = vscode.SourceControlResourceGroup;

/** Every command in package.json, by its name after the prefix. */
export function commandsFor(parts: Parts): Commands {
  return { ...runCommands(parts), ...reviewCommands(parts), ...checkpointCommands(parts), ...setupCommands(parts) };
}

function runCommands(parts: Parts): Commands {
  const { folders, runs, terminal, panel, machines } = parts;
  const start = async (asked: RunChoices | Promise<RunChoices | undefined>): Promise<void> => {
    const choices = await asked;
    if (!choices) return;
    panel.reveal();
    await runs.start(choices);
  };
  return {
    start: () => start({ workflow: 'fix' }),
    startWithOptions: () => start(askForOptions()),
    runChecks: () => start({ workflow: 'fix', title: 'Run the checks', checksOnly: true }),
    fixFile: (file?: vscode.Uri) => start(choicesForFile(folders, file)),
    fixProblem: (file: vscode.Uri, problem: vscode.Diagnostic) => start(choicesForProblem(parts, file, problem)),
    fixTest: (...tests: TestArgument[]) => start(choicesForTests(folders, tests)),
    buildFeature: () => start(askForGoal('feature', folders)),
    updateTests: () => start(askForGoal('update-tests', folders)),
    refactor: () => start(askForGoal('refactor', folders)),
    addTests: () => start(askForGoal('add-tests', folders)),
    stop: () => runs.stop(),
    showTerminal: () => terminal.show(),
    destroyMachine: async () => {
      const name = await machines.choose();
      if (name) await destroy(parts, name);
    },
  };
}

function reviewCommands({ reviewer }: Parts): Commands {
  return {
    openReview: () => reviewer.open(),
    showAllFiles: () => reviewer.showAllFiles(),
    nextHunk: () => reviewer.step(1),
    previousHunk: () => reviewer.step(-1),
    acceptPatch: () => reviewer.acceptPatch(),
    acceptRest: () => reviewer.acceptPatch({ restOfRun: true }),
    rejectPatch: (reason?: unknown) => reviewer.rejectPatch(reason),
    acceptFile: (file?: vscode.Uri) => reviewer.decideFile('accept', file),
    rejectFile: (file?: vscode.Uri) => reviewer.decideFile('reject', file),
    acceptHunk: (thread?: vscode.CommentThread) => reviewer.decideHunk('accept', thread),
    rejectHunk: (thread?: vscode.CommentThread) => reviewer.decideHunk('reject', thread),
    sendBackHunk: (thread: vscode.CommentThread) => reviewer.decideHunk('reject', thread),
    acceptHunkAnyway: (thread: vscode.CommentThread) => reviewer.acceptHunkAnyway(thread),
    reopenHunk: (thread?: vscode.CommentThread) => reviewer.decideHunk(undefined, thread),
    rejectHunkWithReason: (thread?: vscode.CommentThread) => reviewer.rejectHunkWithReason(thread),
  };
}

function checkpointCommands({ checkpoints, restorer, folders }: Parts): Commands {
  return {
    restoreCheckpoint: async (group?: Group) =>
      group ? restorer.restore(await restorer.currentRun(), Number(group.id)) : restorer.chooseAndRestore(),
    restoreFile: async (row: CheckpointRow, ...others: CheckpointRow[]) => {
      const paths = [row, ...others]
        .filter(({ checkpoint }) => checkpoint === row.checkpoint)
        .flatMap((one) => one.paths);
      await restorer.restore(await restorer.currentRun(), row.checkpoint, paths);
    },
    undoRestore: () => restorer.undo(),
    goOn: () => restorer.goOn(),
    openCheckpoint: async (group: Group) => openCheckpoint(await restorer.currentRun(), Number(group.id)),
    openCheckpointFile: (row: CheckpointRow) => vscode.commands.executeCommand('vscode.open', row.resourceUri),
    compareRun: async () => openCheckpoint(await restorer.currentRun(), 0),
    hideCheckpoints: () => checkpoints.hide(),
    openReport: () => openReport(checkpoints.run ?? { root: folders.trusted().uri.fsPath, runId: 'last' }),
  };
}

function setupCommands({ folders, pinCommands, keys }: Parts): Commands {
  const pin = (clicked?: vscode.Uri, selected?: unknown): unknown => pinCommands.pinFiles(clicked, selected);
  const unpin = (clicked?: vscode.Uri, selected?: unknown): unknown => pinCommands.unpinFiles(clicked, selected);
  return {
    pinFile: pin,
    pinFolder: pin,
    unpinFile: unpin,
    unpinFolder: unpin,
    pinSelection: () => pinCommands.pinSelection(),
    choosePins: () => pinCommands.choosePins(),
    configureChecks: () => configureChecks(folders),
    chooseFolder: async () => {
      const folder = await vscode.window.showWorkspaceFolderPick({ placeHolder: 'Whose checks should run?' });
      if (folder) await folders.choose(folder);
    },
    chooseModel: () => chooseModel(keys),
    chooseBackend,
    setApiKey: async () => keys.ask(await readSettings()),
    openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', PREFIX),
  };
}
