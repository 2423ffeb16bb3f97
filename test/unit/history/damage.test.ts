import assert from 'node:assert/strict';
import fs from 'node:fs';
import { journalPath } from '../../../src/history/journal';
import { listRuns, openRun } from '../../../src/history/runs';
import { PATCH, storedProject } from './stored-project';

const ENDING = { type: 'run-finished', outcome: 'green', reason: '', needsReview: [], uncovered: [], diff: [] };

/** After an earlier run, one that changes a, b and c in three checkpoints. `spoil` then rewrites its journal. */
async function spoiled(spoil, { crashes = false } = {}) {
  const project = await storedProject({ a: 'a', b: 'b', c: 'c', earlier: 'old' });
  await project.run({ earlier: 'new' });
  const store = await project.start();
  for (const file of ['a', 'b', 'c']) {
    store.emit({ type: 'steered', text: `Now ${file}` });
    await store.checkpoint(await project.changes({ [file]: file.toUpperCase() }), PATCH);
  }
  if (crashes) project.crash();
  else {
    store.emit(ENDING);
    await store.close();
  }
  const journal = journalPath((await openRun(project.root, project.env, 'last')).folder);
  fs.writeFileSync(journal, spoil(fs.readFileSync(journal, 'utf8')));
  return { ...project, runId: store.runId, files: () => ['a', 'b', 'c'].map(project.read).join('') };
}

describe('a journal that has lost a checkpoint', () => {
  const cases = {
    'its line is cut short': [(text) => text.replace(/("number":2,"sum).*/, '$1'), 'aBc'],
    'its line is still JSON': [(text) => text.replace(/("number":2,.*)"files"/, '$1"fils"'), 'aBc'],
    'its lines are gone': [(text) => text.replace(/.*"number":2\b.*\n/g, ''), 'aBc'],
    'it was the last': [(text) => text.replace(/.*"number":3\b.*\n/g, ''), 'abC'],
    'zeros cover it, after a crash': [(text) => text.replace(/Now c[^]*"number":3/, '\0\0') + '{"ty', 'abC', true],
    'the end is cut off': [(text) => text.slice(0, text.indexOf('Now b')), 'aBC'],
    'the file is empty': [() => '', 'ABC'],
    'the file is noise, after a crash': [() => '\0\x01\n\x02\n', 'ABC', true],
  };
  for (const [name, [spoil, left, crashes]] of Object.entries(cases))
    it(`restores the rest and says so, every time, when ${name}`, async () => {
      const project = await spoiled(spoil, { crashes });
      assert.equal((await listRuns(project.root, project.env))[0].runId, project.runId);
      for (let time = 0; time < 2; time++) {
        const { runId, damage } = await project.restore(0);
        assert.deepEqual([runId, damage?.losesChanges, project.files()], [project.runId, true, left]);
      }
      assert.equal(project.read('earlier'), 'new');
    });

  it('names it, also to whoever asks for it, and never gives its number to a restore', async () => {
    const project = await spoiled((text) => text.replace(/("number":3,"sum).*/, '$1'));
    await assert.rejects(project.restore(3), /is damaged: it has lost the record of checkpoint 3/);
    await assert.rejects(project.restore(0, { paths: ['c'] }), /is damaged/);
    assert.equal((await project.restore(0)).checkpoint.number, 4);
  });
});

describe('a journal with all of its checkpoints', () => {
  const cases = {
    'a spoiled header': [(text) => `#${text}`, false],
    'no header and no start': [(text) => text.replace(/^.*\n.*\n/, '\0\n'), false],
    'a spoiled line of another kind': [(text) => text.replace(/Now b.*/, ''), false],
    'a last line that is torn': [(text) => text.slice(0, -20), undefined],
    'a line that a crash tore': [(text) => `${text}{"type":"checkpoint-taken","che`, undefined, true],
    'a byte-order mark and CRLF': [(text) => `\ufeff${text.replaceAll('\n', '\r\n')}`, undefined],
  };
  for (const [name, [spoil, losesChanges, crashes]] of Object.entries(cases))
    it(`is restored whole with ${name}, which is ${losesChanges === undefined ? 'no damage' : 'mentioned'}`, async () => {
      const project = await spoiled(spoil, { crashes });
      for (let time = 0; time < 2; time++) {
        const { damage } = await project.restore(0);
        assert.deepEqual([damage?.losesChanges, project.files()], [losesChanges, 'abc']);
      }
    });
});
