import type { CommandTerminal } from '../backend';

export interface Launch {
  /** A line for this machine's shell, or a program and its arguments (not on Windows). */
  run: string | string[];
  /** Absolute. */
  folder: string;
  env: Record<string, string>;
  /** The absolute path of `dist`. */
  installFolder: string;
}

export interface Listener {
  /** As a terminal would get it. */
  onOutput(data: string): void;
  /** Called after the last output, with null if a signal ended the shell. */
  onExit(exitCode: number | null): void;
}

export interface Running {
  /** Over pipes there is none, and the command's input is empty. */
  terminal?: CommandTerminal;
  /** Ends all that the command started. `drain` waits a little for its last output. */
  end(drain: () => Promise<void>): Promise<void>;
}

/** A pty starts each line at the left edge, and a pipe does not. */
export const withReturns = (data: string): string => data.replace(/(?<!\r)\n/g, '\r\n');
