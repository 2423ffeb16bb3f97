// The tasks that a pyproject.toml holds for Poe the Poet, Hatch or PDM.
import { asLine } from '../../shell/shell';
import type { Call, Commands } from '../call';
import { fieldsOf, itemsOf, stringsOf, valueAt } from '../shared/data-files';
import { toolTable } from './pyproject';

export const tasksRunBy: Commands['recipesRunBy'] = async (call) => {
  const lines = await linesRunBy(call);
  return lines && { file: await call.folder.locate('pyproject.toml'), folder: call.folder, lines };
};

async function linesRunBy({ program, args, folder }: Call): Promise<string[] | undefined> {
  if (program !== 'poe' && !(/^(?:hatch|pdm)$/.test(program) && args[0] === 'run')) return undefined;
  const table = await toolTable(folder, program);
  const start = args.findIndex((word, index) => /^[^-+]/.test(word) && (index > 0 || program === 'poe'));
  const [name = '', ...rest] = start < 0 ? [] : args.slice(start);
  if (program === 'hatch') return linesOfHatch(table, name, rest);
  const task = valueAt(table, program === 'poe' ? 'tasks' : 'scripts', name);
  if (!task || program === 'poe') return task ? linesOfPoe(task) : undefined;
  const { cmd = task, shell, composite } = fieldsOf(task);
  const own = Array.isArray(cmd) ? asLine(stringsOf(cmd)) : cmd;
  return [...stringsOf([own, shell]), ...stringsOf(composite).map((line) => `pdm run ${line}`)].map(
    withArguments(rest),
  );
}

/** A name may lead with its environment, and a line of a script may be another script. */
function linesOfHatch(table: unknown, given: string, rest: string[]): string[] | undefined {
  const [name = '', environment = 'default'] = given.split(':').reverse();
  const scriptOf = (script: string): unknown =>
    valueAt(table, 'envs', environment, 'scripts', script) ?? valueAt(table, 'envs', 'default', 'scripts', script);
  if (!scriptOf(name)) return name === given ? undefined : [asLine([name, ...rest])];
  const lines = stringsOf(scriptOf(name)).filter((line) => !line.startsWith('- '));
  const isScript = (line: string): boolean => !line.startsWith(`${name} `) && !!scriptOf(line.split(' ')[0]!);
  return lines.map((line) => (isScript(line) ? `hatch run ${environment}:${line}` : line)).map(withArguments(rest));
}

const withArguments =
  (given: string[]) =>
  (line: string): string =>
    line.replace(/\{args(?::([^}]*))?\}/g, (_, usual: string = '') => asLine(given) || usual);

/** Another task is started through poe, and so is followed in its turn. */
function linesOfPoe(task: unknown): string[] {
  if (typeof task === 'string') return [task];
  const { cmd, shell, ref, script, deps, sequence = Array.isArray(task) ? task : [] } = fieldsOf(task);
  const parts = itemsOf(sequence).flatMap((part) => linesOfPoe(typeof part === 'string' ? { ref: part } : part));
  const others = stringsOf([deps, ref]).map((name) => `poe ${name}`);
  return [...others, ...parts, ...stringsOf([cmd, shell]), ...stringsOf(script).map((name) => `python ${name}`)];
}
