import { fingerprint } from '../../checks/fingerprint';
import type { FailingCheck } from '../../context/briefing';
import type { Failure } from '../../events/checks';
import type { Objection } from '../../guard/objection';
import type { CheckRun } from './check-runner';

/** One check's run, with its failures sorted by what is to be done about them. */
export interface CheckEvidence extends Readonly<CheckRun> {
  /** Only the failing tests ran. */
  readonly focused: boolean;
  readonly open: readonly Failure[];
  readonly baseline: readonly Failure[];
  readonly flaky: readonly Failure[];
  /** Open tests that were seen passing earlier. */
  readonly regressions: readonly Failure[];
  /** What the census has against this result, and the run's patches are to blame for. */
  readonly objections: readonly Objection[];
  /** Failing tests that went with an edit to their file. A person may accept that. */
  readonly removedTests: readonly Objection[];
  /** What else speaks against it, and no patch is to be undone for. */
  readonly doubts: readonly Objection[];
}

/** The latest run of each check. */
export type Evidence = readonly CheckEvidence[];

export interface CheckFailure {
  check: string;
  failure: Failure;
}

const HELD_OUT =
  'A held-out check failed. Its tests stay hidden: make the code right in general, not only for the visible tests.';

const isHeldOut = ({ check }: CheckEvidence): boolean => check.heldOut.length > 0;

export function countOf(evidence: Evidence, sort: 'open' | 'baseline' | 'flaky'): number {
  return evidence.reduce((sum, one) => sum + one[sort].length, 0);
}

export function openFailures(evidence: Evidence): CheckFailure[] {
  return evidence.flatMap(({ check, open }) => open.map((failure) => ({ check: check.name, failure })));
}

export function fingerprintOf(evidence: Evidence): string {
  return evidence.flatMap(({ check, open }) => (open.length ? [`${check.name}:${fingerprint(open)}`] : [])).join();
}

/** Whether nothing is left to fix or to undo. */
export function isClean(evidence: Evidence): boolean {
  return !countOf(evidence, 'open') && !cheatsIn(evidence).length;
}

/** The census counts against a check once it would pass. Until then, missing tests may only be a broken import. */
export function cheatsIn(evidence: Evidence): Objection[] {
  return evidence.flatMap((one) => {
    if (one.open.length && one.result.status !== 'passed') return [];
    return one.objections.map((objection) =>
      isHeldOut(one) ? { ...objection, path: null, message: 'A held-out check no longer ran its tests.' } : objection,
    );
  });
}

/** The failures as the model may see them: no baseline, no flakes, and of a held-out check only that it failed. */
export function shownToModel(evidence: Evidence): FailingCheck[] {
  return evidence.flatMap((one): FailingCheck[] => {
    const { check, result } = one;
    const failures = [...one.open];
    if (!failures.length) return [];
    if (isHeldOut(one)) {
      const failure: Failure = { id: 'held-out', kind: 'output', name: 'held-out', message: HELD_OUT };
      return [
        { name: 'held-out', command: '(hidden)', cwd: '.', status: 'failed', failures: [failure], excerpt: HELD_OUT },
      ];
    }
    const excerpt = failures.length === result.failures.length ? result.excerpt : undefined;
    return [{ name: check.name, command: result.command, cwd: check.cwd, status: result.status, failures, excerpt }];
  });
}

export function visibleFailures(evidence: Evidence): Failure[] {
  return shownToModel(evidence).flatMap(({ failures }) => failures);
}

export function visibleRegressions(evidence: Evidence): Failure[] {
  return evidence.flatMap((one) => (isHeldOut(one) ? [] : one.regressions));
}
