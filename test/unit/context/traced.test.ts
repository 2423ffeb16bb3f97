import assert from 'node:assert/strict';
import { readTrace } from '../../../src/checks/trace/pytest-trace';
import { rank } from '../../../src/context/ranking/rank';
import { assertHas, assertLacks, briefOn, failing, failure, readerOf } from './support';

const red = failing([failure('tests/test_a.py', 2)]);
const test = 'def test_it():\n    assert run()\n';

describe('code that a failing test was seen to run', () => {
  it('is read from among other output, whatever its path', () => {
    const trace = readTrace('1 failed\ntraced 3:0 9:40 of 40 in my app/a in b.py\nnot traced 1:1 of 2 in c.py\n');
    assert.deepEqual(
      trace.map(({ file, line }) => `${file}:${line}`),
      ['my app/a in b.py:3', 'my app/a in b.py:9'],
    );
    assert.equal(trace[0].rarity, 1);
    assert.ok(trace[1].rarity < 0.05, `${trace[1].rarity}`);
  });

  it('ranks above code that did not run, and higher the fewer passing tests run it', async () => {
    const lib = ['idle', 'common', 'rare'].map((name) => `def ${name}():\n    return 1\n`).join('\n');
    const trace = readTrace('traced 4:40 7:0 of 40 in lib.py');
    const reader = await readerOf({ 'tests/test_a.py': test, 'lib.py': lib });
    const scored = await rank({ failing: red, pins: [], trace }, reader);
    const names = scored
      .filter(({ candidate }) => candidate.file.path === 'lib.py')
      .sort((a, b) => b.score - a.score)
      .flatMap(({ piece }) => piece.names);
    assert.deepEqual(names, ['rare', 'common', 'idle']);
  });

  it('is not sent if it is hidden from the model', async () => {
    const files = {
      'tests/test_a.py': test,
      'open.py': 'def a():\n    shown()\n',
      'key/b.py': 'def b():\n    kept()\n',
    };
    const trace = readTrace('traced 1:0 of 1 in open.py\ntraced 1:0 of 1 in key/b.py');
    const { text } = await briefOn(files, { failing: red, trace }, { hidden: ['key/**'] });
    assertHas(text, 'shown()');
    assertLacks(text, 'kept()', 'key/b.py');
  });
});
