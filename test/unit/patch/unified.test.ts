import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { diffOf, gitPatch } from '../../../src/patch/unified';
import { makeFolder } from '../../support/folders';
import { SEEDED, anyFile, bytes, raw } from './arbitraries';

function assertGitApplies(changes) {
  const folder = makeFolder(Object.fromEntries(changes.filter(({ before }) => before).map((c) => [c.path, c.before])));
  const input = JSON.parse(JSON.stringify(gitPatch(changes)));
  execFileSync('git', ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn'], {
    cwd: folder,
    input,
    stdio: 'pipe',
  });
  for (const change of changes) {
    const file = path.join(folder, change.path);
    assert.equal(fs.existsSync(file) ? raw(fs.readFileSync(file)) : null, raw(change.after), change.path);
  }
}

describe('a diff', () => {
  it('counts lines and shows them with context', () => {
    const diff = diffOf({
      path: 'f',
      before: bytes('1\r\n2\r\n3\r\n4\r\n5\r\n'),
      after: bytes('1\r\n2\r\n3\r\n4\r\nx\r\ny'),
    });
    const text = '--- a/f\n+++ b/f\n@@ -2,4 +2,5 @@\n 2\n 3\n 4\n-5\n+x\n+y\n\\ No newline at end of file\n';
    assert.deepEqual(diff, { path: 'f', kind: 'edit', added: 2, removed: 1, text });
  });

  it('does not print a binary file', () => {
    assert.match(diffOf({ path: 'f', before: null, after: bytes('\0x') }).text, /Binary files differ\n$/);
  });
});

describe('git apply', () => {
  it('takes the patch between any two contents', () => {
    const pairs = fc.sample(fc.tuple(anyFile, anyFile), SEEDED);
    const asUtf8 = (content) => content && Buffer.from(content.toString().replaceAll('\0', ''));
    const all = [...pairs, ...pairs.map((pair) => pair.map(asUtf8))];
    assertGitApplies(all.map(([before, after], index) => ({ path: `f${index}`, before, after })));
  });

  it('takes changes that are near and far from each other', () => {
    const file = (...changed: number[]) =>
      bytes(Array.from({ length: 40 }, (_, i) => (changed.includes(i) ? 'x\ny\n' : `${i}\n`)).join(''));
    assertGitApplies([{ path: 'f', before: file(), after: file(0, 7, 15, 17, 39) }]);
  });

  it('takes odd names and empty files', () => {
    const portable = ['with space.js', 'src/[id] (größe)/購入.js', '-dash'];
    const names = process.platform === 'win32' ? portable : [...portable, 'quo"te', 'tab\there', 'new\nline'];
    assertGitApplies(
      names.flatMap((name) => [
        { path: `edit/${name}`, before: bytes('a\n'), after: bytes('b\n') },
        { path: `new/${name}`, before: null, after: bytes('') },
        { path: `gone/${name}`, before: bytes(''), after: null },
        { path: `legacy/${name}`, before: bytes('\xe9 1\n'), after: bytes('\xe9 2\n') },
      ]),
    );
  });
});
