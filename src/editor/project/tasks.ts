import * as vscode from 'vscode';
import { quote } from '../../config/shell';
import type { TaskSource } from '../../config/tasks';

const SHELL = process.platform === 'win32' ? 'cmd' : 'sh';

/** What only the editor knows about tasks: those of providers such as npm, and the values of its settings. */
export function editorTasks(folder: vscode.WorkspaceFolder): TaskSource {
  let fetched: Thenable<vscode.Task[]> | undefined;
  return {
    async provided(label) {
      const tasks = await (fetched ??= vscode.tasks.fetchTasks());
      const execution = tasks.find((task) => belongsTo(task, folder) && hasLabel(task, label))?.execution;
      if (!(execution instanceof vscode.ShellExecution || execution instanceof vscode.ProcessExecution)) return;
      return { command: commandLine(execution), cwd: execution.options?.cwd, env: execution.options?.env };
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

function commandLine(execution: vscode.ShellExecution | vscode.ProcessExecution): string {
  if (execution instanceof vscode.ProcessExecution) return quoted([execution.process, ...execution.args]);
  return execution.commandLine ?? quoted([execution.command ?? '', ...(execution.args ?? [])]);
}

function quoted(words: (string | vscode.ShellQuotedString)[]): string {
  return words.map((word) => quote(typeof word === 'string' ? word : word.value, SHELL)).join(' ');
}
