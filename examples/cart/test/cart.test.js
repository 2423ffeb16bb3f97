import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discount, shipping, subtotal, total } from '../src/cart.js';

const tea = { price: 450, quantity: 3 };
const mug = { price: 1200, quantity: 1 };

test('an empty cart costs nothing', () => {
  assert.equal(total([]), 0);
});

test('every unit is charged', () => {
  assert.equal(subtotal([tea, mug]), 2550);
});

test('a coupon takes off its share', () => {
  assert.equal(discount(1200, 'WELCOME'), 120);
});

test('a small order pays for shipping', () => {
  assert.equal(total([mug]), 1690);
});

test('shipping is free from 50.00', () => {
  assert.equal(shipping(5000), 0);
});

test('the total adds it all up', () => {
  assert.equal(total([tea, mug], 'WELCOME'), 2785);
});
