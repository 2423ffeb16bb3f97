import assert from 'node:assert/strict';
import {
  DIFF,
  FAILURE,
  asked,
  checked,
  checkpoint,
  decided,
  delta,
  finished,
  proposed,
  round,
  said,
  started,
} from './recorded';
import { usePanel } from './suite';

const RED = [started(), ...checked(1, 'first', [FAILURE]), round(0, 1)];
const REVIEW = [proposed(), { type: 'review-requested', patchId: 'p1' }];
const distanceFromEnd = (page) =>
  page.getByLabel('Timeline').evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight);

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
    const below = () => distanceFromEnd(page);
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

  it('goes on following when the timeline shrinks and grows within one frame', async () => {
    const { page, show, settle } = await open();
    const [running, passed] = checked(2, 'full', []);
    await show([...RED, said('A line.\n\n'.repeat(40)), running]);
    const batches = [[passed], [{ type: 'model-requested' }, delta('Another.\n\n'.repeat(40))]];
    await page.evaluate(async (batches) => {
      for (const events of batches) {
        const data = { type: 'events', events: events.map((event) => ({ at: Date.now(), ...event })) };
        window.dispatchEvent(new MessageEvent('message', { data }));
        await Promise.resolve().then().then();
        // As moving the focus does, this lays the page out.
        document.querySelector('.scroller').getBoundingClientRect();
      }
    }, batches);
    await settle();
    assert.ok((await distanceFromEnd(page)) <= 1);
  });

  it('follows again once the user has decided on a patch', async () => {
    const { page, show, add, settle } = await open();
    const lines = delta('A line.\n\n'.repeat(40));
    await show([...RED, lines, ...REVIEW]);
    await page.getByLabel('Timeline').evaluate((element) => (element.scrollTop = 100));
    await settle();
    await add(decided('accepted'), lines);
    assert.ok((await distanceFromEnd(page)) <= 1);
  });

  it('rests the focus one Tab before Accept, where Enter does nothing', async () => {
    const { page, show, add, note, lastIntent } = await open();
    await show(RED);
    await add(...REVIEW);
    assert.ok(await page.getByRole('button', { name: 'Accept', exact: true }).isDisabled());
    await note({ review: { open: 1, accepted: 0, rejected: 0, isReady: true, objections: [] } });
    await page.locator('.request:focus').waitFor();
    await page.keyboard.press('Enter');
    assert.deepEqual(await lastIntent(), { type: 'ready' });
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    assert.deepEqual(await lastIntent(), { type: 'accept-patch', patchId: 'p1' });
  });

  it('fits the narrowest side bar, with the state in view', async () => {
    const { page, show } = await open();
    await page.setViewportSize({ width: 170, height: 700 });
    await show([...RED, ...REVIEW]);
    assert.ok((await page.getByRole('heading', { name: 'Your review' }).boundingBox()).width > 60);
  });

  it('says when the files were restored after the verdict', async () => {
    const { show, add, text } = await open();
    await show([...RED, checkpoint(1), finished('green')], false);
    assert.doesNotMatch(await text('header'), /Restored/);
    const restore = checkpoint(2, 'restore');
    await add({ ...restore, checkpoint: { ...restore.checkpoint, restoredTo: 0 } });
    assert.match(await text('header'), /Green\s+Restored to checkpoint 0 after/);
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
    await page.getByLabel('Filter').fill('case 499');
    await click('Continue with the 1 shown');
    assert.deepEqual((await lastIntent()).answer, ['499']);
    await page.getByLabel('Filter').fill('');
    await click('None');
    await page.getByLabel('Filter').fill('case 49');
    await click('Tick 15');
    await page.getByLabel('case 49', { exact: true }).press('End');
    await page.keyboard.press('Space');
    await click('Continue with 14');
    const answer = ['49', '149', '249', '349', '449', ...Array.from({ length: 9 }, (_, index) => `49${index}`)];
    assert.deepEqual(await lastIntent(), { type: 'answer', questionId: 'q1', answer });
  });

  it('filters failures by several words, a rule among them, and goes on with those shown', async () => {
    const { page, show, lastIntent } = await open();
    const options = Array.from({ length: 40 }, (_, index) => ({
      id: `${index}`,
      label: `'x${index}' is never used`,
      detail: `a.js:${index} · ${index === 7 ? 'prefer-const' : 'no-var'}`,
    }));
    await show([...RED, asked({ kind: 'ticks', options })]);
    await page.getByLabel('Filter').fill('Prefer-const  never');
    await page.locator('.request .primary').click();
    assert.deepEqual((await lastIntent()).answer, ['7']);
  });

  it('opens the files that a reply, a stack, a read and a patch name, each at its line', async () => {
    const { page, show, click, lastIntent } = await open();
    const failure = { ...FAILURE, detail: 'at total (/code/cart/src/cart.js:8:3)', frames: [{ file: 'src/cart.js' }] };
    const read = { type: 'tool-used', tool: 'read_file', path: 'src/tax.js', description: 'Read src/tax.js:40-80' };
    const reply = said('See `src/cart.js:21`, not other/thing.js:2.');
    await show([started(), ...checked(1, 'first', [failure]), read, reply, proposed()]);
    await click(FAILURE.name);
    const opened = [];
    for (const name of ['/code/cart/src/cart.js:8:3', read.description, 'src/cart.js:21', 'Open src/cart.js']) {
      await click(name);
      const { path, line } = await lastIntent();
      opened.push(`${path}:${line}`);
    }
    assert.deepEqual(opened, ['src/cart.js:8', 'src/tax.js:40', 'src/cart.js:21', 'src/cart.js:5']);
    assert.equal(await page.getByRole('button', { name: 'other/thing.js' }).count(), 0);
  });

  it('opens a file that is named as on Windows', async () => {
    const { show, click, lastIntent } = await open();
    const places = ['c:\\cart\\src\\cart.js:8:3', 'file:///C:/cart/src/cart.js:9', '.\\src\\cart.js:10'];
    const failure = { ...FAILURE, detail: `at (${places.join(') at (')})`, frames: [{ file: 'src/cart.js' }] };
    await show([started({ root: 'C:\\cart' }), ...checked(1, 'first', [failure])]);
    await click(FAILURE.name);
    for (const [index, place] of places.entries()) {
      await click(place);
      const { path, line } = await lastIntent();
      assert.deepEqual([path, line], ['src/cart.js', 8 + index]);
    }
  });

  it('does not say that nothing fails beside failures that are left alone', async () => {
    const { show, text } = await open();
    await show([started({ workflow: 'feature' }), ...checked(1, 'first', [FAILURE]), round(0, 0, { baseline: 3 })]);
    assert.match(await text('.chart'), /0 to fix\s+3 left failing/);
  });

  it('shows steering as unsent until the builder has been told, not a reviewer', async () => {
    const { show, add, text } = await open();
    const told = (conversation, role) => [
      { type: 'conversation-started', role, conversation },
      { type: 'message', conversation, message: { role: 'user', blocks: [{ type: 'text', text: 'Also: Use cents' }] } },
    ];
    await show([...RED, { type: 'steered', text: 'Use cents' }, ...told(1, 'reviewer')]);
    assert.match(await text(), /Use cents\s+Not sent yet/);
    await add(...told(2, 'builder'));
    assert.doesNotMatch(await text(), /Not sent/);
  });

  it('keeps a reason that was being typed when its review ended', async () => {
    const { page, show, add, click } = await open();
    await show([...RED, ...REVIEW]);
    await click('Reject…');
    await page.getByLabel('Reason for rejecting').fill('Too wide');
    await add(decided('accepted'), finished('green'));
    assert.equal(await page.getByLabel('Message to the model').inputValue(), 'Too wide');
  });

  it('keeps the focus and the words of someone typing when a review arrives', async () => {
    const { page, show, add, click, lastIntent } = await open();
    await show(RED);
    await page.getByLabel('Message to the model').fill('Use');
    await add(...REVIEW);
    await page.keyboard.type(' cents\n');
    assert.deepEqual(await lastIntent(), { type: 'steer', text: 'Use cents' });
    await click('Reject…');
    await page.locator('textarea:focus').fill('Too wide');
    await page.keyboard.press('Enter');
    assert.deepEqual(await lastIntent(), { type: 'reject-patch', patchId: 'p1', reason: 'Too wide' });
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
    const mixed = one.flatMap((event, index) => [two[index], event]);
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
