import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { openRun } from '../../../src/history/runs';
import { SEEDED, anyFile, raw } from '../patch/arbitraries';
import { modeHere } from '../../support/folders';
import { PATCH, storedProject } from './stored-project';

describe('a restore', () => {
  it('gives back the exact bytes of any checkpoint, in any order', async () => {
    const names = ['a', 'deep/er/b'];
    const states = fc.array(fc.tuple(anyFile, anyFile), { minLength: 2, maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(states, fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), async (contents, picks) => {
        const [first, ...steps] = contents.map((files) => files.map((bytes, index) => [names[index], bytes]));
        const project = await storedProject(Object.fromEntries(first.filter(([, bytes]) => bytes)));
        await project.run(...steps.map(Object.fromEntries));
        for (const pick of [...picks, 0]) {
          const to = pick % contents.length;
          const { checkpoint, conflicts } = await project.restore(to);
          assert.deepEqual(conflicts, []);
          assert.deepEqual(
            (await Promise.all(names.map((name) => project.workspace.read(name)))).map(raw),
            contents[to].map(raw),
          );
          if (checkpoint) contents = [...contents, contents[to]];
        }
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  it('can bring back exactly what was reverted outside the run, and be undone', async () => {
    const project = await storedProject({ a: 'broken\n' });
    await project.run({ a: 'fixed\n' });
    project.write({ a: 'broken\n' });
    const now = async () => raw(await project.workspace.read('a'));
    assert.equal((await project.restore(1)).checkpoint, null);
    await project.restore(1, { exactly: true });
    assert.equal(await now(), 'fixed\n');
    await project.restore(1);
    assert.equal(await now(), 'broken\n');
  });

  it('keeps edits that the user made during the run and after it', async () => {
    const project = await storedProject({ a: '1\n2\n3\n4\n' });
    const store = await project.start();
    await store.checkpoint(await project.changes({ a: 'one\n2\n3\n4\n' }), PATCH);
    project.write({ a: 'one\nduring\n3\n4\n' });
    await store.checkpoint(await project.changes({ a: 'one\nduring\nthree\n4\n' }), PATCH);
    await store.close();
    project.write({ a: 'one\nduring\nthree\nafter\n', mine: 'mine' });

    await project.restore(0);
    assert.deepEqual([project.read('a'), project.read('mine')], ['1\nduring\n3\nafter\n', 'mine']);
    await project.restore(1);
    assert.equal(project.read('a'), 'one\nduring\n3\nafter\n');
  });

  it('writes nothing on a conflict unless forced, and a forced one can be undone', async () => {
    const project = await storedProject({ a: 'a\n', b: 'b\n' });
    await project.run({ a: 'A\n', b: 'B\n', c: 'new\n' });
    project.write({ a: 'mine\n', c: 'new\nmine\n' });
    const refused = await project.restore(0);
    assert.deepEqual([refused.checkpoint, refused.conflicts, project.read('b')], [null, ['a', 'c'], 'B\n']);

    const forced = await project.restore(0, { force: true });
    assert.deepEqual([project.read('a'), project.tree()], ['a\n', ['a', 'b']]);
    project.write({ a: 'a\nlater\n' });
    assert.deepEqual((await project.restore(0)).conflicts, []);
    await project.restore(forced.checkpoint.number - 1);
    assert.deepEqual(['a', 'b', 'c'].map(project.read), ['mine\nlater\n', 'B\n', 'new\nmine\n']);
  });

  it('adds no checkpoint when the user has already put the files back', async () => {
    const project = await storedProject({ a: 'a' });
    await project.run({ a: 'b' }, { a: 'c' });
    project.write({ a: 'a' });
    const { checkpoint, conflicts } = await project.restore(0);
    assert.deepEqual([checkpoint, conflicts], [null, []]);
  });

  it('can be of one file', async () => {
    const project = await storedProject({ a: 'a', b: 'b' });
    await project.run({ a: 'A', b: 'B' });
    await project.restore(0, { paths: ['./b'] });
    assert.deepEqual(['a', 'b'].map(project.read), ['A', 'b']);
    await project.restore(0);
    assert.deepEqual(['a', 'b'].map(project.read), ['a', 'b']);
  });

  it('removes the folders that the run made, and only those', async () => {
    const project = await storedProject();
    fs.mkdirSync(path.join(project.root, 'empty'));
    await project.run({ 'empty/x/a': '', 'new/deep/a': '', 'shared/a': '' }, { 'new/other/b': '' });
    project.write({ 'shared/mine': '' });
    await project.restore(0);
    assert.deepEqual(project.tree(), ['empty', 'shared', path.join('shared', 'mine')]);
  });

  it('brings a deleted file back with its mode', async () => {
    const project = await storedProject({ 'run.sh': 'x' });
    fs.chmodSync(path.join(project.root, 'run.sh'), 0o750);
    await project.run({ 'run.sh': null });
    await project.restore(0);
    assert.equal((await project.workspace.stat('run.sh')).mode, modeHere(0o750));
  });

  it('names a run, a checkpoint or a file that is not there, and a damaged copy', async () => {
    const project = await storedProject({ a: 'a' });
    await assert.rejects(project.restore(0), /No run is stored/);
    await project.run({ a: 'A' });
    await assert.rejects(project.restore(0, { runId: '../other' }), /has no run/);
    for (const to of [2, -1, 0.5, NaN]) await assert.rejects(project.restore(to), /Choose one of 0, 1\./);
    await assert.rejects(project.restore(0, { paths: ['b'] }), /did not change b/);
    const { folder, state } = await openRun(project.root, project.env, 'last');
    fs.writeFileSync(path.join(folder, 'content', state.checkpoints[0].files[0].before), 'rot');
    await assert.rejects(project.restore(0), /missing or damaged/);
    assert.equal(project.read('a'), 'A');
  });
});
