import { messageOf } from '../../events/errors';
import { LOCAL_SHELL } from '../../shell/shell';
import type { CommandIo, CommandResult } from '../backend';
import { couldNotStart, extendTail, resultOfExit } from '../exit-status';
import type { Launch, Listener, Running } from './launch';
import { startOnPosix } from './posix';
import { startOnWindows } from './windows';

type Interruption = 'cancelled' | 'timed-out';

const DRAIN_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a command in a pty of its own, or over pipes. When this returns, its output is in and its processes are gone. */
export async function runCommand(command: Launch & { timeoutMs: number }, io: CommandIo): Promise<CommandResult> {
  if (io.signal.aborted) return { status: 'cancelled', exitCode: null };
  const wantsPty = (command.env.FIX_UNTIL_GREEN_PTY ?? process.env.FIX_UNTIL_GREEN_PTY)?.trim().toLowerCase() !== 'off';
  const { listener, ended } = listen(io);
  const interruption = interruptionOf(command.timeoutMs, io.signal);
  let running: Running | undefined;
  try {
    running = await (LOCAL_SHELL === 'cmd' ? startOnWindows : startOnPosix)(command, wantsPty, listener);
    if (running.terminal) io.onTerminal?.(running.terminal);
    const first = await Promise.race([interruption.happened, ended]);
    return typeof first === 'string' ? { status: first, exitCode: null } : first;
  } catch (error) {
    if (running) throw error;
    return couldNotStart(`The command could not be started: ${messageOf(error)}`, io);
  } finally {
    interruption.dismiss();
    await running?.end(() => within(DRAIN_MS, ended));
  }
}

function listen(io: CommandIo): { listener: Listener; ended: Promise<CommandResult> } {
  let tail = '';
  let end: (result: CommandResult) => void;
  const ended = new Promise<CommandResult>((resolve) => (end = resolve));
  const listener: Listener = {
    onOutput(data) {
      tail = extendTail(tail, data);
      if (data) io.onOutput(data);
    },
    onExit: (code) => end(code === null ? { status: 'killed', exitCode: null } : resultOfExit(code, tail, LOCAL_SHELL)),
  };
  return { listener, ended };
}

function interruptionOf(timeoutMs: number, stop: AbortSignal): { happened: Promise<Interruption>; dismiss(): void } {
  let interrupt: (why: Interruption) => void;
  const happened = new Promise<Interruption>((resolve) => (interrupt = resolve));
  const cancel = (): void => interrupt('cancelled');
  const timer = setTimeout(() => interrupt('timed-out'), Math.min(timeoutMs, LONGEST_TIMER_MS));
  stop.addEventListener('abort', cancel);
  return {
    happened,
    dismiss() {
      clearTimeout(timer);
      stop.removeEventListener('abort', cancel);
    },
  };
}

async function within(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}
