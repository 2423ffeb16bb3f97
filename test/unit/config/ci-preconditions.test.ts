import assert from 'node:assert/strict';
import { offerChecks } from '../../../src/config/offers';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { commands, load } from './projects';
import {
  CARGO_TEST,
  CHECKOUT,
  CRATE,
  job,
  jobs,
  named,
  plan,
  PYTHON,
  scripts,
  WITH_LINTERS,
  WORKFLOW,
  workflow,
  wholeJob,
} from './workflows';

const reasons = async (files) => (await load(files, WITH_LINTERS)).leftOut.map(({ reason }) => reason).join('\n');
const variables = async (files) => (await load(files, WITH_LINTERS)).checks.find(({ kind }) => kind === 'test').env;
const offered = async (files) =>
  (await offerChecks(await openWorkspace(makeFolder(files)))).flatMap(({ picked, check }) =>
    picked ? [] : check.command,
  );

describe('what CI gives the tests first', () => {
  const services = { store: { image: 'postgres' } };

  it('is named if it is a browser', async () => {
    const files = { ...scripts({}), ...workflow(['npx playwright install chromium', 'npm test']) };
    assert.match(await reasons(files), /^CI first runs `npx playwright install chromium`/);
  });

  it('is named with the servers if it is a migration', async () => {
    const ci = workflow(['frob migrate', 'pytest'], { services });
    assert.match(await reasons({ ...PYTHON, ...ci }), /^Start PostgreSQL as \S+ does, and then run `frob migrate`\./m);
  });

  it('is named if it is Docker', async () => {
    const files = { 'pom.xml': '<groupId>org.testcontainers</groupId>', ...workflow(['mvn test']) };
    assert.deepEqual(await named(files), ['any tests that start containers']);
  });

  it('is named if it is a build, as something that they may need', async () => {
    const withSteps = (steps) => reasons({ ...scripts({ build: 'frob' }), ...workflow(steps) });
    assert.match(await withSteps(['npm run build', 'npm test']), /It comes before the tests/);
    assert.match(await withSteps(['npm test', 'npm run build']), /^It is in the job "check" of [^`]+ done here\.$/);
  });

  it('is named if it is another system, and no job has this one', async () => {
    const windows = job(['pytest'], { 'runs-on': 'windows-latest' });
    assert.deepEqual(await named({ ...PYTHON, [WORKFLOW]: jobs({ windows }) }), ['the system that CI tests on']);
    const both = jobs({ windows, linux: job(['pytest']) });
    assert.deepEqual(await named({ ...PYTHON, [WORKFLOW]: both }), [wholeJob('windows')]);
  });

  it('is a variable of the whole workflow, through tox too', async () => {
    const ci = JSON.stringify({ on: 'push', env: { PATIENCE: 'long' }, jobs: { a: job(['tox']) } });
    const files = { ...PYTHON, 'tox.ini': '[testenv]\ncommands = pytest\n', 'test_a.py': "env['PATIENCE']" };
    assert.deepEqual(await variables({ ...files, [WORKFLOW]: ci }), { PATIENCE: 'long' });
  });

  it('is the database that needs no server, where CI tries several', async () => {
    const ci = workflow(['DB=postgres pytest', 'DB=sqlite pytest'], { services });
    assert.deepEqual(await variables({ ...PYTHON, ...ci }), { DB: 'sqlite' });
  });

  it("is the stage that the project's own test script sets, and not one that only CI does", async () => {
    const files = { ...PYTHON, 'scripts/test.sh': '#!/bin/sh\nSHOP_ENV=development pytest\n' };
    assert.deepEqual(await variables({ ...files, ...workflow(['scripts/test.sh'], { services }) }), {
      SHOP_ENV: 'development',
    });
    const withDatabase = { 'scripts/test.sh': 'export DB_URL=other\nSHOP_ENV=development pytest\n' };
    assert.deepEqual(
      await variables({ ...PYTHON, ...withDatabase, ...workflow(['scripts/test.sh'], { services }) }),
      {},
    );
    assert.deepEqual(await variables({ ...PYTHON, ...workflow(['SHOP_ENV=development pytest'], { services }) }), {});
  });

  it("is no jar, if Maven's tests are all that it runs", async () => {
    const files = { 'pom.xml': '<modules></modules>maven-shade-plugin' };
    assert.match((await commands(files)).test, / package /);
    assert.match((await commands({ ...files, ...workflow(['mvn -B test']) })).test, / test$/);
  });

  it('is the newest of its bundles, if each has a gem that the usual one lacks', async () => {
    const bundles = ['9', '10', 'main'].map((it) => [`gemfiles/orm_${it}.gemfile`, 'gem "orm"\ngem "rspec"\n']);
    const env = { BUNDLE_GEMFILE: 'gemfiles/orm_${{ matrix.orm }}.gemfile' };
    const ci = workflow(['bundle exec rspec'], { env, strategy: { matrix: { orm: ['9', '10'] } } });
    const files = { ...Object.fromEntries(bundles), '.rspec': '', ...ci };
    assert.deepEqual(await variables({ ...files, Gemfile: "gem 'rspec'" }), {
      BUNDLE_GEMFILE: 'gemfiles/orm_10.gemfile',
    });
    assert.deepEqual(await variables({ ...files, Gemfile: "gem 'rspec'\ngem 'orm'" }), {});
  });

  it('is a switch for the tests that CMake is not told of', async () => {
    const lists = 'project(shop)\nif(ENABLE_TESTS)\n  enable_testing()\nendif()\n';
    assert.match((await commands({ 'CMakeLists.txt': lists })).test, / -DENABLE_TESTS=ON /);
  });

  it("is the folder of a makefile whose goal is the project's only tests", async () => {
    const files = { 'test/Makefile': 'test:\n\tcc a.c && ./a.out\n', ...workflow(['make -C test test']) };
    assert.deepEqual(await commands(files), { test: 'make -C test test' });
    assert.deepEqual(await commands({ ...files, ...scripts({}) }), { test: 'npm test' });
  });

  it('is a CMake option with tests of its own, if CI never does without it', async () => {
    const files = {
      'CMakeLists.txt': 'project(shop)\noption(EXTRAS "" OFF)\noption(FAST "" OFF)\nenable_testing()\n',
      'tests/CMakeLists.txt': 'if(EXTRAS)\n  add_test(NAME a COMMAND a)\nendif()\n',
    };
    const ci = (lines) => `on: push\njobs:\n  a:\n    steps:\n${lines.map((it) => `    - run: ${it}\n`).join('')}`;
    const given = async (...lines) => (await commands({ ...files, [WORKFLOW]: ci(lines) })).test.match(/-D\w+=ON/g);
    assert.deepEqual(await given('cmake -DEXTRAS=ON -DFAST=ON .'), ['-DEXTRAS=ON']);
    assert.equal(await given('cmake -DEXTRAS=ON .', 'cmake -DFAST=ON .'), null);
  });
});

describe('what is named of CI', () => {
  it('has each job, also one that repeats a command which is not run', async () => {
    const all = { a: job(['pytest', 'frob test']), b: job(['frob test'], { 'runs-on': 'macos-latest' }) };
    assert.deepEqual(await named({ ...PYTHON, [WORKFLOW]: jobs(all) }), ['`frob test`', wholeJob('b')]);
  });

  it('has the job with a matrix as the one that repeats, and not the plain one', async () => {
    const all = {
      test_many_versions: job(['npm test'], { strategy: { matrix: { lib: [1, 2] } } }),
      test: job(['npm test']),
    };
    assert.deepEqual(await named({ ...scripts({}), [WORKFLOW]: jobs(all) }), [wholeJob('test_many_versions')]);
  });

  it("has only the form that a step's condition asks for", async () => {
    const step = { run: 'cargo test --features ${{ matrix.set }}', if: "matrix.set == 'b'" };
    const ci = workflow(['cargo test', step], { strategy: { matrix: { set: ['a', 'b'] } } });
    assert.deepEqual(await named({ ...CRATE, ...ci }), ['`cargo test --features b`']);
  });

  for (const setting of ['norecursedirs = tests/slow', 'testpaths = tests/quick'])
    it(`has the tests that pytest passes over with ${setting}`, async () => {
      const files = { 'pytest.ini': `[pytest]\n${setting}\n`, 'tests/slow/test_a.py': '', 'tests/quick/test_b.py': '' };
      const ci = workflow(['pytest tests/quick', 'pytest tests/slow']);
      assert.deepEqual(await named({ ...files, ...ci }), ['`python3 -m pytest tests/slow`']);
    });

  for (const [step, what] of [
    [{ name: 'Same table', run: 'diff new.c table.c' }, '`diff new.c table.c`'],
    [{ name: 'Prose', run: `python -c "import subprocess; subprocess.check_call(['frob'])"` }, 'subprocess'],
    ['npm run tables -- verify', '`npm run tables -- verify`'],
  ])
    it(`has ${what}`, async () => {
      const files = { ...scripts({ tables: 'frob' }), ...workflow([CHECKOUT, 'npm test', step]) };
      assert.ok((await named(files)).join().includes(what));
    });

  it('has all that a script adds, but not its own functions and sums', async () => {
    const script =
      'retry() {\n  n=$((n + 1))\n  "$@"\n}\nsay() {\n  echo $1\n}\nsay hi\ncargo test\nretry frob check\n';
    const files = { ...CRATE, 'ci.sh': script, ...workflow(['./ci.sh']) };
    assert.match(await reasons(files), /adds `frob check`\.$/);
  });

  it('has only the suites of PHPUnit that a plain call passes over', async () => {
    const withDefault = (more) => ({
      'phpunit.xml': `<phpunit ${more}><testsuite name="a"/><testsuite name="b"/></phpunit>`,
      ...workflow(['phpunit --testsuite a', 'phpunit --testsuite=b']),
    });
    assert.deepEqual(await named(withDefault('')), []);
    assert.match((await named(withDefault('defaultTestSuite="a"'))).join(), /^`[^,]*--testsuite=b'?`$/);
  });

  it('has no command that a script only prints', async () => {
    const script = '#!/bin/sh\npytest\ncat <<EOF\nblack shop\nEOF\n';
    assert.deepEqual(await named({ ...PYTHON, 'test.sh': script, ...workflow(['./test.sh']) }), []);
  });

  it('has a matrix of the versions of a dependency, and not that of the toolchain', async () => {
    const withName = (name) => {
      const more = { env: { [name]: '${{ matrix.it }}' }, strategy: { matrix: { it: ['6.1', '7.0'] } } };
      return named({ ...PYTHON, ...workflow(['pytest'], more) });
    };
    assert.deepEqual([await withName('ORM'), await withName('PYTHON')], [['the variable `ORM=6.1`'], []]);
  });

  it('has no part of the tests that run here, nor another printer of them', async () => {
    const workspace = {
      'Cargo.toml': '[workspace]\n',
      ...workflow(['cargo test -p core', 'cargo test --test integration']),
    };
    const go = { 'go.mod': 'module a\n', 'a_test.go': '', ...workflow(['gotestsum --format dots -- -p 2 ./...']) };
    assert.deepEqual([await named(workspace), await named(go)], [[], []]);
  });

  it('has the files that PHPStan is given beyond those of its settings', async () => {
    const files = {
      'composer.json': '{ "require-dev": { "phpstan/phpstan": "*" } }',
      'phpstan.neon': 'parameters:\n    paths:\n        - src\n',
      'vendor/bin/phpstan': '',
      'src/a.php': '',
      'bin/tool': '',
    };
    const ci = workflow(['phpstan analyse', 'phpstan analyse src/', 'phpstan analyse bin/tool']);
    assert.deepEqual(await named({ ...files, ...ci }), ['`vendor/bin/phpstan analyse bin/tool`']);
  });

  it('has each goal of a build, and not only the first call', async () => {
    const steps = ['mvn test', 'mvn install -DskipTests', 'mvn package api:compare -DskipTests'];
    assert.match((await named({ 'pom.xml': '<project/>', ...workflow(steps) })).join(), /api:compare/);
  });

  it('has a sanitizer that a variable turns on', async () => {
    const steps = [{ run: 'cmake -DFAST=ON .', env: { CFLAGS: '-g -fsanitize=address' } }, 'ctest'];
    const files = { 'CMakeLists.txt': 'project(shop)\nenable_testing()\n', ...workflow(steps) };
    assert.match(await reasons(files), /`CFLAGS=-fsanitize=address`/);
  });

  it('has no tests of another language that a build file starts', async () => {
    const files = { 'CMakeLists.txt': 'project(shop)\nenable_testing()\n', 'test/all_tests.py': '' };
    assert.deepEqual(await named(files), ['the tests in test']);
    assert.deepEqual(await named({ ...files, 'test/CMakeLists.txt': 'add_test(a python all_tests.py)' }), []);
  });

  it('has no linter to install that CI does without', async () => {
    const files = { ...PYTHON, 'ruff.toml': '' };
    assert.deepEqual(await named(files), ['the checks that need ruff']);
    assert.deepEqual(await named({ ...files, ...workflow(['pytest']) }), []);
  });
});

describe('what is offered', () => {
  it('has the script whose linter CI never calls that way, while its tests run', async () => {
    const all = { test: 'npm run unit && npm run strict', unit: 'mocha', strict: 'eslint --max-warnings 0 .' };
    assert.deepEqual(await commands({ ...scripts(all), ...workflow(['npm run unit']) }), { unit: 'npm run unit' });
  });

  it('has a compiler only if its settings let it write', async () => {
    const withSettings = (settings) =>
      commands({
        ...scripts({ shape: 'tsc -p types' }),
        'types/tsconfig.json': settings,
        ...workflow(['npm test', 'npm run shape']),
      });
    assert.deepEqual(await withSettings('{\n  "noEmit": true\n}'), { test: 'npm test', shape: 'npm run shape' });
    assert.deepEqual(await withSettings('{}'), { test: 'npm test' });
  });

  it('has a format that only a task of CI might check, and names it', async () => {
    const files = { ...CRATE, 'rustfmt.toml': '', ...workflow([{ name: 'Test', run: 'cargo run -p tasks' }]) };
    const [ran, left] = await plan(files);
    assert.deepEqual([ran, left.includes('`cargo fmt --check`')], [CARGO_TEST, true]);
  });

  it('has the guesses that nothing speaks for', async () => {
    const web = '[package]\n[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nwasm-bindgen = "1"\n';
    assert.deepEqual(await commands({ 'Cargo.toml': web, 'src/lib.rs': '' }), {});
    assert.deepEqual(await commands({ 'Cargo.toml': web, 'src/lib.rs': '#[test]' }), CARGO_TEST);
    assert.deepEqual(await commands({ ...CRATE, 'rustfmt.toml': 'group_imports = "One"' }), CARGO_TEST);
    const python = { ...PYTHON, 'pyproject.toml': '[tool.mypy]\n[tool.ruff]\nline-length = 79\n', '.flake8': '' };
    assert.deepEqual((await plan({ ...python, '.circleci/config.yml': 'run: pytest' }))[0], {
      test: 'python3 -m pytest',
    });
  });

  it('takes the place of a script that has remark write over the documents', async () => {
    const { lint } = await commands(scripts({ lint: 'remark . -qfo' }));
    assert.match(lint, /remark \. --quiet --frail --no-stdout$/);
  });

  it("has the browser's tests that a script of the project's passes on", async () => {
    const all = { test: 'npm run test:a && npm run test:b', 'test:a': 'mocha', 'test:b': 'node pass.js karma start' };
    assert.deepEqual(await commands({ ...scripts(all), 'pass.js': '', ...workflow(['npm test']) }), {
      'test:a': 'npm run test:a',
    });
  });

  it('has no command of CI that rewrites files, which is named for that', async () => {
    const files = { ...scripts({ docs: 'frob && prettier --write docs' }), ...workflow(['npm test', 'npm run docs']) };
    assert.deepEqual(await offered(files), []);
    assert.match(await reasons(files), /It rewrites files\.$/);
  });

  it('has no stage of a build that would be made among the sources', async () => {
    const steps = ['cmake -DFAST=ON .', 'ctest'];
    assert.deepEqual(await offered({ 'CMakeLists.txt': 'project(a)\nenable_testing()\n', ...workflow(steps) }), []);
  });

  it('has no script of the house rules that rewrites or is not there', async () => {
    const rules = '`npm run lint:all`, `npm run test:gone`, `npm run test:slow`';
    const files = { ...scripts({ 'lint:all': 'eslint --fix .', 'test:slow': 'jest slow' }), 'AGENTS.md': rules };
    assert.deepEqual(await offered(files), ['npm run test:slow']);
  });

  it('has the types that `lint` and CI both do without', async () => {
    const files = scripts({ lint: 'eslint .', 'lint:types': 'tsc' });
    assert.deepEqual(await offered({ ...files, ...workflow(['npm test', 'npm run lint']) }), ['npm run lint:types']);
  });
});
