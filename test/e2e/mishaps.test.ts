import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject, waitFor } from '../support/cli';
import { commitAll } from '../support/folders';
import { NO_OBJECTION, propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, UNIT, configFile, repair, shop } from '../support/shop';

const FILE = 'src/shipping.js';
const giveUp = useTool('ask_human', { question: 'What now?' });
const withChecks = (...checks) => ({ ...shop, ...configFile({ checks }) });
/** Quicker than a test runner, where the census does not matter. */
const GREP = { name: 'grep', kind: 'lint', command: `grep -q 'BASE_FEE + weight' ${FILE}` };

describe('a model that wanders', () => {
  it('has not stalled if it reads between two replies without a call', async () => {
    const steps = [{ text: 'Hm.' }, useTool('read_file', { path: FILE }), { text: 'I see.' }, repair];
    assertOutcome(await (await openProject(withChecks(GREP), steps)).run(), 'green');
  });

  it('is told when a file is in the way, and cannot delete a file through its link', async () => {
    const project = await openProject({ ...withChecks(GREP), 'src/zones.js': '// zones\n' }, [
      propose('Under a file', replace(`${FILE}/fee.js`, '', '// fee\n')),
      propose('Under a new file', replace('src/fees', '', '// fees\n'), replace('src/fees/base.js', '', '// base\n')),
      propose('Drop the link', { path: 'src/alias.js', delete: true }),
      repair,
    ]);
    fs.symlinkSync('zones.js', path.join(project.root, 'src/alias.js'));
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.deepEqual(result.changedFiles, [FILE]);
    assert.match(project.requests[1].latest, /shipping\.js is a file/);
    assert.match(project.requests[2].latest, /src\/fees is a file/);
    assert.match(project.requests[3].latest, /is a link to src\/zones\.js/);
  });

  it('hears of a "not found" in the script that it edited', async () => {
    const files = { ...withChecks({ ...GREP, command: 'sh tools/check.sh' }), 'tools/check.sh': 'sh src/job.sh\n' };
    const project = await openProject({ ...files, 'src/job.sh': 'false\n' }, [
      propose('Mistype', replace('src/job.sh', 'false', 'ecko done')),
      propose('Correct', replace('src/job.sh', 'ecko', 'echo')),
    ]);
    assertOutcome(await project.run('--allow', 'src/job.sh'), 'green');
    assert.match(project.requests[1].latest, /ecko.*not found/);
  });
});

describe('a user who fixes it first', () => {
  for (const [what, reply] of Object.entries({
    'a patch that no longer applies': repair,
    'no patch': { text: 'Hm.' },
  })) {
    it(`gets green after ${what}, for no further request`, async () => {
      const project = await openProject(shop, [
        () => (project.write({ [FILE]: SHIPPING.replace(BUG, REPAIR) }), reply),
      ]);
      const result = await project.run();
      assertOutcome(result, 'green');
      assert.deepEqual([result.changedFiles, project.requests.length], [[], 1]);
    });
  }
});

describe('the first request', () => {
  it('shows an edit made during the rerun', async () => {
    const project = await openProject(shop, [repair]);
    const marker = path.join(project.home, 'ran');
    const command = `if [ -e ${marker} ]; then ${UNIT.command}; code=$?; echo '// edited late' >> ${FILE}; exit $code; fi; touch ${marker}; ${UNIT.command}`;
    project.write(configFile({ checks: [{ ...UNIT, command }] }));
    await project.run('--approve', 'ask');
    assert.match(project.requests[0].text, /edited late/);
  });

  it('leaves out a failure that the rerun shows to be a flake', async () => {
    const project = await openProject(shop, [repair]);
    const once = `require('node:test')('the tide', () => {
      try { require('node:fs').mkdirSync(${JSON.stringify(path.join(project.home, 'once'))}); } catch { return; }
      throw new Error('Low water');
    });`;
    project.write({ 'test/tide.test.js': once });
    commitAll(project.root);
    assert.equal((await project.run()).flakes.length, 1);
    assert.doesNotMatch(project.requests[0].text, /Low water/);
  });
});

describe('a linter that is configured but not installed', () => {
  it('is named in a warning', async () => {
    const files = { 'package.json': '{ "scripts": { "lint": "true" } }', 'pyproject.toml': '[tool.mypy]\n' };
    const { stderr } = await (await openProject(files, [], { env: { PATH: '' } })).cli('run');
    assert.match(stderr, /mypy is configured but not installed/);
  });
});

describe('a request that ends in an error', () => {
  it('still counts for what it used', async () => {
    const project = await openProject(withChecks(GREP), [{ text: 'No.', stopReason: 'refusal' }]);
    const { outcome, usage } = await project.run();
    assert.deepEqual([outcome, usage.inputTokens, usage.costUsd > 0], ['error', 1000, true]);
  });
});

describe('the evidence', () => {
  it('is taken again when a file changes while the second reader reads', async () => {
    const undoLate = async () => {
      await waitFor('the passing check', () => fs.existsSync(path.join(project.home, 'passed')));
      project.write({ [FILE]: SHIPPING });
      return NO_OBJECTION;
    };
    const project = await openProject(shop, [repair, giveUp], { reader: [undoLate] });
    project.write(configFile({ checks: [{ ...GREP, command: `${GREP.command} && touch ${project.home}/passed` }] }));
    const result = await project.run();
    assertOutcome(result, 'needs-human');
    assert.equal(result.checks[0].status, 'failed');
  });

  it('undoes a cheat that a focused run let by', async () => {
    const lint = { ...GREP, command: `! grep -q '= 120' ${FILE}` };
    const project = await openProject(
      { ...withChecks({ ...UNIT, focus: 'node --test {tests}' }, lint), 'src/helper.js': 'process.exit(0);\n' },
      [
        propose('Load the helper', replace(FILE, 'const BASE_FEE', "require('./helper.js');\nconst BASE_FEE")),
        propose('Please the linter', replace(FILE, '= 120', '= 2 * 60')),
        giveUp,
      ],
    );
    assertOutcome(await project.run(), 'needs-human');
    assert.equal(project.read(FILE), SHIPPING);
    assert.match(project.requests[2].latest, /An earlier patch/);
  });

  it('does not take a test for lost when a file that never runs has one of the same name', async () => {
    const project = await openProject(
      { ...withChecks({ ...UNIT, command: 'node --test' }), 'e2e/copy.js': SHIPPING_TEST },
      [repair],
    );
    assertOutcome(await project.run(), 'green');
  });

  it('names failures under exit 0 in a run that stops short', async () => {
    const project = await openProject(withChecks({ ...UNIT, command: `${UNIT.command} || true` }), [giveUp]);
    assert.deepEqual(
      (await project.run()).findings.map(({ kind, status }) => [kind, status]),
      [['hidden-failure', 'open']],
    );
  });
});

describe('a final check in a narrowed run', () => {
  const final = (command: string) => ({ name: 'slow', kind: 'lint', command, when: 'final' });

  it('may not start to fail', async () => {
    const project = await openProject(withChecks(GREP, final(`grep -qF '${BUG}' ${FILE}`)), [repair, giveUp]);
    assertOutcome(await project.run('--check', 'grep'), 'needs-human');
  });

  it('may go on failing', async () => {
    const project = await openProject(withChecks(UNIT, final(`echo '${FILE}:1:1: Too old'; exit 1`)), [repair]);
    assertOutcome(await project.run('--only', 'test/shipping.test.js'), 'fixed');
    assert.doesNotMatch(project.requests[0].text, /Too old/);
  });
});

describe('a command that misbehaves', () => {
  it('is not left waiting at a prompt with nobody there', async () => {
    const asks = { ...GREP, command: `printf 'Continue? '; read answer; ${GREP.command}` };
    const project = await openProject({ ...withChecks(asks), [FILE]: SHIPPING.replace(BUG, REPAIR) });
    assertOutcome(await project.run(), 'green');
  });

  it('cannot keep the run going with a fix that never settles', async () => {
    const grows = { ...GREP, command: 'wc -l < src/list.txt; exit 1', fix: 'echo more >> src/list.txt' };
    const project = await openProject({ ...withChecks(grows), 'src/list.txt': '' }, [giveUp]);
    assertOutcome(await project.run(), 'needs-human');
    assert.equal(project.read('src/list.txt'), 'more\nmore\n');
  });
});
