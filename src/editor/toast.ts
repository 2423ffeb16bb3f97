import * as vscode from 'vscode';
import { withoutLinks } from './messages';

const NEWS_MS = 20_000;

interface Extras {
  /** A second action, at the end of the text. */
  link?: vscode.Command;
  /** The run waits for the user, so it stays until it is taken down. */
  waits?: boolean;
}

/** The one notification about runs. It is one of progress, since an extension can close no other when it is out of date. */
export class Toast {
  private close: (() => void) | undefined;

  show(text: string, button: vscode.Command, { link, waits }: Extras = {}): void {
    this.hide();
    const closed = new Promise<void>((resolve) => {
      this.close = resolve;
      if (!waits) setTimeout(resolve, NEWS_MS);
    });
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: withoutLinks(text) + (link ? ` [${link.title}](command:${link.command})` : ''),
      // The editor takes a string here as the label of the one button that such a notification can have.
      cancellable: button.title as unknown as boolean,
    };
    void vscode.window.withProgress(options, (bar, clicked) => {
      clicked.onCancellationRequested(() => vscode.commands.executeCommand(button.command));
      // A full bar stands still.
      bar.report({ increment: 100 });
      return closed;
    });
  }

  hide(): void {
    this.close?.();
  }
}
