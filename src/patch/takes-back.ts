import { changedSpans } from './lines';

/** Putting back this many lines is substantial, however much else was changed. */
const MANY_LINES = 5;
const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;
const NAME = /^[\p{L}_$]/u;

/**
 * Whether going from `edited` to `patched` takes back much of the change from `committed` to `edited`. Lines that are
 * rewritten in a new way do not count: that is a correction.
 */
export function takesBack(committed: string, edited: string, patched: string): boolean {
  const [base, user, result] = [linesOf(committed), linesOf(edited), linesOf(patched)];
  const [removed, added] = [minus(base, user), minus(user, base)];
  const restored = common(removed, minus(result, user));
  const isRestored = new Set(restored);
  const cut = changedSpans(user, result)
    .filter(({ newFrom, newTo }) => result.slice(newFrom, newTo).every((line) => isRestored.has(line)))
    .flatMap(({ oldFrom, oldTo }) => user.slice(oldFrom, oldTo));
  const dropped = common(common(added, cut), minus(user, result));
  return (
    restored.length >= MANY_LINES ||
    2 * (restored.length + dropped.length) > removed.length + added.length ||
    undoesRename(base, user, result)
  );
}

/** A name that the user brought in is gone again, and the one that it replaced is back. */
function undoesRename(base: readonly string[], user: readonly string[], result: readonly string[]): boolean {
  const [inBase, inUser, inResult] = [countTokens(base), countTokens(user), countTokens(result)];
  return changedSpans(base, user).some((lines) => {
    const old = tokensOf(base.slice(lines.oldFrom, lines.oldTo));
    const now = tokensOf(user.slice(lines.newFrom, lines.newTo));
    return changedSpans(old, now).some(({ oldFrom, oldTo, newFrom, newTo }) => {
      const [from = '', to = ''] = [old[oldFrom], now[newFrom]];
      if (oldTo - oldFrom !== 1 || newTo - newFrom !== 1 || !NAME.test(from) || !NAME.test(to)) return false;
      return !inBase.has(to) && !inResult.has(to) && (inResult.get(from) ?? 0) > (inUser.get(from) ?? 0);
    });
  });
}

/** Layout and lines of mere brackets say nothing of what was meant. */
function linesOf(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .map((line) => line.trim().replace(/\s+/g, ' '));
}

function tokensOf(lines: readonly string[]): string[] {
  return lines.join('\n').match(TOKEN) ?? [];
}

function countTokens(lines: readonly string[]): Map<string, number> {
  return tally(tokensOf(lines));
}

function tally(items: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Each of `others` takes one of its kind away. */
function minus(items: readonly string[], others: readonly string[]): string[] {
  const left = tally(others);
  return items.filter((item) => (left.set(item, (left.get(item) ?? 0) - 1).get(item) ?? 0) < 0);
}

function common(items: readonly string[], others: readonly string[]): string[] {
  return minus(items, minus(items, others));
}
