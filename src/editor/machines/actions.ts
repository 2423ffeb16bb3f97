import * as vscode from 'vscode';
import { isOrphan, MachineRecords } from '../../backends/gibil/machine-records';
import { destroyMachine, extendMachine } from '../../backends/gibil/machines';
import type { MachineStatus } from '../../events/events';
import type { Parts } from '../parts';

const EXTENSION_MINUTES = 30;

export async function extend(parts: Parts, name: string): Promise<void> {
  const machine = await extendMachine(name, EXTENSION_MINUTES, process.env);
  const shown = parts.panel.machines.find((other) => other.name === name);
  if (shown) show(parts, { ...shown, expiresAt: machine.expiresAt });
  parts.machines.refresh();
}

/** A spare VM goes without a word. The one that a run depends on takes the run with it, so the user is asked. */
export async function destroy(parts: Parts, name: string): Promise<void> {
  const { runs, machines } = parts;
  const records = new MachineRecords(process.env);
  const record = records.find(name);
  const isOurs = runs.dependsOn(name);
  const isAnothers = record && typeof record.owner === 'number' && record.owner !== process.pid && !isOrphan(record);
  if ((isOurs || isAnothers) && !(await mayStopRun(name))) return;
  const progress = { location: vscode.ProgressLocation.Notification, title: `Destroying ${name}…` };
  try {
    await vscode.window.withProgress(progress, async () => {
      if (isOurs) await runs.stop();
      if (records.find(name)) await destroyMachine(name, process.env);
    });
  } finally {
    machines.refresh();
    updateMachines(parts);
  }
}

/** Tells the panel what has become of its run's VMs, which that run's events cannot know. */
export function updateMachines(parts: Pick<Parts, 'panel'>): void {
  const records = new MachineRecords(process.env);
  for (const machine of parts.panel.machines.filter(({ ours, state }) => ours && state !== 'destroyed')) {
    const record = records.find(machine.name);
    if (!record) show(parts, { ...machine, state: 'destroyed' });
    else if (!parts.panel.isLive && (machine.state !== 'kept' || machine.expiresAt !== record.expiresAt)) {
      show(parts, { ...machine, state: 'kept', expiresAt: record.expiresAt });
    }
  }
}

function show({ panel }: Pick<Parts, 'panel'>, machine: MachineStatus): void {
  panel.append({ type: 'machine-changed', machine, at: panel.isLive ? Date.now() : (panel.state.lastAt ?? 0) });
}

async function mayStopRun(name: string): Promise<boolean> {
  const detail = 'Destroying it stops that run, and a patch that has not been accepted is dropped.';
  const question = `A run is using ${name}.`;
  return Boolean(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Stop and Destroy'));
}
