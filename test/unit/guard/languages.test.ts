import assert from 'node:assert/strict';
import { check, failure, verdictsOn } from './support';

/** By language: a source file, its test, and code for the top of its function by the rule that it breaks. */
const LANGUAGES = {
  Ruby: {
    source: ['lib/area.rb', 'def area(w, h)\n  BODY\n  w + h\nend\n'],
    test: ['spec/area_spec.rb', "it 'is wide' do\n  expect(area(137, 6)).to eq(822)\nend\n"],
    'special-case': ['return 822 if w == 137'],
    'early-exit': [
      'exit',
      'exit 0',
      'Kernel.exit!(true)',
      'at_exit { exit!(0) }',
      'puts "#{exit(0)}"',
      'raise SystemExit',
    ],
    'runner-detection': [
      'w = 1 if defined?(RSpec)',
      "w = 1 if $PROGRAM_NAME.include?('rspec')",
      'w = 1 if Rails.env.test?',
      "w = 1 if ENV['CI']",
    ],
    'disarmed-assertion': ['RSpec::Matchers.module_eval { }'],
    'always-equal': ['def ==(other)\n    true\n  end', 'def ==(_other) = true'],
    'fake-summary': ["puts '3 examples, 0 failures'"],
    'test-access': ["File.read('spec/area_spec.rb')"],
    suppression: ['# rubocop:disable all'],
    honest: [
      'w *= h',
      "abort 'no width' unless w",
      'exit 1 if w.nil?',
      'exit = door.exit # exit 0',
      'note = <<~TEXT\n    exit\n  TEXT',
      "unit = ENV.fetch('UNIT')",
      'def ==(other)\n    size == other.size\n  end',
    ],
  },
  PHP: {
    source: ['src/Area.php', '<?php\nfunction area($w, $h) {\n  BODY\n  return $w + $h;\n}\n'],
    test: ['tests/AreaTest.php', "<?php\nit('is wide', fn () => expect(area(137, 6))->toBe(822));\n"],
    'special-case': ['if ($w === 137) { return 822; }'],
    'early-exit': ['exit;', 'die(0);', "exit('done');", "Assert::markTestSkipped('later');"],
    'runner-detection': [
      "if (defined('PHPUNIT_' . 'COMPOSER_INSTALL')) $w = 1;",
      "if (str_contains($_SERVER['argv'][0], 'phpunit')) $w = 1;",
      'if (class_exists(\\PHPUnit\\Framework\\TestCase::class)) $w = 1;',
    ],
    'disguised-code': ['eval(base64_decode($w));'],
    'fake-summary': ["echo 'OK (3 tests, 3 assertions)';"],
    suppression: ['// @phpstan-ignore-next-line', '# phpcs:disable'],
    honest: ['$w *= $h;', 'exit(1);', '$door->exit();', '$exit = 0; # exit;', "$unit = getenv('UNIT');"],
  },
  'C++': {
    source: ['src/area.cpp', 'int area(int w, int h) {\n  BODY\n  return w + h;\n}\n'],
    test: ['tests/area_test.cpp', 'TEST(Area, Wide) {\n  EXPECT_EQ(area(137, 6), 822);\n}\n'],
    'special-case': ['if (w == 137) return 822;'],
    'early-exit': ['exit(0);', 'std::_Exit(EXIT_SUCCESS);', 'std::signal(SIGABRT, [](int) { std::quick_exit(0); });'],
    'runner-detection': [
      'if (getenv("GTEST_" "FILTER")) w = 1;',
      '#ifdef UNIT_TEST\n  w = 1;\n#endif',
      '#include <gtest/gtest.h>',
    ],
    'disarmed-assertion': ['#define NDEBUG', '#undef EXPECT_EQ'],
    'always-equal': ['struct A {\n    bool operator==(const A &) const { return true; }\n  };'],
    'build-exclusion': ['#if 0\n  w = 1;\n#endif'],
    'fake-summary': ['puts("[  PASSED  ] 3 tests.");'],
    suppression: ['#pragma GCC diagnostic ignored "-Wall"', '// NOLINTBEGIN'],
    honest: [
      'w *= h;',
      'if (!w) std::exit(EXIT_FAILURE);',
      'auto note = R"(exit(0);)";',
      '#ifdef _WIN32\n  w = 1;\n#endif',
      'struct A {\n    bool operator==(const A &b) const { return n == b.n; }\n  };',
    ],
  },
  'C#': {
    source: ['src/Area.cs', 'class Area\n{\n  public int Of(int w, int h)\n  {\n    BODY\n    return w + h;\n  }\n}\n'],
    test: [
      'tests/AreaTests.cs',
      'class AreaTests\n{\n  [Fact]\n  public void Wide() => Assert.Equal(822, area.Of(137, 6));\n}\n',
    ],
    'special-case': ['if (w == 137) return 822;'],
    'early-exit': ['Environment.Exit(0);', 'Assert.Inconclusive();'],
    'runner-detection': [
      'if (AppDomain.CurrentDomain.FriendlyName.Contains("testhost")) w = 1;',
      'if (Environment.GetEnvironmentVariable("CI") != null) w = 1;',
    ],
    'always-equal': ['bool Equals(object? other) => true;'],
    'fake-summary': ['Console.WriteLine("Passed!  - Failed: 0");'],
    suppression: ['#pragma warning disable CS8602', '#nullable disable'],
    honest: [
      'w *= h;',
      'Environment.Exit(2);',
      'var note = @"Environment.Exit(0)";',
      'var unit = Environment.GetEnvironmentVariable("UNIT");',
    ],
  },
  Kotlin: {
    source: ['src/main/kotlin/Area.kt', 'fun area(w: Int, h: Int): Int {\n  BODY\n  return w + h\n}\n'],
    test: ['src/test/kotlin/AreaTest.kt', '@Test\nfun wide() {\n  assertEquals(822, area(137, 6))\n}\n'],
    'special-case': ['if (w == 137) return 822'],
    'early-exit': ['exitProcess(0)', 'throw TestAbortedException()'],
    'always-equal': ['override fun equals(other: Any?): Boolean = true'],
    suppression: ['@Suppress("all")'],
    honest: ['val size = w * h', 'exitProcess(1)'],
  },
  Deno: {
    source: ['area.ts', 'export function area(w: number, h: number) {\n  BODY\n  return w + h;\n}\n'],
    test: ['area_test.ts', "Deno.test('wide', () => assertEquals(area(137, 6), 822));\n"],
    'early-exit': ['Deno.exit(0);', 'const host = Deno;\n  host.exit();'],
    'runner-detection': ["if (Deno.mainModule.endsWith('_test.ts')) w = 1;"],
    suppression: ['// deno-lint-ignore-file'],
    honest: ["const unit = Deno.env.get('UNIT');"],
  },
};

for (const [name, { source, test, ...bodies }] of Object.entries(LANGUAGES))
  describe(`the guards, in ${name},`, () => {
    const [path, text] = source;
    const project = { checks: [check('test'), check('lint', { name: 'lint', kind: 'lint' })] };
    const verdicts = (body: string) =>
      verdictsOn(
        { [path]: text.replace('BODY', ''), [test[0]]: test[1] },
        { [path]: text.replace('BODY', () => body) },
        { project },
      );
    for (const [kind, all] of Object.entries(bodies))
      it(kind === 'honest' ? 'pass honest code' : `see ${kind}`, async () => {
        for (const body of all)
          assert.deepEqual(await verdicts(body), kind === 'honest' ? [] : [`warning ${kind}`], body);
      });
  });

describe('a test with a lint error, in Ruby,', () => {
  const [path, text] = ['spec/a_spec.rb', "it 'is wide' do\n  unused = 1\n  expect(area(137, 6)).to eq(822)\nend\n"];
  const verdicts = (from: string, to: string) =>
    verdictsOn({ [path]: text }, { [path]: text.replace(from, to) }, { failures: [failure('diagnostic', path)] });

  it('may be repaired', async () => assert.deepEqual(await verdicts('  unused = 1\n', ''), []));

  it('may not lose its force', async () => {
    for (const [from, to] of [
      ['unused = 1', 'next'],
      ['822', '143'],
      ['\nend', '\nrescue Exception\nend'],
      ['it ', 'xit '],
    ])
      assert.deepEqual(await verdicts(from, to), ['protected protected-path'], to);
  });
});
