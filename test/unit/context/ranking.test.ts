import assert from 'node:assert/strict';
import { Outline } from '../../../src/syntax/outline';
import { piecesOf } from '../../../src/context/ranking/pieces';
import { rank } from '../../../src/context/ranking/rank';
import { loadEveryGrammar } from '../../support/grammars';
import { failing, failure, filler, readerOf } from './support';

const testOf = (title: string, body: string) => `require('../lib');\n\ntest('${title}', () => {\n  ${body}\n});\n`;
const functionOf = (name: string, body: string) => `function ${name}() {\n  ${body}\n}\n`;

/** Gives the ranked piece that defines a name. */
async function ranked(files, failures = [failure('test/a.js', 4)]) {
  const scored = await rank({ failing: failing(failures), pins: [] }, await readerOf(files));
  return (name: string) => scored.find(({ piece }) => piece.names.includes(name));
}

describe('the ranking', () => {
  before(loadEveryGrammar);

  it('brings along the constants that a likely function names, however many calls away', async () => {
    const steps = [0, 1, 2, 3, 4, 5].map((n) => functionOf(`step${n}`, `step${n + 1}();`));
    const at = await ranked({
      'test/a.js': testOf('rounds a surcharge', 'step0();'),
      'lib.js': [
        ...steps,
        functionOf('step6', 'return surcharge * RATE;'),
        'const RATE = 3;\n',
        filler(20),
        'const IDLE = 4;\n',
      ].join('\n'),
    });
    assert.ok(at('RATE').score > at('step6').score / 2);
    assert.ok(at('IDLE').score < at('step6').score / 4);
  });

  it("does not let one test's many words drown out another's", async () => {
    const many = 'invoice, ledger, balance, currency, refund, voucher, discount, customer';
    const at = await ranked(
      {
        'test/a.js': testOf('bills', `run(${many});`),
        'test/b.js': testOf('wraps', 'run(hyphen);'),
        'lib.js': [functionOf('first', `use(${many});`), functionOf('second', 'use(hyphen);'), filler(20)].join('\n'),
      },
      [failure('test/a.js', 4), failure('test/b.js', 4)],
    );
    assert.ok(at('second').score > at('first').score * 0.8);
  });

  it('puts one rare word above two common ones', async () => {
    const common = Array.from({ length: 5 }, (_, n) => functionOf(`usual${n}`, 'use(price, total);'));
    const at = await ranked({
      'test/a.js': testOf('it works', 'run(price, total, tariff);'),
      'lib.js': [...common, functionOf('rare', 'use(tariff, left);'), filler(12)].join('\n'),
    });
    assert.ok(at('rare').score > at('usual0').score);
  });

  it("takes words from a failing test's path", async () => {
    const at = await ranked(
      {
        'test/tariff.js': testOf('it works', 'run();'),
        'lib.js': [functionOf('first', 'use(tariff);'), functionOf('second', 'use(postage);')].join('\n'),
      },
      [failure('test/tariff.js', 4)],
    );
    assert.ok(at('first').score > at('second').score * 2);
  });

  it('suspects less what the passing tests call as well', async () => {
    const passing = Array.from({ length: 6 }, (_, n) => `test('case ${n}', () => {\n  prepare();\n});\n`);
    const lib = [functionOf('prepare', 'return 1;'), functionOf('convert', 'return 2;')].join('\n');
    const test = testOf('it works', 'prepare(convert());');
    const alone = await ranked({ 'test/a.js': test, 'lib.js': lib });
    const among = await ranked({ 'test/a.js': [test, ...passing].join('\n'), 'lib.js': lib });
    assert.equal(alone('prepare').score, alone('convert').score);
    assert.ok(among('prepare').score < among('convert').score * 0.7);
  });

  it('reaches the methods of a class that the language calls unnamed', async () => {
    const at = await ranked({
      'test/a.js': testOf('it works', 'check(String(Money.zero));'),
      'lib.js': 'class Money {\n  toString() {\n    return 1;\n  }\n  toLedger() {\n    return 2;\n  }\n}\n',
    });
    assert.ok(at('toString').score > at('toLedger').score * 1.1);
  });

  it('reaches the methods whose names are put together at run time', async () => {
    const method = (name: string, body = 'return 1') => `def ${name}(node):\n    ${body}\n`;
    const at = await ranked(
      {
        'test_a.py': 'from lib import walk\n\ndef test_it():\n    walk(1)\n',
        'lib.py': [method('walk', "globals()[f'visit_{node}']()"), method('visit_leaf'), method('prune')].join('\n'),
      },
      [failure('test_a.py', 4)],
    );
    assert.ok(at('visit_leaf').score > at('prune').score * 2);
  });

  it("finds plug-ins that nothing imports, by the test file's name and by a string in the test", async () => {
    const at = await ranked(
      {
        'test/footnotes.test.js': testOf('it works', "render({ with: ['tables'] });"),
        'lib/index.js': functionOf('render', 'load(names);'),
        'lib/plugins/footnotes.js': functionOf('first', 'return 1;'),
        'lib/plugins/tables.js': functionOf('second', 'return 2;'),
        'lib/plugins/emoji.js': functionOf('third', 'return 3;'),
      },
      [failure('test/footnotes.test.js', 4)],
    );
    assert.deepEqual(
      ['first', 'second', 'third'].map((name) => at(name)?.candidate.reason),
      ['Named like test/footnotes.test.js', 'Named in test/footnotes.test.js', undefined],
    );
  });

  it('does not take source that looks like a test for a passing one', async () => {
    const at = await ranked(
      {
        'test_a.py': 'from lib import Rule\n\ndef test_it():\n    Rule().test(1)\n',
        'lib.py': 'class Rule:\n    def test(self, block):\n        return block\n',
      },
      [failure('test_a.py', 4)],
    );
    assert.ok(at('test'));
    const pieces = piecesOf(new Outline('lib.js', 'context.names.set(schema, functionName);\n'));
    assert.deepEqual(
      pieces.map(({ test }) => test),
      [undefined],
    );
  });

  it('reaches the method behind a piece of syntax, past a function in the test that is called test', async () => {
    const method = (name: string) => `    def ${name}(self):\n        return 1\n`;
    const test = 'def test_it():\n    def test(): pass\n    box.lid = 1\n';
    const at = await ranked(
      {
        'test_a.py': `from lib import box\n${test}`,
        'lib.py': `class Crate:\n${['__setattr__', '__delitem__'].map(method).join('\n')}`,
      },
      [failure('test_a.py', 4)],
    );
    assert.ok(at('__setattr__').score > at('__delitem__').score * 2);
  });

  it('weighs the functions inside a factory one by one', async () => {
    const inside = [functionOf('charge', 'return 1;'), filler(30)].join('\n').replace(/^(?=.)/gm, '  ');
    const at = await ranked({
      'test/a.js': testOf('it works', 'build().charge();'),
      'lib.js': `function build() {\n${inside}}\n`,
    });
    assert.ok(at('charge').score > at('other9').score * 3);
  });

  it('gives the room first to the class that a test speaks of, and to the caller of a suspect', async () => {
    const classOf = (name: string, method: string) => `class ${name} {\n  ${method}() {\n    return 1;\n  }\n}\n`;
    const at = await ranked({
      'test/a.js': testOf('rounds a tariff with a surcharge', 'run();'),
      'lib.js': [
        classOf('TariffTable', 'first'),
        classOf('PostageTable', 'second'),
        functionOf('suspect', 'return surcharge;'),
        functionOf('caller', 'suspect();'),
        functionOf('bystander', 'other1();'),
        filler(10),
      ].join('\n'),
    });
    assert.ok(at('first').focus > at('second').focus * 1.3);
    assert.ok(at('caller').focus > at('bystander').focus * 1.2);
  });

  describe("with source in a late failure's stack", () => {
    const files = {
      'test/a.js': testOf('it works', 'settle();'),
      'lib.js': `require('./fees');\n\n${functionOf('settle', 'charge();')}`,
      'fees.js': functionOf('charge', 'return 1;'),
    };
    const early = Array.from({ length: 25 }, (_, n) => failure('test/a.js', 4, { message: `case ${n}` }));
    const late = failure('test/a.js', 4, { frames: [{ file: 'lib.js', line: 4 }] });

    it('ranks that source no lower for it', async () => {
      const [without, within] = [await ranked(files, early), await ranked(files, [...early, late])];
      assert.ok(within('settle').score >= without('settle').score);
    });

    it('ranks what that source imports no lower for it', async () => {
      const [without, within] = [await ranked(files, early), await ranked(files, [...early, late])];
      assert.equal(within('charge').candidate.weight, without('charge').candidate.weight);
    });
  });

  it('cuts a long docstring, but not a long string that is a value', () => {
    const body = `${'    some words\n'.repeat(30)}    """\n`;
    assert.equal(new Outline('a.py', `def f():\n    """\n${body}`).longComments().length, 1);
    assert.deepEqual(new Outline('a.py', `def f():\n    query = """\n${body}`).longComments(), []);
    assert.deepEqual(new Outline('a.py', `def f():\n    run(\n    """\n${body}    )\n`).longComments(), []);
  });

  it('cuts the words of a long JSDoc comment, but not its types', () => {
    const text = `/**\n${' * some words\n'.repeat(30)} * @param {string} name\n */\nfunction f(name) {}\n`;
    assert.deepEqual(new Outline('a.js', text).longComments(), [{ start: 1, end: 31 }]);
  });

  it('keeps a function in one piece when only its docstring is long', () => {
    const text = `def f(a):\n    """\n${'    words\n'.repeat(80)}    """\n    if a:\n        a += 1\n    return a\n`;
    assert.deepEqual(
      piecesOf(new Outline('a.py', text)).map(({ start, end }) => [start, end]),
      [[1, 86]],
    );
  });

  it('cuts a long function into runs of statements, not single ones', () => {
    const step = `  if (a) {\n${'    a += 1;\n'.repeat(4)}  }\n`;
    const [, ...body] = piecesOf(new Outline('a.js', `function f(a) {\n${step.repeat(12)}}\n`));
    assert.deepEqual(
      body.map(({ start }) => start),
      [2, 26, 50],
    );
  });
});
