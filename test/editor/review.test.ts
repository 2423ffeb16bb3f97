import assert from 'node:assert/strict';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, repair, shop, tryRate } from '../support/shop';
import { KEY, MOD, held, openWorkbench } from './workbench';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const numbered = (count: number, name: string) =>
  Array.from({ length: count }, (_, index) => `${name} ${index + 1}.\n`).join('');
const LONG = numbered(2000, 'Rule');
const files = { ...shop, 'long.txt': LONG, 'old.txt': numbered(80, 'Old') };
const amend = (line: number) => replace('long.txt', `Rule ${line}.`, `Amended ${line}.`);
const amended = (...lines: number[]) =>
  lines.reduce((text, line) => text.replace(`Rule ${line}.`, `Amended ${line}.`), LONG);
const rateAndFee = [replace(FILE, 'RATE = 120;', 'RATE = 125;'), replace(FILE, BUG, REPAIR)];
const twoHunks = propose('Add the base fee and raise the rate', ...rateAndFee);
const fourFiles = propose(
  'Fix and tidy',
  ...rateAndFee,
  ...[10, 700, 1400, 1990].map(amend),
  replace('new.txt', '', numbered(60, 'New')),
  { path: 'old.txt', delete: true },
);
/** Keeps the run going, and the files as the review left them. */
const silence = () => held(repair).reply;

describe('reviewing a patch in the editor', function () {
  requiresEditor(this);
  let bench, page;
  before(async () => {
    const settings = { 'files.autoSaveDelay': 100 };
    ({ page } = bench = await openWorkbench(makeFolder(files), { settings }));
  });
  afterEach(function () {
    return bench.reset(files, this.currentTest);
  });
  after(() => bench?.close());

  const press = (key: string) => page.keyboard.press(`${KEY}+${key}`);
  const line = (side: string, text: string) => page.locator(`.editor.${side} .view-line`, { hasText: text });
  const shownLine = (text: string) => page.locator('.editor-instance .view-line', { hasText: text });
  const box = (text: string) => bench.threads.filter({ hasText: text });

  /** Waits until that change is marked as current, with its box on the screen. */
  async function inView(number: number) {
    const head = (await bench.current(`Change ${number} of`)).locator('.head');
    const isOnScreen = async () => {
      const [at, editor] = [await head.boundingBox(), await page.locator('.monaco-diff-editor').boundingBox()];
      return at && at.y >= editor.y && at.y + at.height <= editor.y + editor.height;
    };
    await waitFor(`change ${number} to be in view`, isOnScreen);
  }

  /** Starts a run, and takes the keyboard to the first change of its patch. */
  async function review(...steps) {
    await bench.start(...steps);
    // Until then, the command would move the cursor again, perhaps after the test's own keys.
    await inView(1);
    await bench.run('Open Pending Review');
    await page.locator('.editor.modified .monaco-editor.focused').waitFor();
  }
  async function clickIn(place, current: string) {
    await place.click({ position: { x: 4, y: 8 } });
    await page.locator('.monaco-diff-editor .monaco-editor.focused').waitFor();
    await bench.current(current);
  }
  async function typeAfter(place, text: string) {
    await place.click({ position: { x: 4, y: 8 } });
    await page.keyboard.press('End');
    await page.keyboard.insertText(text);
    await shownLine(text.trim()).waitFor();
  }

  /** What must hold whether or not the editor saves by itself. */
  function decisionsHold(autoSave: boolean) {
    it('shows each change of four files before a key decides it', async () => {
      await review(fourFiles);
      for (const [index, key] of [...'XYXYXYXX'].entries()) {
        await inView(index + 1);
        await press(key);
      }
      await bench.status('Green');
      assert.deepEqual(
        [bench.read(FILE), bench.read('long.txt'), bench.exists('new.txt'), bench.exists('old.txt')],
        [REPAIRED, amended(700, 1990), false, true],
      );
    });

    it('keeps a rejection and an accepted edit when the diff is closed without saving', async () => {
      await review(propose('Three changes', ...rateAndFee, amend(10)));
      await press('X');
      await bench.current('Change 2 of');
      await typeAfter(line('modified', 'BASE_FEE + weight'), ' // cents');
      await press('Y');
      await bench.current('Change 3 of');
      await bench.command('View: Close All Editors');
      if (!autoSave) await bench.answerDialog("Don't Save");
      await bench.tab('Proposed').first().waitFor({ state: 'detached' });
      await bench.statusItem.getByText('Review the patch').click();
      await bench.current('Change 3 of');
      await bench.clickInTitle('Accept Patch');
      await bench.status('Green');
      assert.equal(bench.read(FILE), SHIPPING.replace(BUG, `${REPAIR} // cents`));
    });

    it('hands back an edit of the proposal after a reload, and has written nothing', async () => {
      await review(twoHunks);
      await typeAfter(line('modified', 'RATE = 125'), ' // mine');
      await press('Y');
      await bench.current('Change 2 of');
      if (autoSave) await page.locator('.tab.dirty').waitFor({ state: 'detached' });
      await bench.reload();
      await bench.notification('Your edit of the proposed src/shipping.js was not applied').waitFor();
      await page.locator('.monaco-editor[data-uri^=untitled] .view-line', { hasText: '// mine' }).waitFor();
      await bench.tab('Proposed').waitFor({ state: 'detached' });
      assert.equal(bench.read(FILE), SHIPPING);
    });

    it('keeps what is typed in the real file meanwhile, and sends the stale patch back with the reasons', async () => {
      await review(propose('Try a rate of 150', amend(10), replace(FILE, '120', '150')), repair);
      await bench.decide('Change 1 of 2', 'Reject with a Reason…');
      await bench.answerBox('Tell the model why', 'The rules are law');
      await bench.current('Change 2 of 2');
      await bench.openFile(FILE);
      await typeAfter(shownLine('module.exports'), ' // meanwhile');
      if (autoSave) await waitFor('Auto Save', () => bench.read(FILE).includes('meanwhile'));
      await bench.run('Open Pending Review');
      await bench.decide('Try a rate of 150', 'Accept Change');
      if (!autoSave) {
        await box('Change 2 of 2 · ✓ Accepted').waitFor();
        await bench.answerDialog('Cancel');
        await bench.decide('Change 2 of 2 · +1', 'Accept Change');
        await bench.answerDialog('Save');
      }
      await bench.decide('Add the base fee', 'Accept Change');
      await bench.status('Green');
      assert.equal(bench.read(FILE), REPAIRED.replace('BASE_FEE };', 'BASE_FEE }; // meanwhile'));
      assert.match(bench.requests[1].latest, /The rules are law/);
    });
  }

  it('goes from the button to Green, writing nothing until the patch is accepted', async () => {
    bench.script(repair);
    await (await bench.panel()).getByRole('button', { name: 'Fix Until Green', exact: true }).click();
    await bench.current('Add the base fee');
    assert.equal(bench.read(FILE), SHIPPING);
    await bench.clickInTitle('Accept Patch');
    await bench.status('Green');
    assert.deepEqual([bench.read(FILE), bench.requests.length], [REPAIRED, 1]);
  });

  it('writes the accepted hunk of a CRLF file, takes a decision back, and passes on a reason', async () => {
    const withCrlf = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    bench.write({ [FILE]: withCrlf(SHIPPING) });
    await bench.start(twoHunks, tryRate(125, 130), silence());
    await bench.decide('Change 1 of 2', 'Reject Change');
    await bench.current('Change 2 of 2');
    await box('Change 1 of 2 · ✕ Rejected').getByRole('button', { name: 'Undo Decision' }).click();
    await bench.current('Change 1 of 2');
    await box('Change 2 of 2').getByRole('button', { name: 'Reject with a Reason…' }).click();
    await bench.answerBox('Tell the model why', 'The fee is waived this month');
    await box('Rejected · The fee is waived').waitFor();
    await bench.decide('Change 1 of 2', 'Accept Change');
    assert.match((await bench.request(2)).latest, /RATE = 125[^]*The fee is waived this month/);
    assert.equal(bench.read(FILE), withCrlf(SHIPPING.replace('120', '125')));

    await bench.current('Try a rate of 130');
    await bench.clickInTitle('Reject Patch');
    await bench.answerBox('Tell the model why', 'The rate is fixed by contract');
    assert.match((await bench.request(3)).latest, /The rate is fixed by contract/);
  });

  it('steps through the changes, and decides the one that was stepped to or clicked on the left', async () => {
    await review(propose('Amend', ...[100, 104, 1400, 1990].map(amend)), silence());
    // The editor puts the cursor on the first change once it has worked out the diff.
    await page.locator('.editor.modified .line-insert').first().waitFor();
    await page.keyboard.press(`${MOD}+Home`);
    await line('modified', 'Rule 1.').waitFor();
    for (const number of [1, 2, 3, 4]) {
      await press('J');
      if (number === 1) await line('modified', 'Amended 100.').waitFor();
      await inView(number);
    }
    await press('X');
    await inView(1);
    await clickIn(line('original', 'Rule 104.'), 'Change 2 of');
    await press('X');
    await inView(3);
    await bench.run('Accept File');
    await bench.request(2);
    assert.equal(bench.read('long.txt'), amended(100, 1400));
  });

  it('only brings the change into view when it is scrolled away, covered, or the keyboard is elsewhere', async () => {
    const focused = page.locator('.editor.modified .monaco-editor.focused');
    const comesBack = async () => {
      await line('modified', 'Amended 700.').waitFor();
      await focused.waitFor();
      await inView(1);
      await bench.current('Change 1 of 2 · +1');
    };
    await bench.start(propose('Amend', amend(700), amend(1400)));
    await inView(1);
    // A command that opens the review may still move the cursor once the editor has the keyboard. A click cannot.
    await clickIn(line('modified', 'Amended 700.'), 'Change 1 of');
    await focused.waitFor();
    await page.keyboard.press(`${MOD}+Home`);
    await line('modified', 'Rule 1.').waitFor();
    await press('Y');
    await comesBack();

    await bench.showView('Search');
    await page.locator('.search-view textarea').first().click();
    await press('Y');
    await comesBack();

    await bench.openFile('old.txt');
    await bench.run('Accept Change');
    await comesBack();

    await bench.command('View: Toggle Maximized Panel');
    await page.locator('.part.editor').waitFor({ state: 'hidden' });
    await bench.run('Accept Change');
    await comesBack();

    await bench.run('Show All Files of the Patch');
    await page.locator('.multiDiffEntry .editor.modified .view-line', { hasText: 'Amended 1400.' }).click();
    assert.equal(await bench.threads.count(), 0);
    await press('X');
    await comesBack();
  });

  it('takes two quick clicks for one, and asks before Accept Patch deletes a file unseen', async () => {
    await bench.start(propose('Amend', ...[700, 1400].map(amend), { path: 'old.txt', delete: true }), silence());
    await bench.current('Change 1 of');
    // The second click lands on the next box, as it does once that has scrolled under the mouse.
    const accept = bench.threads.getByRole('button', { name: 'Accept Change' });
    await accept.nth(1).waitFor();
    await accept.evaluateAll((buttons) => buttons.forEach((button) => button.click()));
    await bench.current('Change 2 of 3 · +1');

    await bench.clickInTitle('Accept Patch');
    await bench.dialog('It deletes old.txt').waitFor();
    await bench.answerDialog('Show Me');
    await inView(3);
    await bench.decide('Delete this file', 'Accept Change');
    await bench.decide('Change 2 of', 'Reject Change');
    await bench.request(2);
    assert.deepEqual([bench.read('long.txt'), bench.exists('old.txt')], [amended(700), false]);
  });

  it('shows a move as one rename, here and in Source Control, and restores it as one', async () => {
    const move = { path: 'long.txt', move_to: 'rules.txt' };
    const [early, late] = [10, 1990].map((at) => ({ ...amend(at), path: 'rules.txt' }));
    await review(propose('Move it', move, early), propose('Move and fix', move, early, late, rateAndFee[1]));
    await bench.tab('rules.txt (Proposed Rename)').waitFor();
    await bench.decide('long.txt → rules.txt', 'Reject Change');
    await bench.current('Move and fix');
    assert.deepEqual([bench.read('long.txt'), bench.exists('rules.txt')], [LONG, false]);
    await bench.run('Open Pending Review');
    await page.locator('.editor.modified .monaco-editor.focused').waitFor();
    for (const [index, key] of [...'YXYY'].entries()) {
      await inView(index + 1);
      await press(key);
    }
    await bench.status('Green');
    assert.deepEqual([bench.exists('long.txt'), bench.read('rules.txt')], [false, amended(1990)]);

    await bench.showView('Source Control');
    const rows = (text: string) => page.locator('.scm-view .monaco-list-row', { hasText: text });
    await rows('rules.txt').first().click();
    await bench.tab('long.txt → rules.txt (Checkpoint 1)').waitFor();
    assert.equal(await rows('long.txt').count(), 0);
    await rows('rules.txt').last().hover();
    await rows('rules.txt').last().getByRole('button', { name: 'Restore File' }).click();
    await bench.status('Restored to 0');
    assert.deepEqual([bench.read('long.txt'), bench.exists('rules.txt'), bench.read(FILE)], [LONG, false, REPAIRED]);
  });

  it('accepts the rest of a run, asks before it patches under typing, and stops at a warning', async () => {
    const weaken = propose('Leave early', replace(FILE, 'const BASE_FEE', 'process.exit(0);\nconst BASE_FEE'));
    const typeMeanwhile = async () => {
      await bench.openFile(FILE);
      await typeAfter(shownLine('module.exports'), ' // meanwhile');
      return tryRate(130, 140);
    };
    await bench.start(tryRate(120, 130), typeMeanwhile, tryRate(130, 140), weaken);
    await bench.current('Try a rate of 130');
    await bench.run('Accept the Rest of This Run');
    await bench.answerDialog('Save');
    await box('Warning').filter({ hasText: 'ends the process' }).waitFor();
    assert.match(bench.read(FILE), /RATE = 140[^]*meanwhile/);
    assert.doesNotMatch(bench.read(FILE), /exit/);
  });

  it('offers to save before the checks, tells of a review while it waits, and lets Ctrl+Z undo the patch', async () => {
    await bench.openFile(FILE);
    await page.keyboard.press(`${MOD}+End`);
    await page.keyboard.type('// mine');
    await bench.start(async () => {
      await bench.showView('Search');
      await page.locator('.search-view').waitFor();
      return repair;
    });
    await bench.answerDialog('Save');
    assert.match((await bench.request(1)).text, /\/\/ mine/);
    await bench.notification('A patch is waiting').waitFor();
    await bench.decide('Change 1 of 1', 'Accept Change');
    await bench.notification('Green').waitFor();
    await bench.notification('A patch is waiting').waitFor({ state: 'hidden' });
    await shownLine('BASE_FEE + weight').click();
    await page.keyboard.press(`${MOD}+Z`);
    await page.keyboard.press(`${MOD}+S`);
    await waitFor('the undone file', () => bench.read(FILE) === `${SHIPPING}// mine`);
    await page.locator('.tab.dirty').waitFor({ state: 'detached' });
  });

  describe('with Auto Save off', () => decisionsHold(false));

  describe('with Auto Save on, in a window too narrow for two sides', () => {
    before(async () => {
      await page.setViewportSize({ width: 1100, height: 900 });
      await bench.command('File: Toggle Auto Save');
    });
    decisionsHold(true);
  });
});
