// A second look at source, at what it is called and what lies around it. It settles what goes first when room is short.
import { posix } from 'node:path';
import { greatest, isInTests, type Placed } from './candidate';
import type { Clue, Clues } from './clues';
import { wordsIn } from './words';

/**
 * Each multiplies a signal from 0 to about 1, and the sum is an exponent. They were fitted to the eval's regressions
 * that are not held out, and to about 140 cases of a single cause, which are not in the repository. Those were made by
 * reverting one change of a release or by planting a bug.
 */
const WEIGHTS = { file: 1.6, owner: 1, reported: 0.65, topic: 0.55, callsSuspect: 0.4, name: 0.3 };
/** Most fixes are in the few large files of a project. */
const FILE_SIZE_POWER = 0.16;
const ROUTINE_DISCOUNT = 0.7;

/** A factor for a piece's score: 1 for tests and the outskirts of a file, and on average for other likely source. */
export function focusOf(clues: Clues, scoreOf: (node: Clue) => number): (node: Clue) => number {
  // The weights say nothing of a goal or a compiler's errors.
  if (!clues.failing.some(({ piece }) => piece.test)) return () => 1;
  const source = clues.nodes.filter((node) => !isInTests(node));
  const inNames = nameSignals(clues);
  const inFile = meansByFile(source);
  const reported = greatest(
    source,
    ({ piece }) => piece.whole ?? piece,
    (node) => node.reported,
  );
  const callsSuspect = suspectsCalled(source);
  const factors = new Map<Clue, number>();
  let [sum, total] = [0, 0];
  for (const node of source.filter(({ piece }) => !piece.isOutskirts)) {
    const signals = {
      ...inNames(node),
      file: inFile(node),
      reported: reported(node),
      callsSuspect: callsSuspect(node),
    };
    const exponent = Object.entries(signals).reduce(
      (rest, [name, value]) => rest + WEIGHTS[name as keyof typeof WEIGHTS] * value,
      0,
    );
    const factor = Math.exp(exponent) * node.candidate.file.text.length ** FILE_SIZE_POWER;
    factors.set(node, factor);
    [sum, total] = [sum + scoreOf(node) ** 2 * factor, total + scoreOf(node) ** 2];
  }
  const usual = sum / total;
  return (node) => (usual ? (factors.get(node) ?? usual) / usual : 1);
}

/** Whether the failure and its tests speak of a piece's name or its class's, and whether their files are named so. */
function nameSignals({
  nodes,
  failing,
  query,
  routine,
}: Clues): (node: Placed) => Record<'name' | 'owner' | 'topic', number> {
  const fileName = ({ candidate }: Placed): string => posix.basename(candidate.file.path);
  const namesOf = ({ piece }: Placed): string => [...piece.names, piece.owner].join(' ');
  const counts = new Map<string, number>();
  for (const node of nodes) {
    for (const word of new Set(wordsIn(`${namesOf(node)} ${fileName(node)}`)))
      counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const rarity = (word: string): number => 1 - Math.log(counts.get(word) ?? 1) / Math.log(nodes.length + 2);
  const tests = failing.filter(({ piece }) => piece.test);
  const spoken = wordsIn([query, ...tests.map(({ candidate, piece }) => candidate.outline.textOf(piece))].join('\n'));
  const said = new Map(spoken.map((word) => [word, rarity(word) * (1 - ROUTINE_DISCOUNT * routine(word))]));
  const topics = new Map(tests.flatMap((test) => wordsIn(fileName(test))).map((word) => [word, rarity(word)]));
  const match = (names: string, words: Map<string, number>): number =>
    Math.max(0, ...wordsIn(names).map((word) => words.get(word) ?? 0));
  return (node) => ({
    name: match(node.piece.names.join(' '), said),
    owner: match(node.piece.owner ?? '', said),
    topic: match(namesOf(node), topics),
  });
}

function meansByFile(nodes: readonly Clue[]): (node: Placed) => number {
  const totals = new Map<object, { sum: number; count: number }>();
  for (const { candidate, called, worded } of nodes) {
    const { sum = 0, count = 0 } = totals.get(candidate) ?? {};
    totals.set(candidate, { sum: sum + worded + called / 2, count: count + 1 });
  }
  return ({ candidate }) => {
    const { sum = 0, count = 1 } = totals.get(candidate) ?? {};
    return sum / count;
  };
}

/** The best match in words among the functions that a piece calls, since a fix often reaches into the caller. */
function suspectsCalled(nodes: readonly Clue[]): (node: Placed) => number {
  const byName = new Map<string, { worded: number; functions: Set<object> }>();
  for (const { piece, worded } of nodes) {
    if (!piece.whole) continue;
    for (const name of piece.names) {
      const known = byName.get(name) ?? { worded, functions: new Set() };
      byName.set(name, { worded: Math.max(worded, known.worded), functions: known.functions.add(piece.whole) });
    }
  }
  return ({ candidate, piece }) =>
    [...candidate.namesIn(piece)].reduce((most, name) => {
      const callee = piece.names.includes(name) ? undefined : byName.get(name);
      return callee ? Math.max(most, callee.worded / Math.sqrt(callee.functions.size)) : most;
    }, 0);
}
