import { randomBytes } from 'node:crypto';
import type * as NodePty from 'node-pty';
import { LOCAL_SHELL } from '../../config/shell';
import { messageOf, UserError } from '../../events/errors';
import type { CommandIo, CommandResult } from '../backend';
import { couldNotStart, extendTail, resultOfExit } from '../exit-status';
import { EndMarker, markingScript } from './end-marker';
import { killIfWeDie } from './janitor';
import { endProcesses, JOB_VARIABLE, signal } from './processes';

export interface PtyCommand {
  /** A line for this machine's shell, or a program and its arguments (not on Windows). */
  run: string | string[];
  /** Absolute. */
  folder: string;
  env: Record<string, string>;
  timeoutMs: number;
}

type Interruption = 'cancelled' | 'timed-out';

const IS_WINDOWS = process.platform === 'win32';
/** Wide, because runners cut their messages to fit. */
const WINDOW = { cols: 160, rows: 40 };
const DRAIN_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a command in a terminal of its own. When this returns, all its output is in and all its processes are gone. */
export async function runInPty(command: PtyCommand, io: CommandIo): Promise<CommandResult> {
  const nodePty = await loadPty();
  if (io.signal.aborted) return { status: 'cancelled', exitCode: null };
  const tag = randomBytes(12).toString('hex');
  let pty: NodePty.IPty;
  try {
    pty = spawn(nodePty, command, tag);
  } catch (error) {
    return couldNotStart(`No terminal could be opened for the command: ${messageOf(error)}`, io);
  }
  const release = killIfWeDie({ leader: pty.pid, tag });
  const ended = readToEnd(pty, tag, io);
  const interruption = interruptionOf(command.timeoutMs, io.signal);
  let isOpen = true;
  pty.onExit(() => (isOpen = false));
  try {
    io.onTerminal?.({
      write: (data) => isOpen && pty.write(data),
      resize: (columns, rows) => isOpen && resize(pty, columns, rows),
    });
    const first = await Promise.race([ended, interruption.happened]);
    return typeof first === 'string' ? { status: first, exitCode: null } : first;
  } finally {
    interruption.dismiss();
    if (isOpen || !IS_WINDOWS) await endProcesses({ leader: pty.pid, tag });
    await within(DRAIN_MS, ended);
    isOpen = false;
    if (IS_WINDOWS) pty.kill();
    else signal(-pty.pid, 'SIGKILL');
    await within(DRAIN_MS, ended);
    release();
  }
}

async function loadPty(): Promise<typeof NodePty> {
  try {
    return await import('node-pty');
  } catch (error) {
    throw new UserError(
      `Checks need a terminal, and node-pty did not load on ${process.platform}-${process.arch}: ` +
        `${messageOf(error).split('\n')[0]}. Reinstall Fix Until Green; on Linux it needs glibc 2.28 or later.`,
    );
  }
}

function spawn(nodePty: typeof NodePty, { run, folder, env }: PtyCommand, tag: string): NodePty.IPty {
  const tags = [env[JOB_VARIABLE], tag].filter(Boolean).join(':');
  const options = { ...WINDOW, cwd: folder, env: { ...env, [JOB_VARIABLE]: tags } };
  if (IS_WINDOWS) return nodePty.spawn(process.env.ComSpec ?? 'cmd.exe', `/d /s /c "${String(run)}"`, options);
  const words = typeof run === 'string' ? ['/bin/sh', '-c', run, 'sh'] : run;
  return nodePty.spawn('/bin/sh', ['-c', markingScript(tag), 'sh', ...words], options);
}

function readToEnd(pty: NodePty.IPty, tag: string, io: CommandIo): Promise<CommandResult> {
  const marker = new EndMarker(tag);
  let tail = '';
  const pass = (text: string): void => {
    tail = extendTail(tail, text);
    if (text) io.onOutput(text);
  };
  return new Promise((resolve) => {
    pty.onData((data) => {
      pass(marker.filter(data));
      if (marker.exitCode !== undefined) resolve(resultOfExit(marker.exitCode, tail));
    });
    pty.onExit((exit) => {
      pass(marker.release());
      // A killed process reports an exit code of 0.
      resolve(exit.signal ? { status: 'killed', exitCode: null } : resultOfExit(exit.exitCode, tail, LOCAL_SHELL));
    });
  });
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

function resize(pty: NodePty.IPty, columns: number, rows: number): void {
  try {
    pty.resize(columns, rows);
  } catch {
    // The window has no size, or the command has just ended.
  }
}

async function within(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}
