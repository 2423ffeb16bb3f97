import { fingerprint } from '../../checks/fingerprint';
import type { CheckResult } from '../../checks/result';
import type { Failure } from '../../events/checks';
import type { CheckEvidence, CheckFailure, Evidence } from './evidence';

export const PASSES_FOR_A_FIX = 5;

export interface SavedFlakes {
  caught: string[];
  areBeingFixed: boolean;
}

/** The tests that fail now and then whatever the code: those that the config lists, and those that the run has caught. */
export class Flakes {
  private readonly caught = new Set<string>();
  private areBeingFixed = false;

  constructor(private readonly listed: readonly string[]) {}

  /** How many times in a row the tests must pass. */
  get passesNeeded(): number {
    return this.areBeingFixed ? PASSES_FOR_A_FIX : 1;
  }

  /** From here on a flake is a failure like any other. */
  fixThem(): void {
    this.areBeingFixed = true;
  }

  save(): SavedFlakes {
    return { caught: [...this.caught], areBeingFixed: this.areBeingFixed };
  }

  restore({ caught, areBeingFixed }: SavedFlakes): void {
    for (const key of caught) this.caught.add(key);
    this.areBeingFixed ||= areBeingFixed;
  }

  add(flake: CheckFailure): void {
    this.caught.add(keyOf(flake));
  }

  has(suspect: CheckFailure): boolean {
    if (this.areBeingFixed) return false;
    const { kind, id, name } = suspect.failure;
    return (
      this.caught.has(keyOf(suspect)) || (kind === 'test' && this.listed.some((one) => one === id || one === name))
    );
  }
}

/** Output that could not be parsed is the same failure only if it says the same. */
function keyOf({ check, failure }: CheckFailure): string {
  return `${check}\n${failure.kind === 'output' ? fingerprint([failure]) : failure.id}`;
}

/** The open failures of one run that another run of the same command did not show. */
export function notShownIn(other: CheckResult, { check, open }: CheckEvidence): CheckFailure[] {
  const named = other.cases.some(({ status }) => status === 'passed');
  const passed = new Set(other.cases.flatMap(({ id, status }) => (status === 'passed' ? [id] : [])));
  const failed = new Set(other.failures.map(({ id }) => id));
  // A run that broke off shows nothing about the tests that it did not reach.
  const ranThrough = other.failures.every(({ kind }) => kind === 'test');
  const passedThere = ({ kind, id }: Failure): boolean =>
    !failed.size || (ranThrough && kind === 'test' && (named ? passed.has(id) : !failed.has(id)));
  return open.filter(passedThere).map((failure) => ({ check: check.name, failure }));
}

/**
 * The tests that failed earlier and pass now, given that the code means the same. Linters, type checkers and builds read
 * comments and spacing, so their failures are never among them.
 */
export function passingUnfixed(earlier: Evidence, now: Evidence): CheckFailure[] {
  return earlier.flatMap((before) => {
    const { name, kind, fix } = before.check;
    const after = now.find(({ check }) => check.name === name);
    if (kind !== 'test' || !after || after.focused || after.execution === before.execution) return [];
    if (after.objections.length || after.removedTests.length) return [];
    const isTest = ({ failure }: CheckFailure): boolean =>
      failure.kind === 'test' || (failure.kind === 'output' && !fix);
    return notShownIn(after.result, before).filter(isTest);
  });
}
