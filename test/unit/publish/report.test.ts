import assert from 'node:assert/strict';
import fc from 'fast-check';
import { marked } from 'marked';
import { foldRun } from '../../../src/events/run-state';
import { renderReport } from '../../../src/publish/report';

const report = (events: object[]) =>
  renderReport(foldRun(events.map((event, index) => ({ ...event, at: index * 1000 }))));

/** A run that fills every section. `word` gives each piece of text that comes from a repository or a model. */
function fullRun(word = (text: string) => text, outcome = 'green', times = 1) {
  const many = (make) => Array.from({ length: times }, (_, index) => make(index));
  const check = { name: word('unit'), kind: 'test', command: word('npm test | tee log') };
  const failures = many(() => ({ kind: 'test', name: word('adds up'), file: word('a.test.js'), line: 3 }));
  const finding = { kind: word('protected'), severity: 'blocker', status: 'allowed', path: word('a.test.js'), line: 3 };
  const result = (purpose: string, exitCode: number, failed: number) => ({
    type: 'check-finished',
    purpose,
    report: {
      ...check,
      status: exitCode ? 'failed' : 'passed',
      exitCode,
      tests: { passed: 3 - failed, failed, skipped: 0 },
      failures,
    },
  });
  return [
    {
      type: 'run-started',
      runId: 'R1',
      goal: word('Fix it'),
      backend: 'local',
      checks: [check, { name: 'e2e', command: 'e2e' }],
    },
    result('first', 1, 2),
    { type: 'round-finished', iteration: 0, failing: 2, baseline: 0 },
    { type: 'flakes-found', flakes: many(() => ({ check: word('unit'), name: word('sometimes') })) },
    { type: 'conversation-started', model: word('some-model') },
    { type: 'model-requested' },
    {
      type: 'usage',
      estimated: true,
      usage: { inputTokens: 1200, outputTokens: 80, cacheReadTokens: 0, cacheWriteTokens: 5, costUsd: 0.012 },
    },
    ...many(() => ({ type: 'patch-proposed', iteration: 1, unsure: word('Rounding') })),
    ...many((id) => ({ type: 'finding', finding: { ...finding, id, message: word('A test changed') } })),
    ...many((index) => ({
      type: 'checkpoint-taken',
      checkpoint: { number: index + 1, summary: word('Multiply'), files: [] },
    })),
    result('full', 0, 0),
    { type: 'round-finished', iteration: 1, failing: 0, baseline: 0 },
    {
      type: 'run-finished',
      outcome,
      reason: word('All checks pass.'),
      needsReview: many(() => word('src/payment.js')),
      uncovered: many(() => ({ path: word('src/payment.js'), lines: [4, 5, 6, 9] })),
      diff: many(() => ({ path: word('src/payment.js'), kind: 'edit', added: 4, removed: 1 })),
    },
  ];
}

describe('the report', () => {
  it('gives the evidence of a run', () => {
    const lines = report(fullRun()).split('\n');
    for (const line of [
      '# Fix Until Green: Green',
      'All checks pass.',
      '**Goal:** Fix it',
      '- `src/payment.js`',
      '| unit | `npm test \\| tee log` | 2 failed, 1 passed (exit 1) | 3 passed (exit 0) |',
      '| e2e | `e2e` | not run | not run |',
      '1 file changed: +4 −1.',
      '| **Allowed** by a person | blocker: protected | `a.test.js:3` | A test changed |',
      '- sometimes (unit)',
      '- Rounding',
      '- `src/payment.js`: 4–6, 9',
      '| 1 | Multiply | 2 → 0 |',
      '- $0.012 (an estimate: the price of the model is not known) for 1 request to `some-model`',
    ]) {
      assert.ok(lines.includes(line), `${line}\nis not in\n${lines.join('\n')}`);
    }
  });

  it('gives no verdict for a run that was cut short, and leaves out empty sections', () => {
    const text = report(fullRun().slice(0, 2));
    assert.deepEqual(text.match(/^#.*/gm), [
      '# Fix Until Green: Not finished',
      '## Checks',
      '## Still failing',
      '## Changes',
      '## Cost',
    ]);
    assert.match(text, /\(exit 1\) \| not run again/);
  });

  it('lets no text become markup, a link, a mention or a quick action', () => {
    const pieces = [
      '<img src=x>',
      '<!--',
      '[a](b)',
      '![a](b)',
      'https://example.com',
      'www.example.com',
      '@team',
      '&#64;x',
      '#12',
      '\n/merge',
      '/close',
      '\n# ',
      '- ',
      '1. ',
      '---',
      '```',
      '`',
      '|',
      '\\',
      '**',
      '_',
      '~~',
      '>',
      ' ',
      '\r',
      'a',
    ];
    const shapeOf = (markdown: string) =>
      marked
        .parse(markdown)
        .replace(/<code>.*?<\/code>/g, '')
        .match(/<[^>]*>/g);
    const plain = shapeOf(report(fullRun(undefined, 'stalled')));
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }), (parts) => {
        const markdown = report(fullRun(() => `${parts.join('')}x`, 'stalled'));
        assert.deepEqual(shapeOf(markdown), plain);
        assert.doesNotMatch(markdown, /^\s*\//m);
        assert.doesNotMatch(marked.parse(markdown).replace(/<code>.*?<\/code>/g, ''), /@|&#64|(?<!&)#\d|example\.com/);
      }),
      { seed: 20_260_101, numRuns: 400 },
    );
  });

  it('fits the body of a pull request however much there is', () => {
    const text = report(fullRun((word) => `${word} <>`.repeat(900), 'stalled', 300));
    assert.ok(text.length < 65_536, `${text.length} characters`);
    assert.match(text, /^And 2\d\d more\.$/m);
  });
});
