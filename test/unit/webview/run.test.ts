import assert from 'node:assert/strict';
import { DIFF, FAILURE, asked, checked, delta, finished, proposed, round, said, started } from './recorded';
import { usePanel } from './suite';

const RED = [started(), ...checked(1, 'first', [FAILURE]), round(0, 1)];
const REVIEW = [proposed(), { type: 'review-requested', patchId: 'p1' }];

describe('the panel during a run', () => {
  const open = usePanel();

  it('draws Markdown, but no HTML, image or link that is not to the web', async () => {
    const { page, show, text } = await open();
    const markdown = [
      '**Bold** `a < b && c` <b onclick="x()">inline</b>',
      '<img src="https://panel.test/a.png">',
      '![chart](https://panel.test/b.png) [run](command:workbench.action.reloadWindow) [js](javascript:x())',
      '[docs](https://example.com/docs)',
      '| a |\n|---|\n| `b` |',
    ];
    await show([started(), said(markdown.join('\n\n')), said(`${'>'.repeat(15_000)} deep`)]);
    const tags = await page.$$eval('.step:first-child .markdown *', (all) => all.map((each) => each.localName));
    assert.deepEqual([...new Set(tags)], ['p', 'strong', 'code', 'a', 'table', 'tr', 'th', 'td']);
    assert.equal(await page.locator('a').getAttribute('href'), 'https://example.com/docs');
    assert.match(await text(), /a < b && c <b onclick="x\(\)">inline<\/b>\s+<img src=.*\s+chart run js[^]*deep/);
  });

  it('follows streaming text, until the user scrolls up', async () => {
    const { page, show, add, click, settle, load } = await open();
    const lines = delta('A line.\n\n'.repeat(40));
    const scroller = page.getByLabel('Timeline');
    const top = () => scroller.evaluate((element) => element.scrollTop);
    const below = () => scroller.evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight);
    await show(RED);
    await add(lines);
    assert.ok((await top()) > 0 && (await below()) <= 1);

    await scroller.evaluate((element) => (element.scrollTop = 100));
    await add(lines);
    assert.equal(await top(), 100);
    await load();
    await show([...RED, lines, lines]);
    assert.equal(await top(), 100);

    await click('Latest');
    await settle();
    await add(lines);
    assert.ok((await below()) <= 1);
  });

  it('links a failure to its line, and shows a few of many', async () => {
    const { page, show, click, lastIntent } = await open();
    const failures = Array.from({ length: 400 }, (_, index) => ({ ...FAILURE, name: 'x'.repeat(99), line: index + 1 }));
    await show([started(), ...checked(1, 'first', failures)]);
    assert.equal(await page.locator('.failure').count(), 3);
    await click('Show 100 more of 397');
    await click('test/cart.test.js:50');
    assert.deepEqual(await lastIntent(), { type: 'open-file', path: 'test/cart.test.js', line: 50 });
  });

  it('takes a choice among 500 failures by filter and keyboard', async () => {
    const { page, show, click, lastIntent } = await open();
    const options = Array.from({ length: 500 }, (_, index) => ({ id: `${index}`, label: `case ${index}` }));
    await show([...RED, asked({ kind: 'ticks', options })]);
    assert.equal(await page.locator('.ticks input[tabindex="0"]').count(), 1);
    await click('None');
    await page.getByLabel('Filter').fill('case 49');
    await click('Tick 11');
    await page.getByLabel('case 49', { exact: true }).press('End');
    await page.keyboard.press('Space');
    await click('Continue with 10');
    const answer = ['49', ...Array.from({ length: 9 }, (_, index) => `49${index}`)];
    assert.deepEqual(await lastIntent(), { type: 'answer', questionId: 'q1', answer });
  });

  it('keeps the focus and the words of someone typing when a review arrives', async () => {
    const { page, show, add, click, lastIntent } = await open();
    await show(RED);
    await page.getByLabel('Steer the model').fill('Use');
    await add(...REVIEW);
    await page.keyboard.type(' cents\n');
    assert.deepEqual(await lastIntent(), { type: 'steer', text: 'Use cents' });
    await click('Reject…');
    await page.locator('textarea:focus').fill('Too wide');
    await page.keyboard.press('Enter');
    assert.deepEqual(await lastIntent(), { type: 'reject-patch', reason: 'Too wide' });
  });

  it('shows progress against the first run, a waiting prompt and a retry', async () => {
    const { page, show, text } = await open();
    await show([
      ...RED,
      { ...checked(2, 'full', [])[0], expectedMs: 540_000 },
      { type: 'input-wanted', execution: 2, prompt: 'Overwrite?' },
      { type: 'model-retrying', reason: 'The API is overloaded.', waitMs: 600_000, retry: 2 },
    ]);
    assert.match(await text(), /of about 9:00[^]*Overwrite\?[^]*overloaded[^]*Retry 2 in \d+ s/);
    assert.equal(await page.getByRole('progressbar', { name: 'against its first run' }).getAttribute('max'), '540000');
  });

  it('shows VMs, each candidate’s attempt, and the rehearsed result', async () => {
    const { show, click, lastIntent, text } = await open();
    const machine = (name, ours) => ({
      type: 'machine-changed',
      machine: { name, ours, state: 'ready', expiresAt: Date.now() + 36e5 },
    });
    const [one, two] = [1, 2].map((attempt) => [
      ...checked(attempt + 1, 'full', [], { attempt }),
      round(1, attempt - 1, { attempt }),
    ]);
    const mixed = one.flatMap((event, index) => [event, two[index]]);
    await show([
      ...RED,
      machine('ours', true),
      machine('theirs', false),
      ...mixed,
      proposed({ rehearsed: { before: 3, after: 0 } }),
    ]);
    assert.match(
      await text(),
      /\d+ min left[^]*Attempt 1 · 0 failing\s+Attempt 2 · 1 failing[^]*Rehearsed: 3 failing → 0/,
    );
    await click('Destroy');
    assert.deepEqual(await lastIntent(), { type: 'destroy-machine', name: 'ours' });
  });

  it('ends with the evidence, and offers tests for lines that none ran', async () => {
    const { show, click, lastIntent, text } = await open();
    const uncovered = [{ path: 'src/cart.js', lines: [4, 5, 6, 9] }];
    await show([
      ...RED,
      { type: 'flakes-found', flakes: [{ check: 'test', name: 'waits a bit' }] },
      {
        type: 'finding',
        finding: { id: 'f', severity: 'blocker', status: 'undone', path: null, message: 'It exits early.' },
      },
      proposed({ unsure: 'Rounding' }),
      ...checked(2, 'full', []),
      finished('green', { diff: [DIFF], needsReview: ['src/payment.js'], uncovered }),
    ]);
    const report = await text('.report');
    const facts = [
      'Green',
      'exit 1 → 0',
      '1 failed, 5 passed → 6 passed',
      '+1',
      'src/payment.js',
      'waits a bit',
      'It exits early.',
      'Undone',
      'Rounding',
    ];
    assert.deepEqual(
      facts.filter((fact) => !report.includes(fact)),
      [],
    );
    await click('Add tests for these lines');
    assert.deepEqual((await lastIntent()).choices, {
      workflow: 'add-tests',
      goal: 'Add tests that run these lines:\nsrc/cart.js:4-6, 9',
    });
  });

  it('shows a run that was cut short as unfinished, with nothing to accept', async () => {
    const { page, show } = await open();
    await show([...RED, checked(2, 'rerun', [])[0], { type: 'model-requested' }, ...REVIEW], false);
    assert.equal(await page.getByRole('heading', { name: 'Unfinished' }).count(), 1);
    assert.equal(
      await page
        .locator('.codicon-loading')
        .or(page.getByRole('button', { name: /Accept|Stop/ }))
        .count(),
      0,
    );
  });

  it('offers the next step when a run fails before it starts', async () => {
    const { show, click, lastIntent } = await open();
    await show([finished('error', { reason: 'No API key is set.' })], false);
    await click('Set API Key');
    assert.deepEqual(await lastIntent(), { type: 'set-api-key' });
  });
});
