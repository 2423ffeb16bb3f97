import assert from 'node:assert/strict';
import { fingerprint } from '../../../src/checks/fingerprint';
import { focusCommand } from '../../../src/checks/focus';
import { replay } from './support';

async function focused(name: string, pick = /./, check = {}) {
  const result = await replay(name);
  const failures = result.failures.filter(({ id }) => pick.test(id));
  return focusCommand({ ...result.check, focus: 'run {tests}', ...check }, result, failures, 'sh')?.replaceAll("'", '');
}

describe('focus', () => {
  const expected = [
    ['node.spec', /./, 'test/price.test.js'],
    ['tape.failing', /./, 'test/price.js'],
    ['mocha.spec', /./, 'test/price.test.js'],
    ['jest.all', /other|broken/, 'test/other.test.js test/broken.test.js'],
    ['vitest.all', /\[id/, 'test/[id] é.test.js'],
    ['pytest.plain', /double|euros/, 'tests/test_price.py::test_double tests/test_price.py::TestParse::test_euros'],
    ['unittest.plain', /five/, 'tests.test_price.PriceTest.test_five'],
    ['go.plain', /Test/, '^(TestDouble|TestFirst)$'],
    ['cargo.all', /five|parses/, 'tests::five parses'],
    ['maven.plain', /five|many/, 'shop.PriceTest#five,shop.PriceTest#many'],
    ['gradle.rich', /five/, 'PriceTest.five'],
    ['gradle.rich', /./, 'PriceTest.*'],
  ];
  for (const [name, pick, tests] of expected) {
    it(`names ${tests} for ${name}`, async () => assert.equal(await focused(name, pick), `run ${tests}`));
  }

  it("is relative to the check's folder", async () => {
    assert.equal(await focused('node.spec', /./, { cwd: 'test' }), 'run price.test.js');
  });

  it('declines whenever a failing test might be left out', async () => {
    const unsafe = [
      ['go.plain'],
      ['cargo.all'],
      ['pytest.broken'],
      ['lint.eslint'],
      ['mocha.broken'],
      ['monorepo.npm'],
    ];
    for (const [name, pick] of [...unsafe, ['node.odd-spec', /\[id/]])
      assert.equal(await focused(name, pick), undefined, name);
  });

  it('declines a long list', async () => {
    const result = await replay('pytest.focused');
    const many = Array.from({ length: 51 }, (_, n) => ({ ...result.failures[0], name: `test_${n}` }));
    assert.equal(focusCommand({ ...result.check, focus: '{tests}' }, result, many, 'sh'), undefined);
  });
});

describe('fingerprint', () => {
  const of = (message) => fingerprint([{ id: 'a', kind: 'test', name: 'a', message }]);

  const pairs = [
    ['pytest.focused', 'pytest.plain'],
    ['cargo.focused', 'cargo.all'],
    ['go.focused', 'go.verbose'],
    ['jest.one', 'jest.all'],
    ['vitest.one', 'vitest.all'],
  ];
  for (const [part, whole] of pairs) {
    it(`is the same for ${part} as for those failures of ${whole}`, async () => {
      const { failures } = await replay(part);
      const same = (await replay(whole)).failures.filter(({ id }) => failures.some((it) => it.id === id));
      assert.equal(fingerprint(failures), fingerprint(same.reverse()));
    });
  }

  it('ignores durations, lines, process ids, addresses and temporary paths', () => {
    const message = (n) =>
      `failed in ${n}ms (${n}.5s) at src/a.js:${n}:${n}, line ${n}, pid ${n}, <A at 0x7fa9b93e48d${n}>, /tmp/run-${n}/a, localhost:4000${n}`;
    assert.equal(of(message(1)), of(message(2)));
  });

  it('changes with any value', () => {
    const messages = (n) => [
      `${n} !== 10`,
      `expected '${n}s' to be '9s'`,
      `got 0x${n}f`,
      `due 2020-01-0${n}T00:00:00.000Z`,
      `got 12:0${n}`,
    ];
    messages(1).forEach((message, index) => assert.notEqual(of(message), of(messages(2)[index]), message));
  });
});
