// The tests in a file, each with what it asserts and what keeps it from running.
import type { InlineTest, TestForms } from '../../ecosystems/signs';
import { syntaxOf } from '../../syntax/languages';
import { matchesIn, readUnfolded, spellOut, type Match } from '../code';
import { inlineTests, splitTests } from '../inline-tests';
import { Extents, statementAt } from './extents';

export interface Mark {
  path: string;
  line: number;
  text: string;
  /** The function that it is in, if that is no test. */
  helper?: string;
}

/** Its `text` is its code, without comments or its name. */
export interface Test extends Mark {
  name: string;
  assertions: Mark[];
  /** Those of its suites too. */
  skips: Mark[];
}

export interface Outline {
  tests: Test[];
  /** All that is in no test, such as hooks and helpers. */
  shared: Test;
  /** The marks that skip every other test. */
  focused: Mark[];
}

const NEVER_RUNS = /\bif \(?(?:false|False|0)\)? ?[{:]/g;
const LITERAL = String.raw`(?:[tT]rue|[\d.]+|"s\d+")`;
/** Such as `assert True`, `expect(1).toBe(1)` and `assertEqual(a, a)`. */
const CANNOT_FAIL = new RegExp(
  String.raw`^(?:(?:self|\$this|Assert\w*)(?:\.|->))?(?:True|[aA]ssert|expect|require|EXPECT|ASSERT|REQUIRE|CHECK)(?!.*[fF]ail)[\w.!]*[ (](?:t, )?(?:${LITERAL}(?:(?:,| ===?) ${LITERAL})*(?:\)(?:\.[\w.]+\(${LITERAL}?\))?)?|(.{1,200}?)(?:, | ===? |\)\.to(?:Be|Equal)\()\1\)?)$|^${LITERAL}\.(?:[sS]hould|must)\S*(?: \S+)? ?${LITERAL}?$`,
);
const LONGEST_HELPER = 4000;
const DECLARED = /\b(?:function|def|func|fn|fun|void|import) $/;
const DEFINITION =
  /\b(?:function|def|func|fn|fun|void|macro_rules!) (\w+)|\b(\w+) :?= (?:async )?(?:function\b|func\(|\([^()]*\) =>)/g;

/** Of a source file, only the tests inside it. */
export function testsIn(path: string, text: string, isTestFile: boolean): Outline {
  const inline = isTestFile ? [] : inlineTests(path, text);
  const blocks = inline.filter(({ kind }) => kind === 'block');
  const outline = outlineOf(path, isTestFile ? text : splitTests(text, blocks).tests);
  const examples = inline.filter(({ kind }) => kind === 'example').map((example) => asTest(path, example));
  return { ...outline, tests: [...outline.tests, ...examples] };
}

function asTest(path: string, { key: text, line }: InlineTest): Test {
  const example = syntaxOf(path).guard?.inlineTests?.example;
  const marks = (pattern?: RegExp): Mark[] =>
    ((pattern && text.match(pattern)) ?? []).map((text) => ({ path, line, text }));
  const assertions = marks(example?.assertion);
  return { path, line, text, name: assertions[0]?.text ?? 'an example', assertions, skips: marks(example?.skip) };
}

export const formsOf = (path: string, raw: string): TestForms | undefined =>
  syntaxOf(path).guard?.tests?.find(({ holds }) => holds?.test(raw) ?? true);

export function outlineOf(path: string, raw: string): Outline {
  const forms = formsOf(path, raw);
  const { text, strings } = readUnfolded(path, forms ? (forms.prepare?.(raw) ?? raw) : '');
  const extents = new Extents(path, forms ? raw : '', text);
  const find = (pattern?: RegExp): Match[] => (pattern ? matchesIn(text, pattern) : []);
  const mark = (line: number, piece: string): Mark => ({ path, line, text: spellOut(piece, strings) });

  const declarations = find(forms?.test);
  const starts = declarations.map((match) => extents.startOf(match));
  const tests = declarations.map(({ groups, index, line, text: head }, place): Test & Range => {
    const [start = 0, next = text.length] = starts.slice(place, place + 2);
    const end = Math.min(next, Math.max(extents.endOf(line), index + head.length));
    const written = groups.find(Boolean) ?? '';
    const name = spellOut(written, strings).replace(/^["`]|["`]$/g, '');
    const body = text.slice(start, end).replace(written, '');
    return {
      ...mark(line, body),
      name,
      assertions: [],
      skips: returnsEarly(body) ? [mark(line, 'return')] : [],
      start,
      end,
    };
  });
  const rest = [...tests, undefined].map((test, place) => text.slice(tests[place - 1]?.end ?? 0, test?.start)).join('');
  const shared: Test = { ...mark(1, rest), name: '', assertions: [], skips: [] };

  const definitions = withOwners(find(DEFINITION), tests).flatMap(([match, test]) => (test ? [] : [match]));
  const helpers = forms ? definitions.flatMap((match) => helperAt(text, match, extents, forms.assertion)) : [];
  const worths = new Map(helpers.map(({ name, worth }) => [name, worth]));
  const calls = String.raw`|\b(?<=^[ \t]{0,40}(?:await |return |self\.)?)(?:${[...worths.keys()].join('|')})!?\(`;
  const assertion = forms && new RegExp(forms.assertion.source + (worths.size ? calls : ''), 'gm');
  for (const [{ index, line }, test] of withOwners(find(assertion), tests)) {
    const statement = statementAt(text, index);
    if (DECLARED.test(text.slice(Math.max(0, index - 12), index)) || CANNOT_FAIL.test(statement)) continue;
    const helper = test ? undefined : helpers.find(({ start, end }) => start < index && index < end)?.name;
    const worth = (test && worths.get(/(\w+)!?\(/.exec(statement)?.[1] ?? '')) || 1;
    (test ?? shared).assertions.push(...Array.from({ length: worth }, () => ({ ...mark(line, statement), helper })));
  }
  for (const [skip, test] of [forms?.skip, NEVER_RUNS].flatMap((pattern) => withOwners(find(pattern), tests))) {
    const scope = test ? 0 : extents.scopeOf(skip.line, forms?.skipsFile);
    const covered = test ? [test] : tests.filter(({ start }) => !scope || (start >= skip.index && start < scope));
    for (const { skips } of covered.length ? covered : [shared]) skips.push(mark(skip.line, skip.text));
  }
  return { tests, shared, focused: find(forms?.only).map(({ index, line }) => mark(line, headAt(text, index))) };
}

interface Range {
  start: number;
  end: number;
}

const headAt = (text: string, index: number): string => /^.[^,\n]*/.exec(text.slice(index, index + 200))?.[0] ?? '';

function withOwners<T extends Range>(matches: Match[], tests: T[]): [Match, T | undefined][] {
  let next = 0;
  return matches.map((match) => {
    while ((tests[next]?.end ?? Infinity) <= match.index) next++;
    return [match, (tests[next]?.start ?? Infinity) <= match.index ? tests[next] : undefined];
  });
}

/** A function of the file's own, if it asserts, and how often. A test that calls it makes those assertions. */
function helperAt(
  text: string,
  { groups, index, line }: Match,
  extents: Extents,
  assertion: RegExp,
): (Range & { name: string; worth: number })[] {
  const [name, end] = [groups.join(''), Math.min(extents.endOf(line), index + LONGEST_HELPER)];
  const worth = text.slice(index, end).replace(name, '').match(assertion)?.length;
  return worth ? [{ name, worth, start: index, end }] : [];
}

/** At the level of the test's first statement, with more to come. */
function returnsEarly(body: string): boolean {
  const indent = /\n([ \t]+)\S/.exec(body.slice(body.search(/(?:[{:]|\bdo|\bdef .*)\n/)))?.[1];
  return !!indent && new RegExp(String.raw`\n${indent}return(?: done\(\))?;?\n+${indent}(?!function)\w`).test(body);
}
