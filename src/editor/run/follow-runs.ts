import * as vscode from 'vscode';
import type { RunEvent } from '../../events/events';
import { differingFiles, readRun, workingFile } from '../checkpoints/stored-runs';
import { filesOf } from '../checkpoints/diffs';
import { updateMachines } from '../machines/actions';
import { reportingErrors } from '../messages';
import { showStoredRun } from '../panel/stored-run';
import type { Parts } from '../parts';
import { suggestSandbox } from './machines';
import { announce, SHOW_RUN } from './notifications';

const SETTLE_MS = 200;

/** Keeps the panel, Source Control, the Problems view and the status bar in step with runs and restores. */
export function followRuns(parts: Parts): vscode.Disposable {
  const { runs, panel, restorer, reviewer, machines, statusBar, toast } = parts;
  runs.onDidStart((earlier) => {
    toast.hide();
    panel.show(runs.latest?.folder, earlier, !earlier.length);
  });
  runs.onDidNotSend((text) => panel.handBack(text));
  runs.onWillStop(() => panel.note({ isStopping: true }));
  runs.onEvent((event) => pass(event, parts));
  reviewer.onDidProgress((review) => panel.note({ review }));
  machines.onDidChange(() => updateMachines(parts));
  restorer.onDidRestore(async ({ run, to }) => {
    statusBar.showRestored(run.runId, to);
    if (panel.runId === run.runId) await showStoredRun(parts, run);
  });
  void reportingErrors(() => showLastRun(parts));
  return followFiles(parts);
}

function pass(event: RunEvent, parts: Parts): void {
  const { runs, panel, checkpoints, problems, machines, toast, globalMemory } = parts;
  const { start, activity, checkpoints: taken } = runs.state;
  const folder = runs.latest!.folder;
  panel.append(event);
  panel.showWaiting(activity === 'reviewing' || activity === 'asking' ? 'The run is waiting for you' : undefined);
  announce(event, toast, panel.isVisible);
  if (event.type === 'run-started' || event.type === 'run-resumed')
    problems.forget(folder, (check) => !event.checks.some(({ name }) => name === check));
  if (event.type === 'check-finished' && runs.state.lastChecks[event.report.name] === event.report) {
    problems.show(folder, event.report);
  }
  if (event.type === 'machine-changed' || event.type === 'run-finished') machines.refresh();
  if (event.type === 'run-finished') updateMachines(parts);
  if (event.type === 'approval-changed' && event.approval === 'auto') void suggestSandbox(globalMemory);
  if (event.type === 'run-finished' || event.type === 'round-finished') panel.refresh();
  // The last run's checkpoints stay until this one has some, so that a restore can still be undone.
  if (start && taken.length && /^(checkpoint-|round-finished)/.test(event.type)) {
    checkpoints.show({ root: folder.fsPath, runId: start.runId }, taken);
  }
}

/** A verdict is about files as they were. This says so once those that its run changed have changed again. */
function followFiles({ runs, panel, statusBar }: Parts): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  let timer: NodeJS.Timeout | undefined;
  const compare = async (): Promise<void> => {
    const { folder, runId, state } = panel;
    if (!folder || !runId || runs.run) return;
    const changedSince = await differingFiles(folder.fsPath, state.checkpoints, Infinity);
    if (panel.runId === runId) panel.note({ changedSince });
  };
  const compareLatest = async (): Promise<void> => {
    const { latest, state } = runs;
    if (!latest || !state.start || !state.ending) return;
    const changed = await differingFiles(latest.folder.fsPath, state.checkpoints, Infinity);
    statusBar.showOutdated(state.start.runId, changed);
  };
  const onChange = (uri: vscode.Uri): void => {
    const roots = [panel.folder, runs.latest?.folder].flatMap((folder) => folder?.fsPath ?? []);
    const touched = filesOf([...panel.state.checkpoints, ...runs.state.checkpoints], 0);
    if (!roots.some((root) => touched.some(({ path }) => workingFile({ root }, path).fsPath === uri.fsPath))) return;
    clearTimeout(timer);
    timer = setTimeout(() => void reportingErrors(() => Promise.all([compare(), compareLatest()])), SETTLE_MS);
  };
  return vscode.Disposable.from(
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(onChange)),
  );
}

/** The run that was on show when the window went away is there again, to be carried on. */
async function showLastRun(parts: Parts): Promise<void> {
  const { runs, panel, toast } = parts;
  const interrupted = runs.takeInterrupted();
  const run = interrupted ?? panel.shown.get();
  const isThere = run && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(run.root)) && vscode.workspace.isTrusted;
  if (!isThere || !(await readRun(run).catch(() => undefined)) || runs.latest) return;
  await showStoredRun(parts, run, { wasInterrupted: interrupted !== undefined });
  if (!interrupted) return;
  toast.show(
    'A run was stopped when this window was reloaded or closed. Patches that you had accepted stay.',
    SHOW_RUN,
  );
}
