import assert from 'node:assert/strict';
import { extendTail, resultOfExit } from '../../../src/backends/exit-status';

const LONG = '  1) a failing test\n'.repeat(200);

describe('reading an exit code', () => {
  for (const [what, code, output, shell, status] of [
    ['137 failing tests', 137, LONG, 'sh', 'failed'],
    ['a long run that the kernel killed', 137, `${LONG}Killed\n`, 'sh', 'killed'],
    ['a missing program after a long build', 127, `${LONG}sh: 1: jest: not found\n`, 'sh', 'could-not-start'],
    ['a missing program, in German', 127, 'sh: jest: Kommando nicht gefunden\n', 'sh', 'could-not-start'],
    ['a failure that prints "not found"', 1, 'Error: user not found\n', 'sh', 'failed'],
    ['exit 255', 255, '', 'sh', 'failed'],
    [
      'a program unknown to cmd',
      1,
      "'jest' is not recognized as an internal or external command,",
      'cmd',
      'could-not-start',
    ],
    ['127 from cmd', 127, '', 'cmd', 'failed'],
  ]) {
    it(`calls ${what} ${status}`, () => assert.equal(resultOfExit(code, extendTail('', output), shell).status, status));
  }
});
