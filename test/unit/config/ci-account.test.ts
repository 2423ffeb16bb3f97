import assert from 'node:assert/strict';
import { offerChecks } from '../../../src/config/offers';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { commands, load, manifest } from './projects';
import { CRATE, PYTEST, PYTHON, WITH_LINTERS, WORKFLOW, job, jobs, named, plan, scripts, workflow } from './workflows';

const lines = async (files) =>
  (await load(files, WITH_LINTERS)).leftOut.map(({ what, reason }) => `${what}. ${reason}`);
const offered = async (files) =>
  (await offerChecks(await openWorkspace(makeFolder(files)))).flatMap(({ picked, entry }) =>
    picked ? [] : entry.command,
  );
const IN_CHECK = `in the job "check" of ${WORKFLOW}, which may do more than is done here.`;
const XUNIT = '<Project><PackageReference Include="xunit" /></Project>';

describe('the lines for what CI does besides', () => {
  it('are one for a job, whatever its steps are', async () => {
    const steps = ['pytest', 'frob lint', 'frob build', { uses: 'some/spell-check@v1' }];
    assert.deepEqual(await lines({ ...PYTHON, ...workflow(steps) }), [
      `\`frob lint\`, \`frob build\`, some/spell-check. They are ${IN_CHECK}`,
    ]);
  });

  it('are one for all the jobs of other systems', async () => {
    const on = (system) => job(['pytest --runslow'], { 'runs-on': system });
    const files = {
      ...PYTHON,
      [WORKFLOW]: jobs({ test: job(['pytest']), win: on('windows-latest') }),
      '.github/workflows/mac.yml': jobs({ mac: job(['frob test'], { 'runs-on': 'macos-latest' }) }),
    };
    assert.deepEqual(await lines(files), [
      `the job "win" of ${WORKFLOW}; the job "mac" of .github/workflows/mac.yml. Each is run on Windows or macOS.`,
    ]);
  });

  it('speak for the whole job, and do not say that it is left out if it may only start the same tests', async () => {
    const said = async (step) => (await lines({ ...PYTHON, ...workflow([step]) }))[0].split(', which ')[1];
    assert.deepEqual(
      [await said('frob test'), await said('frob lint')],
      ['may only start the tests that run here, or do more.', 'is not repeated here.'],
    );
  });

  it('name each task and each subcommand', async () => {
    const files = { 'deno.json': '{}', ...workflow(['deno task -r test:ci', 'deno task -r verify-all']) };
    assert.deepEqual(await named(files), ['`deno task -r test:ci`, `deno task -r verify-all`']);
    const steps = ['dotnet build -c Release', 'dotnet pack -c Release'];
    assert.match((await named({ 'A.Tests/A.Tests.csproj': XUNIT, ...workflow(steps) })).join(), /dotnet pack/);
  });

  it('name the rehearsal of a release', async () => {
    const steps = ['pytest', { name: 'Publish', run: 'deno publish --dry-run' }];
    assert.deepEqual(await named({ ...PYTHON, ...workflow(steps) }), ['`deno publish --dry-run`']);
  });

  it('name an action that gives its tool options, unless those change no verdict', async () => {
    const files = (args) => ({
      ...CRATE,
      ...workflow(['cargo test', { uses: 'some/clippy-check@v1', with: { args } }]),
    });
    assert.deepEqual(await lines(files('-- -D warnings')), [
      `some/clippy-check. It is ${IN_CHECK} It has options that are not used here.`,
    ]);
    assert.deepEqual(await lines(files('--verbose')), []);
  });

  it('name the runner where our script runs only one group of its tests', async () => {
    const composer = JSON.stringify({
      scripts: { test: 'phpunit --group bare' },
      'require-dev': { 'phpunit/phpunit': '*' },
    });
    const files = { 'composer.json': composer, ...workflow(['composer test', 'vendor/bin/phpunit']) };
    assert.deepEqual(await named(files), ['`vendor/bin/phpunit`']);
  });

  it('name a script that builds and then starts the same runner', async () => {
    const files = {
      ...scripts({ build: 'frob', 'test:dist': 'npm run build && jest' }),
      ...workflow(['npm test', 'npm run test:dist']),
    };
    assert.match((await named(files)).join(), /npm run test:dist/);
  });

  it("leave out make's own functions", async () => {
    const Makefile = 'ROOT = $(dir $(abspath x))\nall:\n\tpytest\n\techo $(ROOT)\n\tfrob check\n';
    assert.match((await lines({ ...PYTHON, Makefile, ...workflow(['make all']) }))[0], /adds `frob check`\.$/);
  });

  it('ask for no server that only some runs start, or that another job does without', async () => {
    const sometimes = { uses: 'some/mongodb-action@v1', if: "matrix.orm == 'mongoid'" };
    assert.doesNotMatch((await lines({ ...PYTHON, ...workflow([sometimes, 'pytest']) })).join(), /Start/);
    const onLinux = { ...sometimes, if: "matrix.os == 'ubuntu-latest'" };
    assert.match((await lines({ ...PYTHON, ...workflow([onLinux, 'pytest']) })).join(), /Start MongoDB/);
    const both = jobs({ test: job(['pytest']), cache: job(['pytest'], { services: { redis: { image: 'redis' } } }) });
    assert.match((await lines({ ...PYTHON, [WORKFLOW]: both }))[0], /\. They are not started here/);
  });

  it('join the many projects of a solution that need Windows', async function () {
    if (process.platform === 'win32') this.skip();
    const old = XUNIT.replace(
      '<Project>',
      '<Project><PropertyGroup><TargetFramework>net48</TargetFramework></PropertyGroup>',
    );
    const files = Object.fromEntries([...'ABCDE'].map((name) => [`${name}/${name}.csproj`, old]));
    assert.deepEqual(await named(files), [
      'the tests of A/A.csproj on net48, B/B.csproj on net48, C/C.csproj on net48 and 2 more',
    ]);
  });
});

describe('what is offered of CI', () => {
  it('keeps the words that an unknown script is given, and the file that a build is given', async () => {
    const files = {
      ...scripts({ licence: 'frob', ok: 'npm run licence -- --check' }),
      ...workflow(['npm test', 'npm run ok']),
    };
    assert.deepEqual(await offered(files), ['npm run ok']);
    assert.deepEqual(await offered({ 'pom.xml': '', 'all.xml': '', ...workflow(['mvn verify -f all.xml']) }), [
      'mvn verify -f all.xml',
    ]);
  });

  it('has nothing that runs in a folder which CI makes', async () => {
    const files = { ...PYTHON, ...workflow(['pytest', 'cd out && frob lint']) };
    assert.deepEqual([await offered(files), await named(files)], [[], ['`frob lint` (in out)']]);
  });

  it('has no spare recipe that rewrites files', async () => {
    const files = (line) => ({ ...scripts({ lint: 'eslint .' }), Makefile: `lint:\n\t${line}\n` });
    assert.deepEqual(
      [await offered(files('eslint --fix .')), await offered(files('eslint .'))],
      [[], ['make -k lint']],
    );
  });
});

describe('the tests as CI runs them', () => {
  const TOX = { ...PYTHON, 'tox.ini': '[testenv]\ncommands = pytest {posargs}\n' };

  it('get the words that tox passes on', async () => {
    assert.deepEqual(await plan({ ...TOX, ...workflow(['tox -- -W error']) }), [
      { test: 'python3 -m pytest -W error' },
      [],
    ]);
  });

  it("are named with a variable's options, unless those are routine", async () => {
    const files = (PYTEST_ADDOPTS) => ({ ...TOX, ...workflow(['tox'], { env: { PYTEST_ADDOPTS } }) });
    assert.match((await lines(files('--run-integration -vv')))[0], /--run-integration/);
    assert.deepEqual(await plan(files('-vv --durations=20')), [PYTEST, []]);
  });

  it('do without a folder of integration tests that CI runs apart', async () => {
    const tests = { 'tests/unit/test_a.py': '', 'tests/integration/test_b.py': '' };
    const [checks, notChecked] = await plan({
      ...PYTHON,
      ...tests,
      ...workflow(['pytest tests/unit', 'pytest tests/integration']),
    });
    assert.deepEqual(
      [checks, notChecked[0]],
      [{ test: 'python3 -m pytest tests/unit' }, 'the tests in tests/integration'],
    );
  });

  it("get the time zone that CI's script sets", async () => {
    const script = { 'script/test': '#!/bin/sh\nexport TZ=UTC\n$RUNNER tests\n' };
    assert.deepEqual((await load({ ...PYTHON, ...script, ...workflow(['script/test']) })).checks[0].env, { TZ: 'UTC' });
  });

  it("take in Gradle's other test tasks that are a part of `check`", async () => {
    const build = (more) => ({ 'build.gradle': `task testNG(type: Test) {}\n${more}` });
    assert.match((await commands(build('check.dependsOn testNG'))).test, / test cleanTestNG testNG /);
    assert.doesNotMatch((await commands(build(''))).test, /testNG/);
  });

  it('leave out a .NET project that no solution lists', async () => {
    const files = { 'Shop.sln': 'Project("{F}") = "A", "A/A.csproj"', 'A/A.csproj': XUNIT, 'Old/Old.csproj': XUNIT };
    assert.deepEqual(Object.keys(await commands({ ...files, ...workflow(['dotnet test']) })), ['test']);
  });

  it('have no linter beside them that the file of another CI service does not name', async () => {
    const files = (script) => ({ 'go.mod': '', '.travis.yml': `script: ${script}` });
    assert.deepEqual(Object.keys(await commands(files('go test ./...'))), ['test']);
    assert.deepEqual(Object.keys(await commands(files('go vet ./...'))), ['test', 'vet']);
  });
});

describe('tests that no check is seen to run', () => {
  it('are not a sample project that other tests name', async () => {
    const project = (at) => ({ [`${at}composer.json`]: '{}', [`${at}phpunit.xml`]: '' });
    const files = (text) => ({
      ...project(''),
      ...project('tests/App/'),
      'tests/App/FailsTest.php': '',
      'tests/RunTest.php': text,
    });
    assert.deepEqual(
      [await named(files("run('tests/App');")), await named(files(''))],
      [[], ['the tests in tests/App']],
    );
  });

  it('are not those beside a manifest that only names an entry point', async () => {
    const files = (text) => ({ ...scripts(), 'hooks/package.json': text, 'hooks/a.test.js': '' });
    assert.deepEqual(await named(files('{"main":"a.js"}')), []);
    assert.deepEqual(await named({ ...files('{}'), ...scripts({ test: 'mocha' }) }), ['the tests in hooks']);
    assert.deepEqual(await named(files(manifest({}, { devDependencies: { ava: '*' } }))), ['the tests in hooks']);
  });
});

describe('a check that CI makes and ours only resembles', () => {
  it('is named behind a recipe that is left out', async () => {
    const files = { ...PYTHON, Makefile: 'lint:\n\tpip install x\n\tflake8\n\tfrob check\n' };
    assert.equal((await plan({ ...files, ...workflow(['pytest', 'flake8']) }))[0].flake8, 'flake8');
  });

  it('is run where ours has the settings of another folder', async () => {
    const own = { 'types:tests': 'tsc --noEmit -p test/tsconfig.json', verify: 'tsc --noEmit' };
    const files = { ...scripts(own), ...workflow(['npm test', 'npm run types:tests', 'npm run verify']) };
    assert.deepEqual(Object.keys(await commands(files)), ['test', 'types:tests', 'verify']);
  });

  it('is named if an option of the build makes warnings errors', async () => {
    const steps = ['cmake -B build -DWARNINGS_AS_ERRORS_FOR_TESTS=ON', 'ctest --test-dir build'];
    const files = { 'CMakeLists.txt': 'project(a)\nenable_testing()\n', ...workflow(steps) };
    assert.match((await lines(files)).join(), /adds `-DWARNINGS_AS_ERRORS_FOR_TESTS=ON`/);
  });

  it('is named by its job, if that is for another platform or the oldest toolchain', async () => {
    const files = {
      ...PYTHON,
      [WORKFLOW]: jobs({ test: job(['pytest']), msrv: job(['pytest']) }),
      '.github/workflows/ppc.yml': jobs({ build: job(['pytest']) }),
    };
    assert.deepEqual(await named(files), [
      `the job "msrv" of ${WORKFLOW}; the job "build" of .github/workflows/ppc.yml`,
    ]);
  });

  it('is named by its servers, if tox is started beside them', async () => {
    const tox = { 'tox.ini': '[testenv]\ncommands = pytest\n' };
    const files = { ...PYTHON, ...tox, ...workflow(['tox'], { services: { db: { image: 'postgres' } } }) };
    assert.deepEqual(await named(files), [`the services that ${WORKFLOW} starts for the tests`]);
  });

  it('is named if it is an action with a least coverage, a trial build or another profile', async () => {
    const report = (given) => ({
      ...PYTHON,
      ...workflow(['pytest', { uses: 'some/coverage-report@v1', with: given }]),
    });
    assert.deepEqual(
      [await named(report({ fail_below: 75 })), await named(report({}))],
      [['some/coverage-report'], []],
    );
    assert.deepEqual(await named({ ...PYTHON, ...workflow(['pytest', 'frob release --snapshot']) }), [
      '`frob release --snapshot`',
    ]);
    const profiles = workflow(['mvn test', 'mvn compile -Pold -Dx=ON', 'mvn compile -Pstrict -Dx=ON']);
    assert.match((await named({ 'pom.xml': '', ...profiles })).join(), /-Pold.*-Pstrict/);
  });

  it("is named if it gives the project's own runner a short option", async () => {
    const files = {
      'setup.py': '',
      'runtests.py': '',
      ...workflow(['python runtests.py -v', 'python runtests.py -A']),
    };
    assert.deepEqual(await named(files), ['`python runtests.py -A`']);
  });

  it('is named if it is a script for tests of which only the build is understood', async () => {
    const script = { 'test/functional.sh': 'npm run build\ngit clone x\n', 'src/a.js': '' };
    const files = { ...scripts({ build: 'frob', pretest: 'npm run build' }), ...script };
    assert.deepEqual(await named({ ...files, ...workflow(['npm test', './test/functional.sh']) }), [
      '`./test/functional.sh`',
    ]);
  });

  it('is named if a matrix gives it other versions of a dependency', async () => {
    const strategy = { matrix: { v: ['5.1', '5.2'] } };
    const files = { ...scripts(), ...workflow(['npm i frob@${{ matrix.v }}', 'npm test'], { strategy }) };
    assert.match((await named(files)).join(), /^the checks after `npm i frob@5/);
  });

  it('is named if it builds an image, or starts a known tool through an unknown launcher', async () => {
    assert.deepEqual(await named({ ...PYTHON, ...workflow(['docker compose build', 'pytest']) }), [
      '`docker compose build`',
    ]);
    const steps = [{ name: 'Configure', run: 'frob cmake -B build' }, 'cmake --build build', 'ctest --test-dir build'];
    const files = { 'CMakeLists.txt': 'project(a)\nenable_testing()\n', ...workflow(steps) };
    assert.deepEqual(await named(files), ['the step "Configure"']);
  });

  it('is named as of another system if its matrix has only those', async () => {
    const matrix = (os) => job(['pytest --runslow'], { 'runs-on': '${{ matrix.os }}', strategy: { matrix: { os } } });
    const said = async (os) =>
      (await lines({ ...PYTHON, [WORKFLOW]: jobs({ test: job(['pytest']), more: matrix(os) }) }))[0];
    assert.match(await said(['windows-2022', 'macos-14']), /It is run on Windows or macOS\.$/);
    assert.match(await said(['windows-2022', 'ubuntu-24.04']), /adds `--runslow`\.$/);
  });

  it('is named with the variables that lead its tests to their servers', async () => {
    const step = { run: 'pytest', env: { PgConnectionString: 'Server=localhost' } };
    const files = { ...PYTHON, ...workflow([step], { services: { db: { image: 'postgres' } } }) };
    assert.match((await lines(files))[0], /Start PostgreSQL .* Set PgConnectionString as it does too\./);
  });

  it('is named by its file, if that cannot be read', async () => {
    assert.deepEqual(await named({ ...PYTHON, [WORKFLOW]: 'jobs:\n  a: [\n' }), [`any other checks in ${WORKFLOW}`]);
  });
});
