import assert from 'node:assert/strict';
import { timeoutFor } from '../../../src/checks/timeout';
import { checkOf, read, recording } from './support';

const [QUICK, DERIVED, FULL] = [30_000, 120_000, 1_200_000];
const MOCHA =
  '\n  1) adds\n\n  0 passing (4ms)\n  1 failing\n\n  1) adds:\n     Error: no\n      at f (test/a.js:1:1)\n\n';
const PYTEST = (last = '') =>
  `=== short test summary info ===\nFAILED test_a.py::test_a - assert 0\n${last}=== 1 failed in 0.01s ===\n`;
const UNITTEST = `======\nFAIL: test_a (test_a.A.test_a)\n${'-'.repeat(70)}\nRan 1 test in 0.1s\n\nFAILED (failures=1)\n`;
const GO = (text = '') => `--- FAIL: TestA (0.00s)\n${text}FAIL\nFAIL\tshop\t0.1s\n`;
const CARGO = 'running 1 test\ntest a ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n';
const scripts = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });

async function limitAfter(output, command, files = {}, fields = {}) {
  const result = await read(output, { command, files: { 'test/a.js': "it('adds')", ...files }, ...fields });
  assert.ok(fields.exitCode === 0 || result.failures.some(({ kind }) => kind !== 'output'), 'the output is understood');
  return timeoutFor(result.check, { ...result, durationMs: 500 });
}

describe("a check's time limit after a failed run", () => {
  const CASES = [
    [QUICK, MOCHA, 'mocha'],
    [QUICK, MOCHA, 'npm test', scripts({ pretest: 'tsc -b', test: 'c8 mocha && echo done', ci: 'mocha --bail' })],
    [QUICK, MOCHA, 'mocha --no-bail', { '.mocharc.yml': 'bail: false\n# bail: true\n' }],
    [QUICK, MOCHA, 'make test', { Makefile: 'test:\n\t@npx mocha\n' }],
    [QUICK, PYTEST(), 'python3 -m pytest -rf'],
    [QUICK, UNITTEST, 'python3 -m unittest -b'],
    [QUICK, UNITTEST, 'python3 manage.py test', { 'manage.py': '' }],
    [QUICK, UNITTEST, 'python3 test_a.py', { 'test_a.py': 'unittest.main()' }],
    [QUICK, recording('node.spec').output, 'node --test', recording('node.spec').files],
    [DERIVED, GO(), 'go test ./...'],
    [DERIVED, CARGO, 'cargo test --no-fail-fast'],

    [FULL, MOCHA, 'mocha --bail'],
    [FULL, MOCHA, 'mocha -cb'],
    [FULL, MOCHA, 'npm test -- --bail', scripts({ test: 'mocha' })],
    [FULL, MOCHA, 'sh ci.sh', { 'ci.sh': 'set -e\nmocha -b\n' }],
    [FULL, MOCHA, 'mocha', { '.mocharc.yml': 'bail: true\n' }],
    [FULL, MOCHA, 'mocha --config ci.cjs', { 'ci.cjs': 'module.exports = { bail: !!process.env.CI };' }],
    [FULL, MOCHA, 'npm test', scripts({ test: 'mocha' }, { mocha: { bail: true } })],
    [FULL, MOCHA, 'MOCHA_OPTIONS=--bail mocha'],
    [FULL, MOCHA, 'mocha', { 'test/a.js': "this.bail(true); it('adds')" }],
    [FULL, MOCHA, 'mocha unit && mocha slow'],
    [FULL, MOCHA, 'npm test && npm test -- slow', scripts({ test: 'mocha' })],
    [FULL, MOCHA, 'npm test', scripts({ test: 'mocha', posttest: 'playwright test' })],
    [FULL, MOCHA, 'for f in test/*; do mocha $f || exit 1; done'],
    [FULL, MOCHA, 'node run.js', { 'run.js': '' }],
    [
      FULL,
      MOCHA,
      'npm test -ws',
      { 'a/package.json': '{"scripts":{"test":"mocha"}}', 'b/package.json': '{"scripts":{"test":"mocha"}}' },
    ],
    [FULL, PYTEST('!!!!!!! stopping after 1 failures !!!!!!!\n'), 'pytest'],
    [FULL, UNITTEST, 'python3 -m unittest -vf'],
    [FULL, UNITTEST, 'python3 test_a.py', { 'test_a.py': 'unittest.main(failfast=True)' }],
    [FULL, GO(), 'go test -failfast ./...'],
    [FULL, GO('panic: nil map\n'), 'go test ./...'],
    [FULL, CARGO, 'cargo test'],
    [FULL, '[ERROR] shop.A.b -- Time elapsed: 0 s <<< FAILURE!\n', 'mvn -B --fail-at-end test'],
    [FULL, 'test/a.js(1,1): error TS1: Wrong.\n', 'tsc && mocha'],
  ];
  for (const [limit, output, command, files = {}] of CASES) {
    it(`is ${limit / 1000} s for ${command} ${Object.keys(files).slice(0, 2).join(' ')}`, async () =>
      assert.equal(await limitAfter(output, command, files), limit));
  }

  it('allows for the time that failing tests will take to pass, when most fail', async () => {
    const result = { ...(await read(MOCHA, { command: 'mocha', files: { 'test/a.js': '' } })), durationMs: 60_000 };
    const limit = (passed, failed) => timeoutFor(result.check, { ...result, tests: { passed, failed, skipped: 0 } });
    assert.deepEqual([limit(90, 10), limit(25, 75), limit(0, 100)], [180_000, 720_000, FULL]);
  });

  it('is short once a suite that bails has passed, and is the configured one if there is one', async () => {
    assert.equal(await limitAfter('  1 passing (4ms)\n', 'mocha --bail', {}, { exitCode: 0 }), QUICK);
    assert.equal(await limitAfter(MOCHA, 'mocha', {}, { timeoutSeconds: 7 }), 7000);
    assert.equal(timeoutFor(checkOf(), undefined), FULL);
  });
});
