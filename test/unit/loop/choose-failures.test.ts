import assert from 'node:assert/strict';
import { unchosenFailures } from '../../../src/loop/verify/choose-failures';
import { checkNamed, evidenceOf, failing } from './support';

describe('choosing among many failures', () => {
  it('offers them by rule, or else by file', async () => {
    const problems = Array.from({ length: 40 }, (_, n) =>
      failing(`p${n}`, { kind: 'diagnostic', file: `f${n}.js`, rule: n < 38 ? 'no-var' : 'eqeqeq' }),
    );
    const tests = ['one', 'two'].map((name) => failing(name, { file: 'a.test.js' }));
    const evidence = [
      evidenceOf(checkNamed('lint'), { open: problems }),
      evidenceOf(checkNamed('unit'), { open: tests }),
    ];
    let labels: string[];
    const tick = async (_text, options) => ((labels = options.map(({ label }) => label)), ['0', '2']);
    const left = await unchosenFailures(evidence, {}, { engaged: true, tick }, undefined);
    assert.deepEqual(labels, ['38 × no-var', '2 × eqeqeq', '2 × a.test.js']);
    assert.deepEqual(
      left.map(({ failure }) => failure.id),
      ['p38', 'p39'],
    );
  });

  it('is not put to the user while the code does not compile', async () => {
    const open = Array.from({ length: 8 }, (_, n) => failing(`e${n}`, { kind: 'load', file: `f${n}.go` }));
    const person = { engaged: true, tick: () => assert.fail('asked') };
    assert.deepEqual(await unchosenFailures([evidenceOf(checkNamed('unit'), { open })], {}, person, undefined), []);
  });
});
