import * as vscode from 'vscode';
import type { App } from './editor/app';
import { PANEL_VIEW } from './editor/names';
import { quickFixes } from './editor/quick-fix';

let app: Promise<App> | undefined;

/** Registers only the ways in. The rest is loaded by the first of them that is used. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const load = (): Promise<App> => (app ??= import('./editor/app').then(({ createApp }) => createApp(context)));
  const manifest = context.extension.packageJSON as { contributes: { commands: { command: string }[] } };
  context.subscriptions.push(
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
  // A workspace where it has been used has pins and checkpoints to bring back.
  if (context.workspaceState.keys().length) await load();
}

export async function deactivate(): Promise<void> {
  await (await app)?.shutDown();
}
