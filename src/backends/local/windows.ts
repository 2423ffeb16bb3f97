import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import { join } from 'node:path';
import { withoutCredentials } from '../environment';
import { type Launch, type Listener, type Running, withReturns } from './launch';

/** The first message to windows-host.ts. Each later one is a string that the user typed. */
export interface HostRequest {
  line: string;
  folder: string;
  env: Record<string, string>;
  usePty: boolean;
}

/** Before this build, ConPTY ends a wrapped row as it ends a line, which would cut a long test name or path in two. */
const FIRST_BUILD_THAT_WRAPS = 21_376;
/** A process that the command left behind can hold the pipe open for ever. */
const LAST_OUTPUT_MS = 500;

/** Starts `cmd` through a process of ours, which ends the command's tree once it is disconnected. */
export async function startOnWindows(
  { run, folder, env, installFolder }: Launch,
  wantsPty: boolean,
  listener: Listener,
): Promise<Running> {
  // Given such a folder, cmd runs the command in C:\Windows.
  if (folder.startsWith('\\\\'))
    throw new Error(
      `cmd cannot run in the network folder ${folder}. Map it to a drive letter, and open it from there.`,
    );
  const host = spawn(process.execPath, [join(installFolder, 'windows-host.js')], {
    env: { ...withoutCredentials(process.env), ELECTRON_RUN_AS_NODE: '1' },
    // Or Windows would end it with us, before it had ended the tree.
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  await once(host, 'spawn');
  const usePty = wantsPty && Number(os.release().split('.')[2]) >= FIRST_BUILD_THAT_WRAPS;
  const streams = [host.stdout!, host.stderr!];
  const send = (message: HostRequest | string): void => void host.send(message, () => undefined);
  let isConsole: boolean | undefined;
  const pass = (data: string): void => {
    // ConPTY opens with an escape sequence, and means by a bare line feed that the cursor keeps its column.
    isConsole ??= usePty && data.startsWith('\x1b');
    listener.onOutput(isConsole ? data : withReturns(data));
  };
  for (const stream of streams) stream.setEncoding('utf8').on('data', pass);
  const stopReading = (): void => streams.forEach((stream) => stream.destroy());
  const read = Promise.all(streams.map((stream) => new Promise((resolve) => stream.on('close', resolve))));
  host.on('exit', (exitCode) => {
    const timer = setTimeout(() => setImmediate(stopReading), LAST_OUTPUT_MS);
    void read.then(() => {
      clearTimeout(timer);
      listener.onExit(exitCode);
    });
  });
  send({ line: String(run), folder, env, usePty });
  return {
    // The window keeps its size: ConPTY would repaint it, and the reader of its output counts on it.
    terminal: usePty ? { write: send, resize: () => undefined } : undefined,
    async end(drain) {
      if (host.connected) host.disconnect();
      await drain();
      await drain();
      stopReading();
      host.unref();
    },
  };
}
