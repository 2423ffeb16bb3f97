import * as vscode from 'vscode';
import type { App } from './editor/app';
import { quickFixes } from './editor/failures/quick-fix';
import { MachinesStatus } from './editor/machines/status';
import { PANEL_VIEW } from './editor/names';

let app: Promise<App> | undefined;

/** Registers only the ways in, and shows paid VMs. The rest is loaded by the first of them that is used. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const machines = new MachinesStatus();
  const load = (): Promise<App> =>
    (app ??= import('./editor/app').then(({ createApp }) => createApp(context, machines)));
  const manifest = context.extension.packageJSON as { contributes: { commands: { command: string }[] } };
  context.subscriptions.push(
    machines,
    ...manifest.contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (...args: unknown[]) => (await load()).execute(command, args)),
    ),
    vscode.window.registerWebviewViewProvider(
      PANEL_VIEW,
      { resolveWebviewView: async (view) => (await load()).showPanelIn(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, quickFixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
  // A workspace where it has been used has pins, checkpoints and drafts to bring back.
  if (context.workspaceState.keys().length) await load();
}

export async function deactivate(): Promise<void> {
  await (await app)?.shutDown();
}
