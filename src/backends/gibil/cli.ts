import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { text } from 'node:stream/consumers';
import { codeOf, messageOf, UserError } from '../../events/errors';
import { quote } from '../../shell/shell';
import { withoutCredentials } from '../environment';

export const LONGEST_CALL_MS = 10 * 60_000;
const PROVIDER_VARIABLE = /^(GIBIL|HCLOUD|HETZNER|VULTR)_/;
const UNKNOWN_TO_CMD = /is not recognized as an internal or external command/;
const NOT_INSTALLED =
  'gibil is not installed, or not on your PATH. Install it (see https://gibil.dev) and run `gibil init`, ' +
  'or choose another backend.';

/** gibil ran and refused; `said` is its own account. */
export class GibilError extends UserError {
  constructor(
    verb: string,
    readonly said: string,
  ) {
    super(
      `\`gibil ${verb}\` failed: ${said.replace(/\.$/, '')}. If gibil is not set up yet, run \`gibil init\` in a terminal.`,
    );
  }
}

/** gibil needs its provider's token, but no model key or forge token, which it might put on the VM. */
export function gibilEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  const provider = Object.entries(env).filter(([name, value]) => PROVIDER_VARIABLE.test(name) && value);
  return { ...withoutCredentials(env), ...(Object.fromEntries(provider) as Record<string, string>) };
}

/** Runs a gibil command and gives its JSON, or undefined if it printed none. */
export async function gibil(
  words: string[],
  env: NodeJS.ProcessEnv,
  { cwd = homedir(), onSpawn }: { cwd?: string; onSpawn?: (pid: number) => void } = {},
): Promise<unknown> {
  // On Windows gibil is a script for cmd. Elsewhere it gets its own group, so that Ctrl+C cannot cut a `create` short.
  const viaCmd = process.platform === 'win32';
  const all = [...words, '--json'].map((word) => (viaCmd ? quote(word, 'cmd') : word));
  const child = spawn('gibil', all, {
    cwd,
    env: gibilEnvironment(env),
    shell: viaCmd,
    detached: !viaCmd,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (child.pid) onSpawn?.(child.pid);
  const timer = setTimeout(() => child.kill(), LONGEST_CALL_MS);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    .catch((error: unknown) => {
      throw new UserError(codeOf(error) === 'ENOENT' ? NOT_INSTALLED : `gibil did not start: ${messageOf(error)}.`);
    })
    .finally(() => clearTimeout(timer));
  if (viaCmd && UNKNOWN_TO_CMD.test(stderr)) throw new UserError(NOT_INSTALLED);
  const reply = parseJson(stdout);
  const error = fieldOf(reply, 'error');
  if (!error && child.exitCode === 0) return reply;
  const said = typeof error === 'string' ? error : error ? JSON.stringify(error) : stderr.trim() || stdout.trim();
  throw new GibilError(words[0] ?? '', said.slice(-400) || 'it gave no reason');
}

/** The names of all of the user's VMs, ours or not. */
export async function listMachines(env: NodeJS.ProcessEnv): Promise<string[]> {
  const reply = await gibil(['list'], env);
  if (!Array.isArray(reply)) throw new GibilError('list', 'its reply was not a list');
  return reply.map((machine) => String(fieldOf(machine, 'name')));
}

/** When gibil cannot say, the VM is taken to be there. */
export async function isListed(name: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  return (await listMachines(env).catch(() => [name])).includes(name);
}

function parseJson(output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}
