import * as vscode from 'vscode';
import { MachineRecords, type MachineRecord } from '../../backends/gibil/machine-records';
import { MINUTE_MS } from '../../backends/gibil/machines';
import type { MachineStatus, RunEvent } from '../../events/events';
import type { RunState } from '../../events/run-state';
import { plural } from '../../events/wording';
import { PREFIX, PRODUCT, commandId, setContext } from '../names';

/** A VM that outlives its run is still paid for, so it stays in the status bar until it is gone. */
export class KeptMachines implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(`${PREFIX}.machines`, vscode.StatusBarAlignment.Left);
  private timer: NodeJS.Timeout | undefined;

  constructor() {
    this.item.name = `${PRODUCT}: Kept VMs`;
    this.item.command = commandId('destroyMachine');
    this.refresh();
  }

  refresh(): void {
    clearTimeout(this.timer);
    const kept = keptNow();
    setContext('hasKeptMachines', kept.length > 0);
    if (!kept.length) return this.item.hide();
    this.item.text = `$(vm-running) ${plural(kept.length, 'VM')} kept`;
    this.item.tooltip = `${PRODUCT}: ${kept.map((each) => `${each.name}, ${timeLeft(each)}`).join('; ')}`;
    this.item.show();
    this.timer = setTimeout(() => this.refresh(), MINUTE_MS);
  }

  /** The name of the one that the user wants destroyed. */
  async choose(): Promise<string | undefined> {
    this.refresh();
    const items = keptNow().map((each) => ({ label: each.name, description: timeLeft(each), detail: each.root }));
    const placeHolder = items.length ? 'It is paid for until it expires or is destroyed' : 'No VM is kept';
    return (await vscode.window.showQuickPick(items, { title: 'Destroy a Kept VM', placeHolder }))?.label;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.item.dispose();
  }
}

/** A stored run's events, and what has become of its VMs since, which its journal cannot know. */
export function withMachinesAsNow({ events, state }: { events: RunEvent[]; state: RunState }): RunEvent[] {
  const records = new MachineRecords(process.env);
  const asNow = (machine: MachineStatus): MachineStatus => {
    const record = records.find(machine.name);
    return record ? { ...machine, expiresAt: record.expiresAt } : { ...machine, state: 'destroyed' };
  };
  const at = state.lastAt ?? 0;
  const ours = state.machines.filter((machine) => machine.ours);
  return [...events, ...ours.map((machine): RunEvent => ({ type: 'machine-changed', machine: asNow(machine), at }))];
}

function keptNow(): MachineRecord[] {
  return new MachineRecords(process.env)
    .all()
    .filter(({ owner, expiresAt }) => owner === 'kept' && expiresAt > Date.now());
}

function timeLeft({ expiresAt }: MachineRecord): string {
  return `${Math.ceil((expiresAt - Date.now()) / MINUTE_MS)} min left`;
}
