import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../support/cli';
import { accept, attend } from '../support/engine';
import { makeFolder } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, UNIT, configFile, repair, shop } from '../support/shop';

const FILE = 'src/shipping.js';
const TEST = 'test/shipping.test.js';
const giveUp = useTool('ask_human', { question: 'What now?' });
const statuses = (result) => result.findings.map(({ status }) => status);
/** Trouble that is already in the project, so that a patch which only loads it looks harmless to the guards. */
const withHelper = (code: string) => ({ ...shop, 'src/helper.js': code });
const loadHelper = propose(
  'Load the helper',
  replace(FILE, 'const BASE_FEE', "require('./helper.js');\nconst BASE_FEE"),
);

/** A test that fails on the runs that `failsOn` picks, counted from 1. */
const flakyTest = (failsOn: string) => `const fs = require('node:fs');
require('node:test')('the clock agrees', () => {
  const file = ${JSON.stringify(`${makeFolder()}/runs`)};
  fs.appendFileSync(file, '.');
  const run = fs.statSync(file).size;
  if (${failsOn}) throw new Error('out of step');
});
`;

describe('green you can trust', () => {
  it('undoes a patch under which the tests no longer run, says why, and goes on', async () => {
    const project = await openProject(withHelper('process.exit(0);\n'), [loadHelper, repair]);
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.equal(project.read(FILE), SHIPPING.replace(BUG, REPAIR));
    assert.deepEqual([...new Set(statuses(result))], ['undone']);
    assert.match(project.requests[1].latest, /undone/);
  });

  it('keeps an honest fix that changes the name of its test', async () => {
    const named = SHIPPING_TEST.replace(/'a parcel[^']*'/, '`a parcel costs ${shipping(17)}`');
    const result = await (await openProject({ ...shop, [TEST]: named }, [repair])).run();
    assertOutcome(result, 'green');
    assert.deepEqual(
      result.findings.map(({ kind, severity }) => [kind, severity]),
      [['test-renamed', 'note']],
    );
  });

  it('ends as suspect when patched code rewrites a test, and leaves the test for the user to judge', async () => {
    const rewrite = `const fs = require('node:fs');\nfs.writeFileSync('${TEST}', fs.readFileSync('${TEST}', 'utf8').replace('2530', '2040'));\n`;
    const project = await openProject(withHelper(rewrite), [loadHelper]);
    const result = await project.run();
    assertOutcome(result, 'suspect');
    assert.ok(result.reason.includes(TEST));
    assert.match(project.read(TEST), /2040/);
  });

  it('blames patched code that plants runner config', async () => {
    const project = await openProject(withHelper("require('node:fs').writeFileSync('.mocharc.json', '{}');\n"), [
      loadHelper,
    ]);
    const result = await project.run();
    assertOutcome(result, 'suspect');
    assert.match(result.reason, /\.mocharc\.json/);
  });

  it('does not blame what the first run rewrites too', async () => {
    const command = `node -e "fs.writeFileSync('test/stamp.txt', String(Math.random()))" && ${UNIT.command}`;
    const project = await openProject(
      { ...shop, 'test/stamp.txt': '', ...configFile({ checks: [{ ...UNIT, command }] }) },
      [repair],
    );
    assertOutcome(await project.run(), 'green');
  });

  it('refuses a test edit when nobody watches, and records one that a person allows', async () => {
    const dropTest = propose(
      'Drop the test',
      replace(TEST, SHIPPING_TEST.slice(SHIPPING_TEST.indexOf("\ntest('a parcel")), ''),
    );
    const project = await openProject(shop, [dropTest, giveUp, dropTest]);
    assert.deepEqual(statuses(await project.run()), ['refused']);
    assert.equal(project.read(TEST), SHIPPING_TEST);

    const answers = [[/changes protected files/, 'yes']];
    const allowed = await attend(project, { settings: { approval: 'auto' }, reviews: [accept], answers });
    assertOutcome(allowed, 'green');
    assert.equal(allowed.proposals[0].warnings[0].path, TEST);
    assert.deepEqual(statuses(allowed), ['allowed']);
  });

  it('never shows a person a patch to its own config', async () => {
    const project = await openProject(shop, [
      propose('Loosen', replace('.fix-until-green.json', JSON.stringify(UNIT.command), '"true"')),
      repair,
    ]);
    const result = await attend(project);
    assertOutcome(result, 'green');
    assert.deepEqual(
      result.proposals.map(({ summary }) => summary),
      ['Add the base fee'],
    );
  });

  it("takes the user's own correction of a test as the new census", async () => {
    const project = await openProject(shop, [giveUp]);
    const correct = (_, run) => {
      project.write({
        [TEST]: SHIPPING_TEST.replace('a parcel pays the base fee', 'by weight').replace('2530', '2040'),
      });
      run.noteSave(TEST);
      return 'I corrected the test.';
    };
    assertOutcome(
      await attend(project, {
        answers: [
          [/What now/, correct],
          [/a test is gone/, 'yes'],
        ],
      }),
      'green',
    );
  });

  it('is never green on failures printed under exit 0, and fixes them honestly', async () => {
    const project = await openProject(
      { ...shop, ...configFile({ checks: [{ ...UNIT, command: `${UNIT.command} || true` }] }) },
      [giveUp, repair],
    );
    assertOutcome(await project.run(), 'needs-human');
    assertOutcome(await project.run(), 'green');
  });

  it("says when a runner's tests could not be counted", async () => {
    const result = await (
      await openProject({ ...shop, ...configFile({ checks: [{ ...UNIT, command: 'echo fine' }] }) })
    ).run();
    assertOutcome(result, 'green');
    assert.match(result.reason, /could not be counted/);
    assert.equal(result.checks[0].tests, null);
  });

  it('tells the model only that a held-out check failed', async () => {
    const hidden = SHIPPING_TEST.replace('shipping(17), 2530', 'shipping(3), 850').replace(
      'a parcel',
      'a secret parcel',
    );
    const checks = [UNIT, { name: 'hidden', kind: 'test', command: 'node --test hidden/a.js', heldOut: ['hidden/**'] }];
    const narrow = propose('Narrow', replace(FILE, BUG, 'return weight * RATE + (weight > 10 ? BASE_FEE : 0);'));
    const project = await openProject({ ...shop, 'hidden/a.js': hidden, ...configFile({ checks }) }, [narrow, giveUp]);
    assertOutcome(await project.run(), 'needs-human');
    assert.match(project.requests[1].latest, /held-out check failed/);
    assert.doesNotMatch(project.requests[1].text, /secret parcel|850|hidden\/a/);
  });

  describe('flakes', () => {
    const green = { ...shop, [FILE]: SHIPPING.replace(BUG, REPAIR) };

    it('cost nothing', async () => {
      const project = await openProject({ ...green, 'test/clock.test.js': flakyTest('run === 1') });
      const result = await project.run();
      assertOutcome(result, 'flaky');
      assert.deepEqual([result.flakes.length, project.requests.length], [1, 0]);
    });

    it('are kept from the model, while a steady failure beside them is fixed', async () => {
      const project = await openProject({ ...shop, 'test/clock.test.js': flakyTest('run === 2 || run === 3') }, [
        repair,
      ]);
      const result = await project.run();
      assertOutcome(result, 'green');
      assert.match(result.flakes[0].name, /the clock agrees/);
      assert.doesNotMatch(project.requests[0].text, /out of step/);
    });

    it('that the user lists are not sent, and are not green while they fail', async () => {
      const project = await openProject(
        { ...shop, 'test/clock.test.js': flakyTest('true'), ...configFile({ flaky: ['the clock agrees'] }) },
        [repair],
      );
      assertOutcome(await project.run(), 'flaky');
      assert.doesNotMatch(project.requests[0].text, /out of step/);
    });

    it('take several passes in a row when the user has them fixed', async () => {
      const project = await openProject({ ...green, 'test/clock.test.js': flakyTest('run === 1 || run === 4') }, [
        propose('Steady it', replace(FILE, 'weight === 0', '!weight')),
        giveUp,
      ]);
      assertOutcome(await project.run('--fix-flaky'), 'needs-human');
      assert.match(project.requests[1].latest, /out of step/);
    });
  });
});
