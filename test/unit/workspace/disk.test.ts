import assert from 'node:assert/strict';
import fs from 'node:fs';
import fsPromises from 'node:fs/promises';
import path from 'node:path';
import { mock } from 'node:test';
import { UserError } from '../../../src/events/errors';
import { openWorkspace } from '../../../src/workspace/disk';
import { Overlay } from '../../../src/workspace/overlay';
import { StaleFileError } from '../../../src/workspace/workspace';
import { makeFolder, modeHere, readText } from '../../support/folders';

const change = (file: string, before: string | null, after: string | null) => ({
  path: file,
  before: before === null ? null : Buffer.from(before),
  after: after === null ? null : Buffer.from(after),
});
const tree = (root: string) => fs.readdirSync(root, { recursive: true }).sort();

describe('paths in a workspace', () => {
  let outer: string, workspace;
  before(async () => {
    outer = makeFolder({ 'root/src/a.js': 'a', 'root/.git/config': '', 'root-two/private': 'private' });
    const links = {
      out: '../root-two',
      dangling: '../root-two/new',
      chain: 'dangling',
      lib: 'src',
      soon: 'src/b.js',
      loop: 'loop',
      hooks: '.git',
    };
    for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(outer, 'root', link));
    workspace = await openWorkspace(path.join(outer, 'root'));
  });

  it('resolve to where they lead', async () => {
    for (const given of ['./src/a.js', 'x/../src/a.js', 'src\\a.js', 'lib/a.js', path.join(outer, 'root/src/a.js')]) {
      assert.equal(await workspace.resolve(given), 'src/a.js');
    }
    assert.equal(await workspace.resolve('lib/new/c.js'), 'src/new/c.js');
    assert.equal(await workspace.resolve('soon'), 'src/b.js');
    assert.equal(await workspace.resolve('..dots'), '..dots');
    assert.equal(await workspace.resolve(''), '.');
  });

  it('never lead outside', async () => {
    const relative = [
      '../root-two/private',
      '..\\root-two\\new',
      'out/private',
      'out/a/b',
      'dangling',
      'dangling/x',
      'chain',
    ];
    for (const given of [...relative, path.join(outer, 'root-two/private'), 'C:\\new', 'loop', 'a\0b']) {
      await assert.rejects(workspace.resolve(given), UserError, given);
      await assert.rejects(workspace.write([change(given, null, 'x')]), UserError, given);
      assert.deepEqual([await workspace.read(given), await workspace.stat(given)], [null, null], given);
    }
    assert.deepEqual(tree(path.join(outer, 'root-two')), ['private']);
  });

  it('cannot be written inside .git, however it is spelled', async () => {
    for (const given of ['.git/x', '.GIT/x', 'sub/.Git', 'GIT~1/x', '.g\u200cit/x', 'hooks/x']) {
      await assert.rejects(workspace.write([change(given, null, 'x')]), /belongs to git/, given);
    }
  });

  it('need a root that is a folder', async () => {
    await assert.rejects(openWorkspace(path.join(outer, 'none')), /is not a folder/);
  });
});

describe('writing to a workspace', () => {
  let root: string, workspace;
  const patch = [change('a', 'a', 'A'), change('b', 'b', null), change('new/deep/c', null, 'c'), change('z', 'z', 'Z')];
  const assertUntouched = () => {
    assert.deepEqual(tree(root), ['a', 'b', 'z']);
    assert.deepEqual(
      ['a', 'b', 'z'].map((file) => readText(root, file)),
      ['a', 'b', 'z'],
    );
  };
  /** Makes the nth call fail as a full disk would. */
  const failAt = (method: 'open' | 'rename', nth: number) =>
    mock
      .method(fsPromises, method)
      .mock.mockImplementationOnce(() => Promise.reject(Object.assign(new Error(), { code: 'ENOSPC' })), nth - 1);
  beforeEach(async () => (workspace = await openWorkspace((root = makeFolder({ a: 'a', b: 'b', z: 'z' })))));
  afterEach(() => mock.restoreAll());

  it('edits, deletes and creates, and lists the result', async () => {
    await workspace.list();
    await workspace.write(patch);
    assert.deepEqual(await workspace.list(), ['a', 'new/deep/c', 'z']);
    assert.equal(readText(root, 'a'), 'A');
  });

  it('keeps the mode and a symlink, and changes the stamp', async () => {
    fs.chmodSync(path.join(root, 'a'), 0o751);
    fs.symlinkSync('a', path.join(root, 'link'));
    const { stamp } = await workspace.stat('a');
    await workspace.write([change('link', 'a', 'A')]);
    assert.ok(fs.lstatSync(path.join(root, 'link')).isSymbolicLink());
    assert.deepEqual([readText(root, 'a'), (await workspace.stat('a')).mode], ['A', modeHere(0o751)]);
    assert.notEqual((await workspace.stat('a')).stamp, stamp);
  });

  it('writes nothing if a file is stale, read-only or a folder', async () => {
    await assert.rejects(workspace.write([...patch.slice(0, 3), change('z', 'other', 'Z')]), StaleFileError);
    await assert.rejects(workspace.write([change('z', null, 'Z')]), StaleFileError);
    await assert.rejects(workspace.write([change('.', null, 'Z')]), /is a folder/);
    await assert.rejects(workspace.write([patch[0], change('z/under', null, 'Z')]), /a file is in the way/);
    fs.chmodSync(path.join(root, 'z'), 0o444);
    await assert.rejects(workspace.write(patch), /z is read-only/);
    assertUntouched();
  });

  for (const method of ['open', 'rename'] as const) {
    it(`rolls back, new folders included, when the last ${method} fails`, async () => {
      fs.chmodSync(path.join(root, 'b'), 0o750);
      failAt(method, 3);
      await assert.rejects(workspace.write(patch), /z could not be written: the disk is full\. No file was changed/);
      assertUntouched();
      assert.equal((await workspace.stat('b')).mode, modeHere(0o750));
    });
  }

  it('stays in memory through an overlay', async () => {
    const overlay = new Overlay(workspace);
    await overlay.write(patch);
    await overlay.write([change('a', 'A', 'AA'), change('z', 'Z', 'z')]);
    await assert.rejects(overlay.write([change('a', 'a', 'x')]), StaleFileError);
    assertUntouched();
    assert.deepEqual(await overlay.list(), ['a', 'new/deep/c', 'z']);
    assert.deepEqual(
      [String(await overlay.read('./a')), await overlay.read('b'), await overlay.stat('b')],
      ['AA', null, null],
    );
    assert.equal((await overlay.stat('new')).kind, 'folder');
    assert.deepEqual(overlay.changes(), [change('a', 'a', 'AA'), patch[1], patch[2]]);
  });
});
