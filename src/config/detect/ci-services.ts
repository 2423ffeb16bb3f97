// Tests that CI never runs without its database may fail here, or quietly skip.
import type { LeftOut } from '../../events/checks';
import { OTHER_SYSTEM, SERVICES } from '../ci/step';
import type { CiCheck } from './ci-checks';
import { identityOf, isMadeBy } from './coverage';
import { hasTests } from './detected';
import type { Entry } from './entry';

export function missingServices(entries: readonly Entry[], wanted: readonly CiCheck[]): LeftOut[] {
  const tests = wanted.filter(({ kind, step }) => kind === 'test' && step.needs !== OTHER_SYSTEM && !step.jobWord);
  const origins = entries.flatMap(({ check, calls: own }) => {
    const runners = hasTests([check]) ? own.flatMap((call) => identityOf(call) ?? []) : [];
    // Another script is another suite, while a runner that CI starts itself is seldom told just what we tell it.
    const runs = tests.filter(({ calls, script }) =>
      calls.some((call) => runners.includes(identityOf(call) ?? '') && (!script || isMadeBy(own, call))),
    );
    return runs.length && runs.every(({ step }) => step.needs === SERVICES) ? runs[0]!.step.origin : [];
  });
  return [...new Set(origins)].map((origin) => ({
    what: `any tests that need the services of ${origin}`,
    reason: 'Those are not started here, so such tests fail or are skipped. Start them before a run.',
  }));
}
