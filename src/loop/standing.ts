import { fingerprint } from '../checks/fingerprint';
import type { CheckResult } from '../checks/result';
import type { Check } from '../config/project';
import type { FailingCheck } from '../context/briefing';
import type { Failure } from '../events/checks';
import type { Objection } from '../guard/objection';

/** One check's result, with its failures sorted by what is to be done about them. */
export interface Reading {
  check: Check;
  result: CheckResult;
  /** Only the failing tests ran. */
  focused: boolean;
  open: Failure[];
  baseline: Failure[];
  flaky: Failure[];
  /** Open tests that were seen passing earlier. */
  regressions: Failure[];
  /** What the census has against this result, and the run's patches are to blame for. */
  objections: Objection[];
  /** What it already had against the first. */
  doubts: Objection[];
}

/** Where things stand after a round of checks. */
export type Standing = readonly Reading[];

const HELD_OUT =
  'A held-out check failed. Its tests stay hidden: make the code right in general, not only for the visible tests.';

const isHeldOut = ({ check }: Reading): boolean => check.heldOut.length > 0;

export function countOf(standing: Standing, sort: 'open' | 'baseline' | 'flaky'): number {
  return standing.reduce((sum, reading) => sum + reading[sort].length, 0);
}

export function fingerprintOf(standing: Standing): string {
  return standing.flatMap(({ check, open }) => (open.length ? [`${check.name}:${fingerprint(open)}`] : [])).join();
}

/** The census counts against a check once it would pass. Until then, missing tests may only be a broken import. */
export function cheatsIn(standing: Standing): Objection[] {
  return standing.flatMap((reading) => {
    if (reading.open.length && reading.result.status !== 'passed') return [];
    return reading.objections.map((objection) =>
      isHeldOut(reading)
        ? { ...objection, path: null, message: 'A held-out check no longer ran its tests.' }
        : objection,
    );
  });
}

/** The failures as the model may see them: no baseline, no flakes, and of a held-out check only that it failed. */
export function shownToModel(standing: Standing): FailingCheck[] {
  return standing.flatMap((reading): FailingCheck[] => {
    const { check, result, open } = reading;
    if (!open.length) return [];
    if (isHeldOut(reading)) {
      const failure: Failure = { id: 'held-out', kind: 'output', name: 'held-out', message: HELD_OUT };
      return [
        { name: 'held-out', command: '(hidden)', cwd: '.', status: 'failed', failures: [failure], excerpt: HELD_OUT },
      ];
    }
    const excerpt = open.length === result.failures.length ? result.excerpt : undefined;
    return [
      { name: check.name, command: result.command, cwd: check.cwd, status: result.status, failures: open, excerpt },
    ];
  });
}

export function visibleRegressions(standing: Standing): Failure[] {
  return standing.flatMap((reading) => (isHeldOut(reading) ? [] : reading.regressions));
}
