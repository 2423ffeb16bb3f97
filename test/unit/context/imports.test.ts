import assert from 'node:assert/strict';
import { Tree } from '../../../src/context/imports/tree';
import { importsOf } from '../../../src/context/imports/imports-of';
import { readerOf } from './support';

/** `others` are empty files; the first of `files` is the importer. */
async function assertImports(files: Record<string, string>, expected: string[], others: string[] = []) {
  const reader = await readerOf({
    ...Object.fromEntries([...expected, ...others].map((file) => [file, ''])),
    ...files,
  });
  const found = await importsOf(await reader.read(Object.keys(files)[0]), new Tree(await reader.listing(), reader));
  assert.deepEqual(found.map(({ path }) => path).sort(), expected.toSorted());
  return Object.fromEntries(found.map(({ path, names }) => [path, names]));
}

describe('imports', () => {
  it('JavaScript and TypeScript: relative paths, index files and built copies', async () => {
    const source = `import fs from 'node:fs';
import { a, b as c } from '../src/a.js';
import type T from "../src/types";
import '../src/setup';
export * from '../src/folder';
const { d } = require('../src/[id] (größe)/購入.js');
const e = await import('../dist/e.js');
const whole = require('../');`;
    const names = await assertImports(
      { 'test/x.test.ts': source, 'package.json': '{ "main": "lib/main.js" }' },
      [
        'src/a.ts',
        'src/types.ts',
        'src/setup.mjs',
        'src/folder/index.tsx',
        'src/[id] (größe)/購入.js',
        'src/e.ts',
        'lib/main.js',
      ],
      ['dist/e.js'],
    );
    assert.deepEqual([names['src/a.ts'], names['lib/main.js']], [['a', 'b', 'c'], ['whole']]);
  });

  it('tsconfig paths through extends, subpath imports and workspace packages', () =>
    assertImports(
      {
        'apps/web/x.test.ts': `import a from '$lib/a'; import b from '#b'; import c from '@shop/money'; import d from '@shop/money/tax'; import v from 'vitest';`,
        'apps/web/tsconfig.json': '\uFEFF{ "extends": "../../config/base", /* shared */ }',
        'config/base.json': '{ "compilerOptions": { "baseUrl": "..", "paths": { "$lib/*": ["shared/*"] } } }',
        'apps/web/package.json': '{ "imports": { "#b": "./src/b.js" }, "dependencies": { "@shop/money": "*" } }',
        'packages/m/package.json':
          '{ "name": "@shop/money", "exports": { ".": { "import": "./dist/index.mjs" }, "./*": "./dist/*.js" } }',
      },
      ['shared/a.ts', 'apps/web/src/b.ts', 'packages/m/src/index.ts', 'packages/m/src/tax.ts'],
    ));

  it('Python: src layouts, submodules, patched names and conftest files', () =>
    assertImports(
      {
        'tests/test_x.py': `import os, shop.cart as cart\nfrom shop import (\n    tax,  # a module\n    total,\n)\nfrom .helpers import make\nimport money\npatch("shop.clock.now")\n"""\nimport unused\n"""\n`,
      },
      [
        'src/shop/cart.py',
        'src/shop/tax.py',
        'src/shop/__init__.py',
        'src/shop/clock.py',
        'tests/helpers.py',
        'conftest.py',
        'libs/m/money/__init__.py',
      ],
      ['unused.py'],
    ));

  it("Python: a package's own json.py is not the standard library's", () =>
    assertImports(
      { 'shop/api/x.py': 'import json\nfrom .. import tax\n' },
      ['shop/tax.py'],
      ['shop/__init__.py', 'shop/api/__init__.py', 'shop/api/json.py'],
    ));

  it('Go: its own package and those of the modules in the repository', () =>
    assertImports(
      {
        'api/cart/cart_test.go':
          'package cart\n\nimport (\n\t"testing"\n\tm "example.com/money/round"\n\t"example.com/api/tax"\n)\n',
        'api/go.mod': 'module example.com/api\n',
        'libs/money/go.mod': 'module example.com/money\n',
      },
      ['api/cart/cart.go', 'api/tax/tax.go', 'libs/money/round/round.go'],
      ['api/tax/tax_test.go', 'api/cart/deep/deep.go'],
    ));

  it('Go: of a package, only the files that declare what is used', () =>
    assertImports(
      {
        'cart_test.go': 'package shop\n\nfunc TestIt(t *T) { _ = check(Item{}, Total(most, rate).Round()) }\n',
        'sums.go': 'package shop\n\nfunc Total[N any](a, b N) Money {}\n',
        'limits.go': 'package shop\n\nconst (\n\tleast = 1\n\n\tmiddle, most = 2, 3\n)\n',
        'rates.go': 'package shop\n\nvar rate = 7\n',
        'money.go': 'package shop\n\nfunc (m Money) Round() Money {}\n',
        'print.go': 'package shop\n\nfunc (i *Item) String() string {}\n',
        'register.go': 'package shop\n\nfunc init() {}\n',
        'caller.go': 'package shop\n\nvar _ = Total\nvar (\n\tx = rate\n)\n\nfunc Ship() {\n\tTotal(1, 2)\n}\n',
      },
      ['cart.go', 'sums.go', 'limits.go', 'rates.go', 'money.go', 'print.go', 'register.go'],
    ));

  it('Rust: modules, use trees and crates of the workspace', async () => {
    const manifests = {
      'shop/Cargo.toml': '[package]\nname = "my-shop"\n',
      'money/Cargo.toml': '[package]\nversion = "1.0.0"\nname = "money"\n',
    };
    await assertImports(
      {
        'shop/tests/cart.rs':
          'mod common;\nuse my_shop::{cart::{total, Item}, open};\nuse std::fmt;\nfn f() { money::round::up(1); }\n',
        ...manifests,
      },
      ['shop/tests/common/mod.rs', 'shop/src/cart/mod.rs', 'shop/src/lib.rs', 'money/src/round.rs'],
    );
    await assertImports(
      { 'shop/src/cart/line.rs': 'mod part;\nuse super::tax::rate;\nuse crate::stock::*;\n', ...manifests },
      ['shop/src/cart/line/part.rs', 'shop/src/cart/tax.rs', 'shop/src/stock.rs'],
    );
  });

  it('Java: imported classes, and those of its own package that it names', () =>
    assertImports(
      {
        'src/test/java/shop/CartTest.java':
          'package shop;\nimport static shop.tax.Rates.vat;\nimport shop.stock.*;\nclass CartTest { Cart cart = new Cart(new Shelf()); }\n',
      },
      ['src/main/java/shop/Cart.java', 'src/main/java/shop/tax/Rates.java', 'src/main/java/shop/stock/Shelf.java'],
      ['src/main/java/shop/Unnamed.java', 'src/main/java/other/Cart.java'],
    ));

  it('Kotlin: the same, in folders that need not follow the packages', () =>
    assertImports(
      {
        'src/test/kotlin/CartTest.kt':
          'package shop\nimport shop.tax.Rates\nclass CartTest { val cart = Cart(Rates.VAT) }\n',
      },
      ['src/main/kotlin/Cart.kt', 'src/main/java/shop/tax/Rates.java'],
      ['src/main/kotlin/other/Rates.kt'],
    ));

  it('Ruby: what is required, and what an autoloader would find', () =>
    assertImports(
      {
        'spec/shop/cart_spec.rb':
          "require 'spec_helper'\nrequire 'json'\nrequire 'shop/money'\nrequire_relative '../support/make'\n# Unused\nRSpec.describe Shop::HTTPCart do\n  it { TaxRate }\nend\n",
      },
      [
        'spec/spec_helper.rb',
        'lib/shop/money.rb',
        'spec/support/make.rb',
        'lib/shop/http_cart.rb',
        'app/models/tax_rate.rb',
      ],
      ['lib/http_cart.rb', 'lib/unused.rb'],
    ));

  it('PHP: classes by their namespaces, and included files', () =>
    assertImports(
      {
        'tests/CartTest.php':
          "<?php\nnamespace Shop\\Orders;\nuse Shop\\Tax\\{Rate, Zone as Area};\nrequire_once __DIR__ . '/../boot.php';\nnew Cart(new Rate(), new Area());\n",
      },
      ['src/Orders/Cart.php', 'src/Tax/Rate.php', 'src/Tax/Zone.php', 'boot.php'],
      ['src/Cart.php', 'src/Orders/Rate.php'],
    ));

  it('C and C++: headers by the ends of their paths, each with its source file', () =>
    assertImports(
      {
        'tests/cart_test.cpp':
          '#include <vector>\n#include <shop/cart.h>\n#include "make.hpp"\n// #include "unused.h"\n',
      },
      ['include/shop/cart.h', 'src/shop/cart.cc', 'tests/make.hpp'],
      ['include/other/cart.h', 'src/other/cart.cc', 'unused.h'],
    ));

  it('C#: the files that are called after the classes that it names', () =>
    assertImports(
      {
        'tests/CartTests.cs':
          'using Shop.Orders;\nnamespace Shop.Tests;\nclass CartTests { Cart cart; IClock clock; }\n',
      },
      ['src/Shop.Orders/Cart.cs', 'src/IClock.cs', 'src/Clock.cs'],
      ['src/Legacy/Cart.cs'],
    ));
});
