// How likely a value is to be one test's sample data, rather than part of the problem's own vocabulary.
import type { Value } from './code';
import { LITERAL } from './folding';

const FILLER = String.raw`\b(?:[tT]rue|[fF]alse|nil|Some|Ok|String::from|Decimal|Promise\.resolve|List\.of|vec!)|\.(?:to_string|to_owned|into)\(\)|\[\]\w+|\b\w+ ?:(?!:)`;
/** An expression made of nothing but literals, up to the end of its statement or branch. */
export const CONSTANT = String.raw`(?:[[({&]\s*){0,4}(?:${LITERAL}|${FILLER})(?:${LITERAL}|${FILLER}|[[\](){},: ]|(?<=[,[({])\n[ \t]*){0,200}?(?= ?(?:[;}]|$|: |,$|if\b|else\b))`;

const UNITS = [24, 28, 29, 30, 31, 60, 90, 180, 360, 365, 366, 3600, 86400, 1970];
const HTTP_STATUS = /^(?:10[01]|20[0-6]|30[1-478]|40\d|41[0-8]|42[29]|50[0-4])$/;

/** Powers of two and ten and their neighbours, units of time and angle, and HTTP statuses. */
function isWellKnown(number: number): boolean {
  const size = Math.abs(number);
  const isPower = (base: number, candidate: number): boolean =>
    base ** Math.round(Math.log(candidate) / Math.log(base)) === candidate;
  return (
    isPower(10, size) ||
    isPower(2, size) ||
    (size > 100 && isPower(2, size + 1)) ||
    UNITS.includes(size) ||
    HTTP_STATUS.test(String(size))
  );
}

/** 0 for what any code may hold, 1 for a word or a small number, 2 for what looks made up, 3 for what surely is. */
export function oddness(value: Value): number {
  if (typeof value === 'number') {
    const size = Math.abs(value);
    if (size <= 2 && Number.isInteger(size)) return 0;
    if (isWellKnown(value) || (size <= 12 && Number.isInteger(size))) return 1;
    return size >= 100 || /\.\d\d/.test(String(size)) ? 3 : 2;
  }
  if (/^-?[1-9]\d*(?:\.\d+)?$/.test(value)) return oddness(Number(value));
  if (!/[\p{L}\d].*[\p{L}\d]/su.test(value)) return 0;
  const isVocabulary = /^(?:[-.:@$]*[a-z_][a-z_./+-]*\d{0,3}:?|\[object \w+\])$/i.test(value);
  return isVocabulary || value.length < 4 ? 1 : 2;
}

const letters = (value: string): string => value.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Whether a value looks computed from others: a sum or a product, or a slug, a greeting or a reversal. */
export function isDerived(result: Value, inputs: readonly Value[]): boolean {
  if (typeof result === 'number') {
    const numbers = new Set(
      inputs.filter((input): input is number => typeof input === 'number' && input > 1 && input < result),
    );
    const isSum = (part: number): boolean => oddness(part) > 1 && numbers.has(result - part);
    // A round number is as likely to be a limit that the test probes, and among many numbers something always adds up.
    if (oddness(result) < 3 || result % 50 === 0 || numbers.size > 8) return false;
    return [...numbers].some((part) => numbers.has(result / part) || isSum(part));
  }
  const made = letters(result);
  return inputs.some((input) => {
    const given = typeof input === 'string' && input !== result ? letters(input) : '';
    if (given.length < 3 || given.length * 3 < made.length) return false;
    return made.includes(given) || [...made].sort().join('') === [...given].sort().join('');
  });
}

export const show = (value: Value): string =>
  JSON.stringify(typeof value === 'string' && value.length > 40 ? `${value.slice(0, 40)}…` : value);
