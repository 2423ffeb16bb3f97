// A small red project that most end-to-end tests start from.
import { propose, replace } from './scripted-anthropic';

export const BUG = 'return weight * RATE;';
export const REPAIR = 'return BASE_FEE + weight * RATE;';

export const SHIPPING = `const BASE_FEE = 490;
const RATE = 120;

function shipping(weight) {
  if (weight === 0) return 0;
  ${BUG}
}

module.exports = { shipping, BASE_FEE };
`;

export const SHIPPING_TEST = `const assert = require('node:assert');
const { test } = require('node:test');
const { shipping } = require('../src/shipping.js');

test('nothing ships for free', () => {
  assert.strictEqual(shipping(0), 0);
});

test('a parcel pays the base fee', () => {
  assert.strictEqual(shipping(17), 2530);
});
`;

/** Node 20 takes a folder and no glob. Later releases take a glob and no folder. */
const TESTS = process.version.startsWith('v20.') ? 'test/' : '"test/**/*.js"';
export const UNIT = { name: 'unit', kind: 'test', command: `node --test ${TESTS}` };
export const configFile = (config = {}) => ({ '.fix-until-green.json': JSON.stringify({ checks: [UNIT], ...config }) });

export const shop = {
  'package.json': `{ "name": "shop", "scripts": { "test": ${JSON.stringify(UNIT.command)} } }\n`,
  'src/shipping.js': SHIPPING,
  'test/shipping.test.js': SHIPPING_TEST,
  ...configFile(),
};

export const repair = propose('Add the base fee', replace('src/shipping.js', BUG, REPAIR));
/** Changes the rate from one wrong value to another, so that each attempt fails in a new way. */
export const tryRate = (from: number, to: number) =>
  propose(`Try a rate of ${to}`, replace('src/shipping.js', `RATE = ${from};`, `RATE = ${to};`));
