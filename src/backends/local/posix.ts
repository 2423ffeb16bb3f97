import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type CommandTerminal, WINDOW } from '../backend';
import { EndMarker, markingScript, pipingScript } from './end-marker';
import { killIfWeDie } from './janitor';
import { type Launch, type Listener, type Running, withReturns } from './launch';
import { endProcesses, JOB_VARIABLE, signal } from './processes';

interface Start {
  words: string[];
  tag: string;
  options: { cwd: string; env: Record<string, string> };
  listener: Listener;
}

interface Shell {
  pid: number;
  terminal?: CommandTerminal;
  /** No more input goes in, and no more output comes out. */
  close(): void;
}

const GLIBC = /\/libc(\.so\.6|-2\.\d+\.so)/;

/** Starts `sh` as the leader of a session: in a pty if one is wanted and can be had, else over pipes. */
export async function startOnPosix(
  { run, folder, env }: Launch,
  wantsPty: boolean,
  listener: Listener,
): Promise<Running> {
  const tag = randomBytes(12).toString('hex');
  const tags = [env[JOB_VARIABLE], tag].filter(Boolean).join(':');
  const start: Start = {
    words: typeof run === 'string' ? ['/bin/sh', '-c', run, 'sh'] : run,
    tag,
    options: { cwd: folder, env: { ...env, [JOB_VARIABLE]: tags } },
    listener: endingAtMarker(tag, listener),
  };
  const shell = await (wantsPty ? inPty(start).catch(() => overPipes(start)) : overPipes(start));
  const job = { leader: shell.pid, tag };
  const release = killIfWeDie(job);
  return {
    terminal: shell.terminal,
    async end(drain) {
      await endProcesses(job);
      await drain();
      signal(-shell.pid, 'SIGKILL');
      await drain();
      shell.close();
      release();
    },
  };
}

async function inPty({ words, tag, options, listener }: Start): Promise<Shell> {
  // On musl, as in Alpine, node-pty loads and then crashes the whole process at its first use.
  if (process.platform === 'linux' && !GLIBC.test(readFileSync('/proc/self/maps', 'utf8')))
    throw new Error('node-pty needs glibc');
  const nodePty = await import('node-pty');
  const pty = nodePty.spawn('/bin/sh', ['-c', markingScript(tag), 'sh', ...words], { ...WINDOW, ...options });
  let isOpen = true;
  const reading = pty.onData((data) => listener.onOutput(data));
  pty.onExit((exit) => {
    isOpen = false;
    // A killed process reports an exit code of 0.
    listener.onExit(exit.signal ? null : exit.exitCode);
  });
  return {
    pid: pty.pid,
    terminal: {
      write: (data) => isOpen && pty.write(data),
      resize(columns, rows) {
        try {
          if (isOpen) pty.resize(columns, rows);
        } catch {
          // The window has no size, or the command has just ended.
        }
      },
    },
    close() {
      isOpen = false;
      reading.dispose();
    },
  };
}

async function overPipes({ words, tag, options, listener }: Start): Promise<Shell> {
  const child = spawn('/bin/sh', ['-c', pipingScript(tag), 'sh', ...words], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(child, 'spawn');
  child.stdout.setEncoding('utf8').on('data', (data: string) => listener.onOutput(withReturns(data)));
  // The script's own exit code is that of `cat`. If no marker came before this, it was killed.
  child.on('close', () => listener.onExit(null));
  return { pid: child.pid!, close: () => child.stdout.destroy() };
}

function endingAtMarker(tag: string, listener: Listener): Listener {
  const marker = new EndMarker(tag);
  return {
    onOutput(data) {
      listener.onOutput(marker.filter(data));
      if (marker.exitCode !== undefined) listener.onExit(marker.exitCode);
    },
    onExit(exitCode) {
      listener.onOutput(marker.release());
      listener.onExit(exitCode);
    },
  };
}
