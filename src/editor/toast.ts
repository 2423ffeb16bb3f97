import * as vscode from 'vscode';
import { withoutLinks } from './messages';

const NEWS_MS = 20_000;

/**
 * The one notification about runs, which can be taken down when it is no longer true. The editor lets an extension close
 * only a notification of progress, and that has links in place of buttons.
 */
export class Toast {
  private close: (() => void) | undefined;

  /** One that `waits` for the user stays until it is taken down. */
  show(text: string, links: vscode.Command[], { waits = false } = {}): void {
    this.hide();
    const title = [withoutLinks(text), links.map(({ title, command }) => `[${title}](command:${command})`).join(' · ')];
    const closed = new Promise<void>((resolve) => {
      this.close = resolve;
      if (!waits) setTimeout(resolve, NEWS_MS);
    });
    void vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: title.join(' ') },
      (bar) => {
        // A full bar stands still.
        bar.report({ increment: 100 });
        return closed;
      },
    );
  }

  hide(): void {
    this.close?.();
  }
}
