import assert from 'node:assert/strict';
import { meaningKey } from '../../../src/syntax/same-meaning';
import { loadEveryGrammar } from '../../support/grammars';

const isSame = ([path, before, after]) =>
  meaningKey([{ path, before: Buffer.from(before), after: Buffer.from(after) }]) === meaningKey([]);

describe("a patch's meaning", () => {
  before(loadEveryGrammar);

  it('is none if it changes only plain comments, blank lines or spacing', () => {
    const idle = [
      ['a.js', 'f(a,b)\n', '// Why.\n\nf( a, b ) /* so */\n// End.'],
      ['a.py', 'def f():\n    return 1\n', 'def f():\n  # One.\n  return 1\n'],
      ['a.go', 'x := 1\r\n', 'x := 1 // one\n'],
      ['a.rb', 'puts 1\n', '# Greet.\nputs 1\n'],
    ];
    assert.deepEqual(
      idle.filter((edit) => !isSame(edit)),
      [],
    );
  });

  it('includes whatever a compiler or a runner may act on', () => {
    const telling = [
      ['a.js', 'return\n1', 'return 1'],
      ['a.js', 'a - -b', 'a --b'],
      ['a.js', 'f("a b")', 'f("a  b")'],
      ['a.js', 'f(`a\n// b`)', 'f(`a\n`)'],
      ['a.ts', 'f()', '// @ts-expect-error\nf()'],
      ['a.tsx', '<b>a</b> <b>b</b>', '<b>a</b><b>b</b>'],
      ['a.py', 'if a:\n  b\n  c\n', 'if a:\n  b\nc\n'],
      ['a.go', 'package a', '//go:build linux\npackage a'],
      ['a.rs', '/// assert!(a)\nfn a() {}', '/// assert!(b)\nfn a() {}'],
      ['a.yml', 'a:\n  b: 1', 'a:\nb: 1'],
      ['a.txt', 'a', 'a\n'],
    ];
    assert.deepEqual(telling.filter(isSame), []);
  });
});
