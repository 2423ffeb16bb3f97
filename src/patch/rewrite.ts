import { UserError } from '../events/errors';
import {
  RAW_BOM,
  bytesOf,
  changedSpans,
  decode,
  encode,
  endingOf,
  isUtf8,
  rawOf,
  replaceSpans,
  splitLines,
  withoutEnding,
} from './lines';

/** An edit that cannot be made. The message is written for the model, and says what to send instead. */
export class EditError extends UserError {}

const WORD = /[\w\u0080-\uffff]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;

/** Without a byte-order mark, and with `\n` for every line ending. */
export function normalised(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

/**
 * Gives `bytes` with `text` in place of a range of lines (from 0, the end left out), or of them all. Lines that read the
 * same keep their bytes, and the others take the endings of the lines that they replace. `text` ends its lines in `\n`.
 */
export function rewriteLines(
  path: string,
  bytes: Uint8Array | null,
  text: string,
  range?: { from: number; to: number },
): Uint8Array {
  const raw = rawOf(bytes);
  const bom = raw.startsWith(RAW_BOM) ? RAW_BOM : '';
  const lines = splitLines(raw.slice(bom.length));
  const { from, to } = range ?? { from: 0, to: lines.length };
  const old = lines.slice(from, to);
  const wanted = splitLines(text).map((line) => line.replace(/\n$/, ''));
  const utf8 = isUtf8(raw);
  const endingAt = (index: number): string =>
    endingOf(lines[Math.max(0, from + index)] ?? '') ||
    endingOf(lines.at(-2) ?? '') ||
    endingOf(lines[0] ?? '') ||
    '\n';

  const kept = old.map((line, index) => ({ body: withoutEnding(line), ending: endingAt(index) }));
  const spans = changedSpans(
    kept.map(({ body }) => decode(body)),
    wanted,
  );
  const result = replaceSpans(kept, spans, ({ oldFrom, oldTo, newFrom, newTo }) => {
    const added = wanted.slice(newFrom, newTo);
    const bodies = utf8 ? added.map(encode) : reuseWords(path, old.slice(oldFrom, oldTo), added);
    return bodies.map((body, index) => ({ body, ending: endingAt(Math.min(oldFrom + index, oldTo - 1)) }));
  });
  const unended = text.endsWith('\n') ? undefined : result.at(-1);
  const middle = result.map((line) => line.body + (line === unended ? '' : line.ending));
  return bytesOf(bom + [...lines.slice(0, from), ...middle, ...lines.slice(to)].join(''));
}

/** In an unknown encoding, the only non-ASCII words that can be written are those whose bytes are already there. */
function reuseWords(path: string, removed: readonly string[], added: readonly string[]): string[] {
  const known = new Map<string, string[]>();
  for (const word of removed.join('').match(WORD) ?? []) {
    if (!NOT_ASCII.test(word)) continue;
    const choices = known.get(decode(word)) ?? [];
    known.set(decode(word), choices);
    choices.push(word);
  }
  const ambiguous = new Set([...known].flatMap(([word, choices]) => (new Set(choices).size > 1 ? [word] : [])));
  const wanted = new Map<string, number>();
  for (const word of added.join('\n').match(WORD) ?? []) wanted.set(word, (wanted.get(word) ?? 0) + 1);
  const used = new Map<string, number>();
  const bytesFor = (word: string): string | undefined => {
    const choices = known.get(word) ?? [];
    if (!ambiguous.has(word)) return choices[0];
    // Different words can read alike once their bytes are U+FFFD, and then only their order tells them apart.
    if (wanted.get(word) !== choices.length) return undefined;
    const turn = used.get(word) ?? 0;
    used.set(word, turn + 1);
    return choices[turn];
  };
  return added.map((line) =>
    line.replace(WORD, (word) => {
      const raw = NOT_ASCII.test(word) ? bytesFor(word) : word;
      if (raw !== undefined) return raw;
      throw new EditError(
        `${path} is not UTF-8, so "${word}" cannot be written to it. Keep new text to ASCII (use escape sequences), and leave existing non-ASCII words as they are.`,
      );
    }),
  );
}
