import { UserError } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { readConfig } from './config-file';
import { type Detected, detectChecks, packageOf } from './detect/detect';
import { toEntry, withUniqueNames } from './detect/entries';
import { fixTemplate } from './fix-template';
import { focusTemplate } from './focus-template';
import { Folder, tidyPath } from './folder';
import { parsePin } from './pins';
import { type Action, CONFIG_FILE, type Check, type Project } from './project';
import type { CheckEntry } from './schema';
import { defaultSetup } from './setup';
import { listTasks } from './task-file';
import { type TaskSource, resolveTask } from './tasks';

export interface LoadOptions {
  env?: NodeJS.ProcessEnv;
  /** The file being edited, absolute or relative to the workspace. Its package comes first. */
  activeFile?: string;
  pythonInterpreter?: string;
  tasks?: TaskSource;
}

/** From the config file; checks that it does not list are detected. Finding none is not an error. */
export async function loadProject(workspace: Workspace, options: LoadOptions = {}): Promise<Project> {
  const root = new Folder(workspace, '.');
  const { config, files } = await readConfig(workspace);
  const detected = config.checks ? [] : await detectChecks(root, await packageOf(root, options.activeFile), options);
  const entries = config.checks ?? (await defaultEntries(detected, root, options));
  const checks = await Promise.all(entries.map((entry) => toCheck(entry, root, options)));
  const actions = (config.actions ?? []).map(async (action): Promise<Action> => ({
    ...action,
    cwd: await existingFolder(root, action.cwd ?? '.', `action "${action.name}"`),
    writes: tidyGlobs(action.writes) ?? [],
  }));
  return {
    source: config.checks ? 'config' : 'detected',
    configFiles: files,
    checks,
    notInstalled: [...new Set(detected.flatMap(({ lacks }) => lacks ?? []))],
    actions: await Promise.all(actions),
    editable: tidyGlobs(config.editable),
    protected: tidyGlobs(config.protected) ?? [],
    exclude: tidyGlobs(config.exclude) ?? [],
    sensitive: tidyGlobs(config.sensitive),
    flaky: config.flaky ?? [],
    pinned: (config.pinned ?? []).map((pin) => parsePin(tidyPath(pin))),
    afterEdit: config.afterEdit,
    setup: (config.setup ?? (await defaultSetup([root, ...checks.map(({ cwd }) => root.at(cwd))]))) || undefined,
    budget: config.budget ?? {},
  };
}

async function defaultEntries(detected: Detected[], root: Folder, options: LoadOptions): Promise<CheckEntry[]> {
  const entries = detected.filter(({ optional }) => !optional).map(toEntry);
  const task = await defaultTestTask(root, options);
  return withUniqueNames(task ? [task, ...entries.filter(({ kind }) => kind !== 'test')] : entries);
}

/** Nobody asked for this task, so one that cannot be resolved gives way to detection. */
export async function defaultTestTask(root: Folder, options: LoadOptions): Promise<CheckEntry | undefined> {
  try {
    const task = (await listTasks(root.workspace)).find(({ group, isDefault }) => group === 'test' && isDefault);
    const entry = task && ({ name: 'test', kind: 'test', task: task.label } as const);
    return entry && (await toCheck(entry, root, options)) && entry;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export async function toCheck(entry: CheckEntry, root: Folder, options: LoadOptions): Promise<Check> {
  const { name, kind = 'test', timeoutSeconds, junit, lcov } = entry;
  const task = entry.task && (await resolveTask(entry.task, root, options.env ?? process.env, options.tasks));
  const step = task || { command: entry.command ?? '', cwd: '.', env: {} };
  if (task && entry.cwd && tidyPath(entry.cwd) !== task.cwd)
    throw new UserError(
      `${CONFIG_FILE}: the check "${name}" has a "cwd", but its task runs in ${task.cwd}. Remove "cwd".`,
    );
  const cwd = await existingFolder(root, entry.cwd ?? step.cwd, `check "${name}"`);
  const heldOut = tidyGlobs(entry.heldOut) ?? [];
  const focus = entry.focus ?? (kind === 'test' && (await focusTemplate(step.command, root.at(cwd))));
  const fix = entry.fix ?? (kind === 'lint' && (await fixTemplate(step.command, root.at(cwd))));
  return {
    name,
    kind,
    command: step.command,
    cwd,
    env: { ...step.env, ...entry.env },
    focus: focus || undefined,
    focusIsExplicit: !!entry.focus,
    fix: fix || undefined,
    timeoutSeconds,
    final: entry.when === 'final' || heldOut.length > 0,
    heldOut,
    junit,
    lcov,
    pathMap: Object.fromEntries(
      Object.entries(entry.pathMap ?? {}).map(([prefix, folder]) => [prefix, tidyPath(folder)]),
    ),
  };
}

async function existingFolder(root: Folder, typed: string, owner: string): Promise<string> {
  if (tidyPath(typed) === '.') return '.';
  const folder = await root.workspace.resolve(tidyPath(typed)).catch(() => undefined);
  if (folder !== undefined && (await root.workspace.stat(folder))?.kind === 'folder') return folder || '.';
  throw new UserError(
    `The ${owner} runs in "${typed}", which is not a folder of this workspace. Correct its "cwd" in ${CONFIG_FILE} or its task.`,
  );
}

/** A backslash before a letter or a `*` is a Windows separator; any other escapes a glob character. */
function tidyGlobs(globs: string[] | undefined): string[] | undefined {
  return globs?.map((glob) =>
    glob
      .trim()
      .replace(/\\(?=[\w*.])/g, '/')
      .replace(/^(\.\/)+(?=.)/, ''),
  );
}
