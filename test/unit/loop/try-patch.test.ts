import assert from 'node:assert/strict';
import path from 'node:path';
import { startRun } from '../../../src/engine/start';
import { loadProject } from '../../../src/config/load';
import { loadSettings } from '../../../src/config/user-settings';
import { RunEnded } from '../../../src/loop/ending';
import { openWorkspace } from '../../../src/workspace/disk';
import { accept, reject } from '../../support/engine';
import { OFFLINE_ENV } from '../../support/environment';
import { PROJECT_ROOT, makeFolder, readText, writeFiles } from '../../support/folders';
import { configFile } from '../../support/shop';
import { change } from './support';

const SOURCE = { edits: 'source' };
const START = 'ok 1 - first\nnot ok 2 - second\n1..2\n';
const FIXED = START.replace('not ok', 'ok');
const FILES = {
  'results.txt': START,
  'test/a.test.js': '// a test\n',
  'check.cjs': `const results = require('fs').readFileSync('results.txt', 'utf8');
    console.log('TAP version 13\\n' + results);
    process.exitCode = Number(results.includes('not ok'));`,
  ...configFile({ checks: [{ name: 'unit', command: 'node check.cjs' }] }),
};
const offer = (after: string, before = START) => ({
  source: 'model',
  summary: 'Try',
  changes: [change('results.txt', before, after)],
});

/** Calls `use` with the real parts of a run whose first checks are done. Gives the types of the events from then on. */
async function withPatcher(use, review?) {
  const root = makeFolder(FILES);
  const env = { ...OFFLINE_ENV, FIX_UNTIL_GREEN_HOME: makeFolder() };
  let [events, failure] = [[]];
  const host = {
    settings: await loadSettings(env, { approval: review ? 'ask' : 'auto' }),
    env,
    installFolder: path.join(PROJECT_ROOT, 'dist'),
    approver: review && { review: async (proposal) => review(proposal, root) },
    loadProject: async () => loadProject(await openWorkspace(root)),
    pins: () => [],
    onEvent: ({ type }) => type === 'output' || events.push(type),
  };
  const { ending } = await startRun({ root, workflow: 'fix' }, host, async (attempt, { findings }) => {
    await attempt.verifier.runFirst(attempt.verifier.checks);
    events = [];
    const tryPatch = (given, rules = SOURCE, how?) => attempt.patcher.tryPatch(given, rules, how);
    await use({ tryPatch, attempt, findings, root, read: () => readText(root, 'results.txt') }).catch(
      (error) => (failure = error),
    );
    return new RunEnded('cancelled', 'Done.');
  }).finished;
  if (failure) throw failure;
  assert.equal(ending.reason, 'Done.');
  return events.slice(0, -1);
}

describe('tryPatch', () => {
  it('guards, asks, takes a checkpoint, writes and verifies, in that order', async () => {
    const unwritten = (proposal, root) => (assert.equal(readText(root, 'results.txt'), START), accept(proposal));
    const events = await withPatcher(async ({ tryPatch, attempt, read }) => {
      const { decision, isUndone } = await tryPatch(offer(FIXED));
      assert.deepEqual([decision, isUndone, read(), attempt.verifier.evidence[0].open], ['accepted', false, FIXED, []]);
    }, unwritten);
    const steps =
      'patch-proposed review-requested patch-decided checkpoint-taken check-started check-finished round-finished';
    assert.deepEqual(events, steps.split(' '));
  });

  it('neither writes nor runs anything for a patch that is refused or rejected', async () => {
    const refused = await withPatcher(async ({ tryPatch, root }) => {
      const tried = await tryPatch({ ...offer(FIXED), changes: [change('test/a.test.js', '// a test\n', null)] });
      assert.deepEqual([tried.decision, readText(root, 'test/a.test.js')], ['refused', '// a test\n']);
    });
    const rejected = await withPatcher(async ({ tryPatch, read }) => {
      const { decision, usersWords } = await tryPatch(offer(FIXED));
      assert.deepEqual([decision, usersWords, read()], ['rejected', 'Too bold.', START]);
    }, reject('Too bold.'));
    for (const events of [refused, rejected])
      assert.ok(!events.includes('checkpoint-taken') && !events.includes('check-started'));
  });

  it('does not write over a save that came during the review', async () => {
    const saveFirst = (proposal, root) => (writeFiles(root, { 'results.txt': 'mine\n' }), accept(proposal));
    await withPatcher(async ({ tryPatch, read }) => {
      assert.deepEqual([(await tryPatch(offer(FIXED))).decision, read()], ['stale', 'mine\n']);
    }, saveFirst);
  });

  it('undoes a patch under which a test disappears, and checks again', async () => {
    await withPatcher(async ({ tryPatch, attempt, findings, read }) => {
      const { isUndone, report } = await tryPatch(offer('ok 1 - first\n1..1\n'));
      assert.deepEqual([isUndone, read(), findings.open], [true, START, []]);
      assert.match(report, /undone/);
      assert.equal(attempt.verifier.evidence[0].open.length, 1);
    });
  });

  it('keeps a patch that still fails, unless it had to pass', async () => {
    const worse = START.replace('ok 1', 'not ok 1');
    await withPatcher(async ({ tryPatch, read }) => {
      assert.deepEqual([(await tryPatch(offer(worse), { ...SOURCE, mustPass: true })).isUndone, read()], [true, START]);
      assert.deepEqual([(await tryPatch(offer(worse))).isUndone, read()], [false, worse]);
    });
  });

  it('never undoes what a command wrote', async () => {
    const fewer = 'ok 1 - first\n1..1\n';
    await withPatcher(async ({ tryPatch, root, read }) => {
      writeFiles(root, { 'results.txt': fewer });
      await assert.rejects(tryPatch({ ...offer(fewer), source: 'action' }, SOURCE, { isWritten: true }), {
        outcome: 'suspect',
      });
      assert.equal(read(), fewer);
    });
  });
});
