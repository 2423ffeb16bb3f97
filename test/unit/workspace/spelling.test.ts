import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { restoreRun } from '../../../src/history/restore';
import { RunStore } from '../../../src/history/store';
import { changesFor } from '../../../src/loop/apply/edits';
import { openWorkspace } from '../../../src/workspace/disk';
import { Overlay } from '../../../src/workspace/overlay';
import { resolveAnyForm } from '../../../src/workspace/spelling';
import { makeFolder, readText } from '../../support/folders';

const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];
const changesOf = (workspace, ...edits) =>
  changesFor(edits, { workspace, policy: { whyForbidden: () => undefined }, mask: (text) => text });

/** Has one folder treat names as macOS and Windows do. Gives the way back. */
function ignoreCaseIn(folder: string) {
  const onDisk = (file) => {
    if (typeof file !== 'string' || path.dirname(file) !== folder) return file;
    const name = readdirSync(folder).find((one) => one.toLowerCase() === path.basename(file).toLowerCase());
    return name ? path.join(folder, name) : file;
  };
  const real = { ...fs };
  for (const name of ['realpath', 'stat', 'readFile', 'unlink', 'access'])
    fs[name] = (file, ...rest) => real[name](onDisk(file), ...rest);
  fs.rename = (from, to) => real.rename(onDisk(from), onDisk(to));
  return () => Object.assign(fs, real);
}

describe('a name in another Unicode form', () => {
  it('leads to the file or folder that exists, and to the exact one if both do', async () => {
    const workspace = await openWorkspace(makeFolder({ [`${DECOMPOSED}/${COMPOSED}.js`]: '' }));
    assert.equal(await resolveAnyForm(workspace, `${COMPOSED}/${DECOMPOSED}.js`), `${DECOMPOSED}/${COMPOSED}.js`);
    assert.equal(await resolveAnyForm(workspace, `${COMPOSED}/new.js`), `${DECOMPOSED}/new.js`);
    const both = await openWorkspace(makeFolder({ [COMPOSED]: '', [DECOMPOSED]: '' }));
    for (const name of await both.list()) assert.equal(await resolveAnyForm(both, name), name);
  });
});

for (const ignoresCase of [false, true]) {
  describe(`a move that changes only letter case, where case is ${ignoresCase ? 'ignored' : 'kept apart'}`, () => {
    const move = { path: 'Cart.js', move_to: 'cart.js' };
    let root, workspace, undo;
    beforeEach(async () => {
      workspace = await openWorkspace((root = makeFolder({ 'Cart.js': 'one\n' })));
      undo = ignoresCase ? ignoreCaseIn(root) : () => {};
    });
    afterEach(() => undo());

    it('is written and restored', async () => {
      const env = { FIX_UNTIL_GREEN_HOME: makeFolder() };
      const store = await RunStore.create(workspace, env, () => {});
      const changes = await changesOf(workspace, move, { path: 'cart.js', old_text: 'one', new_text: 'two' });
      await store.checkpoint(changes, { kind: 'patch', summary: 'Rename' });
      await store.close();
      assert.deepEqual([readdirSync(root), readText(root, 'cart.js')], [['cart.js'], 'two\n']);
      await restoreRun(workspace, env, { runId: store.runId, to: 0 });
      assert.deepEqual([readdirSync(root), readText(root, 'Cart.js')], [['Cart.js'], 'one\n']);
    });

    it('is seen in an overlay', async () => {
      const overlay = new Overlay(workspace);
      await overlay.write(await changesOf(overlay, move));
      assert.deepEqual(await overlay.list(), ['cart.js']);
      assert.equal(String(await overlay.read('cart.js')), 'one\n');
    });
  });
}
