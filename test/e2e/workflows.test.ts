import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../support/cli';
import { attend } from '../support/engine';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, shop } from '../support/shop';

const FILE = 'src/shipping.js';
const NEW_TEST = 'test/heavy.test.js';
const GREEN = SHIPPING.replace(BUG, REPAIR);
const green = { ...shop, [FILE]: GREEN };
const GOAL = ['--goal', 'Refuse parcels over 30 kg in src/shipping.js'];
const PASSES = 'assert.strictEqual(shipping(2), 730);';
const FAILS = 'assert.throws(() => shipping(31), RangeError);';

const testFile = (body: string) =>
  `${SHIPPING_TEST.slice(0, SHIPPING_TEST.indexOf("test('"))}test('heavy parcels', () => {\n  ${body}\n});\n`;
const writeTest = (body: string) => propose('Test heavy parcels', replace(NEW_TEST, '', testFile(body)));
const plan = useTool('propose_tests', { tests: ['31 kg is refused', '17 kg costs what it did'] });
const build = propose(
  'Refuse heavy parcels',
  replace(FILE, REPAIR, `if (weight > 30) throw new RangeError('too heavy');\n  ${REPAIR}`),
);
const breaking = propose('Simplify', replace(FILE, '  if (weight === 0) return 0;\n', ''));
const harmless = propose('Reorder the sum', replace(FILE, REPAIR, 'return weight * RATE + BASE_FEE;'));
const done = { text: 'Done.' };

describe('tests first', () => {
  it('writes the list that the user approved from signatures alone, then builds in a fresh conversation', async () => {
    const project = await openProject(green, [plan, { ...writeTest(FAILS), text: 'The writer thinks aloud.' }, build]);
    const addOne = ({ initial }) => `${initial}\n30 kg is still taken`;
    const result = await attend(project, {
      request: { workflow: 'feature', goal: GOAL[1] },
      answers: [[/tests will be written/, addOne]],
    });
    assertOutcome(result, 'green');
    const [, writer, builder] = project.requests;
    assert.match(writer.text, /31 kg is refused\n17 kg costs what it did\n30 kg is still taken/);
    assert.match(writer.text, /function shipping\(weight\)/);
    assert.ok(!writer.text.includes(REPAIR), 'the test writer saw the implementation');
    assert.doesNotMatch(builder.text, /thinks aloud/);
    assert.deepEqual(result.checks[0].tests, { passed: 3, failed: 0, skipped: 0 });
  });

  it('holds each role to its own files, and sends back a new test that passes at once', async () => {
    const makeItFail = propose('Test the limit', replace(NEW_TEST, PASSES, FAILS));
    const weaken = propose('Ease the test', replace(NEW_TEST, FAILS, PASSES));
    const project = await openProject(green, [
      plan,
      build,
      writeTest(PASSES),
      makeItFail,
      propose('Ease', replace(NEW_TEST, '31', '-1')),
      build,
      weaken,
    ]);
    const result = await project.run('--workflow', 'feature', ...GOAL);
    assertOutcome(result, 'green');
    assert.match(project.requests[2].latest, /refused/);
    assert.match(project.requests[3].latest, /pass already/);
    assert.match(project.requests[5].latest, /refused/);
    assert.deepEqual(
      result.findings.map(({ path, status }) => [path, status]),
      [
        [FILE, 'refused'],
        [NEW_TEST, 'refused'],
      ],
    );
    assert.equal(project.read(NEW_TEST), testFile(FAILS));
  });

  it('takes a test of a module that is still to be written as red, but not a syntax error', async () => {
    const body = "assert.strictEqual(require('../src/limit.js').LIMIT, 30);";
    const steps = [
      plan,
      writeTest(`${body} (`),
      propose('Close it', replace(NEW_TEST, `${body} (`, body)),
      propose('Add it', replace('src/limit.js', '', 'exports.LIMIT = 30;\n')),
    ];
    const project = await openProject(green, steps);
    assertOutcome(await project.run('--workflow', 'feature', ...GOAL), 'green');
    assert.match(project.requests[2].latest, /do not run/);
  });

  it('rolls back a refactoring step that breaks a test, and keeps one that does not', async () => {
    const project = await openProject(green, [plan, writeTest(FAILS), build, breaking, harmless, done]);
    assertOutcome(await project.run('--workflow', 'feature', '--refactor', ...GOAL), 'green');
    assert.match(project.requests[4].latest, /rolled back[^]*nothing ships for free/);
    assert.match(project.read(FILE), /weight === 0[^]*too heavy[^]*weight \* RATE \+ BASE_FEE/);
  });
});

describe('updating tests', () => {
  const update = propose('Drop the fee', replace('test/shipping.test.js', '2530', '2040'));

  it('freezes the source, and shows every change even under automatic approval', async () => {
    const project = await openProject(shop, [propose('Undo the change', replace(FILE, BUG, REPAIR)), update]);
    const result = await attend(project, { request: { workflow: 'update-tests' }, settings: { approval: 'auto' } });
    assertOutcome(result, 'green');
    assert.deepEqual(
      [result.proposals.map(({ summary }) => summary), project.read(FILE)],
      [['Drop the fee'], SHIPPING],
    );
  });

  it('changes nothing with nobody to review', async () => {
    const project = await openProject(shop, [update]);
    assertOutcome(await project.run('--workflow', 'update-tests'), 'needs-human');
    assert.equal(project.read('test/shipping.test.js'), SHIPPING_TEST);
  });
});

describe('untested code', () => {
  it('is refactored under characterization tests that pass first', async () => {
    const wrong = 'assert.strictEqual(shipping(2), 240);';
    const project = await openProject(green, [
      writeTest(wrong),
      propose('Expect what it does', replace(NEW_TEST, '240', '730')),
      harmless,
      done,
    ]);
    const result = await project.run('--workflow', 'refactor', '--goal', 'Tidy src/shipping.js');
    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /must pass on the code as it is/);
    assert.deepEqual(result.changedFiles, [FILE, NEW_TEST]);
  });

  it('gets tests without losing an assertion that it had', async () => {
    const swap = propose('Swap', replace('test/shipping.test.js', 'assert.strictEqual(shipping(17), 2530);', PASSES));
    const project = await openProject(green, [swap, writeTest(PASSES)]);
    const result = await project.run('--workflow', 'add-tests', '--goal', 'src/shipping.js:6');
    assertOutcome(result, 'green');
    assert.deepEqual([result.findings[0].kind, result.changedFiles], ['changed-assertion', [NEW_TEST]]);
  });
});
