import * as vscode from 'vscode';
import { UserError, messageOf } from '../events/errors';
import { PRODUCT } from './names';

/** A problem whose next step is one click away. */
export class Obstacle extends UserError {
  constructor(
    message: string,
    readonly nextStep: vscode.Command,
  ) {
    super(message);
  }
}

/** Runs what a person asked for, and tells them if it fails. */
export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UserError)) console.error(error);
    const text = error instanceof UserError ? error.message : `${PRODUCT} failed unexpectedly: ${messageOf(error)}`;
    notify('error', text, ...(error instanceof Obstacle ? [error.nextStep] : []));
  }
}

/** Shows a notification, without waiting for it, with a button for each command. */
export function notify(level: 'info' | 'error', text: string, ...buttons: vscode.Command[]): void {
  const show = level === 'error' ? vscode.window.showErrorMessage : vscode.window.showInformationMessage;
  void show(withoutLinks(text), ...buttons).then(
    (chosen) => chosen && vscode.commands.executeCommand(chosen.command, ...((chosen.arguments ?? []) as unknown[])),
  );
}

/** Notifications turn `[text](command:…)` into a link, and ours quote models and repositories. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
