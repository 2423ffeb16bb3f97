import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Contents } from '../../src/history/content';
import { removeRun } from '../../src/history/shelf';
import { openWorkspace } from '../../src/workspace/disk';
import { makeFolder, readText } from '../support/folders';
import { readerAt } from '../unit/context/support';
import { awkwardFolder } from './support';

const change = (file, before, after) => ({
  path: file,
  before: Buffer.from(before),
  after: after && Buffer.from(after),
});
/** libuv's flag for opening a file that nobody else may open, as a virus scanner does. */
const EXCLUSIVE = 0x10000000;

describe('files on Windows', () => {
  afterEach(() => mock.restoreAll());

  /** Has a scanner take hold of the file just as the first `call` of it is made, and gives what that call met. */
  function holdAtFirst(call, file, ms, meanwhile?) {
    const real = fs.promises[call];
    const refusals = [];
    let held;
    mock.method(fs.promises, call, (...paths) => {
      if (paths.at(-1) !== file) return real(...paths);
      if (held === undefined) {
        held = fs.openSync(file, fs.constants.O_RDWR | EXCLUSIVE);
        void sleep(ms).then(() => (meanwhile?.(held), fs.closeSync(held)));
      }
      return real(...paths).catch((error) => (refusals.push(error.code), Promise.reject(error)));
    });
    return refusals;
  }

  for (const [call, after] of [
    ['rename', 'two'],
    ['unlink', null],
  ]) {
    it(`waits when a ${call} is refused at first`, async () => {
      const workspace = await openWorkspace(awkwardFolder({ 'a.txt': 'one' }));
      const refusals = holdAtFirst(call, path.join(workspace.root, 'a.txt'), 700);
      await workspace.write([change('a.txt', 'one', after)]);
      assert.match(refusals[0], /^(EPERM|EBUSY|EACCES)$/);
      assert.equal((await workspace.read('a.txt'))?.toString() ?? null, after);
    });
  }

  it('keeps what the holder saved meanwhile, and takes the rest of the patch back', async () => {
    const workspace = await openWorkspace(awkwardFolder({ 'a.txt': 'one', 'b.txt': 'one' }));
    holdAtFirst('rename', path.join(workspace.root, 'b.txt'), 700, (held) => fs.writeSync(held, 'own', 0));
    const patch = [change('a.txt', 'one', 'two'), change('b.txt', 'one', 'two')];
    await assert.rejects(workspace.write(patch), /b.txt could not be written: another program changed it.*No file was/);
    assert.deepEqual([readText(workspace.root, 'a.txt'), readText(workspace.root, 'b.txt')], ['one', 'own']);
  });

  it('stores a copy whose rename is refused at first', async () => {
    const refused = () => Promise.reject(Object.assign(new Error('held'), { code: 'EPERM' }));
    mock.method(fs.promises, 'rename', refused, { times: 2 });
    const contents = new Contents(makeFolder());
    assert.equal(String(await contents.get(await contents.put(Buffer.from('kept')))), 'kept');
  });

  it('removes a stored run of which a file is still being read', async () => {
    const run = path.join(makeFolder({ 'run/journal.jsonl': '', 'run/1.log': '' }), 'run');
    const held = fs.openSync(path.join(run, '1.log'), fs.constants.O_RDONLY | EXCLUSIVE);
    void sleep(700).then(() => fs.closeSync(held));
    await removeRun(run);
    assert.equal(fs.existsSync(run), false);
  });

  it('resolves any letter case and either slash to the name on the disk', async () => {
    const root = awkwardFolder({ 'src/Cart.js': '' });
    const workspace = await openWorkspace(root[0].toLowerCase() + root.slice(1));
    for (const given of ['SRC\\cart.JS', `${root.toUpperCase()}\\src/cart.js`])
      assert.equal((await workspace.resolve(given)).toLowerCase(), 'src/cart.js');
    // Wine gives a name back as it was typed.
    if (!process.env.UNDER_WINE) assert.equal(await workspace.resolve('SRC\\cart.JS'), 'src/Cart.js');
    for (const given of ['NUL', 'a.js:stream', 'a.js.', '..\\x', 'Y:\\x'])
      await assert.rejects(workspace.resolve(given));
  });

  it('shows a model no secret or held-out file under another spelling', async () => {
    const root = awkwardFolder({ '.env': 'the-marker', 'held/a.js': 'the-marker' });
    const reader = await readerAt(root, { hidden: ['held/**'] });
    for (const given of [
      '.ENV',
      '.env.',
      '.env::$DATA',
      'held\\a.js',
      'HELD\\A.js',
      `${root.toLowerCase()}\\held\\a.js`,
    ])
      await assert.rejects(reader.read(given), /never sent|outside the workspace/, given);
  });

  it('keeps the letter of a drive that is mapped to a network share', async () => {
    const root = awkwardFolder({ 'src/a.js': 'one' });
    const real = fs.promises.realpath;
    mock.method(fs.promises, 'realpath', async (file) => (await real(file)).replace(/^\w:/, '\\\\localhost\\share'));
    const workspace = await openWorkspace(root);
    assert.equal(workspace.root, root);
    assert.deepEqual(
      [await workspace.resolve('src\\a.js'), await workspace.resolve('new/b.js')],
      ['src/a.js', 'new/b.js'],
    );
    await assert.rejects(workspace.resolve('..\\other'), /outside/);
  });
});
