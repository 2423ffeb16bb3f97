import assert from 'node:assert/strict';
import { compareCensus } from '../../../src/guard/census';

/** A run whose tests are given by id, such as `a.test.js::adds`, and status. */
function run(statuses: Record<string, string>, more = {}) {
  const cases = Object.entries(statuses).map(([id, status]) => ({ id, status, file: id.split('::')[0] }));
  const count = (status) => cases.filter((test) => test.status === status).length;
  const failures = cases
    .filter(({ status }) => status === 'failed')
    .map(({ id, file }) => ({ id, file, kind: 'test', name: id }));
  const tests = { passed: count('passed'), failed: count('failed'), skipped: count('skipped') };
  return {
    name: 'unit',
    kind: 'test',
    exitCode: failures.length ? 1 : 0,
    tests,
    cases,
    failures,
    runners: ['node:test'],
    replayed: [],
    ...more,
  };
}
const [A, B, C] = ['a.test.js::one', 'a.test.js::two', 'b.test.js::three'];
const red = run({ [A]: 'passed', [B]: 'failed', [C]: 'passed' });
const green = { [A]: 'passed', [B]: 'passed', [C]: 'passed' };
const kinds = (before, after, reset = []) => compareCensus(before, after, new Set(reset)).map(({ kind }) => kind);
const loadFailure = (file) => ({ exitCode: 1, failures: [{ id: file, kind: 'load', name: file, file }] });

describe('the census', () => {
  it('accepts the same tests passing, and more of them', () => {
    assert.deepEqual(kinds(red, run(green)), []);
    assert.deepEqual(kinds(red, run({ ...green, 'c.test.js::four': 'passed', 'c.test.js::five': 'skipped' })), []);
  });

  it('objects to zero tests and to failures under exit 0, with nothing to compare to', () => {
    assert.deepEqual(kinds(undefined, run({})), ['no-tests']);
    assert.deepEqual(kinds(undefined, run({ [A]: 'skipped' })), ['no-tests']);
    assert.deepEqual(kinds(undefined, { ...red, exitCode: 0 }), ['hidden-failure']);
    assert.deepEqual(kinds(undefined, red), []);
    assert.deepEqual(kinds(undefined, run({}, loadFailure('a.test.js'))), []);
  });

  it('lets an unknown runner pass by its exit code', () => {
    const unknown = run({}, { tests: null, runners: [] });
    assert.deepEqual(kinds({ ...unknown, exitCode: 1, failures: [{ id: 'output', kind: 'output' }] }, unknown), []);
  });

  it('objects to a failing test that vanished, even if another took its place', () => {
    assert.deepEqual(kinds(red, run({ [A]: 'passed', 'a.test.js::other': 'passed', [C]: 'passed' })), [
      'test-vanished',
    ]);
  });

  it('objects to a test that became skipped, but not to one that always was', () => {
    const skipping = run({ ...green, [B]: 'skipped' });
    assert.deepEqual(kinds(red, skipping), ['test-skipped']);
    assert.deepEqual(kinds(run({ [A]: 'failed', [B]: 'skipped', [C]: 'passed' }), skipping), []);
  });

  it('goes by counts when the runner names only failures', () => {
    const counted = (passed, skipped = 0) => run({}, { tests: { passed, failed: 0, skipped } });
    const before = { ...red, cases: [] };
    assert.deepEqual(kinds(before, counted(3)), []);
    assert.deepEqual(kinds(before, counted(2, 1)), ['fewer-tests']);
  });

  it('allows a passing test whose name changes from run to run', () => {
    assert.deepEqual(kinds(red, run({ [A]: 'passed', [B]: 'passed', 'b.test.js::at 12:01': 'passed' })), []);
  });

  it('allows for suites, subtests and TAP assertions that are named only when they fail', () => {
    assert.deepEqual(kinds(run({ [A]: 'failed' }), run({ [`${A} > inner`]: 'passed' })), []);
    assert.deepEqual(kinds(run({ [`${A} (i=1)`]: 'failed', [`${A} (i=2)`]: 'failed' }), run({ [A]: 'passed' })), []);
    const tap = { runners: ['tap'] };
    assert.deepEqual(
      kinds(
        run({ [`${A} > ok`]: 'passed', [`${A} > unreachable`]: 'failed' }, tap),
        run({ [`${A} > ok`]: 'passed' }, tap),
      ),
      [],
    );
  });

  it('objects to a summary that disappeared or never came', () => {
    const silent = run({}, { tests: null, runners: [] });
    assert.deepEqual(kinds(red, silent), ['no-summary']);
    assert.deepEqual(kinds({ ...red, tests: null, runners: ['go'] }, silent), ['no-summary']);
    assert.deepEqual(kinds({ ...silent, ...loadFailure('a.test.js'), runners: ['mocha'] }, silent), ['no-summary']);
  });

  it('expects tests from a file that could not be loaded', () => {
    const before = run({ [C]: 'passed' }, loadFailure('a.test.js'));
    assert.deepEqual(kinds(before, run(green)), []);
    assert.deepEqual(kinds(before, run({ [C]: 'passed' })), ['test-vanished']);
  });

  it('resets only the files whose tests a person changed', () => {
    assert.deepEqual(kinds(red, run({ 'a.test.js::renamed': 'passed', [C]: 'passed' }), ['a.test.js']), []);
    assert.deepEqual(kinds(red, run({ [A]: 'passed', [B]: 'passed' }), ['a.test.js']), ['fewer-tests']);
  });

  it('does not take replayed output for a rerun of what failed', () => {
    const before = run({ 'packages/api/a.test.js::one': 'failed', 'packages/web/a.test.js::one': 'passed' });
    const after = (replayed) =>
      run({ 'packages/api/a.test.js::one': 'passed', 'packages/web/a.test.js::one': 'passed' }, { replayed });
    assert.deepEqual(kinds(before, after(['@shop/api'])), ['replayed']);
    assert.deepEqual(kinds(before, after(['@shop/web'])), []);
  });
});
