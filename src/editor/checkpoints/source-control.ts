import * as vscode from 'vscode';
import type { CheckpointFile } from '../../events/patches';
import type { CheckpointState } from '../../events/run-state';
import { describeCheckpoint } from '../../events/wording';
import { PREFIX, PRODUCT, setContext } from '../names';
import { pathIn } from '../project/folders';
import { changesOf, diffCommand } from './diffs';
import { readRun, storedFile, workingFile, type RunRef } from './stored-runs';

/** A file in the view. Its menus pass it to their commands, as a group's menus pass the group, whose id is its number. */
export interface CheckpointRow extends vscode.SourceControlResourceState {
  /** Both names, if it was renamed. */
  paths: string[];
  checkpoint: number;
}

/** The checkpoints of one run in the Source Control view, newest first. With none to show, it is not there. */
export class CheckpointsView implements vscode.Disposable {
  run: RunRef | undefined;
  checkpoints: readonly CheckpointState[] = [];
  private control: vscode.SourceControl | undefined;
  private groups: vscode.SourceControlResourceGroup[] = [];

  constructor(private readonly memory: vscode.Memento) {}

  /** Shows what was there before the window was reloaded, unless that run has since been deleted. */
  async bringBack(): Promise<void> {
    const run = this.memory.get<RunRef>('checkpoints');
    const stored = run && (await readRun(run).catch(() => undefined));
    if (stored && !this.run) this.show(run, stored.state.checkpoints);
  }

  show(run: RunRef, checkpoints: readonly CheckpointState[]): void {
    if (run.runId !== this.run?.runId || !checkpoints.length) this.hide();
    if (!checkpoints.length) return;
    this.run = run;
    this.checkpoints = checkpoints;
    void this.memory.update('checkpoints', run);
    const control = (this.control ??= createControl(run));
    control.quickDiffProvider = { provideOriginalResource: (uri) => this.originalOf(run, uri) };
    // Groups stand in the order of their making, so a new one on top means making them all again.
    for (const group of this.groups) group.dispose();
    this.groups = choicesOf(checkpoints).map(({ number, label }) => {
      const group = control.createResourceGroup(String(number), label);
      group.resourceStates = changesOf(checkpoints, number).map((file) => rowOf(run, number, file));
      return group;
    });
    this.publish();
  }

  hide(): void {
    this.dispose();
    this.run = this.control = undefined;
    this.checkpoints = this.groups = [];
    void this.memory.update('checkpoints', undefined);
    this.publish();
  }

  dispose(): void {
    this.control?.dispose();
  }

  /** What the gutter marks compare a file with: its content before the run. */
  private originalOf(run: RunRef, uri: vscode.Uri): vscode.Uri | undefined {
    const path = pathIn(vscode.Uri.file(run.root), uri);
    const file = changesOf(this.checkpoints, 0).find((touched) => touched.path === path);
    return file && storedFile(run, file.path, file.before);
  }

  private publish(): void {
    setContext('hasCheckpoints', this.run !== undefined);
    setContext('canUndoRestore', this.checkpoints.at(-1)?.kind === 'restore');
  }
}

/** Every checkpoint that can be restored, newest first. */
export function choicesOf(checkpoints: readonly CheckpointState[]): { number: number; label: string }[] {
  const taken = checkpoints.map((checkpoint) => ({ number: checkpoint.number, label: describeCheckpoint(checkpoint) }));
  return [...taken.reverse(), { number: 0, label: '0 · Before the run' }];
}

function createControl({ root }: RunRef): vscode.SourceControl {
  const control = vscode.scm.createSourceControl(PREFIX, PRODUCT, vscode.Uri.file(root));
  control.inputBox.visible = false;
  // These are not changes that wait to be committed, so they stay out of the view's badge.
  control.count = 0;
  return control;
}

function rowOf(run: RunRef, checkpoint: number, file: CheckpointFile): CheckpointRow {
  const { path, movedFrom, before, after } = file;
  return {
    paths: movedFrom ? [movedFrom, path] : [path],
    checkpoint,
    resourceUri: workingFile(run, path),
    command: diffCommand(run, checkpoint, file),
    decorations: {
      tooltip: describe(file),
      iconPath: movedFrom ? new vscode.ThemeIcon('diff-renamed') : undefined,
      strikeThrough: !(checkpoint ? after : before),
      faded: !checkpoint,
    },
  };
}

function describe({ movedFrom, before, after }: CheckpointFile): string {
  if (movedFrom) return `Renamed from ${movedFrom}`;
  return before === after ? 'Unchanged' : !before ? 'Created' : after ? 'Modified' : 'Deleted';
}
