// Whatever the user does, and whenever: a green is true of the final files, and nothing that they wrote is lost.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { restoreRun } from '../../src/history/restore';
import { openWorkspace } from '../../src/workspace/disk';
import { assertOutcome, openProject } from '../support/cli';
import { PAUSE, attend } from '../support/engine';
import { allTextIn, git } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { configFile } from '../support/shop';

const SEED = 20_260_914;
const PASSES = {
  unit: 'grep -q green src/state.js && ! grep -q broken src/other.js',
  lint: "! grep -Hn var src/style.js | sed 's/:var.*/:1: No var/' | grep .",
};
const FILES = {
  'src/state.js': 'red\n\n\n',
  'src/style.js': 'var\n\n\n',
  'src/other.js': '\n',
  'test/data.txt': '\n',
  ...configFile({
    checks: [
      { name: 'unit', command: `${PASSES.unit}; code=$?; ${PAUSE}; exit $code` },
      { name: 'lint', kind: 'lint', command: `${PAUSE}; ${PASSES.lint}`, fix: `sed -i s/var/let/ {files}; ${PAUSE}` },
    ],
    afterEdit: `sed -i s/green$/green!/ {files}; ${PAUSE}`,
  }),
};
/** The file that each of these commands may take for its own work. */
const REWRITES = { 'lint (fix)': 'src/style.js', afterEdit: 'src/state.js' };
const SAVES = ['src/state.js', 'src/style.js', 'src/other.js', 'test/data.txt', 'notes/new.txt'];
const ACTIONS = [...SAVES, 'break', 'stash', 'switch', 'stop'];

/** `plan` gives the action for some of the run's steps, which are its events and the pauses in its commands. */
async function disturbedRun(plan: Map<number, string>, isAttended: boolean) {
  const project = await openProject(FILES, [
    () =>
      project.read('src/state.js').includes('red')
        ? propose('Go green', replace('src/state.js', 'red', 'green'))
        : useTool('ask_human', { question: 'What now?' }),
  ]);
  const { root } = project;
  const written = [];
  let [steps, command, frozen] = [0];

  function act(action: string, run) {
    const save = (file: string, text: string) => {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      fs.appendFileSync(path.join(root, file), `${text}\n`);
      written.push({ file, text, mayBeInStore: REWRITES[command] === file });
    };
    if (action === 'stop') run.stop();
    else if (action === 'stash') git(root, 'stash');
    else if (action === 'switch') git(root, 'switch', '-c', `other-${steps}`);
    else if (action === 'break') save('src/other.js', `broken-${steps}.`);
    else save(action, `mine-${steps}.`);
    if (frozen || action === 'switch') frozen = allTextIn(path.join(root, 'src'));
  }

  const result = await attend(project, {
    settings: { approval: isAttended ? 'ask' : 'auto' },
    host: isAttended ? {} : { approver: undefined },
    answers: [
      [/Whose change/, 'mine'],
      [/./, (_, run) => (run.stop(), 'no')],
    ],
    onEvent(event, run) {
      const isPause = event.type === 'output' && event.data.includes('paused');
      if (!isPause && ['output', 'model-delta', 'run-finished'].includes(event.type)) return;
      if (event.type === 'command-started') command = event.name;
      // A command that was already under way may still write.
      if (frozen && (isPause || event.type === 'command-finished')) frozen = allTextIn(path.join(root, 'src'));
      const action = plan.get(++steps);
      // Until the first check, the run has not taken note of the branch.
      const isTooSoon = event.type === 'run-started' && action === 'switch';
      // The reader's events come at any time, even between the last look at a file and its rename.
      const isTooLate = fs.readdirSync(path.join(root, 'src')).some((name) => name.endsWith('.tmp'));
      if (action && !isTooSoon && !isTooLate) act(action, run);
      if (event.type === 'command-finished') command = undefined;
      if (isPause) run.write('\n');
    },
  });

  assert.notEqual(result.outcome, 'error', result.reason);
  if (result.outcome === 'green') {
    for (const line of Object.values(PASSES))
      assert.equal(spawnSync('sh', ['-c', line], { cwd: root }).status, 0, `green, but this fails: ${line}`);
  }
  if (frozen) {
    assertOutcome(result, 'needs-human');
    assert.equal(allTextIn(path.join(root, 'src')), frozen, 'files were written after the switch');
  }
  const assertNothingLost = (when: string) => {
    const stashed = git(root, 'stash', 'list', '--patch');
    for (const { file, text, mayBeInStore } of written) {
      const places = [project.read(file), stashed, mayBeInStore ? allTextIn(project.home) : ''];
      assert.ok(
        places.some((place) => place.includes(text)),
        `${text} in ${file} was lost ${when}`,
      );
    }
  };
  assertNothingLost('in the run');
  await restoreRun(await openWorkspace(root), project.env, { runId: 'last', to: 0 });
  assertNothingLost('in the restore');
  return { steps, outcome: result.outcome };
}

describe('a run that the user disturbs', () => {
  for (const isAttended of [false, true]) {
    it(`at any step, ${isAttended ? 'while approving each patch' : 'under automatic approval'}`, async function () {
      this.timeout(600_000);
      const calm = await disturbedRun(new Map(), isAttended);
      assertOutcome(calm, 'green');
      const action = fc.constantFrom(...ACTIONS);
      const later = fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), action), { maxLength: 2 });
      const numRuns = calm.steps * Number(process.env.RUNS_A_STEP ?? 1);
      const outcomes = new Set();
      for (const [index, [first, more]] of fc
        .sample(fc.tuple(action, later), { seed: SEED + Number(isAttended), numRuns })
        .entries()) {
        const step = (index % calm.steps) + 1;
        const plan = new Map([[step, first], ...more.map(([after, next]) => [step + after, next])]);
        const { outcome } = await disturbedRun(plan, isAttended).catch((error) => {
          throw new Error(`${error.message}, with the plan ${JSON.stringify([...plan])}`, { cause: error });
        });
        outcomes.add(outcome);
      }
      for (const outcome of ['green', 'needs-human', 'cancelled'])
        assert.ok(outcomes.has(outcome), `no run was ${outcome}`);
    });
  }
});
