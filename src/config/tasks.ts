import path from 'node:path';
import type { Folder } from '../ecosystems/folder';
import { ECOSYSTEMS } from '../ecosystems/index';
import { UserError } from '../events/errors';
import { LOCAL_SHELL, quote } from '../shell/shell';
import { type TaskVariables, expand, taskCommand } from './task-command';
import { EditorOnlyError, TASKS_FILE, type Task, listTasks, npmLabel } from './task-file';
import { type TaskShell, usualShell } from './task-shell';
import { nearest } from './validate';

/** The editor's tasks of type `npm` are the scripts of this manifest. */
const NPM = ECOSYSTEMS.find(({ packages }) => packages?.manifest === 'package.json')!.packages!;

/** What only the editor knows: the tasks of providers, and variables such as `config:name`. */
export interface TaskSource {
  provided(label: string): Promise<Pick<Task, 'type' | 'command' | 'args' | 'options'> | undefined>;
  /** The shell that the editor's settings give to tasks. */
  shell?(): TaskShell | undefined;
  /** `name` is what stands between `${` and `}`. */
  variable(name: string): string | undefined;
}

export interface Step {
  command: string;
  /** Relative to the workspace. */
  cwd: string;
  env: Record<string, string>;
}

/** A task as one command line, with what it depends on run before it, in order and once each. */
export async function resolveTask(
  label: string,
  root: Folder,
  env: NodeJS.ProcessEnv,
  source?: TaskSource,
): Promise<Step> {
  const listed = await listTasks(root.workspace);
  const done = new Set<string>();
  const shell = source?.shell?.() ?? usualShell(env);

  async function stepsOf(label: string, chain: string[]): Promise<Step[]> {
    if (chain.includes(label))
      throw new UserError(`The task "${label}" depends on itself. Correct "dependsOn" in ${TASKS_FILE}.`);
    if (done.has(label)) return [];
    done.add(label);
    const [, script, folder] = /^npm: (.+?)(?: - (.+))?$/.exec(label) ?? [];
    const task = listed.find((task) => task.label === label)?.read() ?? {
      type: script ? 'npm' : 'provided',
      script,
      path: folder,
    };
    if (task.isBackground)
      throw new EditorOnlyError(
        `The task "${label}" runs in the background and never ends. Use a task that runs once.`,
      );
    const steps: Step[] = [];
    for (const before of [task.dependsOn ?? []].flat())
      steps.push(...(await stepsOf(typeof before === 'string' ? before : npmLabel(before), [...chain, label])));
    const isCompound = !task.command && task.dependsOn && ['shell', 'process', undefined].includes(task.type);
    if (isCompound) return steps;

    const fromEditor = (name: string): string | undefined => source?.variable(name);
    const variables = { label, root: root.workspace.root, env, shell, fromEditor };
    const own =
      (await ownStep(task, root, variables)) ?? (await ownStep((await source?.provided(label)) ?? {}, root, variables));
    if (own && !own.command) throw runsNothing(label);
    if (own) return [...steps, own];
    const labels = listed.map(({ label }) => label);
    throw await explainMissing(label, task, root, labels, source);
  }

  const steps = await stepsOf(label, []);
  const last = steps.at(-1);
  if (!last) throw runsNothing(label);
  if (steps.length === 1) return last;
  return { command: steps.map((step) => enclosed(step, root.at(last.cwd))).join(' && '), cwd: last.cwd, env: {} };
}

async function ownStep(task: Task, root: Folder, variables: TaskVariables): Promise<Step | undefined> {
  const runsItself = task.command && ['shell', 'process', undefined].includes(task.type);
  if (!runsItself && task.type !== 'npm') return undefined;
  const cwd = await folderOf(task.options?.cwd ?? task.path, root, variables);
  const env = expandAll(task.options?.env, variables);
  if (runsItself) return { command: taskCommand(task, path.join(variables.root, cwd), variables), cwd, env };
  if (!task.script || !(await NPM.scriptsIn(root.at(cwd)))?.has(task.script)) return undefined;
  return { command: await NPM.scriptCommand(task.script, root.at(cwd)), cwd, env };
}

async function folderOf(typed: string | undefined, root: Folder, variables: TaskVariables): Promise<string> {
  const folder = expand(typed || '.', variables);
  const resolved = await root.workspace.resolve(folder).catch(() => {
    throw new UserError(
      `The task "${variables.label}" runs in ${folder}, outside the workspace. Open a folder that holds both.`,
    );
  });
  return resolved || '.';
}

function expandAll(env: Record<string, string> | undefined, variables: TaskVariables): Record<string, string> {
  return Object.fromEntries(Object.entries(env ?? {}).map(([name, value]) => [name, expand(value, variables)]));
}

/** A step of a chain that runs in `from`. Its folder and variables do not reach the next one. */
function enclosed({ command, cwd, env }: Step, from: Folder): string {
  const way = from.pathTo(cwd);
  const set = ([name, value]: [string, string]): string =>
    LOCAL_SHELL === 'sh' ? `export ${quote(name, 'sh')}=${quote(value, 'sh')}` : `set "${name}=${value}"`;
  const prelude = [
    ...(way === '.' ? [] : [`cd ${quote(`.${path.sep}${path.normalize(way)}`, LOCAL_SHELL)}`]),
    ...Object.entries(env).map(set),
  ];
  const hasSyntax = /[;|&\n]|^cd\b/.test(command);
  if (!prelude.length && !hasSyntax) return command;
  const line = [...prelude, hasSyntax && prelude.length ? `(${command})` : command].join(' && ');
  // cmd's brackets start no new shell.
  return LOCAL_SHELL === 'sh' ? `( ${line} )` : `cmd /d /s /c ${`"${line}"`.replace(/[&|<>()^"]/g, '^$&')}`;
}

const runsNothing = (label: string): UserError =>
  new UserError(`The task "${label}" runs nothing. Give it a command in ${TASKS_FILE}.`);

async function explainMissing(
  label: string,
  task: Task,
  root: Folder,
  labels: string[],
  source?: TaskSource,
): Promise<UserError> {
  if (task.type === 'npm')
    return new UserError(
      `The task "${label}" needs a script "${task.script}" in ${root.at(`${task.path ?? '.'}/package.json`).path}. Add it, or correct the label.`,
    );
  if (!labels.includes(label)) {
    const scripts = [...((await NPM.scriptsIn(root))?.keys() ?? [])];
    const guess = nearest(label, [...labels, ...scripts.map((script) => npmLabel({ script }))]);
    const elsewhere = source
      ? ''
      : ' The tasks of other extensions work only in VS Code; here, give the check a "command".';
    // Providers name their tasks as in "provider: task".
    return new (!source && label.includes(': ') ? EditorOnlyError : UserError)(
      `There is no task "${label}" in ${TASKS_FILE} or package.json. ${guess ? `Did you mean "${guess}"?` : 'Check the label.'}${elsewhere}`,
    );
  }
  if (['shell', 'process', undefined].includes(task.type)) return runsNothing(label);
  const why = source ? 'no extension gives a command line for it' : 'only VS Code can resolve that';
  return new EditorOnlyError(
    `The task "${label}" is of type "${task.type}", and ${why}. Give the check a "command" instead.`,
  );
}
