import assert from 'node:assert/strict';
import { counts, idsOf, placeOf, replay } from '../checks/support';
import { checksOf, focused, listed } from './support';

const FILE = 'tests/price_test.ts';
const config = (fields) => ({ 'deno.jsonc': `// Settings\n${JSON.stringify(fields)}` });

describe('Deno', () => {
  describe('from recordings of the real tool', () => {
    for (const name of ['deno.test', 'deno.parallel']) {
      it(`reads ${name}`, async () => {
        const result = await replay(name);
        assert.deepEqual(result.tests, counts(3, 4, 1));
        assert.deepEqual(listed(result), [
          `test ${FILE}::doubles five at ${FILE}:5`,
          `test ${FILE}::steps > of more > three at ${FILE}:10`,
        ]);
        assert.equal(result.failures[0].message, 'Error: 7 is not 10');
        assert.equal(placeOf(result.failures[0].frames[0]), 'price.ts:3');
        assert.equal(focused(result, 'deno test {tests}'), `deno test ${FILE}`);
      });
    }

    it('names the tests and steps that pass, and takes no output for one', async () => {
      const { cases } = await replay('deno.test');
      assert.deepEqual(idsOf(cases.filter(({ status }) => status === 'passed')), [
        'tests/good_test.ts::doubles two',
        `${FILE}::doubles two`,
        `${FILE}::steps > of two`,
      ]);
    });

    const expected = {
      'deno.thrown': ['test', 'load thrown/a_test.ts:1 undefined'],
      'deno.syntax': ['test', 'load syntax/a_test.ts:1 undefined'],
      'deno.absent': ['test', 'load absent/a_test.ts:1 TS2307'],
      'deno.typed': ['test', 'load typed/a_test.ts:1 TS2322', 'load typed/a_test.ts:2 TS2339'],
      'deno.check': ['typecheck', 'diagnostic typed/a_test.ts:1 TS2322', 'diagnostic typed/a_test.ts:2 TS2339'],
      'deno.lint': ['lint', 'diagnostic typed/a_test.ts:1 no-var'],
      'deno.fmt': ['lint', 'diagnostic typed/a_test.ts:undefined format'],
    };
    for (const [name, [kind, ...places]] of Object.entries(expected)) {
      it(`reads ${name}`, async () => {
        const { failures } = await replay(name, { kind });
        assert.deepEqual(
          failures.map((it) => `${it.kind} ${placeOf(it)} ${it.rule}`),
          places,
        );
      });
    }
  });

  const cases = {
    'tests with no task, and grants them nothing': [{ ...config({}), [FILE]: '' }, ['deno test | deno test {tests}']],
    'a task, and the tools that are configured': [
      config({ tasks: { test: 'deno test -A --parallel' }, lint: {}, fmt: {} }),
      ['deno task test | deno task test {tests}', 'deno lint | deno lint --fix', 'deno fmt --check | deno fmt'],
    ],
    'a workspace once, and a project outside it apart': [
      {
        ...config({ workspace: ['./packages/*'], tasks: { test: 'deno test packages' } }),
        'packages/a/deno.json': '{}',
        'packages/a/a_test.ts': '',
        'site/deno.json': '{}',
        'site/a_test.ts': '',
      },
      ['deno task test | deno test {tests}', 'deno test | deno test {tests}'],
    ],
    'a task that would watch': [
      config({ tasks: { test: 'deno test --watch -R' } }),
      ['deno test -R | deno test -R {tests}'],
    ],
    'one task for several tools, in a form that rewrites nothing': [
      config({ tasks: { check: { command: 'deno lint', dependencies: ['tidy'] }, tidy: 'deno fmt' } }),
      ['deno fmt --check && deno lint | deno fmt && deno lint --fix'],
    ],
    'the linter once, where a task of checks has it': [
      config({ lint: {}, tasks: { 'check:lint': 'deno lint && deno fmt --check' } }),
      ['deno task check:lint | deno lint --fix && deno fmt'],
    ],
    'no task that does more than check': [
      config({ tasks: { test: 'deno test', check: 'deno check mod.ts && deno publish' } }),
      ['deno task test | deno task test {tests}'],
    ],
  };
  for (const [name, [files, expected]] of Object.entries(cases))
    it(`detects ${name}`, async () => assert.deepEqual(await checksOf(files), expected));
});
