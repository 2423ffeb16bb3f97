import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { DEPENDENCIES } from '../../ecosystems/dependencies';
import { messageOf, UserError } from '../../events/errors';
import { activated } from '../activated';
import type { Backend, BackendOptions, Command, CommandIo, CommandResult } from '../backend';
import { withAddedOptions, commandEnvironment, withoutCredentials } from '../environment';
import { missingFolder } from '../exit-status';
import { runCommand } from '../local/command';
import { isFolder, openLocal } from '../local/local';
import { JOB_VARIABLE } from '../local/processes';
import { Scratch } from '../local/scratch';
import { usesScratch } from '../scratch';
import { withToolVariables } from '../tool-variables';
import { keepingAbsent } from './absent-paths';
import type { SandboxRequest } from './request';
import { absentNames, sandboxRules } from './rules';

const LOOKS_SECRET =
  /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|(API|ACCESS|PRIVATE)_?KEY|AUTH_SOCK)(_|$)|_authToken/i;
const KEPT_FOR_RUNTIME = /^(HOME|LANG|LD_LIBRARY_PATH|(https?|no)_proxy)$/i;
const TRIAL: Command = { line: 'true', cwd: '.', env: {}, timeoutMs: 120_000 };
/** As Linux and Seatbelt say it. */
const WRITE_DENIED = /read-only file system|operation not permitted/i;
const ABOUT_DENIED_WRITE =
  'A command failed after trying to write where the sandbox forbids it. If the tools of the project need to write ' +
  'there, no patch will help: stop the run and choose another backend.';
const WHAT_TO_INSTALL =
  'It needs bubblewrap, socat and ripgrep (`sudo apt install bubblewrap socat ripgrep`), and a kernel that lets ' +
  'them create user namespaces.';

/** Commands run on this machine, in the user's own files, but can write nowhere else and cannot reach the network. */
export function openSandbox(options: BackendOptions): Backend {
  const { workspace, env, emit } = options;
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    throw new UserError('The sandbox needs Linux or macOS. On Windows, open the project in WSL 2 or use gibil.');
  }
  if (/[*?[\]]/.test(workspace.root)) {
    throw new UserError(`The sandbox cannot protect a path with * ? [ or ] in it. Move or rename ${workspace.root}.`);
  }
  const scratch = new Scratch();
  let privateFolder: Promise<string> | undefined;
  /** One command at a time, as they share the private folder. */
  let turn: Promise<unknown> = Promise.resolve();
  let hasStarted = false;
  let hasWarned = false;

  function run(command: Command, io: CommandIo): Promise<CommandResult> {
    const folder = (privateFolder ??= makePrivateFolder());
    const result = turn.then(async () =>
      runSandboxed(await scratch.provideFor(command), io, options, await folder, scratch.path),
    );
    turn = result.catch(() => undefined);
    return result;
  }

  /** A sandbox that cannot start must not look like a failing check. */
  async function start(signal: AbortSignal): Promise<void> {
    if (hasStarted) return;
    let output = '';
    const { status } = await run(TRIAL, { signal, onOutput: (data) => (output += data) });
    hasStarted = status === 'passed';
    if (!hasStarted && status !== 'cancelled') throw notStarted(stripVTControlCharacters(output).trim().slice(0, 400));
  }

  return {
    ...openLocal(workspace, env, options.installFolder, scratch),
    name: 'sandbox',
    sync: (_, signal) => start(signal),
    async run(command, io) {
      if (!isFolder(join(workspace.root, command.cwd))) return missingFolder(command.cwd, io);
      await start(io.signal);
      let [recent, wasDenied] = ['', false];
      const onOutput = (data: string): void => {
        recent = recent.slice(-40) + data;
        wasDenied ||= WRITE_DENIED.test(recent);
        io.onOutput(data);
      };
      const result = await run(command, { ...io, onOutput });
      if (wasDenied && result.status === 'failed' && !hasWarned) {
        hasWarned = true;
        emit({ type: 'notice', level: 'warning', text: ABOUT_DENIED_WRITE });
      }
      return result;
    },
    async dispose() {
      await scratch.remove();
      try {
        if (privateFolder) await rm(await privateFolder, { recursive: true, force: true, maxRetries: 2 });
      } catch (error) {
        emit({ type: 'notice', level: 'warning', text: `The sandbox's temporary folder remains: ${messageOf(error)}` });
      }
    },
  };
}

async function makePrivateFolder(): Promise<string> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'fug-')));
  await mkdir(join(folder, 'tmp'));
  return folder;
}

async function runSandboxed(
  command: Command,
  io: CommandIo,
  options: BackendOptions,
  privateFolder: string,
  scratch: string,
): Promise<CommandResult> {
  const { workspace, installFolder } = options;
  const temporary = join(privateFolder, 'tmp');
  const requestFile = join(privateFolder, 'request.json');
  const folder = join(workspace.root, command.cwd);
  const inherited = Object.entries(withoutCredentials(activated(options.env, command.line, folder))).filter(
    ([name]) => !LOOKS_SECRET.test(name) && name !== JOB_VARIABLE,
  );
  const absent = absentNames(options);
  const env = commandEnvironment(Object.fromEntries(inherited), { ...cachesIn(temporary), ...command.env });
  const request: SandboxRequest = {
    config: sandboxRules(options, temporary, absent, usesScratch(command, scratch) ? [scratch] : []),
    line: command.line,
    folder,
    env: withToolVariables(withAddedOptions(env, command)),
    problemFile: join(privateFolder, 'problem'),
  };
  await writeFile(requestFile, JSON.stringify(request));
  await writeFile(request.problemFile, '');
  const result = await keepingAbsent(absent, options, () =>
    runCommand(
      {
        run: [process.execPath, join(installFolder, 'sandbox.mjs'), requestFile],
        // On Linux the runtime would put placeholders into the folder that it runs in.
        folder: process.platform === 'linux' ? privateFolder : workspace.root,
        env: {
          ...runtimeEnvironment(options),
          TMPDIR: privateFolder,
          CLAUDE_CODE_TMPDIR: temporary,
          // The JVM ignores TMPDIR. The runtime hands this variable on, with its own options added.
          JAVA_TOOL_OPTIONS: `${options.env.JAVA_TOOL_OPTIONS ?? ''} -Djava.io.tmpdir="${temporary}"`.trim(),
        },
        timeoutMs: command.timeoutMs,
        installFolder,
      },
      io,
    ),
  );
  const problem = await readFile(request.problemFile, 'utf8');
  if (problem && result.status !== 'cancelled' && result.status !== 'timed-out') throw notStarted(problem);
  return result;
}

/** Tools that fail when they cannot write their cache. */
function cachesIn(temporary: string): Record<string, string> {
  const folders = DEPENDENCIES.flatMap(({ cacheVariables = {} }) => Object.entries(cacheVariables));
  return { TMPDIR: temporary, ...Object.fromEntries(folders.map(([name, folder]) => [name, join(temporary, folder)])) };
}

/** The runtime runs outside the sandbox, so it must not find its programs where a command could have put them. */
function runtimeEnvironment({ env, workspace }: BackendOptions): Record<string, string> {
  const isTrusted = (folder: string): boolean => isAbsolute(folder) && !`${folder}/`.startsWith(`${workspace.root}/`);
  const kept = Object.entries(env).filter(([name, value]) => KEPT_FOR_RUNTIME.test(name) && value);
  return {
    ...(Object.fromEntries(kept) as Record<string, string>),
    PATH: (env.PATH ?? '').split(delimiter).filter(isTrusted).join(delimiter),
    // In the editor our own executable is Electron.
    ELECTRON_RUN_AS_NODE: '1',
  };
}

function notStarted(cause: string): UserError {
  const advice = process.platform === 'linux' ? WHAT_TO_INSTALL : 'It needs sandbox-exec, which comes with macOS.';
  return new UserError(`The sandbox could not start (${cause}). ${advice} Or choose another backend.`);
}
