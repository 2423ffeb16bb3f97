import { posix } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../events/errors';
import type { Checkpoint, CheckpointFile } from '../../events/patches';
import { readRun, storedFile, workingFile, type RunRef } from './stored-runs';

/** What a checkpoint changed. For checkpoint 0, every file that the run touched, from its start to its end. */
export function filesOf(checkpoints: readonly Checkpoint[], number: number): CheckpointFile[] {
  if (number) return checkpoints.find((checkpoint) => checkpoint.number === number)?.files ?? [];
  const spans = new Map<string, CheckpointFile>();
  for (const file of checkpoints.flatMap(({ files }) => files)) {
    spans.set(file.path, { ...(spans.get(file.path) ?? file), after: file.after });
  }
  return [...spans.values()];
}

/** The same with each move as one file, whose `movedFrom` is its old path and whose `before` is the old content. */
export function changesOf(checkpoints: readonly Checkpoint[], number: number): CheckpointFile[] {
  const files = filesOf(checkpoints, number);
  const deleted = new Set(files.filter(({ before, after }) => before && !after));
  const sourceOf = ({ movedFrom, after }: CheckpointFile): CheckpointFile | undefined => {
    // A file that moved twice left a name in between, which is in neither state.
    const between = files.find(({ path, before, after }) => path === movedFrom && !before && !after);
    // A command or a restore does not say what it moved, so equal content counts too.
    const isSource = ({ path, before }: CheckpointFile): boolean =>
      movedFrom ? path === (between?.movedFrom ?? movedFrom) : before === after;
    return [...deleted].find(isSource);
  };
  const moved = new Set<CheckpointFile>();
  const joined = files.map((file) => {
    const source = !file.before && file.after ? sourceOf(file) : undefined;
    if (source && deleted.delete(source)) moved.add(source);
    return { ...file, before: source?.before ?? file.before, movedFrom: source?.path };
  });
  return joined.filter((_, index) => !moved.has(files[index]!));
}

export function diffCommand(run: RunRef, number: number, file: CheckpointFile): vscode.Command {
  const { path, movedFrom, before, after } = file;
  const names = movedFrom ? `${movedFrom} → ${path}` : posix.basename(path);
  const title = `${names} (${titleOf(number)})`;
  return {
    title: 'Open Changes',
    command: 'vscode.diff',
    arguments: [storedFile(run, movedFrom ?? path, before), storedFile(run, path, after), title],
  };
}

export async function openCheckpoint(run: RunRef, number: number): Promise<void> {
  const { state } = await readRun(run);
  const files = changesOf(state.checkpoints, number).filter(
    ({ movedFrom, before, after }) => movedFrom || before !== after,
  );
  if (!files[0]) throw new UserError('The files are as they were before the run, so there is nothing to compare.');
  if (files.length === 1) {
    const diff = diffCommand(run, number, files[0]);
    return vscode.commands.executeCommand(diff.command, ...(diff.arguments as unknown[]));
  }
  const rows = files.map(({ path, movedFrom, before, after }) => [
    workingFile(run, path),
    before ? storedFile(run, movedFrom ?? path, before) : undefined,
    after ? storedFile(run, path, after) : undefined,
  ]);
  await vscode.commands.executeCommand('vscode.changes', titleOf(number), rows);
}

function titleOf(number: number): string {
  return number ? `Checkpoint ${number}` : 'Whole Run';
}
