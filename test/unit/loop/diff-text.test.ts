import assert from 'node:assert/strict';
import { diffText } from '../../../src/loop/agent/diff-text';
import { change } from './support';

const many = (word: string) => Array.from({ length: 500 }, (_, n) => `${word}(${n});\n`).join('');
const large = (path: string) => change(path, many('old'), many('fresh'));

describe('a diff for a model', () => {
  it('cuts the largest files first, so that a small edit between them stays whole', () => {
    const text = diffText([large('a.js'), change('b.js', 'one\n', 'two\n'), large('c.js'), large('d.js')], 6_000);
    for (const part of ['+++ b/a.js', '-one\n+two', '+++ b/c.js', '+++ b/d.js']) assert.ok(text.includes(part), part);
    assert.equal(text.match(/lines left out/g).length, 3);
    assert.ok(text.length <= 6_000);
  });

  it('is whole when it fits', () => {
    assert.doesNotMatch(diffText([large('a.js'), change('b.js', 'one\n', 'two\n')]), /left out/);
  });
});
