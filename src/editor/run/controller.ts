import * as vscode from 'vscode';
import { resumeRequest } from '../../engine/resume';
import type { Run, RunHost, RunRequest } from '../../engine/run';
import { startRun } from '../../engine/start';
import type { RunEvent } from '../../events/events';
import type { ResumeStep } from '../../events/panel';
import { EMPTY_RUN, advanceRun, foldRun, type RunState } from '../../events/run-state';
import { runChecksOnly } from '../../loop/extras/checks-only';
import { readRun, type RunRef } from '../checkpoints/stored-runs';
import type { DiskMemory } from '../disk-memory';
import { Obstacle } from '../messages';
import { PANEL_VIEW, setContext } from '../names';
import { pathIn, type Folders } from '../project/folders';

export type RunChoices = Omit<RunRequest, 'root'> & { checksOnly?: boolean };
/** Gets ready for a run in the folder. `signal` aborts when the user stops it. */
export type PrepareHost = (folder: vscode.WorkspaceFolder, signal: AbortSignal) => Promise<Omit<RunHost, 'onEvent'>>;

interface Plan {
  choices: RunChoices;
  /** The events of a run that is resumed. */
  earlier: RunEvent[];
}

/** Starts, resumes and stops the window's one run, and passes its events to the views. */
export class RunController implements vscode.Disposable {
  private readonly started = new vscode.EventEmitter<RunEvent[]>();
  private readonly events = new vscode.EventEmitter<RunEvent>();
  private readonly stopping = new vscode.EventEmitter<void>();
  private readonly unsent = new vscode.EventEmitter<string>();
  /** With the events so far, if the run is resumed. */
  readonly onDidStart = this.started.event;
  /** Cleaning up may take a while. */
  readonly onWillStop = this.stopping.event;
  /** Fires once `state` includes the event. */
  readonly onEvent = this.events.event;
  /** Words for the model that came too late, or with a run that could not go on. */
  readonly onDidNotSend = this.unsent.event;
  /** Of the run that is going, or else of the last one. */
  state: RunState = EMPTY_RUN;
  latest: { folder: vscode.Uri; choices: RunChoices } | undefined;
  /** The run that is going. */
  run: Run | undefined;
  private busy: { stopper: AbortController; done: Promise<void>; hasEnded?: true } | undefined;
  /** The VMs of the run itself, short of those that only serve more candidates. */
  private readonly ownMachines = new Set<string>();
  /** Words that the journal does not hold yet. */
  private readonly underWay = new Set<string>();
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
  start(choices: RunChoices): Promise<void> {
    return this.launch(() => Promise.resolve({ choices, earlier: [] }));
  }

  /** Carries on an ended run of the current folder. */
  resume(ref: RunRef, step: ResumeStep): Promise<void> {
    return this.launch(() => planResume(ref, step));
  }

  /** Does what should take the user's words to a run, and hands them back if it does not. */
  async delivering(words: string | undefined, work: () => Promise<void>): Promise<void> {
    if (words) this.underWay.add(words);
    try {
      await work();
    } finally {
      if (words && this.underWay.delete(words)) this.unsent.fire(words);
    }
  }

  steer(text: string): void {
    if (!this.run) return this.unsent.fire(text);
    this.underWay.add(text);
    this.run.steer(text);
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

  private async launch(plan: () => Promise<Plan>): Promise<void> {
    // The ending is on show a moment before the run has let go of the folder.
    if (this.busy?.hasEnded) await Promise.allSettled([this.busy.done]);
    if (this.busy) {
      const nextStep = { title: 'Show the Run', command: `${PANEL_VIEW}.focus` };
      throw new Obstacle('A run is already going. Stop it before you start another.', nextStep);
    }
    const folder = this.folders.trusted();
    const stopper = new AbortController();
    const done = this.perform(folder, plan, stopper.signal).finally(() => {
      this.busy = this.run = undefined;
      setContext('running', false);
      for (const text of this.underWay) this.unsent.fire(text);
      this.underWay.clear();
    });
    this.busy = { stopper, done };
    setContext('running', true);
    await done;
  }

  private async perform(folder: vscode.WorkspaceFolder, plan: () => Promise<Plan>, signal: AbortSignal): Promise<void> {
    await this.folders.choose(folder);
    const { choices, earlier } = await plan();
    const host = await this.prepareHost(folder, signal);
    if (signal.aborted) return;
    this.state = foldRun(earlier);
    this.latest = { folder: folder.uri, choices };
    this.ownMachines.clear();
    this.started.fire(earlier);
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
    if (event.type === 'run-finished' && this.busy) this.busy.hasEnded = true;
    // A new run has taken all that was said before it began.
    if (event.type === 'run-started') this.underWay.clear();
    if (event.type === 'steered') this.underWay.delete(event.text);
    const runId = this.state.start?.runId;
    if (runId && (event.type === 'run-started' || event.type === 'run-resumed')) this.running.set({ root, runId });
    if (event.type === 'run-finished' && !this.isShuttingDown) this.running.set(undefined);
  }
}

async function planResume(ref: RunRef, step: ResumeStep): Promise<Plan> {
  const { request } = await resumeRequest(ref.root, process.env, ref.runId, step);
  // Only words for the model turn a run of the checks alone into a fix.
  const choices: RunChoices = step.message ? { ...request, checksOnly: false } : request;
  return { choices, earlier: (await readRun(ref)).events };
}
