import assert from 'node:assert/strict';
import path from 'node:path';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { STAND_IN_NEEDS, standInGibil } from '../support/gibil';
import { requires } from '../support/requires';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, configFile, repair, shop } from '../support/shop';
import { openWorkbench } from './workbench';

const FILE = 'shop/src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const TYPED_KEY = 'sk-ant-typed-into-the-editor';
const under = (folder: string, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
const files = {
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'bare' }, { path: 'shop' }] }),
  'bare/src/shipping.js': SHIPPING,
  ...under('shop', { ...shop, 'hint.txt': REPAIR }),
};

// Each test leaves the choices that it made, the folder and the key first, for those after it.
describe('setting up a workspace of two folders', () => {
  requiresEditor();
  requires(STAND_IN_NEEDS);
  let bench, page, gibil;
  before(async () => {
    const root = makeFolder(files);
    gibil = standInGibil();
    ({ page } = bench = await openWorkbench(root, {
      workspaceFile: path.join(root, 'both.code-workspace'),
      extensions: [path.join(import.meta.dirname, 'provider-extension')],
      env: { ...gibil.env, ANTHROPIC_API_KEY: '' },
    }));
  });
  afterEach(function () {
    return bench.reset(files, this.currentTest);
  });
  after(() => bench?.close());

  async function accept(summary: string) {
    await bench.threads.filter({ hasText: summary }).getByRole('button', { name: 'Accept Change' }).click();
  }

  /** Settings are written one by one; the panel's first page shows when the model's has been. */
  async function chosen(model: string) {
    const panel = await bench.panel();
    const back = panel.getByRole('button', { name: 'Back', exact: true });
    if (await back.count()) await back.click();
    await panel.getByText(model).first().waitFor({ state: 'attached' });
  }

  it('offers to configure a folder without checks, and completes the config from its schema', async () => {
    await bench.start();
    await bench.notification('No tests').getByRole('button', { name: 'Configure Checks' }).click();
    await bench.answerBox('Which command', 'node --version');
    await page.locator('.monaco-editor.focused .view-line').getByText('"checks"').click();
    assert.match(bench.read('bare/.fix-until-green.json'), /"command": "node --version"/);
    await page.keyboard.press('Home');
    await waitFor('a completion', async () => {
      await page.keyboard.press('Control+Space');
      return page.locator('.suggest-widget').getByText('afterEdit').count();
    });
    await page.keyboard.press('Escape');
  });

  it('runs in the chosen folder, and asks for the key when the model is first needed', async () => {
    await (await bench.panel()).getByLabel('Folder', { exact: true }).selectOption('shop');
    await (await bench.panel()).getByText('node --test test/').waitFor();
    await bench.start(repair);
    await page.locator('.quick-input-widget').getByText('API Key').waitFor();
    await page.keyboard.press('Escape');
    await bench.status('Error');
    await bench.notification('model is needed').getByRole('button', { name: 'Set API Key' }).click();
    await bench.answerBox('API Key', TYPED_KEY);

    await bench.start(repair);
    await accept('Add the base fee');
    await bench.status('Green');
    assert.equal(bench.requests[0].headers['x-api-key'], TYPED_KEY);
    assert.deepEqual([bench.read(FILE), bench.read('bare/src/shipping.js')], [REPAIRED, SHIPPING]);
  });

  it('builds a feature tests first', async () => {
    const test = `const assert = require('node:assert');
const { shipping } = require('../src/shipping.js');
require('node:test')('a negative weight is refused', () => assert.throws(() => shipping(-1), RangeError));
`;
    const guard = "if (weight < 0) throw new RangeError('weight');\n  if (weight === 0)";
    bench.write({ [FILE]: REPAIRED });
    bench.script(
      useTool('propose_tests', { tests: ['a negative weight is refused'] }),
      propose('Test a negative weight', replace('test/negative.test.js', '', test)),
      propose('Refuse a negative weight', replace('src/shipping.js', 'if (weight === 0)', guard)),
    );
    await bench.run('Build a Feature or Fix a Bug, Tests First…');
    await bench.answerBox('Describe it', 'Refuse parcels of negative weight');
    const question = (await bench.panel()).getByRole('region', { name: 'Question' });
    await question.getByRole('button').first().click();
    await accept('Test a negative weight');
    await accept('Refuse a negative weight');
    await bench.status('Green');
    assert.match(bench.requests[0].text, /Refuse parcels of negative weight/);
    assert.deepEqual([bench.read('shop/test/negative.test.js'), /RangeError/.test(bench.read(FILE))], [test, true]);
    bench.remove('shop/test/negative.test.js');
  });

  it("uses another extension's language model and task", async () => {
    bench.write(under('shop', configFile({ checks: [{ name: 'unit', kind: 'test', task: 'scripted: unit' }] })));
    await bench.run('Choose Model…');
    await bench.pick('Scripted Parcel Model');
    await chosen('scripted/parcel');
    await bench.start();
    await accept('Follow the hint');
    await bench.status('Green');
    assert.equal(bench.read(FILE), REPAIRED);
    assert.equal(bench.requests.length, 0);
  });

  it('reaches green on a gibil VM, after consent, and destroys it', async () => {
    const called = (verb: string) => gibil.calls().some((call) => call.verb === verb);
    await bench.run('Choose Where Checks Run…');
    await bench.pick('gibil VM');
    await bench.run('Choose Model…');
    await bench.pick('the default');
    await chosen('claude-sonnet');
    await bench.start(repair);
    await page.locator('.monaco-dialog-box', { hasText: 'paid gibil VM' }).waitFor();
    assert.equal(called('create'), false);
    await bench.answerDialog('Create VM');
    await bench.status('Review the patch');
    assert.equal(gibil.machines().length, 1);
    await (await bench.panel()).getByRole('button', { name: 'Extend' }).click();
    await waitFor('more time', () => called('extend'));
    await bench.run('Accept Patch');
    await bench.status('Green');
    assert.deepEqual([bench.read(FILE), gibil.machines()], [REPAIRED, []]);
  });

  it('destroys the VM when the window is reloaded in the middle of a run', async () => {
    await bench.start(repair);
    await bench.status('Review the patch');
    assert.equal(gibil.machines().length, 1);
    await bench.reload();
    await waitFor('the VM to go', () => !gibil.machines().length);
    assert.equal(bench.read(FILE), SHIPPING);
  });
});
