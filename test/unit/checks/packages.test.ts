import assert from 'node:assert/strict';
import { fingerprint } from '../../../src/checks/fingerprint';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST } from '../../support/shop';
import { writeFiles } from '../../support/folders';
import { counts, idsOf, placeOf, read, recording, replay, site } from './support';

describe('packages and paths', () => {
  for (const tool of ['pnpm', 'pnpm-serial', 'npm', 'turbo', 'turbo-github', 'nx', 'nx-stream']) {
    it(`reads each package's part of ${tool}`, async () => {
      const result = await replay(`monorepo.${tool}`);
      const failing = ['api', 'cli', 'web'].map((name) => `packages/${name}/test/price.test.js::doubles five`);
      assert.deepEqual(result.tests, counts(5, 3, 0));
      assert.deepEqual(idsOf(result.failures), failing);
      assert.match(result.failures.find(({ id }) => id.includes('web')).message, /25 !== 10/);
      assert.deepEqual(result.replayed, /npm/.test(tool) ? [] : ['@shop/good']);
    });
  }

  it('resolves one relative path in each package that printed it', async () => {
    const { failures } = await replay('monorepo.pnpm-types');
    const files = ['api', 'cli', 'good', 'web'].map((name) => `packages/${name}/src/types.ts`);
    assert.deepEqual(failures.map(({ file }) => file).sort(), files);
  });

  it("maps a container's paths, and a Windows machine's", async () => {
    const { output, files } = recording('lint.eslint');
    const inService = Object.fromEntries(Object.entries(files).map(([path, text]) => [`service/${path}`, text]));
    const mapped = await read(output, { files: inService, root: '/elsewhere', pathMap: { '/project': 'service' } });
    assert.equal(placeOf(mapped.failures[1]), 'service/src/a.js:1');
    const windows = await read(output.replaceAll('/project/src/', 'c:\\shop\\src\\'), { files, root: 'C:\\shop' });
    assert.equal(placeOf(windows.failures[1]), 'src/a.js:1');
  });

  it('gives no file for a path outside the workspace', async () => {
    const { failures } = await replay('lint.eslint', { root: '/proj' });
    assert.deepEqual([...new Set(failures.map(({ file }) => file))], [undefined]);
  });

  it('keeps the id of a node:test test as it turns green, among packages with the same tests', async () => {
    const member = (name) => ({
      [`${name}/src/shipping.js`]: SHIPPING,
      [`${name}/test/shipping.test.js`]: SHIPPING_TEST,
    });
    const { run, workspace } = await site({ ...member('a'), ...member('b') });
    const command =
      process.platform === 'win32'
        ? 'cd a && node --test && cd ..\\b && node --test'
        : 'for p in a b; do (cd $p && node --test) || exit 1; done';
    const first = await run({ command });
    writeFiles(workspace.root, { 'a/src/shipping.js': SHIPPING.replace(BUG, REPAIR) });
    const second = await run({ command });
    const id = (name) => `${name}/test/shipping.test.js::a parcel pays the base fee`;
    assert.deepEqual([idsOf(first.failures), idsOf(second.failures)], [[id('a')], [id('b')]]);
    assert.equal(second.cases.find((it) => it.id === id('a')).status, 'passed');
    assert.notEqual(fingerprint(first.failures), fingerprint(second.failures));
  });
});
