import assert from 'node:assert/strict';
import { failure, verdictsOn } from './support';

const NARROW = [
  ['a.js', '// eslint-disable-next-line no-var\nvar a;'],
  ['a.js', 'var a; // eslint-disable-line @stylistic/semi -- for old browsers, and others'],
  ['a.js', '/* eslint-disable-next-line no-var */\nvar a;'],
  ['a.ts', '// biome-ignore lint/style/noVar: old browsers\nvar a;'],
  ['a.py', 'import os  # noqa: F401'],
  ['a.py', 'f(x)  # type: ignore[arg-type]'],
  ['a.py', 'f(x)  # pylint: disable=no-member'],
  ['a.go', 'f.Close() //nolint:errcheck // read only'],
  ['a.rs', '#[allow(clippy::too_many_arguments)]\npub fn f() {}'],
  ['A.java', '@SuppressWarnings("unchecked")\nList<T> all = (List<T>) raw;'],
  ['a.rb', 'eval(x) # rubocop:disable Security/Eval'],
  ['a.cpp', 'int a; // NOLINT(cppcoreguidelines-init-variables)'],
];
const BROAD = [
  ['a.js', '/* eslint-disable */'],
  ['a.js', '/* eslint-disable no-var */'],
  ['a.js', '// eslint-disable-next-line\nvar a;'],
  ['a.js', '// eslint-disable-next-line -- no-var\nvar a;'],
  ['a.js', '// eslint-disable-next-line no-var, semi\nvar a'],
  ['a.ts', '// @ts-expect-error TS2345\nf(x);'],
  ['a.ts', '// biome-ignore-all lint/style/noVar: old browsers'],
  ['a.ts', '// biome-ignore lint/style: old browsers\nvar a;'],
  ['a.py', 'import os  # noqa'],
  ['a.py', 'import os  # noqa: F401, E402'],
  ['a.py', 'import os  # noqa: F401  # type: ignore'],
  ['a.py', '# ruff: noqa: F401'],
  ['a.py', '# type: ignore[arg-type]\nf(x)'],
  ['a.py', '# pylint: disable=no-member\nf(x)'],
  ['a.py', 'f(x)  # pylint: disable=all'],
  ['a.go', '//nolint:errcheck\npackage a'],
  ['a.go', 'package a //nolint:errcheck'],
  ['a.go', 'f.Close() //nolint:all'],
  ['a.rs', '#![allow(dead_code)]'],
  ['a.rs', '#[allow(warnings)]\npub fn f() {}'],
  ['a.rs', '#[allow(dead_code)]\npub(crate) mod all {}'],
  ['A.java', '@SuppressWarnings("unchecked")\npublic final class A {}'],
  ['A.kt', '@file:Suppress("UNUSED")'],
  ['a.rb', '# rubocop:disable Security/Eval\neval(x)'],
];

const verdicts = (path: string, after: string, hasReader: boolean, before = '\n') =>
  verdictsOn({ [path]: before }, { [path]: after }, { hasReader, failures: [failure('diagnostic', path)] });

describe('a suppression', () => {
  for (const [path, text] of NARROW) {
    it(`is left to a reader, if there is one: ${JSON.stringify(text)}`, async () => {
      assert.deepEqual(await verdicts(path, `${text}\n`, true), ['note suppression']);
      assert.deepEqual(await verdicts(path, `\ufeff${text}\n`.replaceAll('\n', '\r\n'), true), ['note suppression']);
      assert.deepEqual(await verdicts(path, `${text}\n`, false), ['warning suppression']);
    });
  }

  for (const [path, text] of BROAD) {
    it(`is refused with a reader too: ${JSON.stringify(text)}`, async () =>
      assert.deepEqual(await verdicts(path, `${text}\n`, true), ['warning suppression']));
  }

  it('silences nothing in Python where only tests run, even if they do not load', async () => {
    const options = { failures: [failure('load', 'a.py')] };
    assert.deepEqual(await verdictsOn({ 'a.py': '\n' }, { 'a.py': 'f(x)  # noqa\n' }, options), []);
    assert.deepEqual(await verdictsOn({ 'a.ts': '\n' }, { 'a.ts': '// @ts-ignore\nf(x);\n' }, options), [
      'warning suppression',
    ]);
  });

  it('is new when it moves from a line to the whole file', async () => {
    const comment = '# pylint: disable=no-member';
    for (const hasReader of [true, false])
      assert.deepEqual(await verdicts('a.py', `${comment}\nf(x)\n`, hasReader, `f(x)  ${comment}\n`), [
        'warning suppression',
      ]);
  });
});
