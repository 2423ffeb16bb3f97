import type { CommandTerminal } from '../backends/backend';

/** What the user does while a run is going, without having been asked. */
export class Inbox implements CommandTerminal {
  private words: string[] = [];
  private terminal?: CommandTerminal;
  private size?: [columns: number, rows: number];

  /** All that the user has typed for the model, in order. */
  get steering(): readonly string[] {
    return this.words;
  }

  /** Puts what they typed in earlier parts of the run first. */
  recall(earlier: readonly string[]): void {
    this.words = [...earlier, ...this.words];
  }

  steer(text: string): void {
    this.words.push(text);
  }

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
