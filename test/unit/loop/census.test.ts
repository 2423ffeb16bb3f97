import assert from 'node:assert/strict';
import { compareCensus } from '../../../src/loop/verify/census-rules';
import { Census } from '../../../src/loop/verify/census';

/** A run whose tests are given by id, such as `a.test.js::adds`, and status. */
function run(statuses: Record<string, string>, more = {}) {
  const cases = Object.entries(statuses).map(([id, status]) => ({ id, status, file: id.split('::')[0] }));
  const count = (status) => cases.filter((test) => test.status === status).length;
  const failures = cases
    .filter(({ status }) => status === 'failed')
    .map(({ id, file }) => ({ id, file, kind: 'test', name: id, message: "expected '4:5 pm' to be '4:05 am'" }));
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

  describe('of a failing test that is named after a value', () => {
    const named = (name, status) => run({ [A]: 'passed', [`a.test.js::${name}`]: status });
    const renaming = (from, to) => kinds(named(from, 'failed'), named(to, 'passed'));

    it('only notes a name that changed with the value', () => {
      assert.deepEqual(renaming('shows 4:5 pm', 'shows 4:05 am'), ['test-renamed']);
      assert.deepEqual(renaming('retries 1 times', 'retries 3 times'), ['test-renamed']);
      assert.deepEqual(renaming('test_slug[A B]', 'test_slug[a-b]'), ['test-renamed']);
    });

    it('objects to another case, another file, a skip or a smaller count', () => {
      assert.deepEqual(renaming('handles null', 'handles text'), ['test-vanished']);
      assert.deepEqual(renaming('formats JPY', 'formats EUR'), ['test-vanished']);
      assert.deepEqual(renaming('7340 costs 2936', '500 costs 50'), ['test-vanished']);
      const before = named('retries 1 times', 'failed');
      assert.deepEqual(kinds(before, run({ [A]: 'passed', 'b.test.js::retries 3 times': 'passed' })), [
        'test-vanished',
      ]);
      assert.deepEqual(kinds(before, named('retries 3 times', 'skipped')), ['test-vanished']);
      assert.deepEqual(kinds(before, run({ 'a.test.js::retries 3 times': 'passed' })), ['fewer-tests']);
    });

    it('lets one new test stand for one old test only, and no old one for any', () => {
      const rows = (statuses) =>
        run(Object.fromEntries(statuses.map(([row, status]) => [`a.test.js::row ${row}`, status])));
      const before = rows([
        [1, 'passed'],
        [2, 'failed'],
        [3, 'failed'],
      ]);
      assert.deepEqual(
        kinds(
          before,
          rows([
            [1, 'passed'],
            [4, 'passed'],
          ]),
        ),
        ['test-vanished'],
      );
    });

    it('keeps the note through later runs', () => {
      const census = new Census();
      census.weigh(named('retries 1 times', 'failed'), { isPatched: false });
      census.weigh(named('retries 3 times', 'passed'), { isPatched: true });
      const { objections, doubts } = census.weigh(named('retries 3 times', 'passed'), { isPatched: true });
      assert.deepEqual([objections, doubts.map(({ kind, level }) => `${level} ${kind}`)], [[], ['note test-renamed']]);
    });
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
