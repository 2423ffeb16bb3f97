import assert from 'node:assert/strict';
import { counts, failure, idsOf, placeOf, read, recording, replay } from '../checks/support';

const statusOf = (result, id) => result.cases.find((it) => it.id === id)?.status;

describe('test runners, from recordings of the real tools', () => {
  describe('one JavaScript suite', () => {
    const FILE = 'test/price.test.js';
    const NAMING_ALL = ['node.spec', 'node.tap', 'jest.one', 'mocha.spec'];
    for (const name of [...NAMING_ALL, 'vitest.one', 'vitest.redrawn', 'mocha.dot']) {
      it(`reads the same from ${name}`, async () => {
        const result = await replay(name);
        assert.deepEqual(result.tests, counts(2, 3, 1));
        assert.equal(result.failures.length, 3);
        const five = failure(result, `${FILE}::price > doubles five`);
        assert.equal(placeOf(five), `${FILE}:5`);
        for (const value of [/\b7\b/, /\b10\b/]) assert.match(five.message, value);
        const euros = failure(result, `${FILE}::price > parse (text) > reads euros`);
        assert.deepEqual(euros.frames.map(placeOf), ['src/price.js:3', `${FILE}:9`]);
        assert.match(euros.detail, /cannot parse 3 €/);
        assert.doesNotMatch(euros.detail, /node:internal|node_modules/);
        assert.match(failure(result, `${FILE}::lists prices`).message, /net"?: 5/);
        if (!NAMING_ALL.includes(name)) return;
        assert.equal(statusOf(result, `${FILE}::price > doubles two`), 'passed');
        assert.equal(statusOf(result, `${FILE}::price > parse (text) > reads yen`), 'skipped');
      });
    }
  });

  for (const name of ['node.odd-spec', 'node.odd-tap']) {
    it(`${name}: whole files are not tests, and one that crashes is a load failure`, async () => {
      const result = await replay(name);
      assert.deepEqual(result.tests, counts(1, 5, 1));
      const broken = failure(result, 'odd/broken.test.js');
      assert.deepEqual([broken.kind, broken.message], ['load', 'ReferenceError: missing is not defined']);
      assert.deepEqual(broken.frames.map(placeOf), ['src/broken.js:2', 'odd/broken.test.js:2']);
      assert.deepEqual(failure(result, 'odd/syntax.test.js').frames.map(placeOf), ['odd/syntax.test.js:2']);
      assert.equal(placeOf(failure(result, 'odd/[id] é.test.mjs::lists prices')), 'odd/[id] é.test.mjs:3');
      assert.match(failure(result, 'odd/kinds.test.js::outer # 1 > inner bad').message, /actual: false/);
      assert.match(failure(result, 'odd/kinds.test.js::hooked').message, /no fixture/);
      assert.equal(statusOf(result, 'odd/kinds.test.js::not yet'), 'skipped');
      assert.equal(result.failures.length, 7);
    });
  }

  for (const name of ['node.empty-spec', 'jest.none', 'vitest.none', 'pytest.none']) {
    it(`${name}: counts no tests`, async () => assert.deepEqual((await replay(name)).tests, counts(0, 0, 0)));
  }

  for (const name of ['jest.broken', 'vitest.broken', 'mocha.broken']) {
    it(`${name}: a file that does not load points at the cause`, async () => {
      const [only, ...others] = (await replay(name)).failures;
      assert.deepEqual([only.kind, only.message, others], ['load', 'ReferenceError: missing is not defined', []]);
      assert.equal(placeOf(only.frames[0]), 'src/broken.js:2');
    });
  }

  it('Jest: tells apart tests of one name in two files, and leaves logs out', async () => {
    const [plain, verbose] = [await replay('jest.all'), await replay('jest.verbose')];
    assert.deepEqual(plain.tests, counts(3, 4, 2));
    assert.match(failure(plain, 'test/other.test.js::lists prices').message, /Received: 1/);
    assert.deepEqual(verbose.failures, plain.failures);
    assert.equal(statusOf(verbose, 'test/good.test.js::is fine'), 'passed');
  });

  it("Jest: leaves a project's display name out of the path", async () => {
    const { output, files } = recording('jest.all');
    const labelled = await read(output.replaceAll('FAIL ', ' FAIL   unit tests  '), { files });
    assert.match(labelled.log, /unit tests/);
    assert.deepEqual(labelled.failures, (await replay('jest.all')).failures);
  });

  it('Vitest: reads failures that share an error, and unhandled ones', async () => {
    const result = await replay('vitest.all');
    assert.deepEqual(result.tests, counts(4, 6, 2));
    for (const n of [1, 2]) assert.match(failure(result, `test/same.test.js::case ${n}`).message, /cannot parse x/);
    assert.equal(failure(result, 'test/late.test.js::Unhandled Rejection').message, 'Error: nobody caught me');
    assert.deepEqual(idsOf((await replay('vitest.verbose')).failures), idsOf(result.failures));
  });

  it('Mocha: a hook is not a test, and a failure with no stack still has its file', async () => {
    const result = await replay('mocha.hook');
    assert.deepEqual(result.tests, counts(0, 1, 0));
    assert.deepEqual(
      result.failures.map(({ kind, file }) => `${kind} ${file}`),
      ['test odd/hook.js', 'load odd/hook.js'],
    );
  });

  it('TAP: numbers assertions of one name, and counts nothing after a crash', async () => {
    const result = await replay('tape.failing');
    assert.deepEqual(result.tests, counts(2, 2, 2));
    const second = failure(result, 'test/price.js::doubles > should be strictly equal (2)');
    assert.deepEqual([second.line, second.message], [4, 'operator: equal\nexpected: 10\nactual: 7']);
    const crash = await replay('tape.crash');
    assert.deepEqual([crash.tests, crash.failures[0].message], [null, 'TypeError: cannot parse 3']);
    assert.deepEqual((await replay('mocha.tap')).tests, counts(2, 3, 1));
  });

  it('TAP: a plan that comes first must be met', async () => {
    assert.deepEqual((await read('1..2\nok 1 a\nnot ok 2 b\n# why\n')).tests, counts(1, 1, 0));
    assert.equal((await read('1..2\nok 1 a\n', { exitCode: 0 })).tests, null);
  });

  for (const variant of ['plain', 'verbose', 'quiet', 'native', 'xdist', 'unlisted']) {
    it(`pytest: ${variant}`, async () => {
      const result = await replay(`pytest.${variant}`);
      assert.deepEqual(result.tests, counts(1, 4, 2));
      assert.equal(result.failures.length, 4);
      assert.match(failure(result, 'tests/test_price.py::test_double[five - a b]').message, /assert 7 == 10/);
      assert.equal(placeOf(failure(result, 'tests/test_other.py::test_two')), 'tests/test_other.py:2');
      assert.equal(failure(result, 'tests/test_price.py::test_stock').message, 'RuntimeError: no stock');
      const { frames } = failure(result, 'tests/test_price.py::TestParse::test_euros');
      assert.deepEqual(frames.map(placeOf), ['price.py:6', 'tests/test_price.py:17']);
    });
  }

  it('pytest: deselected tests are skipped, and errors of collection are not tests', async () => {
    assert.deepEqual((await replay('pytest.deselected')).tests, counts(1, 0, 6));
    const broken = await replay('pytest.broken');
    assert.deepEqual(broken.tests, counts(0, 0, 0));
    assert.deepEqual(idsOf(broken.failures), ['odd/test_broken.py', 'odd/test_missing.py']);
    assert.equal(placeOf(failure(await replay('pytest.conftest'), 'setup/conftest.py').frames[0]), 'broken.py:1');
  });

  for (const variant of ['plain', 'verbose', 'django']) {
    it(`unittest: ${variant}`, async () => {
      const result = await replay(`unittest.${variant}`);
      const test = (name) => failure(result, `tests/test_price.py::tests.test_price.PriceTest.${name}`);
      assert.deepEqual(result.tests, counts(1, 3, 2));
      assert.deepEqual([test('test_five').line, test('test_five').message], [11, 'AssertionError: 7 != 10']);
      assert.equal(test('test_many').message, 'AssertionError: 5 != 6\nAssertionError: 6 != 8');
      const loads = result.failures.filter(({ kind }) => kind === 'load').map(({ file }) => file);
      assert.deepEqual(loads, variant === 'django' ? [] : ['tests/test_broken.py']);
    });
  }

  it('Go: gives the same failures with and without -v, and counts only with it', async () => {
    const [plain, verbose] = [await replay('go.plain'), await replay('go.verbose')];
    assert.deepEqual([plain.tests, verbose.tests], [null, counts(3, 4, 1)]);
    for (const result of [plain, verbose]) {
      assert.deepEqual(
        result.failures.map((it) => `${it.kind} ${it.id} ${placeOf(it)}`),
        [
          'test example.com/shop/price::TestDouble/of_five price/price_test.go:9',
          'test example.com/shop/stock::TestDouble stock/stock_test.go:5',
          'test example.com/shop/stock::TestFirst stock/stock_test.go:8',
          'load broken/broken.go::undefined: missing broken/broken.go:3',
        ],
      );
      assert.match(result.failures[0].message, /^got 7,\s+want 10$/);
      assert.equal(placeOf(result.failures[2].frames[0]), 'stock/stock.go:4');
    }
  });

  for (const variant of ['all', 'quiet']) {
    it(`cargo: adds up a workspace's targets (${variant})`, async () => {
      const result = await replay(`cargo.${variant}`);
      assert.deepEqual(result.tests, counts(1, 5, 1));
      assert.deepEqual(idsOf(result.failures), [
        'crates/stock/src/lib.rs::tests::five',
        'crates/unit-price/src/lib.rs::doctest of double',
        'crates/unit-price/src/lib.rs::tests::five',
        'crates/unit-price/src/lib.rs::tests::refuses',
        'crates/unit-price/tests/outside.rs::parses',
      ]);
      const five = failure(result, 'crates/unit-price/src/lib.rs::tests::five');
      assert.deepEqual([five.line, five.message], [17, 'assertion `left == right` failed\n  left: 7\n right: 10']);
    });
  }

  for (const variant of ['plain', 'quiet']) {
    it(`Maven: ${variant}`, async () => {
      const result = await replay(`maven.${variant}`);
      assert.deepEqual(result.tests, counts(3, 3, 1));
      assert.match(failure(result, 'shop.PriceTest::many(int)[2]').message, /expected: <6> but was: <5>/);
      const euros = failure(result, 'shop.PriceTest::euros');
      assert.equal(placeOf(euros), 'src/test/java/shop/PriceTest.java:9');
      assert.equal(placeOf(euros.frames[0]), 'src/main/java/shop/Price.java:7');
    });
  }

  for (const variant of ['rich', 'loud']) {
    it(`Gradle: names failures from its ${variant} console`, async () => {
      const { failures } = await replay(`gradle.${variant}`);
      assert.deepEqual(
        failures.map(({ name }) => name),
        ['five()', 'many(int) > [2] 3', 'euros()'],
      );
      assert.equal(failures[0].file, 'src/test/java/shop/PriceTest.java');
    });
  }

  for (const name of ['maven.broken', 'gradle.broken', 'cargo.broken']) {
    it(`${name}: a compile error is one load failure`, async () => {
      const { failures, tests } = await replay(name);
      assert.deepEqual([tests, failures.map(({ kind }) => kind)], [null, ['load']]);
      assert.match(
        `${placeOf(failures[0])} ${failures[0].message}`,
        /Price\.java:4 [^]*missing|lib\.rs:2 [^]*found `&str`/,
      );
    });
  }

  for (const name of ['maven.passing', 'gradle.passing', 'go.passing', 'unittest.passing']) {
    it(`${name}: has no failures`, async () => assert.deepEqual((await replay(name)).failures, []));
  }

  it('lists tests that failed under exit code 0', async () => {
    assert.equal((await replay('node.spec', { exitCode: 0 })).failures.length, 3);
  });
});
