// The tasks in deno.json.
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { asLine } from '../../shell/shell';
import { operandIndexes, options, valuesOf } from '../../shell/words';
import type { Call, ScriptCall, ScriptRun } from '../call';
import type { Folder } from '../folder';

export const CONFIG_FILES = ['deno.json', 'deno.jsonc'];

interface Task {
  command: string;
  dependencies: string[];
}

type Config = Partial<Record<string, Record<string, unknown>>>;

const TAKES_VALUE = options('-[cf] --config --cwd --filter');

export async function readConfig(folder: Folder, names = CONFIG_FILES): Promise<Config> {
  const name = await folder.find(...names);
  return (name && (parse(await folder.text(name)) as Config | undefined)) || {};
}

/** Deno runs the scripts of a package.json too. */
export async function tasksOf(folder: Folder): Promise<Map<string, Task>> {
  const all = { ...(await readConfig(folder, ['package.json'])).scripts, ...(await readConfig(folder)).tasks };
  const strings = (value: unknown): string[] => [value].flat().filter((it) => typeof it === 'string');
  return new Map(
    Object.entries(all).map(([name, task]) => {
      const { command = task, dependencies } = (task ?? {}) as Record<string, unknown>;
      return [name, { command: strings(command)[0] ?? '', dependencies: strings(dependencies) }];
    }),
  );
}

export async function scriptsRunBy({ program, args, folder: start }: Call): Promise<ScriptRun[] | undefined> {
  const [first = -1, index = args.length] = operandIndexes(args, TAKES_VALUE);
  if (program !== 'deno' || args[first] !== 'task') return undefined;
  const folder = start.at(valuesOf(args.slice(0, index), options('--cwd'))[0] ?? '.');
  const [wanted = '', ...rest] = args.slice(index);
  const tasks = await tasksOf(start);
  const seen = new Set<string>();
  function runsOf(name: string, passed = ''): ScriptRun[] {
    const task = tasks.get(name);
    if (!task || seen.has(name)) return [];
    seen.add(name);
    const own = task.command ? [{ name, line: task.command + passed, folder }] : [];
    return [...task.dependencies.flatMap((it) => runsOf(it)), ...own];
  }
  const names = wanted.includes('*') ? [...tasks.keys()].filter((name) => picomatch.isMatch(name, wanted)) : [wanted];
  return names.flatMap((name) => runsOf(name, rest.length ? ` ${asLine(rest)}` : ''));
}

export async function scriptCalledBy(words: readonly string[], folder: Folder): Promise<ScriptCall | undefined> {
  const [, name = '', rest = ''] = /^deno task (?:-q |--quiet )?(\w[\w:.-]*)( .*)?$/.exec(words.join(' ')) ?? [];
  const task = name ? (await tasksOf(folder)).get(name) : undefined;
  if (!task?.command) return undefined;
  return {
    line: task.command + rest,
    prepared: task.dependencies.length > 0,
    withArguments: (command, more) => `${command} ${more}`,
    outside: (line) => line,
  };
}
