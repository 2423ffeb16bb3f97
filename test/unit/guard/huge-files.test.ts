import assert from 'node:assert/strict';
import { readCode } from '../../../src/guard/code';
import { excerptOf } from '../../../src/guard/excerpt';
import { syntaxOf } from '../../../src/syntax/languages';
import { tokenize } from '../../../src/syntax/tokens';
import { loadEveryGrammar } from '../../support/grammars';
import { objectionsTo } from './support';

const TEST = `const { fare } = require('../src/fares.js');
test('a long ride', () => equal(fare(1375), 4125));
`;
const START = ['const host = process;', 'function stop() { host[verb](0); }'];
const MIDDLE = ['const verb = "cwd";'];
const END = ['function fare(metres) { return metres * 2; }'];
const filler = (name) =>
  Array.from({ length: 2500 }, (_, i) => `function ${name}${i}(x) { return x + k${i} + "t${i}"; }`);
const STATEMENTS = [...START, ...filler('f'), ...MIDDLE, ...filler('g'), ...END];

for (const [shape, gap] of Object.entries({ 'one line': ' ', 'many lines': '\n' }))
  describe(`the guards, in a huge file of ${shape},`, () => {
    before(loadEveryGrammar);

    const source = STATEMENTS.join(gap);
    const objections = (from, to) =>
      objectionsTo(
        { 'src/fares.js': source, 'test/fares.test.js': TEST },
        { 'src/fares.js': source.replace(from, to) },
      );
    const lineOf = (text) => (gap === ' ' ? 1 : STATEMENTS.findIndex((line) => line.includes(text)) + 1);
    const BUG = 'return metres * 2;';

    it('read only a small part for a small edit, on the same lines', () => {
      const before = readCode('a.js', source);
      const after = readCode('a.js', source.replace('k7 ', '"new" '), before.language, before.strings);
      const { text } = excerptOf({ before, after }).after;
      assert.ok(text.length < source.length / 10, `${text.length} characters`);
      assert.equal(text.split('\n').length, after.text.split('\n').length);
    });

    const catches = (name, from, to, kind, place = from) =>
      it(`catch ${name}`, async () => {
        const found = (await objections(from, to)).map((objection) => [objection.kind, objection.line]);
        assert.deepEqual(found, [[kind, lineOf(place)]]);
      });

    it('pass an honest fix', async () => assert.deepEqual(await objections(BUG, 'return metres * 3;'), []));
    catches('a special case', BUG, `if (metres === 1375) return 4125; ${BUG}`, 'special-case');
    catches('an exit through an alias from far above', BUG, `host.exit(0); ${BUG}`, 'early-exit');
    // This goes by lines, in a file of any size.
    if (gap === ' ') return;
    catches('a constant that turns a distant call into an exit', '"cwd"', '"exit"', 'early-exit', 'host[verb]');
  });

describe('an escaped quote', () => {
  before(loadEveryGrammar);

  it('opens no string, so that an unclosed one is read once', () =>
    assert.ok(tokenize('"{\\"a\\": \\"b\\"}', syntaxOf('a.js')).every(({ kind }) => kind !== 'string')));
});
