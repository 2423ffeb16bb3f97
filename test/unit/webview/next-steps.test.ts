import assert from 'node:assert/strict';
import { asked, finished, started } from './recorded';
import { usePanel } from './suite';

const RESUMED = { ...started(), type: 'run-resumed' };

describe('the panel after a run', () => {
  const open = usePanel();

  for (const [label, outcome, next, step] of [
    ['Try Again', 'error', undefined, {}],
    ['Go On', 'cancelled', undefined, {}],
    ['Go On', 'green', undefined, {}],
    ['Go On for $2.00', 'over-budget', { raise: { costUsd: 2 } }, { budget: { costUsd: 2 } }],
    ['Fix the Flaky Tests', 'flaky', { fixFlaky: true }, { fixFlaky: true }],
  ]) {
    it(`resumes an ending of ${outcome} with its main button, and the words in the box`, async () => {
      const { page, show, lastIntent } = await open();
      await show([started(), finished(outcome, { next })], false);
      await page.getByLabel('Message to the model').fill('Use cents');
      await page.locator('.dock .primary', { hasText: label }).click();
      assert.deepEqual(await lastIntent(), { type: 'resume', step: { ...step, message: 'Use cents' } });
    });
  }

  it('shows all that its button grants, and grants nothing with words alone', async () => {
    const { page, show, click, lastIntent, text } = await open();
    const next = { allow: ['**/test/**'], allowCommand: 'npm install' };
    await show([started(), finished('needs-human', { next })], false);
    assert.match(await text('.dock'), /Run: npm install …\s+Edit: \*\*\/test\/\*\*/);
    await page.getByLabel('Message to the model').fill('Do without');
    await page.keyboard.press('Enter');
    assert.deepEqual((await lastIntent()).step, { message: 'Do without' });
    await click('Allow and Go On');
    assert.deepEqual((await lastIntent()).step, { allow: next.allow, allowCommands: ['npm install'] });
  });

  it('puts words that no run took back in the box', async () => {
    const { page, show, post } = await open();
    await show([started(), finished('stalled')], false);
    await post({ type: 'unsent', text: 'Use cents' });
    assert.equal(await page.getByLabel('Message to the model').inputValue(), 'Use cents');
  });

  it('starts a fix with the words typed after the checks alone', async () => {
    const { page, show, lastIntent } = await open();
    await show([started({ title: 'Run the checks' }), finished('failing')], false);
    await page.getByLabel('Message to the model').fill('Use cents');
    await page.keyboard.press('Enter');
    assert.deepEqual(await lastIntent(), { type: 'start', choices: { workflow: 'fix', goal: 'Use cents' } });
  });

  it('shows nothing of an earlier part as still under way', async () => {
    const { page, show, text } = await open();
    const cutShort = [
      { type: 'command-started', execution: 1, name: 'install', command: 'npm install' },
      { type: 'reading-started' },
      { type: 'model-requested' },
      asked({ kind: 'text' }),
    ];
    await show([started(), ...cutShort, finished('cancelled'), RESUMED]);
    assert.match(await text('.scroller'), /unfinished[^]*Not answered[^]*Stopped[^]*Resumed/i);
    assert.equal(await page.locator('.scroller .codicon-loading, .request').count(), 0);
  });

  it('names what was not checked', async () => {
    const { show, text } = await open();
    const left = { type: 'not-checked', what: 'npx eslint .', reason: 'eslint is not installed.' };
    await show([started(), left, finished('green')], false);
    assert.match(await text('.report'), /Not checked\s+npx eslint \.\s+eslint is not installed/i);
  });

  it('takes a double click for one answer, though another question takes its place', async () => {
    const { page, show } = await open();
    await show([started(), asked({ kind: 'choice', options: [{ id: 'once', label: 'Run once' }] })]);
    await page.getByRole('button', { name: 'Run once' }).dblclick();
    assert.equal(await page.evaluate(() => window.intents.filter(({ type }) => type === 'answer').length), 1);
  });
});
