import type * as vscode from 'vscode';
import type { Restorer } from './checkpoints/restorer';
import type { CheckpointsView } from './checkpoints/source-control';
import type { Problems } from './failures/problems';
import type { MachinesStatus } from './machines/status';
import type { ApiKeys } from './model/api-keys';
import type { PanelHost } from './panel/panel-host';
import type { PinCommands } from './pins/pin-commands';
import type { Pins } from './pins/pins';
import type { Folders } from './project/folders';
import type { Reviewer } from './review/reviewer';
import type { RunController } from './run/controller';
import type { Questions } from './run/questions';
import type { StatusBar } from './run/status-bar';
import type { RunTerminal } from './run/terminal';
import type { Toast } from './toast';

/** What commands and the panel's intents act on. There is one of each in a window. */
export interface Parts {
  /** Lasts across workspaces. */
  globalMemory: vscode.Memento;
  folders: Folders;
  pins: Pins;
  pinCommands: PinCommands;
  keys: ApiKeys;
  runs: RunController;
  reviewer: Reviewer;
  questions: Questions;
  terminal: RunTerminal;
  machines: MachinesStatus;
  problems: Problems;
  statusBar: StatusBar;
  toast: Toast;
  checkpoints: CheckpointsView;
  restorer: Restorer;
  panel: PanelHost;
}
