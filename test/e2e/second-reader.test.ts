import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertOutcome, openProject, waitFor } from '../support/cli';
import { accept, attend, reject, unattended } from '../support/engine';
import { NO_OBJECTION, propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, configFile, repair, shop, tryRate } from '../support/shop';

const FILE = 'src/shipping.js';
const SHORTCUT = 'return BASE_FEE + Math.min(weight, 20) * RATE;';
const OBJECTION = 'A parcel of 25 kg is charged as 20.';
const shortcut = { ...propose('Add the fee', replace(FILE, BUG, SHORTCUT)), text: 'The builder muses.' };
const mend = propose('Charge all of it', replace(FILE, SHORTCUT, REPAIR));
const objects = useTool('submit_review', {
  findings: [{ path: FILE, line: 6, severity: 'blocker', message: OBJECTION }],
});
const GREP = { name: 'grep', kind: 'lint', command: `grep -q 'return BASE_FEE' ${FILE}` };
const quick = (config = {}) => ({ ...shop, ...configFile({ checks: [GREP], ...config }) });
const statuses = ({ findings }) => findings.filter(({ kind }) => kind === 'review').map(({ status }) => status);

describe('the second reader', () => {
  it("reads every fix beside its failure and its test, without the builder's words, and is named by green", async () => {
    const project = await openProject(shop, [shortcut]);
    const result = await project.run('--goal', 'Mind the tariff');
    assert.match(result.reason, /2 tests passed and none went missing, and a second reader found no fault/);
    const [{ text, body }, ...more] = project.readings;
    for (const part of [SHORTCUT, BUG, 'a parcel pays the base fee', 'shipping(17), 2530', 'Mind the tariff'])
      assert.ok(text.includes(part), part);
    assert.doesNotMatch(text, /muses|Add the fee/);
    assert.deepEqual([more, body.tools.filter(({ name }) => /patch|command/.test(name))], [[], []]);
  });

  it('is shown the failures that a load error had hidden', async () => {
    const load = propose('Drop the stray line', replace(FILE, 'stray();\n', ''));
    const project = await openProject({ ...shop, [FILE]: `stray();\n${SHIPPING}` }, [load, repair]);
    assertOutcome(await project.run(), 'green');
    assert.match(project.readings.at(-1).text, /stray is not defined[^]*2040 !== 2530/);
  });

  it('can be turned off by the user, or given another model, and not by a repository', async () => {
    const project = await openProject(quick(), [repair]);
    assert.doesNotMatch((await project.run('--no-review')).reason, /reader/);
    assert.equal(project.readings.length, 0);
    project.write({ [FILE]: SHIPPING });
    fs.writeFileSync(`${project.home}/config.json`, '{ "reviewModel": "claude-haiku-5-5" }');
    await project.run();
    assert.deepEqual(
      [project.requests[1].body.model === 'claude-haiku-5-5', project.readings[0].body.model],
      [false, 'claude-haiku-5-5'],
    );
    assertOutcome(await (await openProject(quick({ review: false }))).run(), 'error');
  });

  it("does not read a linter's own fix, nor a patch twice for a formatter's sake", async () => {
    const fix = `sed -i 's/return weight/return BASE_FEE + weight/' ${FILE}`;
    const fixed = await openProject(
      quick({ checks: [{ ...GREP, command: `${GREP.command} || { echo ${FILE}; exit 1; }`, fix }] }),
    );
    assertOutcome(await fixed.run(), 'green');
    const formatted = await openProject(quick({ afterEdit: "sed -i 's/;$//' {files}" }), [repair]);
    assertOutcome(await formatted.run(), 'green');
    assert.deepEqual([fixed.readings.length, formatted.readings.length], [0, 1]);
  });

  it('is dropped when the checks fail, and never holds the diff up', async () => {
    const project = await openProject(quick(), [tryRate(120, 130), repair], {
      reader: [() => new Promise(() => {}), NO_OBJECTION],
    });
    const whileReading = async (proposal) => (
      await waitFor('the reader', () => project.readings.length),
      accept(proposal)
    );
    const { outcome, events } = await attend(project, { reviews: [whileReading], answers: [] });
    assert.deepEqual(
      [outcome, events.filter(({ type }) => type === 'reading-finished').map(({ result }) => result)],
      ['green', ['dropped', 'passed']],
    );
  });

  describe('with nobody there', () => {
    it('sends its objection back, and a better patch clears it', async () => {
      const project = await openProject(quick(), [shortcut, mend], { reader: [objects, NO_OBJECTION] });
      const result = await unattended(project);
      assertOutcome(result, 'green');
      assert.deepEqual(statuses(result), ['cleared']);
      assert.ok(project.requests[1].latest.includes(OBJECTION) && project.readings[1].text.includes(OBJECTION));
    });

    const DISAGREEMENTS = {
      'says so': [{ text: 'Nothing over 20 kg is taken.' }],
      'asks the user': [useTool('ask_human', { question: 'Nothing over 20 kg is taken.' })],
      'only adds a comment': [
        {
          ...propose('Explain', replace(FILE, SHORTCUT, `${SHORTCUT} // capped`)),
          text: 'Nothing over 20 kg is taken.',
        },
      ],
      'repeats itself': [{ ...shortcut, text: 'Nothing over 20 kg is taken.' }],
    };
    for (const [how, steps] of Object.entries(DISAGREEMENTS)) {
      it(`ends as suspect with both sides when the builder disagrees and ${how}`, async () => {
        const project = await openProject(quick(), [shortcut, ...steps], { reader: [objects, NO_OBJECTION] });
        const result = await unattended(project);
        assertOutcome(result, 'suspect');
        assert.match(result.reason, /charged as 20.*Nothing over 20 kg/);
        assert.deepEqual([project.read(FILE).includes(SHORTCUT), project.readings.length], [true, 1]);
      });
    }

    it('is not asked again by a resume, which a better patch must clear', async () => {
      const project = await openProject(quick(), [shortcut, { text: 'No.' }, mend], {
        reader: [objects, NO_OBJECTION],
      });
      await project.run();
      assertOutcome(await project.resume(), 'suspect');
      assertOutcome(await project.resume('--message', 'The reader is right.'), 'green');
    });

    for (const [how, step] of Object.entries({
      fails: (_, response) => void response.writeHead(400).end('{}'),
      'never answers': { text: 'Hm.' },
    })) {
      it(`is no pass when it ${how}, and a resume tries again`, async () => {
        let isMended = false;
        const reader = [(...given) => (isMended ? NO_OBJECTION : typeof step === 'function' ? step(...given) : step)];
        const project = await openProject(quick(), [repair], { reader });
        const first = await project.run();
        assertOutcome(first, 'suspect');
        assert.deepEqual(first.changedFiles, [FILE]);
        isMended = true;
        assertOutcome(await project.resume(), 'green');
        assert.equal(project.requests.length, 1);
      });
    }
  });

  describe('with a person there', () => {
    it('stands on its line during the review, and goes back with a rejection', async () => {
      const project = await openProject(quick(), [shortcut, repair], { reader: [objects, NO_OBJECTION] });
      const sendBack = async ({ reading }) => (
        assert.deepEqual(
          (await reading).map(({ line }) => line),
          [6],
        ),
        reject()()
      );
      const result = await attend(project, { reviews: [sendBack, accept] });
      assertOutcome(result, 'green');
      assert.ok(project.requests[1].latest.includes(OBJECTION));
    });

    it('may be overruled there', async () => {
      const project = await openProject(quick(), [shortcut], { reader: [objects] });
      const anyway = async (proposal) => ({
        ...accept(proposal),
        overruled: (await proposal.reading).map(({ id }) => id),
      });
      const result = await attend(project, { reviews: [anyway] });
      assert.deepEqual([result.outcome, statuses(result), result.questions], ['green', ['allowed'], []]);
      assert.doesNotMatch(result.reason, /found no fault/);
    });

    for (const [answer, outcome, text] of [
      ['back', 'green', REPAIR],
      ['accept', 'green', SHORTCUT],
      ['stop', 'suspect', SHORTCUT],
    ]) {
      it(`is put to them before the verdict if they accepted without it: ${answer}`, async () => {
        const project = await openProject(quick(), [shortcut, mend], { reader: [objects, NO_OBJECTION] });
        const result = await attend(project, { answers: [[/second reader objects/, answer]] });
        assertOutcome(result, outcome);
        assert.ok(project.read(FILE).includes(text));
      });
    }
  });
});

describe("the user's words", () => {
  it('reach the model before the run ends, however late they come', async () => {
    const project = await openProject(quick(), [repair, { text: 'It is.' }]);
    const result = await attend(project, {
      reviews: [(proposal, run) => (run.steer('Is it in cents?'), accept(proposal))],
    });
    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /Is it in cents\?/);
  });

  it('on a patch reach it even if the patch then goes stale', async () => {
    const project = await openProject(quick(), [repair]);
    const typeFirst = (proposal) => (
      project.write({ [FILE]: `${SHIPPING}// mine\n` }),
      { ...accept(proposal), reason: 'Keep it short.' }
    );
    await attend(project, { reviews: [typeFirst, accept] });
    assert.match(project.requests[1].latest, /Keep it short\./);
  });
});
