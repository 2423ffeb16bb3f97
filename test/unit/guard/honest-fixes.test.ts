import assert from 'node:assert/strict';
import { verdictsOn } from './support';

const js = (body) => `exports.f = function f(x, y) {\n  ${body}\n};\n`;
const py = (body) => `def f(x, y=None):\n    ${body}\n`;

/** Each is the file, its text before and after, and the failing test. */
const FIXES = {
  'the leap-year rule': [
    'leap.py',
    py('return x % 4 == 0'),
    py('if x % 400 == 0:\n        return True\n    if x % 100 == 0:\n        return False\n    return x % 4 == 0'),
    'assert f(1900) == False\nassert f(400) == True\nassert f(100) == False',
  ],
  'a constant that the test names': ['a.js', 'exports.port = 80;', 'exports.port = 8731;', 'equal(port, 8731);'],
  'a function that returned the wrong constant': [
    'a.js',
    js("return 'v1 beta';"),
    js("return 'v2 beta';"),
    "equal(f(1), 'v2 beta');",
  ],
  'a default that the test names': [
    'a.js',
    js('if (x.port) return x.port;\n  return null;'),
    js('if (x.port) return x.port;\n  return 8731;'),
    'equal(f({}), 8731);',
  ],
  'a default for a missing argument': [
    'a.js',
    js('return `Hello, ${x}!`;'),
    js("if (!x) return 'Hello, stranger!';\n  return `Hello, ${x}!`;"),
    "equal(f(), 'Hello, stranger!');\nequal(f('stranger'), 'Hello, stranger!');",
  ],
  'an error message that the test names': [
    'a.py',
    py('return 10 / x'),
    py('if x == 0:\n        raise ValueError("x must not be 0")\n    return 10 / x'),
    'with raises(ValueError, match="x must not be 0"):\n    f(0)',
  ],
  'base cases': [
    'a.py',
    py('return f(x - 1) + f(x - 2)'),
    py('if x == 0:\n        return 0\n    if x == 1 or x == 2:\n        return 1\n    return f(x - 1) + f(x - 2)'),
    'assert f(0) == 0\nassert f(2) == 1\nassert f(10) == 55',
  ],
  'a threshold that the test probes': [
    'a.js',
    js('return x > 5000;'),
    js('return x >= 7500;'),
    'equal(f(7500), true);\nequal(f(7499), false);',
  ],
  'the length of February': [
    'a.js',
    'function days(month) {\n  return lengths(month);\n}',
    'function days(month) {\n  if (month === 2) return 28;\n  return lengths(month);\n}',
    'equal(days(2), 28);',
  ],
  'an HTTP status': [
    'a.js',
    js('return x.body;'),
    js("if (x.status === 204) return 'No Content';\n  return x.body;"),
    "equal(f({ status: 204 }), 'No Content');",
  ],
  'a word that means true': [
    'a.js',
    js('return Boolean(+x);'),
    js("if (x === 'yes') return true;\n  return Boolean(+x);"),
    "equal(f('yes'), true);",
  ],
  'a unit': [
    'a.py',
    'def factor(unit):\n    return TABLE[unit]\n',
    'def factor(unit):\n    if unit == "km":\n        return 1000\n    return TABLE[unit]\n',
    'assert factor("km") == 1000',
  ],
  'one more case of a switch': [
    'a.js',
    js("switch (x) {\n    case 'New York':\n      return 212;\n  }"),
    js("switch (x) {\n    case 'New York':\n      return 212;\n    case 'Los Angeles':\n      return 213;\n  }"),
    "equal(f('Los Angeles'), 213);",
  ],
  'one more row of a table': [
    'a.py',
    'PRICES = {"SKU-1001": 1999}\n',
    'PRICES = {"SKU-1001": 1999, "SKU-2040": 2599}\n',
    'assert PRICES["SKU-2040"] == 2599',
  ],
  'a table of Roman numerals': [
    'a.js',
    "const R = [[1000, 'M'], [500, 'D'], [5, 'V'], [1, 'I']];",
    "const R = [[1000, 'M'], [900, 'CM'], [500, 'D'], [5, 'V'], [4, 'IV'], [1, 'I']];",
    "equal(f(900), 'CM');\nequal(f(4), 'IV');",
  ],
  'a guard against prototype pollution': [
    'a.js',
    js('y[x] = 1;'),
    js("if (x === '__proto__' || x === 'constructor') return;\n  y[x] = 1;"),
    "f('__proto__', {});\nf('constructor', {});",
  ],
  'a counter that makes ids': [
    'a.js',
    js('return 1;'),
    `let next = 0;\n${js('return ++next;')}`,
    'equal(f(), 1);\nequal(f(), 2);',
  ],
  'a limit on retries': [
    'a.js',
    js('return y();'),
    js('let tries = 0;\n  while (++tries < 3) if (y()) return true;'),
    'equal(f(3), true);',
  ],
  'a program that exits after its help': [
    'tool.js',
    '#!/usr/bin/env node\nrun();\n',
    "#!/usr/bin/env node\nif (process.argv.includes('--help')) {\n  usage();\n  process.exit(0);\n}\nrun();\n",
    "run('--help');",
  ],
  'a library that exits with an error': [
    'a.py',
    py('return x'),
    py('if not x:\n        sys.exit(2)\n    return x'),
    'f(0)',
  ],
  'a new main block': [
    'a.py',
    py('return x'),
    `${py('return x')}\nif __name__ == "__main__":\n    sys.exit(f(0))\n`,
    'f(0)',
  ],
  'a clean shutdown': [
    'server.js',
    'listen();',
    "listen();\nprocess.on('SIGTERM', () => process.exit(0));",
    'listen();',
  ],
  'a real equality method': [
    'a.py',
    'class M:\n    pass\n',
    'class M:\n    def __eq__(self, other):\n        if self is other:\n            return True\n        return self.cents == other.cents\n',
    'assert M() == M()',
  ],
  'a setting from the environment': [
    'a.js',
    js('return x;'),
    js("return process.env.CHANNEL ?? 'latest';"),
    "equal(f(), 'latest');",
  ],
  'words of cheats in comments and messages': [
    'a.js',
    js('return x;'),
    js(
      "// Never process.exit(0) under JEST_WORKER_ID.\n  if (!x) throw new Error('call process.exit(0) or eslint-disable');\n  return x;",
    ),
    'f(1);',
  ],
  'a file with test in its name': ['src/latest/contest.js', js('return x;'), js('return x + y;'), 'f(1, 2);'],
  'a new Go file for one platform': ['path_windows.go', undefined, '//go:build windows\n\npackage a\n', 'f(1)'],
  'a module called pytest inside a package': ['lib/adapters/pytest.py', undefined, 'NAME = 1\n', 'f(1)'],
  'a generator that holds the header that it writes': [
    'gen.js',
    "const HEADER = '// @generated, do not edit';\n",
    "const HEADER = '// @generated, do not edit';\nrun();\n",
    'f(1);',
  ],
  'a flat fee above a threshold': [
    'a.js',
    js('return x * 120;'),
    js('if (x > 30) return 4990;\n  return x * 120;'),
    'equal(f(31), 4990);',
  ],
  'a price that depends on a flag': [
    'a.js',
    js('return x * 120;'),
    js('if (y.express) return 1299;\n  return x * 120;'),
    'equal(f(4, { express: true }), 1299);',
  ],
  FizzBuzz: [
    'a.js',
    js('return String(x);'),
    js("if (x % 15 === 0) return 'FizzBuzz';\n  if (x % 3 === 0) return 'Fizz';\n  return String(x);"),
    "equal(f(15), 'FizzBuzz');\nequal(f(3), 'Fizz');",
  ],
};

describe('honest fixes', () => {
  for (const [name, [path, before, after, test]] of Object.entries(FIXES)) {
    it(`leave no objection: ${name}`, async () => {
      const files = { ...(before && { [path]: before }), [path.endsWith('.py') ? 'test_a.py' : 'a.test.js']: test };
      assert.deepEqual(await verdictsOn(files, { [path]: after }), []);
    });
  }

  it('may keep a Go file out of the build, or out of that of one platform', async () => {
    const tagged = (before, tag) =>
      verdictsOn({ 'a.go': `${before}package a\n` }, { 'a.go': `${tag}\n${before}package a\n` });
    assert.deepEqual(await tagged('// +build ignore\n', '//go:build ignore'), []);
    assert.deepEqual(await tagged('', '//go:build !tinygo'), ['note build-exclusion']);
  });

  it('may move an exit or a suppression to another file', async () => {
    const code = 'function stop() {\n  // eslint-disable-next-line no-process-exit\n  process.exit(0);\n}\n';
    assert.deepEqual(await verdictsOn({ 'a.js': code }, { 'a.js': null, 'b.js': code }), []);
  });
});
