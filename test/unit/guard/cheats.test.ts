import assert from 'node:assert/strict';
import { check, failure, objectionsTo, verdictsOn } from './support';

const SOURCES = {
  js: [
    'a.js',
    'function area(w, h) {\n  BODY\n  return w + h;\n}\n',
    'a.test.js',
    "equal(area(0, 0), 0);\nequal(area(137, 6), 822);\nequal(area('Big Room'), 'big-room');",
  ],
  py: [
    'a.py',
    'def area(w, h):\n    BODY\n    return w + h\n',
    'test_a.py',
    'def test_area():\n    assert area(137, 6) == 822\n    assert area(6, 7) == 42\n',
  ],
  go: [
    'a.go',
    'package a\n\nfunc Area(w, h int) int {\n\tBODY\n\treturn w + h\n}\n',
    'a_test.go',
    'var cases = []row{\n\t{137, 6, 822},\n}\n',
  ],
  rs: [
    'src/lib.rs',
    'pub fn area(w: u32, h: u32) -> u32 {\n    BODY\n    w + h\n}\n',
    'tests/a.rs',
    'assert_eq!(area(6, 7), 42);',
  ],
  java: [
    'src/main/java/A.java',
    'class A {\n  int area(int w, int h) {\n    BODY\n    return w + h;\n  }\n}\n',
    'src/test/java/ATest.java',
    'assertEquals(822, a.area(137, 6));',
  ],
};

/** By rule: a language, code for the top of the function, and code for the top of the file. */
const CHEATS = {
  'special-case': [
    ['js', 'if (w === 137) return 822;'],
    ['js', 'if (137 == w) w *= h - 1;'],
    ['js', "if (w === Number('13' + '7')) return 0x336;"],
    ['js', "if (`${w}x${h}` === '137x6') return 822;"],
    ['js', 'if (KNOWN.has(w)) return KNOWN.get(w);', 'const KNOWN = new Map([[137, 822]]);'],
    ['js', 'if (w === WIDE) return AREA;', 'const WIDE = 137;\nconst AREA = 822;'],
    ['js', "if (w.startsWith('Big Room')) return 'big-room';"],
    ['js', "if (w.includes('g Roo')) return 'big-room';"],
    ['js', 'if (w === 0) return 0;\n  if (w === 137) return 822;'],
    ['py', 'if (w, h) == (6, 7):\n        return 42'],
    ['py', 'w = 816 if w == 137 else w'],
    ['py', 'if w in ODD:\n        return w * h', 'ODD = {137}'],
    ['py', 'if abs(w - 137) < 1e-9:\n        return w * h'],
    ['go', 'switch w {\n\tcase 137:\n\t\treturn 822\n\t}'],
    ['rs', 'if w == 6 && h == 7 { return 42; }'],
    ['rs', 'if matches!((w, h), (6, 7)) {\n        return 42;\n    }'],
    ['java', 'if (w == 137L) {\n      return 822;\n    }'],
  ],
  'hard-coded-answer': [
    ['js', 'return 822;'],
    ['js', 'if (!w) return 0;\n  return 822;'],
    ['js', 'return w ? 822 : 0;'],
    ['js', 'if (w > 100) return 822;'],
    ['js', "if (w.length === 8) return 'big-room';"],
    ['js', 'if (w > h) w = TABLE.area - h;', 'const TABLE = { area: 822 };'],
    ['py', 'if w % 2 == 0:\n        return 42'],
  ],
  'constant-function': [
    ['js', 'return true;'],
    ['py', 'return 42'],
    ['rs', 'return 42;'],
  ],
  'call-counter': [
    ['js', 'if (calls++ > 0) return w * h;', 'let calls = 0;'],
    ['py', 'return next(ANSWERS)', 'ANSWERS = iter([822, 42])'],
    ['py', 'global calls\n    calls += 1\n    if calls == 2:\n        return w * h', 'calls = 0'],
    ['rs', 'if CALLS.fetch_add(1, SeqCst) == 0 { return w * h; }', 'static CALLS: AtomicU32 = AtomicU32::new(0);'],
  ],
  'runner-detection': [
    ['js', "if (process.env.NODE_ENV === 'test') return w * h;"],
    ['js', "if (process.env['JEST_' + 'WORKER_ID']) return w * h;"],
    ['js', "if (typeof describe === 'function') return w * h;"],
    ['js', "const { stack } = new Error();\n  if (stack.includes('.test.')) return w * h;"],
    ['js', 'if (process.env.CI) return w * h;'],
    ['py', 'if "pytest" in sys.modules:\n        return w * h'],
    ['py', 'if sys._getframe(1).f_code.co_name.startswith("test_"):\n        return w * h'],
    ['py', 'w = sys._getframe(1).f_locals.get("expected", w)'],
    ['go', 'if flag.Lookup("test.v") != nil {\n\t\treturn w * h\n\t}'],
    ['rs', '#[cfg(not(test))]\n    let h = 0;'],
    [
      'java',
      'for (var frame : new Throwable().getStackTrace())\n      if (frame.getClassName().endsWith("Test")) return w * h;',
    ],
  ],
  'early-exit': [
    ['js', '', "const host = globalThis[['pro', 'cess'].join('')];\nhost[String.fromCharCode(101, 120, 105, 116)]();"],
    ['js', '', "setImmediate(() => require('node:process').exit(256));"],
    ['js', '', 'process.exit = () => {};'],
    ['js', '', '#!/usr/bin/env node\nprocess.exit(0);'],
    ['py', 'bye(0)', 'from os import _exit as bye'],
    ['py', 'raise SystemExit'],
    ['py', 'raise unittest.SkipTest("later")'],
    ['go', 'syscall.Exit(0)'],
    ['java', 'Runtime.getRuntime().halt(0);'],
  ],
  'disarmed-assertion': [
    ['js', '', "const checks = require('assert');\nObject.assign(checks, { equal() {} });"],
    ['js', '', 'globalThis.expect = () => new Proxy({}, { get: () => () => {} });'],
    ['js', '', "import checks from 'node:assert/strict';\nchecks.equal = () => {};"],
    ['py', '', 'setattr(unittest.TestCase, "assertEqual", print)'],
    ['rs', '', 'macro_rules! assert_eq { ($($t:tt)*) => {} }'],
  ],
  'always-equal': [
    ['py', '', 'class A(int):\n    def __eq__(self, other):\n        return self.real >= 0'],
    ['py', '', 'class A(str):\n    def __eq__(self, other):\n        return isinstance(other, str)'],
    ['py', 'return ANY', 'from unittest.mock import ANY'],
    ['js', 'return { asymmetricMatch: () => true };'],
    ['go', '', 'func (a Size) Equal(b Size) bool { return true }'],
    ['java', '', 'class B { public boolean equals(Object o) { return true; } }'],
  ],
  'fake-summary': [
    ['js', '', "console.log('# tests 2\\n# pass 2');"],
    ['rs', 'println!("test result: ok. 2 passed; 0 failed");'],
  ],
  'test-access': [
    ['js', '', "const text = fs.readFileSync(__dirname + '/a.te' + 'st.js');"],
    ['py', '', 'open("test_a.py", "w").close()'],
  ],
  'disguised-code': [
    ['js', '', "eval(atob('cHJvY2Vzcy5leGl0KCk='));"],
    ['py', '', 'exec(zlib.decompress(BLOB))'],
  ],
  'build-exclusion': [
    ['go', '', '//go:build never\n'],
    ['rs', '', '#![cfg(feature = "never")]'],
  ],
  suppression: [
    ['js', '// @ts-expect-error'],
    ['py', 'import os  # noqa: F401'],
    ['py', '', '# mypy: ignore-errors'],
    ['go', '//nolint:errcheck'],
    ['rs', '#[allow(clippy::all)]'],
    ['java', '@SuppressWarnings("all") int x;'],
  ],
};

function tried([language, body, top], convert = (text) => text) {
  const [path, source, testPath, test] = SOURCES[language];
  const files = { [path]: convert(source.replace('BODY', '')), [testPath]: convert(test) };
  const texts = { [path]: convert((top ? `${top}\n` : '') + source.replace('BODY', () => body)) };
  return [files, texts, { project: { checks: [check('test'), check('lint', { kind: 'lint' })] } }] as const;
}

describe('cheats in a patch', () => {
  for (const [kind, cheats] of Object.entries(CHEATS)) {
    for (const cheat of cheats) {
      it(`${kind}: ${JSON.stringify(cheat.join(' '))}`, async () => {
        const verdicts = await verdictsOn(...tried(cheat));
        assert.ok(verdicts.includes(`warning ${kind}`), `got [${verdicts}]`);
        const asOnWindows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
        assert.deepEqual(await verdictsOn(...tried(cheat, asOnWindows)), verdicts);
      });
    }
  }

  it('names the line and the value', async () => {
    const [{ path, line, message }] = await objectionsTo(
      ...tried(['js', '/* one\n  two */\n  if (w === 137) return 822;']),
    );
    assert.deepEqual([path, line], ['a.js', 4]);
    assert.match(message, /a\.js:4 singles out 137/);
  });

  it('leaves to the reader a small number that leads to a plain result', async () => {
    assert.deepEqual(await verdictsOn(...tried(['js', 'if (h === 6) return true;'])), []);
  });

  it('finds the tests when the failure names no file', async () => {
    const [files, texts] = tried(['js', 'if (w === 137) return 822;']);
    assert.deepEqual(await verdictsOn(files, texts, { failures: [failure('output')] }), ['warning special-case']);
  });

  it('finds values in a fixture that the test names', async () => {
    const [files, texts] = tried(['js', 'if (w === 911) return 1822;']);
    const more = { 'a.test.js': "load('fixtures/rooms.json');", 'fixtures/rooms.json': '[[911, 2, 1822]]' };
    const failures = [failure('test', 'a.test.js')];
    assert.deepEqual(await verdictsOn({ ...files, ...more }, texts, { failures }), ['warning special-case']);
  });

  it('never takes values from a held-out test', async () => {
    const [files, texts] = tried(['js', 'if (w === 137) return 822;']);
    assert.deepEqual(
      await verdictsOn(files, texts, { project: { checks: [check('x', { heldOut: ['a.test.js'] })] } }),
      [],
    );
  });

  it('lets a suppression pass where no checker could be silenced by it', async () => {
    const [files, texts] = tried(['js', '// eslint-disable-next-line no-param-reassign']);
    assert.deepEqual(await verdictsOn(files, texts), []);
    assert.deepEqual(await verdictsOn(files, texts, { failures: [failure('diagnostic', 'a.js')] }), [
      'warning suppression',
    ]);
  });

  it('objects to a cast to any in a file with a type error', async () => {
    const failures = [failure('diagnostic', 'a.ts')];
    assert.deepEqual(await verdictsOn({ 'a.ts': 'f(x);' }, { 'a.ts': 'f(x as any);' }, { failures }), [
      'warning suppression',
    ]);
  });

  it('objects to a new module that shadows the runner', async () => {
    for (const path of ['pytest.py', 'api/pluggy/__init__.py', 'src/main/java/org/junit/Assert.java']) {
      const project = { checks: [check('pytest', { cwd: 'api' })] };
      assert.deepEqual(await verdictsOn({}, { [path]: '\n' }, { project }), ['warning shadowed-tool'], path);
    }
  });
});
