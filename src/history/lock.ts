import { randomBytes, randomInt } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../events/errors';
import { removeWhenFree } from '../workspace/busy-files';
import { PRIVATE_FILE, makePrivateFolder } from './home';
import { UNKNOWN_START, processStart } from './process-start';

const TICKET = /^([1-9]\d*)-(\w+)-\w+$/;
const HELD = 'held';
const MOST_ATTEMPTS = 40;

export type Unlock = () => Promise<void>;

/**
 * Each contender leaves a ticket, then looks for others, so of two that overlap at least one sees the other and steps
 * back. A ticket's name is never used twice, which makes it safe for anyone to remove a dead process's.
 */
export async function lockShelf(shelf: string): Promise<Unlock> {
  const folder = path.join(shelf, 'lock');
  await makePrivateFolder(folder);
  const start = (await processStart(process.pid)) ?? UNKNOWN_START;
  for (let attempt = 1; ; attempt++) {
    const name = `${process.pid}-${start}-${randomBytes(6).toString('hex')}`;
    const ticket = path.join(folder, name);
    const unlock = (): Promise<void> => removeWhenFree(ticket);
    await fs.writeFile(ticket, '', { mode: PRIVATE_FILE });
    const rival = await findRival(folder, name);
    if (!rival) {
      // The mark only spares later contenders their retries.
      await fs.writeFile(ticket, HELD).catch(() => {});
      return unlock;
    }
    await unlock();
    if (rival.holds || attempt === MOST_ATTEMPTS) {
      throw new UserError(
        `Another run is in progress in this workspace (process ${rival.pid}). Wait for it to end, or stop it.`,
      );
    }
    await sleep(randomInt(5, 20 * attempt));
  }
}

async function findRival(folder: string, own: string): Promise<{ pid: number; holds: boolean } | undefined> {
  for (const name of await fs.readdir(folder)) {
    const [, pid, start] = TICKET.exec(name) ?? [];
    if (!pid || name === own) continue;
    const ticket = path.join(folder, name);
    const actual = await processStart(Number(pid));
    if (actual && (actual === start || [actual, start].includes(UNKNOWN_START))) {
      return { pid: Number(pid), holds: (await fs.readFile(ticket, 'utf8').catch(() => '')) === HELD };
    }
    await removeWhenFree(ticket);
  }
  return undefined;
}
