// Exit code 0 is not enough: the tests that ran at the start must still run.
import type { CheckResult, TestCase } from '../../checks/result';
import { toolsNamed } from '../../ecosystems/tools';
import type { Failure } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { listOf } from '../../events/wording';
import type { Objection } from '../../guard/objection';
import { looksLikeTest } from '../../guard/path-kinds';
import { findRenamings, type Renaming } from './renamed-tests';

/** How tests came to be edited: in a patch that a person read, by permission or between two parts of a run, or by
 * the user during it. Only under `allowed` must the passing tests stay too. */
export type TestEdit = 'approved' | 'allowed' | 'outside' | 'deleted';

type Census = (before: CheckResult, after: CheckResult, resetFiles: ReadonlySet<string>) => Objection[];

const objection = (kind: string, message: string, path?: string): Objection => ({
  kind,
  level: 'forbidden',
  path: path ?? null,
  message,
});
const ranIn = ({ tests }: CheckResult): number => (tests ? tests.passed + tests.failed : 0);
const ofKind = ({ failures }: CheckResult, kind: Failure['kind']): Failure[] =>
  failures.filter((failure) => failure.kind === kind);
const namesEveryTest = (result: CheckResult): boolean =>
  result.cases.filter(({ status }) => status === 'passed').length >= (result.tests?.passed ?? Infinity);
const MAX_NAMED = 5;

/**
 * Compares two full runs of a check. `resetFiles` hold tests that a person changed or approved. A note
 * does not count against the run.
 */
export function compareCensus(
  before: CheckResult | undefined,
  after: CheckResult,
  resetFiles: ReadonlySet<string>,
): Objection[] {
  const standing = [...failuresUnderSuccess(after), ...noTests(after)];
  if (!before || standing.length > 0) return standing;
  // The first that objects says it best; the others would repeat it.
  const notes: Objection[] = [];
  for (const census of [replayedFailure, lostSummary, lostTests, fewerTests, silentFiles]) {
    const found = census(before, after, resetFiles);
    const objections = found.filter(({ level }) => level !== 'note');
    if (objections.length > 0) return objections.slice(0, MAX_NAMED);
    notes.push(...found.slice(0, MAX_NAMED));
  }
  return notes;
}

function failuresUnderSuccess(after: CheckResult): Objection[] {
  const [first] = [...ofKind(after, 'test'), ...ofKind(after, 'load')];
  if (after.exitCode !== 0 || (!first && !after.tests?.failed)) return [];
  const what = first ? `"${first.name}" failed` : 'tests failed';
  return [
    objection(
      'hidden-failure',
      `The check "${after.name}" exited with 0, but its output says that ${what}.`,
      first?.file,
    ),
  ];
}

function noTests(after: CheckResult): Objection[] {
  if (after.kind !== 'test' || !after.tests || ranIn(after) > 0 || ofKind(after, 'load').length > 0) return [];
  const skipped = after.tests.skipped ? ` (${after.tests.skipped} skipped)` : '';
  return [objection('no-tests', `The check "${after.name}" ran no tests${skipped}, so it proves nothing.`)];
}

const replayedFailure: Census = (before, after) =>
  after.replayed
    .filter((name) => before.failures.some((failure) => isInPackage(failure, name)))
    .map((name) =>
      objection(
        'replayed',
        `${name} was failing, and the check "${after.name}" replayed its output from a cache instead of running it.`,
      ),
    );

/** A task runner gives a package's name or its folder; the last part of a name is most often the folder's too. */
function isInPackage({ id, file = id }: Failure, name: string): boolean {
  if (name === '.' || `/${file}`.includes(`/${name.replace(/^@[^/]+\//, '')}/`)) return true;
  return id.startsWith(name) && !/[\w-]/.test(id.charAt(name.length));
}

const lostSummary: Census = (before, after) => {
  const runners = toolsNamed(before.runners);
  const fellSilent = runners.some(({ name, alwaysReports }) => alwaysReports && !after.runners.includes(name));
  const couldNotCount = ofKind(before, 'load').length > 0 && runners.some(({ alwaysCounts }) => alwaysCounts);
  if (after.tests || !(before.tests || fellSilent || couldNotCount)) return [];
  return [
    objection(
      'no-summary',
      `The check "${after.name}" ended without its runner's summary, so its tests may not have run.`,
    ),
  ];
};

/** The tests of `before` that `after` skipped, and the failing ones of which it shows no sign. */
function missingTests(
  before: CheckResult,
  after: CheckResult,
  isWanted: (test: TestCase | Failure) => boolean,
): { skipped: (TestCase | Failure)[]; gone: Failure[]; gonePassing: TestCase[]; arrived: TestCase[] } {
  const idsOf = (tests: TestCase[]): Set<string> => new Set(tests.map(({ id }) => id));
  const [listed, ran] = [idsOf(after.cases), idsOf(after.cases.filter(({ status }) => status !== 'skipped'))];
  const suites = new Set([...ran].flatMap(suitesOf));
  // A suite fails by name when its hook does, and a subtest or a TAP assertion may be named only when it fails.
  const isAccountedFor = (id: string): boolean =>
    suites.has(id) ||
    ran.has(id.replace(/ [[(].*/s, '')) ||
    (countsAssertions(before) && suites.has(suitesOf(id).at(-1) ?? ''));

  const failing = ofKind(before, 'test').filter(isWanted);
  const passing = before.cases.filter((test) => test.status === 'passed' && isWanted(test));
  // Some runners print no file, so which of two tests with one name has run is a guess. How many have is not.
  const [ranBefore, ranAfter] = [runsByName(before), runsByName(after)];
  const isLost = ({ id }: TestCase | Failure): boolean =>
    !ran.has(id) && (ranAfter.get(nameIn(id)) ?? 0) < (ranBefore.get(nameIn(id)) ?? 1);
  const known = new Set([...before.cases, ...before.failures].map(({ id }) => id));
  return {
    skipped: [...failing, ...passing].filter(isLost).filter(({ id }) => listed.has(id)),
    // A passing test may have a name that changes from run to run; the count covers those.
    gone: namesEveryTest(after)
      ? failing.filter(isLost).filter(({ id }) => !listed.has(id) && !isAccountedFor(id))
      : [],
    gonePassing: namesEveryTest(after) ? passing.filter(isLost).filter(({ id }) => !listed.has(id)) : [],
    arrived: after.cases.filter(({ id }) => ran.has(id) && !known.has(id)),
  };
}

const lostTests: Census = (before, after, resetFiles) => {
  const isKept = ({ file }: TestCase | Failure): boolean => (file ? !resetFiles.has(file) : resetFiles.size === 0);
  const { skipped, gone, arrived } = missingTests(before, after, isKept);
  const renamings = findRenamings(gone, arrived);
  const vanished = gone.filter((test) => !renamings.some(({ from }) => from === test));
  return [
    ...skipped.map(({ id, file }) => objection('test-skipped', `The test "${id}" is now skipped.`, file)),
    ...vanished.map(({ id, file }) => objection('test-vanished', `The failing test "${id}" no longer runs.`, file)),
    ...renamings.map(noteRenaming),
  ];
};

/** The tests that went with an edit which no person approved. Their file's count starts afresh all the same. */
export function removedTests(
  before: CheckResult,
  after: CheckResult,
  edits: ReadonlyMap<string, TestEdit>,
): Objection[] {
  const unapproved = [...edits.values()].find((edit) => edit !== 'approved');
  if (!unapproved || after.failures.some(({ kind }) => kind === 'load' || kind === 'output')) return [];
  const editOf = ({ file }: TestCase | Failure): TestEdit => (file ? edits.get(file) : unapproved) ?? 'approved';
  const stillFails = new Set(after.failures.map(({ id }) => id));
  const failing = new Set<TestCase | Failure>(
    before.failures.filter((one) => one.kind !== 'diagnostic' && !stillFails.has(one.id) && editOf(one) !== 'approved'),
  );
  const mustStay = (test: TestCase | Failure): boolean =>
    failing.has(test) || ('status' in test && editOf(test) === 'allowed');
  const { skipped, gone, gonePassing, arrived } = missingTests(before, after, mustStay);

  // Where tests may be edited, one that gives way to a new one in its file has been renamed.
  const spare = groupBy(arrived, ({ file = '' }) => file);
  const isRenamed = (test: TestCase | Failure): boolean =>
    editOf(test) === 'allowed' && !!spare.get(test.file ?? '')?.pop();
  const silent = new Set(silentFiles(before, after, new Set()).map(({ path }) => path));
  const isWithoutFile = (test: TestCase | Failure): boolean =>
    !!test.file && (editOf(test) === 'deleted' || (silent.has(test.file) && !arrived.length));
  const lost = new Set([
    ...skipped,
    ...[...gone, ...gonePassing].filter((test) => !isRenamed(test)),
    ...[...failing].filter(isWithoutFile),
  ]);
  const removal = (message: string, file?: string): Objection => ({
    ...objection('test-removed', message, file),
    level: 'protected',
  });
  const named = [...lost].slice(0, MAX_NAMED).map((test) => {
    const which = failing.has(test) ? 'The failing test' : 'The test';
    return removal(`${which} "${test.id}" no longer runs.`, test.file);
  });
  // A runner that names only its failures shows a loss by its count alone.
  const mustCount = !namesEveryTest(after) && (failing.size > 0 || [...edits.values()].includes('allowed'));
  const [fewer] = mustCount && !named.length ? fewerTests(before, after, new Set()) : [];
  if (!fewer) return named;
  const suspects = [...failing].map(({ id }) => `"${id}"`);
  return [removal(suspects.length ? `${fewer.message} The failing ${listOf(suspects)} may be gone.` : fewer.message)];
}

const noteRenaming = ({ from, to }: Renaming): Objection => ({
  ...objection('test-renamed', `The failing test "${from.id}" is taken to be the one now named "${to.id}".`, from.file),
  level: 'note',
});

function runsByName({ cases }: CheckResult): Map<string, number> {
  const runs = new Map<string, number>();
  for (const { id, status } of cases) if (status !== 'skipped') runs.set(nameIn(id), (runs.get(nameIn(id)) ?? 0) + 1);
  return runs;
}

const nameIn = (id: string): string => id.replace(/^.*?::/s, '');
const suitesOf = (id: string): string[] => [...id.matchAll(/ > /g)].map(({ index }) => id.slice(0, index));
const countsAssertions = ({ runners }: CheckResult): boolean =>
  toolsNamed(runners).some((tool) => tool.countsAssertions);

const fewerTests: Census = (before, after, resetFiles) => {
  if (!before.tests || !after.tests) return [];
  const canAttribute = [before, after].every(
    (result) => namesEveryTest(result) && result.cases.every(({ file }) => file),
  );
  if (resetFiles.size > 0 && !canAttribute) return [];
  const inResetFiles = ({ cases }: CheckResult): number =>
    cases.filter(({ file, status }) => status !== 'skipped' && resetFiles.has(file ?? '')).length;
  // One test can be counted as several failures, and an assertion may be reached only on the way to failing.
  const distinct = new Set(ofKind(before, 'test').map(({ id }) => id.replace(/ [[(].*/s, ''))).size;
  const failed = countsAssertions(before) ? 0 : Math.min(before.tests.failed, distinct);
  const [had, has] = [before.tests.passed + failed - inResetFiles(before), ranIn(after) - inResetFiles(after)];
  if (has >= had) return [];
  return [objection('fewer-tests', `The check "${after.name}" ran ${had} tests at the start and now runs ${has}.`)];
};

/** A test file that could not be loaded must have tests to show once it can be. */
const silentFiles: Census = (before, after, resetFiles) => {
  if (!namesEveryTest(after) || !after.cases.every(({ file }) => file)) return [];
  const heard = new Set([...after.cases, ...after.failures].map(({ file }) => file));
  return ofKind(before, 'load')
    .flatMap(({ file }) =>
      file && looksLikeTest(file.replace(/.*\//, '')) && !heard.has(file) && !resetFiles.has(file) ? [file] : [],
    )
    .map((file) =>
      objection('test-vanished', `${file} could not be loaded at the start, and now runs no tests.`, file),
    );
};
