import { sameBytes } from './change';
import { bytesOf, changedSpans, rawOf, replaceSpans, splitLines, type Span } from './lines';

type Bytes = Uint8Array | null;
type Replacement = Span & { lines: string[] };

/** Makes both sides' changes to `base`, line by line. Changes to neighbouring lines do not conflict. */
export function mergeBytes(base: Bytes, ours: Bytes, theirs: Bytes): { bytes: Bytes } | 'conflict' {
  const { bytes, isClean } = mergeFavouringOurs(base, ours, theirs);
  return isClean ? { bytes } : 'conflict';
}

/** Leaves out those of their changes that conflict with ours. */
export function mergeFavouringOurs(base: Bytes, ours: Bytes, theirs: Bytes): { bytes: Bytes; isClean: boolean } {
  if (sameBytes(base, ours)) return { bytes: theirs, isClean: true };
  if (sameBytes(base, theirs) || sameBytes(ours, theirs)) return { bytes: ours, isClean: true };
  if (!base || !ours || !theirs || [base, ours, theirs].some((bytes) => bytes.includes(0))) {
    return { bytes: ours, isClean: false };
  }
  const lines = splitLines(rawOf(base));
  const mine = replacements(lines, ours);
  const others = replacements(lines, theirs).filter((other) => !mine.some((own) => isSame(own, other)));
  const fitting = others.filter((other) => !mine.some((own) => collide(own, other)));
  const all = [...mine, ...fitting].sort((a, b) => a.oldFrom - b.oldFrom || a.oldTo - b.oldTo);
  return {
    bytes: bytesOf(replaceSpans(lines, all, (span) => span.lines).join('')),
    isClean: fitting.length === others.length,
  };
}

function replacements(base: readonly string[], side: Uint8Array): Replacement[] {
  const lines = splitLines(rawOf(side));
  return changedSpans(base, lines).map((span) => ({ ...span, lines: lines.slice(span.newFrom, span.newTo) }));
}

function isSame(a: Replacement, b: Replacement): boolean {
  return a.oldFrom === b.oldFrom && a.oldTo === b.oldTo && a.lines.join('') === b.lines.join('');
}

function collide(a: Replacement, b: Replacement): boolean {
  if (a.oldFrom > b.oldTo || b.oldFrom > a.oldTo) return false;
  if (a.oldFrom < b.oldTo && b.oldFrom < a.oldTo) return true;
  // They only touch, which is safe unless their order is unknown, they repeat a line, or two lines would be joined.
  const [first, second] = a.oldFrom + a.oldTo <= b.oldFrom + b.oldTo ? [a, b] : [b, a];
  const last = first.lines.at(-1);
  return first.oldFrom === second.oldTo || (last !== undefined && (!last.endsWith('\n') || last === second.lines[0]));
}
