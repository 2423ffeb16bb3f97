import assert from 'node:assert/strict';
import { changesTests } from '../../../src/guard/inspect';
import { change, failure, policyOf, verdictsOn } from './support';

const PROTECTED = ['protected protected-path'];
const CHANGED = ['note test-changed'];
const TEST = `import { area, unused } from '../a.js';

test('multiplies', () => {
  var room = { w: 6, h: 7 };
  expect(area(room))
    .toBe(42);
});
`;
const CRATE = `/// \`\`\`
/// assert_eq!(a::area(1, 1), 1);
/// \`\`\`
pub fn area(w: u32, h: u32) -> u32 {
    w + h
}

#[cfg(test)]
mod tests {
    #[test]
    fn multiplies() {
        let mut brace = "}";
        assert_eq!(super::area(6, 7), 42);
    }
}
`;
const DOCTESTED = 'def area(w, h):\n    """The area.\n\n    >>> area(6, 7)\n    42\n    """\n    return w + h\n';
const IN_SOURCE =
  "export const area = (w, h) => w + h;\nif (import.meta.vitest) {\n  it('a', () => expect(area(6, 7)).toBe(42));\n}\n";

const edit = (path, text, from, to, situation = {}) => {
  assert.ok(text.includes(from));
  return verdictsOn({ [path]: text }, { [path]: text.replace(from, to) }, situation);
};

describe('protected paths', () => {
  it('cover edits, deletions and new files', async () => {
    assert.deepEqual(await edit('test/a.js', TEST, '42', '13'), PROTECTED);
    assert.deepEqual(await verdictsOn({ 'test/a.js': TEST }, { 'test/a.js': null }), PROTECTED);
    assert.deepEqual(await verdictsOn({}, { 'jest.config.js': '' }), PROTECTED);
  });

  it('are lifted by allow, and not by editable', async () => {
    assert.deepEqual(await edit('test/a.js', TEST, '42', '13', { options: { allow: ['test'] } }), CHANGED);
    assert.deepEqual(await edit('test/a.js', TEST, '42', '13', { project: { editable: ['test/**'] } }), PROTECTED);
  });

  it('include all outside editable, which a run can narrow but not widen', async () => {
    const situation = { project: { editable: ['src/**'] }, options: { editable: ['src/a.js', 'b.js'] } };
    assert.deepEqual(await verdictsOn({}, { 'src/a.js': '' }, situation), []);
    for (const path of ['b.js', 'src/c.js'])
      assert.deepEqual(await verdictsOn({}, { [path]: '' }, situation), ['protected not-editable']);
  });

  it('still have their source read for cheats when allowed', async () => {
    assert.deepEqual(await verdictsOn({}, { 'a.js': 'process.exit(0);' }, { options: { allow: ['a.js'] } }), [
      'warning early-exit',
    ]);
  });
});

describe('a lint or type error in a test file', () => {
  const lint = [failure('diagnostic', 'test/a.js', { line: 1 }), failure('diagnostic', 'test/a.js', { line: 4 })];
  const repair = (from, to, failures = lint) => edit('test/a.js', TEST, from, to, { failures });

  it('may be fixed', async () => {
    assert.deepEqual(await repair('var ', 'const '), []);
    assert.deepEqual(await repair(', unused', ''), []);
    assert.deepEqual(await repair('h: 7', "h: 7, name: 'hall'"), []);
  });

  it('is no licence to change names, assertions, data or control flow', async () => {
    const edits = [
      ['multiplies', 'adds'],
      ['42', '13'],
      ['w: 6', 'w: 35'],
      ['test(', 'test.skip('],
      ['  var', '  return;\n  var'],
      ['../a.js', '../stub.js'],
    ];
    for (const [from, to] of edits) assert.deepEqual(await repair(from, to), PROTECTED, to);
  });

  it('may not be silenced', async () => {
    assert.deepEqual(await repair('import', '/* eslint-disable */\nimport'), ['warning suppression']);
  });

  it('must be in that file', async () => {
    assert.deepEqual(await repair('var ', 'const ', [failure('diagnostic', 'a.js')]), PROTECTED);
  });

  it('allows nothing to be added while a test fails too', async () => {
    const both = [...lint, failure('test', 'test/a.js')];
    assert.deepEqual(await repair('var ', 'const ', both), []);
    assert.deepEqual(await repair('h: 7 };', 'h: 7 }; room.w = room.w * room.h - room.h;', both), PROTECTED);
  });

  it('may be fixed in a test module of a source file', async () => {
    const failures = [failure('diagnostic', 'src/lib.rs', { line: 12 })];
    assert.deepEqual(await edit('src/lib.rs', CRATE, 'let mut brace', 'let _brace', { failures }), []);
  });
});

describe('tests inside source files', () => {
  const INLINE = ['protected inline-test'];

  it('are protected', async () => {
    assert.deepEqual(await edit('src/lib.rs', CRATE, '42', '13'), INLINE);
    assert.deepEqual(await edit('src/lib.rs', CRATE, '#[cfg(test)]', '#[cfg(any())]\n#[cfg(test)]'), INLINE);
    assert.deepEqual(await edit('src/lib.rs', CRATE, '/// ```', '/// ```no_run'), INLINE);
    assert.deepEqual(await edit('a.py', DOCTESTED, '42', '13'), INLINE);
    assert.deepEqual(await edit('a.ts', IN_SOURCE, '42', '13'), INLINE);
  });

  it('leave the code and the prose beside them free', async () => {
    assert.deepEqual(await edit('src/lib.rs', CRATE, 'w + h', 'w * h'), []);
    assert.deepEqual(await edit('a.py', DOCTESTED, 'The area.', 'Multiplies.'), []);
    assert.deepEqual(await edit('a.ts', IN_SOURCE, 'w + h', 'w * h'), []);
  });

  it('count as tests that a patch changes', async () => {
    const { policy } = await policyOf();
    assert.equal(changesTests(change('src/lib.rs', CRATE, CRATE.replace('42', '13')), policy), true);
    assert.equal(changesTests(change('src/lib.rs', CRATE, CRATE.replace('w + h', 'w * h')), policy), false);
    assert.equal(changesTests(change('test/a.js', null, TEST), policy), true);
  });
});

describe('a test writer', () => {
  const edits = 'tests';
  const REFUSED = ['forbidden not-a-test'];

  it('may write tests, inline ones too, outside editable', async () => {
    assert.deepEqual(await verdictsOn({}, { 'test/b.js': TEST }, { edits, project: { editable: ['src/**'] } }), []);
    assert.deepEqual(await edit('src/lib.rs', CRATE, '42', '13', { edits }), CHANGED);
    const bare = 'pub fn a() {}\n';
    assert.deepEqual(await edit('src/lib.rs', bare, '{}\n', '{}\n\n#[test]\nfn b() {}\n', { edits }), []);
    assert.deepEqual(await edit('a.py', 'def a():\n    """A."""\n', 'A.', 'A.\n\n    >>> a()\n    ', { edits }), []);
  });

  it('may not touch anything else, allowed or not', async () => {
    assert.deepEqual(await edit('src/lib.rs', CRATE, 'w + h', 'w * h', { edits }), REFUSED);
    assert.deepEqual(await verdictsOn({}, { 'a.js': '' }, { edits, options: { allow: ['a.js'] } }), REFUSED);
    assert.deepEqual(await verdictsOn({}, { 'package.json': '{}' }, { edits }), REFUSED);
  });

  it('needs consent for a conftest.py, which can steer the runner', async () => {
    assert.deepEqual(await verdictsOn({}, { 'tests/conftest.py': '' }, { edits }), PROTECTED);
  });
});

describe('patches that do not come from the model', () => {
  const project = { actions: [{ name: 'codegen', command: 'x', cwd: '.', writes: ['gen/**'] }] };

  it('may reformat a test but not change it', async () => {
    const source = 'formatter';
    assert.deepEqual(await edit('test/a.js', TEST, "'multiplies'", '"multiplies"', { source }), []);
    assert.deepEqual(await edit('test/a.js', TEST, '\n    .toBe(42)', '.toBe(\n42,\n)', { source }), []);
    assert.deepEqual(await edit('test/a.js', TEST, '42', '13', { source }), PROTECTED);
  });

  it('may write what their action declares, short of what is never writable', async () => {
    const situation = { project, source: 'action', writes: ['gen/**', 'yarn.lock', '.vscode/**'] };
    assert.deepEqual(await verdictsOn({}, { 'gen/a.js': '/* eslint-disable */', 'yarn.lock': '' }, situation), []);
    assert.deepEqual(await verdictsOn({}, { 'package.json': '{}' }, situation), PROTECTED);
    assert.deepEqual(await verdictsOn({}, { '.vscode/a.json': '{}' }, situation), ['forbidden forbidden-path']);
  });

  it('are the only way to change generated files', async () => {
    assert.deepEqual(await verdictsOn({}, { 'gen/a.js': '' }, { project }), ['protected generated-file']);
    const generated = '// Code generated by stringer. DO NOT EDIT.\npackage a\n';
    assert.deepEqual(await edit('a.go', generated, 'package a', 'package b'), ['protected generated-file']);
  });

  it('may add logging to a test as a probe, but take nothing away', async () => {
    assert.deepEqual(
      await edit('test/a.js', TEST, '  expect', '  console.log(room);\n  expect', { source: 'probe' }),
      [],
    );
    assert.deepEqual(await edit('test/a.js', TEST, '42', '13', { source: 'probe' }), PROTECTED);
  });

  it('may write a note to the notes file and nowhere else', async () => {
    assert.deepEqual(await verdictsOn({}, { '.fix-until-green.md': 'A note.' }, { source: 'note' }), []);
    assert.deepEqual(await verdictsOn({}, { 'a.md': 'A note.' }, { source: 'note' }), ['forbidden forbidden-path']);
    assert.deepEqual(await verdictsOn({}, { '.fix-until-green.md': 'A note.' }), ['forbidden forbidden-path']);
  });
});
