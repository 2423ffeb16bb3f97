import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { openWorkspace } from '../../../src/workspace/disk';
import { FileScanner } from '../../../src/workspace/file-scanner';
import { commitAll, git, makeFolder, writeFiles } from '../../support/folders';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'read', 'assumed'];

for (const [tree, others] of Object.entries({ small: 0, 'large, where git does the looking': 2000 })) {
  describe(`the file scanner, in a tree that is ${tree}`, () => {
    let root, scanner, scratch;
    const scan = async (paths?: string[]) =>
      (await (paths ? scanner.scan(paths) : scanner.scanAll()))
        .map(
          ({ path, before, after }) =>
            `${path} ${before === null ? 'new' : after === null ? 'gone' : before === after ? 'same' : 'changed'}`,
        )
        .sort();

    before(async () => {
      const names = [...NAMES, ...Array.from({ length: others }, (_, n) => `many/${n}`)];
      const top = makeFolder({
        ...Object.fromEntries(names.map((name) => [`app/${name}`, 'one'])),
        '.gitignore': 'ignored\n',
      });
      root = path.join(top, 'app');
      for (const name of names) fs.utimesSync(path.join(root, name), 1e9, 1e9);
      writeFiles(root, { 'module/inner': 'one' });
      commitAll(path.join(root, 'module'));
      git(commitAll(top), 'update-index', '--assume-unchanged', 'app/assumed');
      writeFiles(root, { untracked: 'one' });
      scratch = path.join(makeFolder(), 'index');
      scanner = await FileScanner.start(await openWorkspace(root), (name) => name === 'read', scratch);
    });

    it('finds nothing while nothing happens, or only ignored files change', async () => {
      writeFiles(root, { ignored: 'one', '../outside': 'one' });
      assert.deepEqual([await scan(), await scan(['f'])], [[], []]);
      assert.equal(fs.existsSync(scratch), others > 0);
    });

    it('finds each write once, wherever git would or would not look', async () => {
      writeFiles(root, { a: 'two', untracked: 'two', assumed: 'two', 'module/inner': 'two', 'deep/new': 'one' });
      fs.rmSync(path.join(root, 'b'));
      const found = [
        'a changed',
        'assumed changed',
        'b gone',
        'deep/new new',
        'module/inner changed',
        'untracked changed',
      ];
      assert.deepEqual([await scan(), await scan()], [found, []]);
    });

    it('finds quick writes of the same size', async () => {
      for (const text of ['111', '222', '333']) {
        writeFiles(root, { a: text });
        assert.deepEqual(await scan(), ['a changed']);
      }
    });

    it('tells a touch from a change in a file that it has read', async () => {
      writeFiles(root, { read: 'one' });
      assert.deepEqual(await scan(), ['read same']);
    });

    it('finds a file that was changed and put back, or changed and committed', async () => {
      writeFiles(root, { c: 'two', d: 'two' });
      git(root, 'checkout', '--', 'c');
      git(root, 'commit', '--message=Mine', 'd');
      assert.deepEqual(
        (await scan()).map((line) => line[0]),
        ['c', 'd'],
      );
    });

    it('looks at single files, ignored ones too, and keeps an eye on them', async () => {
      writeFiles(root, { e: 'two' });
      assert.deepEqual(await scan(['e', 'ignored']), ['e changed', 'ignored new']);
      writeFiles(root, { ignored: 'two' });
      assert.deepEqual(await scan(), ['ignored changed']);
    });
  });
}
