import * as vscode from 'vscode';
import { isOrphan, MachineRecords, type MachineRecord } from '../../backends/gibil/machine-records';
import { plural } from '../../events/wording';
import { PREFIX, PRODUCT, commandId, setContext } from '../names';

/** Other windows and terminals create and destroy VMs too. */
const REFRESH_MS = 3000;

/** Every VM of ours that may be running is paid for, so it is in the status bar of every window until it is gone. */
export class MachinesStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(`${PREFIX}.machines`, vscode.StatusBarAlignment.Left);
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly timer = setInterval(() => this.refresh(), REFRESH_MS);
  private shown = '';

  constructor() {
    this.item.name = `${PRODUCT}: VMs`;
    this.item.command = commandId('destroyMachine');
    this.refresh();
  }

  refresh(): void {
    const running = runningNow();
    const listed = running.map((each) => `${each.name}, ${describe(each)}`).join('; ');
    if (listed === this.shown) return;
    this.shown = listed;
    setContext('hasMachines', running.length > 0);
    const isStray = running.some(isOrphan);
    const state = isStray ? 'left running' : running.every(({ owner }) => owner === 'kept') ? 'kept' : 'running';
    this.item.text = `$(vm-running) ${plural(running.length, 'VM')} ${state}`;
    this.item.tooltip = `${PRODUCT}: ${listed}. Click to destroy one.`;
    this.item.backgroundColor = isStray ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    if (running.length) this.item.show();
    else this.item.hide();
    this.changed.fire();
  }

  /** The name of the one that the user wants destroyed. */
  async choose(): Promise<string | undefined> {
    this.refresh();
    const items = runningNow().map((each) => ({ label: each.name, description: describe(each), detail: each.root }));
    const placeHolder = items.length ? 'It is paid for until it expires or is destroyed' : 'No VM is running';
    return (await vscode.window.showQuickPick(items, { title: 'Destroy a VM', placeHolder }))?.label;
  }

  dispose(): void {
    clearInterval(this.timer);
    this.item.dispose();
  }
}

function runningNow(): MachineRecord[] {
  return new MachineRecords(process.env).all().filter(({ expiresAt }) => expiresAt > Date.now());
}

function describe(record: MachineRecord): string {
  const use = isOrphan(record) ? 'left behind by a run' : record.owner === 'kept' ? 'kept' : 'in use by a run';
  return `${use}, ${Math.ceil((record.expiresAt - Date.now()) / 60_000)} min left`;
}
