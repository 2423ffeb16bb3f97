import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadProject } from '../config/load';
import { parsePin } from '../config/pins';
import { loadSettings } from '../config/user-settings';
import type { RunHost } from '../engine/run';
import { keyVariable } from '../model/keys';
import { openModel } from '../model/open';
import { openWorkspace } from '../workspace/disk';
import { type RunOptions, settingsFrom } from './run-options';

/** What the terminal provides to a run, short of a person to ask and a screen to tell. */
export async function terminalHost(options: RunOptions, env = process.env): Promise<Omit<RunHost, 'onEvent'>> {
  const settings = await loadSettings(env, settingsFrom(options));
  const pins = (options.pin ?? []).map(parsePin);
  return {
    settings,
    env,
    installFolder: dirname(realpathSync(process.argv[1]!)),
    loadProject: async () => loadProject(await openWorkspace(options.cwd), { env }),
    openModel: () => openModel(settings, env[keyVariable(settings)]),
    pins: () => pins,
  };
}
