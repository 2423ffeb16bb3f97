import assert from 'node:assert/strict';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, configFile, repair, shop, tryRate } from '../support/shop';
import { KEY, held, openWorkbench } from './workbench';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const files = {
  ...shop,
  'mend.cjs': `require('fs').writeFileSync('${FILE}', ${JSON.stringify(REPAIRED)});\n`,
};
const command = (line: string) => useTool('run_command', { command: line, why: 'It rewrites the formula.' });
const FAULT = 'A weight of -1 is charged 370.';
const objection = useTool('submit_review', {
  findings: [{ path: FILE, line: 6, severity: 'blocker', message: FAULT }],
});
const better = propose('Refuse less than nothing', replace(FILE, 'weight === 0', 'weight <= 0'));

describe('asking, objecting and carrying on in the editor', function () {
  requiresEditor(this);
  let bench, page, panel;
  before(async () => {
    ({ page } = bench = await openWorkbench(makeFolder(files)));
    panel = await bench.panel();
  });
  afterEach(function () {
    return bench.reset(files, this.currentTest);
  });
  after(() => bench?.close());

  const dock = () => panel.locator('.dock');
  const click = (name: string) => dock().getByRole('button', { name, exact: true }).click();
  const shown = (text: string) => panel.getByRole('region', { name: 'Timeline' }).getByText(text).first().waitFor();
  const report = () => panel.locator('.report').innerText();
  const ends = (outcome: string) => panel.locator('.verdict h3', { hasText: outcome }).waitFor();
  async function say(text: string) {
    await panel.getByLabel('Message to the model').fill(text);
    await page.keyboard.press('Enter');
  }

  describe('an ended run', () => {
    it('goes on after a refused key with the main button, about the same one failure', async () => {
      bench.write({ 'test/old.test.js': "require('node:test')('old', () => { throw new Error('still sore'); });\n" });
      bench.script((_request, response) => void response.writeHead(401).end('{}'), repair);
      await bench.openFile('test/shipping.test.js');
      await bench.clickInTitle('Fix Failures in This File');
      await ends('Error');
      await panel.getByRole('button', { name: 'Set API Key' }).click();
      await bench.answerBox('API Key', 'sk-ant-a-better-key');
      await dock().locator('.primary', { hasText: 'Try Again' }).click();
      await bench.decide('Add the base fee', 'Accept Change');
      await ends('Fixed');
      bench.remove('test/old.test.js');
      assert.equal(bench.requests[1].headers['x-api-key'], 'sk-ant-a-better-key');
      assert.doesNotMatch(bench.requests[1].text, /still sore/);
      assert.match(await panel.locator('main').innerText(), /Fix test\/shipping\.test\.js[^]*API key[^]*Resumed/i);
      assert.equal(await panel.locator('.codicon-loading').count(), 0);
      await click('Back');
      await panel.getByText('1 of 1 succeeded').waitFor();
      assert.equal(await panel.locator('.past-run').count(), 1);
    });

    it('offers more at a cap and names no flag, and takes a wish after green and a reload', async () => {
      bench.write(configFile({ budget: { iterations: 1 } }));
      await bench.start(tryRate(120, 130), repair);
      await bench.decide('Try a rate of 130', 'Accept Change');
      await click('Stop here');
      await ends('Over budget');
      assert.doesNotMatch(await panel.locator('main').innerText(), /--max/);
      bench.script(propose('Mend it', replace(FILE, '130', '120'), replace(FILE, BUG, REPAIR)));
      await bench.pressInPanel('Go On for 1 iteration');
      await click('Accept All 2');
      await ends('Green');

      await bench.reload();
      panel = await bench.panel();
      await ends('Green');
      bench.script(better);
      await say('Less than nothing is free too');
      await bench.decide('Refuse less than nothing', 'Accept Change');
      await bench.status('Green');
      assert.match(bench.requests[0].text, /Try a rate of 130[^]*Less than nothing is free too/);
      assert.equal(bench.read(FILE), REPAIRED.replace('=== 0', '<= 0'));
    });

    it('hands the words back if it cannot go on', async () => {
      await bench.start(held(repair).reply);
      await bench.request(1);
      await bench.run('Stop');
      await ends('Stopped');
      bench.write({ '.fix-until-green.json': '{ broken' });
      await say('Use cents');
      await bench.notification('.fix-until-green.json').waitFor();
      const box = panel.getByLabel('Message to the model');
      await waitFor('the words', async () => (await box.inputValue()) === 'Use cents');
      await box.fill('');
    });

    it('is not reached before words from a retry, the last request and the last review have been sent', async () => {
      const [retried, last] = [held(repair), held({ text: 'It is per parcel.' })];
      const overloaded = (_request, response) => void response.writeHead(529, { 'retry-after': '0' }).end('{}');
      await bench.start(overloaded, retried.reply, last.reply, { text: 'Nothing is rounded.' });
      await bench.status('Retrying');
      await say('Is the fee in cents?');
      await shown('Not sent yet');
      retried.release();
      await bench.current('Add the base fee');
      await say('Is it per parcel?');
      await click('Accept');
      assert.match((await bench.request(3)).latest, /Is the fee in cents\?[^]*Is it per parcel\?/);
      await say('Is it rounded?');
      await shown('Is it rounded?');
      last.release();
      await ends('Green');
      assert.match(bench.requests[3].latest, /Is it rounded\?/);
      assert.doesNotMatch(await panel.locator('main').innerText(), /Not sent/);
    });
  });

  describe('a grant', () => {
    it('shows its globs as they are, and the changes to tests are then listed apart', async () => {
      const ask = useTool('ask_permission', { paths: ['**/test/**', '__mocks__/**'], why: 'A name is out of date.' });
      const rename = replace(
        'test/shipping.test.js',
        "const assert = require('node:assert');",
        "const assert = require('node:assert/strict');",
      );
      await bench.start(ask, propose('Fix and port', replace(FILE, BUG, REPAIR), rename));
      await dock().getByText('The model asks to edit **/test/**, __mocks__/**.').waitFor();
      await bench.pressInPanel('Allow for this run');
      await shown('Allowed for this run');
      await click('Accept All 2');
      await ends('Green');
      assert.match(await report(), /Changes\s+src\/shipping\.js[^]*Changes to tests\s+test\/shipping\.test\.js/i);
    });
  });

  describe('a command', () => {
    it('is shown exactly, and is declined with a reason, edited, run once or allowed', async () => {
      const line = 'echo  "**a**"  `date` > <b>ran</b>';
      await bench.start(
        ...[line, 'node --bad', 'node --version', 'git --version', 'git --version'].map(command),
        command('node mend.cjs'),
      );
      await dock().locator('.command').waitFor();
      assert.equal(await dock().locator('.command').innerText(), line);
      await click('Decline');
      await dock().locator('textarea:focus').waitFor();
      await page.keyboard.type('Not with a shell\n');
      assert.match((await bench.request(2)).latest, /declined[^]*Not with a shell/);

      await dock().getByText('node --bad').first().waitFor();
      await bench.pressInPanel('Edit');
      assert.equal(await dock().locator('textarea:focus').inputValue(), 'node --bad');
      await dock().locator('textarea:focus').fill('node -p 6*7');
      await page.keyboard.press('Enter');
      assert.match((await bench.request(3)).latest, /ran this instead: node -p 6\*7[^]*42/);

      await dock().getByText('node --version').first().waitFor();
      await bench.pressInPanel('Run once');
      await dock()
        .getByRole('button', { name: /^Allow "git/ })
        .click();
      await dock().getByText('node mend.cjs').first().waitFor();
      assert.equal(bench.read(FILE), SHIPPING);
      await click('Run once');
      await ends('Green');
      assert.equal(bench.read(FILE), REPAIRED);
    });
  });

  describe("a check's fixer", () => {
    it('offers its change to the one problem chosen of 200, and passes on why it is rejected', async () => {
      const lint = `const fs = require('fs');
const text = fs.readFileSync('loud.txt', 'utf8');
if (process.argv[2]) fs.writeFileSync('loud.txt', text.replaceAll('LOUD', 'loud'));
else text.split('\\n').forEach((line, at) => line.startsWith('LOUD') && console.log('loud.txt:' + (at + 1) + ':1: error: quieten ' + line));
process.exitCode = Number(!process.argv[2] && text.includes('LOUD'));`;
      const loud = Array.from({ length: 200 }, (_, index) => `LOUD ${index + 1}.\n`).join('');
      const checks = [{ name: 'lint', kind: 'lint', command: 'node lint.cjs', fix: 'node lint.cjs --fix' }];
      bench.write({ ...configFile({ checks }), 'lint.cjs': lint, 'loud.txt': loud });
      bench.script(propose('Say it softly', replace('loud.txt', 'LOUD 2.', 'Soft 2.')));
      await bench.run('Run Checks');
      await panel.locator('.report').getByTitle('quieten LOUD 2.').click();
      await bench.decide('Change 1 of 1 · +1 −1', 'Reject with a Reason…');
      await bench.answerBox('Tell the model why', 'Keep the capital');
      await bench.decide('Say it softly', 'Accept Change');
      await panel.getByText('1 fixed, 199 already failing').waitFor();
      assert.match(bench.requests[0].text, /Keep the capital/);
      assert.equal(bench.read('loud.txt'), loud.replace('LOUD 2.', 'Soft 2.'));
    });
  });

  describe('the second reader', () => {
    const box = (text: string) => bench.threads.filter({ hasText: text });

    it('does not hold up the diff, and its objection is sent back from its change', async () => {
      const { reply, release } = held(objection);
      bench.scriptReader(reply);
      await bench.start(repair, propose('Mend both', replace(FILE, BUG, REPAIR), replace(FILE, '=== 0', '<= 0')));
      await bench.current('Second reader is reading');
      await shown('Second reader is reading');
      release();
      await dock().getByText(FAULT).waitFor();
      await bench.decide(FAULT, 'Send Back');
      assert.ok((await bench.request(2)).latest.includes(FAULT));
      assert.equal(bench.read(FILE), SHIPPING);
      await bench.decide('Mend both', 'Accept Change');
      await ends('Green');
      assert.match(await report(), /2 tests passed and none went missing, and a second reader found no fault/);
    });

    it('opens an accepted change again, and no ordinary Accept overrules it', async () => {
      const { reply, release } = held(objection);
      bench.scriptReader(reply);
      await bench.start(propose('Fix and export', replace(FILE, BUG, REPAIR), replace(FILE, 'FEE }', 'FEE, RATE }')));
      await bench.decide('Change 1 of 2', 'Accept Change');
      await bench.current('Change 2 of 2');
      release();
      await box(FAULT).getByRole('button', { name: 'Accept Anyway' }).waitFor();
      await dock().locator('.primary:enabled', { hasText: 'Send Back' }).waitFor();
      await bench.clickInTitle('Accept Patch');
      await bench.dialog(FAULT).waitFor();
      await bench.answerDialog('Cancel');
      await bench.run('Accept File');
      await bench.current(FAULT);
      await page.locator('.editor.modified .monaco-editor.focused').waitFor();
      await page.keyboard.press(`${KEY}+Y`);
      await bench.dialog(FAULT).waitFor();
      assert.equal(bench.read(FILE), SHIPPING);
      await bench.answerDialog('Accept Anyway');
      await ends('Green');
      assert.match(await report(), /charged 370\.\s+Second reader · Allowed by you/);
      assert.doesNotMatch(await report(), /found no fault/);
    });

    it('is put to the user before the verdict if it comes late, and can be overruled in the panel', async () => {
      const { reply, release } = held(objection);
      bench.scriptReader(reply, objection);
      await bench.start(repair, propose('Put the rate first', replace(FILE, 'weight * RATE', 'RATE * weight')));
      await bench.decide('Add the base fee', 'Accept Change');
      await shown('2 passed');
      release();
      await dock().getByText('The checks pass, but the second reader objects').waitFor();
      await bench.pressInPanel('Send Back');
      await bench.current('The second reader objects');
      await bench.pressInPanel('Accept Anyway');
      await ends('Green');
      assert.match(bench.read(FILE), /RATE \* weight/);
    });

    it('can be turned off in the panel', async () => {
      await click('Back');
      await panel.getByRole('button', { name: 'Options' }).click();
      await panel.getByLabel('Have a second reader').click();
      await panel.getByText('No second reader').waitFor();
      await bench.start(repair);
      await bench.decide('Add the base fee', 'Accept Change');
      await ends('Green');
      assert.equal(bench.readings.length, 0);
    });
  });
});
