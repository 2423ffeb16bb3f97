import assert from 'node:assert/strict';
import { assertHas, assertLacks, briefOn, failing, failure, filler } from './support';

const testOf = (body: string) => `require('../lib');\n\ntest('it works', () => {\n  ${body}\n});\n`;
const red = { failing: failing([failure('test/a.js', 4)]) };

describe('the room in a briefing', () => {
  describe('with one clear suspect among many faint ones', () => {
    const files = {
      'test/a.js': testOf('surcharge();'),
      'lib.js': `function surcharge() {\n  return 41;\n}\n\n${filler(250)}`,
    };
    const sizeWith = async (situation) => {
      const { text } = await briefOn(files, situation);
      assertHas(text, 'return 41');
      return text.length;
    };

    it('is not used up for one failure, and more of it is for several', async () => {
      const several = [1, 3, 4, 5].map((line) => failure('test/a.js', line));
      const one = await sizeWith(red);
      assert.ok(one < 6_000, `${one} bytes`);
      assert.ok((await sizeWith({ failing: failing(several) })) > one * 1.3);
    });

    it('is used up when the test only has the words of the suspect, and does not call it', async () => {
      const { text } = await briefOn({ ...files, 'test/a.js': testOf("run('surcharge');") }, red);
      assert.ok(text.length > 20_000, `${text.length} bytes`);
    });

    it('is used up when a file does not load, since that hides how much fails', async () => {
      assert.ok((await sizeWith({ failing: failing([failure('test/a.js', 4, { kind: 'load' })]) })) > 20_000);
    });
  });

  it("goes to the main suspect's long comment, and not to those of the functions behind it", async () => {
    const documented = (name: string, body: string) =>
      `/*\n${`  About ${name}.\n`.repeat(40)}*/\nfunction ${name}() {\n  ${body}\n}\n`;
    const helpers = Array.from({ length: 200 }, (_, n) => `helper${n}`);
    const lib = [documented('surcharge', `run(${helpers});`), ...helpers.map((name) => documented(name, 'step();'))];
    const { text } = await briefOn({ 'test/a.js': testOf('surcharge();'), 'lib.js': lib.join('\n') }, red);
    assertHas(text, 'About surcharge.', 'function helper0() {');
    assertLacks(text, 'About helper');
  });

  it("goes to a file's imports and exports once much of it is sent", async () => {
    const steps = Array.from({ length: 40 }, (_, n) => `surcharge${n}`);
    const lib = [
      "const round = require('./round');\n",
      filler(300),
      filler(40, 'surcharge'),
      filler(300, 'more'),
      'module.exports = {\n  ...everything,\n};\n',
    ];
    const { text } = await briefOn({ 'test/a.js': testOf(`run(${steps});`), 'lib.js': lib.join('\n') }, red);
    assertHas(text, "require('./round')", '...everything', ' left out]');
  });

  describe('with a licence above the code', () => {
    const files = {
      'test/a.js': testOf('surcharge();'),
      'lib.js': '/*\n * Copyright (c) 2020 Someone\n */\n\n// Fees.\nfunction surcharge() {\n  return 41;\n}\n',
    };

    it('goes to the code and its own comment', async () => {
      const { text } = await briefOn(files, red);
      assertHas(text, '// Fees.', 'return 41;');
      assertLacks(text, 'Copyright');
    });

    it('goes to the licence too if a check points into it', async () => {
      const complaint = failure('lib.js', 2, { kind: 'diagnostic', rule: 'header', message: 'Wrong year' });
      assertHas((await briefOn(files, { failing: failing([complaint]) })).text, 'Copyright (c) 2020');
    });
  });
});
