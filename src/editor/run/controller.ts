import * as vscode from 'vscode';
import type { Run, RunHost, RunRequest } from '../../engine/run';
import { startRun } from '../../engine/start';
import type { RunEvent } from '../../events/events';
import { EMPTY_RUN, advanceRun, type RunState } from '../../events/run-state';
import { Obstacle } from '../messages';
import { PANEL_VIEW, setContext } from '../names';
import { pathIn, type Folders } from '../project/folders';

export type RunChoices = Omit<RunRequest, 'root'>;
/** Gets ready for a run in the folder. `signal` aborts when the user stops it. */
export type PrepareHost = (folder: vscode.WorkspaceFolder, signal: AbortSignal) => Promise<Omit<RunHost, 'onEvent'>>;

/** Starts and stops the window's one run, and passes its events to the views. */
export class RunController implements vscode.Disposable {
  private readonly started = new vscode.EventEmitter<void>();
  private readonly events = new vscode.EventEmitter<RunEvent>();
  readonly onDidStart = this.started.event;
  /** Fires once `state` includes the event. */
  readonly onEvent = this.events.event;
  /** Of the run that is going, or else of the last one. */
  state: RunState = EMPTY_RUN;
  latest: { folder: vscode.Uri; choices: RunChoices } | undefined;
  /** The run that is going. */
  run: Run | undefined;
  private busy: { stopper: AbortController; done: Promise<void> } | undefined;
  private readonly saves = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
    const path = this.latest && pathIn(this.latest.folder, uri);
    if (path) this.run?.noteSave(path);
  });

  constructor(
    private readonly folders: Folders,
    private readonly prepareHost: PrepareHost,
  ) {}

  /** Settles when the run has ended and cleaned up. */
  async start(choices: RunChoices): Promise<void> {
    if (this.busy) {
      const nextStep = { title: 'Show the Run', command: `${PANEL_VIEW}.focus` };
      throw new Obstacle('A run is already going. Stop it before you start another.', nextStep);
    }
    const folder = this.folders.trusted();
    const stopper = new AbortController();
    const done = this.perform(folder, choices, stopper.signal).finally(() => {
      this.busy = this.run = undefined;
      setContext('running', false);
    });
    this.busy = { stopper, done };
    setContext('running', true);
    await done;
  }

  /** Settles when all is cleaned up. */
  async stop(): Promise<void> {
    this.run?.stop();
    this.busy?.stopper.abort();
    await Promise.allSettled([this.busy?.done]);
  }

  isRunning(runId: string): boolean {
    return this.run !== undefined && this.state.start?.runId === runId;
  }

  dispose(): void {
    this.saves.dispose();
  }

  private async perform(folder: vscode.WorkspaceFolder, choices: RunChoices, signal: AbortSignal): Promise<void> {
    await this.folders.choose(folder);
    const host = await this.prepareHost(folder, signal);
    if (signal.aborted) return;
    this.state = EMPTY_RUN;
    this.latest = { folder: folder.uri, choices };
    this.started.fire();
    const onEvent = (event: RunEvent): void => {
      this.state = advanceRun(this.state, event);
      this.events.fire(event);
    };
    this.run = startRun({ ...choices, root: folder.uri.fsPath }, { ...host, onEvent });
    await this.run.finished;
  }
}
