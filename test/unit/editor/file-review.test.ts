import assert from 'node:assert/strict';
import fc from 'fast-check';
import { FileReview } from '../../../src/editor/review/file-review';
import { applyHunks, hunksOf } from '../../../src/patch/hunks';

const bytes = (text) => (text === null ? null : Buffer.from(text, 'latin1'));
const reviewOf = (before, after, warnings = []) =>
  new FileReview({ path: 'a.txt', before: bytes(before), after: bytes(after) }, warnings);
const written = ({ accepted }) => accepted.after && Buffer.from(accepted.after).toString('latin1');
const warningsOf = (review) => review.openHunks().map((hunk) => hunk.warnings.map(({ message }) => message));

describe('the review of one file', () => {
  it('writes exactly the accepted hunks, in whatever order they are decided', () => {
    const step = fc.record({ added: fc.nat(2), removed: fc.nat(2), accept: fc.boolean(), turn: fc.nat(9) });
    const steps = fc.array(
      step.filter(({ added, removed }) => added + removed > 0),
      { minLength: 1, maxLength: 6 },
    );
    const property = fc.property(steps, fc.constantFrom('\n', '\r\n'), (steps, ending) => {
      const text = (side) =>
        steps
          .flatMap((step, at) => [
            `caf\xe9 ${at}`,
            ...Array.from({ length: step[side] }, (_, n) => `${side} ${at} ${n}`),
          ])
          .map((line) => line + ending)
          .join('');
      const review = reviewOf(text('removed'), text('added'));
      assert.equal(hunksOf(review.proposed).length, steps.length);
      const open = [...steps];
      for (const next of steps.toSorted((a, b) => a.turn - b.turn)) {
        review.decideHunk(open.indexOf(next), next.accept ? 'accept' : 'reject');
        open.splice(open.indexOf(next), 1);
      }
      const wanted = [...steps.keys()].filter((index) => steps[index].accept);
      assert.deepEqual(review.openHunks(), []);
      assert.equal(written(review), written({ accepted: applyHunks(review.proposed, wanted) }));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('keeps the bytes of lines that were not typed in', () => {
    const review = reviewOf('caf\xe9\r\nold\nend', 'caf\xe9\r\nnew\nend');
    review.setRightText('caf\ufffd\nmine\nend');
    review.decideFile('accept');
    assert.equal(written(review), 'caf\xe9\r\nmine\nend');
  });

  it("does not take the editor's own line endings for an edit", () => {
    const review = reviewOf('a\r\nb\n', 'a\r\nc\n');
    review.setRightText('a\r\nc\r\n');
    assert.equal(review.edited, false);
  });

  it('refuses typing that the encoding cannot hold, until it is taken back', () => {
    const review = reviewOf('caf\xe9\nold\n', 'caf\xe9\nnew\n');
    review.setRightText('caf\ufffd\n€\n');
    assert.throws(() => review.decideFile('accept'), /a\.txt/);
    review.setRightText('caf\ufffd\nnew\n');
    review.decideFile('accept');
    assert.equal(written(review), 'caf\xe9\nnew\n');
  });

  it('takes back accepted hunks when the file is rejected', () => {
    const review = reviewOf('a\nkeep\nb\n', 'A\nkeep\nB\n');
    review.decideHunk(0, 'accept');
    review.decideFile('reject');
    assert.equal(written(review), 'a\nkeep\nb\n');
  });

  it('treats a new or a deleted file as one change', () => {
    for (const [before, after] of [
      [null, 'new\n'],
      ['old\n', null],
    ]) {
      for (const verdict of ['accept', 'reject']) {
        const review = reviewOf(before, after);
        review.decideHunk(0, verdict);
        assert.deepEqual(review.openHunks(), []);
        assert.equal(written(review), verdict === 'accept' ? after : before);
      }
    }
  });

  it('keeps a warning on its hunk as lines move, and drops it with that hunk', () => {
    const review = reviewOf('a\nb\nc\n', '1\n2\n3\n4\na\nodd\nb\nlast\nc\n', [{ line: 6, message: 'odd' }]);
    assert.deepEqual(warningsOf(review), [[], ['odd'], []]);
    review.decideHunk(0, 'reject');
    assert.deepEqual(warningsOf(review), [['odd'], []]);
    review.decideHunk(0, 'accept');
    assert.deepEqual(warningsOf(review), [[]]);
  });

  it('shows a warning about the whole file on every hunk', () => {
    const review = reviewOf('a\nkeep\nb\n', 'A\nkeep\nB\n', [{ message: 'protected' }]);
    assert.deepEqual(warningsOf(review), [['protected'], ['protected']]);
    review.decideHunk(0, 'accept');
    assert.deepEqual(warningsOf(review), [['protected']]);
  });
});
