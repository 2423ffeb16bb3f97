import assert from 'node:assert/strict';
import path from 'node:path';
import { loadProject } from '../../../src/config/load';
import { configText, offerChecks } from '../../../src/config/offers';
import { LOCAL_SHELL, quote } from '../../../src/shell/shell';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder, writeFiles } from '../../support/folders';
import { asForSh, commands, configured, load, manifest } from './projects';

const UNITTEST = 'import unittest\n\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
const PYTEST = { 'pytest.ini': '' };
const script = (test, files = {}) => ({ 'package.json': manifest({ test }), ...files });
const packages = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`packages/p${i}/package.json`, manifest({ test: 'jest' })]),
  );
const UV = 'uv run --no-sync --offline python';
const withUv = () => ({ env: { PATH: makeFolder({ uv: '' }) } });
const WORKSPACES = { 'package.json': manifest({}, { workspaces: ['packages/*'] }) };

describe('detection', () => {
  const cases = {
    'nothing in an empty folder': [{}, {}],
    "nothing in npm's placeholder": [script('echo "Error: no test specified" && exit 1'), {}],
    'tests, lint and types': [
      { 'package.json': `\ufeff${manifest({ test: 'jest', lint: 'eslint .', 'type-check': 'tsc', build: 'tsc' })}` },
      { test: 'npm test', lint: 'npm run lint', types: 'npm run type-check' },
    ],
    'pnpm by its lock file': [script('jest', { 'pnpm-lock.yaml': '' }), { test: 'pnpm test' }],
    'yarn by its field': [
      { 'package.json': manifest({ test: 'jest' }, { packageManager: 'yarn@4.1.0' }) },
      { test: 'yarn test' },
    ],
    "the script, not Bun's runner": [script('jest', { 'bun.lock': '' }), { test: 'bun run test' }],
    'a script that does not watch': [
      { 'package.json': manifest({ test: 'jest --watch', 'test:ci': 'jest' }) },
      { test: 'npm run test:ci' },
    ],
    'checks that neither watch nor rewrite files': [
      { 'package.json': manifest({ test: 'TZ=UTC jest --watchAll', lint: 'eslint --fix . && prettier --write .' }) },
      {
        test: 'TZ=UTC npx --no-install jest',
        lint: 'npx --no-install eslint . && npx --no-install prettier . --check',
      },
    ],
    'pytest without a manifest': [{ 'tests/test_a.py': 'def test_a(): pass\n' }, { test: 'python3 -m pytest' }],
    unittest: [{ 'tests/__init__.py': '', 'tests/test_a.py': UNITTEST }, { test: 'python3 -m unittest -v' }],
    'unittest in a folder that is no package': [
      { 'tests/test_a.py': UNITTEST },
      { test: 'python3 -m unittest discover -v -s tests' },
    ],
    Django: [{ 'manage.py': 'import django' }, { test: 'python3 manage.py test --noinput -v 2' }],
    'a virtualenv, with the tools in it': [
      {
        ...PYTEST,
        '.venv/pyvenv.cfg': '',
        '.venv/bin/mypy': '',
        '.venv/bin/ruff': '',
        '.venv/Scripts/mypy.exe': '',
        '.venv/Scripts/ruff.exe': '',
        'uv.lock': '',
        'pyproject.toml': '[tool.ruff]\r\n[tool.mypy]\r\nfiles = "src"\r\n',
      },
      {
        test: '.venv/bin/python -m pytest',
        lint: '.venv/bin/python -m ruff check --no-fix .',
        types: '.venv/bin/python -m mypy',
      },
    ],
    Poetry: [{ ...PYTEST, 'poetry.lock': '' }, { test: 'poetry run python -m pytest' }],
    'a Go workspace': [
      { 'go.work': 'go 1.22\n\nuse (\n\t./api // ours\n\tlib\n)\nuse .\n' },
      { test: 'go test -v -count=1 ./api/... ./lib/... ./...', vet: 'go vet ./api/... ./lib/... ./...' },
    ],
    'a Cargo workspace': [
      { 'Cargo.toml': '[workspace]\n', 'rustfmt.toml': '' },
      { test: 'cargo test --workspace --no-fail-fast', format: 'cargo fmt --all --check' },
    ],
    Maven: [{ 'pom.xml': '', mvnw: '', 'mvnw.cmd': '' }, { test: './mvnw -B --fail-at-end test' }],
    Gradle: [{ 'build.gradle.kts': '' }, { test: 'gradle cleanTest test --continue --no-build-cache --console=plain' }],
    make: [{ Makefile: 'lint := no\nall check: a\n\t./t\n' }, { test: 'make -k check' }],
    'make only for what is missing': [
      script('jest', { Makefile: 'test:\nlint:\n' }),
      { test: 'npm test', lint: 'make -k lint' },
    ],
    'two languages in one folder': [script('jest', PYTEST), { test: 'npm test', 'test-2': 'python3 -m pytest' }],
    'projects side by side': [
      {
        'api/pytest.ini': '',
        '.venv/pyvenv.cfg': '',
        'web/package.json': manifest({ test: 'jest' }),
        'examples/a/go.mod': '',
      },
      { 'api:test': '../.venv/bin/python -m pytest', 'web:test': 'npm test' },
    ],
    'Turborepo without its cache': [script('turbo run test'), { test: 'npm test -- --continue --force' }],
    'Nx without its cache': [script('nx run-many -t test', { 'yarn.lock': '' }), { test: 'yarn test --skip-nx-cache' }],
    'pnpm past a failing package': [
      script('pnpm -r test', { 'pnpm-lock.yaml': '' }),
      { test: 'pnpm --no-bail -r test' },
    ],
    'a check for each of a few packages': [
      {
        'package.json': '{}',
        'pnpm-workspace.yaml': "packages:\n  - 'packages/*' # all\n  - '!packages/p1'\ncatalog:\n  a: 1\n",
        ...packages(3),
      },
      { 'packages/p0:test': 'pnpm test', 'packages/p2:test': 'pnpm test', 'packages/p1:test': 'pnpm test' },
    ],
    'one check for many': [{ ...WORKSPACES, ...packages(9) }, { test: 'npm run test --workspaces --if-present' }],
    'Turborepo without a root script': [
      { ...WORKSPACES, ...packages(2), 'turbo.json': '{ "tasks": { "test": {} } }' },
      { test: 'npx --no-install turbo run test --continue --force' },
    ],
  };
  for (const [name, [files, expected]] of Object.entries(cases))
    it(`finds ${name}`, async () => assert.deepEqual(await commands(files, { env: {} }), expected));

  it('names a broken package.json', () =>
    assert.rejects(load({ 'package.json': '{ "a": ' }), /package.json is not valid JSON/));

  it("puts the active file's package first, and keeps the rest", async () => {
    const names = async (files, activeFile) => Object.keys(await commands(files, { activeFile }));
    assert.deepEqual(await names({ ...WORKSPACES, ...packages(2) }, 'packages/p1/src/a.js'), [
      'packages/p1:test',
      'packages/p0:test',
    ]);
    assert.deepEqual(await names(script('jest', { 'api/pytest.ini': '', 'api/a.py': '' }), 'api/a.py'), [
      'api:test',
      'test',
    ]);
    assert.deepEqual(await names(script('jest'), '/elsewhere/a.js'), ['test']);
  });

  it("uses the editor's interpreter, by a relative path where there is one", async () => {
    const root = makeFolder({ ...PYTEST, 'uv.lock': '' });
    const { checks } = await loadProject(await openWorkspace(root), {
      pythonInterpreter: path.join(root, 'py 3/bin/python'),
    });
    assert.equal(asForSh(checks[0].command), `${quote('py 3/bin/python', LOCAL_SHELL)} -m pytest`);
    const pythonInterpreter = '/opt/conda/bin/python';
    assert.deepEqual(await commands(PYTEST, { pythonInterpreter }), { test: '/opt/conda/bin/python -m pytest' });
    assert.deepEqual(await commands({ ...PYTEST, 'uv.lock': '' }, { pythonInterpreter, ...withUv() }), {
      test: `${UV} -m pytest`,
    });
  });

  it('keeps uv from installing, and does without it where it is missing', async () => {
    const files = {
      'uv.lock': '',
      'pyproject.toml': '[dependency-groups]\ndev = ["pytest", "ruff>=0.5", "mypy"]\n[tool.ruff.lint]\n',
    };
    assert.deepEqual(await commands(files, withUv()), {
      test: `${UV} -m pytest`,
      lint: `${UV} -m ruff check --no-fix .`,
    });
    assert.deepEqual(await commands(files, { env: {} }), { test: 'python3 -m pytest', lint: 'ruff check --no-fix .' });
  });
});

describe('the default setup', () => {
  const cases = [
    [script('jest'), undefined],
    [script('jest', { 'package-lock.json': '' }), 'npm ci'],
    [script('jest', { 'package-lock.json': '', ...configured({ setup: '' }) }), undefined],
    [script('jest', { 'yarn.lock': '', '.yarnrc.yml': '' }), 'yarn install --immutable'],
    [{ ...WORKSPACES, ...packages(2), 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
    [
      { 'requirements.txt': 'pytest', 'venv/pyvenv.cfg': '' },
      'python3 -m venv venv && venv/bin/python -m pip install -r requirements.txt',
    ],
    [
      { 'a b/pytest.ini': '', 'a b/uv.lock': '', 'cli/go.mod': '', 'cli/go.sum': '' },
      "(cd './a b' && uv sync --frozen) && (cd ./cli && go mod download)",
    ],
  ];
  for (const [files, setup] of cases)
    it(`is ${setup} for ${Object.keys(files).join(', ')}`, async () => assert.equal((await load(files)).setup, setup));
});

describe('the checks on offer', () => {
  it('start with the active package, and make a config that loads', async () => {
    const root = makeFolder({
      'package.json': manifest({ test: 'npm test --workspaces' }, { workspaces: ['packages/*'] }),
      ...packages(2),
      '.vscode/tasks.json': JSON.stringify({
        tasks: [
          { label: 'lint "all"', type: 'shell', command: './lint' },
          { label: 'serve', type: 'shell', command: './serve', isBackground: true },
        ],
      }),
      'AGENTS.md':
        'Run `npm test` and `just typecheck`, never `test/old`.\n```sh\n$ ./bin/test.sh --all # slow\nnpm install jest\npytest <file>\n```\n',
    });
    const workspace = await openWorkspace(root);
    const offers = await offerChecks(workspace, { activeFile: path.join(root, 'packages/p1/a.js') });
    assert.deepEqual(
      offers.map(({ check: { name, command, origin }, picked }) => [name, `${asForSh(command)} · ${origin}`, picked]),
      [
        ['packages/p1:test', 'npm test · packages/p1/package.json', false],
        ['test', 'npm test · package.json', true],
        ['lint "all"', './lint · .vscode/tasks.json', false],
        ['typecheck', 'just typecheck · AGENTS.md', false],
        ['test-2', './bin/test.sh --all · AGENTS.md', false],
      ],
    );
    writeFiles(root, { '.fix-until-green.json': configText(offers.map(({ entry }) => entry)) });
    const { checks } = await loadProject(workspace);
    assert.deepEqual(
      checks.map(({ name }) => name),
      offers.map(({ check }) => check.name),
    );
    assert.equal(checks[0].cwd, 'packages/p1');
  });

  it('runs a configured Python linter only if it is installed or a dependency, and offers it otherwise', async () => {
    const root = makeFolder({
      ...PYTEST,
      '.venv/pyvenv.cfg': '',
      'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n',
      'tox.ini': '[testenv:types]\ndeps =\n    mypy==1.11\n',
    });
    const workspace = await openWorkspace(root);
    const env = { PATH: makeFolder() };
    const linters = async () =>
      (await loadProject(workspace, { env })).checks.slice(1).map(({ command }) => asForSh(command));
    assert.deepEqual(await linters(), []);
    assert.equal((await offerChecks(workspace, { env })).find(({ check }) => check.name === 'lint').picked, false);
    writeFiles(env.PATH, { ruff: '' });
    writeFiles(root, { 'requirements-dev.txt': 'mypy\n' });
    assert.deepEqual(await linters(), ['ruff check --no-fix .', '.venv/bin/python -m mypy .']);
  });
});
