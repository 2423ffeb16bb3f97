// What a person does and sees in the editor, around a scripted model that each test feeds anew.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TEST_KEY, waitFor } from '../support/cli';
import { PATIENCE_MS, openEditor } from '../support/editor';
import { readText, writeFiles } from '../support/folders';
import { NO_OBJECTION, scriptAnthropic } from '../support/scripted-anthropic';

export const KEY = process.platform === 'darwin' ? 'Control+Meta' : 'Alt';
export const MOD = process.platform === 'darwin' ? 'Meta' : 'Control';
const BOX_LAG_MS = 300;
/** As on the desktop: in a browser, the editor saves by itself. */
const SETTINGS = {
  'files.autoSave': 'off',
  'editor.quickSuggestions': { other: 'off' },
  // Spares each editor the start of a language server.
  'files.associations': { '*.js': 'plaintext' },
  'git.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.hover.delay': 600_000,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
};

/** `root` is the folder that `read` and `write` work in, and the one opened unless there is a `workspaceFile`. */
export async function openWorkbench(root: string, { env = {}, settings = {}, ...options } = {}) {
  let [replies, readings] = [[], []];
  const play = (step, ...exchange) => (typeof step === 'function' ? step(...exchange) : step);
  const model = await scriptAnthropic(
    [(...exchange) => play(replies.shift() ?? { text: 'The script has run out.' }, ...exchange)],
    [(...exchange) => play(readings.shift() ?? NO_OBJECTION, ...exchange)],
  );
  const editor = await openEditor({
    folder: root,
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: TEST_KEY, ...env },
    settings: { ...SETTINGS, ...settings },
    ...options,
  });
  const { page } = editor;
  const statusItem = page.locator('.statusbar-item[id$=fixUntilGreen]');
  const threads = page.locator('.review-widget:visible');
  /** Until it changes, the status bar is about the run before. */
  const forgetStatus = () =>
    statusItem.evaluateAll((items) => {
      for (const item of items) {
        item.dataset.old = '';
        new MutationObserver(() => delete item.dataset.old).observe(item, { subtree: true, childList: true });
      }
    });
  const quickInput = page.locator('.quick-input-widget');
  const bench = {
    ...editor,
    requests: model.requests,
    readings: model.readings,
    read: (file: string) => readText(root, file),
    write: (files) => writeFiles(root, files),
    remove: (file: string) => fs.rmSync(path.join(root, file)),
    exists: (file: string) => fs.existsSync(path.join(root, file)),
    statusItem,
    threads,
    terminal: page.locator('.xterm-rows:visible'),

    script(...steps) {
      replies = steps;
      model.requests.length = 0;
    },
    scriptReader(...steps) {
      readings = steps;
      model.readings.length = 0;
    },
    run: (title: string) => editor.command(`Fix Until Green: ${title}`),
    async start(...steps) {
      bench.script(...steps);
      await forgetStatus();
      await bench.run('Start');
    },
    status: (text: string) => statusItem.and(page.locator(':not([data-old])')).getByText(text).waitFor(),
    /** The box of the current change, once it takes decisions. */
    async current(text: string) {
      const box = threads.filter({ hasText: '▶' }).filter({ hasText: text });
      await box.waitFor();
      // The editor passes changes to a box on in batches, so the arrow may be left over from before the last move.
      await sleep(BOX_LAG_MS);
      await box.waitFor();
      return box;
    },
    decide: async (text: string, name: string) => (await bench.current(text)).getByRole('button', { name }).click(),
    dialog: (text: string) => page.locator('.monaco-dialog-box', { hasText: text }),
    request: (serial: number) => waitFor(`request ${serial}`, () => model.requests[serial - 1], PATIENCE_MS),
    tab: (name: string) => page.locator('.tabs-container').getByRole('tab', { name }),
    notification: (text: string) => page.locator('.notification-toast', { hasText: text }),
    clickInTitle: (name: string | RegExp) => page.locator('.editor-actions').getByRole('button', { name }).click(),
    answerDialog: (name: string) =>
      page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true }).click(),

    /** Types into the input box whose title or prompt holds `about`. */
    async answerBox(about: string, text: string) {
      await quickInput.getByText(about).first().waitFor();
      await quickInput.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
      await quickInput.getByText(about).first().waitFor({ state: 'hidden' });
    },
    pick: (label: string) => quickInput.locator('.monaco-list-row', { hasText: label }).first().click(),

    async chooseInMenu(name: string) {
      const item = page.getByRole('menuitem', { name });
      // A menu ignores clicks for a moment after it opens, but not keys.
      await item.hover();
      await page.keyboard.press('Enter');
    },

    async openFile(file: string) {
      await editor.command('Go to File...');
      await quickInput.locator('.quick-input-box input').fill(path.join(root, file));
      // Not the row of a diff of it, which the list has from the editor's history.
      await quickInput
        .locator('.monaco-list-row', { hasText: path.basename(file), hasNotText: '(' })
        .first()
        .click();
      await page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${file}"]`).waitFor();
    },

    /** Takes the keyboard to the panel, and then with Tab to the button. */
    async pressInPanel(name: string) {
      const panel = await editor.panel();
      const button = panel.locator('.dock').getByRole('button', { name, exact: true });
      await button.and(panel.locator(':enabled')).waitFor();
      if (!(await panel.evaluate(() => document.hasFocus())))
        await editor.command('Fix Until Green: Focus on Fix Until Green View');
      await panel.locator('.dock :focus').waitFor();
      for (let tabs = 0; !(await button.and(panel.locator(':focus')).count()); tabs++) {
        if (tabs > 6) throw new Error(`Tab does not lead to ${name}`);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press('Enter');
    },

    async showView(name: string) {
      const tab = page.locator('.part.activitybar').getByRole('tab', { name });
      if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
    },

    /** Leaves no run, editor or notification for the next test, and puts `files` back. */
    async reset(files, test) {
      if (test.state !== 'passed') {
        const picture = path.join(os.tmpdir(), `fug-${test.title.replace(/\W+/g, '-').slice(0, 40)}.png`);
        await editor.screenshot(picture);
        console.log(`      The editor looked like this: ${picture}`);
        await page.keyboard.press('Escape');
      }
      const busy = statusItem.getByText(/Starting|Checking|Thinking|Retrying|Review|Answer|input|Stopping/);
      await editor.command('Fix Until Green: Stop', () => busy.count());
      await busy.waitFor({ state: 'hidden' });
      await bench.tab('Proposed').first().waitFor({ state: 'detached' });
      const unsaved = page.locator('.tabs-container .tab.dirty');
      for (let left = await unsaved.count(); left; left--) {
        await unsaved.first().click();
        await editor.command('View: Revert and Close Editor');
        await waitFor('the tab to close', async () => (await unsaved.count()) < left);
      }
      if (await page.locator('.tabs-container .tab').count()) await editor.command('View: Close All Editors');
      if (await bench.notification('').count()) await editor.command('Notifications: Clear All Notifications');
      writeFiles(root, files);
      bench.scriptReader();
      await forgetStatus();
    },

    async close() {
      await editor.close();
      model.close();
    },
  };
  return bench;
}

/** A reply of the model that is held back until `release` is called. */
export function held(step) {
  let release;
  const reply = new Promise((resolve) => (release = () => resolve(step)));
  return { reply, release };
}
