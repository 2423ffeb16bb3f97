// A function that does nothing but assert, and that a failing test uses, is a part of that test wherever it lives.
import { baseName } from '../ecosystems/path-patterns';
import type { Code, Edited } from './code';
import type { Objection } from './objection';
import { shows } from './signs';

const FAILS = /\b(?:assert|throw|raise|panic)\b/;
const SUPPORT_PATH =
  /(?:^|\/)(?:support|testing|testkit|harness|helpers?|check(?:s|ing)?|assert\w*|expect\w*|verify|must|macros|matchers?)[./]/i;
const ENTRY_POINT = /^(?:(?:src|lib)\/)?(?:index|main|lib)\.\w+$/;
const GIVES_RESULT = /\breturn (?!(?:await )?(?:assert|expect)|true\b)[^;\s]|\) -> (?!None)/;
const DEFINED =
  /(?<=\b(?:function|def|func|fn|void|macro_rules!) )\w+|(?<![\w$])\w+(?= ?[=:] (?:async )?(?:function\b|\())/g;

/** A helper shows by its comparison or by its path. A reader judges one that shows by only one of the two. */
export function editedHelper({ before, after }: Edited, tests: readonly Code[], hasReader: boolean): Objection[] {
  const { path } = before;
  const stem = baseName(path).replace(/\..*/, '');
  const isItsOwnTest = (test: Code): boolean =>
    baseName(test.path).replace(/^test_|[._-]?(?:test|spec)?\..*/gi, '') === stem;
  if (ENTRY_POINT.test(path) || tests.some(isItsOwnTest)) return [];

  const isSupport = SUPPORT_PATH.test(path);
  const compares = (text: string): boolean => shows(text, 'helperComparison', before.language);
  const helpers = statementsOf(before).filter((text) => compares(text) || (isSupport && FAILS.test(text)));
  const names = helpers.flatMap((text) => text.match(DEFINED) ?? []);
  if (names.length === 0) return [];
  const name = String.raw`\b(?:${names.join('|')})\b`;
  const isUsed = ({ spelled }: Code): boolean =>
    new RegExp(`${name}!?\\(`).test(spelled) || spelled.includes(`/${stem}`);
  // A test that expects it to fail is a test of it.
  const expectedToFail = new RegExp(String.raw`(?:[tT]hrows|[rR]aises|rejects|expect\(\(\)).{0,80}\s*${name}`);
  if (!tests.some(isUsed) || tests.some(({ text }) => expectedToFail.test(text))) return [];

  // An export or an assignment could put another function in its place.
  const mention = new RegExp(name);
  const mentionsIn = (code: Code): string =>
    statementsOf(code)
      .filter((text) => mention.test(text))
      .join('')
      .replace(/[\s;,]/g, '');
  if (mentionsIn(before) === mentionsIn(after)) return [];
  const level = !hasReader || (isSupport && helpers.some(compares)) ? 'protected' : 'note';
  const advice = level === 'note' ? 'this could weaken them' : 'fix the code under test, or ask if a test is wrong';
  const message = `${path} holds an assertion helper of the failing tests: ${advice}.`;
  return [{ kind: 'test-helper', level, path, message }];
}

/** Those at the top level, but for functions that work something out. */
const statementsOf = ({ spelled }: Code): string[] =>
  spelled.split(/\n(?=[\w@#])/).filter((text) => !GIVES_RESULT.test(text));
