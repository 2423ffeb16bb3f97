import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { restoreRun } from '../../src/history/restore';
import { listRuns, openRun } from '../../src/history/runs';
import { openWorkspace } from '../../src/workspace/disk';
import { assertOutcome, openProject } from '../support/cli';
import { makeFolder } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { SHIPPING, configFile, repair, shop } from '../support/shop';

/** Loaded into the CLI. It kills the process just before its nth step that changes the disk for good. */
const KILL_SWITCH = `
const fs = require('node:fs');
let left = Number(process.env.KILL_AT_STEP);
delete process.env.NODE_OPTIONS;
const isStep = { rename: () => true, fsyncSync: () => true, unlink: (file) => fs.existsSync(file) };
for (const [owner, name] of [[fs.promises, 'rename'], [fs.promises, 'unlink'], [fs, 'fsyncSync']]) {
  const original = owner[name];
  owner[name] = (...words) => {
    if (isStep[name](...words) && --left === 0) process.kill(process.pid, 'SIGKILL');
    return original(...words);
  };
}
require('node:module').syncBuiltinESMExports();
`;

/** Every file and folder but git's, with one character for each byte. */
function snapshot(root: string) {
  const entries = fs.readdirSync(root, { recursive: true }).filter((entry) => !/^\.git\b/.test(entry));
  const read = (file: string) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : 'a folder');
  return Object.fromEntries(entries.map((entry) => [entry.replaceAll(path.sep, '/'), read(path.join(root, entry))]));
}

describe('a run that is killed', () => {
  it('at any step is listed, and every checkpoint restores', async function () {
    this.timeout(600_000);
    const files = {
      'state.txt': 'red\r\n',
      'old.txt': 'old\n',
      ...configFile({ checks: [{ name: 'state', kind: 'build', command: 'git grep -q green -- state.txt' }] }),
    };
    const first = propose('Amber', replace('state.txt', 'red', 'amber'), replace('new/file.txt', '', 'new\n'));
    const second = propose('Green', replace('state.txt', 'amber', 'green'), { path: 'old.txt', delete: true });
    const project = await openProject(files, [({ body }) => (body.messages.length === 1 ? first : second)]);
    const atFirst = { ...files, 'state.txt': 'amber\r\n', new: 'a folder', 'new/file.txt': 'new\n' };
    const atSecond = { ...atFirst, 'state.txt': 'green\r\n' };
    delete atSecond['old.txt'];
    const killSwitch = path.join(makeFolder({ 'kill.cjs': KILL_SWITCH }), 'kill.cjs');
    const workspace = await openWorkspace(project.root);
    const checkpointsSeen = new Set();

    for (let step = 1; ; step++) {
      Object.assign(project.env, { NODE_OPTIONS: `--require ${JSON.stringify(killSwitch)}`, KILL_AT_STEP: `${step}` });
      const result = await project.run();
      if (result) {
        assertOutcome(result, 'green');
        break;
      }
      const runs = await listRuns(project.root, project.env);
      assert.deepEqual([runs.length, runs[0].outcome], [step, null]);
      const taken = (await openRun(project.root, project.env, 'last')).state.checkpoints.length;
      checkpointsSeen.add(taken);
      for (const to of [...[1, 2].slice(0, taken).reverse(), 0]) {
        await restoreRun(workspace, project.env, { runId: 'last', to });
        assert.deepEqual(snapshot(project.root), [files, atFirst, atSecond][to], `step ${step}, checkpoint ${to}`);
      }
    }
    assert.deepEqual([...checkpointsSeen], [0, 1, 2]);
  });

  it('while it waits for the model is restored from the command line, and frees the workspace', async () => {
    const wrong = propose('Lower the rate', replace('src/shipping.js', 'RATE = 120', 'RATE = 100'));
    let rival;
    const killWhenAsked = async () => {
      rival = await project.run();
      running.child.kill('SIGKILL');
    };
    const project = await openProject(shop, [wrong, killWhenAsked, repair]);
    const running = project.start('run', '--approve', 'auto');
    await running.ended;
    assertOutcome(rival, 'error');
    assert.match(rival.reason, /Another run is in progress/);
    assert.match(project.read('src/shipping.js'), /RATE = 100/);

    assert.equal((await project.cli('restore', 'last', '--to', '0')).code, 0);
    assert.equal(project.read('src/shipping.js'), SHIPPING);
    assertOutcome(await project.run(), 'green');
  });
});
