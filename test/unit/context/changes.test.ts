import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { commitAll, conflicted, git, makeFolder, writeFiles } from '../../support/folders';
import { assertHas, assertLacks, briefOn, failing, failure, filler } from './support';

const SOURCE = 'function net(a) {\n  return a * 2;\n}\n';
const repository = (files) => commitAll(makeFolder(files));
const commit = (root, subject, files) => {
  writeFiles(root, files);
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', `--message=${subject}`);
};
const part = async (tag, root, situation = {}, options = {}) =>
  new RegExp(`<${tag}[^]*</${tag}>`).exec((await briefOn(root, situation, options)).text)?.[0] ?? '';
const usersChange = (...given) => part('uncommitted-change', ...given);

describe("the user's change in a briefing", () => {
  it('has edits, staged or not, and new, moved and deleted files, without touching the index', async () => {
    const root = repository({
      'a.js': SOURCE,
      'b.js': 'one\r\n',
      'old.js': filler(5),
      'gone.js': 'bye();\n',
      'go.sh': '',
    });
    writeFiles(root, { 'a.js': SOURCE.replace('net', 'gross') });
    git(root, 'add', 'a.js');
    for (const file of ['old.js', 'gone.js']) fs.rmSync(path.join(root, file));
    writeFiles(root, {
      'b.js': 'two\r\n',
      'lib/moved.js': `${filler(5)}more();\n`,
      'lib/new.js': 'hi();\n',
      'out.log': 'noise\n',
    });
    fs.chmodSync(path.join(root, 'go.sh'), 0o755);
    const index = fs.readFileSync(path.join(root, '.git/index'));
    const text = await usersChange(root);
    assertHas(text, '-function net(a) {\n+function gross(a) {', '-one\n+two', 'lib/new.js (new)', '+hi();', '-bye();');
    assertHas(text, 'lib/moved.js (moved from old.js)', '+more();', 'out.log (new)');
    if (process.platform !== 'win32') assertHas(text, 'go.sh (now executable)');
    assertLacks(text, 'other1', 'noise');
    assert.deepEqual(fs.readFileSync(path.join(root, '.git/index')), index);
  });

  it('is that of the workspace, when it is a folder of the repository', async () => {
    const root = repository({ 'app/a.js': 'one\n', 'other/b.js': 'one\n' });
    writeFiles(root, { 'app/a.js': 'two\n', 'other/b.js': 'elsewhere\n' });
    const text = await usersChange(path.join(root, 'app'));
    assertHas(text, '\na.js (edited)', '+two');
    assertLacks(text, 'other', 'elsewhere');
  });

  it('has nothing of hidden files, of moves to or from them, or of a secret that was replaced', async () => {
    const root = repository({
      '.env': 'TOKEN=old-Zk2Xv7Lp4q\n',
      'a.js': "login('old-Zk2Xv7Lp4q');\n",
      'held/in.js': filler(3, 'wasHeld'),
      'open.js': 'isNowHeld();\n',
      'held/edited.js': 'one\n',
    });
    git(root, 'mv', 'held/in.js', 'out.js');
    git(root, 'mv', 'open.js', 'held/open.js');
    writeFiles(root, {
      '.env': 'TOKEN=new-Hy6Bn1Jd5w\n',
      'a.js': "login('new-Hy6Bn1Jd5w', 2);\n",
      'held/edited.js': 'two\n',
    });
    fs.symlinkSync('held/edited.js', path.join(root, 'link.js'));
    const text = await usersChange(root, {}, { hidden: ['held/**'] });
    assertHas(text, "-login('[masked]');\n+login('[masked]', 2);");
    assertLacks(text, '.env', 'held', 'Held', 'out.js', 'open.js', 'two');
  });

  it('has only signatures for the test writer', async () => {
    const root = repository({ 'a.js': `export ${SOURCE}` });
    writeFiles(root, { 'a.js': `export ${SOURCE}`.replace('net', 'gross').replace('* 2', '* 37') });
    const text = await usersChange(root, {}, { signaturesOnly: () => true });
    assertHas(text, 'gross');
    assertLacks(text, '37');
  });

  it("leaves out the run's own patches, committed or not, and keeps what they took back", async () => {
    const root = repository({ 'a.js': SOURCE, 'b.js': 'one\n', 'c.js': 'first\n' });
    const baseCommit = git(root, 'rev-parse', 'HEAD').trim();
    const users = SOURCE.replace('net', 'gross');
    const own = {
      'a.js': [users, users.replace('* 2', '* 3')],
      'b.js': ['one\n', 'byTheRun\n'],
      'c.js': ['second\n', 'first\n'],
      'd.js': [null, 'byTheRun\n'],
    };
    const ownChanges = Object.entries(own).map(([file, [before, after]]) => {
      writeFiles(root, { [file]: after });
      return { path: file, before: before && Buffer.from(before), after: Buffer.from(after) };
    });
    git(root, 'commit', '--quiet', '--message=By the run', 'b.js');
    const { text } = await briefOn(root, { ownChanges, baseCommit });
    assertHas(text, '+function gross(a) {\n   return a * 2;', '-first\n+second');
    assertLacks(text, 'byTheRun', 'By the run', 'b.js (', 'd.js (');
  });

  it('stays within its room, and puts first what the failure speaks of', async () => {
    const names = Array.from({ length: 250 }, (_, n) => `m${n}.js`);
    const root = repository({
      ...Object.fromEntries(names.map((name) => [name, filler(8)])),
      'm150.js': filler(40) + SOURCE,
    });
    writeFiles(root, Object.fromEntries(names.map((name) => [name, filler(8).replaceAll('  ', '\t')])));
    writeFiles(root, { 'm150.js': filler(40).replaceAll('  ', '\t') + SOURCE.replace('net', 'gross') });
    const text = await usersChange(root, {
      failing: failing([failure(undefined, 1, { message: 'net is not a function' })]),
    });
    assertHas(text, '+function gross', 'more files.');
    assert.ok(JSON.stringify(text).length < 9_000, String(text.length));
  });
});

describe('the last commits in a briefing', () => {
  const lock = (version) =>
    JSON.stringify(
      { packages: { 'node_modules/zip': { version }, 'node_modules/same': { version: '1.0.0' } } },
      null,
      2,
    );

  it('come with what they did to manifests and lock files, and nothing else', async () => {
    const root = repository({ 'package.json': '"zip": "^4"\n', 'package-lock.json': lock('4.1.0') });
    commit(root, 'Upgrade zip', {
      'package.json': '"zip": "^5"\n',
      'package-lock.json': lock('5.2.0'),
      'a.js': 'code();\n',
    });
    commit(root, 'Tidy', { 'a.js': 'tidy();\n' });
    const text = await part('last-commits', root);
    assertHas(text, '* Tidy\n* Upgrade zip\n', '-"zip": "^4"\n+"zip": "^5"', 'zip 4.1.0 → 5.2.0', '* Start');
    assertLacks(text, 'same', 'code()');
  });

  it('bring the edits of the last one that bear on the failure, unless something is uncommitted', async () => {
    const root = repository({
      'a.js': SOURCE,
      'b.js': 'oldName();\n',
      'c.js': 'aside(1);\n',
      'held/d.js': 'oldName(1);\n',
    });
    const edits = { 'a.js': SOURCE.replace('2', 'rate'), 'b.js': 'newName();\n', 'c.js': 'aside(2);\n' };
    commit(root, 'Rework', { ...edits, 'held/d.js': 'hush();\n' });
    const red = { failing: failing([failure('a.js', 2, { message: 'oldName is not defined' })]) };
    const text = await part('in-the-last-commit', root, red, { hidden: ['held/**'] });
    assertHas(text, '-  return a * 2;\n+  return a * rate;', '-oldName();\n+newName();');
    assertLacks(text, 'aside', 'held', 'hush');
    writeFiles(root, { 'c.js': 'aside(3);\n' });
    assert.equal(await part('in-the-last-commit', root, red), '');
  });

  it('say nothing of hidden files', async () => {
    const root = repository({ 'a.js': '', 'held/package.json': 'one\n' });
    commit(root, 'Expect 42 of the oracle', { 'held/oracle.js': '' });
    commit(root, 'Mend a.js for quiz.js', { 'a.js': 'a\n', 'held/quiz.js': '', 'held/package.json': 'two\n' });
    commit(root, 'Prepare for held/oracle.js', { 'a.js': 'b\n' });
    const text = await part('last-commits', root, {}, { hidden: ['held/**'] });
    assertHas(text, 'Mend a.js for [masked]');
    assertLacks(text, 'oracle', 'quiz', 'held', 'two');
  });

  it('fetch nothing that a partial clone lacks', async () => {
    const origin = repository({ 'package.json': 'one\n' });
    commit(origin, 'Upgrade', { 'package.json': 'two\n' });
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    const root = makeFolder();
    git(root, 'clone', '--quiet', '--filter=blob:none', pathToFileURL(origin).href, '.');
    const objects = git(root, 'count-objects', '-v');
    assertHas(await part('last-commits', root), '* Upgrade');
    assert.equal(git(root, 'count-objects', '-v'), objects);
  });
});

describe('a merge in a briefing', () => {
  const sides = (word) => ({ 'a.js': `${filler(60)}\n${word}();\n`, 'held/b.js': `${word}Held\n` });

  for (const how of ['merge', 'rebase']) {
    it(`is named with its conflicts: ${how}`, async () => {
      const root = conflicted(sides('base'), sides('ours'), sides('theirs'), how);
      const { text } = await briefOn(root, {}, { hidden: ['held/**'] });
      assertHas(text, `A ${how} is in progress`, 'a.js (has conflict markers)', '<<<<<<< HEAD', 'ours();', 'theirs();');
      assertLacks(text, 'held', 'Held', 'uncommitted-change');
    });
  }
});
