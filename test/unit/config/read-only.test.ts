import assert from 'node:assert/strict';
import { makeFolder } from '../../support/folders';
import { configured, load, manifest } from './projects';

const NPX = 'npx --no-install';
const scripts = (all, more = {}) => ({ 'package.json': manifest(all, more) });
const env = { PATH: makeFolder({ ruff: '', black: '', cargo: '', rm: '', make: '', sh: '', gofmt: '' }) };
const commandsOf = ({ checks }) => checks.map(({ cwd, command }) => (cwd === '.' ? command : `${cwd}: ${command}`));

describe('a detected check that would rewrite files', () => {
  const SAFE_FORMS = {
    'in a script that another calls': [
      scripts({
        lint: 'npm run lint:js && npm run types',
        'lint:js': 'eslint --fix --fix-type layout .',
        types: 'tsc',
      }),
      [`${NPX} eslint . && npm run types`],
    ],
    'in a pre script': [
      scripts({ pretest: 'rm -rf tmp && prettier -w src', test: 'jest -u --ci' }),
      [`rm -rf tmp && ${NPX} prettier src --check && ${NPX} jest --ci`],
    ],
    'through an argument that is passed on': [
      { ...scripts({ lint: 'yarn js --fix', js: 'eslint .' }), 'yarn.lock': '' },
      ['yarn run eslint .'],
    ],
    'under run-s': [
      scripts({ lint: 'run-s lint:*', 'lint:py': 'python3 -m black .', 'lint:rs': 'cargo fmt -- -l' }),
      ['python3 -m black . --check && cargo fmt --check -- -l'],
    ],
    'beside a script that does not': [
      scripts({ lint: 'npm run fix', fix: 'eslint --fix .', 'lint:check': 'eslint .' }),
      ['npm run lint:check'],
    ],
    'beside a part of the tests that does not': [
      scripts({ test: 'jest -u', 'test:unit': 'jest unit' }),
      [`${NPX} jest`],
    ],
    'in one package of many': [
      {
        ...scripts({}, { workspaces: ['p/*'] }),
        'turbo.json': '{ "tasks": { "lint": {} } }',
        'p/a/package.json': manifest({ lint: 'eslint . --fix' }),
        'p/b/package.json': manifest({ lint: 'eslint .' }),
      },
      [`p/a: ${NPX} eslint .`, 'p/b: npm run lint'],
    ],
    "by ruff's settings": [{ 'pyproject.toml': '[tool.ruff]\nfix = true\n' }, ['ruff check --no-fix .']],
    "by settings that ruff's extend": [
      { 'pyproject.toml': '[tool.ruff]\nextend = "base.toml"\n', 'base.toml': 'fix-only = true\n' },
      ['ruff check --no-fix . --no-fix-only'],
    ],
    "by ruff's option and settings at once": [
      { ...scripts({ lint: 'ruff check --fix py' }), '.ruff.toml': 'fix = true\n' },
      ['ruff check py --no-fix', 'ruff check --no-fix .'],
    ],
  };
  for (const [name, [files, expected]] of Object.entries(SAFE_FORMS)) {
    it(`only checks them: ${name}`, async () => {
      const project = await load(files, { env });
      assert.deepEqual([commandsOf(project), project.leftOut], [expected, []]);
    });
  }

  const group = { kind: 'test', isDefault: true };
  const LEFT_OUT = [
    ['black .', { Makefile: 'lint: format\n\tflake8\nformat:\n\t@black .\n' }],
    [
      'eslint --fix .',
      { Makefile: 'include a.mk\nlint:\nifdef CI\n\t$(MAKE) js\nendif\n', 'a.mk': 'F += --fix\njs: ; eslint $(F) .\n' },
    ],
    [
      'ruff check .',
      { Makefile: 'lint:\r\n\truff check .\r\n', 'ruff.toml': 'fix = true\n', ...scripts({ test: 'make lint' }) },
    ],
    ['eslint --fix', scripts({ lint: 'eslint --fix && npm run lint -- a && npm run lint -- b' })],
    ['gofmt -s -w .', scripts({ lint: 'gofmt -s -w .' })],
    ['prettier --write .', { ...scripts({ lint: 'sh lint.sh' }), 'lint.sh': 'npx prettier --write .\n' }],
    ['eslint --fix .', scripts({ lint: 'eslint --fix . | tee log' })],
    ['jest -u', { '.vscode/tasks.json': JSON.stringify({ tasks: [{ type: 'shell', command: 'jest -u', group }] }) }],
  ];
  for (const [call, files] of LEFT_OUT) {
    it(`is left out and named: ${call} with ${Object.keys(files).join(', ')}`, async () => {
      const project = await load(files, { env });
      assert.deepEqual(
        commandsOf(project).filter((command) => command !== 'ruff check --no-fix .'),
        [],
      );
      assert.ok(project.leftOut[0].reason.includes(`rewrites files through \`${call}\``), project.leftOut[0].reason);
    });
  }

  it("gives way to its packages' own scripts, if it runs them all", async () => {
    const files = {
      ...scripts({ lint: 'npm run lint -ws' }, { workspaces: ['a'] }),
      'a/package.json': manifest({ lint: 'eslint --fix' }),
    };
    const project = await load(files, { env });
    assert.deepEqual([commandsOf(project), project.leftOut[0].what], [[`a: ${NPX} eslint`], '`npm run lint`']);
  });

  it('is not seen where there is none', async () => {
    const all = {
      pretest: 'tsc && prettier --write dist && echo "run with --fix" --fix',
      test: 'mocha -u tdd -w=false && yarn eslint fix && python -u a.py && cd ../.. && sort -u a && ruff check && mocha',
      lint: 'black --check . && cargo fmt -- --check && gofmt -l . && eslint --fix-dry-run . && ruff check .',
      fix: 'eslint --fix .',
    };
    const project = await load({ ...scripts(all), Makefile: 'lint:\n\tblack .\n' }, { env });
    assert.deepEqual([commandsOf(project), project.leftOut], [['npm test', 'npm run lint'], []]);
  });

  it("still has its fix, and is the user's own choice in a config", async () => {
    assert.equal(
      (await load({ 'pyproject.toml': '[tool.ruff]\n' }, { env })).checks[0].fix,
      'ruff check --fix {files}',
    );
    assert.deepEqual(commandsOf(await load(configured({ checks: [{ name: 'a', command: 'black .' }] }))), ['black .']);
  });
});
