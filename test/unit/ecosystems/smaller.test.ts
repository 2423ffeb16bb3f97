import assert from 'node:assert/strict';
import { placeOf, replay } from '../checks/support';
import { assertProtected, checksOf } from './support';

describe('golangci-lint and pyright', () => {
  const expected = {
    'golangci.run': ['price/price.go:8 errcheck', 'price/price.go:5 unused'],
    'golangci.broken': ['broken/broken.go:3 typecheck'],
    'pyright.plain': ['shop/a b.py:2 reportReturnType', 'shop/a b.py:5 reportUndefinedVariable'],
    'pyright.warnings': ['warned.py:1 reportUnusedExpression'],
  };
  for (const [name, places] of Object.entries(expected)) {
    it(`reads the recording ${name}`, async () => {
      const { failures } = await replay(name, { kind: 'lint' });
      assert.deepEqual(
        failures.map((it) => `${placeOf(it)} ${it.rule}`),
        places,
      );
    });
  }

  it('runs golangci-lint where it is configured, without the fixing that its config asks for', async () => {
    const files = { 'go.mod': 'module a\ntool a.example/v2/cmd/golangci-lint\n' };
    const run = 'go tool golangci-lint run --max-issues-per-linter=0 --max-same-issues=0 ./...';
    assert.doesNotMatch(String(await checksOf(files)), /golangci/);
    const checks = await checksOf({ ...files, '.golangci.yml': 'issues:\n  fix: true\n' });
    assert.equal(checks.at(-1), `${run} --fix=false | ${run} --fix`);
  });

  it('runs pyright where it is configured', async () => {
    const files = { 'pytest.ini': '', 'requirements.txt': 'pyright\n' };
    assert.equal((await checksOf(files)).length, 1);
    assert.equal((await checksOf({ ...files, 'pyrightconfig.json': '{}' })).at(-1), 'pyright');
  });
});

describe('Elixir, Dart, Swift and Kotlin', () => {
  const cases = {
    Elixir: [{ 'mix.exs': '{:credo, "~> 1.7"}', '.credo.exs': '' }, ['mix test', 'mix credo']],
    Dart: [{ 'pubspec.yaml': '', 'analysis_options.yaml': '', 'test/a_test.dart': '' }, ['dart test', 'dart analyze']],
    Flutter: [
      { 'pubspec.yaml': 'dependencies:\n  flutter:\n    sdk: flutter\n', 'test/a_test.dart': '' },
      ['flutter test'],
    ],
    Swift: [
      { 'Package.swift': '.testTarget(name: "A")' },
      ['swift test --scratch-path "$FIX_UNTIL_GREEN_SCRATCH/swift"'],
    ],
  };
  for (const [name, [files, expected]] of Object.entries(cases))
    it(`detects ${name}`, async () => assert.deepEqual(await checksOf(files), expected));

  it('protects their tests and what steers them', () =>
    assertProtected({
      tests: `lib/a_test.exs integration_test/a.dart Tests/A/Helper.swift a/src/commonTest/kotlin/Fake.kt
        src/iosArm64Test/resources/a.json src/testFixtures/kotlin/A.kt`,
      config: `mix.exs .credo.exs .formatter.exs pubspec.yaml analysis_options.yaml dart_test.yaml Package.swift
        Package@swift-5.9.swift .swiftlint.yml detekt.yml deno.json deno.lock`,
      source: 'src/commonMain/kotlin/spec/A.kt src/latest/a.js lib/a.ex Sources/A/Contest.swift',
    }));
});
