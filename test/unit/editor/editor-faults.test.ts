import assert from 'node:assert/strict';
import { explainEditorFault } from '../../../src/editor/model/editor-faults';
import { UserError } from '../../../src/events/errors';
import { ContextOverflowError } from '../../../src/model/model';
import { PassingFault } from '../../../src/model/retry';

describe("a fault of one of the editor's models", () => {
  const explain = (message, more = {}, tries = 1) =>
    explainEditorFault(Object.assign(new Error(message), more), 'M', tries);

  it('is waited out, longer each time, if it is a rate limit', () => {
    const [first, second] = [1, 2].map((tries) => explain('Slow down', { name: 'ChatRateLimited' }, tries));
    assert.ok(first instanceof PassingFault && second.hints.waitMs > first.hints.waitMs);
  });

  it('is named if it is a spent quota or an overflow', () => {
    const quota = explain('It resets on the first.', { name: 'ChatQuotaExceeded' });
    assert.ok(quota instanceof UserError);
    assert.match(quota.message, /quota for M is spent \(It resets on the first\)/);
    assert.ok(explain('Message exceeds token limit.') instanceof ContextOverflowError);
    assert.match(explain('no', { code: 'NoPermissions' }).message, /not allowed to use M/);
  });
});
