import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../events/errors';
import { formatDuration } from '../events/wording';
import type { ModelIo } from './model';

const MOST_TRIES = 8;
const FIRST_WAIT_MS = 500;
const LONGEST_OWN_WAIT_MS = 8000;
const LONGEST_ASKED_WAIT_MS = 120_000;

/** A fault that may be gone at the next try. Its message is a clause, such as "the API is overloaded". */
export class PassingFault extends Error {
  constructor(
    reason: string,
    /** `waitMs` is what the server asked for; `advice` is the next step once the tries are used up. */
    readonly hints: { waitMs?: number; mostTries?: number; advice?: string } = {},
  ) {
    super(reason);
  }
}

/** Repeats `attempt` while it throws a `PassingFault`, announcing each wait. A stop throws the signal's reason. */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  io: Pick<ModelIo, 'signal' | 'onRetry' | 'beforeRetry'>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    io.signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      io.signal.throwIfAborted();
      if (!(error instanceof PassingFault)) throw error;
      const { waitMs = backOff(tries), mostTries = MOST_TRIES, advice = 'Run again later.' } = error.hints;
      if (tries >= mostTries) throw new UserError(`No reply after ${tries} tries: ${error.message}. ${advice}`);
      if (waitMs > LONGEST_ASKED_WAIT_MS)
        throw new UserError(`No reply: ${error.message}, and asks for a wait of ${formatDuration(waitMs)}. ${advice}`);
      await io.beforeRetry?.();
      io.onRetry({ reason: error.message, waitMs, retry: tries });
      await sleep(waitMs, undefined, { signal: io.signal }).catch(() => io.signal.throwIfAborted());
    }
  }
}

/** Varied a little, so that parallel attempts do not all come back at once. */
function backOff(tries: number): number {
  return Math.round(Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_OWN_WAIT_MS) * (1 - Math.random() / 4));
}
