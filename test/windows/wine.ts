// conda-forge's Windows build of Node, under Wine.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { JOB_VARIABLE, endProcesses } from '../../src/backends/local/processes';
import { waitFor } from '../support/cli';
import { OFFLINE_ENV } from '../support/environment';
import { PROJECT_ROOT, makeFolder } from '../support/folders';
import { serveGit } from './git-server';

const NODE_VERSION = '20.20.0';
const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'fix-until-green-ci');
const NODE = path.join(CACHE, `windows-node-${NODE_VERSION}`);
const MOST_TRIES = 3;
const inWine = (file: string) => `Z:${file.replaceAll('/', '\\')}`;

/** One Windows of its own, for one program at a time. */
export class Wine {
  private readonly folder = makeFolder();
  private readonly env = {
    ...OFFLINE_ENV,
    // With CI set, a suite that needs a tool which this Windows lacks would fail instead of being skipped.
    CI: undefined,
    LC_ALL: 'C.UTF-8',
    TMPDIR: makeFolder(),
    WINEPREFIX: this.folder,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    WINEPATH: inWine(NODE),
    GIT_MAILBOX: inWine(serveGit(this.folder)),
    NODE_OPTIONS: `--require=${JSON.stringify(inWine(path.join(import.meta.dirname, 'wine-preload.cjs')))}`,
    UNDER_WINE: '1',
    [JOB_VARIABLE]: [process.env[JOB_VARIABLE], randomUUID()].filter(Boolean).join(':'),
  };
  private server;

  constructor() {
    if (spawnSync('wine', ['--version'], { env: this.env }).status !== 0)
      throw new Error('The Windows tests need Wine. On Debian: apt-get install --no-install-recommends wine wine64');
    const create = ['create', '-y', '-q', '-p', NODE, '--platform=win-64', '--no-deps', '-c', 'conda-forge'];
    if (!fs.existsSync(path.join(NODE, 'node.exe')))
      execFileSync('micromamba', [...create, `nodejs=${NODE_VERSION}`], { stdio: 'inherit' });
    process.prependListener('exit', () => spawnSync('wineserver', ['--kill'], { env: this.env }));
  }

  /** Wine 8's server crashes now and then, and leaves its programs hanging. The program is then run again. */
  async node(words: string[]) {
    // Under Wine, Node cannot write to a Unix pipe.
    const log = path.join(this.folder, 'log');
    for (let tries = 1; tries <= MOST_TRIES; tries++) {
      const isUp = this.server ?? (await this.start());
      const code = isUp ? await this.run([path.join(NODE, 'node.exe'), ...words], fs.openSync(log, 'w')) : undefined;
      if (code !== undefined) return { code, output: fs.readFileSync(log, 'utf8') };
      console.warn(`Wine's server crashed during ${words.at(-1)}.`);
      await endProcesses({ leader: this.server.pid, tag: this.env[JOB_VARIABLE] });
      this.server = undefined;
    }
    return { code: 1, output: `Wine's server crashed ${MOST_TRIES} times.` };
  }

  private async start() {
    // Signal 0 only asks. On Debian the first call also chooses the socket's folder, so it must not race the server.
    const isListening = () => spawnSync('wineserver', ['--kill=0'], { env: this.env }).status === 0;
    isListening();
    const server = spawn('wineserver', ['--foreground', '--persistent'], { env: this.env, stdio: 'ignore' });
    this.server = { pid: server.pid, crashed: once(server, 'exit') };
    // Sent to a server that does not listen yet, a program would start another.
    await waitFor("Wine's server", isListening);
    return (await this.run(['winecfg', '-v', 'win10'])) !== undefined;
  }

  /** Gives the exit code, or undefined if the server went first. */
  private async run(words: string[], output: number | 'ignore' = 'ignore') {
    const program = spawn('wine', words, { cwd: PROJECT_ROOT, env: this.env, stdio: ['ignore', output, output] });
    if (output !== 'ignore') fs.closeSync(output);
    // A failure may be the first sign of the server's crash.
    const exited = once(program, 'exit').then(([code]) => (code === 0 ? 0 : sleep(500, code ?? 1)));
    const code = await Promise.race([this.server.crashed.then(() => undefined), exited]);
    program.kill('SIGKILL');
    return code;
  }
}
