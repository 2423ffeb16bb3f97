import { posix } from 'node:path';
import picomatch from 'picomatch';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { ScriptCall } from '../call';
import type { Folder } from '../folder';
import { isOnPath } from '../shared/on-path';
import { tidyPath } from '../shared/paths';

export type PackageManager = 'npm' | 'pnpm' | 'yarn' | 'bun';

export interface Manifest {
  scripts: Map<string, string>;
  [field: string]: unknown;
}

const LOCK_FILES = new Map<string, PackageManager>([
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['package-lock.json', 'npm'],
]);

/** Each runs an installed tool, and none downloads one. */
const RUN_TOOL: Record<PackageManager, string> = {
  npm: 'npx --no-install',
  pnpm: 'pnpm exec',
  yarn: 'yarn run',
  bun: 'bun run',
};

/** Undefined if there is no package.json, or it is not a JSON object. */
export async function readManifest(folder: Folder): Promise<Manifest | undefined> {
  const text = await folder.text('package.json');
  try {
    const json = JSON.parse(text) as { scripts?: Record<string, unknown> };
    const scripts = Object.entries(json.scripts ?? {}).filter(
      (pair): pair is [string, string] => typeof pair[1] === 'string',
    );
    return { ...json, scripts: new Map(scripts) };
  } catch {
    return undefined;
  }
}

/** By the nearest `packageManager` field or lock file. */
export async function packageManagerOf(folder: Folder): Promise<PackageManager> {
  for (const place of folder.lineage()) {
    const named = /^(npm|pnpm|yarn|bun)@/.exec(String((await readManifest(place))?.packageManager))?.[1];
    const manager = named ?? LOCK_FILES.get((await place.find(...LOCK_FILES.keys())) ?? '');
    if (manager) return manager as PackageManager;
  }
  return 'npm';
}

/** The globs of a JavaScript workspace's packages; those with `!` leave some out. */
export async function workspaceGlobs(root: Folder): Promise<string[]> {
  const list = /^packages:(.*(?:\n(?![a-zA-Z]).*)*)/m.exec(await root.text('pnpm-workspace.yaml'))?.[1];
  const fromPnpm = list?.replace(/#.*/g, '').match(/[!\w.*@][^\s,'"\]]*/g);
  const declared = (await readManifest(root))?.workspaces as { packages?: unknown } | undefined;
  const globs = fromPnpm ?? declared?.packages ?? declared;
  return Array.isArray(globs) ? globs.filter((glob) => typeof glob === 'string') : [];
}

/** The packages under `root` that its workspace declares, or all of them where it declares none. */
export async function workspacePackages(root: Folder): Promise<Folder[]> {
  const globs = (await workspaceGlobs(root)).filter(Boolean);
  const include = picomatch(globs.filter((glob) => !glob.startsWith('!')).map(tidyPath));
  const leaveOut = picomatch(globs.filter((glob) => /^!./.test(glob)).map((glob) => tidyPath(glob.slice(1))));
  return (await root.ownFiles())
    .filter((file) => file.endsWith('/package.json'))
    .map((file) => posix.dirname(file))
    .filter((folder) => !globs.length || (include(folder) && !leaveOut(folder)))
    .map((folder) => root.at(folder));
}

export function scriptCommand(manager: PackageManager, script: string): string {
  // `bun test` is Bun's own runner, not the script.
  return script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${quote(script, LOCAL_SHELL)}`;
}

/** `command` runs a script; `rest` goes to the end of that script. */
export function withArguments(command: string, rest: string): string {
  return /^npm /.test(command) && !/ --( |$)/.test(command) ? `${command} -- ${rest}` : `${command} ${rest}`;
}

export function toolCommand(manager: PackageManager, line: string): string {
  return `${RUN_TOOL[manager]} ${line}`;
}

/** The package script that these words run, if they run just one. */
export async function scriptCalledBy(words: readonly string[], folder: Folder): Promise<ScriptCall | undefined> {
  const call =
    /^(npm|pnpm|yarn|bun) (?:(?:-s|--silent) )?(run |run-script )?(\w[\w:.-]*)(?: (?:-s|--silent)\b)?( --(?= |$))?( .*)?$/;
  const [, manager, run, name = '', dashes, rest = ''] = call.exec(words.join(' ')) ?? [];
  if (!manager || (manager === 'bun' && !run) || (manager === 'npm' && rest && !dashes)) return undefined;
  const scripts = (await readManifest(folder))?.scripts;
  const script = scripts?.get(name);
  if (!scripts || !script) return undefined;
  return {
    line: script + rest,
    prepared: scripts.has(`pre${name}`),
    withArguments: (command, more) => (/^(npm|pnpm|yarn|bun) /.test(script) ? undefined : withArguments(command, more)),
    inPlace: (line) => (manager === 'npm' ? `npm exec --offline -c ${quote(line, LOCAL_SHELL)}` : undefined),
    outside: (line) => outsideScript(line, (tool) => toolCommand(manager as PackageManager, tool)),
  };
}

/** A line of a package script, made to run outside of one, where installed tools are not on PATH. */
export function outsideScript(line: string, launch: (line: string) => string): string {
  const [, variables = '', rest = ''] = /^((?:\w+=(?:'[^']*'|"[^"]*"|\S)* )*)(.*)$/s.exec(line) ?? [];
  return /^(echo|node|npx|npm|pnpm|yarn|bun|bunx|deno|php|composer|cargo|go|uv|poetry|python3?) |^\S*[\\/]/.test(rest)
    ? line
    : variables + launch(rest);
}

/** A script finds the package's own tools first, and then those on PATH. */
export async function asInScript(
  line: string,
  program: string,
  folder: Folder,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  let isOwn = !isOnPath(program, env);
  for (const place of folder.lineage()) {
    const manifest = await readManifest(place);
    isOwn ||= Object.hasOwn({ ...(manifest?.devDependencies as object) }, program);
    isOwn ||= (await place.at('node_modules/.bin').names()).includes(program);
  }
  const manager = await packageManagerOf(folder);
  return isOwn ? outsideScript(line, (rest) => toolCommand(manager, rest)) : line;
}
