import type { CommandTerminal } from '../backends/backend';

/** What the user does while a run is going, without having been asked. */
export class Inbox implements CommandTerminal {
  readonly steering: string[] = [];
  /** Every save in order, so that a length marks a moment. */
  readonly saves: string[] = [];
  private terminal?: CommandTerminal;
  private size?: [columns: number, rows: number];

  /** Connects the user's keyboard and window to the running command, or to none. */
  attach(terminal: CommandTerminal | undefined): void {
    this.terminal = terminal;
    if (this.size) terminal?.resize(...this.size);
  }

  write(data: string): void {
    this.terminal?.write(data);
  }

  resize(columns: number, rows: number): void {
    this.size = [columns, rows];
    this.terminal?.resize(columns, rows);
  }
}
