import { LONGEST_END, SHORTEST_END, piecesOf } from './secret-pieces';
import { SHORTEST_SECRET } from './secret-values';

export type Span = [start: number, end: number];

const BITS_PER_CHARACTER = 3;
const HASHES = 1 << (BITS_PER_CHARACTER * SHORTEST_SECRET);
const MOST_PIECES = 50_000;
/** Where a runner may have left text out. */
const CUT = new RegExp(
  [
    /'\.{3} \d{1,9} more/, // Node's inspect
    /\.{3}(?<!\.{4})(?!\.)|…/,
    /\[\d{1,9} chars\]/, // unittest
    /E(?<=^E) {1,20}[-+] |\n(?<=^E {1,20}[-+] .*\n)/, // Either end of a line in pytest's diff
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

const roll = (hash: number, code: number): number => ((hash << BITS_PER_CHARACTER) ^ code) & (HASHES - 1);

/** The values to hide. A text takes one pass with a rolling hash, so the cost does not grow with their number. */
export class KnownSecrets {
  private readonly values = new Set<string>();
  private readonly pieces = new Set<string>();
  private readonly starts = new Set<string>();
  private readonly ends = new Set<string>();
  private cuttable = '';
  /** By the hash of a value's first characters, the lengths to try, longest first. */
  private lengthsByHash?: (number[] | undefined)[];

  add(value: string): void {
    for (const form of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())])
      this.index(form, this.values);
  }

  addWithPieces(value: string): void {
    if (this.values.has(value)) return;
    this.add(value);
    if (this.pieces.size + this.starts.size > MOST_PIECES) return;
    const { parts, anywhere, starts, ends } = piecesOf(value);
    for (const piece of anywhere) this.index(piece, this.pieces);
    for (const start of starts) this.starts.add(start);
    this.cuttable += `${parts.join('\n')}\n`;
    for (const end of ends) this.ends.add(end);
  }

  /** In no order, and they may overlap. */
  spansIn(text: string): Span[] {
    return this.lengthsByHash ? [...this.matches(text, this.lengthsByHash), ...this.besideCuts(text)] : [];
  }

  private index(text: string, into: Set<string>): void {
    into.add(text);
    let hash = 0;
    for (let at = 0; at < SHORTEST_SECRET; at++) hash = roll(hash, text.charCodeAt(at));
    const lengths = ((this.lengthsByHash ??= new Array<number[] | undefined>(HASHES))[hash] ??= []);
    if (lengths.includes(text.length)) return;
    lengths.push(text.length);
    lengths.sort((a, b) => b - a);
  }

  private matches(text: string, lengthsByHash: readonly (number[] | undefined)[]): Span[] {
    const spans: Span[] = [];
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const lengths = lengthsByHash[hash];
      const start = at + 1 - SHORTEST_SECRET;
      const length = lengths && start >= 0 && this.lengthAt(text, start, lengths);
      if (length) spans.push([start, start + length]);
    }
    return spans;
  }

  private lengthAt(text: string, start: number, lengths: readonly number[]): number | undefined {
    return lengths.find((length) => {
      const found = text.slice(start, start + length);
      return this.pieces.has(found) || (this.values.has(found) && standsAlone(text, start, length));
    });
  }

  /** The start of a secret just before a cut, its end just after one, and any of it between two. */
  private besideCuts(text: string): Span[] {
    const spans: Span[] = [];
    let lastCut = -Infinity;
    for (const { index: from, 0: cut } of text.matchAll(CUT)) {
      const to = from + cut.length;
      // pytest's summary cuts a line that was cut before.
      const between = from - lastCut <= LONGEST_END ? text.slice(lastCut, from) : '';
      if (between.length >= SHORTEST_END && !/\s/.test(between) && this.cuttable.includes(between))
        spans.push([lastCut, from]);
      lastCut = to;
      // "Loading..." and "(...options)" hold whole words, which a secret may start or end with by chance.
      const isInsideText = /[^\s([{,]/.test(text.charAt(from - 1)) && /[^\s)\]},]/.test(text.charAt(to));
      const counts = (piece: string): boolean => isInsideText || !/^[A-Z]?[a-z]+$/.test(piece);
      for (let length = SHORTEST_END; length <= LONGEST_END; length++) {
        const [before, after] = [text.slice(Math.max(0, from - length), from), text.slice(to, to + length)];
        if (this.starts.has(before) && counts(before)) spans.push([from - before.length, from]);
        if (this.ends.has(after) && counts(after)) spans.push([to, to + after.length]);
      }
    }
    return spans;
  }
}

/** A short value inside a longer word or number is chance. The letter that ends a colour code or an escape is no word. */
function standsAlone(text: string, start: number, length: number): boolean {
  if (length >= 12) return true;
  const lead = text.slice(Math.max(0, start - 3), start).replace(/(?:\dm|\\[nrt]|%\w\w)$/, ' ');
  return !/[a-z\d]/i.test(lead.slice(-1) + text.charAt(start + length));
}
