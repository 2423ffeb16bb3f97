import assert from 'node:assert/strict';
import { commands, load, manifest } from './projects';
import { CARGO_TEST, CHECKOUT, CRATE, PYTEST, PYTHON, WORKFLOW, jobs, plan, workflow, wholeJob } from './workflows';

const job = (...steps) => ({ steps: [CHECKOUT, ...steps.map((run) => (run.trim ? { run } : run))] });
const named = async (files, all, on?) => (await plan({ ...files, [WORKFLOW]: jobs(all, on) }))[1];
const CMAKE = 'project(a C)\nenable_testing()\n';

describe('what could fail CI and pass here is named', () => {
  it("if it is another repository's workflow of tests", async () => {
    const uses = 'shop/shared/.github/workflows/test-matrix.yml';
    assert.deepEqual(await named(PYTHON, { a: { uses: `${uses}@v1` } }), [uses]);
  });

  it('if it judges pull requests from their target', async () => {
    const on = { pull_request_target: {}, push: { branches: ['main'] } };
    assert.deepEqual(await named(PYTHON, { scan: job('frob ci') }, on), ['`frob ci`']);
  });

  it('if it builds for another platform', async () => {
    const build = job({ run: 'go build .', env: { GOOS: 'js' } });
    assert.deepEqual(await named({ 'go.mod': '' }, { test: job('go test ./...'), build }), [wholeJob('build')]);
  });

  it('if it builds a project among the docs', async () => {
    const samples = job({ run: 'cmake ..', 'working-directory': 'docs/code/build' });
    assert.deepEqual(await named({ 'CMakeLists.txt': CMAKE }, { build: samples }), ['`cmake ..` (in docs/code/build)']);
  });

  it('if it checks the types for another platform', async () => {
    const files = { ...PYTHON, ...workflow(['mypy shop --platform win32', 'mypy shop --platform linux']) };
    assert.deepEqual(await plan(files), [
      { ...PYTEST, mypy: 'mypy shop --platform linux' },
      ['`mypy shop --platform win32`'],
    ]);
  });

  it('if it is an unknown step before the checks, or tries the install rules', async () => {
    const steps = ['frob --strict', 'pip install frob', 'pytest', { name: 'Install', run: 'cmake --install build' }];
    assert.deepEqual(await named(PYTHON, { test: job(...steps) }), ['`frob --strict`, the step "Install"']);
  });

  it('if it is an unknown action before the checks', async () => {
    const steps = [{ uses: 'shop/redis-action@v1' }, { uses: 'shop/frob@v1' }, 'pytest'];
    assert.deepEqual(await named(PYTHON, { test: job(...steps) }), [
      `the services that ${WORKFLOW} starts for the tests`,
      'shop/frob',
    ]);
  });

  it('if it is a variable that only one job gives the same command', async () => {
    const other = job({ run: 'cargo test', env: { RUSTFLAGS: '--cfg other ${{ inputs.flags }}' } });
    assert.deepEqual(await named(CRATE, { test: job('cargo test'), other }), ['the variable RUSTFLAGS']);
  });

  it('if it repeats the tests with another version of a dependency', async () => {
    const all = { test: job('pip install "cart>=2"', 'pytest'), old: job('pip install "cart<2"', 'pytest') };
    assert.deepEqual(await named(PYTHON, all), ['the checks after `pip install "cart<2"`']);
  });

  it('if it tests a project that depends on this one, in a job that is named for something else', async () => {
    const other = { uses: 'actions/checkout@v4', with: { repository: 'shop/till', path: 'till' } };
    const steps = ['pytest', 'frob check', other, { name: 'Try the till', run: 'cd till && pytest' }];
    assert.deepEqual(await named(PYTHON, { test: job(...steps) }), ['`frob check`, the step "Try the till"']);
  });

  it('if only one of the jobs that run the tests has services', async () => {
    const all = { plain: job('pytest'), full: { ...job('pytest'), services: { store: { image: 'redis' } } } };
    assert.deepEqual(await named(PYTHON, all), [`the services that ${WORKFLOW} starts for the tests`]);
  });

  it('with its goal, however many options come first', async () => {
    const line = `mvn ${'-Dsome.long.property=value '.repeat(5)}verify`;
    assert.match((await named({ 'pom.xml': '' }, { test: job(line) }))[0], / … verify`$/);
  });

  it("if it is Meson's build beside CMake's", async () => {
    assert.deepEqual(await named({ 'CMakeLists.txt': CMAKE }, { test: job('meson test') }), ['`meson test`']);
  });

  it('if it is a script with a verdict of its own', async () => {
    const files = { ...CRATE, 'ci/once.sh': 'if cargo build; then\n  exit 1\nfi\n' };
    assert.deepEqual(await named(files, { test: job('cargo test', './ci/once.sh') }), ['`./ci/once.sh`']);
  });

  it('if it needs a submodule that is empty', async () => {
    const files = { ...PYTHON, '.gitmodules': '[submodule "cases"]\n\tpath = cases\n' };
    const all = { test: job('git submodule update --init', 'pytest') };
    assert.deepEqual(await named(files, all), ['anything that needs cases']);
    assert.deepEqual(await named({ ...files, 'cases/a.json': '' }, all), []);
  });

  it('if it is a session of nox whose name CI works out', async () => {
    const session = (name, words) => `@nox.session\ndef ${name}(session):\n    session.run(${words})\n`;
    const noxfile = session('tests', '"pytest"') + session('licences', '"frob", "check"');
    const all = { a: job('nox -s tests', 'nox -s ${{ fromJson(needs.list.outputs.all) }}') };
    assert.deepEqual(await named({ ...PYTHON, 'noxfile.py': noxfile }, all), ['`frob check`']);
  });
});

describe('what CI passes is not called red', () => {
  const MYPY = { ...PYTHON, 'pyproject.toml': '[tool.mypy]\nstrict = true\n' };

  it('by a linter that CI runs only on nightly', async () => {
    const all = { test: job('cargo test'), nightly: job('cargo clippy') };
    const files = { ...CRATE, 'clippy.toml': '', [WORKFLOW]: jobs(all) };
    assert.deepEqual(await plan(files), [CARGO_TEST, ['`cargo clippy --all-targets`']]);
  });

  it('by a type checker without the options that CI or a hook gives it', async () => {
    assert.deepEqual((await plan({ ...MYPY, ...workflow(['pytest', 'mypy $FILES']) }))[0], PYTEST);
    const hook = 'repos:\n  - hooks:\n      - id: mypy\n        args: [--ignore-missing-imports]\n';
    assert.deepEqual(await plan({ ...MYPY, '.pre-commit-config.yaml': hook }), [PYTEST, ['mypy']]);
  });

  it('by a module without tests that CI never enters', async () => {
    const files = { 'go.mod': '', 'far/go.mod': '', 'far/a.go': '', ...workflow(['go test ./...', 'go vet ./...']) };
    assert.deepEqual(Object.keys(await commands(files)), ['test', 'vet']);
  });

  it('by a tool that CI downloads and the project lacks', async () => {
    const files = (more) => ({ 'package.json': manifest({ test: 'jest' }, more), ...workflow(['npx -y publint']) });
    assert.deepEqual(await plan(files({ devDependencies: { jest: '1' } })), [
      { test: 'npm test' },
      ['`npx --no-install publint`'],
    ]);
    assert.deepEqual((await plan(files({ devDependencies: { publint: '1' } })))[1], []);
  });

  it('by a formatter on the files that its hook leaves out', async () => {
    const hook = 'repos:\n  - hooks:\n      - id: ruff-check\n      - id: ruff-format\n        exclude: old.py\n';
    const files = { ...PYTHON, 'pyproject.toml': '[dependency-groups]\ndev = ["ruff"]\n[tool.ruff.format]\n' };
    assert.deepEqual(await plan({ ...files, '.pre-commit-config.yaml': hook }), [
      { ...PYTEST, lint: 'ruff check --no-fix .' },
      ['ruff-format'],
    ]);
  });

  it('by a path to which only CI downloads a linter', async () => {
    assert.equal((await plan({ ...PYTHON, ...workflow(['./shellcheck run.sh']) }))[0].shellcheck, 'shellcheck run.sh');
  });

  it("by our own options, where a recipe installs the linter before it gives CI's", async () => {
    const Makefile = 'style:\n\trustup component add clippy\n\tcargo clippy --tests\n';
    assert.equal((await commands({ ...CRATE, Makefile, ...workflow(['make style']) })).lint, 'cargo clippy --tests');
  });

  it('for want of a variable whose name begins like one of Go', async () => {
    const step = { run: 'go test ./...', env: { GOODS_WAIT: '5', GOFLAGS: '-mod=mod' } };
    const files = { 'go.mod': '', 'a_test.go': 'os.Getenv("GOODS_WAIT")\nos.Getenv("GOFLAGS")', ...workflow([step]) };
    assert.deepEqual((await load(files)).checks[0].env, { GOODS_WAIT: '5' });
  });

  it('for want of the test framework that CI has CMake fetch', async () => {
    const files = { 'CMakeLists.txt': `${CMAKE}option(A_DOWNLOAD_GTEST "" OFF)\n` };
    assert.doesNotMatch((await commands(files)).test, /DOWNLOAD/);
    const { test } = await commands({ ...files, ...workflow(['cmake -B b -DA_DOWNLOAD_GTEST=ON']) });
    assert.match(test, / -DA_DOWNLOAD_GTEST=ON && /);
  });

  it("by a front end's tests that drive a browser", async () => {
    const files = {
      ...PYTHON,
      'ui/package.json': manifest({ test: 'jest' }, { devDependencies: { puppeteer: '1' } }),
      'ui/cart.test.js': 'require("puppeteer");',
    };
    assert.deepEqual(await plan(files), [PYTEST, ['the tests in ui']]);
    assert.deepEqual(await plan({ ...files, 'ui/cart.test.js': '' }), [{ ...PYTEST, 'ui:test': 'npm test' }, []]);
  });

  it('by tests that must be compiled to native code', async () => {
    const { checks, leftOut } = await load({
      'shop.slnx': '<Project Path="Unit/Unit.csproj" /><Project Path="Aot/Aot.csproj" />',
      'Unit/Unit.csproj': '<Project><IsTestProject>true</IsTestProject></Project>',
      'Aot/Aot.csproj': '<Project><PublishAot>true</PublishAot><PackageReference Include="MSTest.Engine" /></Project>',
    });
    assert.deepEqual([checks.map(({ cwd }) => cwd), leftOut[0].what], [['Unit'], 'the tests of Aot/Aot.csproj']);
  });

  it('by tests that need a database of Windows', async () => {
    const project = '<Project><IsTestProject>true</IsTestProject></Project>';
    const { checks } = await load({
      'Unit/Unit.csproj': project,
      'Integration/Integration.csproj': project,
      'Integration/Base.cs': 'const string Store = @"Data Source=(localdb)\\shop";',
    });
    assert.deepEqual(
      checks.map(({ cwd }) => cwd),
      process.platform === 'win32' ? ['Integration', 'Unit'] : ['Unit'],
    );
  });
});

describe('the main suite', () => {
  it('is built first where its file is compiled into the root', async () => {
    const files = {
      'package.json': manifest({ build: 'tsc', test: 'node cart.test.js' }),
      '.gitignore': '/*.js\n',
      'src/cart.test.ts': '',
    };
    assert.deepEqual(await commands(files), { build: 'npm run build', test: 'npm test' });
  });

  it("gets the feature that all of Cargo's test targets require", async () => {
    const targets = ['a', 'b', 'c'].map(
      (name) => `[[test]]\nname = "${name}"\nrequired-features = ["kit", "${name}"]\n`,
    );
    const { test } = await commands({ 'Cargo.toml': `[package]\n${targets.join('')}` });
    assert.equal(test, 'cargo test --features kit --no-fail-fast');
  });

  it("is not taken for pytest's by a linter's settings", async () => {
    const { test } = await commands({
      'pyproject.toml': '[tool.other.flake8-pytest-style]\n',
      'test_cart.py': 'class Cart(TestCase):\n    def test_total(self): pass\n',
    });
    assert.equal(test, 'python3 -m unittest -v');
  });

  it("is a Rake task's where the specs are Minitest's", async () => {
    const files = { Rakefile: 'task :spec do\n  spec.call\nend\n', 'spec/cart_spec.rb': 'require "minitest"\n' };
    assert.deepEqual(await commands(files), { test: 'rake spec' });
  });

  it('is linted as strictly as a variable has CI do it', async () => {
    const step = { run: 'cargo clippy --all', env: { RUSTFLAGS: '-D warnings' } };
    assert.equal((await commands({ ...CRATE, ...workflow([step]) })).lint, 'cargo clippy --all -- -Dwarnings');
  });

  it('has its types checked once where the lint script checks them too', async () => {
    const files = { 'package.json': manifest({ lint: 'eslint . && npm run typecheck', typecheck: 'tsc --noEmit' }) };
    assert.deepEqual(await commands(files), { lint: 'npm run lint' });
  });

  it('is built without the part that rewrites the README', async () => {
    const scripts = { test: 'node dist/test.js', build: 'npm run bundle && documentation readme a.js', bundle: 'tsc' };
    assert.equal(
      (await commands({ 'package.json': manifest(scripts), '.gitignore': 'dist\n' })).build,
      'npm run bundle',
    );
  });

  it("takes in the projects of Vitest's that CI runs one by one", async () => {
    const files = { 'package.json': manifest({ test: 'vitest run' }), ...workflow(['npx vitest run --project node']) };
    assert.deepEqual(await plan(files), [{ test: 'npm test' }, []]);
  });

  it('is checked with the PHP tools that are installed apart', async () => {
    const files = { 'composer.json': '{}', 'phpstan.neon': '', 'tools/vendor/bin/phpstan': '' };
    assert.deepEqual(await commands(files), { types: 'tools/vendor/bin/phpstan analyse --no-progress' });
    const asOneFile = { 'composer.json': '{}', 'psalm.xml': '', 'vendor/bin/psalm.phar': '' };
    assert.deepEqual(await commands(asOneFile), { psalm: 'vendor/bin/psalm.phar --no-progress' });
  });
});
