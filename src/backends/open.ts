import type { Project } from '../config/project';
import type { Settings } from '../config/settings';
import { UserError } from '../events/errors';
import type { Emit } from '../events/events';
import type { Workspace } from '../workspace/workspace';
import type { Backend, CommandResult } from './backend';
import { openLocal } from './local/local';

export interface BackendOptions {
  workspace: Workspace;
  project: Project;
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** The absolute path of `dist`. */
  installFolder: string;
  emit: Emit;
  /** How long the run may last, which a VM must outlive. */
  minutes: number;
  /** Runs a VM's setup through this backend's `run`, showing, logging and masking its output. */
  runSetup(command: string, signal: AbortSignal): Promise<CommandResult & { excerpt: string }>;
  /** Asked before a paid VM is created. */
  consent?(): Promise<boolean>;
}

/** Cheap: a machine comes up only in the first `sync`. Several backends may be open at once. */
export async function openBackend(options: BackendOptions): Promise<Backend> {
  if (options.settings.backend === 'local') return openLocal(options.workspace, options.env);
  return Promise.reject(new UserError(`The ${options.settings.backend} backend is not available. Use the local one.`));
}
