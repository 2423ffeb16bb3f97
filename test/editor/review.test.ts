import assert from 'node:assert/strict';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, repair, shop, tryRate } from '../support/shop';
import { MOD, openWorkbench } from './workbench';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const twoHunks = propose(
  'Add the base fee and raise the rate',
  replace(FILE, 'RATE = 120;', 'RATE = 125;'),
  replace(FILE, BUG, REPAIR),
);

describe('reviewing a patch in the editor', () => {
  requiresEditor();
  let bench, page;
  before(async () => ({ page } = bench = await openWorkbench(makeFolder(shop))));
  afterEach(function () {
    return bench.reset(shop, this.currentTest);
  });
  after(() => bench?.close());

  const thread = (text: string) => bench.threads.filter({ hasText: text });
  const click = (text: string, name: string) => thread(text).getByRole('button', { name }).first().click();
  const proposedLine = (text: string) => page.locator('.editor.modified .view-line', { hasText: text });
  const shownLine = (text: string) => page.locator('.editor-instance .view-line', { hasText: text });

  it('goes from the button to Green, writing nothing until the patch is accepted', async () => {
    bench.script(repair);
    await (await bench.panel()).getByRole('button', { name: 'Fix Until Green', exact: true }).click();
    await thread('Add the base fee').waitFor();
    assert.equal(bench.read(FILE), SHIPPING);
    assert.doesNotMatch(await bench.statusItem.innerText(), /Green/);
    await bench.clickInTitle('Accept Patch');
    await bench.status('Green');
    assert.equal(bench.read(FILE), REPAIRED);
    assert.equal(bench.requests.length, 1);
  });

  it('writes the accepted hunk of a CRLF file, and tells the model why the other was rejected', async () => {
    const withCrlf = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    bench.write({ [FILE]: withCrlf(SHIPPING) });
    await bench.start(twoHunks, tryRate(125, 130));
    await click('Change 2 of 2', 'Reject with a Reason…');
    await bench.answerBox('Tell the model why', 'The fee is waived this month');
    await click('Change 1 of 1', 'Accept Change');
    const { latest } = await bench.request(2);
    assert.equal(bench.read(FILE), withCrlf(SHIPPING.replace('120', '125')));
    assert.match(latest, /The fee is waived this month/);
    assert.match(latest, /RATE = 125/);
    await thread('Try a rate of 130').waitFor();
  });

  it('takes each hunk in turn from the keyboard', async () => {
    await bench.start(twoHunks);
    await thread('Change 2 of 2').waitFor();
    await page.locator('.editor.modified .monaco-editor.focused').waitFor();
    await page.keyboard.press(`${MOD}+Alt+N`);
    await thread('Change 1 of 1').waitFor();
    await page.keyboard.press(`${MOD}+Alt+Y`);
    await bench.status('Green');
    assert.equal(bench.read(FILE), REPAIRED);
  });

  it('writes the proposed text as the user edited it', async () => {
    await bench.start(repair);
    await proposedLine('BASE_FEE + weight').click();
    await page.keyboard.press('End');
    await page.keyboard.type(' // cents');
    await bench.clickInTitle('Accept Patch');
    await bench.status('Green');
    assert.equal(bench.read(FILE), SHIPPING.replace(BUG, `${REPAIR} // cents`));
  });

  it('accepts nothing when the diff is closed, reopens it, and passes on the reason for a rejection', async () => {
    await bench.start(tryRate(120, 150), repair);
    await thread('Try a rate of 150').waitFor();
    await bench.command('View: Close All Editors');
    await bench.threads.waitFor({ state: 'detached' });
    await bench.statusItem.getByText('Review the patch').click();
    await bench.clickInTitle('Reject Patch');
    await bench.answerBox('Tell the model why', 'The rate is fixed by contract');
    assert.match((await bench.request(2)).latest, /The rate is fixed by contract/);
    assert.equal(bench.read(FILE), SHIPPING);
    await thread('Add the base fee').waitFor();
  });

  it('shows all the files of a patch together, new and deleted ones too', async () => {
    bench.write({ 'src/old.js': 'exports.unused = true;\n' });
    const edits = [replace(FILE, BUG, REPAIR), replace('src/new.js', '', 'exports.added = true;\n')];
    await bench.start(propose('Fix and tidy', ...edits, { path: 'src/old.js', delete: true }));
    await click('Change 1 of 1', 'Accept Change');
    await click('New file', 'Reject Change');
    await click('Delete this file', 'Accept Change');
    await bench.status('Green');
    assert.deepEqual(
      [bench.read(FILE), bench.exists('src/new.js'), bench.exists('src/old.js')],
      [REPAIRED, false, false],
    );
  });

  it('accepts the rest of a run, but stops at a warning, which is on its hunk', async () => {
    const weaken = propose('Expect less', replace('test/shipping.test.js', '2530', '2380'));
    await bench.start(tryRate(120, 130), tryRate(130, 140), weaken);
    await thread('Try a rate of 130').waitFor();
    await bench.run('Accept the Rest of This Run');
    await thread('Warning').filter({ hasText: 'test/shipping.test.js' }).waitFor();
    assert.match(bench.read(FILE), /RATE = 140/);
    assert.equal(bench.read('test/shipping.test.js'), shop['test/shipping.test.js']);
    await bench.notification('Sandbox the next runs?').waitFor();
  });

  it('offers to save before the checks, shows the patch in the open file, and lets Ctrl+Z undo it', async () => {
    await bench.openFile(FILE);
    await page.keyboard.press(`${MOD}+End`);
    await page.keyboard.type('// mine');
    await bench.start(repair);
    await bench.answerDialog('Save');
    assert.match((await bench.request(1)).text, /\/\/ mine/);
    await click('Change 1 of 1', 'Accept Change');
    await bench.status('Green');
    await shownLine('BASE_FEE + weight').click();
    await page.keyboard.press(`${MOD}+Z`);
    await page.keyboard.press(`${MOD}+S`);
    await waitFor('the undone file', () => bench.read(FILE) === `${SHIPPING}// mine`);
  });

  it('keeps what is typed during a review, and sends the stale patch back to the model', async () => {
    await bench.start(tryRate(120, 150), repair);
    await thread('Try a rate of 150').waitFor();
    await bench.openFile(FILE);
    await page.keyboard.press(`${MOD}+End`);
    await page.keyboard.type('// meanwhile');
    await bench.run('Accept Patch');
    await bench.answerDialog('Save');
    await bench.request(2);
    assert.equal(bench.read(FILE), `${SHIPPING}// meanwhile`);
    await click('Add the base fee', 'Accept Change');
    await bench.status('Green');
    assert.equal(bench.read(FILE), `${REPAIRED}// meanwhile`);
  });

  it('asks before it patches under unsaved typing, even with automatic approval', async () => {
    const typeMeanwhile = async () => {
      await bench.openFile(FILE);
      await page.keyboard.press(`${MOD}+End`);
      await page.keyboard.type('// meanwhile');
      await shownLine('// meanwhile').waitFor();
      return undoAndRepair;
    };
    const undoAndRepair = propose('Add the base fee', replace(FILE, '130', '120'), replace(FILE, BUG, REPAIR));
    await bench.start(tryRate(120, 130), typeMeanwhile, undoAndRepair);
    await thread('Try a rate of 130').waitFor();
    await bench.run('Accept the Rest of This Run');
    await bench.answerDialog('Save');
    await bench.status('Green');
    assert.equal(bench.read(FILE), `${REPAIRED}// meanwhile`);
  });

  it('tells of a review while the panel is hidden, sends pinned lines, and accepts a whole file', async () => {
    bench.write({ 'tariff.txt': 'the pinned line\nthe other line\n' });
    await bench.openFile('tariff.txt');
    await page.keyboard.press('Shift+End');
    await bench.run('Pin Selected Lines');
    await bench.showView('Explorer');
    await page.locator('.explorer-folders-view [aria-label*=Pinned]').first().waitFor();
    await bench.start(async () => {
      await bench.showView('Search');
      await page.locator('.search-view').waitFor();
      return repair;
    });
    await bench.notification('A patch is waiting').getByRole('button', { name: 'Review' }).click();
    assert.match(bench.requests[0].text, /the pinned line/);
    assert.doesNotMatch(bench.requests[0].text, /the other line/);
    await bench.run('Accept File');
    await bench.status('Green');
  });

  it('accepts nothing when the window is reloaded, and can then run again', async () => {
    await bench.start(twoHunks);
    await click('Change 2 of 2', 'Accept Change');
    await thread('Change 1 of 1').waitFor();
    await bench.reload();
    await bench.start(repair);
    await thread('Change 1 of 1').waitFor();
    assert.equal(bench.read(FILE), SHIPPING);
    assert.equal(await bench.tab('Proposed').count(), 1);
  });
});
