// Which scripts of which packages a call of npm, pnpm, Yarn, Bun or a task runner starts.
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { asLine } from '../../shell/shell';
import { options, operandIndexes, simpleCommands, valuesOf } from '../../shell/words';
import type { Call, ScriptRun } from '../call';
import type { Folder } from '../folder';
import { FOLDER_OPTION } from '../shared/calls';
import { tidyPath } from '../shared/paths';
import { readManifest, workspacePackages } from './npm';

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|nr)$/;
const MANAGER_VALUES = options(`-C --prefix --dir --cwd --filter -F --workspace --loglevel --reporter --include
  --exclude --from -j --jobs --workspace-concurrency -p --package`);
/** Every operand of these names scripts, of the one package or of all. */
const SCRIPT_RUNNER = /^(?:run-[sp]|npm-run-all2?|concurrently)$/;
const WORKSPACE_RUNNER = /^(?:turbo|nx|lerna)$/;
const KEYWORD = /^(?:run|run-script|workspaces|foreach|recursive)$/;
const EVERY_PACKAGE = options('workspaces recursive -r --recursive -ws --workspaces');

const afterDashes = (words: string[]): string[] => (words.includes('--') ? words.slice(words.indexOf('--') + 1) : []);
const beforeDashes = (words: string[]): string[] =>
  words.includes('--') ? words.slice(0, words.indexOf('--')) : words;

/** Undefined for any other program. A tool that a package manager runs is a script with no name. */
export async function scriptsRunBy({ program, args, folder }: Call): Promise<ScriptRun[] | undefined> {
  if (PACKAGE_MANAGER.test(program)) return runByManager(program, args, folder);
  if (program === 'node' && /^--run\b/.test(args[0] ?? ''))
    return scriptsIn([folder], valuesOf(args, /^--run$/), afterDashes(args));

  const operands = beforeDashes(args).flatMap(
    (word) => /^--targets?=(.*)/.exec(word)?.[1] ?? (word.startsWith('-') ? [] : word),
  );
  if (WORKSPACE_RUNNER.test(program)) {
    const names = await withPrerequisites(
      operands.flatMap((word) => word.split(',')),
      folder,
    );
    return scriptsIn(await workspacePackages(folder), names, afterDashes(args));
  }
  if (!SCRIPT_RUNNER.test(program)) return undefined;
  const runs = operands.map(async (operand) => {
    if (program === 'concurrently' && !/^\w+:/.test(operand)) return [{ name: '', line: operand, folder }];
    const [name = '', ...rest] = simpleCommands(operand.replace(/^(?:npm|pnpm|yarn|bun):/, ''))[0] ?? [];
    return scriptsIn(
      [folder],
      [name],
      rest.filter((word) => word !== '--'),
    );
  });
  return (await Promise.all(runs)).flat();
}

async function runByManager(manager: string, args: string[], start: Folder): Promise<ScriptRun[] | undefined> {
  // To pnpm, `-w` is a switch.
  const words = args.map((word) =>
    word === 'workspace' || (word === '-w' && manager === 'npm') ? '--workspace' : word,
  );
  const index = operandIndexes(words, MANAGER_VALUES).find((at) => !KEYWORD.test(words[at] ?? '')) ?? words.length;
  const [name = '', ...rest] = args.slice(index);
  const own = manager === 'npm' ? beforeDashes(words) : words.slice(0, index);
  const folders = await packagesNamed(own, start.at(valuesOf(own, FOLDER_OPTION)[0] ?? '.'));
  const tool = (toolWords: string[]): ScriptRun[] =>
    folders.map((folder) => ({ name: '', line: asLine(toolWords), folder }));

  if (/^(?:exec|dlx|x)$/.test(name)) return tool(['npx', ...rest]);
  if (manager === 'bun' && name === 'test' && !own.includes('run')) return undefined;
  const passed = manager === 'npm' ? afterDashes(rest) : rest.filter((word) => word !== '--');
  const runs = await scriptsIn(folders, [name === 't' ? 'test' : name], passed);
  if (runs.length || manager === 'npm') return runs;
  return manager === 'bun' && /\.(?:[cm]?[jt]sx?|sh)$/.test(name) ? undefined : tool([name, ...rest]);
}

/** A filter that is not plainly a pattern of names or folders stands for all of them. */
async function packagesNamed(words: string[], folder: Folder): Promise<Folder[]> {
  const filters = valuesOf(words, options('--filter -F --workspace'));
  if (!filters.length && !words.some((word) => EVERY_PACKAGE.test(word))) return [folder];
  const all = await workspacePackages(folder);
  const names = await Promise.all(all.map(async (it) => (await readManifest(it))?.name));
  const named = filters.map((filter) =>
    (filter.startsWith('!') ? [] : all).filter(
      (it, index) =>
        picomatch.isMatch(String(names[index]), filter || '.') ||
        picomatch.isMatch(it.path, folder.at(tidyPath(filter)).path),
    ),
  );
  return named.length && named.every((folders) => folders.length) ? named.flat() : all;
}

/** Turborepo runs first the tasks that one `dependsOn`. */
async function withPrerequisites(names: string[], folder: Folder): Promise<string[]> {
  type Tasks = Record<string, { dependsOn?: unknown } | null | undefined>;
  const config = parse(await folder.text('turbo.json', 'turbo.jsonc')) as
    { tasks?: Tasks; pipeline?: Tasks } | undefined;
  const all = new Set(names);
  for (const name of all) {
    const needs = [(config?.tasks ?? config?.pipeline)?.[name]?.dependsOn ?? []].flat();
    for (const need of needs) if (typeof need === 'string') all.add(need.replace(/^\^|.*#/, ''));
  }
  return [...[...all].filter((name) => !names.includes(name)), ...names];
}

function matcherOf(wanted: string): ((name: string) => boolean) | undefined {
  // pnpm takes a regular expression. One that repeats a group could take for ever, and stands for every script.
  const source = /^\/(.+)\/$/.exec(wanted)?.[1];
  if (source) {
    const isSimple =
      /^\^?(?:[\w:.-][*+]?|\((?:\?[:!])?[\w:|-]*\)){1,40}\$?$/.test(source) && source.split(/[*+]/).length < 4;
    return (name) => !isSimple || new RegExp(source).test(name);
  }
  const glob = wanted.includes('*') ? picomatch(wanted.replaceAll(':', '/')) : undefined;
  return glob && ((name) => glob(name.replaceAll(':', '/')));
}

/** The scripts that these names or patterns, such as `lint:*`, stand for, each between its pre and post scripts. */
async function scriptsIn(folders: Folder[], names: string[], args: string[]): Promise<ScriptRun[]> {
  const manifests = await Promise.all(folders.map(readManifest));
  return names.flatMap((wanted) => {
    const matches = matcherOf(wanted);
    return folders.flatMap((folder, index) => {
      const scripts = manifests[index]?.scripts ?? new Map<string, string>();
      const run = (name: string, rest = ''): ScriptRun[] =>
        scripts.has(name) ? [{ name, line: scripts.get(name) + rest, folder }] : [];
      return [...scripts.keys()]
        .filter((name) => name === wanted || matches?.(name))
        .flatMap((name) => [
          ...run(`pre${name}`),
          ...run(name, args.length ? ` ${asLine(args)}` : ''),
          ...run(`post${name}`),
        ]);
    });
  });
}
