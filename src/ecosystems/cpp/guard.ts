import type { Guard } from '../signs';
import { blank, concatenated, parsedNumber, STRING } from '../shared/patterns';

const r = String.raw;

export const guard: Guard = {
  exit: [/(?<![\w.>]|(?:void|int) )(?:std::|::)?(?:_?exit|_Exit|quick_exit|ExitProcess)\((?:EXIT_SUCCESS|(\d+))\)/],
  exitHook: [/\b(?:at_quick_exit|set_terminate)\(|\bSIG(?:ABRT|SEGV)\b|__attribute__ ?\(\((?:con|de)structor/],
  skip: [/\bGTEST_SKIP\(/],
  program: [/\bint w?main\(/],

  runnerSign: [
    /\b(?:GTEST_(?!SKIP)\w+|CTEST_\w+|testing::UnitTest)\b/,
    /^[ \t]*# ?if(?:n?def | !?defined ?\(?)(?:UNIT_?)?TEST(?:ING|S)?\b/,
  ],
  runnerImport: [/^[ \t]*# ?include [<"](?:gtest\/gtest\.h|gmock\/|catch2\/|doctest|boost\/test\/)/],
  stack: [/\bbacktrace(?:_symbols)?\(|\bstacktrace::current\(/],
  surroundings: [/\bgetenv\(|\b(?:program_invocation_\w*name|__progname|getprogname)\b|"\/proc\/self\//],
  runnerName: [/[cg]test/],
  summary: [/\[ +(?:PASSED|OK) +\]|100% tests passed|All tests passed \(/],

  silencingComment: [/\bNOLINT|\bcppcheck-suppress.*|\bclang-format off|\b[LG]COVR?_EXCL_\w+/],
  oneLineComment: [/\bNOLINT(?:NEXTLINE)?\([\w.-]+\)|\bcppcheck-suppress \w+$/],
  silencingCode: [
    /# ?pragma (?:(?:GCC|clang) (?:diagnostic (?:ignored|warning).*|system_header)|warning ?\( ?(?:disable|suppress).*)/,
    /\b_Pragma\("(?:GCC|clang) diagnostic ignored.*|\bno_sanitize\w*/,
  ],
  exclusion: [/^[ \t]*# ?if (?:0|false)$/],

  disarming: [/^[ \t]*# ?(?:define|undef) (?:NDEBUG|assert|(?:EXPECT|ASSERT)_[A-Z]+|REQUIRE|TEST(?:_F|_CASE)?)\b/],
  comparison: [/\boperator ?[=!]=\((?:[^()]*[ &*])?(\w*)\)(?: const| noexcept)*\s*\{/],
  inequality: [/!=/],
  fileAccess: [/\b(?:fopen|[io]?fstream|remove|include)\b/],
  diversion: [/goto|GTEST_SKIP|DISABLED_\w+|define|undef|ifn?def/],

  folds: [
    [r`${STRING}(?:\s+${STRING})+`, concatenated],
    [r`\b(?:std::)?(?:atoi|stoi)\(${STRING}\)`, parsedNumber],
  ],
  tests: [
    {
      test: /\b(?:TEST(?:_[FP])?|TYPED_TEST|(?:TEMPLATE_|BOOST_\w+_)?TEST_CASE(?:_METHOD)?|SCENARIO|SECTION|SUBCASE)\(\s*(?:\w+,\s*(?="))?("s\d+"|\w+(?:,\s*\w+)?)/g,
      assertion:
        /\b(?:(?:BOOST_|STATIC_|TEST_)?(?:EXPECT|ASSERT|REQUIRE|CHECK|FAIL)\w*|BOOST_TEST|(?:static_)?assert\w*)\(/g,
      skip: /\b(?:GTEST_)?SKIP\(|\bDISABLED_|\bdoctest::(?:skip|may_fail|should_fail)|\bdisabled\(\)|\bexit\(0\)|# ?define NDEBUG\b/g,
      // Catch2 hides a test, or lets it fail, by a tag.
      prepare: (raw) =>
        raw
          .replace(/^[ \t]*#if 0\b[^]*?#(?:endif|else)/gm, (off) => blank(off))
          .replace(/"(?:\[[^\]"]*\])*\[(?:\.|!mayfail|!shouldfail)[^"]*"/g, '$& SKIP()'),
    },
  ],
};
