import { stripComments } from 'jsonc-parser';
import * as z from 'zod/mini';
import type { Files } from '../ecosystems/files';
import { UserError } from '../events/errors';
import { decodeText } from '../patch/decode';
import { parseJsonc } from './jsonc';
import { validate } from './validate';

export const TASKS_FILE = '.vscode/tasks.json';

/** Nothing is wrong with the task, but it needs what only the editor or a person at it can give. */
export class EditorOnlyError extends UserError {}

const word = z.union([
  z.string(),
  z.object({ value: z.union([z.string(), z.array(z.string())]), quoting: z.optional(z.string()) }),
]);
const shell = z.object({ executable: z.optional(z.string()), args: z.optional(z.array(z.string())) });
const execution = z.partial(
  z.object({
    type: z.string(),
    command: z.union([word, z.array(z.string())]),
    args: z.array(word),
    options: z.partial(z.object({ cwd: z.string(), env: z.record(z.string(), z.string()), shell })),
  }),
);
const platforms = z.partial(z.object({ linux: execution, osx: execution, windows: execution }));
const npmTask = z.partial(z.object({ script: z.string(), path: z.string() }));
const dependency = z.union([z.string(), npmTask]);
const taskSchema = z.partial(
  z.object({
    ...execution.shape,
    ...platforms.shape,
    ...npmTask.shape,
    isBackground: z.boolean(),
    dependsOn: z.union([z.array(dependency), dependency]),
  }),
);

export type TaskWord = z.infer<typeof word>;
export type Task = z.infer<typeof taskSchema>;

export interface ListedTask {
  label: string;
  group?: string;
  isDefault: boolean;
  /** With the file's and the platform's settings applied. Only a task that is used has to be valid. */
  read(): Task;
}

interface Heading {
  label?: unknown;
  type?: unknown;
  script?: string;
  path?: string;
  group?: string | { kind?: string; isDefault?: unknown } | null;
}

export async function listTasks(workspace: Files): Promise<ListedTask[]> {
  const bytes = await workspace.read(TASKS_FILE);
  if (!bytes || !stripComments(decodeText(bytes)).trim()) return [];
  const json = parseJsonc(bytes, TASKS_FILE, { repeatedKeys: true });
  const { tasks = [] } = validate(z.object({ tasks: z.optional(z.array(z.looseObject({}))) }), json, TASKS_FILE);
  const labels = new Set<string>();
  return tasks.map((raw: Heading, index) => {
    const own = raw.label ?? (raw.type === 'npm' && npmLabel(raw));
    // A task without a label of its own must still be told from the others.
    const label = typeof own === 'string' && own.trim() && !labels.has(own) ? own : `task ${index + 1}`;
    labels.add(label);
    const group = typeof raw.group === 'string' ? { kind: raw.group } : raw.group;
    const read = (): Task => {
      const file = validate(z.partial(z.object({ ...execution.shape, ...platforms.shape })), json, TASKS_FILE);
      const task = validate(taskSchema, raw, `The task "${label}" in ${TASKS_FILE}`);
      const shared = { type: file.type, options: onThisPlatform(file).options };
      return overlay(shared, onThisPlatform(task));
    };
    return { label, group: group?.kind, isDefault: group?.isDefault === true, read };
  });
}

/** As VS Code's npm provider names a script's task. */
export function npmLabel({ script, path }: z.infer<typeof npmTask>): string {
  return `npm: ${script}${path ? ` - ${String(path).replace(/\/$/, '')}` : ''}`;
}

function onThisPlatform(task: Task): Task {
  const own = process.platform === 'win32' ? task.windows : process.platform === 'darwin' ? task.osx : task.linux;
  return overlay(task, own ?? {});
}

function overlay(under: Task, over: Task): Task {
  const env = { ...under.options?.env, ...over.options?.env };
  return { ...under, ...over, options: { ...under.options, ...over.options, env } };
}
