import assert from 'node:assert/strict';
import { offerChecks } from '../../../src/config/offers';
import { summarizeChecks } from '../../../src/config/project-summary';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { configured, load } from './projects';
import {
  CHECKOUT,
  CRATE,
  PYTEST,
  PYTHON,
  WITH_LINTERS,
  WORKFLOW,
  plan,
  scripts,
  workflow,
  wholeJob,
} from './workflows';

const offered = async (files) =>
  (await offerChecks(await openWorkspace(makeFolder(files)))).flatMap(({ picked, entry }) =>
    picked ? [] : entry.command,
  );
const TESTS = {
  ...PYTHON,
  'conftest.py': 'wanted = [environ.get(it) for it in ("SLOW_TESTS", "ENGINE", "API_TOKEN", "APP_ENV")]\n',
};
const tox = (text) => ({ ...TESTS, 'tox.ini': text });

describe("tox's environments", () => {
  it('are each accounted for, as jobs are', async () => {
    const files = tox(
      '[tox]\nenvlist = py, news\n[testenv]\ncommands = pytest\n[testenv:news]\ncommands = towncrier\n',
    );
    const { leftOut } = await load(files);
    assert.deepEqual(leftOut, [
      {
        what: '`towncrier`',
        reason: 'It is in the environment "news" of tox.ini, which is not repeated here.',
      },
    ]);
  });

  it('keep their folder, and the defaults within defaults', async () => {
    const style = '[testenv:style]\nchangedir = lib\ncommands = flake8 {posargs:{env:WHERE:shop}}\n';
    const { checks } = await load({ ...tox(`[tox]\nenvlist = style\n${style}`), 'lib/shop/a.py': '' }, WITH_LINTERS);
    assert.deepEqual(
      checks.filter(({ kind }) => kind === 'lint').map(({ command, cwd }) => [command, cwd]),
      [['flake8 shop', 'lib']],
    );
  });

  it('give the tests their variables', async () => {
    const files = tox('[testenv]\nsetenv =\n  SLOW_TESTS = 1\n  PYTHONPATH = {toxinidir}\ncommands = pytest\n');
    const { checks, leftOut } = await load(files);
    assert.deepEqual([checks[0].env, leftOut], [{ SLOW_TESTS: '1' }, []]);
  });

  it('are named where they give the tests other packages, and not only other versions', async () => {
    const files = tox('[tox]\nenvlist = py{311,312}-{slim,web42}\n[testenv]\ncommands = pytest\n');
    assert.deepEqual(await plan(files), [PYTEST, ['the environment "slim" of tox.ini']]);
  });

  it("take another section's commands", async () => {
    const files = tox('[base]\ncommands = flake8 shop\n[testenv]\ncommands =\n  pytest\n  {[base]commands}\n');
    assert.deepEqual(await plan(files), [{ ...PYTEST, flake8: 'flake8 shop' }, []]);
  });

  it('say nothing where CI tests without tox', async () => {
    const files = tox('[tox]\nenvlist = style\n[testenv:style]\ncommands = flake8 shop\n');
    assert.deepEqual(await plan({ ...files, ...workflow(['pytest']) }), [PYTEST, []]);
  });
});

describe('the ways in which CI runs the tests', () => {
  const variablesWith = async (env) => (await load({ ...TESTS, ...workflow(['pytest'], { env }) })).checks[0].env;

  it("give ours a variable that all of them have, if they read it and it is not of CI's own machine", async () => {
    assert.deepEqual(await variablesWith({ TZ: 'Asia/Tokyo' }), { TZ: 'Asia/Tokyo' });
    assert.deepEqual(
      { ...(await variablesWith({ DATABASE_URL: 'x', API_TOKEN: 'y', APP_ENV: 'development', BUILD_FAST: '1' })) },
      {},
    );
  });

  it('give ours the first value of a variable that they cannot do without, and show it', async () => {
    const job = { env: { ENGINE: '${{ matrix.engine }}' }, strategy: { matrix: { engine: ['fast', 'pure', 'big'] } } };
    const project = await load({ ...TESTS, ...workflow(['pytest'], job) });
    assert.equal(summarizeChecks(project)[0].variables, 'ENGINE=fast');
    assert.deepEqual(
      project.leftOut.map(({ what }) => what),
      ['`ENGINE=pure pytest` (and 1 more form)'],
    );
  });

  it('give ours nothing from the command itself that leads to real data', async () => {
    const given = async (line) => ({ ...(await load({ ...TESTS, ...workflow([line]) })).checks[0].env });
    assert.deepEqual(await given('APP_ENV=test pytest'), { APP_ENV: 'test' });
    for (const set of ['APP_ENV=development', 'DATABASE_URL=postgres://localhost/shop', 'UPDATE_GOLDEN=1'])
      assert.deepEqual(await given(`${set} pytest`), {});
  });

  it('are the only source of variables that are shown', async () => {
    const project = await load(configured({ checks: [{ name: 'a', command: 'true', env: { WORD: 'private' } }] }));
    assert.doesNotMatch(JSON.stringify(summarizeChecks(project)), /private/);
  });

  it('are named where one finds more, as with a sanitizer', async () => {
    const [, notChecked] = await plan({ 'go.mod': '', ...workflow(['go vet ./...', 'go test -race ./...']) });
    assert.deepEqual(notChecked, ['`go test -race ./...`']);
  });

  it('are all run where they take different folders', async () => {
    const files = { ...scripts({ test: 'jest src/a', 'test:b': 'jest src/b' }), ...workflow(['npm run test:b']) };
    assert.deepEqual(await plan(files), [{ test: 'npm test', 'test:b': 'npm run test:b' }, []]);
  });

  it('are offered in their first form only', async () => {
    const steps = ['cargo test', 'cargo test --features ${{ matrix.feature }}'];
    const files = { ...CRATE, ...workflow(steps, { strategy: { matrix: { feature: ['a', 'b', 'c'] } } }) };
    assert.deepEqual(
      (await offered(files)).filter((command) => command.includes('--features')),
      ['cargo test --features a'],
    );
  });
});

describe('what CI does beside the tests', () => {
  it("names the project's own script that comes before them", async () => {
    const { leftOut } = await load({ ...PYTHON, 'frob.sh': 'frob\n', ...workflow(['./frob.sh', 'pytest']) });
    assert.match(leftOut[0].reason, /comes before the tests, and may be a check or something that they need/);
  });

  it('offers no piece of a step that means nothing alone', async () => {
    const step = { name: 'Check the style', run: 'find . | xargs restyle -i\ngit diff --exit-code' };
    const files = { ...PYTHON, ...workflow(['pytest', step]) };
    assert.deepEqual([await offered(files), (await plan(files))[1]], [[], ['the step "Check the style"']]);
  });

  it('names a floor for coverage, in a recipe or in the settings', async () => {
    const Makefile = 'coverage:\n\tcoverage run -m pytest\n\tcoverage report --fail-under=99\n';
    assert.deepEqual(await plan({ ...PYTHON, Makefile, ...workflow(['make coverage']) }), [
      PYTEST,
      ['`make coverage`'],
    ]);
    const floor = { '.coveragerc': '[report]\nfail_under = 90\n' };
    assert.deepEqual(await plan({ ...PYTHON, ...floor }), [PYTEST, ['the least coverage that .coveragerc asks for']]);
    assert.deepEqual(await plan({ 'pytest.ini': '[pytest]\naddopts = --cov shop\n', ...floor }), [PYTEST, []]);
  });

  it("follows Poe's tasks to their tools", async () => {
    const tasks =
      '[tool.poe.tasks]\nall = ["style", { cmd = "pytest" }]\nstyle = "flake8 shop"\nloop = { ref = "loop" }\n';
    const files = { ...PYTHON, 'pyproject.toml': tasks, ...workflow(['uv run --python 3.12 poe all', 'poe loop']) };
    assert.deepEqual((await plan(files))[0], { ...PYTEST, flake8: 'flake8 shop' });
  });

  it('formats as strictly as CI does', async () => {
    for (const step of ['test -z "$(gofmt -s -l .)"', 'if [ -n "$(gofmt -s -l .)" ]; then exit 1; fi']) {
      const [checks, notChecked] = await plan({ 'go.mod': '', ...workflow([step]) });
      assert.deepEqual([checks.format, notChecked], ['! gofmt -s -l . | grep .', []]);
    }
  });

  it('names a build of more than the tests use', async () => {
    const files = { 'A.Tests.csproj': '<Project />', ...workflow(['dotnet build', 'dotnet test --no-build']) };
    assert.deepEqual((await plan(files))[1], ['`dotnet build`']);
  });

  it('names a floor that Jest or SimpleCov keeps only when told to measure', async () => {
    const floor = { 'jest.config.js': 'module.exports = {\n  coverageThreshold: {},\n};\n' };
    assert.deepEqual((await plan({ ...scripts({}), ...floor }))[1], [
      'the least coverage that jest.config.js asks for',
    ]);
    assert.deepEqual((await plan({ ...scripts({ test: 'jest --coverage' }), ...floor }))[1], []);
    const helper = (text) => plan({ '.rspec': '', 'spec/spec_helper.rb': `${text}SimpleCov.minimum_coverage 90\n` });
    assert.deepEqual((await helper('return unless ENV["COVERAGE"]\n'))[1], [
      'the least coverage that spec/spec_helper.rb asks for',
    ]);
    assert.deepEqual((await helper(''))[1], []);
  });

  it('names what follows the tests in their own step', async () => {
    const steps = [{ run: 'frob up\npytest\nrestyle --exclude=bench .' }];
    const files = { ...PYTHON, ...workflow([CHECKOUT, ...steps]) };
    assert.deepEqual(await plan(files), [PYTEST, ['`restyle --exclude=bench .`']]);
  });

  it('checks the types of each folder that CI does', async () => {
    const [checks] = await plan({ ...PYTHON, ...workflow(['mypy tests/typing', 'mypy src']) });
    assert.deepEqual(Object.values(checks), [PYTEST.test, 'mypy tests/typing', 'mypy src']);
  });

  it('asks no service for an audit', async () => {
    assert.deepEqual((await plan(scripts({ posttest: 'npm audit --production' })))[0], {
      test: 'npx --no-install jest',
    });
  });

  it('builds first, though the build script goes on to test', async () => {
    const files = {
      ...scripts({ test: 'mocha out/a.spec.js', compile: 'tsc', build: 'npm run compile && npm test' }),
      '.gitignore': 'out/\n',
      'src/a.spec.ts': '',
    };
    assert.deepEqual((await plan(files))[0], { build: 'npm run compile', test: 'npm test' });
  });

  it('never links the package into the machine', async () => {
    const [checks] = await plan(scripts({ test: 'npm link && jest' }));
    assert.deepEqual(checks, { test: 'npx --no-install jest' });
  });

  it('says of a hook that it is one', async () => {
    const hook = { id: 'tables', entry: 'frob check', language: 'system', pass_filenames: false };
    const files = { ...PYTHON, '.pre-commit-config.yaml': JSON.stringify({ repos: [{ hooks: [hook] }] }) };
    assert.match((await load(files)).leftOut[0].reason, /^It is in the hook "tables" of \.pre-commit-config\.yaml/);
  });
});

describe('what a job has that a run here lacks', () => {
  const withWorkflow = (files, fields) => ({ ...files, [WORKFLOW]: JSON.stringify({ on: 'pull_request', ...fields }) });
  const job = (run, more = {}) => ({ steps: [CHECKOUT, { run }], ...more });

  it('is named if it is a service', async () => {
    const served = job('pytest', { services: { db: { image: 'db' } } });
    assert.deepEqual(await plan(withWorkflow(PYTHON, { jobs: { served } })), [
      PYTEST,
      [`the services that ${WORKFLOW} starts for the tests`],
    ]);
  });

  it('is named if it makes warnings fail, and is given if the runtime reads it', async () => {
    const env = { RUSTFLAGS: '-Dwarnings', TZ: 'UTC', CARGO_INCREMENTAL: '0' };
    const { checks, leftOut } = await load(withWorkflow(CRATE, { env, jobs: { a: job('cargo test') } }));
    assert.deepEqual(
      [checks[0].env, leftOut.map(({ what }) => what)],
      [{ TZ: 'UTC' }, ['`RUSTFLAGS=-Dwarnings cargo test`']],
    );
  });

  it('is named if it is a benchmark or a release that each pull request must pass', async () => {
    const jobs = { benches: job('pytest --bench'), release: job('frob'), preview: job('frob') };
    assert.deepEqual(await plan(withWorkflow(PYTHON, { jobs })), [
      PYTEST,
      [`the jobs "benches", "release" of ${WORKFLOW}`],
    ]);
  });

  it('is named if it is another project that CTest builds', async () => {
    const files = { 'CMakeLists.txt': 'project(a C)\nenable_testing()\nadd_test(a a)\n' };
    const [, notChecked] = await plan(
      withWorkflow(files, { jobs: { a: job('ctest\nctest --build-and-test user out') } }),
    );
    assert.deepEqual(notChecked, ['`ctest --build-and-test user out`']);
  });
});

describe('a check that does not look like one', () => {
  const named = async (files) => (await plan(files))[1];

  it('is a script that is named after a tool, or that starts one in plain shell', async () => {
    const files = {
      ...PYTHON,
      'scripts/coverage': '#!/bin/sh\ncoverage report --fail-under=100\n',
      'scripts/check': '#!/bin/sh\n./scripts/sync-version\nflake8\n',
      'scripts/sync-version': '#!/bin/sh\ngrep -q 1.0 NEWS || exit 1\n',
    };
    assert.deepEqual(await named({ ...files, ...workflow(['pytest', 'scripts/coverage']) }), ['`scripts/coverage`']);
    assert.deepEqual(await named({ ...files, ...workflow(['scripts/check']) }), ['`flake8`, `scripts/check`']);
  });

  it('is a report that must say one thing', async () => {
    const steps = [CHECKOUT, { run: "docstats | grep -q '100%'" }];
    const files = { ...PYTHON, [WORKFLOW]: JSON.stringify({ on: 'push', jobs: { 'doc-coverage': { steps } } }) };
    assert.equal((await named(files)).length, 1);
  });

  it("is Maven's default goal", async () => {
    assert.deepEqual(await named({ 'pom.xml': '', ...workflow(['mvn -B']) }), ['`mvn -B`']);
  });

  it('is a lint in an inline script', async () => {
    const step = { name: 'Lint the list', uses: 'actions/github-script@v9', with: { script: 'judge()' } };
    assert.deepEqual(await named({ ...PYTHON, ...workflow([CHECKOUT, step]) }), ['the step "Lint the list"']);
  });

  it('is a job that publishes only after the merge', async () => {
    const steps = [CHECKOUT, 'make-site deploy', { run: 'git push', if: "github.ref == 'refs/heads/main'" }];
    assert.deepEqual(await named({ ...PYTHON, ...workflow(steps) }), [wholeJob('check')]);
  });

  it("is a session that goes into another project's folder", async () => {
    const noxfile = '@nox.session\ndef users(session):\n    session.chdir(theirs)\n    session.run("pytest")\n';
    assert.deepEqual(await named({ ...PYTHON, 'noxfile.py': noxfile }), ['the session "users" of noxfile.py']);
  });

  it('is a hook that generates', async () => {
    const hook = { id: 'client', entry: 'sh generate.sh', language: 'system', pass_filenames: false };
    const config = { '.pre-commit-config.yaml': JSON.stringify({ repos: [{ hooks: [hook] }] }) };
    assert.deepEqual(await named({ ...PYTHON, ...config, 'generate.sh': 'frob\n' }), ['`sh generate.sh`']);
  });
});

describe('a step that decides in plain shell', () => {
  const named = async (...steps) => (await plan({ ...PYTHON, ...workflow([CHECKOUT, 'pytest', ...steps]) }))[1];

  it('is named, with or without a title', async () => {
    const run = 'if grep -q TODO shop.py; then\n  exit 1\nfi';
    assert.deepEqual(await named({ name: 'No leftovers', run }), ['the step "No leftovers"']);
    assert.deepEqual(await named(run), [wholeJob('check')]);
  });

  it('is not named if it only waits, or always fails', async () => {
    assert.deepEqual(await named('for i in 1 2; do\n  sleep 1\ndone\ntest -f up || exit 1', 'echo no\nexit 1'), []);
  });

  it('is named beside another that starts the same tool', async () => {
    const step = (shell) => ({ name: `Check ${shell}`, run: `shellcheck <(frob ${shell})` });
    assert.deepEqual(await named(step('bash'), step('zsh')), ['the step "Check bash", the step "Check zsh"']);
  });

  it('is named as a rest where its tests do run', async () => {
    const files = { ...PYTHON, ...workflow([{ name: 'Test', run: 'pytest\nfrob check a | frob check b' }]) };
    assert.deepEqual((await plan(files))[1], ['the rest of the step "Test"']);
  });
});

describe('what is read of CI', () => {
  it('gives one value to an expression that stands twice', async () => {
    const job = { strategy: { matrix: { part: ['cart', 'till'] } } };
    const [checks] = await plan({ ...PYTHON, ...workflow(['flake8 ${{ matrix.part }}/${{ matrix.part }}'], job) });
    assert.deepEqual(Object.values(checks).slice(1), ['flake8 cart/cart', 'flake8 till/till']);
  });

  it("takes the recipe of just's that is for this system", async () => {
    const [here, other] = process.platform === 'win32' ? ['windows', 'unix'] : ['unix', 'windows'];
    const justfile = `[${here}]\nstyle:\n  flake8 here\n\n[${other}]\n[private]\nstyle:\n  flake8 other\n`;
    assert.equal((await plan({ ...PYTHON, justfile, ...workflow(['just style']) }))[0].flake8, 'flake8 here');
  });

  it('names an older service beside the workflows', async () => {
    const files = { ...PYTHON, 'appveyor.yml': '', ...workflow(['pytest']) };
    assert.deepEqual(await plan(files), [PYTEST, ['any other checks in appveyor.yml']]);
  });
});
