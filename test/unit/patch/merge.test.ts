import assert from 'node:assert/strict';
import fc from 'fast-check';
import { mergeBytes, mergeFavouringOurs } from '../../../src/patch/merge';
import { SEEDED, bytes, raw } from './arbitraries';

function merge(...sides: (string | null)[]) {
  const merged = mergeBytes(...sides.map((side) => (side === null ? null : bytes(side))));
  return merged === 'conflict' ? merged : raw(merged.bytes);
}

describe('a three-way merge', () => {
  const cases = {
    'keeps changes to neighbouring lines': ['a\r\nb\xe9\n', 'A\r\nb\xe9\n', 'a\r\nB\xe9\n', 'A\r\nB\xe9\n'],
    'makes a change that both made once': ['a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
    'keeps a line added under a changed one': ['a\nb\n', 'a\nmine\nb\n', 'A\nb\n', 'A\nmine\nb\n'],
    'deletes a file that was left alone': ['a\n', 'a\n', null, null],
    'conflicts on the same line': ['a\n', 'b\n', 'c\n', 'conflict'],
    'conflicts on two insertions in one place': ['a\n', 'a\nb\n', 'a\nc\n', 'conflict'],
    'conflicts on an insertion into removed lines': ['a\nb\n', 'a\nx\nb\n', '', 'conflict'],
    'conflicts rather than joining two lines': ['a\n', 'a\nb\n', 'A', 'conflict'],
    'conflicts on deleting an edited file': ['a\n', 'a\nb\n', null, 'conflict'],
    'conflicts on two different new files': [null, 'a\n', 'b\n', 'conflict'],
    'conflicts in a binary file': ['\0\na\nb\n', '\0\nA\nb\n', '\0\na\nB\n', 'conflict'],
  };
  for (const [name, [base, ours, theirs, expected]] of Object.entries(cases)) {
    it(name, () => {
      assert.equal(merge(base, ours, theirs), expected);
      assert.equal(merge(base, theirs, ours), expected);
    });
  }

  it('keeps all edits of both sides when they are to different lines', () => {
    const fate = fc.record({ side: fc.constantFrom('ours', 'theirs', 'neither'), lines: fc.nat(2) });
    fc.assert(
      fc.property(fc.array(fate, { maxLength: 30 }), (fates) => {
        const version = (...sides: string[]) =>
          fates
            .map(({ side, lines }, i) => (sides.includes(side) ? `${side} ${i}\n`.repeat(lines) : `${i}\n`))
            .join('');
        assert.equal(merge(version(), version('ours'), version('theirs')), version('ours', 'theirs'));
      }),
      SEEDED,
    );
  });

  it('can favour our side, and still take the rest of theirs', () => {
    const merged = mergeFavouringOurs(bytes('a\nb\nc\n'), bytes('mine\nb\nc\n'), bytes('A\nb\nC\n'));
    assert.deepEqual([raw(merged.bytes), merged.isClean], ['mine\nb\nC\n', false]);
  });
});
