import { isModelKeyVariable } from '../workspace/secrets';
import type { Command } from './backend';

const CREDENTIALS = [
  /^(GITHUB|GH|GITLAB|GL)_(\w+_)?(TOKEN|PAT)$/,
  /^CI_(JOB_TOKEN|JOB_JWT\w*|REPOSITORY_URL|\w+_PASSWORD)$/,
  /^ACTIONS_\w+_TOKEN$/,
  /^(FIX_UNTIL_GREEN|INPUT|GIBIL|HCLOUD|HETZNER|VULTR)_[\w-]*(KEY|TOKEN)$/,
];

/** What the editor, a test runner or npm set for our own process, and would mislead a check. */
const HOST_LEAKS = [
  /^(ELECTRON|VSCODE)_/,
  /^NODE_(TEST_CONTEXT|CHANNEL_FD|CHANNEL_SERIALIZATION_MODE|UNIQUE_ID)$/,
  /^NPM_(LIFECYCLE_\w+|PACKAGE_\w+|COMMAND|CONFIG_(LOCAL_PREFIX|CALL|PACKAGE))$/,
  /^(INIT_CWD|COLUMNS|LINES|TERMCAP|TMUX|TMUX_PANE)$/,
];

const SHORTEST_CREDENTIAL = 16;

/** What every backend sets, so that no command waits in a watch mode or a pager. */
export const UNATTENDED: Readonly<Record<string, string>> = {
  CI: 'true',
  // With CI set, Node and chalk keep colour only for services that they know, of which this is the most inert.
  // FORCE_COLOR would colour pipes too, and so break tests that compare a child process's output.
  CI_NAME: 'codeship',
  TERM: 'xterm-256color',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
};

const matches = (patterns: RegExp[], name: string): boolean => patterns.some((it) => it.test(name.toUpperCase()));
const isCredential = (name: string): boolean => isModelKeyVariable(name) || matches(CREDENTIALS, name);

/** `env` without the keys of models, forges and VM providers, under their usual names or any other. */
export function withoutCredentials(env: NodeJS.ProcessEnv): Record<string, string> {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const secrets = entries
    .filter(([name, value]) => isCredential(name) && value.length >= SHORTEST_CREDENTIAL)
    .map(([, value]) => value);
  return Object.fromEntries(
    entries.filter(([name, value]) => !isCredential(name) && !secrets.some((secret) => value.includes(secret))),
  );
}

/** The environment of a command on this machine. `own` is the check's, and wins. */
export function commandEnvironment(env: NodeJS.ProcessEnv, own: Record<string, string>): Record<string, string> {
  const inherited = Object.entries(withoutCredentials(env)).filter(([name]) => !matches(HOST_LEAKS, name));
  const entries = [...inherited, ...Object.entries(UNATTENDED), ...Object.entries(own)];
  // Windows ignores case, so a check's PATH must replace the inherited Path.
  const keyOf = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  return Object.fromEntries(new Map(entries.map((entry) => [keyOf(entry[0]), entry])).values());
}

export function withAddedOptions(env: Record<string, string>, { addedOptions = {} }: Command): Record<string, string> {
  const added = Object.entries(addedOptions).map(
    ([name, text]) => [name, `${env[name] ?? ''} ${text}`.trim()] as const,
  );
  return { ...env, ...Object.fromEntries(added) };
}
