import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadProject } from '../config/load';
import { parsePin } from '../config/pins';
import { loadSettings } from '../config/user-settings';
import type { RunHost } from '../engine/run';
import type { Pin } from '../events/messages';
import { keyVariable } from '../model/keys';
import { openModel } from '../model/open';
import { openWorkspace } from '../workspace/disk';
import { type RunOptions, settingsFrom } from './run-options';

/** What the terminal provides to a run, short of a person to ask and a screen to tell. */
export async function terminalHost(
  options: RunOptions,
  layer = settingsFrom(options),
  earlierPins: Pin[] = [],
): Promise<Omit<RunHost, 'onEvent'>> {
  const { env } = process;
  const settings = await loadSettings(env, layer);
  const pins = [...earlierPins, ...(options.pin ?? []).map(parsePin)];
  return {
    settings,
    env,
    installFolder: dirname(realpathSync(process.argv[1]!)),
    loadProject: async (workspace) => loadProject(workspace ?? (await openWorkspace(options.cwd)), { env }),
    openModel: (chosen) => openModel(chosen, env[keyVariable(chosen)]),
    pins: () => pins,
  };
}
