import type { Outcome } from '../events/events';

/** Thrown from anywhere in the loop, or given as an abort's reason, to end the run with this outcome. */
export class RunEnded extends Error {
  constructor(
    readonly outcome: Outcome,
    reason: string,
    readonly bestCheckpoint?: number,
  ) {
    super(reason);
  }
}

export function endedAs(error: unknown, ...outcomes: Outcome[]): error is RunEnded {
  return error instanceof RunEnded && outcomes.includes(error.outcome);
}
