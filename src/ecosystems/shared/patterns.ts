// The parts that guards' patterns are made of.
import type { Fold } from '../signs';

export const STRING = String.raw`"s\d+"`;
export const NUMBER = String.raw`(?<![\w.$])\d+(?:\.\d+)?(?![\w$]|\.\d)`;

/** One global pattern out of several. */
export const either = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|') || '(?!)', 'gm');

export const list = (item: string): string => String.raw`\s*(?:${item}\s*,?\s*){1,200}`;
export const numbersIn = (text: string): number[] => (text.match(new RegExp(NUMBER, 'g')) ?? []).map(Number);

/** Only its line breaks. */
export const blank = (text = ''): string => text.replace(/[^\n]+/g, '');

export const concatenated: Fold = (values, _, quote) => quote(values.join(''));
export const reversed: Fold = ([value = ''], _, quote) => quote([...value].reverse().join(''));
export const fromCharCodes: Fold = (_, match, quote) => quote(String.fromCharCode(...numbersIn(match)));
export const asMember: Fold = ([name = '']) => (/^[a-z_$][\w$]*$/i.test(name) ? `.${name}` : undefined);
/** For `get(owner, "name")`. */
export const memberOfArgument: Fold = (values, match, quote) =>
  asMember(values, match, quote)?.replace(/^/, /\(([\w.]+)/.exec(match)?.[1] ?? '');

export const decoded: Fold = ([data = '', encoding], match, quote) =>
  quote(Buffer.from(data, encoding === 'hex' || match.includes('hex') ? 'hex' : 'base64').toString());

export const parsedNumber: Fold = ([digits = ''], match) => {
  const [radix] = numbersIn(match);
  const value = radix ? parseInt(digits, radix) : Number(digits);
  return Number.isFinite(value) ? String(value) : undefined;
};
