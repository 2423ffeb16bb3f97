import assert from 'node:assert/strict';
import { statementsOf } from '../../../src/config/ci/read/statements';
import { commands, load, manifest } from './projects';
import {
  CARGO_TEST,
  CHECKOUT,
  CRATE,
  PYTEST,
  PYTHON,
  WORKFLOW,
  jobs,
  plan,
  scripts,
  workflow,
  wholeJob,
} from './workflows';

const NPM_TEST = { test: 'npm test' };
const GO = { test: 'go test -v -count=1 ./...', vet: 'go vet ./...' };
const MYPY = { ...PYTHON, 'pyproject.toml': '[dependency-groups]\ndev = ["mypy"]\n[tool.mypy]\nstrict = true\n' };

function holds(cases: Record<string, [object, object, string[]?]>) {
  for (const [title, [files, checks, notChecked = []]] of Object.entries(cases))
    it(title, async () => assert.deepEqual(await plan(files), [checks, notChecked]));
}

describe('the statements of a CI script', () => {
  const cases = [
    ['a && b; c # d', ['a', 'b', 'c']],
    ['find . |\n  xargs tidy', ['find . | xargs tidy']],
    ['say "one\ntwo" $(x; y)', ['say "one\ntwo" $(x; y)']],
    ['if [ -n "$a" ]; then b; else c; fi', ['b', 'c']],
    ['if ! tidy --check; then exit 1; fi', ['tidy --check', 'exit 1']],
    ['case $a in\n  test-*) b ;;\nesac', ['b']],
    ["$all += @{\n  Type = $update['type'];\n}\nb", ['b']],
    ['& .\\tools\\a.ps1 -b', ['./tools/a.ps1 -b']],
    ['a `\n  -b\nc || true', ['a -b']],
  ] as const;
  for (const [script, statements] of cases)
    it(JSON.stringify(script), () => assert.deepEqual(statementsOf(script), statements));
});

describe('what CI runs and we cannot', () =>
  holds({
    "names the project's own scripts, whatever they are called": [
      {
        ...scripts({ locales: 'node locales.js', bench: 'node bench.js' }),
        'tools/tour.sh': 'node tour.js\n',
        'tools/upload.sh': 'node up.js\n',
        ...workflow(['npm run locales', 'npm run bench', 'tools/tour.sh', 'tools/upload.sh']),
      },
      NPM_TEST,
      ['`npm run locales`, `npm run bench`, `tools/tour.sh`'],
    ],
    'names the tests in a folder that our own call leaves out': [
      {
        'deno.json': JSON.stringify({
          tasks: { test: 'deno test --ignore=tools/', 'test:tools': 'deno test --doc tools/' },
        }),
        'tools/a.ts': '',
        ...workflow(['deno task test', 'deno task test:tools', 'deno test --unstable-kv']),
      },
      { test: 'deno task test' },
      ['`deno task test:tools`, `deno test --unstable-kv`'],
    ],
    'names a check of a release build, and a matrix of emulators once': [
      {
        ...PYTHON,
        Makefile: 'strict-%:\n\tanalyser $@\n',
        ...workflow(
          [
            { name: 'Lint (release)', run: 'make strict-release' },
            { name: 'Test', run: '${{ matrix.cpu }} out/tests' },
          ],
          {
            strategy: { matrix: { cpu: ['as-arm', 'as-mips', 'as-ppc', 'as-sparc'] } },
          },
        ),
      },
      PYTEST,
      ['`make strict-release`, the step "Test"'],
    ],
    'passes over a job that only a bot starts': [
      { ...PYTHON, ...workflow(['./lint-update'], { if: "github.actor == 'updater[bot]'" }) },
      PYTEST,
    ],
    'names shell by its step, and takes no set-up for a check': [
      {
        ...PYTHON,
        ...workflow([
          { name: 'Layout', run: 'find . -name "*.c" |\n  xargs c-format -i\ngit diff --exit-code' },
          { name: 'Lint the pages', run: 'n=$(grep -c TODO a.md)\nexit $n' },
          { name: 'Install test tools', run: 'getter things' },
          { name: 'Adapt the tests', run: 'perl -i -pe s/a/b/ a.py' },
          '(cd tools/test && go mod download)',
        ]),
      },
      PYTEST,
      ['the step "Layout", the step "Lint the pages"'],
    ],
    'names the actions and workflows that check': [
      {
        ...PYTHON,
        [WORKFLOW]: jobs({
          a: { steps: ['actions/checkout@v4', 'x/setup-lint@v1', 'x/spelling@v1'].map((uses) => ({ uses })) },
          b: { uses: 'x/shared/.github/workflows/ci.yml@main' },
        }),
      },
      PYTEST,
      ['x/spelling', 'x/shared/.github/workflows/ci.yml'],
    ],
    "only names a job that runs another project's tests": [
      { ...PYTHON, ...workflow([{ uses: 'actions/checkout@v4', with: { repository: 'x/user' } }, 'flake8 src']) },
      PYTEST,
      [wholeJob('check')],
    ],
    'runs nothing in a folder that is not there': [
      { ...PYTHON, ...workflow(['uv run --directory api flake8']) },
      PYTEST,
      ['`uv run --directory api flake8`'],
    ],
    'only names a check of what CI has built': [
      {
        ...scripts({ build: 'tsc', 'lint:dist': 'eslint dist', style: 'stylelint src' }),
        ...workflow(['npm run build', 'npm run lint:dist', 'npm run style']),
      },
      { ...NPM_TEST, style: 'npm run style' },
      ['`npm run build`, `npm run lint:dist`'],
    ],
    'names our own script where CI runs it in another environment': [
      { ...scripts({ 'test:min': 'cross-env MINIFIED=1 npm test' }), ...workflow(['npm run test:min']) },
      NPM_TEST,
      ['`npm run test:min`'],
    ],
    'names a script once for all its packages': [
      {
        'package.json': manifest({ test: 'jest' }, { workspaces: ['*'] }),
        ...Object.fromEntries(['a', 'b'].map((it) => [`${it}/package.json`, manifest({ build: 'tsc' })])),
        ...workflow(['npm run build --workspaces']),
      },
      NPM_TEST,
      ['`npm run build` (in a, b)'],
    ],
    'names a step that fans out as CI has it': [
      {
        ...scripts({ all: 'run-s a:*', ...Object.fromEntries([1, 2, 3, 4].map((n) => [`a:${n}`, `node ${n}.js`])) }),
        ...workflow(['npm run all']),
      },
      NPM_TEST,
      ['`npm run all`'],
    ],
    'names a build by an unknown program where its job does nothing else': [
      { ...PYTHON, ...workflow([{ name: 'Build', run: 'bake everything' }]) },
      PYTEST,
      ['`bake everything`'],
    ],
    'names the program that a job is named after': [
      { ...PYTHON, [WORKFLOW]: jobs({ sniff: { steps: [CHECKOUT, { run: 'sniff src' }] } }) },
      PYTEST,
      ['`sniff src`'],
    ],
    'names the file of a service that is not read': [
      { ...PYTHON, '.circleci/config.yml': 'jobs: {}' },
      PYTEST,
      ['any other checks in .circleci/config.yml'],
    ],
    "takes no argument of a workflow's function for its value": [
      { ...PYTHON, ...workflow(["flake8 ${{ format('{0}/b', a && 'x' || 'y' || 'z') }}"]) },
      PYTEST,
      ['`flake8 …`'],
    ],
    'only names tests that follow a script which sets them up': [
      {
        ...scripts({ 'setup:old': 'node s.js', 'test:old': 'ava' }),
        ...workflow(['npm run setup:old', 'npm run test:old']),
      },
      NPM_TEST,
      ['`npm run test:old`'],
    ],
    'names a file once for all its options': [
      { ...PYTHON, 'tour.py': '', ...workflow(['python tour.py --os a', 'python tour.py --os b']) },
      PYTEST,
      ['`python tour.py --os a` (and 1 more form)'],
    ],
    'names a build tool that does more than test': [
      { 'pom.xml': '', ...workflow(['mvn -B test', 'mvn -B']) },
      { test: 'mvn -B --fail-at-end test' },
      ['`mvn -B`'],
    ],
    'names a recipe with a task that cannot be read': [
      {
        '.rspec': '',
        Rakefile:
          'RSpec::Core::RakeTask.new\ntask :lint_pages do\n  Pages.check\nend\ntask default: [:spec, :lint_pages]\n',
        ...workflow(['rake']),
      },
      { test: 'rspec' },
      ['`rake`'],
    ],
  }));

describe('how CI says that a check is called', () => {
  holds({
    'is read through an action and a workflow of its own': [
      {
        ...PYTHON,
        [WORKFLOW]: jobs({ a: { uses: './.github/workflows/part.yml', with: { folder: 'src' } } }),
        '.github/workflows/part.yml': jobs(
          { b: { steps: [{ uses: './tools/style', with: { what: '${{ inputs.folder }}' } }] } },
          'workflow_call',
        ),
        'tools/style/action.yml': 'runs:\n  steps:\n    - run: flake8 ${{ inputs.what }}\n',
      },
      { ...PYTEST, flake8: 'flake8 src' },
    ],
    'is read from an action that only starts a command': [
      { ...CRATE, ...workflow([{ uses: 'x/cargo@v1', with: { command: 'clippy', args: '--tests' } }]) },
      { ...CARGO_TEST, lint: 'cargo clippy --tests' },
    ],
    'is filled in from its variables and those of a script': [
      {
        ...MYPY,
        'check.sh': 'export FILES="shop tests"\nmypy $FILES\n./more\n',
        ...workflow(['./check.sh', 'flake8 $WHERE ${{ matrix.more }}'], {
          env: { WHERE: '${{ matrix.on.folder }}' },
          strategy: { matrix: { on: [{ folder: 'src' }] } },
        }),
      },
      { ...PYTEST, types: 'mypy shop tests', flake8: 'flake8 src' },
      ['`./check.sh`'],
    ],
    "follows nox's sessions into each other": [
      {
        ...MYPY,
        'noxfile.py':
          '@nox.session\ndef lint(session):\n    typed(session)\n\ndef typed(session):\n    session.run("mypy", "-p", "shop")\n',
      },
      { ...PYTEST, types: 'mypy -p shop' },
    ],
    "takes the defaults of tox's variables": [
      { ...PYTHON, 'tox.ini': '[testenv]\ncommands = {env:RUNNER:} pytest\n' },
      PYTEST,
    ],
    'finds tasks beside a Rakefile': [
      {
        Rakefile: 'task :other\n',
        'tasks/a.rake': 'Rake::TestTask.new\n',
        'test/a_test.rb': '',
        ...workflow(['rake test']),
      },
      { test: 'rake test TESTOPTS=-v' },
    ],
    'keeps the plain tests where CI only adds benchmarks to them': [
      { 'go.mod': '', ...workflow(['go test -bench . ./...', 'go test -tags small ./...']) },
      { test: GO.test },
      ['`go test -bench . ./...` (and 1 more form)'],
    ],
    'never takes a call that cannot fail for the check': [
      {
        'go.mod': '',
        ...workflow(['if [ -n "$(gofmt -s -l .)" ]; then\n  gofmt -s -l .\n  goimports -l .\n  exit 1\nfi']),
      },
      { ...GO, format: '! gofmt -s -l . | grep .' },
      ['`goimports -l .`'],
    ],
    'follows nr to its script': [
      { ...scripts({ style: 'eslint .' }), ...workflow(['nr style']) },
      { ...NPM_TEST, style: 'npm run style' },
    ],
    "takes a package's own test module": [
      { 'setup.py': '', 'shop/test/__main__.py': '', ...workflow(['python -O -m shop.test']) },
      { test: 'python3 -m shop.test' },
    ],
    'sees a task that is made as it runs': [
      {
        '.rspec': '',
        Rakefile: 'task :rubocop do\n  RuboCop::RakeTask.new\nend\n',
        ...workflow(['rspec', 'rake rubocop']),
      },
      { test: 'rspec', rubocop: 'rubocop' },
    ],
    'grants the tests what CI does': [
      { 'deno.json': '{}', 'a_test.ts': '', ...workflow(['deno test --allow-read']) },
      { test: 'deno test --allow-read' },
    ],
    'gives the tests the features that CI always does': [
      { ...CRATE, ...workflow(['cargo test --features full']) },
      { test: 'cargo test --features full --no-fail-fast' },
    ],
    'runs the harmless parts of a script that also drives a browser or installs': [
      {
        ...scripts({
          test: 'run-s unit pages packed',
          unit: 'jest',
          pages: 'playwright test',
          packed: 'npm install ./x.tgz && mocha',
        }),
        ...workflow(['npm ci']),
      },
      { unit: 'npm run unit' },
      ['the rest of `npm test`'],
    ],
    'does not run the tests of a workspace again for one member': [
      { 'Cargo.toml': '[workspace]\n', 'a/Cargo.toml': '[package]\n', ...workflow(['cd a && cargo test']) },
      { test: 'cargo test --workspace --no-fail-fast' },
    ],
    'runs a linter once where the tests start it too': [
      scripts({ test: 'npm run lint && jest', lint: 'eslint .' }),
      NPM_TEST,
    ],
  });

  it('gives the tests the variables that CI always does', async () => {
    const { checks, leftOut } = await load({ ...PYTHON, ...workflow(['COVERAGE_FILE=a WIDTH=300 pytest']) });
    assert.deepEqual([checks.map(({ env }) => env), leftOut], [[{ WIDTH: '300' }], []]);
  });

  it('drops an option that sends the results away', async () => {
    const { gradle } = await commands({ 'build.gradle': '', ...workflow(['gradle spotlessCheck --scan']) });
    assert.equal(gradle, 'gradle spotlessCheck');
  });
});

describe('what CI does without', () =>
  holds({
    'a linter that is only configured is not run': [
      { ...CRATE, 'clippy.toml': '', ...workflow(['cargo test']) },
      CARGO_TEST,
    ],
    'nor is one that the environments of its tox do without': [
      { ...MYPY, 'tox.ini': '[testenv]\ncommands = pytest\n', ...workflow(['tox']) },
      PYTEST,
    ],
    'unless a script that cannot be read may run it': [
      { ...CRATE, 'clippy.toml': '', 'all.py': '', ...workflow(['cargo test', 'python all.py']) },
      { ...CARGO_TEST, lint: 'cargo clippy --all-targets' },
      ['`python all.py`'],
    ],
    'a type checker is not given the files that its hook leaves out': [
      { ...MYPY, '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: mypy\n        exclude: ^tests/\n' },
      PYTEST,
      ['mypy'],
    ],
    'a runner of our choosing gives way to its own': [
      { ...PYTHON, ...workflow(['python -m unittest discover']) },
      { unittest: 'python3 -m unittest discover' },
    ],
    'the tests of a solution further down are not said to be left out': [
      {
        'src/A.slnx': '<Project Path="A.Tests/A.Tests.csproj" />',
        'src/A.Tests/A.Tests.csproj': '',
        'src/A.Tests/CartTests.cs': '',
        '.gitignore': 'bin/\nobj/\n',
      },
      { 'src:test': 'dotnet test --logger "console;verbosity=normal"' },
    ],
    'nor are those of a PHP package that the root tests': [
      {
        'phpunit.xml': '<testsuite><directory>src/</directory></testsuite>',
        'src/Ftp/composer.json': '{}',
        'src/Ftp/FtpTest.php': '',
      },
      { test: 'phpunit' },
    ],
    'a project that it never enters is named': [
      { ...CRATE, 'old/pytest.ini': '', 'old/a.py': '', ...workflow(['cargo test']) },
      CARGO_TEST,
      ['`python3 -m pytest` in old'],
    ],
    'unless it goes through folders that it works out': [
      {
        'go.mod': '',
        'b/go.mod': '',
        'b/b_test.go': '',
        Makefile: 'all:\n\tfor d in $$ALL; do cd $$d && go test ./...; done\n',
        ...workflow(['make all']),
      },
      { test: GO.test, 'b:test': GO.test },
    ],
  }));

describe('what would pass for checked', () =>
  holds({
    'keeps a linter that an unknown task runner may start': [
      { ...CRATE, 'clippy.toml': '', ...workflow(['cargo test', 'tasker run check']) },
      { ...CARGO_TEST, lint: 'cargo clippy --all-targets' },
      ['`tasker run check`'],
    ],
    'tells the tasks of one script apart': [
      {
        ...scripts({ test: 'node tasks.js test' }),
        'tasks.js': '',
        ...workflow(['node tasks.js test --quiet', 'node tasks.js checkLicences']),
      },
      NPM_TEST,
      ['`node tasks.js checkLicences`'],
    ],
    'runs a linter whose failure the test script loses': [
      scripts({ test: 'eslint . ; jest', lint: 'eslint .' }),
      { ...NPM_TEST, lint: 'npm run lint' },
    ],
    'names the tests of a job with secrets': [
      { ...scripts({ 'test:live': 'jest -c live.js' }), ...workflow(['npm run test:live'], { environment: 'live' }) },
      NPM_TEST,
      ['`npm run test:live`'],
    ],
    'does not take a production install for a release': [
      { ...PYTHON, 'smoke.sh': 'probe\n', [WORKFLOW]: jobs({ production: { steps: [{ run: 'sh smoke.sh' }] } }) },
      PYTEST,
      ['`sh smoke.sh`'],
    ],
    'names the runs that a matrix makes through a variable': [
      {
        'go.mod': 'module a\n',
        Makefile: 'test:\n\tgo test $(TAGS) ./...\n',
        ...workflow(['make test'], {
          strategy: { matrix: { tags: ['', '-tags a', '-tags b'], os: ['ubuntu-latest', 'macos-14'] } },
          env: { TAGS: '${{ matrix.tags }}', SYSTEM: '${{ matrix.os }}' },
        }),
      },
      { test: GO.test },
      ["`TAGS='-tags a' make test` (and 1 more form)"],
    ],
    'reads the environments that TOXENV asks for': [
      {
        ...PYTHON,
        'tox.ini': '[testenv]\ncommands = pytest\n[testenv:prose]\ncommands = spellcheck docs\n',
        ...workflow([{ run: 'tox', env: { TOXENV: 'prose' } }]),
      },
      PYTEST,
      ['`spellcheck docs`'],
    ],
    "does not take a second checkout's scripts for ours": [
      {
        ...scripts({}),
        ...workflow([
          { uses: 'actions/checkout@v4', with: { repository: 'other/user', path: 'user' } },
          { run: 'npm run typecheck', 'working-directory': 'user' },
        ]),
      },
      NPM_TEST,
      [wholeJob('check')],
    ],
    "runs Kotlin Multiplatform's JVM tests, and no build without tests": [
      {
        'settings.gradle': '',
        'core/src/jvmTest/kotlin/ATest.kt': '',
        'plugins/settings.gradle': '',
        'plugins/src/main/kotlin/A.kt': '',
      },
      { test: 'gradle cleanJvmTest jvmTest --continue --no-build-cache --console=plain' },
    ],
  }));

describe('scripts that are made of others', () => {
  const workspace = {
    '.gitignore': 'dist\n',
    'package.json': JSON.stringify({
      workspaces: ['packages/*'],
      scripts: { build: 'tsup', typecheck: 'tsc --noEmit' },
    }),
    'packages/core/package.json': JSON.stringify({ name: 'core', types: 'dist/index.d.ts' }),
    'packages/app/package.json': JSON.stringify({ name: 'app', dependencies: { core: '*' } }),
  };
  const types = { types: 'npm run typecheck' };
  holds({
    'runs only the part of a check that the tests do not': [
      scripts({
        test: 'jest && npm run api',
        typecheck: 'npm run own && npm run api',
        own: 'tsc --noEmit',
        api: 'tsd',
      }),
      { ...NPM_TEST, types: 'npm run own' },
    ],
    "leaves out a browser's tests inside a package": [
      {
        'package.json': JSON.stringify({ workspaces: ['a'], scripts: { test: 'npm test --workspaces' } }),
        'a/package.json': manifest({ test: 'npm run unit && npm run ui', unit: 'jest', ui: 'playwright test' }),
        ...workflow(['npm test']),
      },
      { 'a:unit': 'npm run unit' },
      ['the rest of `npm test`', '`npm run ui` (in a)'],
    ],
    'takes the tools out of a script that also starts the tests': [
      {
        ...scripts({ ok: 'eslint src && npm run notices && npm test', notices: 'node n.js' }),
        ...workflow(['npm run ok']),
      },
      { ...NPM_TEST, eslint: 'npx --no-install eslint src' },
      ['`npm run notices`'],
    ],
    'builds a workspace first where CI does': [
      { ...workspace, ...workflow(['npm run build', 'npm run typecheck']) },
      { build: 'npm run build', ...types },
    ],
    'does not build what an alias leads past': [
      {
        ...workspace,
        'tsconfig.json': '{"compilerOptions":{"paths":{"core":["packages/core/src"]}}}',
        ...workflow(['npm run build', 'npm run typecheck']),
      },
      types,
      ['`npm run build`'],
    ],
    'does not build where CI checks the sources': [{ ...workspace, ...workflow(['npm run typecheck']) }, types],
  });
});

describe('what a detected command must not do', () => {
  for (const line of ['python -m pre_commit run -a', 'tox -e lint', 'go install a/b@v1', 'git push'])
    it(`leaves out a recipe with ${line}`, async () =>
      assert.deepEqual(await plan({ ...PYTHON, Makefile: `lint:\n\t${line}\n` }), [PYTEST, ['`make -k lint`']]));

  holds({
    'starts no unknown program of a script that formats': [
      scripts({ test: 'npm run format && jest', format: 'tidy-md --output . && prettier --write .' }),
      { test: 'npx --no-install prettier . --check && npx --no-install jest' },
    ],
    'sends no coverage': [scripts({ test: 'node --test', posttest: 'codecov' }), { test: 'node --test' }],
    'is given no settings that only CI has': [
      { ...scripts({}), ...workflow(['cp ci/words.json .', 'npx cspell --config words.json docs']) },
      NPM_TEST,
      ['`npx --no-install cspell --config words.json docs`'],
    ],
  });
});

describe('what is worth naming', () =>
  holds({
    'a script that fetches and verifies, and any action of a lint workflow': [
      {
        ...PYTHON,
        'download-and-verify.sh': 'probe\n',
        '.github/workflows/lint.yml': jobs({
          a: {
            steps: [
              CHECKOUT,
              { uses: 'some/setup-x@v1' },
              { uses: 'some/prose@v1' },
              { run: 'sh download-and-verify.sh' },
            ],
          },
        }),
      },
      PYTEST,
      ['`sh download-and-verify.sh`, some/prose'],
    ],
    "another repository's workflow that sets up and builds": [
      { ...PYTHON, [WORKFLOW]: jobs({ a: { uses: 'org/all/.github/workflows/setup-and-build.yml@v1' } }) },
      PYTEST,
      ['org/all/.github/workflows/setup-and-build.yml'],
    ],
    'a recipe once, whatever its variables': [
      { ...PYTHON, Makefile: 'soak:\n\tprobe\n', ...workflow(['make soak mode=a', 'make soak mode=b']) },
      PYTEST,
      ['`make soak mode=a` (and 1 more form)'],
    ],
    'no sample among the inputs of a test': [{ ...CRATE, 'tests/syntax/source/ml/a-test.ml': '' }, CARGO_TEST],
  }));

describe("a project's own way to its tools", () => {
  it("turns CMake's developer mode on", async () => {
    const [{ test }] = await plan({
      'CMakeLists.txt': 'project(shop)\noption(SHOP_DEVELOPER_MODE "" OFF)\nenable_testing()\n',
    });
    assert.match(test, / -DSHOP_DEVELOPER_MODE=ON /);
  });

  it("turns on a test option that the project's own macro defines", async () => {
    const [{ test }] = await plan({
      'CMakeLists.txt': 'project(shop)\nshop_define(BOOL BUILD_TESTING "" OFF)\nenable_testing()\n',
    });
    assert.match(test, / -DBUILD_TESTING=ON /);
  });

  it('leaves out the test project of a solution that starts containers', async () => {
    const [checks, notChecked] = await plan({
      'A.slnx': '<Project Path="a/A.Tests.csproj"/><Project Path="b/B.Tests.csproj"/>',
      'a/A.Tests.csproj': '',
      'b/B.Tests.csproj': '<PackageReference Include="Testcontainers.Redis"/>',
    });
    assert.deepEqual([Object.keys(checks), notChecked], [['a:test'], ['the tests of b/B.Tests.csproj']]);
  });

  holds({
    "knows that Clippy's own toolchain is a nightly": [
      { ...CRATE, ...workflow([{ uses: 'dtolnay/rust-toolchain@clippy' }, 'cargo clippy']) },
      CARGO_TEST,
      ['`cargo clippy`'],
    ],
    "puts other tests before Jasmine's in a browser": [
      { ...PYTHON, ...scripts({ test: 'jasmine-browser-runner runSpecs' }) },
      PYTEST,
      ['`npm test`'],
    ],
    'leaves a pattern to the shell where CI does': [
      { ...PYTHON, ...workflow(['shellcheck bin/*.sh']) },
      { ...PYTEST, shellcheck: 'shellcheck bin/*.sh' },
    ],
    'finds a PHP tool in tools/': [
      { 'composer.json': '{}', 'phpunit.xml': '', 'tools/phpunit': '' },
      { test: 'tools/phpunit' },
    ],
  });
});
