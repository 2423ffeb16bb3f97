import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { assertOutcome, openProject } from '../support/cli';
import { commitAll, git, makeFolder } from '../support/folders';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, repair, shop, tryRate } from '../support/shop';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const inPackage = Object.fromEntries(Object.entries(shop).map(([file, text]) => [`packages/shop/${file}`, text]));

describe('git, when asked', () => {
  it("commits the fix without the user's edits to the same file or their staged files", async () => {
    const project = await openProject(shop, [repair]);
    project.write({ [FILE]: `${SHIPPING}// staged\n`, 'todo.txt': 'mine\n' });
    git(project.root, 'add', '--all');
    project.write({ [FILE]: `// unstaged\n${SHIPPING}// staged\n` });
    assertOutcome(await project.run('--branch', 'fix/fee', '--commit', 'green'), 'green');
    assert.equal(git(project.root, 'log', '--format=%s %D', '-1').trim(), 'Add the base fee HEAD -> fix/fee');
    assert.equal(git(project.root, 'show', `HEAD:${FILE}`), REPAIRED);
    assert.equal(git(project.root, 'show', `:${FILE}`), `${REPAIRED}// staged\n`);
    assert.equal(git(project.root, 'status', '--porcelain'), `MM ${FILE}\nA  todo.txt\n`);
  });

  it('says in its result that a fix to an untracked file was not committed', async () => {
    const project = await openProject(shop, [repair]);
    git(project.root, 'rm', '--quiet', '--cached', FILE);
    git(project.root, 'commit', '--quiet', '--message', 'Untrack');
    const result = await project.run('--commit', 'green');
    assertOutcome(result, 'green');
    assert.match(result.reason, /Committing did not work.*shipping\.js/);
  });

  describe('about a fix inside another repository', () => {
    const { [FILE]: source, ...outer } = shop;
    const newFile = propose('Add it', replace(FILE, '', REPAIRED), replace('notes.txt', '', 'outside\n'));
    const addSubmodule = (root, files) =>
      git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', commitAll(makeFolder(files)), 'src');
    const cases = {
      'an edit in a submodule': [(root) => addSubmodule(root, { 'shipping.js': source }), repair, 'submodule'],
      'a new file in a submodule': [(root) => addSubmodule(root, {}), newFile, 'submodule'],
      'a submodule that is not checked out': [
        (root) => (addSubmodule(root, {}), git(root, 'submodule', 'deinit', '--force', 'src')),
        newFile,
        'submodule',
      ],
      'a nested repository': [(root) => git(root, 'init', 'src'), newFile, 'nested repository'],
    };
    for (const [name, [setUp, patch, what]] of Object.entries(cases))
      it(`commits nothing and says why, for ${name}`, async () => {
        const project = await openProject(outer, [patch]);
        setUp(project.root);
        git(project.root, 'commit', '--allow-empty', '--message=Set up');
        const held = () => git(project.root, 'rev-parse', 'HEAD') + git(project.root, 'ls-files', '--stage');
        const before = held();
        const result = await project.run('--commit', 'green');
        assertOutcome(result, 'green');
        assert.ok(result.reason.includes(`${FILE} inside the ${what} src`), result.reason);
        assert.equal(held(), before);
      });

    it('commits a fix beside a submodule', async () => {
      const project = await openProject(shop, [repair]);
      git(project.root, '-c', 'protocol.file.allow=always', 'submodule', 'add', commitAll(makeFolder()), 'src/lib');
      git(project.root, 'commit', '--message=Set up');
      assertOutcome(await project.run('--commit', 'green'), 'green');
      assert.equal(git(project.root, 'show', '--name-status', '--format='), `M\t${FILE}\n`);
    });
  });

  it('commits each iteration, new and deleted files too, from a package of the repository', async () => {
    const second = propose(
      'Move the fee',
      replace(FILE, '130', '120'),
      replace(FILE, BUG, "return require('./fee.js') + weight * RATE;"),
      replace('src/fee.js', '', 'module.exports = 490;\n'),
      { path: 'src/old.js', delete: true },
    );
    const project = await openProject({ ...inPackage, 'packages/shop/src/old.js': '// old\n' }, [
      tryRate(120, 130),
      second,
    ]);
    assertOutcome(await project.run('--cwd', 'packages/shop', '--commit', 'each'), 'green');
    assert.equal(git(project.root, 'log', '--format=%s'), 'Move the fee\nTry a rate of 130\nStart\n');
    assert.equal(git(project.root, 'status', '--porcelain'), '');
  });

  it('commits nothing short of green, and refuses a branch that exists before it starts', async () => {
    const project = await openProject(shop, [tryRate(120, 130)]);
    assert.match((await project.run('--branch', 'main')).reason, /exists already/);
    assertOutcome(await project.run('--commit', 'green', '--max-iterations', '1'), 'over-budget');
    assert.equal(git(project.root, 'log', '--format=%s'), 'Start\n');
  });

  it('takes its branch away again after an error that changed nothing', async () => {
    const project = await openProject(shop, [{ text: 'No.', stopReason: 'refusal' }, repair]);
    assertOutcome(await project.run('--branch', 'fix/fee'), 'error');
    assert.equal(git(project.root, 'branch'), '* main\n');
    assertOutcome(await project.run('--branch', 'fix/fee'), 'green');
    assert.equal(git(project.root, 'branch', '--show-current'), 'fix/fee\n');
  });

  it('prints a dry run as a patch that git applies, from a package too', async () => {
    const project = await openProject(inPackage, [repair]);
    const { stdout, code } = await project.cli('run', '--dry-run', '--cwd', 'packages/shop');
    assert.deepEqual([code, git(project.root, 'status', '--porcelain')], [1, '']);
    execFileSync('git', ['apply'], { cwd: path.join(project.root, 'packages/shop'), input: stdout });
    assert.equal(project.read(`packages/shop/${FILE}`), REPAIRED);
  });
});
