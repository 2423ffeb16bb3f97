import assert from 'node:assert/strict';
import { finished, started } from './recorded';
import { usePanel } from './suite';

describe('the panel before a run', () => {
  const open = usePanel();

  it('shows the commands beside the button, and starts with only what was chosen', async () => {
    const { page, click, lastIntent } = await open();
    assert.equal((await page.getByLabel('Commands that will run').locator('samp').innerText()).trim(), 'npm test');
    await click('Fix Until Green');
    assert.deepEqual(await lastIntent(), { type: 'start', choices: { workflow: 'fix' } });

    await click(/Options/);
    await page.getByLabel('Choose which failures').check();
    await page.getByLabel('Edit only').fill('src/*.{js,ts}, my lib/**');
    await page.getByLabel('Allow edits').fill('test/a.js\ntest/b.js\n');
    await page.getByLabel('Log of a failed CI job').fill('not ok 1');
    await page.getByLabel('Goal').press('Control+Enter');
    assert.deepEqual((await lastIntent()).choices, {
      workflow: 'fix',
      pickFailures: true,
      editable: ['src/*.{js,ts}', 'my lib/**'],
      allow: ['test/a.js', 'test/b.js'],
      ciLog: 'not ok 1',
    });
  });

  it('needs a goal for a feature, and keeps it until that run succeeds', async () => {
    const { page, load, show, add } = await open();
    await page.getByLabel('Workflow').selectOption('feature');
    assert.ok(await page.getByRole('button', { name: 'Fix Until Green' }).isDisabled());
    await page.getByLabel('Goal').fill('Gift wrapping');
    async function goalAfter(start, outcome) {
      await show([started(start)]);
      await add(finished(outcome));
      await load();
      return page.getByLabel('Goal').inputValue();
    }
    const feature = { workflow: 'feature', goal: 'Gift wrapping' };
    assert.equal(await goalAfter(feature, 'stalled'), 'Gift wrapping');
    assert.equal(await goalAfter({ workflow: 'fix' }, 'green'), 'Gift wrapping');
    assert.equal(await goalAfter(feature, 'green'), '');
  });

  it('offers the backend, rehearsal, the second reader, the model and the folder', async () => {
    const { page, click, lastIntent } = await open({ backend: 'gibil', folders: ['cart', 'api'] });
    await click(/Options/);
    await page.getByLabel('Rehearse').click();
    assert.deepEqual(await lastIntent(), { type: 'set-rehearse', rehearse: true });
    await page.getByLabel('Have a second reader').click();
    assert.deepEqual(await lastIntent(), { type: 'set-review', review: false });
    await page.getByRole('combobox', { name: 'Run checks on' }).selectOption('sandbox');
    assert.deepEqual(await lastIntent(), { type: 'choose-backend', backend: 'sandbox' });
    await page.getByLabel('Folder').selectOption({ label: 'api' });
    assert.deepEqual(await lastIntent(), { type: 'choose-folder', folder: 'api' });
    await click('claude-sonnet-5-5');
    assert.deepEqual(await lastIntent(), { type: 'choose-model' });
  });

  it('shows pins with their size, and lets the user remove only their own', async () => {
    const own = { path: `src/${'long'.repeat(20)}.js`, range: { start: 3, end: 9 } };
    const pins = [
      { ...own, id: 'own', tokens: 1240 },
      { path: 'docs', tokens: 80, isFolder: true, fromConfig: true },
    ];
    const { click, lastIntent, text } = await open({ pins });
    assert.match(await text('.chips'), /:3-9\s+~1\.2k\s+docs\s+~80/);
    await click(/^Unpin/);
    assert.deepEqual(await lastIntent(), { type: 'remove-pin', id: 'own' });
  });

  it('counts only finished runs in the success rate', async () => {
    const run = (outcome, index) => ({
      runId: `r${index}`,
      startedAt: 0,
      workflow: 'fix',
      goal: null,
      outcome,
      iterations: 1,
      activeMs: 1,
      costUsd: 0,
    });
    const { text } = await open({ history: ['green', 'fixed', 'suspect', null].map(run) });
    assert.match(await text(), /2 of 3 succeeded \(67%\)/);
  });

  for (const [kind, intent] of Object.entries({
    'no-folder': 'open-folder',
    untrusted: 'manage-trust',
    'no-checks': 'configure-checks',
    'bad-config': 'configure-checks',
  })) {
    it(`offers only the next step for ${kind}`, async () => {
      const { page, lastIntent, text } = await open({ problem: { kind, text: 'The cause.' } });
      assert.match(await text(), /The cause\./);
      await page.getByRole('button').click();
      assert.equal((await lastIntent()).type, intent);
    });
  }
});
