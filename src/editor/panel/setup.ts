import * as vscode from 'vscode';
import { resolveBudget } from '../../config/budget';
import { offeredBeside } from '../../config/offers';
import type { Project } from '../../config/project';
import { summarizeChecks } from '../../config/project-summary';
import type { Settings } from '../../config/settings';
import { inspectPins } from '../../context/pins';
import { messageOf } from '../../events/errors';
import type { Pin } from '../../events/messages';
import type { PanelSetup } from '../../events/panel';
import { listRuns } from '../../history/runs';
import { modelName } from '../../model/open';
import { openWorkspace } from '../../workspace/disk';
import { readerAsTyped } from '../pins/as-typed';
import { idOf, type Pins } from '../pins/pins';
import { NO_FOLDER, UNTRUSTED, labelOf, type Folders } from '../project/folders';
import { editorHints, openProject, whyNoChecks } from '../project/open-project';
import { readSettings } from '../settings';

/** What is left standing beside a problem that kept the real values from being read. */
const UNKNOWN: Omit<PanelSetup, 'folders'> = {
  checks: [],
  offered: [],
  notChecked: [],
  pins: [],
  model: 'no model chosen',
  backend: 'local',
  approval: 'ask',
  rehearse: false,
  review: true,
  budget: { iterations: 0, minutes: 0, costUsd: 0 },
  history: [],
};

/** All that the panel shows around a run. Nothing in the workspace is read unless it is trusted. */
export async function describeSetup(folders: Folders, pins: Pins): Promise<PanelSetup> {
  const folder = folders.current;
  let setup: PanelSetup = {
    ...UNKNOWN,
    folders: vscode.workspace.workspaceFolders?.map(labelOf) ?? [],
    folder: folder && labelOf(folder),
  };
  try {
    const settings = await readSettings();
    const { backend, approval, rehearse, review } = settings;
    setup = { ...setup, model: modelName(settings), backend, approval, rehearse, review };
    if (!folder) return { ...setup, problem: { kind: 'no-folder', text: NO_FOLDER } };
    if (!vscode.workspace.isTrusted) return { ...setup, problem: { kind: 'untrusted', text: UNTRUSTED } };
    setup.history = await listRuns(folder.uri.fsPath, process.env);
    const project = await openProject(folders, folder);
    const offers = await offeredBeside(project, await openWorkspace(folder.uri.fsPath), editorHints(folders, folder));
    return {
      ...setup,
      problem: project.checks.length ? undefined : { kind: 'no-checks', text: whyNoChecks(project) },
      checks: summarizeChecks(project),
      offered: offers.map(({ check }) => check),
      notChecked: project.leftOut ?? [],
      pins: await describePins(folder.uri, pins.of(folder.uri), project, settings),
      budget: resolveBudget(project, settings),
    };
  } catch (error) {
    return { ...setup, problem: { kind: 'bad-config', text: messageOf(error) } };
  }
}

async function describePins(
  folder: vscode.Uri,
  own: Pin[],
  project: Project,
  settings: Settings,
): Promise<PanelSetup['pins']> {
  const all = [...project.pinned, ...own.filter((pin) => !project.pinned.some((other) => idOf(pin) === idOf(other)))];
  const states = await inspectPins(all, await readerAsTyped(folder, project, settings));
  return states.map((state, index) => ({ ...state, id: idOf(all[index]!), fromConfig: index < project.pinned.length }));
}
