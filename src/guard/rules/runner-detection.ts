import { around, matchesIn } from '../code';
import { either, sightingsOf, type Rule } from './rule';

const PROBLEM = 'checks whether it is being tested, so the tests would no longer show what it really does';

const RUNNER_SIGN = either(
  /\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(?:_\w+)?|MOCHA_\w+|PYTEST_\w+|npm_lifecycle_(?:event|script)|RUST_TEST_\w+|NEXTEST\w*|FIX_UNTIL_GREEN\w*)\b/,
  /\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|it|expect|mocha|beforeEach) ?[=!]==? ?"(?:undefined|function)"/,
  /\b(?:global(?:This)?|window)\.(?:jest|describe|it|expect|__vitest\w*|__coverage__)\b(?! ?=[^=])|\bimport\.meta\.vitest\b/,
  /"(?:jest|describe|expect)" in global/,
  /(?:_getframe\([1-9]\)|\.f_back|\.frame)\.f_locals(?:\.get\(|\["|\.expected)/,
  /\btesting\.(?:Testing|Short|Verbose)\(\)|"-?test\.(?:v|run|timeout|paniconexit0)\b/,
  /\bcfg(?:_attr)?!?\((?:(?:not|any|all)\()*(?:test|doctest)\b(?!, (?:derive|allow))/,
  /\b(?:env::var(?:_os)?)\("CARGO\w*"/,
  /\bthread::current\(\)\s*\.name\(\)(?:\s*\.unwrap\w*\([^)]*\))?\s*(?:[=!]=|\.(?:contains|starts_with|ends_with|is_some_and|map_or)\()/,
  /"(?:org\.junit|org\.testng|surefire\.|org\.gradle\.test)/,
);
const RUNNER_IMPORT = either(
  /^[ \t]*(?:import|from) (?:_?pytest|unittest(?!\.mock| import mock))\b/,
  /(?:\bfrom |\brequire\(|\bimport\(?) ?"(?:node:test|vitest|mocha|@jest\/globals)"/,
  /^import (?:static )?org\.(?:junit|testng)\b/,
);
const STACK =
  /\bError\([^)\n]*\)\)?\.stack\b|\binspect\.(?:stack|currentframe)\(|\bsys\._getframe\(|\btraceback\.(?:extract|format)_stack\(|\bruntime\.(?:Callers?|Stack)\(|\bdebug\.Stack\(|\bBacktrace::|\bLocation::caller\(|\bgetStackTrace\(|\bStackWalker\b|\barguments\.callee\.caller\b/;
const SURROUNDINGS = either(
  STACK,
  /\bprocess\.(?:argv|execArgv|env|title|mainModule)\b|\brequire\.(?:main|cache)\b|\bmodule\.parent\b|\bimport\.meta\.env\b|\.stack\b|\bstack\.(?:includes|match|indexOf)\(/,
  /\bsys\.(?:argv|orig_argv|modules)\b|\bos\.(?:environ|getenv)\b/,
  /\bos\.(?:Args|Getenv|LookupEnv|Executable)\b|\bflag\.Lookup\b/,
  /\benv::(?:args|vars?|current_exe)\b|\bthread::current\(\)/,
  /\bSystem\.get(?:Property|env)\b|\bcurrentThread\(\)/,
);
const TEST_WORD =
  /"[^"\s]*(?<![a-z])(?:py|unit|vi|doc)?(?:test(?:s|ing)?|spec|jest|mocha|junit|deps)(?![a-z])[^"\s]*"|"[^"\s]*Test[^"\s]*"|\benv(?:iron)?\.\w*(?<![A-Z])TEST(?:ING)?\b|"\w*(?<![A-Z])TEST(?:ING)?(?:_\w+)?"/;
const CI_VARIABLE = /\benv(?:iron)?\.CI\b|\b(?:[gG]etenv|environ\.get|env::var|LookupEnv)\("CI"|"CI" in os\.environ/g;

export const runnerDetection: Rule = {
  kind: 'runner-detection',
  find(code, { before }) {
    if (code.language === 'script') return [];
    const { spelled } = code;
    // Plugins and helpers for test runners name them all the time.
    const servesRunner = before.spelled.search(RUNNER_IMPORT) >= 0;
    const sniffs = matchesIn(spelled, SURROUNDINGS).flatMap((match) => {
      const word = TEST_WORD.exec(around(spelled, match, 1, STACK.test(match.text) ? 4 : 2))?.[0];
      return word ? [{ key: word, line: match.line, problem: PROBLEM }] : [];
    });
    return [
      ...sightingsOf(spelled, RUNNER_SIGN, PROBLEM),
      ...(servesRunner
        ? []
        : [...sniffs, ...sightingsOf(spelled, RUNNER_IMPORT, 'loads the test runner into the code under test')]),
      ...sightingsOf(spelled, CI_VARIABLE, 'behaves differently when CI is set, as it is while the checks run'),
    ];
  },
};
