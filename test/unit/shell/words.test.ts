import assert from 'node:assert/strict';
import { simpleCommands } from '../../../src/shell/words';

describe('the commands of a shell script', () => {
  for (const [script, commands] of [
    ['a "b c" \'d;e\' *.js && f | g', [['a', 'b c', 'd;e', '*.js'], ['f'], ['g']]],
    ["a # it's a remark\nb \\\n c", [['a'], ['b', 'c']]],
    ['a > out 2>&1 -v < in', [['a', '-v']]],
    ['a "$B/c" ${D:-e f} "x\ny"', [['a', '$B/c', '${D:-e', 'f}', 'x\ny']]],
    ['a "say \\"b; c\\""', [['a', 'say "b; c"']]],
    ['node scripts\\test.js', [['node', 'scripts/test.js']]],
    [
      'echo $(b c)',
      [
        ['echo', '$'],
        ['b', 'c'],
      ],
    ],
  ]) {
    it(`are found in ${JSON.stringify(script)}`, () => assert.deepEqual(simpleCommands(script), commands));
  }
});
