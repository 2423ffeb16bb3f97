import assert from 'node:assert/strict';
import fc from 'fast-check';
import { PatchReview } from '../../../src/editor/review/patch-review';

const bytes = (text) => (text === null ? null : Buffer.from(text, 'latin1'));
const reviewOf = (before, after, warnings = []) =>
  new PatchReview({ changes: [{ path: 'a.txt', before: bytes(before), after: bytes(after) }], warnings });
const warning = (message, line?) => ({ id: message, path: 'a.txt', line, message });
const warningsOf = (review) => review.changes.map((change) => review.findingsOn(change).map(({ message }) => message));
function written(review) {
  const { after } = review.result().accepted[0] ?? { after: review.files[0].proposed.before };
  return after && Buffer.from(after).toString('latin1');
}

describe('the review of a patch', () => {
  it('writes exactly the accepted hunks with what was typed, and never a rejected one', () => {
    const [count, flag] = [fc.nat(2), fc.boolean()];
    const step = fc.record({ added: count, removed: count, accept: flag, typedInside: flag, typedAbove: flag });
    const steps = fc.array(
      step.filter(({ added, removed }) => added + removed > 0),
      { minLength: 1, maxLength: 6 },
    );
    const property = fc.property(steps, fc.constantFrom('\n', '\r\n'), flag, (steps, ending, typesFirst) => {
      const linesOf = (step, at, side) => Array.from({ length: step[side] }, (_, n) => `${side} ${at} ${n}`);
      const text = (middle, isTyped = false) =>
        steps
          .flatMap((step, at) => [
            `top ${at}`,
            ...(isTyped && step.typedAbove ? [`above ${at}`] : []),
            `below ${at}`,
            ...middle(step, at),
          ])
          .map((line) => line + ending)
          .join('');
      const typed = (step, at) => [...linesOf(step, at, 'added'), ...(step.typedInside ? [`mine ${at}`] : [])];
      const review = reviewOf(...['removed', 'added'].map((side) => text((step, at) => linesOf(step, at, side))));
      const type = () => review.files[0].setRightText(text(typed, true));
      if (typesFirst) type();
      steps.forEach(({ accept }, at) => review.decide(review.changes[at], accept ? 'accept' : 'reject'));
      if (!typesFirst) type();

      assert.deepEqual(review.open, []);
      const kept = (step, at) => (step.accept ? typed(step, at) : linesOf(step, at, 'removed'));
      assert.equal(written(review), text(kept, true));
      const right = text(typed, true).split(ending);
      steps.forEach((step, at) => {
        const { from, to } = review.files[0].rightLines(at);
        assert.deepEqual(right.slice(from, to), typed(step, at));
      });
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('keeps the bytes of lines that were not typed in', () => {
    const review = reviewOf('caf\xe9\r\nold\nend', 'caf\xe9\r\nnew\nend');
    review.files[0].setRightText('caf\ufffd\nmine\nend');
    assert.equal(written(review), 'caf\xe9\r\nmine\nend');
  });

  it("does not take the editor's own line endings for an edit", () => {
    const [file] = reviewOf('a\r\nb\n', 'a\r\nc\n').files;
    file.setRightText('a\r\nc\r\n');
    assert.equal(file.isEdited, false);
  });

  it('refuses typing that the encoding cannot hold, until it is taken back', () => {
    const review = reviewOf('caf\xe9\nold\n', 'caf\xe9\nnew\n');
    review.files[0].setRightText('caf\ufffd\n€\n');
    assert.throws(() => review.result(), /a\.txt/);
    review.files[0].setRightText('caf\ufffd\nnew\n');
    assert.equal(written(review), 'caf\xe9\nnew\n');
  });

  it('rejects together the hunks that typing has made one block', () => {
    const review = reviewOf('a\nkeep\nb\n', 'A\nkeep\nB\n');
    review.decide(review.changes[0], 'reject');
    review.files[0].setRightText('A\nmine\nB\n');
    assert.deepEqual([review.open, written(review)], [[], 'a\nkeep\nb\n']);
  });

  it('treats a new or a deleted file as one change', () => {
    for (const [before, after] of [
      [null, 'new\n'],
      ['old\n', null],
    ]) {
      for (const verdict of ['accept', 'reject']) {
        const review = reviewOf(before, after);
        review.decide(review.changes[0], verdict);
        assert.deepEqual([review.open, written(review)], [[], verdict === 'accept' ? after : before]);
      }
    }
  });

  it('drops a reason with its decision', () => {
    const review = reviewOf('a\nkeep\nb\n', 'A\nkeep\nB\n');
    for (const change of review.changes) review.decide(change, 'reject', `Not ${change.index}`);
    review.decide(review.changes[0], undefined);
    assert.equal(review.result().reason, 'a.txt, near line 3: Not 1');
  });

  it('puts a warning on its hunk, and one about the whole file on every hunk', () => {
    const review = reviewOf('a\nb\nc\n', '1\n2\na\nodd\nb\nlast\nc\n', [warning('odd', 4), warning('protected')]);
    assert.deepEqual(warningsOf(review), [['protected'], ['odd', 'protected'], ['protected']]);
  });

  it('keeps an objection on one change until it is overruled, and reopens none for a note', () => {
    const review = reviewOf('a\nkeep\nb\n', 'A\nkeep\nB\n');
    for (const change of review.changes) review.decide(change, 'accept');
    review.addFinding({ ...warning('minor'), kind: 'review', severity: 'note' });
    assert.deepEqual(review.open, []);
    review.addFinding({ ...warning('wrong'), path: null, kind: 'review', severity: 'blocker' });
    assert.deepEqual([review.open, review.objections.length, review.result().overruled], [[review.changes[0]], 1, []]);
    review.overrule(['wrong']);
    assert.deepEqual([review.objections, review.result().overruled], [[], ['wrong']]);
    review.decide(review.changes[0], undefined);
    assert.deepEqual(review.result().overruled, []);
  });

  it('takes a move as one change ahead of its edits, which go nowhere without it', () => {
    const changes = [
      { path: 'old.txt', before: bytes('a\nkeep\nb\n'), after: null },
      { path: 'new.txt', before: null, after: bytes('A\nkeep\nB\n'), movedFrom: 'old.txt' },
    ];
    const review = new PatchReview({ changes, warnings: [] });
    const [move, first] = review.changes;
    const accepted = () =>
      review.result().accepted.map(({ path, after }) => [path, after && String(Buffer.from(after))]);
    review.decide(move, 'reject');
    assert.deepEqual([review.open, accepted()], [[], []]);
    review.decide(first, undefined);
    assert.equal(review.open.length, 3);
    review.decide(first, 'reject');
    review.files[0].setRightText('A\nkeep\nmine\n');
    assert.deepEqual(accepted(), [
      ['old.txt', null],
      ['new.txt', 'a\nkeep\nmine\n'],
    ]);
  });

  it('opens an accepted change again when a finding arrives on it, but not a rejected one', () => {
    const review = reviewOf('a\nkeep\nb\n', 'A\nkeep\nB\n');
    review.decide(review.changes[0], 'accept');
    review.decide(review.changes[1], 'reject');
    review.addFinding(warning('late'));
    assert.deepEqual(review.open, [review.changes[0]]);
  });
});
