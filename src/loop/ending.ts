import type { Ending, Outcome } from '../events/events';

/** Thrown from anywhere in the loop, or given as an abort's reason, to end the run with this outcome. */
export class RunEnded extends Error {
  constructor(
    readonly outcome: Outcome,
    reason: string,
    readonly details: Pick<Ending, 'next' | 'bestCheckpoint'> = {},
  ) {
    super(reason);
  }

  /** The same ending with more to say. */
  with(details: RunEnded['details'], moreReason = ''): RunEnded {
    const next = { ...this.details.next, ...details.next };
    const all = { ...this.details, ...details, next: Object.keys(next).length ? next : undefined };
    return new RunEnded(this.outcome, `${this.message} ${moreReason}`.trim(), all);
  }
}

export function endedAs(error: unknown, ...outcomes: Outcome[]): error is RunEnded {
  return error instanceof RunEnded && outcomes.includes(error.outcome);
}
