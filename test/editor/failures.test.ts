import assert from 'node:assert/strict';
import path from 'node:path';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { UNIT, configFile, repair, shop } from '../support/shop';
import { MOD, openWorkbench } from './workbench';

const files = {
  ...shop,
  ...configFile({ checks: [UNIT, { name: 'lint', kind: 'lint', command: 'node lint.cjs' }] }),
  'src/tax.js': 'exports.low = 0;\nexports.high = 0;\n',
  'test/tax.test.js': `const assert = require('node:assert');
const { describe, test } = require('node:test');
const tax = require('../src/tax.js');

describe('rates', () => {
  test('books pay little', () => assert.ok(tax.low > 0));
  test('wine pays much', () => assert.ok(tax.high > 0));
});
`,
  'lint.cjs': `require('fs').readFileSync('linted.js', 'utf8').split('\\n').forEach((line, at) => {
  if (!line.includes('undefined')) return;
  console.log('linted.js:' + (at + 1) + ':1: error: nothing is given to ' + line.split(' ')[1]);
  process.exitCode = 1;
});`,
  'linted.js': 'let first = undefined;\n\nlet second = undefined;\n',
};
const raise = (...names: string[]) =>
  propose('Raise it', ...names.map((name) => replace('src/tax.js', `${name} = 0`, `${name} = 9`)));
const give = (name: string) => propose('Give it a value', replace('linted.js', `${name} = undefined`, `${name} = 1`));

describe('fixing from where the failure is', function () {
  requiresEditor(this);
  let bench, page;
  before(async () => {
    ({ page } = bench = await openWorkbench(makeFolder(files), {
      extensions: [path.join(import.meta.dirname, 'test-extension')],
      env: { FIX_UNTIL_GREEN_APPROVAL: 'auto' },
      settings: { 'testing.automaticallyOpenTestResults': 'neverOpen', 'testing.followRunningTest': false },
    }));
  });
  afterEach(function () {
    return bench.reset(files, this.currentTest);
  });
  after(() => bench?.close());

  /** Waits for the run to end, and says which of the five failures it was about. */
  async function fixed(count: number) {
    await bench.status('Fixed');
    await (await bench.panel()).getByText(`${count} fixed, ${5 - count} already failing`).waitFor();
    const names = ['base fee', 'books pay', 'wine pays', 'given to first', 'given to second'];
    const failures = bench.requests[0].text.replace(/<file[^]*?<\/file>/g, '');
    return names.filter((name) => failures.includes(name));
  }

  describe('with Run Checks and the Problems view', () => {
    const problem = (text: string) => page.locator('.markers-panel .monaco-list-row', { hasText: text });
    /** The editor offers none while the file's problems are still coming in. */
    const openQuickFixes = (offer) =>
      waitFor('the quick fix', async () => {
        if (await offer.count()) return true;
        await page.keyboard.press(`${MOD}+.`);
        await offer.waitFor({ timeout: 5000 }).catch(() => {});
      });

    it('lists the failures with no model, each at its line and with Fix', async () => {
      const panel = await bench.panel();
      await panel.getByRole('button', { name: 'Run Checks' }).click();
      await bench.status('Failing');
      await panel.locator('.report .failure').nth(4).waitFor();
      assert.equal(bench.requests.length, 0);
      await panel.getByRole('button', { name: 'test/tax.test.js:7' }).click();
      await bench.tab('tax.test.js').waitFor();
      await page.locator('.statusbar-item', { hasText: 'Ln 7,' }).waitFor();
      await bench.command('View: Focus Problems (Errors, Warnings, Infos)');
      assert.match(await problem('wine pays much').innerText(), /Ln 7,/);

      bench.script(raise('high'));
      await panel
        .locator('.failure', { hasText: 'wine pays' })
        .getByRole('button', { name: 'Fix', exact: true })
        .click();
      assert.deepEqual(await fixed(1), ['wine pays']);
      await bench.command('View: Focus Problems (Errors, Warnings, Infos)');
      await problem('books pay little').waitFor();
      assert.equal(await problem('wine pays much').count(), 0);
    });

    it("follows a problem's line, does not double another extension's, and fixes it from its quick fix", async () => {
      await problem('given to first').filter({ hasText: 'Fix Until Green' }).waitFor();
      await bench.openFile('linted.js');
      await problem('given to first').filter({ hasText: 'other-linter' }).waitFor();
      await problem('given to first').filter({ hasText: 'Fix Until Green' }).waitFor({ state: 'detached' });
      await page.keyboard.press('End');
      await page.keyboard.insertText('\n\n');
      await problem('given to second').filter({ hasText: 'Ln 5,' }).waitFor();
      await page.keyboard.press(`${MOD}+S`);
      await page.locator('.tab.dirty').waitFor({ state: 'detached' });

      bench.script(give('second'));
      await problem('given to second').click();
      await openQuickFixes(page.getByRole('menuitem', { name: 'Fix Until Green' }));
      await bench.chooseInMenu('Fix Until Green');
      assert.deepEqual(await fixed(1), ['given to second']);
    });

    it("fixes only another extension's problem, from the editor's quick fix", async () => {
      bench.script(give('first'));
      await bench.openFile('linted.js');
      await page.keyboard.press(`${MOD}+Home`);
      await page.locator('.codicon-light-bulb, .codicon-gutter-lightbulb').first().waitFor();
      await openQuickFixes(page.locator('.action-widget .focused').getByText('Fix Until Green'));
      await page.keyboard.press('Enter');
      assert.deepEqual(await fixed(1), ['given to first']);
    });

    it('fixes the failures of the tests that use a source file', async () => {
      bench.script(repair);
      await bench.openFile('src/shipping.js');
      await bench.run('Fix Failures in This File');
      assert.deepEqual(await fixed(1), ['base fee']);
    });
  });

  describe("in another extension's tests", () => {
    const row = (text: string) => page.locator('.test-explorer .monaco-list-row', { hasText: text });
    before(async () => {
      await bench.showView('Testing');
      await row('tax.test.js').waitFor();
      await bench.command('Test: Run All Tests');
      await row('tax.test.js').locator('.codicon-testing-failed-icon').waitFor();
    });

    it('fixes a group from its row in the Test Explorer', async () => {
      bench.script(raise('low', 'high'));
      await row('tax.test.js').locator('.monaco-tl-twistie').click();
      await row('rates').hover();
      await row('rates').getByRole('button', { name: 'Fix Until Green' }).click();
      assert.deepEqual(await fixed(2), ['books pay', 'wine pays']);
    });

    it('fixes one test from the gutter', async () => {
      bench.script(raise('low'));
      await bench.openFile('test/tax.test.js');
      const marks = page.locator('.testing-run-glyph');
      await marks.nth(2).waitFor();
      const { y } = await page.locator('.view-line', { hasText: 'books' }).boundingBox();
      await page.mouse.click((await marks.first().boundingBox()).x + 8, y + 8, { button: 'right' });
      await bench.chooseInMenu('Fix Until Green');
      assert.deepEqual(await fixed(1), ['books pay']);
    });

    it('fixes one test from its message, and names each run in the history', async () => {
      bench.script(repair);
      await bench.openFile('test/shipping.test.js');
      await page.locator('.test-error-content-widget', { hasText: 'It went wrong' }).click();
      await page.locator('.test-output-peek .floating-click-widget', { hasText: 'Fix Until Green' }).click();
      assert.deepEqual(await fixed(1), ['base fee']);

      const panel = await bench.panel();
      await panel.getByRole('button', { name: 'Back', exact: true }).click();
      await panel.locator('.past-run', { hasText: 'Fix a parcel pays the base fee' }).waitFor();
      assert.match(
        await panel.locator('main').innerText(),
        /Fix books pay little[^]*Fix rates[^]*Fix src\/shipping\.js[^]*Fix linted\.js:1[^]*Run the checks/,
      );
    });

    it("fixes one test from its message's menu in Test Results", async () => {
      bench.script(raise('high'));
      await bench.command('Test Results: Focus on Test Results View');
      const message = page.locator('.test-output-peek-tree .monaco-list-row', { hasText: 'It went wrong in wine' });
      await message.click({ button: 'right' });
      await bench.chooseInMenu('Fix Until Green');
      assert.deepEqual(await fixed(1), ['wine pays']);
    });
  });
});
