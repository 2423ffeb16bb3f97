import assert from 'node:assert/strict';
import { assertOutcome, openProject, waitFor } from '../support/cli';
import { commitAll, git, readText, writeFiles } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, repair } from '../support/shop';
import { awkwardFolder, needsOnWine } from './support';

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
    needsOnWine('git', '--version');

    it('sees a test that was changed behind its back, where git converts line endings', async () => {
      const comment = propose('Explain', replace(SOURCE, BUG, `${BUG} // by weight`));
      const weaken = () => (writeFiles(root, { [TEST]: crlf(SHIPPING_TEST.replace('2530', '2040')) }), comment);
      const { root, run } = await project([weaken, { text: 'Done.' }]);
      writeFiles(root, { '.gitattributes': '* text=auto eol=crlf\n' });
      commitAll(root);
      const result = await run();
      assert.notEqual(result.outcome, 'green');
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
