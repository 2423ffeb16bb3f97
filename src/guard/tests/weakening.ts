// Permission to edit tests is no permission to weaken them. All is counted over the whole patch, so a move is nothing.
import { blank } from '../../ecosystems/shared/patterns';
import { groupBy } from '../../events/group-by';
import { listOf } from '../../events/wording';
import { textOf, type FileChange } from '../../patch/change';
import { changedSpans, splitLines } from '../../patch/lines';
import { syntaxOf } from '../../syntax/languages';
import type { Objection } from '../objection';
import type { Policy } from '../policy';
import { testsIn, type Mark, type Outline, type Test } from './outline';
import { codeOf, pair, REWORDED, SAME_TEST } from './pairing';

const MOST_NAMED = 100;
const LONGEST_QUOTE = 160;
const CONFLICT = /^<{7}(?: .*)?\r?\n((?:(?!<{7}).*\r?\n)*?)(^\|{7}[^]*?)?^={7}\r?\n([^]*?)^>{7}.*/gm;
const LITERAL = /"(?:[^"\\]|\\.)*"|\b\d[\d.]*/g;

type Pair = [old: Test, now: Test];

/** A `weakened-test` warning for each hunk that drops, skips or strips tests, and a note of other changes to them. */
export function inspectTestChanges(changes: readonly FileChange[], policy: Policy): Objection[] {
  const before = joined(changes.map(({ path, before }) => withBothSides(path, textOf(before), policy.isTest(path))));
  const after = joined(changes.map(({ path, after }) => testsIn(path, textOf(after), policy.isTest(path))));
  const paired = pair(before.tests, after.tests, [...SAME_TEST, ...REWORDED]);
  const pairs = [...paired].filter(([old, now]) => isCollected(now) || !isCollected(old));
  const [kept, known] = [new Set(pairs.map(([old]) => old)), new Set(paired.values())];
  const arrived = after.tests.filter((test) => !known.has(test));
  const edited = pairs.filter(([old, now]) => old.name !== now.name || codeOf(old) !== codeOf(now));
  // What goes with a helper of the tests is counted in the tests that called it.
  const [called, defined] = [before.tests, [after.shared]].map(
    (parts) => new Set(parts.flatMap(({ text }) => text.match(/\w+/g) ?? [])),
  );
  const assertions = before.shared.assertions.filter(({ helper = '' }) => !called?.has(helper) || defined?.has(helper));
  const shared: Pair = [{ ...before.shared, assertions }, after.shared];
  const oldData = new Set(dataOf(before.shared));
  const sharedData = [...new Set(dataOf(after.shared))].filter((value) => !oldData.has(value));
  const hosts = [...arrived.map((test): Pair => [NO_TEST, test]), ...edited]
    .slice(0, MOST_NAMED)
    .map(([old, now]) => [new Set([...dataOf(now), ...sharedData]), new Set(dataOf(old))] as const);
  const isMerged = (test: Test): boolean => hosts.some((host) => isHeldBy(test, ...host));
  const gone = groupBy(
    before.tests.filter((test) => !kept.has(test)),
    (test) => (!paired.has(test) && isMerged(test) ? 'merged' : 'dropped'),
  );

  const inNewText = hunkFinder(changes);
  const weakened = [
    ...(gone.get('dropped') ?? []).map((test) => ({ ...inNewText(test), text: `drops ${nameOf(test)}` })),
    ...[...pairs, shared].flatMap(([old, now]) =>
      surplus(now.skips, old.skips).map((skip) => ({ ...skip, text: `disables ${nameOf(now)} with ${quote(skip)}` })),
    ),
    ...surplus(after.focused, before.focused).map((only) => ({ ...only, text: `skips all but ${quote(only)}` })),
    ...lostAssertions([...edited, shared], arrived).map(([lost, test]) => ({
      ...inNewText(lost),
      text: `removes ${quote(lost)} from ${nameOf(test)}`,
    })),
  ];
  const changed = [
    ...edited.map(([old, now]) => ({
      ...now,
      text: old.name === now.name ? `changes ${nameOf(now)}` : `renames ${nameOf(old)} to "${now.name}"`,
    })),
    ...(gone.get('merged') ?? []).map((test) => ({ ...inNewText(test), text: `merges ${nameOf(test)} into another` })),
  ];
  const told = (marks: Mark[], most: number): Pick<Objection, 'path' | 'line' | 'message'> => {
    const [{ path, line }] = marks as [Mark];
    return { path, line, message: `In ${path}, this ${listOf([...new Set(marks.map(({ text }) => text))], most)}.` };
  };
  return [
    ...[
      ...groupBy(weakened, ({ path, line }) => (weakened.length > MOST_NAMED ? path : `${path}:${line}`)).values(),
    ].map((marks): Objection => ({
      kind: 'weakened-test',
      level: 'warning',
      ...told(marks, MOST_NAMED),
    })),
    ...[...groupBy(changed, ({ path }) => path).values()].map((marks): Objection => ({
      kind: 'test-changed',
      level: 'note',
      ...told(marks, 5),
    })),
  ];
}

const NO_TEST: Test = { path: '', line: 1, text: '', name: '', assertions: [], skips: [] };
const nameOf = ({ name }: Test): string => (name ? `the test "${name}"` : 'code that the tests share');
const quote = ({ text }: Mark): string => `\`${text.slice(0, LONGEST_QUOTE).replace(/^\W*?(?=[\w@#])|\($/g, '')}\``;
const isCollected = ({ path }: Test): boolean =>
  !!syntaxOf(path).guard?.tests?.some(({ collected }) => collected?.test(path));

function joined(files: Outline[]): Outline {
  const shared = files.map(({ shared }) => shared);
  return {
    tests: files.flatMap(({ tests }) => tests),
    focused: files.flatMap(({ focused }) => focused),
    shared: {
      ...NO_TEST,
      text: shared.map(({ text }) => text).join('\n'),
      assertions: shared.flatMap(({ assertions }) => assertions),
      skips: shared.flatMap(({ skips }) => skips),
    },
  };
}

/** Amid a merge, the tests of both sides. Of one that is on both, either version may be kept. */
function withBothSides(path: string, text: string, isTestFile: boolean): Outline {
  if (text.search(CONFLICT) < 0) return testsIn(path, text, isTestFile);
  const side = (keep: (ours: string, base: string | undefined, theirs: string) => string): Outline =>
    testsIn(
      path,
      text.replace(CONFLICT, (_, ours: string, base: string, theirs: string) => keep(ours, base, theirs)),
      isTestFile,
    );
  const ours = side((ours, base, theirs) => `\n${ours}${blank(base)}\n${blank(theirs)}`);
  const theirs = side((ours, base, theirs) => `\n${blank(ours)}${blank(base)}\n${theirs}`);
  const twins = pair(ours.tests, theirs.tests, SAME_TEST);
  const isTwin = new Set(twins.values());
  const weaker = (one: Test, other = one): Test => ({
    ...(other.assertions.length < one.assertions.length ? other : one),
    skips: other.skips.length > one.skips.length ? other.skips : one.skips,
  });
  return {
    tests: [
      ...ours.tests.map((test) => weaker(test, twins.get(test))),
      ...theirs.tests.filter((it) => !isTwin.has(it)),
    ],
    shared: weaker(ours.shared, theirs.shared),
    focused: [...ours.focused, ...theirs.focused],
  };
}

/** By how many `these` outnumber `those`. The ones that have their like among those are the last to be named. */
function surplus(these: Mark[], those: Mark[]): Mark[] {
  if (these.length <= those.length) return [];
  const pairs = pair(these, those, [[codeOf], ...REWORDED]);
  return these.filter((mark) => !pairs.has(mark)).slice(0, these.length - those.length);
}

/** One that gives way to another in its test is ported, and one whose like is new elsewhere has moved. */
function lostAssertions(edited: Pair[], arrived: Test[]): [Mark, Test][] {
  const lost = edited.flatMap(([old, now]) => {
    const known = new Set(old.assertions.map(codeOf));
    const fresh = new Set(now.assertions.filter((mark) => !known.has(codeOf(mark))).flatMap(dataOf));
    return surplus(old.assertions, now.assertions).flatMap((mark): [Mark, Test][] =>
      isHeldBy(mark, fresh) ? [] : [[mark, old]],
    );
  });
  const gained = [
    ...edited.flatMap(([old, now]) => surplus(now.assertions, old.assertions)),
    ...arrived.flatMap(({ assertions }) => assertions),
  ];
  const moved = pair(
    lost.map(([mark]) => mark),
    gained,
    [[codeOf], ...REWORDED],
  );
  return lost.filter(([mark]) => !moved.has(mark));
}

const dataOf = ({ text }: Mark): string[] =>
  text
    .match(LITERAL)
    ?.join(' ')
    .match(/[\p{L}\d]+/gu) ?? [];

/** Whether all of a piece's data turns up in another, as when several become one table or one comparison. */
function isHeldBy(piece: Mark, has: Set<string>, had = new Set<string>()): boolean {
  const data = dataOf(piece);
  return data.every((value) => has.has(value)) && data.some((value) => !had.has(value));
}

/** Gives what was on a line of the old text the line of its hunk in the new. */
function hunkFinder(changes: readonly FileChange[]): (mark: Mark) => Mark {
  const spans = new Map<string, ReturnType<typeof changedSpans>>();
  return (mark) => {
    const { before, after } = changes.find(({ path }) => path === mark.path)!;
    if (!spans.has(mark.path))
      spans.set(mark.path, changedSpans(splitLines(textOf(before)), splitLines(textOf(after))));
    const span = spans.get(mark.path)?.find(({ oldTo }) => oldTo >= mark.line);
    return { ...mark, line: (span?.newFrom ?? 0) + 1 };
  };
}
