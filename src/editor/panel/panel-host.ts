import * as vscode from 'vscode';
import type { MachineStatus, RunEvent } from '../../events/events';
import type { Kept, PanelIntent, PanelSetup, RunNotes, ToPanel } from '../../events/panel';
import { EMPTY_RUN, advanceRun, foldRun, type RunState } from '../../events/run-state';
import type { RunRef } from '../checkpoints/stored-runs';
import type { DiskMemory } from '../disk-memory';
import { reportingErrors } from '../messages';
import { PANEL_VIEW } from '../names';
import { loadPage } from './page';

const BATCH_MS = 40;
const REFRESH_MS = 150;

/** The editor's end of the panel: it keeps the run on show and the setup, and sends them when the page can take them. */
export class PanelHost {
  private readonly intents = new vscode.EventEmitter<PanelIntent>();
  readonly onIntent = this.intents.event;
  /** The folder of the run on show, which its paths are relative to. */
  folder: vscode.Uri | undefined;
  /** Of the run on show. */
  state: RunState = EMPTY_RUN;
  isLive = false;
  /** Those that have a chip. */
  pinnedPaths: string[] = [];
  private notes: RunNotes = {};
  private view: vscode.WebviewView | undefined;
  private events: RunEvent[] = [];
  private sent = 0;
  private batch: NodeJS.Timeout | undefined;
  private refreshing: NodeJS.Timeout | undefined;
  private refreshes = 0;

  constructor(
    private readonly dist: vscode.Uri,
    private readonly describeSetup: () => Promise<PanelSetup>,
    /** What has been typed and chosen in the page. */
    readonly kept: DiskMemory<Kept>,
    /** The run on show, which is shown again after a reload. */
    readonly shown: DiskMemory<RunRef>,
  ) {}

  get isVisible(): boolean {
    return this.view?.visible ?? false;
  }

  get runId(): string | undefined {
    return this.state.start?.runId;
  }

  get machines(): MachineStatus[] {
    return this.state.machines;
  }

  attach(view: vscode.WebviewView): void {
    this.view = view;
    view.webview.onDidReceiveMessage((intent: PanelIntent) => this.intents.fire(intent));
    view.onDidChangeVisibility(() => this.refresh());
    view.onDidDispose(() => (this.view = undefined));
    loadPage(view.webview, this.dist);
  }

  /** Leaves the keyboard where it is, unless the panel has yet to be opened. */
  reveal(): void {
    if (this.view) this.view.show(true);
    else void vscode.commands.executeCommand(`${PANEL_VIEW}.focus`);
  }

  /** For a page that has just loaded. */
  sendAll(): void {
    const kept = this.kept.get();
    if (kept) this.post({ type: 'kept', kept });
    this.sendRun();
    void this.sendSetup();
  }

  show(folder: vscode.Uri | undefined, events: RunEvent[], live: boolean): void {
    this.folder = folder;
    this.events = [...events];
    this.state = foldRun(events);
    this.isLive = live;
    this.notes = {};
    this.rememberRun();
    this.sendRun();
  }

  /** Puts words back in the message box. */
  handBack(text: string): void {
    this.post({ type: 'unsent', text });
  }

  /** Adds to what is said of the run on show. */
  note(more: RunNotes): void {
    const notes = { ...this.notes, ...more };
    if (JSON.stringify(notes) !== JSON.stringify(this.notes)) this.post({ type: 'notes', notes });
    this.notes = notes;
  }

  append(event: RunEvent): void {
    if (event.type === 'output') return;
    if (event.type === 'run-resumed') return this.show(this.folder, [...this.events, event], true);
    if (event.type === 'run-finished') this.isLive = false;
    this.state = advanceRun(this.state, event);
    this.events.push(event);
    if (event.type === 'run-started') this.rememberRun();
    this.batch ??= setTimeout(() => {
      this.batch = undefined;
      this.post({ type: 'events', events: this.events.slice(this.sent) });
      this.sent = this.events.length;
    }, BATCH_MS);
  }

  /** A count on the activity bar's icon, for as long as the run waits for the user. */
  showWaiting(tooltip: string | undefined): void {
    // An undefined badge leaves the last one showing.
    if (this.view) this.view.badge = { value: tooltip ? 1 : 0, tooltip: tooltip ?? '' };
  }

  /** The setup may have changed. A hidden panel costs nothing, and catches up when it is shown. */
  refresh(): void {
    clearTimeout(this.refreshing);
    if (this.isVisible) this.refreshing = setTimeout(() => void this.sendSetup(), REFRESH_MS);
  }

  private rememberRun(): void {
    const { folder, runId } = this;
    this.shown.set(folder && runId ? { root: folder.fsPath, runId } : undefined);
  }

  private sendRun(): void {
    this.sent = this.events.length;
    this.post({ type: 'show-run', events: this.events, live: this.isLive });
    this.post({ type: 'notes', notes: this.notes });
  }

  private sendSetup(): Promise<void> {
    const serial = ++this.refreshes;
    return reportingErrors(async () => {
      const setup = await this.describeSetup();
      if (serial !== this.refreshes) return;
      this.pinnedPaths = setup.pins.map(({ path }) => path);
      this.post({ type: 'setup', setup });
    });
  }

  private post(message: ToPanel): void {
    void this.view?.webview.postMessage(message);
  }
}
