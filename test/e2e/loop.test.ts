import assert from 'node:assert/strict';
import { applyHunks } from '../../src/patch/hunks';
import { assertOutcome, openProject } from '../support/cli';
import { accept, attend, reject } from '../support/engine';
import { git } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop, tryRate } from '../support/shop';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const dead = (name: string) =>
  propose(`Add ${name}`, replace(FILE, 'module.exports', `const ${name} = 1;\nmodule.exports`));

describe('the loop', () => {
  it('fixes a simple bug in one request, and lists, replays, restores and deletes the run', async () => {
    const project = await openProject(shop, [repair]);
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.equal(project.requests.length, 1);
    assert.equal(project.read(FILE), REPAIRED);
    assert.deepEqual(result.checks, [
      { name: 'unit', status: 'passed', exitCode: 0, tests: { passed: 2, failed: 0, skipped: 0 } },
    ]);
    assert.deepEqual(result.checkpoints, [{ number: 1, summary: 'Add the base fee' }]);

    const { json: history } = await project.cli('history', '--json');
    assert.deepEqual([history.runs[0].runId, history.summary.successRate], [result.runId, 1]);
    const { stdout: replay } = await project.cli('show', result.runId);
    for (const part of ['Never weaken a check', UNIT.command, `+  ${REPAIR}`, 'accepted by the tool'])
      assert.ok(replay.includes(part), part);
    assert.equal((await project.cli('restore', 'last', '--to', '0')).code, 0);
    assert.equal(project.read(FILE), SHIPPING);
    await project.cli('delete', 'last');
    assert.deepEqual((await project.cli('history', '--json')).json.runs, []);
  });

  it('needs no key for a green project, and names the key for a red one', async () => {
    const project = await openProject({ ...shop, [FILE]: REPAIRED }, [], { env: { ANTHROPIC_API_KEY: undefined } });
    assertOutcome(await project.run(), 'green');
    project.write({ [FILE]: SHIPPING });
    const { json, code } = await project.cli('run', '--json');
    assert.deepEqual([json.outcome, code], ['error', 2]);
    assert.match(json.reason, /ANTHROPIC_API_KEY/);
  });

  it('answers bad usage with one JSON object that names the cause', async () => {
    const project = await openProject(shop);
    const mistakes = [
      [['--max-cost', 'lots'], /--max-cost/],
      [['--check', 'nope'], /"nope".*unit/],
      [['--workflow', 'feature'], /goal/],
      [['--pin', 'missing.md'], /missing\.md/],
      [['--cwd', 'nowhere'], /nowhere/],
    ];
    for (const [words, cause] of mistakes) {
      const { json, code } = await project.cli('run', '--json', ...words);
      assert.deepEqual([json.outcome, code], ['error', 2]);
      assert.match(json.reason, cause);
    }
  });

  it('writes nothing when nobody is there to approve', async () => {
    const project = await openProject(shop, [repair]);
    assertOutcome((await project.cli('run', '--json')).json, 'needs-human');
    assert.equal(git(project.root, 'status', '--porcelain'), '');
  });

  it('tells the model why a patch was rejected, and exactly what was applied of another', async () => {
    const both = propose('Two changes', replace(FILE, 'RATE = 120;', 'RATE = 121;'), replace(FILE, BUG, REPAIR));
    const project = await openProject(shop, [dead('spare'), both, repair, { text: 'Nothing to note.' }]);
    const firstHunkOnly = ({ changes }) => ({ accepted: [applyHunks(changes[0], [0])], reason: 'Not the fee.' });
    const result = await attend(project, {
      reviews: [reject('No dead code.'), firstHunkOnly, accept],
      request: { budget: { iterations: 2 } },
      answers: [[/cap of 2 iterations/, 'no']],
    });
    assertOutcome(result, 'over-budget');
    assert.match(project.requests[1].latest, /rejected[^]*No dead code\./);
    assert.equal(project.read(FILE), SHIPPING.replace('120', '121'));
    assert.deepEqual(
      result.events.filter(({ type }) => type === 'patch-decided').map(({ decision }) => decision),
      ['rejected', 'partial'],
    );
  });

  it('sends a patch back when the file changed during its review, and keeps the typing', async () => {
    const project = await openProject(shop, [repair]);
    const typeThenAccept = (proposal) => (project.write({ [FILE]: `${SHIPPING}// mine\n` }), accept(proposal));
    assertOutcome(await attend(project, { reviews: [typeThenAccept, accept] }), 'green');
    assert.match(project.requests[1].latest, /changed after the patch was made/);
    assert.equal(project.read(FILE), `${REPAIRED}// mine\n`);
  });

  it('goes on past a cap when the user says so, and passes on their steering', async () => {
    const project = await openProject(shop, [
      tryRate(120, 130),
      propose('Fix', replace(FILE, '130', '120'), replace(FILE, BUG, REPAIR)),
    ]);
    const goOn = (_, run) => (run.steer('Look at the fee.'), 'yes');
    const result = await attend(project, {
      settings: { approval: 'auto' },
      request: { budget: { iterations: 1 } },
      answers: [[/cap of 1 iteration/, goOn]],
    });
    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /Look at the fee\./);
    assert.match(project.requests[1].latest, /2210/);
  });

  it('ends at the time cap while the model is silent', async () => {
    const project = await openProject(shop, [() => new Promise(() => {})]);
    const result = await project.run('--max-minutes', '0.03');
    assertOutcome(result, 'over-budget');
    assert.match(result.reason, /--max-minutes/);
  });

  it('stalls on the same failure, after a change of approach and a tester have been tried', async () => {
    const diagnosis = useTool('submit_review', {
      findings: [{ path: FILE, severity: 'note', message: 'BASE_FEE is never added.' }],
    });
    const project = await openProject(shop, [dead('a'), dead('b'), diagnosis, dead('c')]);
    const result = await project.run();
    assertOutcome(result, 'stalled');
    assert.match(result.reason, /"Add a", "Add b", "Add c"/);
    assert.match(project.requests[1].latest, /Change your approach/);
    assert.ok(!project.requests[2].body.tools.some(({ name }) => name === 'propose_patch'), 'the tester can edit');
    assert.match(project.requests[3].latest, /BASE_FEE is never added/);
  });

  it('takes a change of comments for a state already tried, flags a regression, and offers the best checkpoint', async () => {
    const breakMore = propose('Charge for nothing', replace(FILE, 'return 0;', 'return 1;'));
    const project = await openProject(shop, [
      breakMore,
      propose('Comment', replace(FILE, 'return 1;', 'return 1; // so')),
    ]);
    const result = await project.run();
    assertOutcome(result, 'stalled');
    assert.match(project.requests[1].latest, /Regression: "nothing ships for free"/);
    assert.deepEqual([result.iterations, result.bestCheckpoint], [2, 0]);
  });

  it('shrinks a conversation that outgrows the context, keeping the goal and the pins', async () => {
    const tooLong = (_, response) => {
      response.writeHead(400, { 'content-type': 'application/json' });
      response.end(
        JSON.stringify({
          type: 'error',
          error: { type: 'invalid_request_error', message: 'prompt is too long: 250000 tokens > 200000 maximum' },
        }),
      );
    };
    const files = { ...shop, 'fees.md': 'The pinned tariff.\n', 'bulk.txt': 'Read once and dropped.\n' };
    const project = await openProject(files, [useTool('read_file', { path: 'bulk.txt' }), tooLong, repair]);
    assertOutcome(await project.run('--goal', 'Mind the tariff', '--pin', 'fees.md'), 'green');
    const { text, body } = project.requests[2];
    assert.equal(body.messages.length, 1);
    for (const part of ['Mind the tariff', 'The pinned tariff.', '2530']) assert.ok(text.includes(part), part);
    assert.ok(!text.includes('Read once and dropped.'));
  });

  it('tells a model whose reads keep failing to get on with the patch', async () => {
    const [missing, found] = ['gone.js', FILE].map((path) => useTool('read_file', { path }));
    const project = await openProject(shop, [missing, missing, found, missing, missing, missing, repair]);
    assertOutcome(await project.run(), 'green');
    assert.deepEqual(
      project.requests.map(({ latest }) => /reads found nothing.*call propose_patch/.test(latest)),
      [false, false, false, false, false, false, true],
    );
  });

  it('drops the leftovers of failed attempts without a request, in a checkpoint of their own', async () => {
    const project = await openProject(shop, [dead('spare'), repair]);
    const result = await project.run('--minimize');
    assertOutcome(result, 'green');
    assert.deepEqual([project.requests.length, project.read(FILE)], [2, REPAIRED]);
    await project.cli('restore', 'last', '--to', '2');
    assert.match(project.read(FILE), /spare/);
  });

  it('neither claims nor drops what the user typed between two patches', async () => {
    const typeThenRepair = () => (project.write({ [FILE]: `// mine\n${project.read(FILE)}` }), repair);
    const project = await openProject(shop, [dead('spare'), typeThenRepair]);
    assertOutcome(await project.run('--minimize'), 'green');
    assert.equal(project.read(FILE), `// mine\n${REPAIRED}`);
    const { events } = (await project.cli('show', 'last', '--json')).json;
    assert.doesNotMatch(events.at(-1).diff[0].text, /\+\/\/ mine/);
  });

  it('proposes one note after a rejection, writes it only on approval, and sends it next time', async () => {
    const note = useTool('propose_note', { note: 'Rates are set by finance.' });
    const project = await openProject(shop, [tryRate(120, 130), repair, note, repair, repair]);
    const result = await attend(project, { reviews: [reject('Never touch the rate.'), accept] });
    assertOutcome(result, 'green');
    assert.match(project.requests[2].text, /Never touch the rate\./);
    assert.equal(result.proposals.at(-1).source, 'note');
    project.write({ [FILE]: SHIPPING });
    await project.run();
    assert.match(project.requests[3].text, /Rates are set by finance\./);
  });

  it('marks a change to a sensitive path for review, and lists changed lines that no test ran', async () => {
    const command =
      'node --test --experimental-test-coverage --test-reporter=spec --test-reporter-destination=stdout --test-reporter=lcov --test-reporter-destination=lcov.info test/shipping.test.js';
    const files = {
      ...shop,
      '.gitignore': 'lcov.info\n',
      ...configFile({ checks: [{ ...UNIT, command }], sensitive: ['src/ship*'] }),
    };
    const project = await openProject(files, [
      propose('Fix', replace(FILE, BUG, `if (weight < 0) {\n    throw new RangeError('negative');\n  }\n  ${REPAIR}`)),
    ]);
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.deepEqual(result.needsReview, [FILE]);
    assert.ok(result.uncovered[0].lines.includes(7), JSON.stringify(result.uncovered));
  });
});
