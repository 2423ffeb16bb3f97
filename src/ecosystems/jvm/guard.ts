import type { Guard } from '../signs';
import { parsedNumber, STRING } from '../shared/patterns';

const MARKS = {
  assertion:
    /\b(?:assert\w*|verify\w*|fail|should[A-Z]\w*|check[A-Z]\w*)(?=[ (<])|\(expected ?=|\.(?:andExpect|expect\w*)\(/g,
  skip: /@(?:\w+\.)*(?:Disabled\w*|Enabled\w+|Ignore)\b|\b(?:assume[A-Z]\w*|abort|x(?:test|it|should))\(|\benabled ?= ?false/g,
};

export const guard: Guard = {
  exit: [/\b(?:System\.exit|exitProcess|getRuntime\(\)\.(?:halt|exit))\(([^)\n]*)/],
  exitHook: [/addShutdownHook/],
  skip: [/\bthrow (?:new )?(?:[\w.]+\.)?(?:TestAborted|AssumptionViolated)Exception/],

  runnerSign: [/"(?:org\.junit|org\.testng|surefire\.|org\.gradle\.test)/],
  runnerImport: [/^import (?:static )?(?:org\.(?:junit|testng)|kotlin\.test|io\.kotest)\b/],
  stack: [/\bgetStackTrace\(|\bStackWalker\b|\.stackTrace\b/],
  surroundings: [/\bSystem\.get(?:Property|env)\b|\bcurrentThread\(\)/],
  runnerName: [/junit/],
  summary: [/Tests run: \d|BUILD SUCCESS/],

  silencingComment: [/\bNOPMD|CHECKSTYLE[:.] ?OFF|spotless:off|\bktlint-disable/],
  silencingCode: [/@file:Suppress\b|@(?:Suppress(?:FB)?Warnings|Suppress)\b/],
  oneItemCode: [
    /@Suppress(?:Warnings)?\("(?!all"|warnings")[\w:.-]+"\)(?!\s*(?:@.*\s+)*(?:[\w()]+ )*(?:class|interface|object)\b)/,
  ],

  disarming: [/\bsetDefaultAssertionStatus\(false/],
  comparison: [
    /\bboolean equals\((?:final )?Object (\w+)\)\s*\{/,
    /\bfun equals\((\w+): Any\?\)(?: ?: Boolean)? ?[{=]/,
  ],
  fileAccess: [/\bFiles\.\w+|\bFile\(/],
  diversion: [/Disabled|assume[A-Z]\w*|runCatching/],
  shadowing: [
    /(?:^|\/)(?:org\/(?:junit|testng|assertj|hamcrest|opentest4j)\/|junit\/framework\/|META-INF\/services\/org\.(?:junit|testng))/,
  ],

  folds: [[String.raw`\bInteger\.parseInt\(${STRING}(?:,\s*\d+)?\)|${STRING}\.toInt\(\)`, parsedNumber]],
  tests: [
    { ...MARKS, holds: /junit\.framework\.TestCase/, test: /\b(?:public void|fun) (test\w*)\(\)/g },
    {
      ...MARKS,
      test: /@(?:\w+\.)*(?:\w*Test|TestFactory|Property|Theory)\b(?:(?!\bclass )[^]){0,3000}?\b(?:void|fun|>) (`[^`\n]+`|\w+)\(|(?<![\w.])x?(?:test|it|should)\(("s\d+")\) \{|^ *("s\d+") \{/gm,
    },
  ],
};
