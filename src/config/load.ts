import { type Folder, rootAsItIsNow } from '../ecosystems/folder';
import { isOnPath } from '../ecosystems/shared/on-path';
import { tidyPath } from '../ecosystems/shared/paths';
import type { LeftOut } from '../events/checks';
import { UserError } from '../events/errors';
import { groupBy } from '../events/group-by';
import { listOf } from '../events/wording';
import type { Workspace } from '../workspace/workspace';
import { detectBuilds, withBuildsInTime } from './build/build-checks';
import { callsOf } from './commands/calls';
import { readConfig } from './config-file';
import { unmeasuredFloors } from './detect/coverage-floor';
import { detectChecks, packageOf } from './detect/detect';
import { withEachLinterOnce } from './detect/once';
import type { Detected } from './detect/detected';
import { toEntry, withUniqueNames } from './detect/config-entries';
import { withCi } from './ci/with-ci';
import { forRewriting, rewriterIn } from './detect/read-only';
import { uncoveredTests } from './detect/uncovered';
import { fixTemplate } from './fix-template';
import { focusTemplate } from './focus-template';
import { parsePin } from './pins';
import { type Action, CONFIG_FILE, type Check, type Project } from './project';
import type { CheckEntry } from './schema';
import { defaultSetup } from './setup';
import { EditorOnlyError, TASKS_FILE, listTasks } from './task-file';
import { type TaskSource, resolveTask } from './tasks';

export interface LoadOptions {
  env?: NodeJS.ProcessEnv;
  /** The file being edited, absolute or relative to the workspace. Its package comes first. */
  activeFile?: string;
  pythonInterpreter?: string;
  tasks?: TaskSource;
}

const MOST_ALIKE = 3;
const OTHER_SHELL = /^(?:pwsh|powershell|zsh|fish)$/;

type Placed = CheckEntry & Pick<Detected, 'origin' | 'asInCi'>;

interface Checks {
  checks: Check[];
  leftOut: LeftOut[];
}

/** From the config file; checks that it does not list are detected. Finding none is not an error. */
export async function loadProject(workspace: Workspace, options: LoadOptions = {}): Promise<Project> {
  const root = rootAsItIsNow(workspace);
  const { config, files } = await readConfig(workspace);
  const { checks, leftOut } = config.checks ? await listed(config.checks, root, options) : await detect(root, options);
  const actions = (config.actions ?? []).map(async (action): Promise<Action> => ({
    ...action,
    cwd: await existingFolder(root, action.cwd ?? '.', `action "${action.name}"`),
    writes: tidyGlobs(action.writes) ?? [],
  }));
  return {
    source: config.checks ? 'config' : 'detected',
    configFiles: files,
    checks,
    leftOut,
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

async function listed(entries: CheckEntry[], root: Folder, options: LoadOptions): Promise<Checks> {
  const own = await Promise.all(entries.map((entry) => toCheck(entry, root, options)));
  const checks = await withBuildsInTime(own, root);
  const ci = await withCi(checks, root, options, { isFixed: true });
  return { checks, leftOut: [...(await ci.leftOut()), ...(await uncoveredTests(checks, root))] };
}

/** All that could be a check without a config, and what of CI's is not run. */
export async function survey(root: Folder, options: LoadOptions): ReturnType<typeof withCi> {
  const detected = await detectChecks(root, await packageOf(root, options.activeFile), options);
  const { found, leftOut } = await withCi(detected, root, options);
  // A default test task takes the place of the test scripts, and so of the linters in them.
  const hasTask = (await listTasks(root.workspace).catch(() => [])).some(isDefaultTest);
  return { found: hasTask ? found : await withEachLinterOnce(found, root, options), leftOut };
}

/** What runs when the config lists no checks. */
async function detect(root: Folder, options: LoadOptions): Promise<Checks> {
  const { found: detected, leftOut: ofCi } = await survey(root, options);
  const task = await defaultTestTask(root, options);
  const wanted = task.entry ? detected.filter(({ kind }) => kind !== 'test') : detected;
  const builds = await buildsFor(detected, task.entry, root, options);
  const toEntries = (found: Detected[]): Placed[] =>
    found.flatMap((check) => (check.optional ? [] : { ...toEntry(check), origin: check.origin, asInCi: check.asInCi }));
  const ofTask: Placed[] = task.entry ? [{ ...task.entry, origin: TASKS_FILE }] : [];
  const entries = withUniqueNames([...toEntries(builds), ...ofTask, ...toEntries(wanted)]);
  const checks = await Promise.all(
    entries.map(async ({ asInCi, ...entry }) => ({
      ...(await toCheck(entry, root, options, entry.origin)),
      ...(asInCi && { asInCi }),
    })),
  );
  const hasTests = checks.some(({ kind }) => kind === 'test');
  const leftOut = [{ ...task, kind: hasTests ? undefined : 'test' }, ...builds, ...wanted].flatMap(
    ({ leftOut, kind }) => {
      if (!leftOut || kind !== 'test') return leftOut ?? [];
      // Only other tests can make up for those that are left out.
      return { ...leftOut, isTests: !hasTests || (leftOut.isTests ?? true) };
    },
  );
  const uncovered = [
    ...(await unmeasuredFloors(wanted, root)),
    ...(await uncoveredTests(task.entry ? checks : wanted, root)),
  ];
  const all = [...joinedByReason(leftOut), ...(await ofCi(builds)), ...uncovered];
  return {
    checks: checks.map((check) => (check.junit ? { ...check, junitIsDetected: true } : check)),
    leftOut: [...new Map(all.map((it) => [it.what + it.reason, it])).values()],
  };
}

/** A solution may have dozens of projects whose tests are left out for one reason. */
function joinedByReason(all: readonly LeftOut[]): LeftOut[] {
  return [...groupBy(all, ({ reason, isTests }) => `${isTests} ${reason}`).values()].flatMap((same) => {
    const places = same.map(({ what }) => what.replace(/^the tests of /, ''));
    const isMany = same.length > MOST_ALIKE && same.every(({ what }, index) => what !== places[index]);
    return isMany ? { ...same[0]!, what: `the tests of ${listOf(places, MOST_ALIKE)}` } : same;
  });
}

/** The builds that the default test task needs, or else the detected tests. */
export async function buildsFor(
  detected: Detected[],
  task: CheckEntry | undefined,
  root: Folder,
  options: LoadOptions,
): Promise<Detected[]> {
  const tests = task
    ? [await toCheck(task, root, options)]
    : detected.filter(({ kind, optional }) => kind === 'test' && !optional);
  const isBuiltInCi = detected.some(
    ({ kind, optional, followsBuild }) =>
      followsBuild && !optional && (kind === 'typecheck' || (kind === 'test' && !task)),
  );
  return detectBuilds(tests, root, options, isBuiltInCi);
}

const isDefaultTest = (task: { group?: string; isDefault?: boolean }): boolean =>
  task.group === 'test' && !!task.isDefault;

/** A task that only the editor can run gives way to detection. A broken one is an error, lest other checks pass for it. */
export async function defaultTestTask(
  root: Folder,
  options: LoadOptions,
): Promise<{ entry?: CheckEntry; leftOut?: LeftOut }> {
  const task = (await listTasks(root.workspace)).find(isDefaultTest);
  if (!task) return {};
  const entry = { name: 'test', kind: 'test', task: task.label } as const;
  const what = `the default test task in ${TASKS_FILE}`;
  try {
    const { command, cwd } = await toCheck(entry, root, options);
    const shell = (await callsOf(command, root.at(cwd))).find(({ word }) => OTHER_SHELL.test(word))?.word;
    if (shell && !isOnPath(shell, options.env ?? process.env))
      return { leftOut: { what, reason: `It needs ${shell}, which is not installed.` } };
    const rewriter = await rewriterIn(command, root.at(cwd));
    return rewriter ? { leftOut: forRewriting(what, rewriter) } : { entry };
  } catch (error) {
    if (error instanceof EditorOnlyError) return { leftOut: { what, reason: error.message } };
    throw error instanceof UserError ? new UserError(`Cannot run ${what}. ${error.message}`) : error;
  }
}

export async function toCheck(
  entry: CheckEntry,
  root: Folder,
  options: LoadOptions,
  origin = CONFIG_FILE,
): Promise<Check> {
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
    origin,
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
