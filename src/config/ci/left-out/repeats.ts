// A job may run nothing that another does not, and still fail by itself: it is there for its toolchain or its system.
import { groupBy } from '../../../events/group-by';
import { identityOf } from '../../commands/same-calls';
import { jobOf, NIGHTLY, SERVICES, statementOf, type Step } from '../read/step';
import type { CiCheck } from '../work/checks';

const OLDEST = /msrv|min(?:imum)?[-_]?(?:version|supported)/i;

/** Of the jobs with these steps, those that are not the usual run of their `tests`, and that the user is not `told` of. */
export function repeatsOf(steps: readonly Step[], tests: readonly CiCheck[], told: ReadonlySet<string>): Step[] {
  const ofStatement = groupBy(tests, ({ step }) => statementOf(step));
  const suiteOf = ({ calls: [call], script }: CiCheck): string => `${call!.folder.path} ${script ?? identityOf(call!)}`;
  const runs = steps.flatMap((step) =>
    step.jobWord ? [] : (ofStatement.get(statementOf(step)) ?? []).map((test) => ({ step, suite: suiteOf(test) })),
  );
  return [...groupBy(runs, ({ suite }) => suite).values()].flatMap((own) => {
    const all = own.map(({ step }) => step);
    const isPlain = ({ isPlainJob, needs }: Step): boolean => !!isPlainJob && !needs;
    // Of several jobs that each have a set-up of their own, none can be taken for ours.
    const only = (some: readonly Step[]): Step | undefined =>
      new Set(some.map(jobOf)).size === 1 ? some[0] : undefined;
    const usual =
      all.find(isPlain) ??
      only(all.filter((step) => !step.needs && !told.has(jobOf(step)))) ??
      all.find((step) => !step.needs && told.has(jobOf(step))) ??
      only(all.filter(({ needs }) => needs !== NIGHTLY));
    return all.filter(
      (step) =>
        (step.job !== usual?.job || step.needs !== usual?.needs || OLDEST.test(step.job ?? '')) &&
        !isPlain(step) &&
        step.needs !== SERVICES &&
        !told.has(jobOf(step)),
    );
  });
}
