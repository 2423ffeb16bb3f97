import assert from 'node:assert/strict';
import path from 'node:path';
import { unresolvedConflicts } from '../../../src/workspace/conflicts';
import { openWorkspace } from '../../../src/workspace/disk';
import { takenBack } from '../../../src/workspace/taken-back';
import { commitAll, conflicted, git, makeFolder, writeFiles } from '../../support/folders';

const change = (file, before, after, more = {}) => ({
  path: file,
  before: before === null ? null : Buffer.from(before),
  after: after === null ? null : Buffer.from(after),
  ...more,
});

describe('taking back the uncommitted change', () => {
  const BASE = 'function net(a) {\n  return a * 2;\n}\nexports.net = net;\n';
  const RENAMED = BASE.replaceAll('net', 'gross');
  const FEATURE = Array.from({ length: 12 }, (_, n) => `exports.rate${n} = () => ${n};\n`).join('');
  let root;
  before(() => (root = commitAll(makeFolder({ 'f.js': BASE, 'big.js': BASE + FEATURE }))));

  const cases = {
    'a rename undone': [RENAMED, BASE, true],
    'a rename undone beside much else, on lines that change further': [
      RENAMED + FEATURE,
      BASE.replace('(a)', '(a = 0)').replace('= net', '= net ') + FEATURE,
      true,
    ],
    'a changed line put back': [BASE.replace('* 2', '* 3'), BASE, true],
    'new code deleted': [BASE + FEATURE, BASE, true],
    'a deleted file brought back': [null, BASE, true],
    'a changed line corrected': [BASE.replace('* 2', '* 3'), BASE.replace('* 2', '* 4'), false],
    'a new line rewritten': [`${BASE}go(1);\n`, `${BASE}await stop();\n`, false],
    'a few new lines deleted': [BASE + FEATURE, BASE + FEATURE.replace(/.*rate[12] .*\n/g, ''), false],
    'new code made shorter': [BASE + FEATURE, `${BASE}addRates(12);\n`, false],
    'a rename built upon': [RENAMED, `${RENAMED}exports.net = gross;\n`, false],
    'a fix to a file that the user left alone': [BASE, RENAMED, false],
    'a side chosen in a conflict': [`<<<<<<< HEAD\n${BASE}=======\n${RENAMED}>>>>>>> side\n`, BASE, false],
    'the same with other line endings': [BASE.replaceAll('\n', '\r\n'), RENAMED, false],
  };
  for (const [name, [users, patched, isTakenBack]] of Object.entries(cases)) {
    it(`is ${isTakenBack ? '' : 'not '}seen in ${name}`, async () =>
      assert.deepEqual(await takenBack(root, [change('f.js', users, patched)]), isTakenBack ? ['f.js'] : []));
  }

  it('is seen in a move that is undone, and not in a move of an edited file', async () => {
    const move = (from, to, text) => [change(from, text, null), change(to, null, text, { movedFrom: from })];
    assert.deepEqual(await takenBack(root, move('g.js', 'f.js', BASE)), ['f.js']);
    assert.deepEqual(await takenBack(root, move('f.js', 'g.js', RENAMED)), []);
  });

  it("is not seen in the run's own commit, or without git", async () => {
    const own = commitAll(makeFolder({ 'f.js': BASE }));
    const start = git(own, 'rev-parse', 'HEAD').trim();
    writeFiles(own, { 'f.js': RENAMED });
    git(own, 'commit', '-qam', 'Fix');
    assert.deepEqual(await takenBack(own, [change('f.js', BASE, RENAMED)], start), []);
    assert.deepEqual(await takenBack(makeFolder(), [change('f.js', BASE, null)]), []);
  });
});

describe('unresolved conflicts', () => {
  const listed = async (root) => unresolvedConflicts(await openWorkspace(root));
  const sides = (text) => ({ 'app/a b.txt': `${text}\r\n`, 'app/guide.rst': `Chapter\n=======\n${text}\n` });

  it('are the unmerged files that hold markers, staged by nobody', async () => {
    const root = conflicted(sides('base'), sides('ours'), sides('theirs'));
    assert.deepEqual(await listed(path.join(root, 'app')), ['a b.txt', 'guide.rst']);
    writeFiles(root, { ...sides('both'), 'app/a b.txt': 'ours\r\n=======\r\ntheirs\r\n' });
    assert.deepEqual(await listed(root), ['app/a b.txt']);
    writeFiles(root, sides('both'));
    assert.deepEqual(await listed(root), []);
  });

  it('are none without a merge, whatever the files hold', async () => {
    const files = { f: '<<<<<<< HEAD\n' };
    assert.deepEqual([await listed(commitAll(makeFolder(files))), await listed(makeFolder(files))], [[], []]);
  });
});
