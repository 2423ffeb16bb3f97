import * as vscode from 'vscode';
import { CONFIG_FILE } from '../config/project';
import { Restorer } from './checkpoints/restorer';
import { CheckpointsView } from './checkpoints/source-control';
import { readRun, serveStoredRuns } from './checkpoints/stored-runs';
import { commandsFor } from './commands';
import { reportingErrors } from './messages';
import { ApiKeys } from './model/api-keys';
import { PREFIX, setContext } from './names';
import { intentHandler } from './panel/intents';
import { PanelHost } from './panel/panel-host';
import { describeSetup } from './panel/setup';
import type { Parts } from './parts';
import { PinCommands } from './pins/pin-commands';
import { Pins } from './pins/pins';
import { Folders } from './project/folders';
import { Reviewer } from './review/reviewer';
import { RunController } from './run/controller';
import { editorHost } from './run/host';
import { KeptMachines, withMachinesAsNow } from './run/kept-machines';
import { suggestSandbox } from './run/machines';
import { announce } from './run/notifications';
import { Questions } from './run/questions';
import { StatusBar } from './run/status-bar';
import { RunTerminal } from './run/terminal';

export interface App {
  execute(command: string, args: unknown[]): Promise<void>;
  showPanelIn(view: vscode.WebviewView): void;
  /** Stops the run, and waits until its processes and machines are gone. */
  shutDown(): Promise<void>;
}

/** Builds the parts and connects them. */
export function createApp(context: vscode.ExtensionContext): App {
  const parts = buildParts(context);
  const { runs, panel, checkpoints } = parts;
  const commands = commandsFor(parts);
  const handleIntent = intentHandler(parts);
  panel.onIntent((intent) => reportingErrors(() => handleIntent(intent)));
  context.subscriptions.push(serveStoredRuns(), followRuns(parts), followSetup(parts));
  void checkpoints.bringBack();
  setContext('inUse', true);
  return {
    execute: (command, args) =>
      reportingErrors(() => commands[command.slice(PREFIX.length + 1)]!(...(args as never[]))),
    showPanelIn: (view) => panel.attach(view),
    shutDown: () => runs.stop(),
  };
}

function buildParts(context: vscode.ExtensionContext): Parts {
  const { workspaceState, globalState, extensionUri } = context;
  const folders = new Folders(workspaceState);
  const pins = new Pins(workspaceState);
  const keys = new ApiKeys(context.secrets);
  const reviewer = new Reviewer(vscode.Uri.joinPath(extensionUri, 'media/icon.png'));
  const questions = new Questions();
  const runs = new RunController(folders, editorHost({ context, folders, pins, keys, reviewer, questions }));
  const terminal = new RunTerminal(runs);
  const checkpoints = new CheckpointsView(workspaceState);
  const keptMachines = new KeptMachines();
  context.subscriptions.push(folders, pins, reviewer, runs, terminal, checkpoints, keptMachines);
  return {
    globalMemory: globalState,
    folders,
    pins,
    keys,
    reviewer,
    questions,
    runs,
    terminal,
    keptMachines,
    checkpoints,
    pinCommands: new PinCommands(pins, folders),
    restorer: new Restorer(checkpoints, runs, folders),
    panel: new PanelHost(vscode.Uri.joinPath(extensionUri, 'dist'), () => describeSetup(folders, pins)),
  };
}

/** Keeps the panel, Source Control and the status bar in step with runs and restores. */
function followRuns({ runs, panel, checkpoints, restorer, keptMachines, globalMemory }: Parts): vscode.Disposable {
  const statusBar = new StatusBar(runs);
  runs.onDidStart(() => panel.show(runs.latest?.folder, [], true));
  runs.onEvent((event) => {
    const { start, activity, checkpoints: taken } = runs.state;
    panel.append(event);
    panel.showWaiting(activity === 'reviewing' || activity === 'asking' ? 'The run is waiting for you' : undefined);
    if (!panel.isVisible) announce(event);
    if (event.type === 'run-finished') panel.refresh();
    if (event.type === 'machine-changed') keptMachines.refresh();
    if (event.type === 'approval-changed' && event.approval === 'auto') void suggestSandbox(globalMemory);
    // The last run's checkpoints stay until this one has some, so that a restore can still be undone.
    if (start && runs.latest && taken.length && /^(checkpoint-|round-finished)/.test(event.type)) {
      checkpoints.show({ root: runs.latest.folder.fsPath, runId: start.runId }, taken);
    }
  });
  restorer.onDidRestore(async ({ run, to }) => {
    statusBar.showRestored(to);
    if (panel.runId === run.runId) panel.show(panel.folder, withMachinesAsNow(await readRun(run)), false);
  });
  return statusBar;
}

function followSetup({ folders, pins, panel, globalMemory }: Parts): vscode.Disposable {
  const refresh = (): void => panel.refresh();
  const files = vscode.workspace.createFileSystemWatcher(`**/{${CONFIG_FILE},package.json,tasks.json}`);
  return vscode.Disposable.from(
    files,
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) => event(refresh)),
    folders.onDidChange(refresh),
    pins.onDidChange(refresh),
    vscode.workspace.onDidSaveTextDocument(refresh),
    vscode.workspace.onDidChangeConfiguration((change) => {
      refresh();
      const isAuto = vscode.workspace.getConfiguration(PREFIX).get('approval') === 'auto';
      if (isAuto && change.affectsConfiguration(`${PREFIX}.approval`)) void suggestSandbox(globalMemory);
    }),
  );
}
