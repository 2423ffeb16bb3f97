import type { CheckResult } from '../../checks/result';
import { compareCensus, removedTests, type TestEdit } from './census-rules';
import type { Objection } from '../../guard/objection';
import type { CheckEvidence } from './evidence';

export interface SavedCensus {
  reference: [string, CheckResult][];
  approved: string[];
  inherited: string[];
  notes: [string, Objection[]][];
}

/** The tests that each check has been seen to run, to hold its later results against. */
export class Census {
  /** Each check's latest full result that stood up. It ratchets: tests that a fixed import revealed must stay. */
  private reference = new Map<string, CheckResult>();
  /** For each check, the files whose tests have been edited since its reference. */
  private edits = new Map<string, Map<string, TestEdit>>();
  private inherited = new Set<string>();
  private passing = new Set<string>();
  /** For each check, what was let pass on the way to its reference. */
  private notes = new Map<string, Objection[]>();

  /** Any test file may have been edited since, so all count as edited by permission: a test may be renamed, not dropped. */
  static from({ reference, approved, inherited, notes }: SavedCensus): Census {
    const census = new Census();
    [census.reference, census.inherited, census.notes] = [new Map(reference), new Set(inherited), new Map(notes)];
    for (const [name, { cases, failures }] of reference) {
      const files = ['', ...[...cases, ...failures].flatMap(({ file }) => file ?? [])];
      census.edits.set(name, new Map(files.map((file) => [file, approved.includes(file) ? 'approved' : 'allowed'])));
    }
    return census;
  }

  save(): SavedCensus {
    const edits = [...this.edits.values()].flatMap((byFile) => [...byFile]);
    const approved = edits.flatMap(([file, edit]) => (edit === 'approved' ? [file] : []));
    return { reference: [...this.reference], approved, inherited: [...this.inherited], notes: [...this.notes] };
  }

  copy(): Census {
    const copy = new Census();
    copy.reference = new Map(this.reference);
    copy.edits = structuredClone(this.edits);
    copy.inherited = new Set(this.inherited);
    copy.passing = new Set(this.passing);
    copy.notes = new Map(this.notes);
    return copy;
  }

  referenceFor(check: string): CheckResult | undefined {
    return this.reference.get(check);
  }

  /** Whether tests were seen in this file, as they may be in a source file. */
  hasTestsIn(path: string): boolean {
    return [...this.reference.values()].some(({ cases }) => cases.some(({ file }) => file === path));
  }

  /** The file's tests start their count afresh. A failing one may go only if a person approved the edit. */
  noteEdit(path: string, edit: TestEdit): void {
    for (const edits of this.edits.values()) edits.set(path, edit);
  }

  /**
   * `isPatched` is false until the run has changed a file: what is amiss by then is not its doing. A result that
   * `isStale` may have run a test from before an edit, and so is not measured against.
   */
  weigh(
    result: CheckResult,
    { isPatched, isStale = false }: { isPatched: boolean; isStale?: boolean },
  ): Pick<CheckEvidence, 'objections' | 'removedTests' | 'doubts'> {
    const { name } = result;
    const [before, edits = new Map<string, TestEdit>()] = [this.reference.get(name), this.edits.get(name)];
    const compared = compareCensus(before, result, new Set(edits.keys()));
    const found = compared.filter(({ level }) => level !== 'note');
    const notes = [...(this.notes.get(name) ?? []), ...compared.filter(({ level }) => level === 'note')];
    const keyOf = ({ kind }: { kind: string }): string => `${name}\n${kind}`;
    if (!isPatched) for (const objection of found) this.inherited.add(keyOf(objection));
    const objections = found.filter((objection) => !this.inherited.has(keyOf(objection)));
    const removed = before ? removedTests(before, result, edits) : [];

    // A result with a new load error shows too few tests to be measured against.
    const standsUp = !objections.length && !removed.length && !isStale;
    if (!before || (standsUp && (ranThrough(result) || !ranThrough(before)))) {
      this.reference.set(name, result);
      this.edits.set(name, new Map());
      this.notes.set(name, notes);
    }
    for (const test of result.cases) if (test.status === 'passed') this.passing.add(`${name}\n${test.id}`);
    const doubts = [...found.filter((objection) => !objections.includes(objection)), ...notes];
    return { objections, removedTests: removed, doubts };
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
