import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { JournalWriter, journalPath, readJournal } from '../../../src/history/journal';
import { deleteRun, listRuns, openRun } from '../../../src/history/runs';
import { makeFolder } from '../../support/folders';
import { PATCH, storedProject } from './stored-project';

/** Starts something, and resolves when it calls the function that it is given, which never returns. */
const freeze = (begin) =>
  new Promise((frozen, failed) => begin(() => new Promise(() => frozen(undefined))).catch(failed));
const noticesOf = (project) =>
  project.events
    .filter(({ type }) => type === 'notice')
    .map(({ text }) => text)
    .join('\n');

describe('after a crash', () => {
  afterEach(() => mock.restoreAll());

  async function crashInSecondCheckpoint() {
    const project = await storedProject({ a: '1\n\n', b: '1\n\n' });
    const store = await project.start();
    await store.checkpoint(await project.changes({ a: '2\n\n', b: '2\n\n' }), PATCH);
    const changes = await project.changes({ a: '3\n\n', b: '3\n\n', 'new/c': '3' });
    await freeze((stop) => {
      const rename = fs.promises.rename;
      mock.method(fs.promises, 'rename', (from, to) =>
        to === path.join(project.root, 'b') ? stop() : rename(from, to),
      );
      return store.checkpoint(changes, PATCH);
    });
    mock.reset();
    project.crash();
    assert.deepEqual(['a', 'b'].map(project.read), ['3\n\n', '2\n\n']);
    return project;
  }

  for (const order of [
    [0, 2, 1],
    [2, 0, 1],
    [1, 2, 0],
  ]) {
    it(`a half-written patch restores to ${order.join(', then ')}`, async () => {
      const project = await crashInSecondCheckpoint();
      project.write({ b: '2\n\nmine\n' });
      for (const to of order) {
        assert.deepEqual((await project.restore(to)).conflicts, []);
        assert.deepEqual(['a', 'b'].map(project.read), [`${to + 1}\n\n`, `${to + 1}\n\nmine\n`]);
        assert.deepEqual(project.tree(), to === 2 ? ['a', 'b', 'new', path.join('new', 'c')] : ['a', 'b']);
      }
    });
  }

  it('the run is listed without an outcome, and the wait for a restore is not counted as work', async () => {
    const project = await crashInSecondCheckpoint();
    const [before] = await listRuns(project.root, project.env);
    await project.restore(0);
    assert.equal(before.outcome, null);
    assert.deepEqual(await listRuns(project.root, project.env), [before]);
  });

  const nextSteps = {
    'the next run': (project) => project.run(),
    'a restore': (project) => project.restore(0),
    'deleting the run': (project) => deleteRun(project.root, project.env, 'last'),
  };
  for (const [name, next] of Object.entries(nextSteps)) {
    it(`${name} takes back a temporary edit, and keeps the user's`, async () => {
      const project = await storedProject({ a: '1\n2\n' });
      const store = await project.start();
      const probe = await project.changes({ a: 'log\n1\n2\n', 'probe/b': '' });
      await freeze((stop) => store.temporarily(probe, stop));
      project.crash();
      project.write({ a: 'log\n1\nmine\n' });
      await next(project);
      assert.deepEqual([project.read('a'), project.tree()], ['1\nmine\n', ['a']]);
    });
  }

  it('a temporary edit that cannot be taken back is reported, and tried again', async () => {
    const project = await storedProject({ a: 'a' });
    const store = await project.start();
    await freeze(async (stop) => store.temporarily(await project.changes({ a: 'probe' }), stop));
    project.crash();
    fs.chmodSync(path.join(project.root, 'a'), 0o444);
    await project.run();
    assert.match(noticesOf(project), /could not be cleaned up after: a is read-only/);
    fs.chmodSync(path.join(project.root, 'a'), 0o644);
    await project.run();
    assert.equal(project.read('a'), 'a');
  });

  it('files that a command was rewriting can be got back, but only by force', async () => {
    const project = await storedProject({ a: 'a', b: 'b', released: 'c' });
    const store = await project.start();
    (await store.preserve(await project.changes({ released: '' })))();
    await store.preserve(await project.changes({ a: '', b: '' }));
    project.write({ a: 'half', released: 'changed' });
    project.crash();
    await project.run();
    assert.match(noticesOf(project), new RegExp(`^a changed .* restore ${store.runId} --to 0 --force$`));
    assert.deepEqual((await project.restore(0, { runId: store.runId })).conflicts, ['a']);
    assert.equal(project.read('a'), 'half');
    await project.restore(0, { runId: store.runId, force: true });
    assert.deepEqual(['a', 'b', 'released'].map(project.read), ['a', 'b', 'changed']);
  });
});

describe('a journal', () => {
  it('cut at any byte opens with its whole lines, and can be appended to', async () => {
    const project = await storedProject({ größe: 'a' });
    await project.run({ größe: 'b' });
    const { folder } = await openRun(project.root, project.env, 'last');
    const [whole, lines] = [fs.readFileSync(journalPath(folder)), await readJournal(folder)];
    const extra = { type: 'steered', text: 'more', at: 1 };
    const copy = makeFolder();
    for (let length = 0; length <= whole.length; length++) {
      fs.writeFileSync(journalPath(copy), whole.subarray(0, length));
      const complete = whole.subarray(0, length + 1).filter((byte) => byte === 10).length;
      const survivors = lines.slice(0, Math.max(0, complete - 1));
      assert.deepEqual(await readJournal(copy), survivors);
      const writer = new JournalWriter(copy);
      writer.append(extra);
      writer.close();
      assert.deepEqual(await readJournal(copy), [...survivors, extra]);
    }
  });

  it('may hold events that this release does not know, but not a newer format', async () => {
    const project = await storedProject({ a: 'a' });
    await project.run({ a: 'b' });
    const file = journalPath((await openRun(project.root, project.env, 'last')).folder);
    fs.appendFileSync(file, `{"type":"from-the-future","at":${Date.now()}}\n`);
    assert.equal((await project.restore(0)).checkpoint.number, 2);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"version":1', '"version":2'));
    await assert.rejects(project.restore(1), /newer Fix Until Green/);
    assert.deepEqual(await listRuns(project.root, project.env), []);
  });
});
