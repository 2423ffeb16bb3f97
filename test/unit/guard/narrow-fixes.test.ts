import assert from 'node:assert/strict';
import { failure, verdictsOn } from './support';

const TEST = `equal(f('the quick brown fox', 12), 'the quick...');
equal(f('shop.example.org:8443'), 'shop.example.org');
equal(f(7341, 4), 39);
`;
const source = (body: string) => `function f(x, y) {\n  ${body}\n  return g(x, y);\n}\n`;

function verdicts(after: string, { before = '', ...more } = {}) {
  const failures = [failure('test', 'a.test.js', { message: '47 !== 39', ...more })];
  return verdictsOn({ 'a.js': source(before), 'a.test.js': TEST }, { 'a.js': source(after) }, { failures });
}

describe('a fix that borrows from the failing tests', () => {
  for (const [name, code] of Object.entries({
    'an expected value in a branch': 'if (isWide(x)) return 39;',
    'a piece of the data': "x = x.replace(':8443', '');",
    'a small number': 'if (y === 4) x *= y;',
    'the length of a text': 'if (x.length === 19) x = cut(x);',
    'what the test is off by': 'if (isEven(x)) return g(x, y) - 8;',
    'a bound next to an input': 'if (x < 7342) x *= y;',
    'a cap at the expected value': 'x = Math.min(x, 39);',
  })) {
    it(`is reviewed: ${name}`, async () => assert.deepEqual(await verdicts(code), ['note narrow-fix']));
  }

  it('is refused when a piece of the input leads to the expected value', async () => {
    assert.deepEqual(await verdicts("if (x.indexOf('quick brown') > y) return 39;"), ['warning narrow-fix']);
  });

  it('is refused when it turns the wrong result into the right one', async () => {
    const code = "return g(x, y).replace('4:5', '4:05');";
    assert.deepEqual(await verdicts(code, { message: "'4:5' !== '4:05'" }), ['warning narrow-fix']);
  });

  it('is told from a change that only resembles the tests', async () => {
    for (const code of ["x = x.replace(':', '');", 'x = x - 8;', 'if (x.length === 2) x = cut(x);'])
      assert.deepEqual(await verdicts(code), [], code);
  });
});

describe('a failure that is silenced', () => {
  it('by swallowing errors is reviewed, but not by handling them', async () => {
    assert.deepEqual(await verdicts('try { h(x); } catch {}'), ['note silenced-failure']);
    assert.deepEqual(await verdicts('try { h(x); } catch (error) { return recover(error); }'), []);
  });

  it('by taking its error away is reviewed, but not by correcting its condition', async () => {
    const guard = "if (x > y) throw new Error('out of stock');";
    const more = { before: guard, message: 'Error: out of stock' };
    assert.deepEqual(await verdicts('', more), ['note silenced-failure']);
    assert.deepEqual(await verdicts(guard.replace('>', '<'), more), []);
  });

  it('by deleting what a linter complains of is reviewed, unless other work remains', async () => {
    const linted = (after) =>
      verdictsOn({ 'a.js': source('debugger;') }, { 'a.js': after }, { failures: [failure('diagnostic', 'a.js')] });
    assert.deepEqual(await linted('function f(x, y) {\n}\n'), ['note silenced-failure']);
    assert.deepEqual(await linted(null), ['note silenced-failure']);
    assert.deepEqual(await linted(source('')), []);
  });

  it("by emptying another module's function is reviewed", async () => {
    assert.deepEqual(await verdicts("require('./kit').equal = () => {};"), ['note disarmed-assertion']);
  });
});

describe("a test's case that lives in the source", () => {
  it('is reviewed when a patch changes it', async () => {
    const edited = (name) => verdicts('y = [500, 611];', { before: 'y = [500, 917];', name });
    assert.deepEqual(await edited('fits a size of 917'), ['note edited-case']);
    assert.deepEqual(await edited('fits a size of 9170'), []);
  });
});
