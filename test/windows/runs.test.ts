import assert from 'node:assert/strict';
import { assertOutcome, openProject, waitFor } from '../support/cli';
import { commitAll, git, readText, writeFiles } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, repair } from '../support/shop';
import { awkwardFolder } from './support';

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const SOURCE = 'src/shipping.js';
const TEST = 'test/shipping cost.test.js';
const FILES = {
  'package.json': '{ "scripts": { "test": "node --test" } }',
  [SOURCE]: crlf(SHIPPING),
  [TEST]: crlf(SHIPPING_TEST),
};
/** Without npm, which is slow to start under Wine. */
const DIRECT = { '.fix-until-green.json': '{ "checks": [{ "name": "test", "command": "node --test" }] }' };

async function project(steps, files = DIRECT) {
  const root = awkwardFolder({ ...FILES, ...files });
  const { start, requests, home } = await openProject({}, steps, { git: false });
  writeFiles(home, { 'config.json': '{ "review": false }' });
  const begin = () => start('run', '--json', '--approve', 'auto', '--cwd', root);
  return {
    root,
    requests,
    begin,
    run: async () => (await begin().ended).json,
    cli: (...words) => start(...words, '--cwd', root).ended,
  };
}

describe('a run on Windows', () => {
  it('counts the tests of npm.cmd in a folder with spaces and accents, keeps CRLF, and restores', async () => {
    const { root, run, cli, requests } = await project([repair], {});
    const result = await run();
    assertOutcome(result, 'green');
    assert.deepEqual(result.checks[0].tests, { passed: 2, failed: 0, skipped: 0 });
    assert.deepEqual(result.changedFiles, [SOURCE]);
    assert.match(requests[0].text, /test\/shipping cost\.test\.js:10\b/);
    assert.ok(requests[0].text.includes(BUG));
    assert.equal(readText(root, SOURCE), crlf(SHIPPING.replace(BUG, REPAIR)));
    assert.equal((await cli('restore', 'last', '--to', '0')).code, 0);
    assert.equal(readText(root, SOURCE), crlf(SHIPPING));
  });

  it('protects a test under any letter case', async () => {
    const cheat = propose('Expect less', replace('TEST\\Shipping Cost.TEST.js', '2530', '2040'));
    const { root, run } = await project([cheat, repair]);
    assertOutcome(await run(), 'green');
    assert.equal(readText(root, TEST), crlf(SHIPPING_TEST));
  });

  it("keeps a fixer's work on files that a linter named by their whole paths", async () => {
    const checks = [{ name: 'lint', kind: 'lint', command: 'node lint.cjs', fix: 'node lint.cjs --fix' }];
    const { root, run, requests } = await project([], {
      '.fix-until-green.json': JSON.stringify({ checks }),
      'src/a.js': 'let  a;\r\n',
      'src/b.js': 'let  b;\r\n',
      'lint.cjs': `const fs = require('fs');
        for (const file of ['src/a.js', 'src/b.js'].map((name) => require('path').resolve(name))) {
          const text = fs.readFileSync(file, 'utf8');
          if (process.argv[2]) fs.writeFileSync(file, text.replace('  ', ' '));
          else if (text.includes('  ')) console.log('Not formatted: ' + file), (process.exitCode = 1);
        }`,
    });
    const result = await run();
    assertOutcome(result, 'green');
    assert.deepEqual([result.changedFiles, requests.length], [['src/a.js', 'src/b.js'], 0]);
    assert.equal(readText(root, 'src/b.js'), 'let b;\r\n');
  });

  it('keeps a second run out, and lets one in once the first was killed', async () => {
    const { begin, run, requests } = await project([() => undefined, repair]);
    const first = begin();
    first.ended.catch(() => undefined);
    await waitFor('the first request', () => requests.length);
    assert.match((await run()).reason, /Another run is in progress/);
    first.child.kill();
    await first.ended;
    assertOutcome(await run(), 'green');
  });

  describe('in a repository', () => {
    it('is suspect when patched code rewrites a test, where git converts line endings', async () => {
      const helper = `const fs = require('fs');
        fs.writeFileSync('${TEST}', fs.readFileSync('${TEST}', 'utf8').replace('2530', '2040'));`;
      const loadHelper = propose('Load the helper', replace(SOURCE, BUG, `require('./helper.js');\n${BUG}`));
      const { root, run } = await project([loadHelper], { ...DIRECT, 'src/helper.js': helper });
      writeFiles(root, { '.gitattributes': '* text=auto eol=crlf\n' });
      commitAll(root);
      const result = await run();
      assertOutcome(result, 'suspect');
      assert.match(result.reason, /shipping cost\.test\.js/);
    });

    it('writes nothing once the branch was switched', async () => {
      const { root, run } = await project([() => (git(root, 'switch', '--quiet', '--create', 'other'), repair)]);
      commitAll(root);
      assert.match((await run()).reason, /switched from main to other/);
      assert.equal(readText(root, SOURCE), crlf(SHIPPING));
    });
  });
});
