import assert from 'node:assert/strict';
import { commands, load, manifest } from './projects';
import { CRATE, scripts, workflow } from './workflows';

describe('a file that CI copies before the tests', () => {
  const copying = (text, more = {}, job = {}) => ({
    ...scripts({}),
    '.gitignore': '.env\n.env.local\n',
    '.env.example': text,
    ...workflow(['cp .env.example .env', 'npm test'], job),
    ...more,
  });
  async function outcome(files, env = {}) {
    const { checks, leftOut } = await load(files, { env });
    return [checks[0].env, leftOut.map(({ what }) => what)];
  }
  const NAMED = [{}, ['any tests that need .env']];

  it('gives them its settings, if it is a plain .env', async () => {
    const files = copying('# Shop\r\nSHOP_NAME="Corner shop"\r\nexport MOCKS=true # for tests\r\n');
    assert.deepEqual(await outcome(files), [{ SHOP_NAME: 'Corner shop', MOCKS: 'true' }, []]);
    assert.deepEqual(await outcome(files, { MOCKS: 'false' }), [{ SHOP_NAME: 'Corner shop' }, []]);
  });

  it("overrides none of the user's", async () => {
    assert.deepEqual(await outcome(copying('MOCKS=true\n', { '.env': 'MOCKS=false\n' })), [{}, []]);
    assert.deepEqual(await outcome(copying('MOCKS=true\n', { '.env.local': 'MOCKS=false\n' })), NAMED);
  });

  it('is only named where it could lead to a database', async () => {
    assert.deepEqual(await outcome(copying('DB_NAME=shop\n')), NAMED);
    assert.deepEqual(await outcome(copying('RAILS_ENV=development\n')), NAMED);
    assert.deepEqual(await outcome(copying('STORE=postgres://localhost/shop\n')), NAMED);
    const [env] = await outcome(copying('STORE=localhost\n', {}, { services: { store: { image: 'postgres' } } }));
    assert.deepEqual(env, {});
  });

  it('is named with the next step, if it is any other file', async () => {
    const files = {
      ...scripts({}),
      'test/local.dist.js': '',
      ...workflow(['cp test/local.dist.js test/local.js', 'npm test']),
    };
    assert.deepEqual((await load(files)).leftOut, [
      {
        what: 'any tests that need test/local.js',
        reason: 'CI first copies test/local.dist.js there. Do that before a run.',
      },
    ]);
  });

  it('is not needed if CI copies it only afterwards, or only in some runs', async () => {
    const some = workflow([{ run: 'cp .env.example .env', if: "matrix.node == '18'" }, 'npm test']);
    assert.deepEqual(await outcome(copying('MOCKS=true\n', some)), [{}, []]);
    assert.deepEqual(await outcome(copying('MOCKS=true\n', workflow(['npm test', 'cp .env.example .env']))), [{}, []]);
  });
});

describe('a front end that Go compiles in', () => {
  const files = {
    'go.mod': 'module shop\n',
    'main_test.go': '',
    '.gitignore': 'web/dist\n',
    'web/serve.go': 'package web\n\n//go:embed all:dist/*\nvar files embed.FS\n',
    'web/package.json': manifest({ build: 'vite build' }),
  };

  it('is built before the tests, while it is not there', async () => {
    assert.deepEqual(Object.entries(await commands(files))[0], ['web:build', 'npm run build']);
    assert.equal((await commands({ ...files, 'web/dist/index.html': '' }))['web:build'], undefined);
  });
});

describe('a default test task', () => {
  it('gives way to detection where its shell is not installed', async () => {
    const task = {
      label: 'all',
      type: 'process',
      command: 'pwsh',
      args: ['all.ps1'],
      group: { kind: 'test', isDefault: true },
    };
    const files = { ...scripts({}), '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks: [task] }) };
    const { checks, leftOut } = await load(files, { env: { PATH: '' } });
    assert.deepEqual([checks[0].command, leftOut[0].reason], ['npm test', 'It needs pwsh, which is not installed.']);
  });
});

describe('the oldest versions of the dependencies', () => {
  it('are named where CI tries them', async () => {
    const { leftOut } = await load({ ...CRATE, ...workflow(['cargo update -Z minimal-versions', 'cargo test']) });
    assert.deepEqual(
      leftOut.map(({ what }) => what),
      ['the oldest versions of the dependencies'],
    );
  });
});
