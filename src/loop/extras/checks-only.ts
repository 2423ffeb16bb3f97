import { plural } from '../../events/wording';
import type { Attempt } from '../attempt';
import { Conclusion, type ConclusionNeeds } from '../conclusion';
import { RunEnded } from '../ending';
import { countOf } from '../verify/evidence';

/** A run that only says how the checks stand. It asks no model and offers no patch. */
export async function runChecksOnly(attempt: Attempt, needs: ConclusionNeeds): Promise<RunEnded> {
  const { verifier } = attempt;
  const finals = verifier.checks.filter(({ final }) => final);
  await verifier.runFirst(verifier.checks.filter(({ final }) => !final));
  if (!countOf(verifier.evidence, 'open')) await verifier.runEach(finals, 'first');
  verifier.announce();
  const failing = countOf(verifier.evidence, 'open');
  if (failing) return new RunEnded('failing', `The checks found ${plural(failing, 'failure')}.`);
  return new Conclusion(attempt, needs).verdict({ chosen: 0 });
}
