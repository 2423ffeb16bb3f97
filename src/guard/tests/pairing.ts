// Which test after a patch is which test before it.
import { groupBy } from '../../events/group-by';
import type { Mark, Test } from './outline';

/** Tests keep their order, so the match is among the first that are left. */
const MAX_CANDIDATES = 100;
/** What any test says. */
const COMMON =
  /^(?:assert\w*|expect|(?:to|must|should)\w*|\w*equals?|s?t|it|test\w*|fact|self|this|def|fu?n|func|function|void|public|const|let|va[rl]|new|async|await|do|end|done|if|err|nil|got|want|errorf|fatalf|[dqv])$/;

export const codeOf = ({ text }: Mark): string => text.replace(/[\s;,]/g, '');

const known = new WeakMap<Mark, Set<string>>();

function wordsOf(one: Mark & { name?: string }): Set<string> {
  if (!known.has(one)) {
    const words = `${one.name ?? ''} ${one.text}`.toLowerCase().match(/[\p{L}\d]+/gu);
    known.set(one, new Set(words?.filter((word) => !COMMON.test(word))));
  }
  return known.get(one)!;
}

/** From 0, with no word in common, to 1. */
function likeness(one: Mark, other: Mark): number {
  const [these, those] = [wordsOf(one), wordsOf(other)];
  return (2 * [...these].filter((word) => those.has(word)).length) / (these.size + those.size || 1);
}

/** Two are paired if they have the same key and at least this likeness. */
export type Step<T> = [keyOf: (one: T) => string, least?: number];

/** Takes the steps in order, each over what is still unpaired. */
export function pair<T extends Mark>(before: readonly T[], after: readonly T[], steps: Step<T>[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const left = new Set(after);
  for (const [keyOf, least = 0] of steps) {
    const groups = groupBy([...left], keyOf);
    for (const old of before) {
      const group = (!pairs.has(old) && groups.get(keyOf(old))) || [];
      const scores = least ? group.slice(0, MAX_CANDIDATES).map((one) => likeness(old, one)) : [0];
      const best = Math.max(...scores);
      const [one] = best >= least ? group.splice(scores.indexOf(best), 1) : [];
      if (one && left.delete(one)) pairs.set(old, one);
    }
  }
  return pairs;
}

const place = ({ path, name }: Test): string => `${path} ${name}`;

/** By name or by code, wherever it has moved to. Two suites may each have a test of one name. */
export const SAME_TEST: Step<Test>[] = [
  [(test) => place(test) + codeOf(test)],
  [(test) => test.name + codeOf(test)],
  [place, 0.8],
  [place],
  [({ name }) => name.toLowerCase().replace(/^test|disabled_|[^\p{L}\d]/gu, '')],
  [codeOf],
];
export const REWORDED: Step<Mark>[] = [0.8, 0.5].flatMap((least): Step<Mark>[] => [
  [({ path }) => path, least],
  [() => '', least],
]);
