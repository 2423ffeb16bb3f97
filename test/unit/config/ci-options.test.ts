import assert from 'node:assert/strict';
import { commands, load, manifest } from './projects';
import { CARGO_TEST, CRATE, PYTEST, PYTHON, plan, workflow } from './workflows';

const CMAKE = { 'CMakeLists.txt': 'project(a C)\nenable_testing()\n' };

describe("the options of CI's test runner", () => {
  it('are taken over where every run is stricter', async () => {
    assert.deepEqual(await plan({ ...PYTHON, ...workflow(['pytest -W error --cov']) }), [
      { test: 'python3 -m pytest -W error' },
      [],
    ]);
  });

  it('are taken over where the tests must run one by one', async () => {
    const go = await commands({ 'go.mod': '', ...workflow(['go test -parallel 1 -race ./...']) });
    assert.equal(go.test, 'go test -v -count=1 ./... -parallel 1');
    assert.deepEqual(await plan({ ...CRATE, ...workflow(['cargo test -- --test-threads 1']) }), [
      { test: 'cargo test --no-fail-fast -- --test-threads 1' },
      [],
    ]);
  });

  it("are not named where they only pick a workspace's member", async () => {
    const files = { 'Cargo.toml': '[workspace]\n', 'core/Cargo.toml': '[package]\n' };
    assert.deepEqual((await plan({ ...files, ...workflow(['cargo test --manifest-path core/Cargo.toml']) }))[1], []);
  });

  it("are not named where the runner's settings hold them too", async () => {
    const files = {
      'pytest.ini': '[pytest]\naddopts = --doctest-modules --ignore=bench\n',
      ...workflow(['pytest --doctest-modules --ignore bench']),
    };
    assert.deepEqual(await plan(files), [PYTEST, []]);
  });

  it('are kept in a focused run', async () => {
    const { checks } = await load({ ...PYTHON, ...workflow(['pytest --asyncio-mode=auto']) });
    assert.match(checks[0].focus, /^python3 -m pytest .--asyncio-mode=auto. \{tests\}$/);
  });

  it('are named where only some run is', async () => {
    assert.deepEqual(await plan({ ...PYTHON, ...workflow(['pytest', 'pytest -W error']) }), [
      PYTEST,
      ['`python3 -m pytest -W error`'],
    ]);
  });

  it('leave out what CI always leaves out, and say so', async () => {
    const { checks, leftOut } = await load({ ...PYTHON, ...workflow(['pytest -m "not network"']) });
    assert.match(checks[0].command, /^python3 -m pytest -m ["']not network["']$/);
    assert.match(leftOut[0].what, /^the tests that `-m .not network.` leaves out$/);
    assert.equal(leftOut[0].isTests, false);
    assert.match((await commands({ ...CMAKE, ...workflow(['ctest -E slow']) })).test, /--no-tests=error -E slow$/);
  });

  it('leave out nothing that another step runs', async () => {
    const files = { ...PYTHON, ...workflow(['pytest --ignore=tests/slow', 'pytest tests/slow']) };
    assert.deepEqual(await plan(files), [PYTEST, []]);
  });

  it('are named unless they are known to be routine', async () => {
    assert.deepEqual(await plan({ ...CRATE, ...workflow(['cargo test --verbose --locked']) }), [CARGO_TEST, []]);
    assert.deepEqual(await plan({ ...CRATE, ...workflow(['cargo test --release']) }), [
      CARGO_TEST,
      ['`cargo test --release`'],
    ]);
  });

  it("are named where CMake's switch stands apart from its -D", async () => {
    const [, notChecked] = await plan({ ...CMAKE, ...workflow(['cmake -B build -D SHARED=ON', 'ctest']) });
    assert.match(notChecked.join(), /SHARED=ON/);
  });
});

describe('PHPUnit', () => {
  const composer = (scripts = {}) => JSON.stringify({ scripts, 'require-dev': { 'phpunit/phpunit': '^11' } });
  const REPORTS = { 'phpunit.xml': '<phpunit><coverage><report><text/></report></coverage></phpunit>' };

  it('writes no report of coverage, unless a script is there for that', async () => {
    const withScripts = async (scripts) => (await commands({ ...REPORTS, 'composer.json': composer(scripts) })).test;
    assert.equal(await withScripts({}), 'vendor/bin/phpunit --no-coverage');
    assert.match(await withScripts({ test: 'phpunit' }), / test -- --no-coverage$/);
    assert.match(await withScripts({ test: ['phpunit', 'check-floor'] }), / test$/);
  });

  it('gets the assertions that CI turns on, and can still be focused', async () => {
    const { checks } = await load({
      'composer.json': composer(),
      'phpunit.xml': '<phpunit/>',
      ...workflow(['php -d zend.assertions=1 vendor/bin/phpunit']),
    });
    assert.deepEqual(
      checks.map(({ command, focus }) => [command, focus]),
      [['php -d zend.assertions=1 vendor/bin/phpunit', 'php -d zend.assertions=1 vendor/bin/phpunit --filter {tests}']],
    );
  });
});

describe('a detected check changes nothing on the machine', () => {
  it("without mypy's installer", async () => {
    const [checks] = await plan({ ...PYTHON, ...workflow(['mypy -p shop --install-types --non-interactive']) });
    assert.equal(checks.mypy, 'mypy -p shop');
  });

  it('without a recipe that adds to the toolchain', async () => {
    const files = { ...CRATE, Makefile: 'lint:\n\trustup component add clippy\n\tcargo clippy\n' };
    assert.deepEqual(await plan(files), [CARGO_TEST, ['`make -k lint`']]);
  });

  it("without an entry in CMake's registry", async () => {
    const files = { 'CMakeLists.txt': `${CMAKE['CMakeLists.txt']}export(PACKAGE a)\n` };
    assert.match((await commands(files)).test, / -DCMAKE_EXPORT_NO_PACKAGE_REGISTRY=ON && /);
    assert.doesNotMatch((await commands(CMAKE)).test, /REGISTRY/);
  });
});

describe('a test script', () => {
  const files = {
    'package.json': manifest({ test: 'npm run test-a && npm run test-b', 'test-a': 'mocha', 'test-b': 'frob' }),
  };

  it('is run without an unknown part that CI does without', async () => {
    assert.deepEqual(await plan({ ...files, ...workflow(['npm run test-a']) }), [
      { 'test-a': 'npm run test-a' },
      ['the rest of `npm test`'],
    ]);
  });

  it('is run whole where CI runs it', async () => {
    assert.deepEqual(await plan({ ...files, ...workflow(['npm run test-a', 'npm test']) }), [{ test: 'npm test' }, []]);
  });
});

describe("a linter's action", () => {
  const named = async (step) => (await plan({ ...PYTHON, ...workflow(['pytest', step]) }))[1];

  it('is named under a title that begins with its set-up', async () => {
    assert.deepEqual(await named({ name: 'Set up and run it', uses: 'shop/lint-action@v1' }), ['shop/lint-action']);
  });

  it('is named where it is given more rules than our call has', async () => {
    const files = (args) => ({
      ...PYTHON,
      'setup.cfg': '[mypy]\nfiles = shop\n',
      ...workflow(['pytest', { uses: 'shop/mypy-action@v1', with: { args } }]),
    });
    assert.deepEqual(await plan(files('--verbose')), [{ ...PYTEST, types: 'mypy' }, []]);
    assert.deepEqual(await plan(files('--strict')), [{ ...PYTEST, types: 'mypy' }, ['shop/mypy-action']]);
  });
});

describe('a linter that CI does without', () => {
  it('is not run if its script only fixes', async () => {
    const files = { 'package.json': manifest({ test: 'jest', lint: 'eslint --fix .' }) };
    assert.deepEqual(await plan({ ...files, ...workflow(['npm test']) }), [{ test: 'npm test' }, []]);
  });

  it("is run only if a script of CI's may start it", async () => {
    const files = (text) => ({
      ...CRATE,
      'clippy.toml': '',
      'x.py': text,
      ...workflow(['cargo test', 'python x.py check']),
    });
    assert.equal((await commands(files('print(1)\n'))).lint, undefined);
    assert.equal((await commands(files('run("cargo", "clippy")\n'))).lint, 'cargo clippy --all-targets');
  });
});
