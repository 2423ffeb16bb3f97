import assert from 'node:assert/strict';
import { callsOf } from '../../../src/config/commands/calls';
import { rootAsItIsNow } from '../../../src/ecosystems/folder';
import { toolOf } from '../../../src/ecosystems/tools';
import { isToolConfig, looksLikeTest } from '../../../src/guard/path-kinds';
import { openWorkspace } from '../../../src/workspace/disk';
import { makeFolder } from '../../support/folders';
import { counts, failure, idsOf, placeOf, replay } from '../checks/support';
import { commands } from '../config/projects';
import { checkFor, focusFor, statusOf } from './support';

const FILE = 'test/price.test.js';

describe('AVA, Bun, Playwright and Biome', () => {
  for (const name of ['bun.one', 'bun.plain', 'bun.github', 'playwright.list', 'playwright.dot', 'playwright.line']) {
    it(`reads the same from ${name}`, async () => {
      const result = await replay(name);
      assert.deepEqual([result.tests, result.failures.length], [counts(2, 3, 1), 3]);
      const five = failure(result, `${FILE}::price > doubles five`);
      assert.equal(placeOf(five), `${FILE}:5`);
      assert.match(five.message, /Expected: 10\nReceived: 7$/);
      const euros = failure(result, `${FILE}::price > parse (text) > reads euros`);
      assert.equal(euros.message, 'TypeError: cannot parse 3 €');
      assert.deepEqual(euros.frames.map(placeOf), ['src/price.js:3', `${FILE}:9`]);
      if (!/dot|line/.test(name)) assert.equal(statusOf(result, `${FILE}::price > doubles two`), 'passed');
    });
  }

  it('Bun: a file that does not load is no test', async () => {
    const result = await replay('bun.odd');
    assert.deepEqual(result.tests, counts(0, 1, 1));
    assert.match(failure(result, 'odd/slow.test.js::too slow').message, /timed out/);
    const broken = failure(result, 'odd/broken.test.js');
    assert.deepEqual([broken.kind, placeOf(broken.frames[0])], ['load', 'src/broken.js:2']);
    assert.deepEqual((await replay('bun.none')).tests, counts(0, 0, 0));
  });

  it('Playwright: a retry, a step and a test that passes in the end add no failure', async () => {
    const page = await replay('playwright.page');
    assert.deepEqual([page.tests, idsOf(page.failures)], [counts(2, 1, 0), ['odd/page.test.js::shows the price']]);
    assert.equal(placeOf(page.failures[0]), 'odd/page.test.js:6');
    assert.deepEqual(idsOf((await replay('playwright.projects')).failures), [
      `${FILE}::[on a phone] price > doubles five`,
      `${FILE}::[wide] price > doubles five`,
    ]);
    assert.equal(placeOf((await replay('playwright.broken')).failures[0]), 'src/broken.js:2');
  });

  it('AVA: a test has one id, whichever files ran', async () => {
    const [all, one, passing] = [await replay('ava.all'), await replay('ava.one'), await replay('ava.passing')];
    assert.deepEqual([all.tests, one.tests, passing.tests], [counts(2, 2, 3), counts(1, 2, 3), counts(1, 0, 0)]);
    for (const result of [all, one]) {
      assert.deepEqual(idsOf(result.failures), [`${FILE}::doubles five`, `${FILE}::reads euros`]);
      assert.equal(placeOf(result.failures[0]), `${FILE}:4`);
      assert.match(result.failures[0].message, /- 7\n\+ 10$/);
    }
    for (const result of [all, passing])
      assert.equal(statusOf(result, 'test/more/tax.test.js::doubles five'), 'passed');
  });

  it('AVA: a crash and a failing hook keep tests from running', async () => {
    const { failures } = await replay('ava.odd');
    assert.deepEqual(
      failures.map(({ kind, frames }) => `${kind} ${placeOf(frames[0])}`),
      ['load src/broken.js:2', 'load odd/hook.test.js:3'],
    );
  });

  for (const [name, command, focused] of [
    ['ava.all', 'npx ava --serial "test/**"', `npx ava ${FILE} --serial`],
    ['bun.one', 'bun test --coverage --timeout 900 test', `bun test --timeout 900 ./${FILE}`],
    ['playwright.dot', 'npx playwright test -c e2e.config.js', `npx playwright test ${FILE} -c e2e.config.js`],
  ])
    it(`focuses ${command}`, async () => assert.equal(await focusFor(command, await replay(name)), focused));

  for (const name of ['biome.check', 'biome.ci']) {
    it(`${name}: reads each error once, and no warning`, async () => {
      const { failures } = await replay(name, { kind: 'lint' });
      assert.deepEqual(
        failures.map(({ file, line = '', rule }) => `${file}:${line} ${rule}`),
        [
          'src/a.js:2 lint/suspicious/noDebugger',
          'src/a.js:3 lint/suspicious/noDoubleEquals',
          'src/b.js: format',
          'src/unparsed.js:1 parse',
          'src/unparsed.js:1 parse',
        ],
      );
    });
  }

  it('Biome: warnings are failures when it says so, and `check` fixes for `ci`', async () => {
    assert.deepEqual((await replay('biome.warnings', { kind: 'lint' })).failures.map(placeOf), ['src/warned.js:1']);
    assert.equal((await checkFor('npx biome ci src', 'lint')).fix, 'npx biome check src --write');
  });

  it("finds Bun's tests with no script, and only Bun's", async () => {
    const importing = (runner) => ({ 'package.json': '{}', 'bun.lock': '', 'a.test.ts': `import '${runner}';` });
    assert.deepEqual(await commands(importing('bun:test')), { test: 'bun test' });
    assert.deepEqual(await commands(importing('vitest')), {});
  });

  it('knows the kind of other checkers', async () => {
    const root = rootAsItIsNow(await openWorkspace(makeFolder({})));
    const kinds = {
      lint: ['xo', 'standard', 'oxlint .', 'stylelint a.css', 'markdownlint-cli2', 'next lint', 'ng lint', 'knip'],
      typecheck: ['tsd', 'tstyche', 'vue-tsc --noEmit', 'svelte-check'],
      test: ['borp', 'ng test', 'bun test', 'playwright test'],
      none: ['next dev', 'ng deploy', 'standard-version', 'playwright test --ui', 'bun publish'],
    };
    for (const [kind, lines] of Object.entries(kinds))
      for (const line of lines) {
        const found = (await callsOf(line, root)).map((call) => toolOf(call)?.kind).find(Boolean);
        assert.equal(found ?? 'none', kind, line);
      }
  });

  it('protects mocks and config', () => {
    for (const path of ['src/testing/db.ts', 'web/src/mocks/handlers.ts']) assert.ok(looksLikeTest(path), path);
    for (const path of ['angular.json', 'biome.jsonc', 'bunfig.toml', 'knip.json']) assert.ok(isToolConfig(path), path);
    assert.ok(!looksLikeTest('numpy/testing/utils.py'));
  });
});
