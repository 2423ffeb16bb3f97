import assert from 'node:assert/strict';
import { StallDetector } from '../../../src/loop/stalls';
import { change, checkNamed, evidenceOf, failing } from './support';

const START = 'let a = 0;\n';
const evidence = (...ids: string[]) => [evidenceOf(checkNamed('unit'), { open: ids.map((id) => failing(id)) })];

function openDetector(...failures: string[]) {
  let [text, checkpoint] = [START, 0];
  const log = {
    net: () => (text === START ? [] : [change('a.js', START, text)]),
    get mark() {
      return { steps: checkpoint, checkpoint };
    },
  };
  const stalls = new StallDetector(log, evidence(...failures));
  /** Applies a patch that leaves these failures. True if they are the same as before. */
  function patch(next: string, ...ids: string[]) {
    [text, checkpoint] = [next, checkpoint + 1];
    stalls.applied(`Patch ${checkpoint}`, log.net());
    return stalls.stillFailing(evidence(...ids));
  }
  return { stalls, patch, wouldRepeat: (next: string) => stalls.wasTried([change('a.js', text, next)]) };
}

describe('a stall', () => {
  it('is three patches in a row that leave the same failure, and names them', () => {
    const { patch } = openDetector('x');
    assert.deepEqual([patch('let a = 1;\n', 'x'), patch('let a = 2;\n', 'x')], [true, true]);
    assert.throws(() => patch('let a = 3;\n', 'x'), { outcome: 'stalled', message: /"Patch 1", "Patch 2", "Patch 3"/ });
  });

  it('is not a run of new failures', () => {
    const { patch } = openDetector('x');
    for (const n of [1, 2, 3, 4, 5]) assert.equal(patch(`let a = ${n};\n`, `failure ${n}`), false);
  });

  it('is four refusals in a row, which an applied patch starts again', () => {
    const { stalls, patch } = openDetector('x');
    const refuse = (times: number) => Array.from({ length: times }, () => stalls.refused());
    refuse(3);
    patch('let a = 1;\n', 'y');
    refuse(3);
    assert.throws(() => refuse(1), { outcome: 'stalled' });
  });

  it('knows the states that were tried, the start among them', () => {
    const { patch, wouldRepeat } = openDetector('x');
    patch('let a = 1;\n', 'y');
    patch('let a = 2;\n', 'z');
    assert.deepEqual([START, 'let a = 1;\n', 'let a = 3;\n'].map(wouldRepeat), [true, true, false]);
  });

  it('takes a new comment for a tried state only if it fails the same way', () => {
    assert.throws(() => openDetector('x').patch(`// so\n${START}`, 'x'), /already tried/);
    assert.equal(openDetector('x', 'y').patch(`// so\n${START}`, 'x'), false);
  });

  it('offers the checkpoint with the fewest failures, and remembers what did not help', () => {
    const { stalls, patch } = openDetector('x', 'y');
    patch('let a = 1;\n', 'x');
    assert.equal(stalls.bestCheckpoint, undefined);
    patch('let a = 2;\n', 'x', 'y', 'z');
    assert.deepEqual([stalls.bestCheckpoint, stalls.deadEnds], [1, ['"Patch 2"']]);
  });
});
