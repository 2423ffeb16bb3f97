import { type Folder, rootAsItIsNow } from '../ecosystems/folder';
import { toolOf } from '../ecosystems/tools';
import type { CheckKind, CheckSummary } from '../events/checks';
import { UserError } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { callsOf } from './commands/calls';
import { detectIn, packageOf } from './detect/detect';
import type { Detected } from './detect/detected';
import { toEntry, withUniqueNames } from './detect/config-entries';
import { commandsInHouseRules } from './detect/house-rules';
import { rewriterIn } from './detect/read-only';
import { harmOf, isInstall } from './detect/rewriters';
import { type LoadOptions, buildsFor, defaultTestTask, survey, toCheck } from './load';
import type { Project } from './project';
import { summarizeCheck } from './project-summary';
import type { CheckEntry } from './schema';
import { TASKS_FILE, listTasks } from './task-file';

export interface Offer {
  /** An item for `checks` in the config file. */
  entry: CheckEntry;
  check: CheckSummary;
  /** True for what runs when there is no config. */
  picked: boolean;
}

type Draft = CheckEntry & { origin: string; picked: boolean };

/** All that could be a check: the active package's commands, the repository's, tasks, and what the house rules name. */
export async function offerChecks(workspace: Workspace, options: LoadOptions = {}): Promise<Offer[]> {
  const root = rootAsItIsNow(workspace);
  const active = await packageOf(root, options.activeFile);
  const testTask = (await defaultTestTask(root, options).catch(unusable))?.entry;
  const { found } = await survey(root, options);
  const detected = await buildsFor(found, testTask, root, options);
  // One that rewrites files is offered only with the warning that names it.
  for (const check of found) {
    const rewriter = check.optional && !check.leftOut && (await rewriterIn(check.command, root.at(check.cwd)));
    if (!rewriter || isInstall(rewriter) || harmOf(rewriter) === 'installs') detected.push(check);
  }
  const toDraft = (check: Detected): Draft => {
    const runs = detected.some(
      ({ command, cwd, optional }) => command === check.command && cwd === check.cwd && !optional,
    );
    const picked = runs && !(testTask && check.kind === 'test');
    return { ...toEntry(check), origin: check.origin, picked };
  };
  const drafts: Draft[] = [
    ...(active ? await detectIn(active, options) : []).map(toDraft),
    ...(testTask ? [{ ...testTask, origin: TASKS_FILE, picked: true }] : []),
    ...detected.map(toDraft),
    ...(await taskDrafts(workspace)),
    ...(await commandsInHouseRules(root)).map(({ kind, command, file }) => ({
      name: kind,
      kind,
      command,
      origin: file,
      picked: false,
    })),
  ];

  const keyOf = ({ command, task, cwd }: Draft): string => JSON.stringify([command, task, cwd]);
  const distinct = drafts.filter(
    (draft, index) => drafts.findIndex((other) => keyOf(other) === keyOf(draft)) === index,
  );
  // What runs keeps the name that it has in a run.
  const ranked = distinct.toSorted((a, b) => Number(b.picked) - Number(a.picked));
  const named = withUniqueNames(ranked);
  const offers = distinct.map(async (draft) => {
    const { origin, picked, ...entry } = named[ranked.indexOf(draft)]!;
    const check = await toCheck(entry, root, options, origin).catch(unusable);
    return check ? [{ entry, check: summarizeCheck(check), picked }] : [];
  });
  return (await Promise.all(offers)).flat();
}

/** The offers that the project's checks do not hold already. */
export async function offeredBeside(project: Project, workspace: Workspace, options?: LoadOptions): Promise<Offer[]> {
  const offers = (await offerChecks(workspace, options).catch(unusable)) ?? [];
  return offers.filter(({ check }) => !project.checks.some((own) => isSameCheck(own, check)));
}

type Runnable = Pick<CheckSummary, 'command' | 'cwd'>;

export const isSameCheck = (one: Runnable, other: Runnable): boolean =>
  one.command === other.command && one.cwd === other.cwd;

async function taskDrafts(workspace: Workspace): Promise<Draft[]> {
  const tasks = (await listTasks(workspace).catch(unusable)) ?? [];
  const drafts = tasks
    .filter(({ label }) => !/watch/i.test(label))
    .map(async ({ label, group }): Promise<Draft> => {
      return {
        name: label,
        kind: group === 'test' ? 'test' : await kindByLabel(label, rootAsItIsNow(workspace)),
        task: label,
        origin: TASKS_FILE,
        picked: false,
      };
    });
  return Promise.all(drafts);
}

/** A label often says what the task is for, or else is the name of its tool. */
async function kindByLabel(label: string, root: Folder): Promise<CheckKind> {
  if (/lint|format/i.test(label)) return 'lint';
  if (/type/i.test(label)) return 'typecheck';
  if (/test/i.test(label)) return 'test';
  const calls = await callsOf(label.toLowerCase().replace(/^run /, ''), root);
  return calls.map((call) => toolOf(call)?.kind).find(Boolean) ?? 'build';
}

function unusable(error: unknown): undefined {
  if (error instanceof UserError) return undefined;
  throw error;
}

/** The text of a new config file with these checks. */
export function configText(entries: readonly object[]): string {
  const oneLine = (entry: object): string =>
    Object.entries(entry)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`)
      .join(', ');
  return `{
  // A run is green when all of these pass. Hover over a key for its meaning; Ctrl+Space lists the others.
  "checks": [
${entries.map((entry) => `    { ${oneLine(entry)} },\n`).join('')}  ],

  // What the model may change. By default, all but tests, fixtures, manifests and tool config.
  // "editable": ["src/**"],

  // Files that the model always sees.
  // "pinned": ["docs/design.md"],

  // Runs on the changed files after each patch.
  // "afterEdit": "npm run format -- {files}",

  // "budget": { "iterations": 8, "minutes": 30, "costUsd": 2 },
}
`;
}
