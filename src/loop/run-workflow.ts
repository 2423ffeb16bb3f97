import type { Attempt } from './attempt';
import type { RunEnded } from './ending';
import { HeadStart } from './head-start';
import { openRun } from './opening';
import { Referee } from './referee';
import { workflowFor } from './workflows';

/** A whole run, from the first checks to its outcome. `onBranch` is told when a dry run moves to an overlay. */
export async function runWorkflow(attempt: Attempt, onBranch: (attempt: Attempt) => void): Promise<RunEnded> {
  const { choices } = attempt.session;
  const { fixesFailures, phases } = workflowFor(choices);
  let referee = new Referee(attempt);
  const headStart = new HeadStart(referee, phases[0]!);
  const { rerun, isLong } = await openRun(referee, fixesFailures, headStart);
  if (choices.dryRun) {
    await rerun;
    referee = referee.branch(attempt.branch(1));
    onBranch(referee.attempt);
  }
  const { runPhases } = await import('./run-phases');
  try {
    return await runPhases(referee, phases, { rerun, headStart });
  } finally {
    // A model that fails at once must not turn a failed check into a cancelled one.
    if (!isLong) await rerun.catch(() => undefined);
  }
}
