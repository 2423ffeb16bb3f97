import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { shelfOf } from '../../../src/history/home';
import { deleteRun, listRuns, openRun } from '../../../src/history/runs';
import { RunStore } from '../../../src/history/store';
import { openWorkspace } from '../../../src/workspace/disk';
import { StaleFileError } from '../../../src/workspace/workspace';
import { makeFolder } from '../../support/folders';
import { PATCH, storedProject } from './stored-project';

const DAY_MS = 24 * 60 * 60 * 1000;

describe('the store of a run', () => {
  let project;
  const runIds = async () => (await listRuns(project.root, project.env)).map(({ runId }) => runId);
  const last = () => openRun(project.root, project.env, 'last');
  beforeEach(async () => (project = await storedProject({ a: '1\n2\n' })));
  afterEach(() => mock.reset());

  it('journals durable events at once, and only passes on live ones', async () => {
    const store = await project.start();
    store.emit({ type: 'output', execution: 1, data: 'noise' });
    await store.checkpoint(await project.changes({ a: 'x', b: 'new' }), PATCH);
    const live = await last();
    assert.deepEqual(
      project.events.map(({ type }) => type),
      ['run-started', 'output', 'checkpoint-taken'],
    );
    assert.deepEqual(live.events, project.events.toSpliced(1, 1));
    assert.deepEqual(live.state, store.state);
    const versions = await Promise.all([live.fileAt('a', 0), live.fileAt('a', 1), live.fileAt('b', 0)]);
    assert.deepEqual(versions.map(String), ['1\n2\n', 'x', 'null']);
    await store.close();
  });

  it('is private to the user', async () => {
    const store = await project.start();
    await store.checkpoint(await project.changes({ a: 'x' }), PATCH);
    await store.preserve(await project.changes({ a: 'y' }));
    store.openLog(1).close();
    const home = project.env.FIX_UNTIL_GREEN_HOME;
    for (const entry of ['', ...fs.readdirSync(home, { recursive: true })]) {
      assert.equal(fs.statSync(path.join(home, entry)).mode & 0o077, 0, entry);
    }
    await store.close();
  });

  it('uses no number for a stale patch, and never reuses that of a failed write', async () => {
    const store = await project.start();
    await assert.rejects(
      store.checkpoint([{ path: 'a', before: null, after: Buffer.from('x') }], PATCH),
      StaleFileError,
    );
    assert.equal((await store.checkpoint(await project.changes({ a: 'x' }), PATCH)).number, 1);
    await assert.rejects(store.checkpoint(await project.changes({ 'a/under': 'x' }), PATCH), /in the way/);
    await store.close();
    assert.equal((await project.restore(0)).checkpoint.number, 3);
    await project.restore(2);
    assert.equal(project.read('a'), 'x');
  });

  it('writes no file when the earlier bytes cannot be stored', async () => {
    const store = await project.start();
    fs.writeFileSync(path.join((await last()).folder, 'content'), '');
    await assert.rejects(store.checkpoint(await project.changes({ a: 'x' }), PATCH), /Runs cannot be stored/);
    assert.equal(project.read('a'), '1\n2\n');
    await store.close();
  });

  it('takes in files that a command wrote, and their new folders', async () => {
    const store = await project.start();
    const changes = await project.changes({ a: 'formatted', 'generated/b': 'b' });
    project.write({ a: 'formatted', 'generated/b': 'b' });
    await store.checkpoint(changes, PATCH, { alreadyWritten: true });
    await store.close();
    await project.restore(0);
    assert.deepEqual([project.read('a'), project.tree()], ['1\n2\n', ['a']]);
  });

  it('reverts a temporary edit when the work fails, and warns of lines that the user took over', async () => {
    const store = await project.start();
    const failing = store.temporarily(await project.changes({ a: 'log\n1\n2\nlog\n' }), async () => {
      project.write({ a: project.read('a').replace('log', 'mine') });
      throw new Error('stopped');
    });
    await assert.rejects(failing, /stopped/);
    assert.equal(project.read('a'), 'mine\n1\n2\n');
    assert.match(project.events.at(-1).text, /temporary edit were changed in a/);
    assert.deepEqual(store.state.checkpoints, []);
    await store.close();
  });

  it('keeps the head and the tail of a huge log', async () => {
    const store = await project.start();
    const log = store.openLog(1);
    for (const text of ['first\n', ...Array(200).fill('x'.repeat(65_536)), 'last\n']) log.write(text);
    log.close();
    await store.close();
    const text = fs.readFileSync((await last()).logPath(1), 'utf8');
    assert.ok(text.startsWith('first\n') && text.endsWith('last\n') && text.length < 5.1 * 1024 * 1024);
    assert.ok(text.includes(`[${200 * 65_536 + 11 - 5 * 1024 * 1024} characters left out]`));
  });

  it('makes the latest run "last", even if the clock went back or a later one never started', async () => {
    const first = await project.run();
    mock.method(Date, 'now', () => 1000);
    const second = await project.run();
    await (await RunStore.create(project.workspace, project.env, () => {})).close();
    assert.deepEqual(await runIds(), [second, first]);
    assert.equal((await last()).runId, second);
    assert.deepEqual(await listRuns(makeFolder(), project.env), []);
  });

  it('deletes a finished run with all that it stored, but not a live one', async () => {
    const finished = await project.run({ a: 'x' });
    const { folder } = await last();
    const store = await project.start();
    await assert.rejects(deleteRun(project.root, project.env, store.runId), /in progress/);
    await deleteRun(project.root, project.env, finished);
    assert.deepEqual([fs.existsSync(folder), await runIds()], [false, [store.runId]]);
    await store.close();
  });

  it('keeps at most 100 runs, and after 30 days only the latest 10', async () => {
    const made = [];
    for (let count = 0; count < 102; count++) made.unshift(await project.run());
    assert.deepEqual(await runIds(), made.slice(0, 100));
    const later = Date.now() + 31 * DAY_MS;
    mock.method(Date, 'now', () => later);
    made.unshift(await project.run());
    assert.deepEqual(await runIds(), made.slice(0, 11));
  });

  it('lets no run that changed nothing push out one with checkpoints or copies, by number or by age', async () => {
    const kept = [await project.run({ a: 'x' }), await project.run()];
    fs.mkdirSync(path.join((await last()).folder, 'copies'));
    const probing = await project.start();
    await probing.temporarily(await project.changes({ a: 'log' }), async () => {});
    await probing.close();
    const idle = await project.run();
    const { folder } = await last();
    for (let count = 1; count <= 100; count++)
      fs.cpSync(folder, folder.replace(/-\d{6}-\d{3}$/, `-235959-${500 + count}`), { recursive: true });
    for (const [days, total] of [
      [0, 102],
      [32, 13],
    ]) {
      const now = Date.now() + days * DAY_MS;
      mock.method(Date, 'now', () => now);
      await project.run();
      const left = await runIds();
      assert.deepEqual([left.length, left.slice(-2)], [total, kept.toReversed()]);
      assert.ok(!left.includes(probing.runId) && !left.includes(idle));
    }
  });

  it('drops the runs of a workspace that was not used for 180 days', async () => {
    await project.run();
    const elsewhere = await openWorkspace(makeFolder());
    const lock = path.join(await shelfOf(project.root, project.env), 'lock');
    for (const [days, left] of [
      [179, 1],
      [181, 0],
    ]) {
      fs.utimesSync(lock, new Date(), new Date(Date.now() - days * DAY_MS));
      await (await RunStore.create(elsewhere, project.env, () => {})).close();
      assert.equal((await runIds()).length, left);
    }
  });

  it('names a home that cannot be used', async () => {
    const env = { FIX_UNTIL_GREEN_HOME: path.join(project.root, 'a') };
    await assert.rejects(
      RunStore.create(project.workspace, env, () => {}),
      /set FIX_UNTIL_GREEN_HOME/,
    );
  });
});
