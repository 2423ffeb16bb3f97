import type { CheckResult } from '../checks/result';
import { compareCensus } from '../guard/census';
import type { Objection } from '../guard/objection';
import type { Reading } from './standing';

/** What each check has been seen to run, to hold its later results against. */
export class Census {
  /** Each check's latest full result that stood up. It ratchets: tests that a fixed import revealed must stay. */
  private reference = new Map<string, CheckResult>();
  /** For each check, the files whose tests a person has changed or approved since its reference. */
  private resets = new Map<string, Set<string>>();
  private inherited = new Set<string>();
  private passing = new Set<string>();
  /** For each check, what was let pass on the way to its reference. */
  private notes = new Map<string, Objection[]>();

  copy(): Census {
    const copy = new Census();
    copy.reference = new Map(this.reference);
    copy.resets = structuredClone(this.resets);
    copy.inherited = new Set(this.inherited);
    copy.passing = new Set(this.passing);
    copy.notes = new Map(this.notes);
    return copy;
  }

  referenceFor(check: string): CheckResult | undefined {
    return this.reference.get(check);
  }

  reset(files: Iterable<string>): void {
    for (const file of files) for (const reset of this.resets.values()) reset.add(file);
  }

  /** `patched` is false until the run has changed a file: what is amiss by then is not its doing. */
  weigh(result: CheckResult, patched: boolean): Pick<Reading, 'objections' | 'doubts'> {
    const { name } = result;
    const compared = compareCensus(this.reference.get(name), result, this.resets.get(name) ?? new Set());
    const found = compared.filter(({ level }) => level !== 'unsure');
    const notes = [...(this.notes.get(name) ?? []), ...compared.filter(({ level }) => level === 'unsure')];
    const keyOf = ({ kind }: { kind: string }): string => `${name}\n${kind}`;
    if (!patched) for (const objection of found) this.inherited.add(keyOf(objection));
    const objections = found.filter((objection) => !this.inherited.has(keyOf(objection)));

    // A result with a new load error shows too few tests to be measured against.
    const before = this.reference.get(name);
    if (!before || (!objections.length && (ranThrough(result) || !ranThrough(before)))) {
      this.reference.set(name, result);
      this.resets.set(name, new Set());
      this.notes.set(name, notes);
    }
    for (const test of result.cases) if (test.status === 'passed') this.passing.add(`${name}\n${test.id}`);
    return { objections, doubts: [...found.filter((objection) => !objections.includes(objection)), ...notes] };
  }

  /** Call before `weigh`. A runner that names only failures has shown a test passing by not naming it. */
  wasPassing(check: string, id: string): boolean {
    if (this.passing.has(`${check}\n${id}`)) return true;
    const before = this.reference.get(check);
    if (!before?.tests?.passed || !ranThrough(before) || before.cases.some(({ status }) => status === 'passed'))
      return false;
    return !before.failures.some((failure) => failure.id === id);
  }
}

function ranThrough({ failures }: CheckResult): boolean {
  return failures.every(({ kind }) => kind === 'test' || kind === 'diagnostic');
}
