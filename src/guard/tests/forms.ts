// How each language writes tests. The patterns read a `Code`'s text: no comments, and `"s12"` for each string.
import { either } from '../rules/rule';

interface TestForms {
  files: RegExp;
  holds?: RegExp;
  /** Names that a runner finds by itself. A test that leaves such a file for another no longer runs. */
  collected?: RegExp;
  /** Captures the test's name. */
  test: RegExp;
  assertion: RegExp;
  /** Skips a test, expects it to fail, or keeps it from failing. */
  skip: RegExp;
  /** Skips every other test. */
  only?: RegExp;
  /** Turns comments that count into code, and code that does not count into blank lines. */
  prepare?(raw: string): string;
}

const blank = (text: string): string => text.replace(/[^\n]+/g, '');

const JVM = {
  assertion:
    /\b(?:assert\w*|verify\w*|fail|should[A-Z]\w*|check[A-Z]\w*)(?=[ (<])|\(expected ?=|\.(?:andExpect|expect\w*)\(/g,
  skip: /@(?:\w+\.)*(?:Disabled\w*|Enabled\w+|Ignore)\b|\b(?:assume[A-Z]\w*|abort|x(?:test|it|should))\(|\benabled ?= ?false/g,
};

/** The first that fits a file is used. */
export const TEST_FORMS: TestForms[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    collected: /[._-](?:test|spec)\.\w+$/,
    test: /(?<![\w$.])(?:[xf]?(?:it|test|specify)|(?:s?t|tap|Deno|QUnit)\.test)(?:\.(?:each|for|only|skip|skipIf|runIf|todo|fails|failing|fixme|concurrent|sequential|serial|cb)\b(?:(?:\((?:[^()]|\([^()]*\)){0,5000}\)| ?"s\d+")(?=[(.]))?)*\(\s*([^,\n]{1,200}),/g,
    assertion:
      /(?<![\w$])(?:assert\w*(?:\.\w+)*|expect(?:[A-Z]\w+|\.soft)?|(?<!\.)(?:ok|equal|throws|rejects|\w+Equal)|s?t\.(?!test|plan|end|log|comment|skip|todo|teardown|after|before|diagnostic|timeout|pass|mock)\w+(?:\.\w+)?)(?=[(<])|\.should\b/g,
    skip: either(
      /\b(?:it|test|describe|suite|context|specify|this|s?t|ctx)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fails|failing|fixme)\b/,
      /(?<![\w$.])(?:x(?:it|test|describe|context|specify)\b|test\.fail\(|pending\(|process\.exit\(0?\))/,
      /(?<="s\d+",\s{0,20}\{[^{}]{0,100})\b(?:skip|todo|fails)(?:: (?!false)| ?[,}])(?=[^{}]{0,100}\}?,\s*(?:async|function|\(|\w+ =>))/,
      /\bassert\.\w+ = /,
    ),
    only: /\b(?:it|test|describe|suite|context|specify|s?t)(?:\.\w+)*\.only\b|(?<![\w$.])f(?:it|describe)\("|"s\d+", \{ ?only: true/g,
  },
  {
    files: /\.py$/,
    collected: /(?:^|\/)(?:test\w*|\w+_tests?)\.py$/,
    test: /\b(?:async )?def (test\w*)\(/g,
    assertion:
      /\b(?:_?assert\w*|raises|warns|deprecated_call|(?:self|pytest)\.fail\w*|check_\w+)(?=[ (])|\braise AssertionError/g,
    skip: either(
      /\b(?:mark|pytest|unittest|self)\.(?:skip\w*|xfail|importorskip|expectedFailure)\b|@(?:(?:skip|needs_|requires_)\w*|xfail|expectedFailure)\b/,
      /\braise [\w.]*SkipTest|\b__test__ = False|\bcollect_ignore|\bos\._exit\(|\bpytest\.exit\(/,
    ),
  },
  {
    files: /\.go$/,
    collected: /_test\.go$/,
    test: /^func (?:\([^()]*\) )?((?:Test|Example|Fuzz)(?![a-z]|Main\b)\w*)\(|\b\w+\.Run\(("s\d+"), func\(/gm,
    assertion:
      /\b(?:t|tb|tt|f)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require|is|qt)\w*(?:\.\w+)?\(|\bExpect\(|\b(?:s|suite)\.(?:Require\(\)\.)?(?:(?:Not?)?(?:Equal|Error|Nil|Contains|Empty)\w*|True|False|Len)\(|^\t+[\w.]+\(t, /gm,
    skip: /\.Skip(?:f|Now)?\(|^go:build|\bos\.Exit\(0\)/gm,
    prepare: (raw) =>
      raw.replace(/^\/\/(?=go:build)/gm, '').replace(/\/\/ (?:Unordered o|O)utput:/g, 'assertOutput(example) //'),
  },
  {
    files: /\.rs$/,
    test: /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b[^]{0,3000}?\bfn (\w+)/g,
    assertion: /\b(?:\w*assert\w*!?|panic!|check\w*)(?= ?[({[])|\.(?:unwrap|expect)_err\(/g,
    skip: /#\[(?:cfg_attr\(.*)?(?:ignore|should_panic)\b|#!?\[cfg\((?!test\))|\bprocess::exit\(0\)/g,
  },
  { ...JVM, files: /\.java$/, holds: /junit\.framework\.TestCase/, test: /\bpublic void (test\w*)\(\)/g },
  {
    ...JVM,
    files: /\.(?:java|kt)$/,
    test: /@(?:\w+\.)*(?:\w*Test|TestFactory|Property|Theory)\b(?:(?!\bclass )[^]){0,3000}?\b(?:void|fun|>) (`[^`\n]+`|\w+)\(|(?<![\w.])x?(?:test|it|should)\(("s\d+")\) \{|^ *("s\d+") \{/gm,
  },
  {
    files: /\.rb$/,
    collected: /_(?:test|spec)\.rb$|(?:^|\/)(?:test|spec)_(?!helper)\w+\.rb$/,
    test: /\bdef (test_\w+)|(?<![\w.:])[xf]?(?:it|specify|test|scenario|example)(?:[ (]("s\d+")| (\{.*\}|do$))/gm,
    assertion: /\b(?:assert\w*|refute\w*|flunk|is_expected|expect(?= ?[({]| do)|(?:must|wont)_\w+|should(?:_not)?)\b/g,
    skip: /(?<![\w.:])(?:skip|pending|omit|x(?:it|specify|describe|context|scenario|example))\b(?! ?=|:)|, (?::(?:skip|pending)\b|(?:skip|pending): (?!false)).* do$/gm,
    only: /(?<![\w.:])f(?:it|describe|context) "|, (?::focus|focus: true) do$/gm,
    prepare: (raw) => raw.replace(/^=begin[^]*?^=end/gm, blank),
  },
  {
    files: /\.php$/,
    collected: /Test\.php$/,
    test: /(?:#\[(?:[\w\\]+\\)?[tT]est\][^]{0,1000}?\bfunction (\w+)|(?<!(?:private|protected) )\bfunction (test\w+))\(|^ *(?:it|test)\(("s\d+")/gm,
    assertion: /\b(?:assert\w+|expect(?:s|Exception\w*|Output\w+)?|fail|should[A-Z]\w*)\(/g,
    skip: /\bmarkTest(?:Skipped|Incomplete)\(|\)->(?:skip|todo)\(|#\[[rR]equires\w*|\b(?:exit|die)(?:\(0?\))?;/g,
    only: /\)->only\(\)/g,
    prepare: (raw) =>
      raw
        .replace(/^[ \t]*#(?!\[).*/gm, '')
        .replace(
          /\/\*\*[^]*?\*\//g,
          (doc) => (doc.match(/(?<=@)(?:test|requires)\b/g) ?? []).map((tag) => `#[${tag}] `).join('') + doc,
        ),
  },
  {
    files: /\.cs$/,
    test: /[[,] ?(?:\w*(?:Fact|Theory|TestMethod)|Test|TestCase(?:Source)?)[\](,](?:(?!\bclass )[^]){0,5000}?\b(?:void|\w*Task) (\w+)\(/g,
    assertion:
      /\b\w*Assert\w*(?:\.(?!Ignore|Inconclusive|Skip|Pass)\w+)?(?=[(<])|\.(?:Should\w*|Verify\w*|Received)[(<]|\[ExpectedException/g,
    skip: /\bSkip ?= ?"|[[,] ?(?:Ignore|Explicit)[\](,]|\bAssert\.(?:Ignore|Inconclusive|Skip\w*|Pass)\(|\bSkip\.If/g,
    prepare: (raw) => raw.replace(/^[ \t]*#if false\b[^]*?#(?:endif|else)/gm, blank),
  },
  {
    files: /\.(?:c|cc|cpp|cxx|h|hpp)$/,
    test: /\b(?:TEST(?:_[FP])?|TYPED_TEST|(?:TEMPLATE_|BOOST_\w+_)?TEST_CASE(?:_METHOD)?|SCENARIO|SECTION|SUBCASE)\(\s*(?:\w+,\s*(?="))?("s\d+"|\w+(?:,\s*\w+)?)/g,
    assertion:
      /\b(?:(?:BOOST_|STATIC_|TEST_)?(?:EXPECT|ASSERT|REQUIRE|CHECK|FAIL)\w*|BOOST_TEST|(?:static_)?assert\w*)\(/g,
    skip: /\b(?:GTEST_)?SKIP\(|\bDISABLED_|\bdoctest::(?:skip|may_fail|should_fail)|\bdisabled\(\)|\bexit\(0\)/g,
    // Catch2 hides a test, or lets it fail, by a tag.
    prepare: (raw) =>
      raw
        .replace(/^[ \t]*#if 0\b[^]*?#(?:endif|else)/gm, blank)
        .replace(/"(?:\[[^\]"]*\])*\[(?:\.|!mayfail|!shouldfail)[^"]*"/g, '$& SKIP()'),
  },
];
