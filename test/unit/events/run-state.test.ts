import assert from 'node:assert/strict';
import { foldRun } from '../../../src/events/run-state';

describe("a run's clock", () => {
  const activeMs = (...events) => foldRun([{ type: 'model-requested', at: 0 }, ...events]).activeMs;

  it('stands still during a review and a question', () => {
    const events = [
      { type: 'review-requested', patchId: 'p1', at: 10 },
      { type: 'patch-decided', patchId: 'p1', decision: 'accepted', by: 'user', at: 5000 },
      { type: 'question-asked', question: { id: 'q1', kind: 'text', text: '?' }, at: 5020 },
      { type: 'question-answered', questionId: 'q1', answer: [''], at: 9000 },
      { type: 'model-requested', at: 9003 },
    ];
    assert.equal(activeMs(...events), 33);
  });

  it("leaves out a prompt of the front end's own", () => {
    assert.equal(activeMs({ type: 'waited', ms: 60_000, at: 60_040 }), 40);
  });

  it('skips events that it does not know', () => {
    assert.equal(activeMs({ type: 'from-a-later-release', at: 7 }), 7);
  });
});

describe('a check and a request that overlap', () => {
  const stateAfter = (...events) => foldRun(events.map((event) => ({ ...event, at: 0 })));
  const rerunEnds = { type: 'check-finished', execution: 2, purpose: 'rerun', report: { name: 'unit' } };
  const retry = { type: 'model-retrying', reason: 'Slow down', retry: 1, waitMs: 500 };
  const word = { type: 'model-delta', kind: 'text', text: 'So' };
  const prompt = { type: 'input-wanted', execution: 2, prompt: 'Go on?' };

  it('keep a retry on show until the model answers', () => {
    assert.equal(stateAfter(retry, rerunEnds).retryReason, 'Slow down');
    assert.equal(stateAfter(retry, rerunEnds, word).retryReason, undefined);
  });

  it('keep a prompt on show until the check goes on or ends', () => {
    assert.equal(stateAfter(prompt, word).wantsInput, true);
    assert.equal(stateAfter(prompt, { ...prompt, prompt: null }).wantsInput, false);
    assert.equal(stateAfter(prompt, rerunEnds).wantsInput, false);
  });
});

describe('a check that is left out for a missing tool', () => {
  it('has no result any more', () => {
    const finished = (name) => ({ type: 'check-finished', purpose: 'first', report: { name, failures: [] }, at: 0 });
    const leftOut = { type: 'not-checked', check: 'lint', what: 'eslint .', reason: 'It is missing.', at: 1 };
    const { firstChecks, lastChecks } = foldRun([finished('test'), finished('lint'), leftOut]);
    assert.deepEqual([Object.keys(firstChecks), Object.keys(lastChecks)], [['test'], ['test']]);
  });
});
