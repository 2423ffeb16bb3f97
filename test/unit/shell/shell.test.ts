import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { fillPlaceholder, quote, splitCommands } from '../../../src/shell/shell';

describe('quoting', () => {
  it('carries any words through sh unchanged', () => {
    const word = fc.string({ unit: fc.constantFrom(...'ab -=\'"\\$`!*?~#;&|<>(){}[]\n\té😀') });
    const property = fc.property(fc.array(word, { minLength: 1, maxLength: 30 }), (words) => {
      const line = `printf '%s\\0' ${words.map((word) => quote(word, 'sh')).join(' ')}`;
      assert.deepEqual(execFileSync('sh', ['-c', line], { encoding: 'utf8' }).split('\0').slice(0, -1), words);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("keeps cmd's special characters as text", () => {
    const words = ['src\\a.js', '', 'a & b', 'say "hi"', 'dir x\\', '%PATH%'];
    assert.deepEqual(
      words.map((word) => quote(word, 'cmd')),
      ['src\\a.js', '""', '"a & b"', '"say ""hi"""', '"dir x\\\\"', '""^%"PATH"^%""'],
    );
    assert.throws(() => quote('a\nb', 'cmd'), /line break/);
  });

  it('fills a placeholder with values that cannot read as options', () => {
    assert.equal(
      fillPlaceholder('fmt "{files}" {tests}', 'files', ['--all', '@list', 'a $& b.js'], 'sh'),
      "fmt ./--all ./@list 'a $& b.js' {tests}",
    );
  });

  it('takes apart only plain commands', () => {
    assert.deepEqual(splitCommands(`A=1 mocha 'a && b' && eslint "x y"`), [
      ['A=1', 'mocha', "'a && b'"],
      ['eslint', '"x y"'],
    ]);
    for (const line of ['a | b', 'a; b', 'a $(b)', 'a "$b"', 'a > b', 'a &&', "a 'b", 'a\nb', 'a # b'])
      assert.equal(splitCommands(line), undefined, line);
  });
});
