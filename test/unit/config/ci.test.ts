import assert from 'node:assert/strict';
import { commands, configured, load, manifest } from './projects';
import { CARGO_TEST, CRATE, PYTEST, PYTHON, WITH_LINTERS, WORKFLOW, plan, scripts, workflow } from './workflows';

describe('what CI runs', () => {
  const cases = {
    'turns a linter on, with its options': [
      {
        ...CRATE,
        ...workflow([
          'cargo build --verbose',
          'cargo test --locked',
          'cargo clippy --message-format json -- -Dwarnings',
        ]),
      },
      { ...CARGO_TEST, lint: 'cargo clippy -- -Dwarnings' },
    ],
    'keeps our form of a linter that is a part of a longer line': [
      { 'go.mod': '', ...workflow(['gofmt -l . | tee unformatted']) },
      { test: 'go test -v -count=1 ./...', vet: 'go vet ./...', format: '! gofmt -l . | grep .' },
    ],
    'names other configurations of the tests': [
      {
        ...CRATE,
        ...workflow(['cargo test', 'cargo test --features ${{ matrix.feature }}'], {
          strategy: { matrix: { feature: ['a', 'b'] } },
        }),
      },
      CARGO_TEST,
      ['`cargo test --features a` (and 1 more form)'],
    ],
    'adds the scripts of known tools, one by one': [
      {
        ...scripts({
          ci: 'npm test && npm run style && npm run prices:check',
          style: 'eslint .',
          'prices:check': 'node p.js',
        }),
        ...workflow(['npm ci', 'npm run ci']),
      },
      { test: 'npm test', style: 'npm run style' },
      ['`npm run prices:check`'],
    ],
    'never runs an install, a release or a part of a build': [
      {
        ...scripts({ release: 'eslint . && npm publish', build: 'tsc', postbuild: 'eslint dist' }),
        ...workflow(['npm install jest', 'npm run build', 'npm run release', './deploy.sh']),
      },
      { test: 'npm test' },
      ['`npm run build`'],
    ],
    'starts a tool without the launcher that would download it': [
      { ...scripts(), ...workflow(['npx eslint src']) },
      { test: 'npm test', eslint: 'npx --no-install eslint src' },
    ],
    'runs a formatter in a form that only checks': [
      { ...PYTHON, ...workflow(['black src']) },
      { ...PYTEST, black: 'black src --check' },
    ],
    'only names a linter that CI installs and this machine lacks': [
      { ...PYTHON, ...workflow(['pip install pylint', 'pylint src']) },
      PYTEST,
      ['`pylint src`'],
    ],
    'and one that an action brings': [
      { 'go.mod': '', ...workflow([{ uses: 'golangci/golangci-lint-action@v8' }]) },
      { test: 'go test -v -count=1 ./...', vet: 'go vet ./...' },
      ['`golangci-lint run --max-issues-per-linter=0 --max-same-issues=0 ./...`'],
    ],
    'only names what needs services': [
      { ...scripts({ 'test:db': 'mocha db' }), ...workflow(['npm test', 'npm run test:db'], { services: { db: {} } }) },
      { test: 'npm test' },
      [`the services that ${WORKFLOW} starts for the tests`, '`npm run test:db`'],
    ],
    "only names what needs CI's variables": [
      { ...PYTHON, ...workflow(['flake8 ${{ steps.changed.outputs.files }}']) },
      PYTEST,
      ['`flake8 …`'],
    ],
    'does not run a suite twice for the sake of a recipe around it': [
      { ...CRATE, Makefile: 'test:\n\tcargo build\n\tcargo test\n\t./report\n', ...workflow(['make test']) },
      CARGO_TEST,
    ],
    'only names a second runner with a config of its own': [
      { ...scripts(), ...workflow(['mocha --config runtime/mocha.json']) },
      { test: 'npm test' },
      ['`npx --no-install mocha --config runtime/mocha.json`'],
    ],
    'sees the scripts behind a pattern, and takes no edit for a check': [
      {
        'package.json': manifest({ test: 'pnpm run "/^test:.*/"', 'test:spec': 'vitest' }),
        ...workflow(['sed -i s/a/b/ tests/a.js', 'npm run test:spec']),
      },
      { test: 'npm test' },
    ],
    'names a script by the tests that it starts': [
      { ...CRATE, 'ci/miri.sh': 'cargo miri test\n', ...workflow(['ci/miri.sh']) },
      CARGO_TEST,
      ['`ci/miri.sh`'],
    ],
    "reads tox's factors, and runs one checker on each of its folders": [
      {
        ...PYTHON,
        'tox.ini':
          '[tox]\nenv_list = style-{a,b}\n[testenv:style-{a,b}]\ncommands =\n  a: flake8 src\n  b: flake8 tools\n',
      },
      { ...PYTEST, flake8: 'flake8 src', 'flake8-2': 'flake8 tools' },
    ],
    'takes no condition or checksum for a check': [
      { ...PYTHON, ...workflow(['if [[ -z "$a" ||\n  "$smoke_test" == 0 ]]; then\n  sha256sum -c "$checksum"\nfi']) },
      PYTEST,
    ],
    'ignores what may fail': [
      { ...PYTHON, ...workflow(['flake8 || true', 'mypy . &', { run: 'pylint src', 'continue-on-error': true }]) },
      PYTEST,
    ],
    'ignores a workflow for tags': [{ ...PYTHON, ...workflow(['flake8'], {}, { push: { tags: ['v*'] } }) }, PYTEST],
    'ignores a workflow that is not YAML': [{ ...PYTHON, [WORKFLOW]: 'on: [push\n\tjobs' }, PYTEST],
    "follows a step's folder": [
      { ...PYTHON, 'tools/a.py': '', ...workflow(['cd tools && flake8 a.py']) },
      { ...PYTEST, 'tools:flake8': 'flake8 a.py' },
    ],
    "chooses CI's build tool of two": [
      { 'pom.xml': '', 'build.gradle': '', ...workflow(['gradle test']) },
      { test: 'gradle cleanTest test --continue --no-build-cache --console=plain' },
    ],
    "reads GitLab's jobs, with what they extend": [
      {
        ...PYTHON,
        '.gitlab-ci.yml':
          '.style:\n  script: [flake8 src]\nstyle:\n  extends: .style\nslow:\n  when: manual\n  script: [pylint src]\n',
      },
      { ...PYTEST, flake8: 'flake8 src' },
    ],
    "reads tox's listed environments, and never runs tox": [
      {
        ...PYTHON,
        ...workflow(['tox -e style']),
        'tox.ini':
          '[tox]\nenvlist = py\n[testenv]\ncommands = pytest {posargs}\n[testenv:style]\ncommands =\n    flake8 {posargs:src}\n[testenv:spare]\ncommands = pylint src\n',
      },
      { ...PYTEST, flake8: 'flake8 src' },
    ],
    'reads tox in pyproject.toml': [
      {
        ...PYTHON,
        'pyproject.toml': '[tool.tox]\nenv_list = ["style"]\n[tool.tox.env.style]\ncommands = [["flake8", "src"]]\n',
      },
      { ...PYTEST, flake8: 'flake8 src' },
    ],
    "reads nox's default sessions": [
      {
        ...PYTHON,
        'noxfile.py':
          '@nox.session\ndef style(session):\n    session.run("flake8", "--max-line-length=90", *session.posargs, env={})\n\n@nox.session(default=False)\ndef deep(session):\n    session.run("pylint", "src")\n',
      },
      { ...PYTEST, flake8: "flake8 '--max-line-length=90'" },
    ],
    "takes pre-commit's hooks as names": [
      { ...CRATE, '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: clippy\n      - id: codespell\n' },
      { ...CARGO_TEST, lint: 'cargo clippy --all-targets' },
      ['codespell'],
    ],
    "adds nothing to a config's checks": [
      {
        ...PYTHON,
        ...workflow(['pytest -q', 'flake8']),
        ...configured({ checks: [{ name: 'unit', command: 'pytest' }] }),
      },
      { unit: 'pytest' },
      ['`flake8`'],
    ],
  };
  for (const [title, [files, checks, notChecked = []]] of Object.entries(cases))
    it(title, async () => assert.deepEqual(await plan(files), [checks, notChecked]));

  it('names what a lint job runs, whatever it is called', async () => {
    const jobs = { lint: { steps: [{ run: 'npm ci' }, { run: 'spellright docs' }] } };
    assert.deepEqual(await plan({ ...PYTHON, [WORKFLOW]: JSON.stringify({ on: 'push', jobs }) }), [
      PYTEST,
      ['`spellright docs`'],
    ]);
  });

  it('is read the same with a byte order mark and CRLF', async () => {
    const text = 'on: push\njobs:\n  a:\n    steps:\n      - run: |\n          flake8 \\\n            src\n';
    const saved = `\ufeff${text.replaceAll('\n', '\r\n')}`;
    assert.deepEqual(await commands({ ...PYTHON, [WORKFLOW]: saved }, WITH_LINTERS), {
      ...PYTEST,
      flake8: 'flake8 src',
    });
  });

  it('says where each check came from', async () => {
    const { checks } = await load({ ...CRATE, ...workflow(['cargo fmt --check']) });
    assert.deepEqual(
      checks.map(({ origin }) => origin),
      ['Cargo.toml', WORKFLOW],
    );
  });
});
