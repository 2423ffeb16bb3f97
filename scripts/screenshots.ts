// Makes the images in docs/images by clicking through the packaged extension, with scripted model replies.
// Arguments name the images to make; without any, it makes them all.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { TEST_KEY } from '../test/support/cli';
import { openEditor } from '../test/support/editor';
import { PROJECT_ROOT, commitAll } from '../test/support/folders';
import { NO_OBJECTION, propose, scriptAnthropic, useTool } from '../test/support/scripted-anthropic';
import { BUGS, copyExample, repairOf } from './example';

const IMAGES = path.join(PROJECT_ROOT, 'docs/images');
const SIDE_BAR_PX = 350;
const TERMINAL_PX = 200;
const SETTINGS = {
  'breadcrumbs.enabled': false,
  'diffEditor.renderSideBySide': false,
  'editor.fontSize': 13,
  'editor.minimap.enabled': false,
  'terminal.integrated.fontSize': 12,
  'window.commandCenter': false,
  'window.title': '${rootName}',
  'workbench.layoutControl.enabled': false,
};

fs.mkdirSync(IMAGES, { recursive: true });

await shoot('review-dark.png', [repairOf(BUGS)], async ({ page, command, start }) => {
  await start();
  await page.locator('.review-widget:visible', { hasText: '▶' }).waitFor();
  await command('Terminal: Scroll to Top');
});

const shortcut = propose('Charge by quantity, and ship free from 50.00', BUGS[0].edit, {
  ...BUGS[1].edit,
  new_text: 'amount > FREE_SHIPPING_FROM - 100',
});
const message = 'An order of 49.50 now ships free. The limit is 50.00, and no test tries an amount just below it.';
const objection = useTool('submit_review', {
  findings: [{ path: BUGS[1].edit.path, line: 21, severity: 'blocker', message }],
});

await shoot(
  'objection-light.png',
  [shortcut],
  async ({ page, command, start }) => {
    await start();
    await page.locator('.review-widget:visible', { hasText: '▶' }).waitFor();
    await command('View: Toggle Panel Visibility');
    await command('Fix Until Green: Go to Next Change');
    await page.locator('.review-widget:visible', { hasText: '▶' }).getByText(message).waitFor();
  },
  objection,
);

const oneByOne = BUGS.map((bug) => repairOf([bug]));

await shoot('green-light.png', oneByOne, async ({ start, acceptAll, click }) => {
  await start();
  await acceptAll();
  await click('Compare with the start');
});

await shoot('checkpoints-dark.png', oneByOne, async ({ page, start, acceptAll, click }) => {
  await start();
  await acceptAll();
  await click('Checkpoint 2');
  await page.locator('.monaco-diff-editor').waitFor();
  await page.locator('.part.activitybar').getByRole('tab', { name: 'Source Control' }).click();
  await page.locator('.scm-view .monaco-list-row', { hasText: 'Before the run' }).hover();
});

async function shoot(name: string, replies, scene, reading = NO_OBJECTION) {
  if (process.argv.length > 2 && !process.argv.includes(name)) return;
  const theme = name.includes('light') ? 'Light Modern' : 'Dark Modern';
  const model = await scriptAnthropic(replies, [reading]);
  const folder = commitAll(copyExample());
  const editor = await openEditor({
    folder,
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: TEST_KEY },
    settings: { ...SETTINGS, 'workbench.colorTheme': theme },
    window: { viewport: { width: 1280, height: 900 } },
  });
  try {
    const { page } = editor;
    const panel = await editor.panel();
    const click = (name: string) => panel.getByRole('button', { name, exact: true }).click();
    await widenSideBar(page);
    await scene({
      page,
      click,
      command: editor.command,
      async start() {
        await click('Fix Until Green');
        await page.locator('.xterm-rows').waitFor();
        await lowerTerminal(page);
      },
      async acceptAll() {
        for (const { summary } of BUGS) {
          await panel.getByText(summary, { exact: true }).waitFor();
          await click('Accept');
        }
        await click('Keep all');
        await panel.getByRole('region', { name: 'Report' }).waitFor();
      },
    });
    // Highlighting and the terminal are painted a little after all else.
    await page.waitForTimeout(4000);
    const shown = await page.locator('.xterm-rows, .part.sidebar').allInnerTexts();
    assert.ok(!shown.join().includes(path.dirname(folder)), `${name} would show a path of this machine`);
    await editor.screenshot(path.join(IMAGES, name));
    console.log(`Wrote docs/images/${name}`);
  } finally {
    await editor.close();
    model.close();
  }
}

async function widenSideBar(page) {
  const { x, width, height } = await page.locator('.part.sidebar').boundingBox();
  await drag(page, [x + width, height / 2], [x + SIDE_BAR_PX, height / 2]);
}

async function lowerTerminal(page) {
  const { x, y, width, height } = await page.locator('.part.panel').boundingBox();
  await drag(page, [x + width / 2, y], [x + width / 2, y + height - TERMINAL_PX]);
}

async function drag({ mouse }, from: number[], to: number[]) {
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 5 });
  await mouse.up();
  await mouse.move(0, 0);
}
