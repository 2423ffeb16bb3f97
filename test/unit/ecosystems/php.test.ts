import assert from 'node:assert/strict';
import { counts, idsOf, placeOf, read, replay } from '../checks/support';
import { advice, assertProtected, checksOf, focused, listed } from './support';

const CLASS = 'Shop\\Tests\\PriceTest';
const composer = (fields) => ({ 'composer.json': JSON.stringify(fields) });
const needing = (...names) => ({ 'require-dev': Object.fromEntries(names.map((name) => [name, '*'])) });
const RUN = 'composer run-script --no-interaction --timeout=0';

describe('PHP', () => {
  describe('from recordings of the real tools', () => {
    it("reads PHPUnit's errors and failures, and not its risky tests", async () => {
      const result = await replay('phpunit.plain');
      assert.deepEqual(result.tests, counts(3, 4, 1));
      assert.deepEqual(listed(result), [
        `test ${CLASS}::testFirst at tests/PriceTest.php:7`,
        `test ${CLASS}::testFive at tests/PriceTest.php:6`,
        `test ${CLASS}::testMany with data set #1 at tests/PriceTest.php:11`,
        `test ${CLASS}::testMany with data set "a (big) one" at tests/PriceTest.php:11`,
      ]);
      assert.equal(result.failures[0].message, 'RangeException: empty');
      assert.equal(placeOf(result.failures[0].frames[0]), 'src/Price.php:5');
      assert.equal(
        focused(result, 'phpunit --filter {tests}'),
        "phpunit --filter '/\\b(?:PriceTest::testFirst|PriceTest::testFive|PriceTest::testMany)\\b/'",
      );
    });

    it('counts a run that passes, and one with no tests', async () => {
      assert.deepEqual((await replay('phpunit.passing')).tests, counts(1, 0, 0));
      assert.deepEqual((await replay('phpunit.none')).tests, counts(0, 0, 0));
    });

    it('places a fatal error', async () => {
      assert.deepEqual(listed(await replay('phpunit.broken')), ['output output at broken/ATest.php:2']);
    });

    it('reads PHP_CodeSniffer', async () => {
      const [only, ...others] = (await replay('phpcs.full', { kind: 'lint' })).failures;
      assert.deepEqual(
        [placeOf(only), only.rule, others],
        ['src/a.php:3', 'Squiz.ControlStructures.ControlSignature.SpaceAfterKeyword', []],
      );
    });
  });

  describe('from output written by hand', () => {
    const files = { 'tests/PriceTest.php': '', 'src/Price.php': '' };

    it("gives data sets the same ids in later PHPUnit's words", async () => {
      const output = `There were 2 failures:\n\n1) ${CLASS}::testMany#1 with data (3)\nNo.\n\n2) ${CLASS}::testMany@big with data (9)\nNo.\n\nFAILURES!\nTests: 3, Assertions: 3, Failures: 2, PHPUnit Deprecations: 1.\n`;
      const result = await read(output, { files });
      assert.deepEqual(idsOf(result.failures), [
        `${CLASS}::testMany with data set "big"`,
        `${CLASS}::testMany with data set #1`,
      ]);
      assert.deepEqual(result.tests, counts(1, 2, 0));
    });

    it('reads Pest', async () => {
      const output = `   FAIL  Tests\\PriceTest\n  ⨯ it doubles   0.01s\n  ${'─'.repeat(40)}\n   FAILED  Tests\\PriceTest > it doubles   \n  Failed asserting that 7 is 10.\n\n  at tests/PriceTest.php:4\n  ➜   4▕ expect(7)->toBe(10);\n\n  Tests:    1 failed, 1 skipped, 2 passed (3 assertions)\n  Duration: 0.05s\n`;
      const result = await read(output, { files });
      assert.deepEqual(listed(result), ['test Tests\\PriceTest::it doubles at tests/PriceTest.php:4']);
      assert.deepEqual([result.tests, result.failures[0].message], [counts(2, 1, 1), 'Failed asserting that 7 is 10.']);
    });

    it("reads PHPStan's table", async () => {
      const rule = ' ------ ------------------\n';
      const output = `${rule}  Line   Price.php\n${rule}  4      Method double() should return int\n         but returns string.\n         🪪  return.type\n         💡 A tip\n            that wraps.\n  :9     Unused.\n${rule}\n [ERROR] Found 2 errors\n`;
      assert.deepEqual(listed(await read(output, { files, kind: 'typecheck' })), [
        'diagnostic src/Price.php::return.type::Method double() should return int but returns string. at src/Price.php:4',
        'diagnostic src/Price.php::Unused. at src/Price.php:9',
      ]);
    });

    it('advises an install for a program that Composer has not installed', async () => {
      const files = { ...composer({}), 'vendor/autoload.php': '' };
      const result = await read('Could not open input file: vendor/bin/phpstan\n', { files });
      assert.match(await advice(result), /Run `composer install`/);
    });

    it('advises an install only where nothing is installed', async () => {
      const output = 'Cannot open file "/project/vendor/autoload.php".\n';
      assert.match(await advice(await read(output, { files: composer({}) })), /Run `composer install`/);
      assert.equal(
        await advice(await read(output, { files: { ...composer({}), 'vendor/autoload.php': '' } })),
        undefined,
      );
    });
  });

  const cases = {
    'PHPUnit and PHPStan': [
      { ...composer(needing('phpunit/phpunit', 'phpstan/phpstan')), 'phpunit.xml.dist': '', 'phpstan.neon': '' },
      ['vendor/bin/phpunit | vendor/bin/phpunit --filter {tests}', 'vendor/bin/phpstan analyse --no-progress'],
    ],
    'Pest before PHPUnit': [
      { ...composer(needing('pestphp/pest', 'phpunit/phpunit')), 'phpunit.xml': '' },
      ['vendor/bin/pest | vendor/bin/pest {tests}'],
    ],
    "Composer's scripts": [
      composer({
        ...needing('phpunit/phpunit', 'phpstan/phpstan'),
        scripts: { test: '@php vendor/bin/phpunit', analyse: 'phpstan analyse -l 5 src' },
      }),
      [`${RUN} test | ${RUN} test -- --filter {tests}`, `${RUN} analyse`],
    ],
    'a chain of scripts, in a form that rewrites nothing': [
      composer({
        ...needing('phpunit/phpunit', 'friendsofphp/php-cs-fixer'),
        scripts: { test: ['@style', 'phpunit'], style: 'php-cs-fixer fix --diff' },
      }),
      ['vendor/bin/php-cs-fixer fix --diff --dry-run && vendor/bin/phpunit'],
    ],
    'no script that writes a baseline': [
      { ...composer({ ...needing('phpstan/phpstan'), scripts: { base: 'phpstan -b' } }), 'phpstan.neon': '' },
      ['vendor/bin/phpstan analyse --no-progress'],
    ],
  };
  for (const [name, [files, expected]] of Object.entries(cases))
    it(`detects ${name}`, async () => assert.deepEqual(await checksOf(files), expected));

  it('protects tests and what steers them', () =>
    assertProtected({
      tests: 'tests/Pest.php src/PriceTest.php a.phpt',
      config: `phpunit.xml phpunit.xml.dist phpunit.dist.xml phpstan.neon phpstan.neon.dist phpstan-baseline.neon
        psalm-baseline.xml .php-cs-fixer.dist.php .phpcs.xml.dist pint.json composer.json`,
      source: 'src/Contest.php src/PhpStan.php',
    }));
});
