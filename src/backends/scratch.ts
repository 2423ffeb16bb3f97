import { SCRATCH_VARIABLE } from '../ecosystems/shared/scratch';
import type { Command } from './backend';

/** The folder is made only for a command that names it, by its variable or by its path. */
export function usesScratch({ line, env, addedOptions }: Command, scratch: string): boolean {
  return [line, ...Object.values({ ...env, ...addedOptions })].some(
    (text) => text.includes(SCRATCH_VARIABLE) || text.includes(scratch.replace(/.*[\\/]/, '')),
  );
}
