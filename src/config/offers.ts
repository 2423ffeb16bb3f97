import { rootAsItIsNow } from '../ecosystems/folder';
import { UserError } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { type Detected, detectChecks, detectIn, packageOf } from './detect/detect';
import { toEntry, withUniqueNames } from './detect/entries';
import { commandsInHouseRules } from './detect/house-rules';
import { type LoadOptions, buildsFor, defaultTestTask, toCheck } from './load';
import type { CheckEntry } from './schema';
import { TASKS_FILE, listTasks } from './task-file';

export interface Offer {
  /** An item for `checks` in the config file. */
  entry: object;
  label: string;
  detail: string;
  /** True for what runs when there is no config. */
  picked: boolean;
}

type Draft = CheckEntry & { origin: string; picked: boolean };

/** All that could be a check: the active package's commands, the repository's, tasks, and what the house rules name. */
export async function offerChecks(workspace: Workspace, options: LoadOptions = {}): Promise<Offer[]> {
  const root = rootAsItIsNow(workspace);
  const active = await packageOf(root, options.activeFile);
  const testTask = (await defaultTestTask(root, options).catch(unusable))?.entry;
  const found = await detectChecks(root, active, options);
  const detected = [...(await buildsFor(found, testTask, root, options)), ...found];
  const toDraft = (check: Detected): Draft => {
    const runs = detected.some(
      ({ command, cwd, optional }) => command === check.command && cwd === check.cwd && !optional,
    );
    const picked = runs && !(testTask && check.kind === 'test');
    return { ...toEntry(check), origin: check.cwd === '.' ? 'detected' : `in ${check.cwd}`, picked };
  };
  const drafts: Draft[] = [
    ...(active ? await detectIn(active, options) : []).map(toDraft),
    ...(testTask ? [{ ...testTask, origin: 'the default test task', picked: true }] : []),
    ...detected.map(toDraft),
    ...(await taskDrafts(workspace)),
    ...(await commandsInHouseRules(root)).map(({ kind, command, file }) => ({
      name: kind,
      kind,
      command,
      origin: `named in ${file}`,
      picked: false,
    })),
  ];

  const keyOf = ({ command, task, cwd }: Draft): string => JSON.stringify([command, task, cwd]);
  const distinct = drafts.filter(
    (draft, index) => drafts.findIndex((other) => keyOf(other) === keyOf(draft)) === index,
  );
  const offers = withUniqueNames(distinct).map(async ({ origin, picked, ...entry }) => {
    const check = await toCheck(entry, root, options).catch(unusable);
    return check ? [{ entry, label: entry.name, detail: `${check.command} · ${origin}`, picked }] : [];
  });
  return (await Promise.all(offers)).flat();
}

async function taskDrafts(workspace: Workspace): Promise<Draft[]> {
  const tasks = (await listTasks(workspace).catch(unusable)) ?? [];
  return tasks.map(({ label, group }) => {
    const byLabel = /lint|format/i.test(label)
      ? 'lint'
      : /type|tsc|mypy/i.test(label)
        ? 'typecheck'
        : /test/i.test(label)
          ? 'test'
          : 'build';
    return {
      name: label,
      kind: group === 'test' ? 'test' : byLabel,
      task: label,
      origin: `a task in ${TASKS_FILE}`,
      picked: false,
    };
  });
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
  // "afterEdit": "npx prettier --write {files}",

  // "budget": { "iterations": 8, "minutes": 30, "costUsd": 2 },
}
`;
}
