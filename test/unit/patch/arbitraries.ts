import fc from 'fast-check';

export const SEEDED = { seed: 20_260_101, numRuns: 300 };

const PIECES = ['a', 'b', 'c', '}', '\t', ' ', '\n', '\n', '\n', '\r\n', '\r', '\xe9', '\xc3\xa9', '\xef\xbb\xbf'];

/** Bytes with many short, repeated lines and every kind of ending, which is where diffs go wrong. */
export const awkwardText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 80, size: 'max' })
  .map((pieces) => Buffer.from(pieces.join(''), 'latin1'));

export const anyBytes = fc.oneof(
  { arbitrary: awkwardText, weight: 3 },
  { arbitrary: fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes)), weight: 1 },
);

/** Null is a file that does not exist. */
export const anyFile = fc.option(anyBytes, { freq: 6 });

/** One character for each byte. */
export const bytes = (raw: string) => Buffer.from(raw, 'latin1');
export const raw = (content: Uint8Array | null) => content && Buffer.from(content).toString('latin1');
