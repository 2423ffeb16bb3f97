import { posix } from 'node:path';
import * as vscode from 'vscode';
import { CONFIG_FILE } from '../config/project';
import { Restorer } from './checkpoints/restorer';
import { CheckpointsView } from './checkpoints/source-control';
import { serveStoredRuns } from './checkpoints/stored-runs';
import { commandsFor } from './commands';
import { DiskMemory } from './disk-memory';
import { Problems } from './failures/problems';
import type { MachinesStatus } from './machines/status';
import { reportingErrors } from './messages';
import { ApiKeys } from './model/api-keys';
import { PREFIX, setContext } from './names';
import { intentHandler } from './panel/intents';
import { PanelHost } from './panel/panel-host';
import { describeSetup } from './panel/setup';
import type { Parts } from './parts';
import { PinCommands } from './pins/pin-commands';
import { Pins } from './pins/pins';
import { Folders, pathIn } from './project/folders';
import { Drafts } from './review/drafts';
import { Reviewer } from './review/reviewer';
import { RunController } from './run/controller';
import { followRuns } from './run/follow-runs';
import { editorHost } from './run/host';
import { suggestSandbox } from './run/machines';
import { Questions } from './run/questions';
import { StatusBar } from './run/status-bar';
import { RunTerminal } from './run/terminal';
import { Toast } from './toast';

const SETUP_FILES = [CONFIG_FILE, 'package.json', 'tasks.json'];

export interface App {
  execute(command: string, args: unknown[]): Promise<void>;
  showPanelIn(view: vscode.WebviewView): void;
  /** Stops the run, and waits until its processes and machines are gone. */
  shutDown(): Promise<void>;
}

/** Builds the parts and connects them. */
export function createApp(context: vscode.ExtensionContext, machines: MachinesStatus): App {
  const parts = buildParts(context, machines);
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
    shutDown: () => runs.shutDown(),
  };
}

function buildParts(context: vscode.ExtensionContext, machines: MachinesStatus): Parts {
  const { workspaceState, globalState, extensionUri, globalStorageUri: storage } = context;
  const folders = new Folders(workspaceState);
  const pins = new Pins(workspaceState);
  const keys = new ApiKeys(context.secrets);
  const reviewer = new Reviewer(
    vscode.Uri.joinPath(extensionUri, 'media/icon.png'),
    new Drafts(new DiskMemory(storage, 'drafts')),
  );
  const questions = new Questions();
  const runs = new RunController(
    folders,
    editorHost({ context, folders, pins, keys, reviewer, questions }),
    new DiskMemory(storage, 'running'),
  );
  const terminal = new RunTerminal(runs);
  const checkpoints = new CheckpointsView(workspaceState);
  const problems = new Problems();
  const statusBar = new StatusBar(runs);
  const toast = new Toast();
  context.subscriptions.push(folders, pins, reviewer, runs, terminal, checkpoints, problems, statusBar);
  return {
    globalMemory: globalState,
    folders,
    pins,
    keys,
    reviewer,
    questions,
    runs,
    terminal,
    machines,
    problems,
    statusBar,
    toast,
    checkpoints,
    pinCommands: new PinCommands(pins, folders),
    restorer: new Restorer(checkpoints, runs, folders, toast),
    panel: new PanelHost(
      vscode.Uri.joinPath(extensionUri, 'dist'),
      () => describeSetup(folders, pins),
      new DiskMemory(storage, 'panel'),
      new DiskMemory(storage, 'shown'),
    ),
  };
}

function followSetup({ folders, pins, panel, globalMemory }: Parts): vscode.Disposable {
  const refresh = (): void => panel.refresh();
  const refreshIfShown = (uri: vscode.Uri): void => {
    const folder = folders.current?.uri;
    const path = folder && pathIn(folder, uri);
    if (!path) return;
    const overlaps = (pinned: string): boolean => `${path}/`.startsWith(`${pinned}/`) || pinned.startsWith(`${path}/`);
    if (SETUP_FILES.includes(posix.basename(path)) || panel.pinnedPaths.some(overlaps)) refresh();
  };
  const files = vscode.workspace.createFileSystemWatcher('**/*');
  return vscode.Disposable.from(
    files,
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) => event(refreshIfShown)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => refreshIfShown(document.uri)),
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
