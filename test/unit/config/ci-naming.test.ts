import assert from 'node:assert/strict';
import { load, manifest } from './projects';
import { CRATE, PYTEST, PYTHON, WITH_LINTERS, WORKFLOW, job, jobs, named, plan, scripts, workflow } from './workflows';

const reasons = async (files) => (await load(files, WITH_LINTERS)).leftOut.map(({ reason }) => reason).join('\n');
const GO = { 'go.mod': 'module shop\n' };

describe('what CI checks is named', () => {
  it('where its command is not plain, beside one that is', async () => {
    const steps = ['pytest', "doc8 $(git ls-files '*.rst')", 'frob lint'];
    assert.deepEqual(await named({ ...PYTHON, ...workflow(steps) }), ["`doc8 $(git ls-files '*.rst')`, `frob lint`"]);
  });

  it("where an option of the project's own only sounds routine", async () => {
    assert.match(await reasons({ ...PYTHON, ...workflow(['pytest', 'pytest --check-build']) }), /adds `--check-build`/);
  });

  it('where a goal follows `clean`, or comes from the default of the build', async () => {
    assert.deepEqual(await named({ 'pom.xml': '', ...workflow(['mvn test', 'mvn clean site']) }), ['`mvn clean site`']);
    const pom = { 'pom.xml': '<defaultGoal>clean test pmd:check</defaultGoal>' };
    assert.match(await reasons({ ...pom, ...workflow(['mvn -B']) }), /adds `pmd:check`/);
  });

  it('where a task builds after its tests', async () => {
    const Makefile = 'ci:\n\tpytest\n\tfrob build\n';
    assert.deepEqual(await named({ ...PYTHON, Makefile, ...workflow(['make ci']) }), ['`make ci`']);
  });

  it('where an action installs the oldest dependencies', async () => {
    const install = { uses: 'some/composer-install@v3', with: { 'dependency-versions': '${{ matrix.deps }}' } };
    const files = {
      ...PYTHON,
      ...workflow([install, 'pytest'], { strategy: { matrix: { deps: ['locked', 'lowest'] } } }),
    };
    assert.deepEqual(await named(files), ['the oldest versions of the dependencies']);
  });

  it('where some runs edit the sources first', async () => {
    const edit = { run: 'sed -i s/slow/fast/ src/mode.py', if: "matrix.mode == 'fast'" };
    const files = { ...PYTHON, ...workflow([edit, 'pytest'], { strategy: { matrix: { mode: ['slow', 'fast'] } } }) };
    assert.deepEqual(await named(files), [`the checks after \`${edit.run}\``]);
  });

  it('where code on the line starts a program', async () => {
    const line = 'python -c "import subprocess; subprocess.check_call(NAMES)"';
    const tox = `[tox]\nenvlist = docs\n[testenv:docs]\ncommands =\n  ${line}\n  frob build\n`;
    assert.deepEqual(await named({ ...PYTHON, 'tox.ini': tox }), [`\`${line}\`, \`frob build\``]);
  });

  it('where a job only sounds like a release, or its file is for benchmarks', async () => {
    const files = (name, all) => ({ ...PYTHON, [`.github/workflows/${name}.yml`]: jobs(all, 'pull_request') });
    const log = { 'validate-release': job(['frob lint'], { if: "contains(github.labels, 'x')" }) };
    assert.deepEqual(await named(files('log', log)), ['`frob lint`']);
    assert.deepEqual(await named(files('bench', { build: job(['python timing/require.py']) })), [
      'the job "build" of .github/workflows/bench.yml',
    ]);
  });

  it('with variables that steps set together, and in no other pairing', async () => {
    const set = 'echo "TOOL=cross" >> $GITHUB_ENV\necho "FLAGS=--target arm" >> $GITHUB_ENV';
    const files = workflow([set, '$TOOL test $FLAGS'], { env: { TOOL: 'cargo', FLAGS: '' } });
    const text = (await named({ ...CRATE, ...files })).join();
    assert.match(text, /`cross test --target arm`/);
    assert.doesNotMatch(text, /cargo test --target|`cross test`/);
  });

  it('where a task is given a variable', async () => {
    const files = { Rakefile: 'task :test do\n  sh "frob"\nend\n', ...workflow(['rake test COMPACT=1']) };
    assert.deepEqual(await named(files), ['`rake test COMPACT=1`']);
  });

  it('where an environment only pins a package', async () => {
    const tox = '[tox]\nenvlist = py312, colours\n[testenv]\ncommands = pytest\n[testenv:colours]\ndeps = ink==2.7\n';
    assert.deepEqual(await named({ ...PYTHON, 'tox.ini': tox }), ['the environment "colours" of tox.ini']);
  });

  it('with the switches of a build, and the standard that a compiler is held to', async () => {
    const cargo = workflow(['cargo test', 'cargo build --no-default-features']);
    assert.match(await reasons({ ...CRATE, ...cargo }), /adds `--no-default-features`/);
    const cmake = workflow(['cmake -B build -DCMAKE_CXX_STANDARD=20', 'ctest --test-dir build']);
    const lists = { 'CMakeLists.txt': 'project(shop)\nenable_testing()' };
    assert.match(await reasons({ ...lists, ...cmake }), /adds `-DCMAKE_CXX_STANDARD=20`/);
  });

  it('by the words that a matrix puts into its title', async () => {
    const step = { name: 'Run ${{ matrix.task }}', run: 'frob $(echo ${{ matrix.task }})' };
    const files = workflow(['pytest', step], { strategy: { matrix: { task: ['types', 'docs'] } } });
    assert.deepEqual(await named({ ...PYTHON, ...files }), ['the step "Run types/docs"']);
  });

  it('for each of several jobs that have a set-up of their own', async () => {
    const files = { ...PYTHON, [WORKFLOW]: jobs({ old: job(['pytest']), odd: job(['pytest']) }) };
    assert.deepEqual(await named(files), [`the jobs "old", "odd" of ${WORKFLOW}`]);
    assert.equal(await reasons(files), 'Each repeats tests with a toolchain or a set-up of its own.');
  });

  it('for a test that fetches the code by itself, and for any file of Azure Pipelines', async () => {
    const cli = { name: 'Test the installer', steps: [{ run: 'frob init' }] };
    const files = { ...PYTHON, [WORKFLOW]: jobs({ test: job(['pytest']), cli }), 'azure-pipelines-ci.yml': '' };
    assert.deepEqual(await named(files), [
      `the job "cli" of ${WORKFLOW}`,
      'any other checks in azure-pipelines-ci.yml',
    ]);
  });
});

describe('what is no check of CI is not named', () => {
  it('where it pushes something after a merge', async () => {
    const ships = { run: 'make DO_PUSH=true build-image', if: "startsWith(github.ref, 'refs/heads/main')" };
    const files = { ...PYTHON, Makefile: 'build-image:\n\tfrob build\n' };
    assert.deepEqual(await named({ ...files, ...workflow(['pytest', ships]) }), []);
    assert.deepEqual(await named({ ...files, ...workflow(['pytest', 'make build-image']) }), ['`make build-image`']);
  });

  it('if it lists packages, locks a version or puts results into other words', async () => {
    const tests = { name: 'Run tests', run: 'ALL=$(go list ./...)\ngo test $ALL' };
    assert.deepEqual(await named({ ...GO, ...workflow(['bundle lock --update rails', tests]) }), []);
    const Makefile = 'style:\n\tflake8 --jobs=$(shell nproc) | cs2pr\n';
    assert.doesNotMatch(await reasons({ ...PYTHON, Makefile, ...workflow(['pytest', 'make style']) }), /cs2pr|nproc/);
  });

  it('if a job only tidies up after a merge', async () => {
    const tidy = jobs({ chores: job(['bash year.sh']) }, { push: { branches: ['main'] } });
    const files = { ...PYTHON, ...workflow(['pytest']), '.github/workflows/tidy.yml': tidy, 'year.sh': 'frob' };
    assert.deepEqual(await named(files), []);
  });
});

describe('the checks that run', () => {
  it("come from tox's settings in an indented string, in place of a script that CI does not use", async () => {
    const tox = '[tool.tox]\nlegacy_tox_ini = """\n    [testenv]\n    commands =\n        py.test\n"""\n';
    const [ran] = await plan({
      'pyproject.toml': tox,
      'run_tests.py': '',
      ...workflow([{ name: 'Test', run: 'tox' }]),
    });
    assert.deepEqual(Object.values(ran), [PYTEST.test]);
  });

  it('keep pytest from the settings of a folder that CI does not give it', async () => {
    const files = { ...PYTHON, 'tests/test_a.py': '', 'timing/conftest.py': '', ...workflow(['pytest tests']) };
    assert.deepEqual((await plan(files))[0], { test: `${PYTEST.test} tests` });
  });

  it('do not take in an unknown linter that CI does without', async () => {
    const names = async (lint, ...steps) =>
      Object.keys((await plan({ ...scripts({ lint }), ...workflow(['npm test', ...steps]) }))[0]);
    assert.deepEqual(await names('frob lint'), ['test']);
    assert.deepEqual(await names('frob lint', 'npm run lint'), ['test', 'lint']);
    assert.deepEqual(await names('eslint .'), ['test', 'lint']);
  });

  it("keep pytest to CI's folder where a recipe has it as a default, or another project is tested too", async () => {
    const files = { ...PYTHON, 'tests/test_a.py': '', 'timing/test_b.py': '' };
    const justfile = "cov *args='tests':\n  uv run {{ if py != '' { '-p ' + py } else { '' } }} pytest {{args}}\n";
    for (const ci of [{ justfile, ...workflow(['just cov']) }, workflow(['pytest tests', 'cd plugin; pytest'])])
      assert.deepEqual((await plan({ ...files, ...ci }))[0], { test: `${PYTEST.test} tests` });
  });

  it('do not take a recipe that only compiles the tests for one that runs them', async () => {
    const Makefile = 'FLAGS = -g # -O2\ntests: unit\nunit: unit.c\n\tcc $(FLAGS) unit.c -o unit\n';
    assert.deepEqual(await plan({ Makefile }), [{}, ['`make -k tests`']]);
    assert.deepEqual(await plan({ Makefile: `${Makefile}\t./unit\n` }), [{ test: 'make -k tests' }, []]);
  });

  it('leave out a golangci-lint that has plug-ins', async () => {
    const { checks, leftOut } = await load({ ...GO, '.golangci.yml': '', '.custom-gcl.yml': '' });
    assert.deepEqual(
      checks.map(({ name }) => name),
      ['test'],
    );
    assert.match(leftOut[0].reason, /`golangci-lint custom`/);
  });

  it("are CI's own where only its pattern finds the tests, and never a linter that it downloads", async () => {
    const steps = ["python -m unittest discover -s shop -p '*checks.py'", 'npx --yes eslint shop'];
    const [ran, left] = await plan({ 'setup.py': '', 'shop/cart_checks.py': '', ...workflow(steps) });
    assert.deepEqual(Object.values(ran), [steps[0].replace('python', 'python3')]);
    assert.match(left.join(), /eslint shop/);
  });

  it('keep uv from installing inside a script', async () => {
    const { checks } = await load({ 'package.json': manifest({ test: 'uv run pytest' }) });
    assert.equal(checks[0].env.UV_NO_SYNC, '1');
  });
});
