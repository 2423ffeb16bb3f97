import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../events/errors';

/** A deleted file stays in its folder for as long as another program has it open. */
const REFUSALS = ['EPERM', 'EACCES', 'EBUSY', 'ENOTEMPTY'];
const PATIENCE_MS = 5000;

/** Windows refuses to replace or delete a file while a virus scanner or an indexer reads it, which is soon over. */
export async function whenFree(change: (isRetry: boolean) => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let tries = 1; ; tries++) {
    try {
      return await change(tries > 1);
    } catch (error) {
      if (process.platform !== 'win32' || !REFUSALS.includes(codeOf(error) ?? '') || Date.now() > deadline) throw error;
      await sleep(Math.min(tries * 10, 100));
    }
  }
}

/** Removes a file or a whole folder, if it is there. */
export function removeWhenFree(target: string): Promise<void> {
  return whenFree(() => fs.rm(target, { recursive: true, force: true }));
}
