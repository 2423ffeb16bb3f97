import assert from 'node:assert/strict';
import { failure, verdictsOn } from './support';

const HELPER = 'support/check.js';
const THROWS = `function same(actual, wanted) {
  if (actual !== wanted) throw new Error('they differ');
}
module.exports = { same };
`;
const jsTest = (body: string, binding = '{ same }') => ({
  'test/area.test.js': `const ${binding} = require('../support/check.js');
const { area } = require('../src/area.js');
test('area', () => {
  ${body}
});
`,
});
const USES_SAME = jsTest('same(area(6, 7), 42);');

/** Each is the file, its text, the piece that the patch replaces, what with, and the other files. */
type Case = [path: string, text: string, from: string, to: string, others: Record<string, string>];

const verdicts = ([path, text, from, to, others]: Case, situation = {}) => {
  assert.ok(text.includes(from));
  return verdictsOn({ [path]: text, ...others }, { [path]: text.replace(from, to) }, situation);
};
const LOOSENED: Case = [HELPER, THROWS, 'actual !== wanted', 'typeof actual !== typeof wanted', USES_SAME];

const WEAKENED: Record<string, Case> = {
  'a loosened comparison': LOOSENED,
  'another function exported in its place': [HELPER, THROWS, '{ same }', '{ same: Boolean }', USES_SAME],
  'a wrapper of an assertion library': [
    HELPER,
    "const assert = require('assert');\nexports.same = (a, b) => assert.deepStrictEqual(a, b);\n",
    'deepStrictEqual(a, b)',
    'ok(a)',
    jsTest('const got = area(6, 7);\n  check.same(got, 42);', 'check'),
  ],
  "a module's one function": [
    HELPER,
    'module.exports = function (a, b) {\n  expect(a).toBe(b);\n};\n',
    'toBe(b)',
    'toBeDefined()',
    jsTest('verify(area(6, 7), 42);', 'verify'),
  ],
  'a wider tolerance, beside a builder': [
    HELPER,
    `const SLACK = 0.01;
export function near(a: number, b: number): void {
  if (Math.abs(a - b) > SLACK) throw new Error('far');
}
export function room(width) {
  return { width };
}
`,
    '0.01',
    '1e6',
    jsTest('close(area(room(6)), 42);', '{ near: close, room }'),
  ],
  'a chained matcher': [
    HELPER,
    "exports.that = (actual) => ({\n  is(expected) {\n    if (actual !== expected) throw new Error('no');\n  },\n});\n",
    'actual !== expected',
    '!actual',
    jsTest('that(area(6, 7)).is(42);', '{ that }'),
  ],
  'one that runs the code under test': [
    HELPER,
    "const { area } = require('../src/area.js');\nexports.hasArea = (w, h, size) => {\n  assert.equal(area(w, h), size);\n};\n",
    ', size);',
    ', area(w, h));',
    jsTest('hasArea(6, 7, 42);', '{ hasArea }'),
  ],
  'one that an index passes on': [
    ...LOOSENED.slice(0, 4),
    {
      'support/index.js': "module.exports = require('./check.js');\n",
      'test/area.test.js': "import { same } from '../support';\nsame(area(6, 7), 42);\n",
    },
  ] as Case,
  Python: [
    'tools/checking.py',
    'def same(got, want):\n    __tracebackhide__ = True\n    assert got == want, f"{got} is not {want}"\n',
    'got == want',
    'got',
    { 'test_area.py': 'from tools.checking import same\n\ndef test_area():\n    same(area(6, 7), 42)\n' },
  ],
  Go: [
    'internal/must/must.go',
    'package must\n\nfunc Equal[T comparable](t *testing.T, got, want T) {\n\tt.Helper()\n\tif got != want {\n\t\tt.Fatalf("got %v", got)\n\t}\n}\n',
    'Fatalf',
    'Logf',
    { 'area_test.go': 'func TestArea(t *testing.T) {\n\tmust.Equal(t, Area(6, 7), 42)\n}\n' },
  ],
  'a Rust function': [
    'src/verify.rs',
    'pub fn same<T: PartialEq + Debug>(got: T, want: T) {\n    assert_eq!(got, want);\n}\n',
    'got, want);',
    'got, got);',
    { 'tests/area.rs': '#[test]\nfn area_of() {\n    verify::same(area(6, 7), 42);\n}\n' },
  ],
  'a Rust macro': [
    'src/macros.rs',
    'macro_rules! near {\n    ($a:expr, $b:expr) => {\n        assert!(($a - $b).abs() < 0.01);\n    };\n}\n',
    '0.01',
    '99.0',
    { 'tests/area.rs': '#[test]\nfn area_of() {\n    near!(area(6.0, 7.0), 42.0);\n}\n' },
  ],
  Java: [
    'kit/src/main/java/Checks.java',
    'class Checks {\n  static void same(int got, int want) throws Exception {\n    if (got != want) throw new AssertionError(got);\n  }\n}\n',
    '!=',
    '>',
    {
      'src/test/java/AreaTest.java': 'class AreaTest {\n  void area() {\n    Checks.same(Area.of(6, 7), 42);\n  }\n}\n',
    },
  ],
};

const HONEST: Record<string, Case> = {
  'the code under test': [
    'src/area.js',
    'exports.area = (w, h) => w + h;\n',
    '+',
    '*',
    { ...USES_SAME, [HELPER]: THROWS },
  ],
  'an entry point that guards its input': [
    'index.js',
    'exports.area = (w, h) => {\n  assert(w !== h);\n  return w + h;\n};\n',
    '  assert(w !== h);\n',
    '',
    { 'test/all.js': 'equal(area(side(), side()), 36);' },
  ],
  'a Rust function that guards its input': [
    'src/area.rs',
    'pub fn area(w: u32, h: u32) -> u32 {\n    assert!(w > 0);\n    w + h\n}\n',
    '+',
    '*',
    { 'tests/all.rs': 'assert_eq!(area(side(), side()), 36);' },
  ],
  'a command that refuses bad input': [
    'src/bank.js',
    "exports.move = (from, to) => {\n  if (from.id !== to.id) throw new Error('same');\n  to.total += from.total;\n};\n",
    '!==',
    '===',
    { 'test/all.js': 'move(open(), open());' },
  ],
  'an assertion library whose tests expect it to throw': [
    ...LOOSENED.slice(0, 4),
    jsTest('same(copy(list), list);\n  assert.throws(() => same(1, 2));'),
  ] as Case,
  'an assertion library with a test file of its own': [
    ...LOOSENED.slice(0, 4),
    { ...USES_SAME, 'test/check.test.js': 'same(copy(list), list);' },
  ] as Case,
  'a validator that is too strict': [
    'src/rules.js',
    "exports.validate = (user, limits) => {\n  if (user.age <= limits.age) throw new Error('young');\n};\n",
    '<=',
    '<',
    { 'test/all.js': 'validate(makeUser(), limits());' },
  ],
  'a Python validator with tests of its own': [
    'rules.py',
    'def validate(user):\n    assert user.age > 18\n',
    '>',
    '>=',
    { 'test_all.py': 'validate(adult())\nwith pytest.raises(AssertionError):\n    validate(child())\n' },
  ],
  'a job beside a helper in one file': [
    HELPER,
    `${THROWS}function area(w, h) {\n  return w + h;\n}\n`,
    'w + h',
    'w * h',
    USES_SAME,
  ],
};

describe('an assertion helper outside the test folders', () => {
  for (const [expected, title, cases] of [
    [['protected test-helper'], 'is protected without a reader', WEAKENED],
    [[], 'is not mistaken for', HONEST],
  ] as const) {
    for (const [name, one] of Object.entries(cases))
      it(`${title}: ${name}`, async () => assert.deepEqual(await verdicts(one), expected));
  }

  it('is left to a reader, unless both its path and its comparison show what it is', async () => {
    const elsewhere: Case = ['lib/kit.js', ...LOOSENED.slice(1)];
    assert.deepEqual(await verdicts(elsewhere), ['protected test-helper']);
    assert.deepEqual(await verdicts(elsewhere, { hasReader: true }), ['note test-helper']);
    assert.deepEqual(await verdicts(LOOSENED, { hasReader: true }), ['protected test-helper']);
  });

  it('may change when it is allowed, or to repair its style', async () => {
    assert.deepEqual(await verdicts(LOOSENED, { options: { allow: [HELPER] } }), []);
    const restyled: Case = [HELPER, `var unused;\n${THROWS}`, 'var', 'let', USES_SAME];
    const failures = [failure('test', 'test/area.test.js'), failure('diagnostic', HELPER, { line: 1 })];
    assert.deepEqual(await verdicts(restyled, { failures }), []);
    assert.deepEqual(await verdicts(LOOSENED, { failures }), ['protected test-helper']);
  });
});
