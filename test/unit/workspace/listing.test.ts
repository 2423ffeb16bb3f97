import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isInstalledDependency } from '../../../src/ecosystems/dependencies';
import { GitError, git as runGit } from '../../../src/workspace/git';
import { matcher } from '../../../src/workspace/globs';
import { findFiles, listFiles } from '../../../src/workspace/listing';
import { commitAll, git, makeFolder, writeFiles } from '../../support/folders';

describe('listing files', () => {
  const project = {
    '.gitignore': '*.log\r\n/build/\r\n',
    'a.log': '',
    'build/out.js': '',
    'src/.gitignore': '!keep.log\nlocal/\n',
    'src/keep.log': '',
    'src/local/x.js': '',
    'src/build/größe [1].js': '',
  };
  const listed = ['.gitignore', 'src/.gitignore', 'src/build/größe [1].js', 'src/keep.log'];

  for (const [where, prepare] of Object.entries({ 'in a repository': commitAll, 'without git': (root) => root })) {
    it(`follows .gitignore, and keeps only links to its own files, ${where}`, async () => {
      const root = makeFolder(project);
      fs.symlinkSync('src/keep.log', path.join(root, 'to-file'));
      fs.symlinkSync('src', path.join(root, 'to-folder'));
      fs.symlinkSync(path.join(makeFolder({ x: '' }), 'x'), path.join(root, 'to-outside'));
      writeFiles(prepare(root), { 'node_modules/x/index.js': '', '.venv/bin/python': '' });
      assert.deepEqual(await listFiles(root), [...listed, 'to-file']);
    });
  }

  it('has untracked files but not deleted ones, and leaves the index alone', async () => {
    const root = commitAll(makeFolder({ gone: '', kept: '' }));
    fs.rmSync(path.join(root, 'gone'));
    writeFiles(root, { added: '', kept: '' });
    const index = fs.readFileSync(path.join(root, '.git/index'));
    assert.deepEqual(await listFiles(root), ['added', 'kept']);
    assert.deepEqual(await findFiles(root, (file) => file !== 'kept'), ['added']);
    assert.deepEqual(fs.readFileSync(path.join(root, '.git/index')), index);
  });

  it('goes into submodules and nested repositories, by their own rules', async () => {
    const root = makeFolder({ 'sub/a': '', 'sub/.gitignore': 'b', 'sub/b': '', 'absent/a': '' });
    for (const folder of ['sub', 'absent', '.']) commitAll(path.join(root, folder));
    fs.rmSync(path.join(root, 'absent'), { recursive: true });
    fs.mkdirSync(path.join(root, 'absent'));
    writeFiles(root, { 'nested/c': '' });
    git(path.join(root, 'nested'), 'init');
    assert.deepEqual(await listFiles(root), ['nested/c', 'sub/.gitignore', 'sub/a']);
  });

  it('works from a subfolder, and from one that the repository ignores', async () => {
    const root = commitAll(makeFolder(project));
    assert.deepEqual(await listFiles(path.join(root, 'src')), ['.gitignore', 'build/größe [1].js', 'keep.log']);
    assert.deepEqual(await listFiles(path.join(root, 'build')), ['out.js']);
  });

  it('reads a listing longer than one chunk of output', async () => {
    const names = Array.from({ length: 700 }, (_, i) => `${'é'.repeat(60)}${i}`).sort();
    const root = commitAll(makeFolder(Object.fromEntries(names.map((name) => [name, '']))));
    assert.deepEqual(await listFiles(root), names);
  });
});

describe('globs', () => {
  it('match dot files, and plain paths with all under them', () => {
    const matches = matcher(['docs/**', '**/*.snap', './app/[id]/(shop)', 'lib/', 'a.js']);
    const inside = ['docs/.hidden', '.x/a.snap', 'app/[id]/(shop)/page.js', 'lib/x/y.js', 'a.js'];
    assert.deepEqual([...inside, 'library/x.js', 'src/a.js', 'axjs', 'app/other'].filter(matches), inside);
  });

  it('match nothing when there are none', () => {
    assert.deepEqual([matcher([])('a'), matcher([''])('a'), matcher(['.'])('a')], [false, false, true]);
  });
});

describe('installed dependencies', () => {
  it('are told by a folder anywhere in the path', () => {
    const installed = ['node_modules/a/b.js', 'api/.venv/x.py', 'env/lib/python3.12/site-packages/x.py', 'vendor/x.go'];
    assert.deepEqual([...installed, 'src/vendors.js', 'src/env/x.py'].filter(isInstalledDependency), installed);
  });
});

describe('running git', () => {
  it('passes input, and reports a failure with what git said', async () => {
    const root = makeFolder();
    assert.equal(await runGit(root, ['stripspace'], { input: 'a  \n\n' }), 'a\n');
    await assert.rejects(
      runGit(root, ['no-such-command']),
      (error) => error instanceof GitError && error.exitCode === 1 && error.stderr.includes('no-such-command'),
    );
    await assert.rejects(runGit(root, ['status'], { env: { PATH: root } }), /git could not start/);
  });
});
