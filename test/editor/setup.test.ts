import assert from 'node:assert/strict';
import path from 'node:path';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { NO_OBJECTION, propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop } from '../support/shop';
import { chatCalls, fail, serve } from '../unit/model/servers';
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
describe('setting up a workspace of two folders', function () {
  requiresEditor(this);
  let bench, page;
  before(async () => {
    const root = makeFolder(files);
    ({ page } = bench = await openWorkbench(root, {
      workspaceFile: path.join(root, 'both.code-workspace'),
      extensions: [path.join(import.meta.dirname, 'provider-extension')],
      env: { ANTHROPIC_API_KEY: '' },
    }));
  });
  afterEach(function () {
    return bench.reset(files, this.currentTest);
  });
  after(() => bench?.close());

  async function accept(summary: string) {
    await bench.decide(summary, 'Accept Change');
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
    await (await bench.panel()).getByText(UNIT.command).waitFor();
    await bench.start(repair);
    await page.locator('.quick-input-widget').getByText('API Key').waitFor();
    await page.keyboard.press('Escape');
    await bench.status('Error');
    await (await bench.panel()).getByRole('button', { name: 'Set API Key' }).click();
    await bench.answerBox('API Key', TYPED_KEY);

    await bench.start(repair);
    await accept('Add the base fee');
    await bench.status('Green');
    assert.equal(bench.requests[0].headers['x-api-key'], TYPED_KEY);
    assert.deepEqual([bench.read(FILE), bench.read('bare/src/shipping.js')], [REPAIRED, SHIPPING]);
  });

  it('refactors from the palette, under tests that are written first', async () => {
    const test = `const assert = require('node:assert');
const { shipping } = require('../src/shipping.js');
require('node:test')('one kilo', () => assert.strictEqual(shipping(1), 610));
`;
    bench.write({ [FILE]: REPAIRED });
    bench.script(
      propose('Record one kilo', replace('test/kilo.test.js', '', test)),
      propose('Put the rate first', replace('src/shipping.js', 'weight * RATE', 'RATE * weight')),
      { text: 'That is all.' },
    );
    await bench.run('Refactor Under Tests…');
    await bench.answerBox('What should be refactored', 'Tidy the formula');
    await accept('Record one kilo');
    await accept('Put the rate first');
    await bench.status('Green');
    assert.match(bench.requests[0].text, /Tidy the formula/);
    assert.deepEqual([bench.read('shop/test/kilo.test.js'), /RATE \* weight/.test(bench.read(FILE))], [test, true]);
    bench.remove('shop/test/kilo.test.js');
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

  it('uses an OpenAI-compatible endpoint without the key of another, waits out its rate limit, and lets it search', async () => {
    const call = ({ tools }) => chatCalls(tools, { id: tools[0].name });
    const panel = await bench.panel();
    const { endpoint, requests } = await serve(
      fail(429, { message: 'Slow down' }),
      // The wait is on show until the retry is answered.
      async (response) => {
        await panel.getByText('is limiting requests').waitFor();
        await bench.status('Retrying');
        call(useTool('search', { pattern: 'RATE = \\d+' }))(response);
      },
      call(repair),
      call(NO_OBJECTION),
    );
    const choose = async (url: string, model: string) => {
      await bench.run('Choose Model…');
      await bench.pick('Another endpoint');
      await bench.answerBox('base URL', url);
      await bench.answerBox("model's id", model);
      await chosen(model);
    };
    await choose((await serve()).endpoint, 'other-coder');
    await bench.run('Set API Key');
    await bench.answerBox('secret storage', 'the-key-of-another-server');
    await choose(endpoint, 'local-coder');
    await bench.start();
    await accept('Add the base fee');
    await bench.status('Green');
    const { body, headers } = requests[2];
    assert.match(body.messages.at(-1).content, /shipping\.js:2: const RATE = 120/);
    assert.deepEqual([body.model, headers.authorization, bench.read(FILE)], ['local-coder', undefined, REPAIRED]);
  });
});
