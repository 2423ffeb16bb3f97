import assert from 'node:assert/strict';
import { LANGUAGES } from '../../../src/syntax/languages';
import { Outline } from '../../../src/syntax/outline';
import { withTree } from '../../../src/syntax/parser';
import { loadEveryGrammar } from '../../support/grammars';

/** Its definitions and tests as "kind name first-last", with a `>` for each level. */
function shapeOf(path: string, ...lines: string[]) {
  const outline = new Outline(path, `${lines.join('\n')}\n`, /test|spec/i.test(path));
  const list = (parent?, depth = '') =>
    outline
      .blocks(parent)
      .filter(({ kind }) => kind !== 'statement')
      .flatMap((block) => [
        `${depth}${block.kind} ${block.name ?? '?'} ${block.start}-${block.end}`,
        ...list(block, `${depth}>`),
      ]);
  return list();
}

describe('an outline', () => {
  before(loadEveryGrammar);

  it('follows the syntax, whatever the indentation', () => {
    assert.deepEqual(
      shapeOf('a.ts', 'export class A {', '@log()', 'add(', 'a: number,', ') {', '}', 'b = () => 1;', '}'),
      ['container A 1-8', '>function add 2-6', '>function b 7-8'],
    );
    const cpp = ['#ifndef A', 'namespace n {', 'template <class T>', 'class A {', 'public:', '  int f();', '};'];
    assert.deepEqual(shapeOf('a.h', ...cpp, 'int &', 'A::g()', '{', '}', '}', '#endif'), [
      'container n 1-13',
      '>container A 3-7',
      '>>function f 6-7',
      '>function g 8-13',
    ]);
  });

  it('gives a definition the comment and the decorators above it', () => {
    assert.deepEqual(shapeOf('a.py', 'A = 1', '', '# Why.', '@one(', '    2)', 'def f(): pass'), ['function f 3-6']);
    assert.deepEqual(shapeOf('a.rs', 'use a;', '/// Why.', '#[derive(Debug)]', 'struct A;', 'impl<T> B for A<T> {}'), [
      'container A 2-4',
      'container A 5-5',
    ]);
  });

  const TESTS = {
    'a_test.go': [['package a', 'func TestA(t *T) {', '\tt.Run("b", func(t *T) {', '\t})', '}'], 'TestA 2-5', '>? 3-5'],
    'a_spec.rb': [['RSpec.describe A do', '  let(:a) { 1 }', "  it 'b' do", '  end', 'end'], '? 1-5', '>? 3-5'],
    'PestTest.php': [['<?php', "it('a', function () {", '});'], '? 2-3'],
    'a_test.cc': [['TEST(Area, Wide) {', '  f();', '}', 'TEST_CASE("b") {', '  g();', '}'], 'Wide 1-3', '? 4-6'],
    'ATest.kt': [['@Test', 'fun wide() {', '}'], 'wide 1-3'],
  };
  for (const [path, [lines, ...tests]] of Object.entries(TESTS))
    it(`has the tests of ${path}`, () =>
      assert.deepEqual(
        shapeOf(path, ...lines),
        tests.map((test: string) => test.replace(/^>*/, '$&test ')),
      ));

  it('has the tests that an attribute marks', () => {
    const body = ['  {', '  }', '}'];
    assert.equal(shapeOf('A.cs', 'class A', '{', '  [Fact]', '  public void Wide()', ...body)[1], '>test Wide 3-7');
    assert.equal(
      shapeOf('A.php', '<?php', 'class A {', '  #[Test]', '  function wide()', ...body)[1],
      '>test wide 3-7',
    );
  });

  it('goes by indentation where a brace is missing', () =>
    assert.deepEqual(shapeOf('a.js', 'function f() {', '  if (a) {', '}', 'function g() {', '}'), [
      'function f 1-3',
      'function g 4-5',
    ]));

  it('goes by indentation in a language with no grammar', () =>
    assert.deepEqual(shapeOf('a.swift', 'struct A {', '  func f() -> Int {', '    "}"', '  }', '}'), [
      'container A 1-5',
      '>function f 2-5',
    ]));

  it('goes by indentation in a huge file, and in code that nests deeper than the stack', () => {
    for (const line of [
      `a = "${'\\"'.repeat(1e6)}`,
      'a(b),'.repeat(4e5),
      `a = b${'\n.c()'.repeat(5e4)}`,
      '['.repeat(1e5),
    ])
      assert.equal(shapeOf('a.js', 'function f() {', '}', line)[0], 'function f 1-2');
  });

  it('reads the script of a component', () => {
    const lines = ["<p>It's {{ a }}</p>", '<script lang="ts">', "import b from './b';", 'function f() {}', '</script>'];
    assert.deepEqual(shapeOf('a.vue', ...lines), ['function f 4-5']);
    assert.equal(new Outline('a.vue', lines.join('\n')).mentions[0].target, './b');
  });

  it('tells code from text as the language does', () => {
    const shown = (path: string, text: string) => new Outline(path, text).skeleton.match(/yes|no\b/g);
    assert.deepEqual(
      shown('a.tsx', "<a>It's {yes} at http://a {yes} it's</a>; a / yes / b; /no'/; `no ${yes}`"),
      Array(4).fill('yes'),
    );
    assert.deepEqual(shown('a.rb', 'a = <<~T\n  no #{yes}\nT\n=begin\nno\n=end\nyes # no\n'), ['yes', 'yes']);
    assert.deepEqual(shown('a.cs', 'var a = @"no\\" + yes + $"no {yes}";'), ['yes', 'yes']);
    assert.deepEqual(shown('a.cpp', `auto a = R"x(no")x" + 1'000 + yes + 2'000;`), ['yes']);
    assert.deepEqual(shown('a.rs', "fn f<'a>(yes: &'a str) { /* /* */ no */ }"), ['yes']);
    assert.deepEqual(shown('a.js', `f(yes, 'no', /* no */ "no" { yes`), ['yes', 'yes']);
  });

  it("names only node types that a language's grammars have", () => {
    const missing = LANGUAGES.flatMap(({ name, grammar }) => {
      const dialects = LANGUAGES.filter((other) => other.name === name);
      const known = dialects.flatMap((one) => withTree('<?', one, (root) => [...root.tree.language.types]) ?? []);
      return Object.values(grammar ?? {}).flatMap((types) =>
        Array.isArray(types) ? types.filter((it) => !known.includes(it)) : [],
      );
    });
    assert.deepEqual(missing, []);
  });
});
