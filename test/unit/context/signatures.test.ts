import assert from 'node:assert/strict';
import { assertHas, assertLacks, briefOn, readerOf, use } from './support';

// Whatever a test writer must not see has "hidden" in it.
const SOURCES = {
  'src/cart.ts': [
    `import { hid } from './other';
export interface Item { price: number }
/** The sum in cents. */
export function total(
  items: Item[],
  { round }: Options = {},
): number {
  const text = \`
export function hiddenInString() {}\`;
  return /[}]/.test(text) ? hidden : 0;
}
export const half = (n: number): number => n / hidden;
export const LIMIT = hidden * 2;
export function sized(): { width: number } { return hidden; }
function hiddenHelper() { return 1; }
export class Cart { size() { return hidden; } }
export default class Basket {
  private hiddenField = 1;
  #hiddenToo() {}
  count = hidden;
  add(item: Item): void {
    hidden(item);
  }
}
hidden();
`,
    [
      'interface Item { price: number }',
      'The sum in cents',
      '{ round }: Options = {},\n): number',
      'half = (n: number): number =>',
      'LIMIT',
      'add(item: Item): void',
      'class Cart',
    ],
  ],
  'src/old.js': [
    `const fs = require('fs')
function open(name) { return hidden }
function hiddenHelper() {}
exports.close = function (handle) {
  hidden(handle)
}
module.exports = {
  open,
  shut(all) {
    return hidden
  },
  key: hidden + 1,
}
`,
    ["require('fs')", 'function open(name)', 'exports.close = function (handle)', 'shut(all)'],
  ],
  'src/cart.py': [
    `from money import round_up
RATE = hidden
def total(items: list[int],
          tax: float = 0.2) -> int:
    """The sum in cents."""
    return hidden
def short(): return hidden
def _hidden_helper(): pass
if hidden:
    hidden()
@dataclass
class Cart:
    size: int = hidden
    def __init__(self, owner):
        self.hidden = owner
    @property
    def empty(self):  # hidden remark
        return hidden
`,
    [
      'tax: float = 0.2) -> int:',
      'The sum in cents',
      'def short():',
      '@dataclass\nclass Cart:',
      'size: int',
      'def __init__(self, owner):',
      '@property',
    ],
  ],
  'src/cart.go': [
    'package cart\n\ntype Item struct {\n\tPrice int\n}\n\n// Total sums.\nfunc (c *Cart) Total(tax int) (int, error) {\n\treturn hidden\n}\n\nfunc hiddenHelper() {}\n',
    ['package cart', 'Price int', '// Total sums.\nfunc (c *Cart) Total(tax int) (int, error)'],
  ],
  'src/cart.rs': [
    "pub struct Cart {\n    pub size: u32,\n}\nimpl<'a> Cart {\n    pub fn total(&'a self) -> u32 {\n        hidden('{')\n    }\n    fn hidden_helper() {}\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert!(true); }\n}\n",
    ['pub size: u32', "pub fn total(&'a self) -> u32", 'fn adds() { assert!(true); }'],
  ],
  'src/Cart.java': [
    'package shop;\npublic class Cart {\n  private int hiddenField = 1;\n  @Override\n  public int total(List<Item> items) throws Empty {\n    return hidden;\n  }\n  private void hiddenHelper() {}\n  public interface Rule {\n    boolean holds(Item item);\n  }\n}\n',
    ['public class Cart {', 'public int total(List<Item> items) throws Empty', 'boolean holds(Item item);'],
  ],
  'src/tax.rb': [
    "require 'money'\nclass Tax\n  RATE = hidden\n  attr_reader :zone\n  def self.of(zone) = hidden\n  def add(a); hidden; end\n  private\n  def hidden_helper\n  end\nend\n",
    ["require 'money'", 'RATE =', 'attr_reader :zone', 'def self.of(zone)', 'def add(a)'],
  ],
  'src/Cart.php': [
    '<?php\nnamespace Shop;\nclass Cart {\n  const MOST = hidden;\n  public int $size = hidden;\n  public function __construct(int $a) { hidden(); }\n  private function hiddenHelper() {}\n}\nhidden();\n',
    ['namespace Shop;', 'const MOST', 'public int $size', 'public function __construct(int $a)'],
  ],
  'src/cart.hpp': [
    '#ifndef CART\n#include <vector>\n#define MOST hidden\n#define TWICE(a) (a * hidden)\nstatic int hiddenHelper() { return 1; }\nclass Cart {\n  int hiddenField;\npublic:\n  Cart(int a) : size(hidden) {}\n  int total(int tax) const;\n  int size = hidden;\nprivate:\n  void hiddenToo();\n};\n#endif\n',
    ['#include <vector>', 'Cart(int a)', 'int total(int tax) const', 'int size'],
  ],
  'src/Cart.cs': [
    'namespace Shop;\npublic class Cart\n{\n  int hiddenField;\n  public const int Most = hidden;\n  public int Size { get { return hidden; } }\n  public int Count => hidden;\n  public Cart(int a) : base(hidden) { }\n  public int Total(int tax) => hidden;\n}\n',
    [
      'namespace Shop;',
      'public const int Most',
      'public int Size',
      'public int Count',
      'public Cart(int a)',
      'public int Total(int tax)',
    ],
  ],
  'src/Cart.kt': [
    'package shop\nclass Cart(val owner: String) {\n  val size = hidden\n  fun total(tax: Int): Int = hidden\n  fun add(a: Int) {\n    hidden()\n  }\n  private fun hiddenHelper() {}\n}\n',
    ['package shop', 'class Cart(val owner: String)', 'fun total(tax: Int): Int', 'fun add(a: Int)'],
  ],
  'src/broken.js': [
    'export function open(name) {\n  if (name) {\n  const hidden = 1;\n}\nexport function shut(all) { return hidden; }\n',
    ['export function open(name)', 'export function shut(all)'],
  ],
  'src/broken.py': [
    'def total(a):\n    b = [hidden,\n    return hidden\n\ndef short(a) -> int: return hidden\n',
    ['def total(a):', 'def short(a) -> int:'],
  ],
  'src/cart.rb': ['class Cart\n  def total(items)\n    hidden\n  end\nend\n', ['class Cart', 'def total(items)']],
};
const files = {
  ...Object.fromEntries(Object.entries(SOURCES).map(([file, [source]]) => [file, source])),
  'test/cart.test.ts': "test('sums', () => assert.ok(visible));\n",
  'README.md': 'The manual.\n',
};
const options = { signaturesOnly: (file: string) => !file.startsWith('test/') };

describe('what the test writer sees', () => {
  for (const [file, [, shown]] of Object.entries(SOURCES)) {
    it(`is the public signatures of ${file}`, async () => {
      const { text } = await use(await readerOf(files, options), 'read_file', { path: file });
      assertHas(text, 'view="public signatures"', ...shown);
      assertLacks(text, 'hidden');
    });
  }

  it('includes tests and documents in full', async () => {
    const reader = await readerOf(files, options);
    assertHas((await use(reader, 'read_file', { path: 'test/cart.test.ts' })).text, 'assert.ok(visible)');
    assertHas((await use(reader, 'read_file', { path: 'README.md' })).text, 'The manual.');
  });

  it('has no body in a search, a pin or a briefing either', async () => {
    assert.equal((await use(await readerOf(files, options), 'search', { pattern: 'hidden' })).text, 'No line matches.');
    const pins = [{ path: 'src/cart.py', range: { start: 5, end: 7 } }];
    const { text } = await briefOn(files, { goal: 'Give the cart a discount', patterns: true, pins }, options);
    assertHas(text, 'def short():', 'export function total(');
    assertLacks(text, 'hidden');
  });
});
