import * as vscode from 'vscode';
import type { Task } from '../../config/task-file';
import type { TaskSource } from '../../config/tasks';

const PLATFORM = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';

/** What only the editor knows about tasks: those of providers such as npm, and the values of its settings. */
export function editorTasks(folder: vscode.WorkspaceFolder): TaskSource {
  let fetched: Thenable<vscode.Task[]> | undefined;
  return {
    async provided(label) {
      const tasks = await (fetched ??= vscode.tasks.fetchTasks());
      const execution = tasks.find((task) => belongsTo(task, folder) && hasLabel(task, label))?.execution;
      if (!(execution instanceof vscode.ShellExecution || execution instanceof vscode.ProcessExecution)) return;
      return toTask(execution);
    },
    shell() {
      const profile = vscode.workspace
        .getConfiguration('terminal.integrated.automationProfile')
        .get<{ path?: unknown; args?: string | string[] } | null>(PLATFORM);
      if (typeof profile?.path === 'string') return { executable: profile.path, args: [profile.args ?? []].flat() };
      return vscode.env.shell ? { executable: vscode.env.shell } : undefined;
    },
    variable(name) {
      if (!name.startsWith('config:')) return undefined;
      const value = vscode.workspace.getConfiguration(undefined, folder).get(name.slice('config:'.length));
      return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
    },
  };
}

function belongsTo({ scope }: vscode.Task, folder: vscode.WorkspaceFolder): boolean {
  return typeof scope !== 'object' || scope.index === folder.index;
}

function hasLabel({ source, name }: vscode.Task, label: string): boolean {
  return label === name || label === `${source}: ${name}`;
}

function toTask(execution: vscode.ShellExecution | vscode.ProcessExecution): Task {
  const { cwd, env } = execution.options ?? {};
  if (execution instanceof vscode.ProcessExecution)
    return { type: 'process', command: execution.process, args: execution.args, options: { cwd, env } };
  const { executable, shellArgs } = execution.options ?? {};
  const options = { cwd, env, ...(executable && { shell: { executable, args: shellArgs } }) };
  if (execution.commandLine) return { type: 'shell', command: execution.commandLine, options };
  const [command, ...args] = [execution.command ?? '', ...(execution.args ?? [])].map((word) => ({
    value: typeof word === 'string' ? word : word.value,
  }));
  return { type: 'shell', command, args, options };
}
