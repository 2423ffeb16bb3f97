import assert from 'node:assert/strict';
import { selfContainedFiles } from '../../../src/context/self-contained';
import { failure, readerOf } from './support';

const PROJECT = {
  'test/fee.test.ts': "import { expect, it } from 'vitest';\nimport { fee } from '../src';\n",
  'src/index.ts': "export * from './fee';\n",
  'src/fee.ts': "const rates = require('./rates.json');\nexport const fee = (weight) => weight * rates.base;\n",
  'src/rates.json': '{ "base": 120, "process": 3 }\n',
};

const filesOf = async (more = {}, failures = [failure('test/fee.test.ts', 3)]) =>
  selfContainedFiles(failures, await readerOf({ ...PROJECT, ...more }));

describe('a self-contained test', () => {
  it('rests on the files that it imports, however indirectly, and on no others', async () => {
    assert.deepEqual(await filesOf({ 'src/clock.ts': 'Date.now();\n' }), Object.keys(PROJECT));
  });

  for (const [what, code] of Object.entries({
    'the clock': 'const day = `${new Date()}`;',
    chance: 'Math.random();',
    'the environment': 'process.env.RATE;',
    'a global': 'globalThis.rate;',
    waiting: 'export async function later() {}',
    'a built-in module': "import fs from 'node:fs';",
    'a package': "const dayjs = require('dayjs');",
    'a file that git does not list': "import './generated';",
    'a computed import': "require('./' + name);",
    'require under another name': 'const load = require;',
  })) {
    it(`does not reach ${what}`, async () => assert.equal(await filesOf({ 'src/fee.ts': `${code}\n` }), undefined));
  }

  it('is a JavaScript test that ran to its end, as are all that fail with it', async () => {
    for (const other of [
      failure('test/fee.test.ts', 9, { message: 'Test timed out in 5000ms.' }),
      failure('test/fee.test.ts', 9, { kind: 'load' }),
      failure('test/test_fee.py', 1),
      failure(undefined, undefined),
    ]) {
      assert.equal(await filesOf({ 'test/test_fee.py': '\n' }, [failure('test/fee.test.ts', 3), other]), undefined);
    }
  });

  it('rests on at most twenty files', async () => {
    const chain = Array.from({ length: 20 }, (_, n) => [`src/m${n}.ts`, n ? `import './m${n - 1}';\n` : '\n']);
    const through = (last: number) => filesOf({ ...Object.fromEntries(chain), 'src/fee.ts': `import './m${last}';\n` });
    assert.deepEqual([(await through(16)).length, await through(17)], [20, undefined]);
  });
});
