import * as vscode from 'vscode';
import { loadProject } from '../../config/load';
import { describeLeftOut, type Project } from '../../config/project';
import { openWorkspace } from '../../workspace/disk';
import type { Folders } from './folders';
import { editorTasks } from './tasks';

export function whyNoChecks({ leftOut = [] }: Project): string {
  const none = 'No tests, lint or type checks were found in this folder. Say which commands to run.';
  return [none, ...leftOut.map(describeLeftOut)].join(' ');
}

interface PythonExtension {
  environments: { getActiveEnvironmentPath(resource: vscode.Uri): { path: string } };
}

export async function openProject(folders: Folders, folder: vscode.WorkspaceFolder): Promise<Project> {
  return loadProject(await openWorkspace(folder.uri.fsPath), editorHints(folders, folder));
}

/** What the editor knows that helps to find a project's checks. */
export function editorHints(folders: Folders, folder: vscode.WorkspaceFolder): Parameters<typeof loadProject>[1] {
  return {
    env: process.env,
    activeFile: folders.activeFileIn(folder),
    pythonInterpreter: pythonInterpreter(folder),
    tasks: editorTasks(folder),
  };
}

/** The Python extension wakes by itself in a Python project, so it is never started from here. */
function pythonInterpreter(folder: vscode.WorkspaceFolder): string | undefined {
  const python = vscode.extensions.getExtension<PythonExtension>('ms-python.python');
  const chosen = python?.isActive ? python.exports.environments.getActiveEnvironmentPath(folder.uri).path : undefined;
  // A bare "python" is its answer when nothing has been selected.
  return chosen === 'python' ? undefined : chosen;
}
