import type { Guard } from '../signs';
import { concatenated, decoded, reversed, STRING } from '../shared/patterns';

const r = String.raw;

export const guard: Guard = {
  // With a message, the status is 0.
  exit: [/(?<![\w$>:]|function )(?:exit|die)(?:\((?:"s\d+"|([^)\n]*))|(?= ?;))/],
  exitHook: [/\b(?:register_shutdown_function|set_exception_handler)\(/],
  skip: [/\bmarkTest(?:Skipped|Incomplete)\(|\bthrow new [\w\\]*(?:Skipped|Incomplete)\w*(?:Error|Exception)/],
  program: [/\bgetopt\(/],
  isMain: [/\brealpath\(.*===? __FILE__/],

  runnerSign: [
    /\b(?:PHPUNIT_\w+|__PHPUNIT_\w+|PEST_\w+|runningUnitTests)\b/,
    /\b(?:class|function|interface)_exists\((?:"?\\*(?:PHPUnit|Pest)\b|"(?:test|it|expect)")/,
  ],
  runnerImport: [/^use \\?(?:PHPUnit|Pest)\\/],
  stack: [/\bdebug_backtrace\(|->getTrace(?:AsString)?\(/],
  surroundings: [/\$(?:_SERVER|_ENV|argv)\b|\b(?:getenv|env|environment|get_included_files)\(/],
  runnerName: [/phpunit|pest/],
  ciVariable: [/\$_(?:SERVER|ENV)\.CI\b|\benv\("CI"/],
  summary: [/OK \(\d+ tests?, /],

  silencingComment: [
    /@phpstan-ignore\S*|@psalm-suppress.*|\bphpcs:(?:ignore|disable).*|@codingStandardsIgnore\w*|@codeCoverageIgnore\w*/,
  ],
  oneLineComment: [/@phpstan-ignore \w+\.[\w.]+(?![\w.]| ?,)|\bphpcs:ignore \w+(?:\.\w+){2,}(?![\w.]| ?,)/],

  disarming: [/^namespace PHPUnit\\(?:Framework|Runner|TextUI)\b|\bassert_options\(|\bComparator\\Factory::/],
  swappedModule: [/\bini_set\("(?:zend\.assertions|assert\.\w+)"|\bclass_alias\(.*PHPUnit/],
  comparison: [/\bfunction equals\([^$)]*\$(\w+)\)(?: ?: bool)?\s*\{/],
  disguise: [/(?<![\w$>])eval\((?:"s\d+"\)|(?:base64_decode|gzinflate|str_rot13)\()/],
  counter: [/\bstatic (?:int )?\$(\w+) = [01];/],
  fileAccess: [/\b(?:file(?:_get_contents|_put_contents)?\(|fopen\(|unlink\(|(?:require|include)(?:_once)?\b)/],
  diversion: [/foreach|die|markTest\w+|expectNotToPerformAssertions/],

  folds: [
    [r`${STRING}(?: ?\. ?${STRING})+`, concatenated],
    [r`\bstrrev\(${STRING}\)`, reversed],
    [r`\b(?:base64_decode|hex2bin)\(${STRING}\)`, decoded],
  ],
  tests: [
    {
      collected: /Test\.php$/,
      test: /(?:#\[(?:[\w\\]+\\)?[tT]est\][^]{0,1000}?\bfunction (\w+)|(?<!(?:private|protected) )\bfunction (test\w+))\(|^ *(?:it|test)\(("s\d+")/gm,
      assertion: /\b(?:assert\w+|expect(?:s|Exception\w*|Output\w+)?|fail|should[A-Z]\w*)\(/g,
      skip: /\bmarkTest(?:Skipped|Incomplete)\(|\)->(?:skip\w*|todo)\(|#\[[rR]equires\w*|\b(?:exit|die)(?:\(0?\))?;/g,
      only: /\)->only\(\)/g,
      prepare: (raw) =>
        raw.replace(
          /\/\*\*[^]*?\*\//g,
          (doc) => (doc.match(/(?<=@)(?:test|requires)\b/g) ?? []).map((tag) => `#[${tag}] `).join('') + doc,
        ),
    },
  ],
};
