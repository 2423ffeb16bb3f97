// How much each piece has of the words of the failures and their tests.
import type { Block } from '../../syntax/outline';
import { isInTests, type Placed } from './candidate';
import type { Routine } from './routine';
import { wordsIn } from './words';

/** Each from 0 to 1. */
export interface WordScore {
  /** For the words of the failures and of their tests. */
  worded: number;
  /** For those of the failures alone. */
  reported: number;
}

const MOST_TESTS = 30;
const STRESS = 1.5;
const ALONE_SHARE = 0.9;
const ROUTINE_DISCOUNT = 0.4;

/** By index in `all`. Each test is also asked alone, since each may fail for a cause of its own. */
export function wordScores(
  all: readonly Placed[],
  failing: readonly Placed[],
  query: string,
  routine: Routine,
): (index: number) => WordScore {
  const tests = new Map<Block, { title: string; text: string }>();
  for (const { candidate, piece } of failing) {
    if (!piece.test) continue;
    const { outline, file } = candidate;
    const title = outline.textOf({ start: piece.test.head, end: piece.test.headEnd });
    tests.set(piece.test, { title, text: `${tests.get(piece.test)?.text ?? file.path}\n${outline.textOf(piece)}` });
  }
  const search = searchOf(all, routine);
  const alone = [...tests.values()].slice(0, MOST_TESTS).map(({ text, title }) => search(text, title));
  const together = search(Array.from(tests.values(), ({ text }) => text).join('\n'), query);
  const reported = search('', query);
  return (index) => ({
    worded: Math.max(together[index] ?? 0, ...alone.map((scores) => ALONE_SHARE * (scores[index] ?? 0))),
    reported: reported[index] ?? 0,
  });
}

/** BM25, scaled so that the best piece of source has 1. */
function searchOf(all: readonly Placed[], routine: Routine): (text: string, stressed: string) => number[] {
  const countsByWord = new Map<string, Map<number, number>>();
  const lengths = all.map(({ candidate, piece }, index) => {
    const words = wordsIn(`${candidate.outline.textOf(piece)} ${piece.names.join(' ')}`);
    for (const word of words) {
      const counts = countsByWord.get(word) ?? new Map<number, number>();
      countsByWord.set(word, counts.set(index, (counts.get(index) ?? 0) + 1));
    }
    return words.length;
  });
  const usual = lengths.reduce((sum, length) => sum + length, 1) / all.length;
  const isSource = all.map((node) => !isInTests(node));
  return (text, stressed) => {
    const weights = new Map([
      ...wordsIn(text).map((word) => [word, 1] as const),
      ...wordsIn(stressed).map((word) => [word, STRESS] as const),
    ]);
    const scores = all.map(() => 0);
    for (const [word, weight] of weights) {
      const counts = countsByWord.get(word) ?? new Map<number, number>();
      // Squared, because a test is a long query, whose many common words would outvote its one rare one.
      const rarity = Math.log(1 + all.length / counts.size) ** 2 * (1 - ROUTINE_DISCOUNT * routine(word));
      for (const [index, count] of counts) {
        const presence = count / (count + 0.3 + (0.9 * (lengths[index] ?? 0)) / usual);
        scores[index] = (scores[index] ?? 0) + weight * rarity * presence;
      }
    }
    const best = scores.reduce((most, score, index) => (isSource[index] ? Math.max(most, score) : most), 1);
    return scores.map((score) => Math.min(1, score / best));
  };
}
