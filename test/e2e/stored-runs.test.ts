import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shelfOf } from '../../src/history/home';
import { assertOutcome, openProject } from '../support/cli';
import { PROJECT_ROOT, readText } from '../support/folders';

/** The project as a fixture's run left it, with that run in its store. */
async function withStoredRun(name: string) {
  const fixture = path.join(PROJECT_ROOT, 'test/fixtures', name);
  const project = await openProject({}, [], { git: false });
  const shelf = await shelfOf(project.root, project.env);
  fs.cpSync(path.join(fixture, 'after'), project.root, { recursive: true });
  fs.cpSync(path.join(fixture, 'runs'), shelf, { recursive: true });
  const [runId] = fs.readdirSync(shelf);
  const assertFiles = (state: string) => assert.deepEqual(filesIn(project.root), filesIn(path.join(fixture, state)));
  return { ...project, runId, journal: path.join(shelf, runId, 'journal.jsonl'), assertFiles };
}

function filesIn(folder: string) {
  const files = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile());
  return Object.fromEntries(files.map((file) => [file, readText(folder, file)]));
}

describe('a run that release 0.1.0 stored', () => {
  const fixtures = {
    'format-1': { outcome: 'green', last: 2, shows: ['Round to whole cents'] },
    'release-0.1.0/traced': { outcome: 'green', last: 1, shows: ['Add the fee', 'fix_until_green_trace'] },
    'release-0.1.0/postage': {
      outcome: 'suspect',
      last: 4,
      shows: ['automatic fixes of lint', 'console.log({ kilos })', 'A check rewrote test/rates.txt', 'Undo a patch'],
    },
  };
  for (const [name, { outcome, last, shows }] of Object.entries(fixtures))
    it(`is listed, shown in every form and restored: ${name}`, async () => {
      const { cli, runId, journal, assertFiles } = await withStoredRun(name);
      assert.match((await cli('history')).stdout, new RegExp(`${runId}.*${outcome}`, 'i'));

      const shown = await cli('show', runId);
      assert.deepEqual([shown.code, shown.stderr], [0, '']);
      for (const text of shows) assert.ok(shown.stdout.includes(text), text);
      const { json } = await cli('show', runId, '--json');
      assertOutcome(json, outcome);
      const stored = fs
        .readFileSync(journal, 'utf8')
        .trim()
        .split('\n')
        .slice(1)
        .map((line) => JSON.parse(line));
      assert.deepEqual(
        json.events,
        stored.filter(({ type }) => !type.startsWith('store:')),
      );
      assert.equal(json.checkpoints.length, last);
      const report = (await cli('show', runId, '--report')).stdout;
      assert.match(report.split('\n')[0], new RegExp(outcome, 'i'));
      assert.ok(report.includes(json.changedFiles[0]));

      for (const [to, state] of [
        [0, 'before'],
        [last, 'after'],
      ]) {
        assertOutcome((await cli('restore', runId, '--to', `${to}`, '--json')).json, 'restored');
        assertFiles(state);
      }
    });

  it('gives back what a check rewrote and the tool undid', async () => {
    const { cli, read } = await withStoredRun('release-0.1.0/postage');
    assert.equal((await cli('restore', 'last', '--to', '3')).code, 0);
    assert.equal(read('test/rates.txt'), '120');
    assert.match(read('src/postage.cjs'), /onMeasure/);
  });
});

describe('a run whose journal has lost a checkpoint', () => {
  it('says so when it is shown, and is not called restored', async () => {
    const { cli, journal } = await withStoredRun('release-0.1.0/traced');
    fs.writeFileSync(journal, fs.readFileSync(journal, 'utf8').replace(/(?<="checkpoint-taken").*/, ''));
    const DAMAGED = /is damaged: it has lost the record of checkpoint 1/;
    assert.match((await cli('show', 'last')).stderr, DAMAGED);
    assert.match((await cli('show', 'last', '--json')).json.damage, DAMAGED);
    const { code, json } = await cli('restore', 'last', '--to', '0', '--json');
    assert.deepEqual([code, json.outcome], [1, 'incomplete']);
    assert.match(json.reason, DAMAGED);
  });
});
