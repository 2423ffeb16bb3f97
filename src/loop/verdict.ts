import { listOf, plural } from '../events/wording';
import { RunEnded } from './ending';
import type { Referee } from './referee';
import { cheatsIn, countOf } from './standing';

/** The outcome of a run whose phases are all done. `chosen` is how many failures it set out to fix. */
export function verdict({ attempt, standing, checks }: Referee, chosen: number): RunEnded {
  const { findings, store, choices } = attempt.session;
  findings.recordAll([...cheatsIn(standing), ...standing.flatMap(({ doubts }) => doubts)], 'open');
  const blocker = store.state.findings.find(({ severity, status }) => severity === 'blocker' && status === 'open');
  if (blocker)
    return new RunEnded(
      'suspect',
      `The checks pass, but the evidence does not hold: ${blocker.message} Look into that before you trust it.`,
    );

  const unproven = checks.filter(
    (check) => !standing.some((reading) => reading.check === check && !reading.focused && !reading.open.length),
  );
  if (unproven.length)
    return new RunEnded('suspect', `"${unproven[0]?.name}" did not pass on the final files; run again.`);

  const flaky = standing.flatMap((reading) => reading.flaky.map(({ name }) => `"${name}"`));
  if (flaky.length)
    return new RunEnded(
      'flaky',
      `Nothing fails but the flaky ${listOf(flaky)}; to have that fixed too, run with --fix-flaky.`,
    );

  const changed = attempt.ledger.net().length;
  if (choices.expectFailure && !chosen) {
    return new RunEnded(
      'not-reproduced',
      'The failure did not reproduce here; compare this environment and its checks with the job that failed.',
    );
  }
  if (attempt.tentative && changed)
    return new RunEnded(
      'proposed',
      'The checks pass with this patch, and the dry run wrote nothing; apply it with git apply.',
    );

  const uncounted = standing
    .filter(({ check, result }) => check.kind === 'test' && !result.tests)
    .map(({ check }) => `"${check.name}"`);
  const caveat = uncounted.length
    ? `; the tests of ${listOf(uncounted)} could not be counted, so only the exit code vouches for them`
    : '';
  const baseline = countOf(standing, 'baseline');
  if (baseline) return new RunEnded('fixed', `${chosen} fixed, ${baseline} already failing, none new${caveat}.`);
  const how = changed ? `after changes to ${plural(changed, 'file')}` : 'with nothing changed';
  return new RunEnded(
    'green',
    `${['The check passes', 'Both checks pass'][checks.length - 1] ?? `All ${checks.length} checks pass`} ${how}${caveat}.`,
  );
}
