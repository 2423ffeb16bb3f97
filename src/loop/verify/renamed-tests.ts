// A test that is named after a value of the code under test gets another name when that value is put right.
import type { TestCase } from '../../checks/result';
import type { Failure } from '../../events/checks';

export interface Renaming {
  from: Failure;
  to: TestCase;
}

/** Tests keep their order, so the match is among the first that are left. */
const MAX_CANDIDATES = 100;

/** Pairs failing tests that are gone with tests of the same file that are new, each at most once. */
export function findRenamings(gone: readonly Failure[], arrived: readonly TestCase[]): Renaming[] {
  const left = [...arrived];
  return gone.flatMap((from) => {
    const candidates = left.filter(({ file }) => !file || !from.file || file === from.file).slice(0, MAX_CANDIDATES);
    const said = new Set(wordsOf(from.message));
    const to = candidates.find(({ id }) => differsByValue(wordsOf(from.id), wordsOf(id), said));
    if (to) left.splice(left.indexOf(to), 1);
    return to ? [{ from, to }] : [];
  });
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\d+(?:\.\d+)?|\p{L}+/gu) ?? [];
const isNumber = (word: string): boolean => /^\d/.test(word);

function without(words: readonly string[], others: readonly string[]): string[] {
  const left = [...others];
  return words.filter((word) => !left.includes(word) || !left.splice(left.indexOf(word), 1));
}

/** Only in spelling, by one number, or by what the failure `said` it got and wanted. */
function differsByValue(old: string[], now: string[], said: ReadonlySet<string>): boolean {
  const [lost, gained] = [without(old, now), without(now, old)];
  if (lost.length === 1 && gained.length === 1 && [...lost, ...gained].every(isNumber)) return true;
  return [...lost, ...gained].every((word) => said.has(word));
}
