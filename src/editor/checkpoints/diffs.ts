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

export function diffCommand(run: RunRef, number: number, { path, before, after }: CheckpointFile): vscode.Command {
  const title = `${posix.basename(path)} (${titleOf(number)})`;
  return {
    title: 'Open Changes',
    command: 'vscode.diff',
    arguments: [storedFile(run, path, before), storedFile(run, path, after), title],
  };
}

export async function openCheckpoint(run: RunRef, number: number): Promise<void> {
  const { state } = await readRun(run);
  const files = filesOf(state.checkpoints, number).filter(({ before, after }) => before !== after);
  if (!files[0]) throw new UserError('The files are as they were before the run, so there is nothing to compare.');
  if (files.length === 1) {
    const diff = diffCommand(run, number, files[0]);
    return vscode.commands.executeCommand(diff.command, ...(diff.arguments as unknown[]));
  }
  const rows = files.map(({ path, before, after }) => [
    workingFile(run, path),
    before ? storedFile(run, path, before) : undefined,
    after ? storedFile(run, path, after) : undefined,
  ]);
  await vscode.commands.executeCommand('vscode.changes', titleOf(number), rows);
}

function titleOf(number: number): string {
  return number ? `Checkpoint ${number}` : 'Whole Run';
}
