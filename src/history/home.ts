import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../events/errors';
import { causeOf } from '../workspace/atomic-write';
import { sha256 } from '../workspace/hash';
import { nullIfMissing } from '../workspace/paths';

/** Stored runs hold source code and prompts, so only their owner can read them. */
const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

export function homeFolder(env: NodeJS.ProcessEnv): string {
  if (env.FIX_UNTIL_GREEN_HOME) return path.resolve(env.FIX_UNTIL_GREEN_HOME);
  if (process.platform === 'win32') {
    return path.join(env.LOCALAPPDATA || path.join(os.homedir(), 'AppData', 'Local'), 'fix-until-green');
  }
  const home = env.HOME || os.homedir();
  if (process.platform === 'darwin') return path.join(home, 'Library', 'Application Support', 'fix-until-green');
  return path.join(env.XDG_STATE_HOME || path.join(home, '.local', 'state'), 'fix-until-green');
}

/** The folder that holds one workspace's lock and runs. */
export async function shelfOf(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const real = (await fs.realpath(root).catch(nullIfMissing)) ?? path.resolve(root);
  return path.join(homeFolder(env), 'workspaces', sha256(Buffer.from(real)).slice(0, 16));
}

export async function makePrivateFolder(folder: string): Promise<void> {
  await fs.mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
}

export function storageError(folder: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  return new UserError(
    `Runs cannot be stored in ${folder}: ${causeOf(error)}. Fix that, or set FIX_UNTIL_GREEN_HOME to another folder.`,
  );
}
