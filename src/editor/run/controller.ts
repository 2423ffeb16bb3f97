import * as vscode from 'vscode';
import type { Run, RunHost, RunRequest } from '../../engine/run';
import { startRun } from '../../engine/start';
import type { RunEvent } from '../../events/events';
import { EMPTY_RUN, advanceRun, type RunState } from '../../events/run-state';
import { runChecksOnly } from '../../loop/extras/checks-only';
import type { RunRef } from '../checkpoints/stored-runs';
import type { DiskMemory } from '../disk-memory';
import { Obstacle } from '../messages';
import { PANEL_VIEW, setContext } from '../names';
import { pathIn, type Folders } from '../project/folders';

export type RunChoices = Omit<RunRequest, 'root'> & { checksOnly?: boolean };
/** Gets ready for a run in the folder. `signal` aborts when the user stops it. */
export type PrepareHost = (folder: vscode.WorkspaceFolder, signal: AbortSignal) => Promise<Omit<RunHost, 'onEvent'>>;

/** Starts and stops the window's one run, and passes its events to the views. */
export class RunController implements vscode.Disposable {
  private readonly started = new vscode.EventEmitter<void>();
  private readonly events = new vscode.EventEmitter<RunEvent>();
  private readonly stopping = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  /** Cleaning up may take a while. */
  readonly onWillStop = this.stopping.event;
  /** Fires once `state` includes the event. */
  readonly onEvent = this.events.event;
  /** Of the run that is going, or else of the last one. */
  state: RunState = EMPTY_RUN;
  latest: { folder: vscode.Uri; choices: RunChoices } | undefined;
  /** The run that is going. */
  run: Run | undefined;
  private busy: { stopper: AbortController; done: Promise<void> } | undefined;
  /** The VMs of the run itself, short of those that only serve more candidates. */
  private readonly ownMachines = new Set<string>();
  private isShuttingDown = false;
  private readonly saves = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
    const path = this.latest && pathIn(this.latest.folder, uri);
    if (path) this.run?.noteSave(path);
  });

  constructor(
    private readonly folders: Folders,
    private readonly prepareHost: PrepareHost,
    private readonly running: DiskMemory<RunRef>,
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
    if (this.run && !this.state.ending) this.stopping.fire();
    this.run?.stop();
    this.busy?.stopper.abort();
    await Promise.allSettled([this.busy?.done]);
  }

  /** The window is going away. Its next start can tell the user of the run that this ends. */
  shutDown(): Promise<void> {
    this.isShuttingDown = true;
    return this.stop();
  }

  /** The run that was going when the window last went away, once. */
  takeInterrupted(): RunRef | undefined {
    const run = this.running.get();
    this.running.set(undefined);
    return run;
  }

  dependsOn(machine: string): boolean {
    return this.run !== undefined && this.ownMachines.has(machine);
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
    this.ownMachines.clear();
    this.started.fire();
    const onEvent = (event: RunEvent): void => {
      this.state = advanceRun(this.state, event);
      this.remember(event, folder.uri.fsPath);
      this.events.fire(event);
    };
    const work = choices.checksOnly ? runChecksOnly : undefined;
    this.run = startRun({ ...choices, root: folder.uri.fsPath }, { ...host, onEvent }, work);
    await this.run.finished;
  }

  private remember(event: RunEvent, root: string): void {
    if (event.type === 'machine-changed' && event.attempt === undefined) this.ownMachines.add(event.machine.name);
    if (event.type === 'run-started') this.running.set({ root, runId: event.runId });
    if (event.type === 'run-finished' && !this.isShuttingDown) this.running.set(undefined);
  }
}
