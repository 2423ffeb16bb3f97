// Runs one command on Windows, writes its output, and exits with its code. It is a process of its own because node-pty
// frees a console and its thread only at exit, and its `kill` can hit a later process with the same id.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { WINDOW } from '../backend';
import type { HostRequest } from './windows';

const SYSTEM = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');
const CMD = process.env.ComSpec ?? join(SYSTEM, 'cmd.exe');
const END_OF_INPUT = { posix: '\x04', windows: '\x1a\r' };

process.stdout.on('error', () => undefined);
process.once('message', (request: HostRequest) => {
  if (request.usePty) inPty(request).catch(() => overPipes(request));
  else overPipes(request);
});
process.once('disconnect', () => {
  // Our own id names the tree, since the shell's may have passed to another process by now.
  const words = ['/pid', String(process.pid), '/t', '/f'];
  spawn(join(SYSTEM, 'taskkill.exe'), words, { detached: true, windowsHide: true, stdio: 'ignore' })
    .on('error', () => exit(1))
    .on('exit', () => exit(1));
});

/** Rejects if the command was never started. */
async function inPty({ line, folder, env }: HostRequest): Promise<void> {
  const nodePty = await import('node-pty');
  const pty = nodePty.spawn(CMD, `/d /s /c "${line}"`, { ...WINDOW, cwd: folder, env });
  process.on('message', (keys: string) => pty.write(keys.replaceAll(END_OF_INPUT.posix, END_OF_INPUT.windows)));
  pty.onData((data) => process.stdout.write(data));
  const { exitCode } = await new Promise<{ exitCode?: number }>((resolve) => pty.onExit(resolve));
  if (!pty.pid) throw new Error('ConPTY did not start');
  exit(exitCode ?? 1);
}

function overPipes({ line, folder, env }: HostRequest): void {
  // The shell has a hidden console of its own, whose code page decides how its messages are encoded.
  spawn(CMD, [`/d /s /c "chcp 65001 >nul 2>&1 & ${line}"`], {
    cwd: folder,
    env,
    // One handle for both streams keeps their order.
    stdio: ['ignore', 1, 1],
    windowsHide: true,
    windowsVerbatimArguments: true,
  }).on('exit', (exitCode) => exit(exitCode ?? 1));
}

function exit(exitCode: number): void {
  process.stdout.write('', () => process.exit(exitCode));
}
