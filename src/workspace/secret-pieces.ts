/** Of a random secret, a run of this many characters is hidden wherever it stands. */
const RANDOM_PIECE = 8;
/** A secret made of words shares short runs with ordinary text. */
const WORDY_PIECE = 16;
export const SHORTEST_END = 4;
export const LONGEST_END = WORDY_PIECE - 1;
const LONGEST_CUT_SECRET = 4096;

/** What names the issuer or the use, as in `sk-ant-api03-`, and stands in source code too. */
const LABEL = /^(?:[a-z]+\d{0,2}[_-])+/i;
const CHANGE_OF_KIND = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;

/** What may be left of a secret when a runner shortens it, or shows only where it differs from another text. */
export function piecesOf(secret: string): Record<'parts' | 'anywhere' | 'starts' | 'ends', string[]> {
  // The rest of an address, a JSON text or a key block is ordinary.
  const isCompound = /:\/\/|["'\n]|^-----/.test(secret);
  const parts = isCompound ? secret.split(/[\s"',/:@?&=.]+/).filter(isRandom) : [secret];
  const cuttable = parts.filter((part) => part.length <= LONGEST_CUT_SECRET);
  const lengths = Array.from({ length: LONGEST_END - SHORTEST_END + 1 }, (_, index) => SHORTEST_END + index);
  return {
    parts: cuttable,
    anywhere: cuttable.flatMap(innerPieces),
    starts: cuttable.flatMap((part) => lengths.map((length) => part.slice(0, length))),
    ends: cuttable.flatMap((part) => lengths.map((length) => part.slice(-length))),
  };
}

function innerPieces(secret: string): string[] {
  const body = secret.replace(LABEL, '');
  if (!isRandom(body)) return runsOf(secret, WORDY_PIECE);
  // A word or a row of zeros may be part of a secret that is random on the whole.
  return runsOf(body, RANDOM_PIECE).filter((run) => !/^[\W_]*[A-Z]?[a-z]+[\W_]*$|^[0\W_]+$/.test(run));
}

/** Digits, small letters and capitals alternate far more often than in words. */
function isRandom(text: string): boolean {
  return text.length >= RANDOM_PIECE && (text.match(CHANGE_OF_KIND)?.length ?? 0) >= text.length / 5;
}

function runsOf(text: string, length: number): string[] {
  return Array.from({ length: Math.max(0, text.length - length + 1) }, (_, start) => text.slice(start, start + length));
}
