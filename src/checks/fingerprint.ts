import { createHash } from 'node:crypto';
import type { Failure } from '../events/checks';

/** What changes from run to run by itself. Each is narrow, since a changed value must still count as progress. */
const INCIDENTAL: [RegExp, string][] = [
  [/(?:(?:\/private)?(?:\/var)?\/tmp|(?:\/private)?\/var\/folders|\\Temp)[\\/][^\s'"`:)\]]*/gi, '<temporary>'],
  [/(\.[a-z]\w{0,5})(?::\d+)+|(\.[a-z]\w{0,5})(?:\(\d+,\d+\)|:\[\d+,\d+\])/gi, '$1$2'],
  [/\b(line|column|pid|process|goroutine|worker|seed)[ =:#]+\d+/gi, '$1'],
  [/^[ >]*\d+ ?\|/gm, '|'],
  [/(\(node:|thread '[^']*' \()\d+\)/g, '$1)'],
  [/(?<=\b(?:in|after|took|time|duration|elapsed):? +|\(|\[)\d[\d.m]* ?(?:[nµum]?s|sec(?:ond)?s?)\b/gi, '<duration>'],
  [/(?<!['"])\b\d+\.\d+ ?(?:[nµum]?s|sec(?:ond)?s?)\b/g, '<duration>'],
  [/\b0x[\da-f]{9,}\b|(?<=\+)0x[\da-f]+|(?<=[\w;]@)[\da-f]{6,8}\b/gi, '<address>'],
  [/\b(localhost|127\.0\.0\.1|\[::1\]):\d{5}\b/g, '$1'],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,](?!0+(?!\d))\d+|^\W?(?:[\d/-]{10}[T ])?\d\d:\d\d:\d\d\S*/gm, '<time>'],
  [/\b[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}\b/gi, '<uuid>'],
];

/** Equal for two runs that failed in the same way. */
export function fingerprint(failures: readonly Failure[]): string {
  const parts = failures.map(({ id, file, message }) => steady([id, file, message].join('\n')));
  return createHash('sha256').update(JSON.stringify(parts.sort())).digest('hex').slice(0, 16);
}

/** `text` without durations, line numbers and all else that changes from run to run by itself. */
export function steady(text: string): string {
  return INCIDENTAL.reduce((rest, [pattern, mark]) => rest.replace(pattern, mark), text).replace(/[ \t]+/g, ' ');
}
