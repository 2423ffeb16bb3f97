// The code that the failing tests were seen to run.
import type { TracedFunction } from '../../events/checks';
import { isTestPath } from '../paths';
import type { Candidate } from './candidate';
import type { Lead } from './leads';
import type { Piece } from './pieces';

/** Data cannot run, and takes this much of the rarity of the functions that use it. */
const DATA_SHARE = 0.5;

/** Finds source that is reached by reflection. The rarer what ran in a file, the likelier the file. */
export function tracedLeads(trace: readonly TracedFunction[]): Lead[] {
  const reason = 'Run by a failing test';
  return trace
    .filter(({ file }) => !isTestPath(file))
    .map(({ file, rarity }) => ({
      path: file,
      weight: 0.2 + 0.5 * rarity,
      reason,
      reach: 0,
      isImport: true,
    }))
    .sort((a, b) => b.weight - a.weight);
}

/** Gives each piece of source that ran, and the constants and fields that it uses, a rarity. */
export function markTraced(candidates: readonly Candidate[], trace: readonly TracedFunction[]): void {
  const used = new Map<string, number>();
  const raise = <Key>(rarities: Map<Key, number>, key: Key, rarity: number): void =>
    void rarities.set(key, Math.max(rarity, rarities.get(key) ?? 0));
  const sources = candidates.filter(({ file }) => !isTestPath(file.path));
  const byPath = new Map(sources.map((candidate) => [candidate.file.path, candidate]));
  for (const { file, line, rarity } of trace) {
    const candidate = byPath.get(file);
    if (!candidate) continue;
    for (const piece of candidate.pieces.filter((piece) => startsIn(piece, line))) {
      raise(candidate.traced, piece, rarity);
      for (const name of candidate.namesIn(piece)) raise(used, name, rarity);
    }
  }
  for (const candidate of sources) {
    for (const piece of candidate.pieces.filter(({ whole }) => !whole)) {
      for (const name of [...piece.names, piece.owner ?? '']) {
        const rarity = used.get(name);
        if (rarity !== undefined) raise(candidate.traced, piece, rarity * DATA_SHARE);
      }
    }
  }
}

/** Whether the function that starts at `line` is this piece, lies in it, or is the long one that it is part of. */
function startsIn({ start, end, whole }: Piece, line: number): boolean {
  return (start <= line && line <= end) || (!!whole && whole.start <= line && line <= whole.head);
}
