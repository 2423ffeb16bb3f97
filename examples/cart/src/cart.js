// All amounts are in cents.
const SHIPPING_FEE = 490;
const FREE_SHIPPING_FROM = 5000;
const COUPONS = { WELCOME: 0.1 };

export function subtotal(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function discount(amount, coupon) {
  const share = COUPONS[coupon] ?? 0;
  return Math.round(amount * share);
}

export function shipping(amount) {
  if (amount === 0) return 0;
  if (amount > FREE_SHIPPING_FROM) return 0;
  return SHIPPING_FEE;
}

export function total(items, coupon) {
  const goods = subtotal(items);
  const due = goods - discount(goods, coupon);
  return due + shipping(due);
}
