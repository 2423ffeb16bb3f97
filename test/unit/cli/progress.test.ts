import assert from 'node:assert/strict';
import { Screen } from '../../../src/cli/output';
import { Progress } from '../../../src/cli/progress';

function linesFor(failure, purpose = 'full') {
  let text = '';
  const screen = new Screen({ write: (more) => (text += more) } as never);
  const report = { name: 'unit', kind: 'test', status: 'failed', durationMs: 0, failures: [failure] };
  new Progress(screen, { showsPatches: false }).show({ type: 'check-finished', purpose, report } as never);
  return text.trimEnd().split('\n');
}

describe('a failed check in the terminal', () => {
  const test = (message) => ({ kind: 'test', name: 'adds', file: 'a.py', line: 3, message });

  it('leaves out pointers and a diff that repeats the first line, but keeps one that does not', () => {
    const repeated = "assert 'ab' == 'ac'\n\n  - ac\n  ?  ^\n  + ab\n  ?  ^";
    assert.equal(linesFor(test(repeated))[1], "  a.py:3  adds: assert 'ab' == 'ac'");
    assert.equal(linesFor(test('Not equal:\n- 1\n+ 2'))[1], '  a.py:3  adds: Not equal: - 1 + 2');
  });

  it('marks where a message was cut, and starts unread output at a word', () => {
    assert.match(linesFor(test('long '.repeat(99)))[1], /adds: long .*…$/);
    assert.match(linesFor({ kind: 'output', message: `${'padding '.repeat(99)}end` })[1], /^ {2}…padding .* end$/);
  });

  it('names a rerun, and does not list its failures again', () => {
    assert.deepEqual(linesFor(test('no'), 'rerun'), ['✗ unit, again: 1 problem (0.0 s)']);
  });
});
