import type { Failure } from '../events/checks';
import { listOf } from '../events/wording';
import type { Objection } from '../guard/objection';
import type { FileChange } from '../patch/change';
import { hunksOf } from '../patch/hunks';
import { countOf, type Evidence } from './verify/evidence';

/** The tests as a phase found them. */
export interface Tally {
  passedIds: string[];
  passed: number;
  isCounted: boolean;
}

export function tallyOf(evidence: Evidence): Tally {
  const cases = evidence.flatMap(({ result }) => result.cases);
  return {
    passedIds: cases.flatMap(({ id, status }) => (status === 'passed' ? [id] : [])),
    passed: passed(evidence),
    isCounted: countsTests(evidence),
  };
}

/** Whether the checks' result ends a phase: undefined if it does, else what the model should know of why not. */
export type Aim = (progress: { start: Tally; now: Evidence; changed: string[] }) => string | undefined;

/** How compilers and loaders say that a test uses something which does not exist yet. */
const NOT_BUILT_YET =
  /cannot find (module|package|function|symbol|name|value|type|struct)|no module named|cannot import name|does not provide an export|failed to resolve import|undefined: |has no (field or method|attribute|exported member)|unresolved import|no (method|function or associated item) named/i;

const ASSERTION = /\b(assert|expect\b|should\b|t\.(Error|Fatal|equal|deepEqual|is\b))/;

export const allPass: Aim = ({ now }) => (countOf(now, 'open') ? 'The checks still fail.' : undefined);

export const newTestsFail: Aim = ({ start, now, changed }) => {
  if (!changed.length) return 'No test has been written yet.';
  const tests = now.filter(({ check }) => check.kind === 'test');
  const failures = tests.flatMap(({ open }) => open);
  const awaitsCode = ({ kind, message, detail }: Failure): boolean =>
    kind !== 'test' && NOT_BUILT_YET.test(`${message}\n${detail}`);
  const broken = failures.filter((failure) => failure.kind !== 'test' && !awaitsCode(failure));
  if (broken.length && start.isCounted) return 'The new tests must run and fail, but they do not run.';

  const old = failures.filter(
    ({ kind, id, file }) =>
      kind === 'test' && (start.passedIds.includes(id) || (file !== undefined && !changed.includes(file))),
  );
  if (old.length) return `The old tests must still pass, and these do not: ${listOf(old.map(({ name }) => name))}.`;
  if (!failures.length)
    return 'The new tests pass already, so they do not test the new behaviour. Write tests that fail until it is built, or ask the user if it is there already.';
  const fewerPass = !failures.some(awaitsCode) && passed(now) < start.passed;
  return fewerPass ? 'The old tests must still pass, and fewer do.' : undefined;
};

export const newTestsPass: Aim = ({ start, now, changed }) => {
  if (!changed.length) return 'No test has been written yet.';
  if (countOf(now, 'open')) return 'The new tests must pass on the code as it is. Expect what it really does.';
  return countsTests(now) && passed(now) <= start.passed
    ? 'No new test ran. Put the tests where the runner finds them.'
    : undefined;
};

/** Adding tests is no licence to weaken those that were there before the phase. */
export function removedAssertions(changes: FileChange[]): Objection[] {
  return changes.flatMap((change) => {
    const hunks = hunksOf(change);
    const added = new Set(hunks.flatMap((hunk) => hunk.added.map((line) => line.trim())));
    const hunk = hunks.find(({ removed }) => removed.some((line) => ASSERTION.test(line) && !added.has(line.trim())));
    if (!hunk) return [];
    const message = `This changes an assertion that ${change.path} already had, when the task is only to add tests.`;
    return [
      { kind: 'changed-assertion', level: 'protected', path: change.path, line: hunk.newStart, message } as const,
    ];
  });
}

function countsTests(evidence: Evidence): boolean {
  return evidence.some(({ result }) => result.tests !== null);
}

function passed(evidence: Evidence): number {
  return evidence.reduce((sum, { check, result }) => sum + (check.final ? 0 : (result.tests?.passed ?? 0)), 0);
}
