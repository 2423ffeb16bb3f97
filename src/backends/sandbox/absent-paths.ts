import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, mkdtempSync, watch } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../events/errors';
import { listOf } from '../../events/wording';
import { homeFolder } from '../../history/home';
import type { BackendOptions } from '../backend';

export const isPresent = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/**
 * Linux protects a path by mounting over it, so one that does not exist would need a placeholder in the user's tree.
 * Instead, whatever appears under these top-level `names` while `work` runs is moved out at once. It is kept, since the
 * user may have made it.
 */
export async function keepingAbsent<T>(names: string[], options: BackendOptions, work: () => Promise<T>): Promise<T> {
  if (!names.length) return work();
  const { workspace, env, emit } = options;
  const moved = new Set<string>();
  let shelter: string | undefined;
  let moves = 0;

  function moveOut(): void {
    for (const name of names.filter((one) => isPresent(join(workspace.root, one)))) {
      try {
        shelter ??= makeShelter(env);
        // Unlike a rename, `mv` crosses file systems.
        const target = join(shelter, `${++moves}${name}`);
        execFileSync('/bin/mv', ['-T', join(workspace.root, name), target], { stdio: 'pipe' });
        moved.add(name);
      } catch (error) {
        throw new UserError(
          `${name} appeared during a sandboxed command and could not be moved out (${messageOf(error)}). ` +
            'Remove it unless you made it.',
        );
      }
    }
  }

  const watcher = watch(workspace.root, (_, name) => {
    try {
      if (name && names.includes(name)) moveOut();
    } catch {
      // It is tried again, and reported, once the command has ended.
    }
  }).on('error', () => undefined);
  try {
    return await work();
  } finally {
    watcher.close();
    moveOut();
    const text = `A sandboxed command may not create ${listOf([...moved])}. What appeared there was moved to ${shelter}.`;
    if (moved.size) emit({ type: 'notice', level: 'warning', text });
  }
}

function makeShelter(env: NodeJS.ProcessEnv): string {
  mkdirSync(homeFolder(env), { recursive: true, mode: 0o700 });
  return mkdtempSync(join(homeFolder(env), 'moved-out-'));
}
