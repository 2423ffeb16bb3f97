import * as vscode from 'vscode';
import type { RunNotes } from '../../events/panel';
import { differingFiles, readRun, type RunRef } from '../checkpoints/stored-runs';
import { updateMachines } from '../machines/actions';
import type { Parts } from '../parts';

/** Shows a run from its journal, with what has happened since to its files and its VMs. */
export async function showStoredRun(parts: Parts, ref: RunRef, notes: RunNotes = {}): Promise<void> {
  const { panel, runs } = parts;
  const { events, state } = await readRun(ref);
  const changedSince = await differingFiles(ref.root, state.checkpoints, Infinity);
  if (runs.run) return;
  panel.show(vscode.Uri.file(ref.root), events, false);
  panel.note({ ...notes, changedSince, isPast: runs.state.start?.runId !== ref.runId });
  updateMachines(parts);
}
