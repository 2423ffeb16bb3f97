import assert from 'node:assert/strict';
import { EMPTY_TIMELINE, advanceTimeline, isSilent } from '../../../src/events/timeline';
import { FAILURE, checked, checkpoint, decided, delta, proposed, said } from './recorded';

const fold = (...events) => events.map((event) => ({ at: 1000, ...event })).reduce(advanceTimeline, EMPTY_TIMELINE);
const entriesOf = (...events) => fold(...events).entries.filter((entry) => !isSilent(entry));
const requested = (more = {}) => ({ type: 'model-requested', ...more });

describe('the timeline', () => {
  it('joins each check to its own result when they overlap', () => {
    const [firstStart, firstEnd] = checked(1, 'first', [FAILURE]);
    const [secondStart, secondEnd] = checked(2, 'first', []);
    const statuses = entriesOf(firstStart, secondStart, secondEnd, firstEnd).map((entry) => entry.status);
    assert.deepEqual(statuses, ['failed', 'passed']);
  });

  it('forgets a prompt once the command ends', () => {
    const [start, end] = checked(1, 'first', []);
    const wanted = { type: 'input-wanted', execution: 1, prompt: 'Go on?' };
    assert.equal(entriesOf(start, wanted)[0].prompt, 'Go on?');
    assert.equal(entriesOf(start, wanted, end)[0].prompt, undefined);
  });

  it('shows a replay, which has no deltas, as the live run ended up', () => {
    const live = entriesOf(requested(), delta('The '), delta('cau'), said('The cause'));
    assert.deepEqual(live, entriesOf(requested(), said('The cause')));
    assert.equal(live[0].text, 'The cause');
  });

  it('keeps the streams of parallel conversations apart', () => {
    const [one, two] = [{ conversation: 1 }, { conversation: 2 }];
    const tester = { type: 'conversation-started', role: 'tester', ...two };
    const entries = entriesOf(
      tester,
      requested(one),
      requested(two),
      delta('a', one),
      delta('b', two),
      delta('c', one),
    );
    assert.deepEqual(
      entries.map(({ role, text }) => `${role}: ${text}`),
      ['builder: ac', 'tester: b'],
    );
  });

  it('drops the text of a broken stream, and waits for the retry', () => {
    const broken = [requested(), delta('Half a'), { type: 'model-retrying', reason: 'Lost', waitMs: 500, retry: 1 }];
    assert.deepEqual(entriesOf(...broken)[0].retry, { reason: 'Lost', number: 1, dueAt: 1500 });
    const [reply, ...rest] = entriesOf(...broken, delta('Whole'));
    assert.deepEqual([reply.text, reply.retry, rest], ['Whole', undefined, []]);
  });

  it('lists reads together when nothing was said between them', () => {
    const read = (path) => [requested(), said(''), { type: 'tool-used', tool: 'read_file', description: path }];
    assert.deepEqual(
      entriesOf(...read('a'), ...read('b')).map((entry) => entry.uses.length),
      [2],
    );
  });

  it('gives a patch its checkpoint, unless it was rejected or the write failed', () => {
    const accepted = [proposed(), decided('accepted'), checkpoint(1)];
    assert.equal(entriesOf(...accepted)[0].checkpoint, 1);
    assert.equal(entriesOf(...accepted, { type: 'checkpoint-abandoned', number: 1 })[0].checkpoint, undefined);
    assert.equal(entriesOf(proposed(), decided('rejected'), checkpoint(1))[0].checkpoint, undefined);
    assert.equal(entriesOf(...accepted, checkpoint(2, 'restore'))[1].type, 'checkpoint-taken');
  });

  it('updates a finding in place, and skips events from a later release', () => {
    const finding = (status) => ({ type: 'finding', finding: { id: 'f', status } });
    const entries = entriesOf(finding('open'), { type: 'not-invented-yet' }, finding('undone'));
    assert.deepEqual(
      entries.map((entry) => entry.finding.status),
      ['undone'],
    );
  });
});
