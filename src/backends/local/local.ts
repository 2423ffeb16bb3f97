import { statSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_SHELL } from '../../shell/shell';
import type { Workspace } from '../../workspace/workspace';
import { activated } from '../activated';
import type { Backend } from '../backend';
import { withAddedOptions, commandEnvironment } from '../environment';
import { missingFolder } from '../exit-status';
import { withToolVariables } from '../tool-variables';
import { runCommand } from './command';
import { localFiles } from './files';
import { Scratch } from './scratch';

/** Commands run on this machine, in the user's own files and with the user's rights. */
export function openLocal(
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
  installFolder: string,
  scratch = new Scratch(),
): Backend {
  return {
    name: 'local',
    shell: LOCAL_SHELL,
    ownCopy: false,
    root: workspace.root,
    scratch: scratch.path,
    takeScratch: (name) => scratch.take(name),
    ...localFiles(workspace),
    sync: () => Promise.resolve(),
    async run(command, io) {
      const { line, cwd, env: own, timeoutMs } = await scratch.provideFor(command);
      const folder = join(workspace.root, cwd);
      if (!isFolder(folder)) return missingFolder(cwd, io);
      const variables = withToolVariables(
        withAddedOptions(commandEnvironment(activated(env, line, folder), own), command),
      );
      return runCommand({ run: line, folder, env: variables, timeoutMs, installFolder }, io);
    },
    dispose: () => scratch.remove(),
  };
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
