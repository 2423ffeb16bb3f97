import * as vscode from 'vscode';
import type { BackendName } from '../../events/events';
import { notify } from '../messages';
import { commandId } from '../names';
import { readSettings, writeSettings } from '../settings';

const BACKENDS: (vscode.QuickPickItem & { backend: BackendName })[] = [
  { backend: 'local', label: '$(device-desktop) This machine', detail: 'Checks can do all that you can.' },
  {
    backend: 'sandbox',
    label: '$(shield) Sandbox',
    detail: 'On this machine, writing only in the workspace, without your credentials or the network.',
  },
  {
    backend: 'gibil',
    label: '$(cloud) gibil VM',
    detail: 'On a paid VM that is destroyed after the run. Patches can be rehearsed there.',
  },
];

export async function chooseBackend(backend?: BackendName): Promise<void> {
  const current = (await readSettings()).backend;
  const items = BACKENDS.map((item) => ({ ...item, description: item.backend === current ? 'current' : undefined }));
  const chosen = backend ?? (await vscode.window.showQuickPick(items, { title: 'Where Checks Run' }))?.backend;
  if (chosen) await writeSettings({ backend: chosen });
}

/** Asks once on this machine. */
export async function consentToMachine(memory: vscode.Memento): Promise<boolean> {
  if (memory.get('consentedToMachines')) return true;
  const detail =
    'Your gibil account pays for it while it exists. The project is copied to it, without ignored files and secrets, ' +
    'and it is destroyed when the run ends unless you chose to keep it. You will not be asked again.';
  const agreed = await vscode.window.showWarningMessage(
    'Create a paid gibil VM?',
    { modal: true, detail },
    'Create VM',
  );
  if (agreed) await memory.update('consentedToMachines', true);
  return Boolean(agreed);
}

/** Once on this machine, when patches are about to run unread with the user's own rights. */
export async function suggestSandbox(memory: vscode.Memento): Promise<void> {
  if (process.platform === 'win32' || (await readSettings()).backend !== 'local') return;
  if (memory.get('suggestedSandbox')) return;
  await memory.update('suggestedSandbox', true);
  notify('info', 'With automatic approval, code that you have not read runs on this machine. Sandbox the next runs?', {
    title: 'Use the Sandbox',
    command: commandId('chooseBackend'),
    arguments: ['sandbox'],
  });
}
