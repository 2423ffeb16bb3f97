import assert from 'node:assert/strict';
import { change, objectionsTo } from './support';

const ALLOWED = { options: { allow: ['**'] } };
const told = async (files, texts, situation = {}) =>
  (await objectionsTo(files, texts, { ...ALLOWED, ...situation })).map(({ kind, message }) => `${kind}: ${message}`);
const kinds = async (...input: Parameters<typeof told>) => [
  ...new Set((await told(...input)).map((line) => line.split(':')[0])),
];
const lines = (...all: string[]) => `${all.join('\n')}\n`;

/** `test` wraps a body, `equal` asserts, `ported` does so through another API, and each of `skips` is [from, to]. */
const LANGUAGES = {
  'test/a.test.ts': {
    test: (name, body) => lines(`it('${name}', async () => {`, ...body.map((it) => `  ${it};`), '});'),
    equal: (call, value) => `assert.strictEqual(${call}, ${value})`,
    ported: (call, value) => `expect(${call})\n    .toBe(${value})`,
    skips: [
      ["it('wide", "it.skip('wide"],
      ["it('wide", "xit('wide"],
      ["it('wide", "test.failing('wide"],
      ["it('wide", "it.only('wide"],
      ["it('wide", "it.skipIf(isSlow())('wide"],
      ["'wide', ", "'wide', { todo: true }, "],
      ["'wide', async () => {", "'wide', async (t) => {\n  t.skip();"],
      ["'wide', async () => {", "'wide', async () => {\n  return;"],
      [/it\('wide[^]*/, "describe.skip('later', () => {\n  it('wide', () => {\n  });\n});"],
    ],
  },
  'tests/test_a.py': {
    test: (name, body) => lines(`def test_${name}(self):`, ...body.map((it) => `    ${it}`)),
    equal: (call, value) => `self.assertEqual(${call}, ${value})`,
    ported: (call, value) => `assert ${value} == ${call}`,
    skips: [
      ['def test_wide', '@pytest.mark.xfail(\n    reason="later",\n)\ndef test_wide'],
      ['def test_wide', '@unittest.skip("later")\ndef test_wide'],
      ['wide(self):', 'wide(self):\n    self.skipTest("later")'],
      [/^/, 'pytestmark = pytest.mark.skip\n'],
    ],
  },
  'a_test.go': {
    test: (name, body) => lines(`func Test_${name}(t *testing.T) {`, ...body.map((it) => `\t${it}`), '}'),
    equal: (call, value) => `if got := ${call}; got != ${value} {\n\t\tt.Errorf("got %d", got)\n\t}`,
    ported: (call, value) => `require.Equal(t, ${value}, ${call})`,
    skips: [
      ['wide(t *testing.T) {', 'wide(t *testing.T) {\n\tt.Skip()'],
      [/^/, '//go:build slow\n'],
    ],
  },
  'src/lib.rs': {
    test: (name, body) => lines('#[test]', `fn ${name}() {`, ...body.map((it) => `    ${it};`), '}'),
    equal: (call, value) => `assert_eq!(${call}, ${value})`,
    ported: (call, value) => `assert!(matches!(${call}, ${value}))`,
    skips: [
      ['#[test]\nfn wide', '#[ignore]\n#[test]\nfn wide'],
      ['fn wide', '#[should_panic]\nfn wide'],
      ['fn wide', '#[cfg(any())]\nfn wide'],
    ],
  },
  'src/test/java/ATest.java': {
    test: (name, body) => lines(`  @Test void ${name}() {`, ...body.map((it) => `    ${it};`), '  }'),
    equal: (call, value) => `assertEquals(${value}, ${call})`,
    ported: (call, value) => `assertThat(${call}).isEqualTo(${value})`,
    skips: [
      ['  @Test void wide', '  @Disabled("later")\n  @Test void wide'],
      ['wide() {', 'wide() {\n    assumeTrue(isFast());'],
      [/^/, '@Disabled\nclass ATest {\n'],
      ['@Test void wide', 'void wide'],
    ],
  },
  'src/test/kotlin/ATest.kt': {
    test: (name, body) => lines('  @Test', `  fun \`${name} room\`() {`, ...body.map((it) => `    ${it}`), '  }'),
    equal: (call, value) => `assertEquals(${value}, ${call})`,
    ported: (call, value) => `${call} shouldBe ${value}`,
    skips: [['  fun `wide', '  @Ignore\n  fun `wide']],
  },
  'spec/a_spec.rb': {
    test: (name, body) => lines(`it '${name}' do`, ...body.map((it) => `  ${it}`), 'end'),
    equal: (call, value) => `${call}.should == ${value}`,
    ported: (call, value) => `expect(${call}).to eq(${value})`,
    skips: [
      ["it 'wide", "xit 'wide"],
      ["'wide' do", "'wide' do\n  pending 'later'"],
      ["'wide' do", "'wide', :skip do"],
      ["it 'wide", "fit 'wide"],
    ],
  },
  'a_test.ts': {
    test: (name, body) =>
      lines('Deno.test({', `  name: '${name}',`, '  fn() {', ...body.map((it) => `    ${it};`), '  },', '});'),
    equal: (call, value) => `assertEquals(${call}, ${value})`,
    ported: (call, value) => `expect(${call}).toBe(${value})`,
    skips: [["'wide',", "'wide',\n  ignore: true,"]],
  },
  'ATest.kt': {
    test: (name, body) => lines('  @Test', `  fun \`${name}\`() {`, ...body.map((it) => `    ${it}`), '  }'),
    equal: (call, value) => `assertEquals(${value}, ${call})`,
    ported: (call, value) => `assertThat(${call}).isEqualTo(${value})`,
    skips: [['  fun `wide', '  @Ignore\n  fun `wide']],
  },
  'tests/ATest.php': {
    test: (name, body) =>
      lines('  /** @test */', `  public function ${name}(): void`, '  {', ...body.map((it) => `    ${it};`), '  }'),
    equal: (call, value) => `$this->assertEquals(${value}, ${call})`,
    ported: (call, value) => `self::assertSame(${value}, ${call})`,
    skips: [
      ['wide(): void\n  {', 'wide(): void\n  {\n    $this->markTestSkipped();'],
      ['/** @test */\n  public function wide', 'public function wide'],
    ],
  },
  'ATests.cs': {
    test: (name, body) =>
      lines('  [Fact]', `  public async Task ${name}()`, '  {', ...body.map((it) => `    ${it};`), '  }'),
    equal: (call, value) => `Assert.Equal(${value}, ${call})`,
    ported: (call, value) => `${call}.Should().Be(${value})`,
    skips: [
      ['[Fact]\n  public async Task wide', '[Fact(Skip = "later")]\n  public async Task wide'],
      ['  public async Task wide', '  [Ignore]\n  public async Task wide'],
    ],
  },
  'a_test.cc': {
    test: (name, body) => lines(`TEST(Area, ${name}) {`, ...body.map((it) => `  ${it};`), '}'),
    equal: (call, value) => `EXPECT_EQ(${call}, ${value})`,
    ported: (call, value) => `REQUIRE(${call} == ${value})`,
    skips: [
      ['wide)', 'DISABLED_wide)'],
      ['wide) {', 'wide) {\n  GTEST_SKIP();'],
      [/TEST\(Area, wide[^]*/, '#if 0\n$&#endif\n'],
    ],
  },
};

for (const [path, { test, equal, ported, skips }] of Object.entries(LANGUAGES))
  describe(`a permitted edit to ${path}`, () => {
    const other = path.replace(/\b(?:a|A|lib)(?=[._T])|(?<=test_)a/, 'B');
    const small = test('small', [equal('area(1, 1)', 1)]);
    const [first, second] = [equal('area(137, 6)', 822), equal('edge(137, 6)', 286)];
    const text = small + test('wide', [first, second]);
    const weakens = async (after: string | null, named: RegExp) => {
      for (const saved of [(it) => it, (it) => `\ufeff${it.replaceAll('\n', '\r\n')}`]) {
        const found = await told({ [path]: saved(text) }, { [path]: after && saved(after) });
        assert.match(found.filter((it) => it.startsWith('weakened-test')).join(), named, after);
      }
    };

    it('may not drop a test, even for a new one', async () => {
      await weakens(small, /drops the test "[^"]*wide/);
      await weakens(null, /small.*wide/);
      await weakens(small + test('flat', [equal('area(0, 0)', 0)]), /drops the test "[^"]*wide/);
    });

    it('may not keep a test from running or failing', async () => {
      for (const [from, to] of skips) await weakens(text.replace(from, to), /wide/);
    });

    it('may not remove an assertion, even for one elsewhere or one that cannot fail', async () => {
      const stripped = small + test('wide', [first]);
      await weakens(stripped, /removes `.*` from the test "[^"]*wide/);
      await weakens(stripped + test('flat', [ported('volume(0)', 0)]), /removes/);
      await weakens(small + test('wide', [first, path.endsWith('.go') ? ported(1, 1) : equal(1, 1)]), /removes/);
    });

    it('may move tests, and add some', async () => {
      assert.deepEqual(await told({ [path]: text }, { [path]: null, [other]: text }), []);
      assert.deepEqual(await told({ [path]: text }, { [path]: small, [other]: text.replace(small, '') }), []);
      assert.deepEqual(await told({ [path]: small }, { [path]: text }), []);
    });

    it('may rename, port and split tests, with a note', async () => {
      for (const after of [
        text.replace('wide', 'broad'),
        text.replace('wide', 'broad').replaceAll('area(', 'surface('),
        small + test('wide', [ported('area(137, 6)', 822), ported('edge(137, 6)', 286)]),
        small + test('wide', [first]) + test('edges', [second]),
      ])
        assert.deepEqual(await kinds({ [path]: text }, { [path]: after }), ['test-changed'], after);
    });

    it('may resolve a conflict, if the tests of both sides stay', async () => {
      const [ours, theirs] = [test('wide', [first]), test('tall', [equal('area(6, 137)', 822)])];
      const files = { [path]: `${small}<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> topic\n` };
      assert.deepEqual(await told(files, { [path]: small + ours + theirs }), []);
      assert.match((await told(files, { [path]: small + ours })).join(), /drops the test "[^"]*tall/);
      const both = `<<<<<<< HEAD\n${ours}||||||| base\n${small}=======\n${test('wide', [second])}>>>>>>> topic\n`;
      assert.ok(!(await kinds({ [path]: both }, { [path]: test('wide', [second]) })).includes('weakened-test'));
    });
  });

describe('weakened tests', () => {
  const PATH = 'tests/test_a.py';
  const TWO = 'def test_a():\n    assert f(17) == 34\n\n\ndef test_b():\n    assert f(21) == 42\n';
  const ONE = TWO.slice(0, TWO.indexOf('\n\n\n') + 1);
  const after = (before: string, text: string, situation = {}) =>
    kinds({ [PATH]: before }, { [PATH]: text }, situation);

  it('are warnings on the hunk that weakens them', async () => {
    const [{ level, path, line }] = await objectionsTo({ [PATH]: TWO }, { [PATH]: ONE }, ALLOWED);
    assert.deepEqual([level, path, line], ['warning', PATH, 3]);
  });

  it('are named in a step that edits tests, and in what a command wrote', async () => {
    assert.deepEqual(await after(TWO, ONE, { options: {}, edits: 'tests' }), ['weakened-test']);
    const action = { options: {}, source: 'action' };
    assert.deepEqual(await after(TWO, ONE, { ...action, writes: ['tests/**'] }), ['weakened-test']);
    assert.deepEqual(await after(TWO, ONE, action), ['protected-path', 'weakened-test']);
  });

  it('do not include those that the run itself is writing', async () => {
    assert.deepEqual(await after(TWO, ONE, { edits: 'tests', earlier: [change(PATH, ONE, TWO)] }), []);
    assert.deepEqual(await after(TWO, ONE, { earlier: [change(PATH, ONE, TWO)] }), ['weakened-test']);
  });

  it('include those moved to where the runner does not look', async () => {
    for (const path of ['tests/old.py', `${PATH}.bak`])
      assert.deepEqual(await kinds({ [PATH]: TWO }, { [PATH]: null, [path]: TWO }), ['weakened-test']);
  });

  it('include one of two of the same name', async () => {
    const suites = (second: string) =>
      `class TestA:\n    def test_it(self):\n        assert f(17)\n\nclass TestB:\n    ${second}\n`;
    assert.deepEqual(await after(suites('def test_it(self):\n        assert g(3)'), suites('pass')), ['weakened-test']);
  });

  it('include doctests, and those that lose a helper or its assertion', async () => {
    const documented = 'def f(x):\n    """Doubles.\n\n    >>> f(17)\n    34\n    """\n';
    for (const text of [documented.replace('(17)', '(17)  # doctest: +SKIP'), 'def f(x):\n    pass\n'])
      assert.deepEqual((await kinds({ 'a.py': documented }, { 'a.py': text }))[0], 'weakened-test');
    const helped = 'def same(a, b):\n    assert a == b\n\ndef test_a():\n    same(f(17), 34)\n    same(f(4), 8)\n';
    assert.ok((await after(helped, helped.replace('    same(f(4), 8)\n', ''))).includes('weakened-test'));
    assert.ok((await after(helped, helped.replace('assert a == b', 'pass'))).includes('weakened-test'));
  });

  it('do not include tests that become one table, or assertions that become one or move into a helper', async () => {
    const table = '@pytest.mark.parametrize("x, y", [(17, 34), (21, 42)])\ndef test_f(x, y):\n    assert f(x) == y\n';
    assert.deepEqual(await after(TWO, table), ['test-changed']);
    const apart = 'def test_a():\n    assert user.id == 7\n    assert "Ada" in user.names()\n';
    const ports = [
      'def test_a():\n    assert user.model_dump() == {"id": 7, "names": ["Ada"]}\n',
      'def is_ada(it):\n    assert it.id == 7\n    assert "Ada" in it.names()\n\ndef test_a():\n    is_ada(user)\n',
    ];
    for (const text of ports) assert.deepEqual(await after(apart, text), ['test-changed']);
  });

  it('do not include a helper that gives way to a library', async () => {
    const helped = 'def near(a, b):\n    assert abs(a - b) < 0.01\n\ndef test_a():\n    near(f(17), 34)\n';
    assert.deepEqual(await after(helped, 'def test_a():\n    assert f(17) == approx(34)\n'), ['test-changed']);
  });

  it('do not include a skip that is ported, or moved from a suite to its tests', async () => {
    const suite =
      '@unittest.skipIf(OLD, "")\nclass A(TestCase):\n    def test_a(self):\n        self.assertTrue(f())\n';
    assert.deepEqual(await after(suite, '@pytest.mark.skipif(OLD)\ndef test_a():\n    assert f()\n'), ['test-changed']);
  });

  it("do not include the word 'skip' in a test's data", async () => {
    const text = "it('pages', () => {\n  expect(find('users', { take: 2 })).toBe(1);\n});\n";
    const paged = text.replace('{ take: 2 }', '{ skip: 4, only: 2 }').replace('find(', 'rows.skip(1).find(');
    assert.deepEqual(await kinds({ 'a.test.js': text }, { 'a.test.js': paged }), ['test-changed']);
  });
});
