import assert from 'node:assert/strict';
import fc from 'fast-check';
import { textOf } from '../../../src/patch/change';
import { EditError } from '../../../src/patch/edits';
import { applyHunks, hunksOf, withEditedText } from '../../../src/patch/hunks';
import { SEEDED, anyBytes, bytes, raw } from './arbitraries';

const change = (before: string | null, after: string | null) => ({
  path: 'f',
  before: before === null ? null : bytes(before),
  after: after === null ? null : bytes(after),
});

describe('hunks', () => {
  it('are the runs of changed lines', () => {
    assert.deepEqual(hunksOf(change('a\r\nb\r\nc\r\nd\r\n', 'x\r\na\r\nb\r\nC\r\nd\r\n')), [
      { oldStart: 1, newStart: 1, removed: [], added: ['x'] },
      { oldStart: 3, newStart: 4, removed: ['c'], added: ['C'] },
    ]);
  });

  it('are one for a created or deleted file, even an empty one', () => {
    for (const whole of [change(null, 'a\nb\n'), change('a\n', null), change(null, ''), change('', null)]) {
      assert.equal(hunksOf(whole).length, 1);
      assert.equal(applyHunks(whole, [0]).after, whole.after);
      assert.equal(applyHunks(whole, []).after, whole.before);
    }
  });

  it('leave a byte-order mark at the top', () => {
    const marked = change('\xef\xbb\xbfa\nb\nc\n', '\xef\xbb\xbfx\na\nb\nC\n');
    assert.deepEqual(hunksOf(marked)[0].removed, []);
    assert.equal(raw(applyHunks(marked, [1]).after), '\xef\xbb\xbfa\nb\nC\n');
  });

  it('apply cleanly in any subset', () => {
    const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
    fc.assert(
      fc.property(anyBytes, anyBytes, fc.infiniteStream(fc.boolean()), (old, proposed, coins) => {
        const whole = change(`>${raw(old)}`, `>${raw(proposed)}`);
        const hunks = hunksOf(whole);
        const chosen = [...hunks.keys()].filter(() => coins.next().value);
        const [expected, wanted] = [linesOf(raw(whole.before)), linesOf(raw(whole.after))];
        for (const { oldStart, newStart, removed, added } of chosen.map((index) => hunks[index]).reverse()) {
          expected.splice(oldStart - 1, removed.length, ...wanted.slice(newStart - 1, newStart - 1 + added.length));
        }
        assert.deepEqual(linesOf(raw(applyHunks(whole, chosen).after)), expected);
        if (chosen.length === hunks.length) assert.deepEqual(expected, wanted);
      }),
      SEEDED,
    );
  });

  it('become one when nearly every line of a large file changes', () => {
    const numbered = (word: string) => Array.from({ length: 5000 }, (_, i) => `${word} ${i}\n`).join('');
    assert.equal(hunksOf(change(numbered('old'), numbered('new'))).length, 1);
  });
});

describe('a proposal that a person edited', () => {
  const proposal = change('', '\xef\xbb\xbfa\r\nb\nc\r\n');

  it('keeps the bytes of untouched lines, whatever endings the editor used', () => {
    assert.equal(raw(withEditedText(proposal, 'a\nb\nC\nD\n').after), '\xef\xbb\xbfa\r\nb\nC\r\nD\r\n');
    assert.equal(raw(withEditedText(proposal, 'a\r\nb\r\nc\r\n').after), raw(proposal.after));
  });

  it('keeps a legacy encoding, and refuses text that it cannot hold', () => {
    const legacy = change('', 'caf\xe9 = 1\n');
    assert.equal(raw(withEditedText(legacy, textOf(legacy.after).replace('1', '2')).after), 'caf\xe9 = 2\n');
    assert.throws(() => withEditedText(legacy, 'thé = 1\n'), EditError);
  });
});
