import assert from 'node:assert/strict';
import { briefReader } from '../../../src/context/reader-briefing';
import { commitAll, makeFolder, writeFiles } from '../../support/folders';
import { BUG, REPAIR, SHIPPING, shop } from '../../support/shop';
import { assertHas, assertLacks, failing, failure, filler, readerAt } from './support';

const FILE = 'src/shipping.js';
const FAILED = failing([
  failure('test/shipping.test.js', 10, { name: 'a parcel pays the base fee', message: '2040 !== 2530' }),
]);

async function read(files, patched, more = {}) {
  const root = commitAll(makeFolder(files));
  writeFiles(root, { ...more.uncommitted, ...patched });
  const changes = Object.entries(patched).map(([path, text]) => ({
    path,
    before: Buffer.from(more.uncommitted?.[path] ?? files[path]),
    after: Buffer.from(text),
  }));
  return briefReader({ failing: FAILED, changes, pins: [], ...more }, await readerAt(root, { hidden: ['held/**'] }));
}

describe("the second reader's briefing", () => {
  const fixed = { [FILE]: SHIPPING.replace(BUG, REPAIR) };

  it('is small for a small fix: the failure, its test and the code as it is now', async () => {
    const { text, items } = await read(shop, fixed);
    assertHas(text, '2040 !== 2530', 'shipping(17), 2530', REPAIR, 'const RATE');
    assertLacks(text, BUG, 'ships for free', 'uncommitted', 'Not all');
    assert.deepEqual(
      items.map(({ path }) => path),
      ['test/shipping.test.js', FILE],
    );
    assert.ok(text.length < 1_500, String(text.length));
  });

  it('leaves out the licence at the top of a test', async () => {
    const test = `/*\n * All rights reserved.\n */\n${shop['test/shipping.test.js']}`;
    const failed = failing([failure('test/shipping.test.js', 13, { name: 'a parcel pays the base fee' })]);
    const { text } = await read({ ...shop, 'test/shipping.test.js': test }, fixed, { failing: failed });
    assertHas(text, "require('node:assert')", 'shipping(17), 2530');
    assertLacks(text, 'All rights');
  });

  it("has the goal, the user's change, pins and the callers that may be seen", async () => {
    const caller = (name) => `${filler(40)}\nfunction ${name}(cart) {\n  return shipping(cart.weight);\n}\n`;
    const files = {
      ...shop,
      'lib/checkout.js': caller('checkout'),
      'held/quiz.js': caller('quiz'),
      'fees.md': 'Fees are in cents.\n',
    };
    const uncommitted = { 'lib/checkout.js': caller('payNow') };
    const { text } = await read(files, fixed, { goal: 'Charge the fee', uncommitted, pins: [{ path: 'fees.md' }] });
    assertHas(
      text,
      'Goal: Charge the fee',
      '-function checkout',
      'function payNow(cart) {\n  return shipping(',
      'in cents',
    );
    assertLacks(text, 'quiz', 'other7', `+  ${REPAIR}`);
  });

  it('has the function around a change in a large file, and the callers of one that is gone', async () => {
    const legacy = 'function legacyFee() {\n  return 1;\n}\n\n';
    const files = {
      ...shop,
      [FILE]: `${filler(200)}\n${legacy}${SHIPPING}`,
      'lib/bill.js': 'const due = legacyFee();\n',
    };
    const { text } = await read(files, { [FILE]: `${filler(200)}\n${fixed[FILE]}` });
    assertHas(
      text,
      `function shipping(weight) {\n  if (weight === 0) return 0;\n  ${REPAIR}`,
      'const RATE',
      'const due',
    );
    assertLacks(text, 'other50');
  });

  it('stays within its limit, and says that there is more', async () => {
    const many = (text) => Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`src/m${n}.js`, text]));
    const { text } = await read({ ...shop, ...many(filler(100)) }, many(filler(100).replaceAll('1000', '100')), {
      goal: 'word '.repeat(9_000),
      failing: failing(
        Array.from({ length: 500 }, (_, n) => failure('test/shipping.test.js', 10, { message: `case ${n}` })),
      ),
      uncommitted: { 'src/extra.js': filler(300) },
      pins: [{ path: 'src' }, { path: 'src/m1.js' }],
    });
    assertHas(text, 'Not all of the changed code', 'also-pinned');
    assert.ok(JSON.stringify(text).length <= 24_000, String(text.length));
  });
});
