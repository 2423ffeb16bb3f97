import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { Briefer } from '../../../src/context/briefing';
import { Reader } from '../../../src/context/reader';
import { openWorkspace } from '../../../src/workspace/disk';
import { commitAll, makeFolder, writeFiles } from '../../support/folders';
import { BUG, SHIPPING, shop } from '../../support/shop';
import { assertHas, assertLacks, briefOn, failing, failure, filler, readerOf } from './support';

const parcel = failure('test/shipping.test.js', 9, { name: 'a parcel pays the base fee', detail: '2040 !== 2530' });
const red = { failing: failing([parcel]) };
const sizeOf = (text: string) => Buffer.byteLength(JSON.stringify(text));
const testOf = (imports: string, body: string) => `${imports}\n\ntest('it works', () => {\n  ${body}\n});\n`;
const redAt = (file: string) => ({ failing: failing([failure(file, 3)]) });

describe('the first briefing', () => {
  it('holds the goal, house rules, notes, the failure, its test and the code, each with a reason', async () => {
    const knowledge = {
      'AGENTS.md': 'agents-rule\n',
      'CLAUDE.md': 'claude-rule\n',
      '.fix-until-green.md': 'a-note\n',
      'src/AGENTS.md': 'nested-rule\n',
      'web/AGENTS.md': 'far-rule\n',
    };
    const { text, items } = await briefOn({ ...shop, ...knowledge }, { ...red, goal: 'Charge the fee' });
    assertHas(
      text,
      'Goal: Charge the fee',
      'agents-rule',
      'claude-rule',
      'a-note',
      'nested-rule',
      '2040 !== 2530',
      'shipping(17), 2530',
      SHIPPING,
    );
    assertLacks(text, 'far-rule', 'nothing ships for free');
    assert.deepEqual(items.map((item) => [item.path, item.reason]).sort(), [
      ['.fix-until-green.md', 'Notes from earlier runs'],
      ['AGENTS.md', 'House rules'],
      ['CLAUDE.md', 'House rules'],
      ['src/AGENTS.md', 'House rules for src'],
      ['src/shipping.js', 'Imported by test/shipping.test.js'],
      ['test/shipping.test.js', 'Holds the failing test “a parcel pays the base fee”'],
    ]);
  });

  it('is the same for files saved with a byte-order mark and CRLF', async () => {
    const saved = Object.fromEntries(
      Object.entries(shop).map(([file, text]) => [file, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
    );
    assert.deepEqual(await briefOn(saved, red), await briefOn(shop, red));
  });

  it('is small, and neither grows nor reads more among 100,000 unrelated files', async () => {
    const workspace = await openWorkspace(makeFolder(shop));
    const own = await workspace.list();
    const briefAmong = async (count: number) => {
      const listed = [...own, ...Array.from({ length: count }, (_, n) => `packages/p${n % 200}/m${n}.js`)].sort();
      let touched = 0;
      const crowded = Object.create(workspace, {
        list: { value: async () => listed },
        stat: { value: (file) => (touched++, workspace.stat(file)) },
      });
      const { text } = await new Briefer(new Reader(crowded, { hidden: [], mask: (t) => t, env: {} })).brief({
        ...red,
        pins: [],
      });
      return { text, touched };
    };
    const alone = await briefAmong(0);
    assert.ok(sizeOf(alone.text) < 1500);
    assert.deepEqual(await briefAmong(100_000), alone);
  });

  it('finds the failing test by its name when no line is known', async () => {
    const { text } = await briefOn(shop, {
      failing: failing([{ ...parcel, line: undefined, name: 'shipping > a parcel pays the base fee' }]),
    });
    assertHas(text, 'shipping(17), 2530');
    assertLacks(text, 'nothing ships for free');
  });

  it('keeps the set-up around a failing test, and nothing of a passing suite', async () => {
    const suite = (name: string) =>
      `describe('${name}', () => {\n  beforeEach(() => {\n    prepare('${name}');\n  });\n  it('runs', () => {\n    check('${name}');\n  });\n});\n`;
    const { text } = await briefOn(
      { 'test/a.test.js': suite('green') + suite('red') },
      { failing: failing([failure('test/a.test.js', 14)]) },
    );
    assertHas(text, "describe('red'", "prepare('red')", "check('red')");
    assertLacks(text, 'green');
  });

  it('finds the script that a test starts', async () => {
    const files = {
      'bin/shop.js': 'process.exit(3);\n',
      'test/a.test.js': testOf('', "spawnSync('node', ['bin/shop.js']);"),
    };
    assertHas((await briefOn(files, redAt('test/a.test.js'))).text, 'process.exit(3);');
  });

  it("follows imports for a type error, but not for a linter's complaint", async () => {
    const files = {
      'a.ts': "import { price } from './b';\nvar total = price();\n",
      'b.ts': 'export const price = () => 1;\n',
    };
    const pathsFor = async (rule: string, message: string) =>
      (await briefOn(files, { failing: failing([failure('a.ts', 2, { kind: 'diagnostic', rule, message })]) })).paths;
    assert.deepEqual(await pathsFor('no-var', 'Unexpected var'), ['a.ts']);
    assert.deepEqual(await pathsFor('TS2554', 'Expected 1 arguments'), ['a.ts', 'b.ts']);
  });

  it('follows an index file to what the test uses, past all else that it exports', async () => {
    const numbers = Array.from({ length: 150 }, (_, n) => n);
    const { paths } = await briefOn(
      {
        ...Object.fromEntries(numbers.map((n) => [`src/m${n}.ts`, `export const f${n} = () => ${n};\n`])),
        'src/index.ts': numbers.map((n) => `export { f${n} } from './m${n}';\n`).join(''),
        'test/a.test.ts': testOf("import { f3, f140 } from '../src';", 'f140();'),
      },
      redAt('test/a.test.ts'),
    );
    assert.deepEqual(
      paths.filter((file) => /m\d/.test(file)),
      ['src/m140.ts'],
    );
  });

  it('sends of a large file what the test calls, what that calls, and where the stack points', async () => {
    const source = [
      filler(900),
      'function outer() {\n  return inner();\n}\n',
      filler(900, 'more'),
      'function inner() {\n  return 41;\n}\n',
      'function thrower() {\n  throw 1;\n}\n',
      filler(900, 'last'),
    ].join('\n');
    const line = source.split('\n').indexOf('  throw 1;') + 1;
    const { text, items } = await briefOn(
      { 'src/big.js': source, 'test/a.test.js': testOf("const big = require('../src/big');", 'big.outer();') },
      { failing: failing([failure('test/a.test.js', 3, { frames: [{ file: 'src/big.js', line }] })]) },
    );
    assertHas(text, 'return inner();', 'return 41;', 'throw 1;');
    assert.ok(sizeOf(text) <= 3000 && items.find((item) => item.path === 'src/big.js').ranges.length > 1);
  });

  it('leaves out vendored, generated, held-out and secret files, even when imported or in the stack', async () => {
    const unwanted = {
      'vendor/v.js': 'marker',
      'dist/d.js': 'marker',
      'src/api.js': '// @generated\nmarker',
      'held/h.js': 'marker',
      'secrets.json': '"marker"',
      'node_modules/m/index.js': 'marker',
    };
    const imports = Object.keys(unwanted)
      .map((file) => `require('../${file}');`)
      .join(' ');
    const frames = Object.keys(unwanted).map((file) => ({ file, line: 1 }));
    const { text } = await briefOn(
      { ...unwanted, 'test/a.test.js': testOf(imports, 'run();') },
      { failing: failing([failure('test/a.test.js', 3, { frames })]) },
      { hidden: ['held'] },
    );
    assertHas(text, 'run();');
    assertLacks(text, 'marker');
  });

  it('uses git: lines changed since the last commit, and changed files that nothing imports', async () => {
    const big = filler(3000);
    const root = commitAll(
      makeFolder({
        'src/big.js': big,
        'src/plugin.js': 'a\n',
        'src/still.js': 'a\n',
        'test/a.test.js': testOf("require('../src/big');", 'run();'),
      }),
    );
    writeFiles(root, { 'src/big.js': big.replace('value * 2711;', 'value / 2711;'), 'src/plugin.js': 'b\n' });
    const index = fs.readFileSync(path.join(root, '.git/index'));
    const { text, items, paths } = await briefOn(root, redAt('test/a.test.js'));
    assertHas(text, 'value / 2711;');
    assert.equal(items.findLast((item) => item.path === 'src/plugin.js').reason, 'Has uncommitted changes');
    assert.ok(!paths.includes('src/still.js'));
    assert.deepEqual(fs.readFileSync(path.join(root, '.git/index')), index);
  });

  const OTHER_LANGUAGES = {
    Python: [
      'tests/test_cart.py',
      'from shop import total\n\ndef test_passing():\n    pass\n\n@slow\ndef test_sum():\n    assert total() == 3\n',
      'tests/test_cart.py::test_sum[1]',
      { 'shop/__init__.py': 'from .sums import total\n', 'shop/sums.py': 'def total():\n    return wrong\n' },
    ],
    Go: [
      'cart_test.go',
      'package shop\n\nfunc TestPassing(t *testing.T) {\n}\n\nfunc TestSum(t *testing.T) {\n\tTotal()\n}\n',
      'shop.TestSum',
      { 'sums.go': 'package shop\n\nfunc Total() int {\n\treturn wrong\n}\n' },
    ],
    Rust: [
      'src/lib.rs',
      'mod sums;\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn passing() {\n    }\n\n    #[test]\n    fn sum() {\n        crate::sums::total();\n    }\n}\n',
      'tests::sum',
      { 'src/sums.rs': 'pub fn total() -> u8 {\n    return wrong\n}\n' },
    ],
    Java: [
      'src/test/java/CartTest.java',
      'class CartTest {\n  @Test\n  void passing() {\n  }\n\n  @Test void sum() {\n    Sums.total();\n  }\n}\n',
      'CartTest.sum',
      { 'src/main/java/Sums.java': 'class Sums {\n  static int total() {\n    return wrong;\n  }\n}\n' },
    ],
  };
  for (const [language, [file, test, name, sources]] of Object.entries(OTHER_LANGUAGES)) {
    it(`goes from a failing test to its code in ${language}`, async () => {
      const { text } = await briefOn(
        { [file]: test, ...sources },
        { failing: failing([failure(file, undefined, { name })]) },
      );
      assertHas(text, 'return wrong');
      assert.match(text, /sum\(.*\n.*total\(\)/i);
      assert.doesNotMatch(text, /passing/i);
    });
  }

  it('shows the tests that may hang, and not those that were through or never began', async () => {
    const tests = ['adds', 'subtracts', 'divides', 'rounds'].map(
      (title) => `test('${title}', () => {\n  ${title}Body();\n});\n`,
    );
    const hang = { command: 'node --test test/a.test.js', status: 'timed-out', excerpt: '✔ adds\nsubtracts' };
    const { text } = await briefOn(
      { 'test/a.test.js': tests.join('\n') },
      { failing: failing([failure(undefined, undefined, { kind: 'output' })], hang) },
    );
    assertHas(text, 'subtractsBody', 'dividesBody');
    assertLacks(text, 'addsBody', 'roundsBody');
  });

  it("ranks by a goal's words when nothing fails, and adds patterns to follow", async () => {
    const { items } = await briefOn(
      {
        ...shop,
        'src/rates.js': 'exports.list = () => [];\n',
        'lib/misc.js': 'function applyCoupon() {}\n',
        'lib/logging.js': 'function log() {}\n',
      },
      { goal: 'Shipping is free with a coupon', patterns: true },
    );
    assert.deepEqual(Object.fromEntries(items.map((item) => [item.path, item.reason])), {
      'src/shipping.js': 'Its path has words of the goal',
      'lib/misc.js': 'Has words of the goal',
      'test/shipping.test.js': 'A neighbouring test, as a pattern to follow',
      'src/rates.js': 'Similar code, as a pattern to follow',
    });
  });

  it('keeps to its budget with long rules, a long log and hundreds of failures', async () => {
    const failures = Array.from({ length: 400 }, (_, n) =>
      failure('test/a.test.js', 3, { name: `case ${n}`, message: `"${n}" ${'🙂\t'.repeat(900)}` }),
    );
    const { text } = await briefOn(
      {
        'AGENTS.md': 'A "rule".\n'.repeat(9000),
        'CLAUDE.md': 'short-rule\n',
        'src/big.js': filler(3000),
        'test/a.test.js': testOf("require('../src/big');", 'scaled(value);'),
      },
      {
        failing: failing(failures),
        ciLog: `${'\x1b[32msetup\x1b[0m\r\n'.repeat(5000)}Error: ci-marker\n${'cleanup\n'.repeat(5000)}`,
      },
    );
    assert.ok(sizeOf(text) <= 54_500, `${sizeOf(text)} bytes`);
    assertHas(text, 'short-rule', 'ci-marker', 'more failures', 'const scaled');
    assertLacks(text, '\x1b', '\r');
  });

  it('shows only real runs of lines, whatever a file holds', async () => {
    const line = fc.constantFrom(
      'function f() {',
      '  class A:',
      '}',
      '"""',
      '`',
      '/* ',
      '\t@x(',
      '',
      "  test('a', () => {",
      '    f(🙂)',
      '</file>',
      'x'.repeat(900),
    );
    const reader = await readerOf({});
    await fc.assert(
      fc.asyncProperty(
        fc.array(line, { minLength: 1, maxLength: 300, size: 'max' }),
        fc.constantFrom('a.js', 'a.py', 'a.rs'),
        fc.nat(320),
        async (lines, file, at) => {
          writeFiles(reader.root, { [file]: `${lines.join('\n')}\n` });
          const { text, items } = await new Briefer(reader).brief({ failing: failing([failure(file, at)]), pins: [] });
          const ranges = items[0] ? (items[0].ranges ?? [{ start: 1, end: lines.length }]) : [];
          const runs = ranges.map(({ start, end }, index) => {
            assert.ok(start >= 1 && end <= lines.length);
            const gap = index ? `[${ranges[index - 1].end + 1}-${start - 1} left out]\n` : '';
            return `${gap}${lines.slice(start - 1, end).join('\n')}\n`;
          });
          if (runs.length) assertHas(text, `>\n${runs.join('')}</file`);
          assert.ok(text.isWellFormed());
        },
      ),
      { seed: 7, numRuns: 40 },
    );
  });
});

describe('a later briefing', () => {
  it('has the failures and nothing that was sent before', async () => {
    const briefer = new Briefer(await readerOf({ ...shop, 'AGENTS.md': 'a-rule\n', 'src/goal.js': 'goal();\n' }));
    await briefer.brief({ ...red, goal: 'a-goal', pins: [] });
    const { text, items } = await briefer.brief({ ...red, goal: 'a-goal', pins: [] });
    assertHas(text, '2040 !== 2530');
    assertLacks(text, BUG, 'a-rule', 'a-goal');
    assert.deepEqual(items, []);
    assert.equal((await briefer.brief({ failing: [], goal: 'a-goal', pins: [] })).text, '');
  });

  it('has only the changed lines of a large file, and says when a file is gone', async () => {
    const source = `${filler(100)}\n${SHIPPING}`;
    const reader = await readerOf({ ...shop, 'src/shipping.js': source });
    const briefer = new Briefer(reader);
    await briefer.brief({ ...red, pins: [] });
    writeFiles(reader.root, { 'src/shipping.js': `// new first line\n${source.replace(BUG, 'return 0;')}` });
    const { text, items } = await briefer.brief({ ...red, pins: [], changed: ['src/shipping.js'] });
    assertHas(text, '// new first line', '  return 0;');
    assert.deepEqual(
      items.map((item) => item.ranges.length),
      [2],
    );
    assert.ok(sizeOf(text) < 900);
    fs.rmSync(path.join(reader.root, 'src/shipping.js'));
    assertHas((await briefer.brief({ failing: [], pins: [] })).text, '<gone>\nsrc/shipping.js');
  });
});
