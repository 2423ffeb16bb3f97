import type { Ecosystem } from '../ecosystem';
import type { Folder } from '../folder';
import { fieldsOf, itemsOf, readYaml, stringsOf } from '../shared/data-files';
import { checksAmong, linesOf, type Recipe } from '../shared/recipes';

const FILES = ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml', 'Taskfile.dist.yml'];

async function tasksIn(folder: Folder): Promise<Map<string, Recipe>> {
  const tasks = Object.entries(fieldsOf((await readYaml(folder, ...FILES)).tasks)).map(([name, given]) => {
    // A task may be only its command, or a list of them.
    const { deps, dir, cmds, cmd } = fieldsOf(given);
    const steps = itemsOf(cmds ?? cmd ?? given);
    const lines = steps.flatMap((step) => stringsOf(fieldsOf(step).cmd ?? step));
    const recipe = {
      needs: [
        ...itemsOf(deps).flatMap((need) => stringsOf(fieldsOf(need).task ?? need)),
        ...steps.flatMap((step) => stringsOf(fieldsOf(step).task)),
      ],
      lines: lines
        .map((line) => (typeof dir === 'string' ? `cd ${dir} && ${line}` : line))
        .map((line) => line.replace(/\{\{\s*\.CLI_ARGS\s*\}\}/g, '').replace(/\{\{.*?\}\}/g, '$$_')),
    };
    return [name, recipe] as const;
  });
  return new Map(tasks);
}

export const task: Ecosystem = {
  name: 'task',
  markers: FILES,
  // Without --force, a task whose sources have not changed is called up to date.
  detect: async (folder) => checksAmong(await tasksIn(folder), 'task --force'),
  isFallback: true,
  paths: { config: [/taskfile(?:\.\w+)?\.ya?ml/], outputFolders: [/\.task/] },
  commands: {
    async recipesRunBy({ program, args, folder }) {
      const name = program === 'task' && (await folder.find(...FILES));
      if (!name) return undefined;
      const lines = linesOf(await tasksIn(folder), args.length ? args : ['default']);
      return { file: await folder.locate(name), folder, lines };
    },
  },
};
