import { stripVTControlCharacters } from 'node:util';
import type { Mask } from '../workspace/masking';
import { LIMITS } from './limits';
import { clipMiddle, linesOf, numbersIn, rangesOf, sizeOf } from './text';

const TIMESTAMP = /^\uFEFF?(\d{4}-\d\d-\d\dT[\d:.]+Z )?/;
const ALARMING = /\b(error|fail(ed|ure)?|not ok|panic|exception|traceback)\b|[✖✗]/i;
const [LINES_BEFORE, LINES_AFTER] = [2, 6];

/** A job's log is mostly set-up and clean-up, so a long one is cut to the lines around its errors, and its end. */
export function digestLog(log: string, mask: Mask): string {
  const plain = mask(stripVTControlCharacters(log).replace(/\r\n?/g, '\n'));
  const lines = linesOf(plain).map((line) => line.replace(TIMESTAMP, ''));
  if (sizeOf(lines.join('\n')) <= LIMITS.ciLogBytes) return lines.join('\n');
  const marks = lines.flatMap((line, index) => (ALARMING.test(line) || line.includes('Error') ? [index] : []));
  const around = (index: number): number[] =>
    numbersIn({ start: Math.max(0, index - LINES_BEFORE), end: index + LINES_AFTER });
  const kept = rangesOf([...marks, lines.length - LINES_AFTER].flatMap(around));
  return clipMiddle(
    kept.map(({ start, end }) => lines.slice(start, end + 1).join('\n')).join('\n[…]\n'),
    LIMITS.ciLogBytes,
  );
}
