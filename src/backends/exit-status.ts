import type { CommandIo, CommandResult } from './backend';
import { unknownToWindows } from './unknown-command';

const TAIL_LENGTH = 2000;
const NOT_STARTED = /not found|No such file|Permission denied|cannot execute|bad interpreter|Exec format error/;
const SIGNALLED = /Killed|Terminated|Abort|Segmentation fault|Bus error|Illegal instruction|Hangup|SIG[A-Z]{3,4}\b/;
const LAST_SIGNAL_CODE = 128 + 31;

export function extendTail(tail: string, data: string): string {
  return (tail + data).slice(-TAIL_LENGTH);
}

/**
 * Reads a shell's exit code. Some runners exit with their number of failures, which can look like a shell's own
 * codes. They have printed much by then, so after long output such a code counts only beside the shell's words.
 */
export function resultOfExit(exitCode: number, tail: string, shell: 'sh' | 'cmd' = 'sh'): CommandResult {
  const isShort = tail.length < TAIL_LENGTH;
  const says = (words: RegExp): boolean => isShort || words.test(tail);
  if (exitCode === 0) return { status: 'passed', exitCode };
  if (shell === 'cmd') {
    const unknown = exitCode === 9009 || (isShort && unknownToWindows(tail) !== undefined);
    return { status: unknown ? 'could-not-start' : 'failed', exitCode };
  }
  if ((exitCode === 126 || exitCode === 127) && says(NOT_STARTED)) return { status: 'could-not-start', exitCode };
  if (exitCode > 128 && exitCode <= LAST_SIGNAL_CODE && says(SIGNALLED)) return { status: 'killed', exitCode };
  return { status: 'failed', exitCode };
}

export function couldNotStart(why: string, io: CommandIo): CommandResult {
  io.onOutput(`${why}\r\n`);
  return { status: 'could-not-start', exitCode: null };
}

export function missingFolder(cwd: string, io: CommandIo): CommandResult {
  return couldNotStart(`The folder ${cwd} does not exist. Correct the command's "cwd".`, io);
}
