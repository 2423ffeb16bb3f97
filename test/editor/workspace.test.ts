import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { waitFor } from '../support/cli';
import { requiresEditor } from '../support/editor';
import { makeFolder } from '../support/folders';
import { BUG, REPAIR, SHIPPING, configFile, repair, shop, tryRate } from '../support/shop';
import { propose, replace } from '../support/scripted-anthropic';
import { MOD, openWorkbench } from './workbench';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const files = {
  ...shop,
  'pricing.md': 'Every parcel pays the zebra fee.\n',
  '.env': 'TOKEN=not-for-the-model\n',
};
const checkOf = (script: string) => ({
  ...configFile({ checks: [{ name: 'script', kind: 'build', command: 'node check.js' }] }),
  'check.js': script,
});

/** A process that is dead but not yet reaped does not count. */
const isAlive = (pid: string) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());

describe('a run in the editor', function () {
  requiresEditor(this);
  let bench, page;
  before(async () => {
    ({ page } = bench = await openWorkbench(makeFolder(files), { env: { FIX_UNTIL_GREEN_APPROVAL: 'auto' } }));
  });
  afterEach(function () {
    return bench.reset(files, this.currentTest);
  });
  after(() => bench?.close());

  const row = (name: string) => page.locator('.explorer-folders-view').getByRole('treeitem', { name });
  const badge = (name: string) => row(name).locator('.monaco-icon-label[aria-label*="Pinned"]');

  async function runToGreen(...steps) {
    await bench.start(...steps);
    await bench.request(steps.length);
    await bench.status('Green');
  }

  // First, while no new file moves the Explorer's rows under the mouse.
  describe('pins', () => {
    async function inExplorer(name: string, item: string) {
      await bench.showView('Explorer');
      // A menu that is open does not gain the items of an extension that loads meanwhile.
      await waitFor(item, async () => {
        await page.keyboard.press('Escape');
        await row(name).click({ button: 'right' });
        const offered = await page
          .getByRole('menuitem', { name: item })
          .waitFor({ timeout: 3000 })
          .then(
            () => true,
            () => false,
          );
        // Rows can move between aiming and clicking.
        return offered && (await row(name).and(page.locator('.focused')).count());
      });
      await bench.chooseInMenu(item);
    }

    it('sends a file pinned in the Explorer to the model, under its new name, until it is unpinned', async () => {
      await inExplorer('pricing.md', 'Pin File');
      await badge('pricing.md').waitFor();
      await inExplorer('pricing.md', 'Rename');
      await page.locator('.explorer-folders-view input').fill('tariff.md');
      await page.keyboard.press('Enter');
      await badge('tariff.md').waitFor();
      await runToGreen(repair);
      assert.match(bench.requests[0].text, /tariff\.md[^]*zebra fee/);

      await inExplorer('tariff.md', 'Unpin File');
      await badge('tariff.md').waitFor({ state: 'detached' });
      bench.write({ [FILE]: SHIPPING });
      await runToGreen(repair);
      assert.doesNotMatch(bench.requests[0].text, /zebra fee/);
    });

    it('follows a range through typing and a patch, and can then pin its file whole', async () => {
      const panel = await bench.panel();
      const chips = panel.getByRole('list', { name: 'Pins' });
      bench.write({ 'notes.txt': 'first\n' });
      await panel.getByRole('button', { name: 'Back', exact: true }).click();
      await bench.openFile('notes.txt');
      await page.keyboard.press(`${MOD}+End`);
      await page.keyboard.insertText('the walrus rule\nlast\n');
      for (const key of ['ArrowUp', 'ArrowUp', 'Shift+End']) await page.keyboard.press(key);
      await bench.run('Pin Selected Lines');
      await chips.getByText('notes.txt:2').waitFor();
      await page.locator('.monaco-editor.focused').waitFor();
      await page.keyboard.press(`${MOD}+Home`);
      await page.keyboard.insertText('padding\n'.repeat(5));
      await chips.getByText('notes.txt:7').waitFor();

      await bench.start(propose('Add a title', replace('notes.txt', 'first', 'Notes\n\nfirst')), repair);
      await bench.answerDialog('Save');
      await bench.status('Green');
      assert.match(bench.requests[0].text, /lines="7 of 8">\nthe walrus rule\n<|lines="7-7 of 8">\nthe walrus rule\n</);
      assert.match(await panel.locator('.report').innerText(), /Pins sent\s+notes\.txt:7/i);
      await panel.getByRole('button', { name: 'Back', exact: true }).click();
      await chips.getByText('notes.txt:9').waitFor();
      await bench.clickInTitle(/^Pin File/);
      await chips.getByText('notes.txt', { exact: true }).waitFor();
      assert.doesNotMatch(await chips.innerText(), /:9/);
    });

    it('marks a pin whose file has gone, and runs without it', async () => {
      const panel = await bench.panel();
      bench.remove('notes.txt');
      await panel.locator('.chip').getByText('Not sent: notes.txt does not exist.').waitFor();
      await runToGreen(repair);
      await panel.getByText('A pin is left out').waitFor();
      await panel.getByRole('button', { name: 'Back', exact: true }).click();
      await panel.getByRole('button', { name: 'Unpin notes.txt' }).click();
      await panel.locator('.chip.troubled').waitFor({ state: 'detached' });
    });

    it('marks a range that has shrunk', async () => {
      const panel = await bench.panel();
      bench.write({ 'notes.txt': 'one\ntwo\nthree\n' });
      await bench.openFile('notes.txt');
      await page.locator('.view-line', { hasText: 'three' }).waitFor();
      await page.keyboard.press(`${MOD}+A`);
      await bench.run('Pin Selected Lines');
      await panel.locator('.chip').getByText('notes.txt:1-3').waitFor();
      bench.write({ 'notes.txt': 'one\nthree\n' });
      await panel.locator('.chip').getByText('It has shrunk from 3 lines to 2.').waitFor();
      await panel.getByRole('button', { name: 'Unpin notes.txt' }).click();
      await panel.locator('.chip.troubled').waitFor({ state: 'detached' });
    });

    it('marks the pin that passes the total, and runs with the others', async () => {
      const panel = await bench.panel();
      const names = ['a.txt', 'b.txt', 'c.txt'];
      bench.write(Object.fromEntries(names.map((name) => [name, 'short\n'])));
      for (const name of names) {
        await bench.openFile(name);
        await bench.clickInTitle(/^Pin File/);
        await panel.locator('.chip').getByText(name).waitFor();
      }
      await bench.command('View: Close All Editors');
      bench.write(Object.fromEntries(names.map((name) => [name, `${`in ${name} `.repeat(10)}\n`.repeat(1600)])));
      await panel.locator('.chip').getByText('With c.txt, the pins are over').waitFor();
      await runToGreen(repair);
      assert.deepEqual(
        names.map((name) => bench.requests[0].text.includes(`in ${name} in`)),
        [true, true, false],
      );
      await panel.getByRole('button', { name: 'Back', exact: true }).click();
      for (const name of names) await panel.getByRole('button', { name: `Unpin ${name}` }).click();
      await panel.locator('.chip.troubled').waitFor({ state: 'detached' });
      for (const name of names) bench.remove(name);
    });

    it('refuses a secret, with the reason', async () => {
      await inExplorer('.env', 'Pin File');
      await bench
        .notification('.env')
        .filter({ hasText: /secret/ })
        .waitFor();
      assert.equal(await badge('.env').count(), 0);
    });
  });

  describe('checkpoints in Source Control', () => {
    const group = (text: string) => page.locator('.scm-view .monaco-list-row', { hasText: text }).first();
    async function clickOn(row, name: string) {
      await row.hover();
      await row.getByRole('button', { name }).click();
    }
    const becomes = (text: string, file = FILE) => waitFor(`${file} to change`, () => bench.read(file) === text);
    const finish = propose('Add the base fee', replace(FILE, 'RATE = 130;', 'RATE = 120;'), replace(FILE, BUG, REPAIR));

    it('come back after a reload, as pins do, and restore, undo and go on', async () => {
      await runToGreen(tryRate(120, 130), finish);
      await bench.showView('Explorer');
      await bench.run('Choose What to Pin…');
      await bench.pick('pricing.md');
      await badge('pricing.md').waitFor();
      await bench.reload();
      await badge('pricing.md').waitFor();
      await bench.showView('Source Control');
      await group('2 · Add the base fee · 1 → 0 failing').waitFor();

      await group('shipping.js').click();
      await bench.tab('shipping.js (Checkpoint 2)').waitFor();
      await page.locator('.editor.original .view-line', { hasText: '130' }).waitFor();
      await clickOn(group('shipping.js'), 'Open File');
      await page.locator('.dirty-diff-glyph').first().waitFor();

      const mine = '// mine\n';
      bench.write({ [FILE]: REPAIRED + mine });
      await clickOn(group('1 · Try a rate of 130'), 'Restore Checkpoint');
      await becomes(SHIPPING.replace('120', '130') + mine);
      await bench.status('Restored to 1');
      await bench.notification('to checkpoint 1').getByText('Undo').click();
      await becomes(REPAIRED + mine);
      // The new group moves the others down.
      await group('4 · Restore').waitFor();

      await clickOn(group('0 · Before the run'), 'Restore Checkpoint');
      await becomes(SHIPPING + mine);
      bench.script(repair);
      await bench.notification('to checkpoint 0').getByText('Go On from Here').click();
      await bench.status('Green');
      assert.equal(bench.read(FILE), REPAIRED + mine);
      assert.equal(await bench.notification('to checkpoint').count(), 0);
    });

    it('restore one file, and ask before overwriting an edit of the same lines', async () => {
      await runToGreen(propose('Fix and note', replace(FILE, BUG, REPAIR), replace('pricing.md', 'zebra', 'base')));
      await bench.showView('Source Control');
      await group('1 · Fix and note').waitFor();
      const mine = REPAIRED.replace('BASE_FEE + weight', '490 + weight');
      bench.write({ [FILE]: mine });
      await clickOn(page.locator('.scm-view .monaco-list-row', { hasText: 'shipping.js' }).last(), 'Restore File');
      await page.locator('.monaco-dialog-box', { hasText: FILE }).waitFor();
      assert.equal(bench.read(FILE), mine);
      await bench.answerDialog('Overwrite');
      await becomes(SHIPPING);
      assert.match(bench.read('pricing.md'), /base fee/);
      await bench.run('Undo Restore');
      await becomes(mine);
    });
  });

  describe('the terminal', () => {
    async function startHungCheck(name: string) {
      bench.write(
        checkOf(
          `fs = require('fs'); fs.writeFileSync('${name}', String(process.pid)); console.log('working'); setInterval(() => {}, 1000);`,
        ),
      );
      await bench.start();
      const pid = await waitFor('the check', () => bench.exists(name) && bench.read(name));
      assert.ok(isAlive(pid));
      return pid;
    }

    it("shows colour, tells a check its size, and passes on the answer to a check's prompt", async () => {
      bench.write(
        checkOf(`
          const lines = require('readline').createInterface({ input: process.stdin, output: process.stdout });
          console.log('\\x1b[35mpurple\\x1b[0m');
          process.stdout.on('resize', () => console.log('resized'));
          lines.question('Which port? ', (port) => process.exit(port === '8123' ? 0 : 1));`),
      );
      await bench.start();
      await bench.terminal.locator('.xterm-fg-5', { hasText: 'purple' }).waitFor();
      await bench.status('A check wants input');
      await bench.command('View: Toggle Primary Side Bar Visibility');
      await bench.terminal.getByText('resized').first().waitFor();
      await bench.command('View: Toggle Primary Side Bar Visibility');
      await bench.run('Show Terminal');
      await page.locator('.xterm.focus').waitFor();
      await page.keyboard.type('8123\n');
      await bench.status('Green');
    });

    it('ends the check on Stop', async () => {
      const pid = await startHungCheck('stopped.pid');
      await bench.run('Stop');
      await bench.status('Stopped');
      assert.equal(isAlive(pid), false);
    });

    it('stops the run when it is closed', async () => {
      const pid = await startHungCheck('closed.pid');
      await bench.terminal.getByText('working').waitFor();
      await bench.command('Terminal: Kill All Terminals');
      await bench.status('Stopped');
      assert.equal(isAlive(pid), false);
    });
  });

  describe('what is run and fixed', () => {
    it('runs a check from tasks.json, with its variables and what it depends on', async () => {
      const tasks = [
        {
          label: 'prepare',
          type: 'shell',
          command: 'echo "$SIZE" > prepared.txt',
          options: { env: { SIZE: '${config:editor.tabSize}' } },
        },
        { label: 'Unit tests', type: 'shell', command: 'node --test ${workspaceFolder}/test/', dependsOn: 'prepare' },
      ];
      bench.write({
        '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks }),
        'prepared.txt': '',
        ...configFile({ checks: [{ name: 'unit', kind: 'test', task: 'Unit tests' }] }),
      });
      await runToGreen(repair);
      assert.deepEqual([bench.read('prepared.txt'), bench.read(FILE)], ['4\n', REPAIRED]);
    });

    it('fixes only the test file whose button was clicked, and opens the report', async () => {
      bench.write({
        'test/other.test.js': "require('node:test')('an old wound', () => { throw new Error('still sore'); });\n",
      });
      bench.script(repair);
      await bench.openFile('test/shipping.test.js');
      await bench.clickInTitle('Fix Failures in This File');
      await bench.status('Fixed');
      assert.doesNotMatch(bench.requests[0].text, /still sore/);
      await bench.run('Open Report');
      const shows = (frame) =>
        frame
          .locator('.markdown-body', { hasText: 'Add the base fee' })
          .count()
          .catch(() => 0);
      await waitFor('the report', async () => (await Promise.all(page.frames().map(shows))).some(Boolean));
    });
  });
});
