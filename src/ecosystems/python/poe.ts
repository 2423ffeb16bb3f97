// The tasks of Poe the Poet, which a pyproject.toml holds.
import type { Commands } from '../call';
import { fieldsOf, itemsOf, stringsOf, valueAt } from '../shared/data-files';
import { toolTable } from './pyproject';

export const poeTasks: Commands['recipesRunBy'] = async ({ program, args, folder }) => {
  if (program !== 'poe') return undefined;
  const tasks = fieldsOf(valueAt(await toolTable(folder, 'poe'), 'tasks'));
  const [name = ''] = args.filter((word) => !word.startsWith('-'));
  if (!Object.hasOwn(tasks, name)) return undefined;
  return { file: await folder.locate('pyproject.toml'), folder, lines: linesOf(tasks[name]) };
};

/** Another task is started through poe, and so is followed in its turn. */
function linesOf(task: unknown): string[] {
  if (typeof task === 'string') return [task];
  const { cmd, shell, ref, script, deps, sequence = Array.isArray(task) ? task : [] } = fieldsOf(task);
  const parts = itemsOf(sequence).flatMap((part) => linesOf(typeof part === 'string' ? { ref: part } : part));
  const others = stringsOf([deps, ref]).map((name) => `poe ${name}`);
  return [...others, ...parts, ...stringsOf([cmd, shell]), ...stringsOf(script).map((name) => `python ${name}`)];
}
