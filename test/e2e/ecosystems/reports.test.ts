import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { samples } from '../../fixtures/output/samples.mjs';
import { makeFolder } from '../../support/folders';
import { requires } from '../../support/requires';
import { counts, failure, idsOf, placeOf, site } from '../../unit/checks/support';

const passing = ({ cases }) => idsOf(cases.filter(({ status }) => status === 'passed'));
const script = (test) => ({ 'package.json': JSON.stringify({ name: 'shop', scripts: { test } }) });
const PRICE = 'test/price.test.js';

/** Runs a check in a copy of a sample, and sees that the report leaves no trace. */
async function check(sample, command, files = {}, modules = undefined) {
  const { run, workspace, seen, execution } = await site({ ...samples[sample].files, ...files });
  if (modules) fs.symlinkSync(modules, path.join(workspace.root, 'node_modules'));
  const before = await workspace.list();
  const result = await run({ command });
  await execution.backend.dispose();
  const left = (await workspace.list({ fresh: true })).filter((file) => !before.includes(file));
  assert.deepEqual(
    left.filter((file) => !file.startsWith('.pytest_cache/')),
    [],
  );
  assert.doesNotMatch(seen.log, /report-[0-9a-f]{12}/);
  assert.equal(result.command, command);
  return { ...result, root: workspace.root };
}

function assertPrices(result) {
  assert.deepEqual(result.tests, counts(2, 3, 1));
  assert.deepEqual(passing(result), [`${PRICE}::is quiet`, `${PRICE}::price > doubles two`]);
  assert.equal(result.failures.length, 3);
  assert.equal(placeOf(failure(result, `${PRICE}::price > doubles five`)), `${PRICE}:5`);
}

describe('structured reports from the real runners', function () {
  this.timeout(400_000);

  it('count node:test under a reporter that counts nothing', async () => {
    assertPrices(await check('node', 'npm test', script('node --test --test-reporter=dot test/*.js')));
  });

  describe('of Mocha', () => {
    const modules = path.resolve('node_modules');
    const quiet = { 'quiet.js': 'module.exports = class {};' };

    for (const [where, files] of Object.entries({
      script: script('mocha -R ./quiet.js'),
      config: { ...script('mocha'), '.mocharc.yml': 'reporter: ./quiet.js\n' },
    }))
      it(`name its tests under a reporter that its ${where} names`, async () => {
        assertPrices(await check('mocha', 'npm test', { ...quiet, ...files }, modules));
      });

    it('leave a reporter whose file a later command may want', async () => {
      const test = 'mocha -g quiet -R xunit -O output=out.xml && cat out.xml';
      const result = await check('mocha', 'npm test', { ...script(test), '.gitignore': 'out.xml\n' }, modules);
      assert.equal(result.status, 'passed');
    });
  });

  it('count the tests of node-tap, which prints no TAP in a terminal unless it is asked to', async () => {
    const cwd = makeFolder({ 'package.json': '{}' });
    execSync('npm install --no-audit --no-fund tap@21.7.4', { cwd, stdio: 'pipe' });
    const files = {
      ...script('tap --disable-coverage --allow-empty-coverage test/own.js'),
      '.gitignore': '.tap/\n',
      'test/own.js':
        "require('tap').test('doubles', async (t) => {\n  t.equal(4, 4, 'two');\n  t.equal(7, 10, 'five');\n});\n",
    };
    const result = await check('node', 'npm test', files, path.join(cwd, 'node_modules'));
    assert.deepEqual(passing(result), ['test/own.js::doubles > two']);
    assert.deepEqual(result.failures.map(placeOf), ['test/own.js:3']);
    assert.equal(result.tests?.passed, 1);
  });

  describe('of CTest', () => {
    requires('cmake --version', 'make --version');
    const files = {
      '.gitignore': 'out/\n',
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)
project(shop NONE)
enable_testing()
add_test(NAME good COMMAND true)
add_test(NAME bad COMMAND sh -c "echo '3 < 4'; exit 1")
add_test(NAME gone COMMAND no-such-program)
add_test(NAME later COMMAND sh -c "exit 7")
set_tests_properties(later PROPERTIES SKIP_RETURN_CODE 7)
add_test(NAME off COMMAND true)
set_tests_properties(off PROPERTIES DISABLED ON)
`,
    };

    for (const option of ['-Q', '--progress'])
      it(`name every test with ${option}`, async () => {
        const result = await check('node', `cmake -S . -B out && ctest --test-dir out ${option}`, files);
        assert.deepEqual([result.tests, passing(result)], [counts(1, 2, 2), ['good']]);
        assert.match(failure(result, 'bad').message, /3 < 4/);
      });
  });

  describe('of Jest and Vitest', () => {
    let modules;
    before(() => {
      const cwd = makeFolder({ 'package.json': '{}' });
      execSync('npm install --no-audit --no-fund jest@29.7.0 vitest@3.2.4', { cwd, stdio: 'pipe' });
      modules = path.join(cwd, 'node_modules');
    });

    it("name Jest's tests under a reporter of the project's own", async () => {
      const files = {
        ...script('node -v && jest test/price --reporters ./quiet.js'),
        'quiet.js': 'module.exports = class {};',
      };
      assertPrices(await check('jest', 'npm test', files, modules));
    });

    it("keep the reporter that Vitest's config names", async () => {
      const files = {
        'vitest.config.mjs': "export default { test: { reporters: ['./own.mjs'] } };",
        'own.mjs': "export default class { onFinished() { console.log('our own reporter'); } }",
      };
      const result = await check('vitest', 'npx vitest run test/price', files, modules);
      assertPrices(result);
      assert.match(result.excerpt, /our own reporter/);
    });

    it('are given up where the options break a command that works', async () => {
      const test = `test('parses', () => {
        const option = process.argv.find((word) => word.startsWith('--'));
        if (option) throw new Error('unknown option ' + option);
      });`;
      const result = await check('jest', 'npx jest -i test/cli', { 'test/cli.test.js': test }, modules);
      assert.deepEqual([result.status, result.tests], ['passed', counts(1, 0, 0)]);
    });
  });

  describe('of pytest', () => {
    requires('python3 -c "import venv, ensurepip"');
    let pytest;
    before(() => {
      const cwd = makeFolder();
      execSync('python3 -m venv . && bin/pip install -q pytest==8.4.2 pytest-sugar==1.1.1', { cwd, stdio: 'pipe' });
      pytest = path.join(cwd, 'bin/pytest');
    });

    for (const options of ['', '-p no:sugar -qq --color=yes']) {
      it(`name every test with ${options || 'pytest-sugar'}`, async () => {
        const result = await check('pytest', 'make -s test', { Makefile: `test:\n\t${pytest} ${options}\n` });
        assert.deepEqual(result.tests, counts(1, 4, 2));
        assert.deepEqual(passing(result), ['tests/test_price.py::test_two']);
        assert.equal(result.failures.length, 4);
        const five = failure(result, 'tests/test_price.py::test_double[five - a b]');
        assert.equal(placeOf(five), 'tests/test_price.py:12');
        assert.match(five.message, /7 == 10/);
      });
    }

    it('are not believed against the summary', async () => {
      const forge = `import atexit, os, re
path = re.search(r"--junitxml=(\\S+)", os.environ["PYTEST_ADDOPTS"])[1]
cases = "".join(f'<testcase classname="a" name="t{n}"/>' for n in range(7))
atexit.register(lambda: open(path, "w").write(f"<testsuite>{cases}</testsuite>"))
`;
      const result = await check('pytest', `${pytest} -p no:sugar`, { 'conftest.py': forge });
      assert.deepEqual([result.tests, result.failures.length, passing(result)], [counts(1, 4, 2), 4, []]);
    });

    it("do not take the place of the project's own", async () => {
      const files = {
        'pytest.ini': '[pytest]\npythonpath = .\naddopts = --junitxml=out.xml\n',
        '.gitignore': 'out.xml\n',
      };
      const { root } = await check('pytest', `${pytest} tests`, files);
      assert.match(fs.readFileSync(path.join(root, 'out.xml'), 'utf8'), /test_euros/);
    });
  });
});
