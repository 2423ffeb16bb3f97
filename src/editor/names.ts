import * as vscode from 'vscode';

export const PRODUCT = 'Fix Until Green';
/** The prefix of every command, setting and context key. */
export const PREFIX = 'fixUntilGreen';
export const PANEL_VIEW = `${PREFIX}.panel`;

export function commandId(name: string): string {
  return `${PREFIX}.${name}`;
}

/** Sets a key that the `when` clauses in package.json read. */
export function setContext(key: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `${PREFIX}.${key}`, value);
}
