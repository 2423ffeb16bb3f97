import type * as vscode from 'vscode';
import { Obstacle } from '../messages';
import type { ApiKeys } from '../model/api-keys';
import { provideModel } from '../model/provide-model';
import { commandId } from '../names';
import type { Pins } from '../pins/pins';
import type { Folders } from '../project/folders';
import { openProject, whyNoChecks } from '../project/open-project';
import type { Reviewer } from '../review/reviewer';
import { readSettings } from '../settings';
import type { PrepareHost } from './controller';
import { consentToMachine } from './machines';
import type { Questions } from './questions';
import { offerToSave, saveBeforeWriting } from './unsaved';

interface Parts {
  context: vscode.ExtensionContext;
  folders: Folders;
  pins: Pins;
  keys: ApiKeys;
  reviewer: Reviewer;
  questions: Questions;
}

const ABOUT_TO_PATCH = 'A patch is about to change it on disk. If you save, the model starts from your version.';
const CONFIGURE = { title: 'Configure Checks', command: commandId('configureChecks') };

/** The editor's side of a run: all that the engine asks of its front end. */
export function editorHost({ context, folders, pins, keys, reviewer, questions }: Parts): PrepareHost {
  return async (folder, stopped) => {
    // The config may be among the unsaved files.
    await offerToSave(folder.uri);
    const [settings, project] = await Promise.all([readSettings(), openProject(folders, folder)]);
    if (!project.checks.length) throw new Obstacle(whyNoChecks(project), CONFIGURE);
    return {
      settings,
      env: process.env,
      installFolder: context.asAbsolutePath('dist'),
      approver: {
        review: (proposal, signal) => reviewer.review(folder.uri, proposal, signal),
        ask: (question, signal) => questions.ask(question, signal),
      },
      loadProject: () => Promise.resolve(project),
      openModel: (chosen) => provideModel(chosen, keys, stopped),
      pins: () => pins.of(folder.uri),
      storesPins: true,
      beforeChecks: () => offerToSave(folder.uri),
      beforeWrite: async (paths) => void (await saveBeforeWriting(folder.uri, paths, ABOUT_TO_PATCH)),
      consentToMachine: () => consentToMachine(context.globalState),
    };
  };
}
