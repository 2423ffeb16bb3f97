import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder, readText, writeFiles } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, repair, shop } from '../support/shop';
import { held, openWorkbench } from './workbench';

describe('the panel in a real editor', function () {
  requiresEditor(this);
  let root, editor, panel;

  const button = (name) => panel.getByRole('button', { name, exact: typeof name === 'string' });
  const status = (text: string) => panel.getByRole('heading', { level: 2, name: text, exact: true }).waitFor();
  const timeline = () => panel.getByRole('region', { name: 'Timeline' });

  async function start(...steps) {
    editor.script(...steps);
    await button('Fix Until Green').click();
  }

  async function accept(summary: string) {
    await timeline().getByText(summary, { exact: true }).waitFor();
    await button(/^Accept( All \d+)?$/).click();
  }

  async function hideAndShow() {
    await editor.page.locator('.part.activitybar').getByRole('tab', { name: 'Explorer' }).click();
    await editor.page.locator('.explorer-folders-view').waitFor();
    panel = await editor.panel();
  }

  before(async () => {
    root = makeFolder(shop);
    editor = await openWorkbench(root);
    panel = await editor.panel();
  });

  afterEach(async function () {
    await editor.reset(shop, this.currentTest);
    await button('Close this run').or(panel.getByLabel('Goal')).waitFor();
    if (await button('Close this run').count()) await button('Close this run').click();
    await panel.getByLabel('Goal').fill('');
  });

  after(() => editor?.close());

  it('shows HTML in test output and model text as text', async () => {
    const html = (mark: string) => `<img src=x onerror=alert(1)><i class=injected>${mark}</i>`;
    const failing = SHIPPING_TEST.replace('base fee', html('name')).replace('2530', `2530, '${html('message')}'`);
    writeFiles(root, { 'test/shipping.test.js': failing });
    await start({
      ...propose(html('summary'), replace('src/shipping.js', BUG, REPAIR)),
      text: `**Found it.** ${html('reply')} ![pixel](http://127.0.0.1/pixel.png) [run](command:workbench.action.reloadWindow)`,
    });
    await status('Your review');

    const text = await timeline().innerText();
    for (const mark of ['name', 'message', 'reply', 'summary']) assert.ok(text.includes(html(mark)), text);
    assert.equal(await panel.locator('.markdown strong').innerText(), 'Found it.');
    assert.equal(await panel.locator('img, a, .injected').count(), 0);
  });

  it('takes steering and an answer, and keeps its state when hidden', async () => {
    const { reply, release } = held(useTool('ask_human', { question: 'Is the fee per parcel?' }));
    await panel.getByLabel('Goal').fill('Parcels are too cheap');
    await hideAndShow();
    await start(reply, repair);

    await editor.request(1);
    await panel.getByLabel('Message to the model').fill('Leave the rate alone');
    await panel.getByLabel('Message to the model').press('Enter');
    await timeline().getByText('Leave the rate alone').waitFor();
    await timeline().getByText('Not sent yet').waitFor();
    release();

    await panel.getByLabel('Your answer').fill('Yes, once for each');
    await button(/^Sent \d+ file/).click();
    await hideAndShow();
    assert.equal(await panel.getByLabel('Your answer').inputValue(), 'Yes, once for each');
    assert.equal(await button(/^Sent \d+ file/).getAttribute('aria-expanded'), 'true');
    await button('Reply').click();

    await accept('Add the base fee');
    await status('Green');
    assert.doesNotMatch(await timeline().innerText(), /Not sent/);
    assert.match(editor.requests[0].text, /Parcels are too cheap/);
    assert.match(editor.requests[1].latest, /Yes, once for each[^]*Leave the rate alone/);
    assert.equal(readText(root, 'src/shipping.js'), SHIPPING.replace(BUG, REPAIR));
  });

  it('keeps what was typed and not sent when the run ends, and across a reload, of which it tells', async () => {
    await start(useTool('ask_human', { question: 'Is the fee per parcel?' }));
    await panel.getByLabel('Your answer').fill('Only for heavy ones');
    await button('Stop').click();
    await status('Stopped');
    assert.equal(await panel.getByLabel('Message to the model').inputValue(), 'Only for heavy ones');

    editor.script(held(repair).reply);
    await panel.getByLabel('Message to the model').press('Enter');
    assert.match((await editor.request(1)).text, /Only for heavy ones/);
    await panel.getByLabel('Message to the model').fill('Leave the rate alone');
    await panel.getByLabel('Message to the model').press('Enter');
    await timeline().getByText('Not sent yet').waitFor();
    await panel.getByLabel('Message to the model').fill('Half a thought');
    // The page's messages arrive in order, so the words have reached the extension once this one has.
    await button('Show Terminal').click();
    await editor.page.locator('.xterm.focus').waitFor();
    await editor.reload();
    await editor.notification('A run was stopped when this window was reloaded').waitFor();
    panel = await editor.panel();
    await timeline().getByText('Not sent yet. It goes when the run goes on').waitFor();
    assert.equal(await panel.getByLabel('Message to the model').inputValue(), 'Half a thought');

    editor.script(repair);
    await button('Go On').click();
    assert.match((await editor.request(1)).text, /Only for heavy ones[^]*Leave the rate alone[^]*Half a thought/);
    await editor.notification('A run was stopped').waitFor({ state: 'hidden' });
    await timeline().getByText('Not sent yet').first().waitFor({ state: 'detached' });
  });

  it('does not pass off an old verdict as current, and brings back what was reverted since', async () => {
    await panel.getByLabel('Goal').fill('Soon reverted');
    await start(repair);
    await accept('Add the base fee');
    await status('Green');
    writeFiles(root, shop);
    await status('Earlier: Green');
    await editor.status('Changed since the run');
    await button('Run the checks now').click();
    await status('Failing');

    await button('Back').click();
    await button(/Soon reverted Green/).click();
    await status('Earlier: Green');
    assert.match(await panel.locator('header').innerText(), /A past run, from [^]*shipping\.js\s*changed since/);
    await button('Restore').click();
    await editor.answerDialog('Put It Back');
    await editor.status('Restored to 1');
    assert.equal(readText(root, 'src/shipping.js'), SHIPPING.replace(BUG, REPAIR));
  });

  it('replays a past run, and deletes it', async () => {
    await panel.getByLabel('Goal').fill('Worth replaying');
    await start({ ...repair, text: 'The base fee is missing.' });
    await accept('Add the base fee');
    await status('Green');
    const live = await timeline().innerText();
    assert.match(live, /The base fee is missing[^]*exit 1 → 0/);

    await button('Back').click();
    const row = panel.getByRole('listitem').filter({ hasText: 'Worth replaying' });
    await row.getByRole('button', { name: /Worth replaying Green/ }).click();
    await status('Green');
    assert.equal(await timeline().innerText(), live);

    await button('Back').click();
    await row.hover();
    await row.getByRole('button', { name: 'Delete' }).click();
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Delete' }).click();
    await row.waitFor({ state: 'detached' });
    await editor.statusItem.waitFor({ state: 'hidden' });
    assert.ok(readText(root, 'src/shipping.js').includes(REPAIR));
  });

  it('fixes the failure that was ticked, drops a leftover, and can bring it back', async () => {
    const old = 'test/old.test.js';
    const repaired = SHIPPING.replace(BUG, REPAIR);
    const leftover = replace('src/shipping.js', 'BASE_FEE }', 'BASE_FEE, RATE }');
    writeFiles(root, { [old]: "require('node:test')('an old wound', () => { throw new Error('still sore'); });\n" });
    try {
      editor.script(propose('Export the rate', leftover), repair);
      await editor.command('Fix Until Green: Run with Options…');
      await editor.page.locator('.quick-input-widget').getByText('Choose which failures').click();
      await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await panel.getByRole('checkbox', { name: 'an old wound' }).uncheck();
      await button('Continue with 1').click();
      await accept('Export the rate');
      await accept('Add the base fee');
      await button('Look for leftovers').click();
      await accept('Drop 1 change that the checks do not need');
      await status('Fixed');
    } finally {
      fs.rmSync(path.join(root, old));
    }
    assert.doesNotMatch(editor.requests[0].text, /still sore/);
    assert.equal(readText(root, 'src/shipping.js'), repaired);

    await button('Restore').nth(1).click();
    await panel.getByText('Restored to checkpoint 2').waitFor();
    assert.equal(readText(root, 'src/shipping.js'), repaired.replace(leftover.old_text, leftover.new_text));
  });

  it('builds a feature tests first, from a list that the user edits', async () => {
    writeFiles(root, { 'src/shipping.js': SHIPPING.replace(BUG, REPAIR) });
    const newTest = `test('a heavy parcel is capped', () => {\n  assert.strictEqual(shipping(900), 9900);\n});\n\n`;
    const anchor = "test('nothing ships";
    await panel.getByLabel('Workflow').selectOption('feature');
    await panel.getByLabel('Goal').fill('Cap shipping at 99.00');
    await start(
      useTool('propose_tests', { tests: ['a heavy parcel is capped', 'an unwanted test'] }),
      propose('Test the cap', replace('test/shipping.test.js', anchor, newTest + anchor)),
      propose(
        'Cap the price',
        replace('src/shipping.js', REPAIR, 'return Math.min(99 * 100, BASE_FEE + weight * RATE);'),
      ),
    );

    const list = panel.getByLabel('Your answer');
    assert.equal(await list.inputValue(), 'a heavy parcel is capped\nan unwanted test');
    await list.fill('a heavy parcel is capped, at any weight');
    await button('Continue').click();
    await accept('Test the cap');
    await waitFor('the builder’s request', () => editor.requests[2]);
    await accept('Cap the price');
    await status('Green');

    assert.match(editor.requests[1].text, /at any weight/);
    assert.doesNotMatch(editor.requests[1].text, /an unwanted test/);
    assert.match(await timeline().innerText(), /Red: [^]*1 failed, 2 passed[^]*Green: [^]*3 passed/i);
    assert.match(readText(root, 'src/shipping.js'), /Math\.min/);
  });
});
