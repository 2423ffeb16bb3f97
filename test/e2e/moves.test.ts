import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject } from '../support/cli';
import { attend } from '../support/engine';
import { git } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop } from '../support/shop';

const [OLD, NEW] = ['lib/shipping.js', 'src/shipping.js'];
const { [NEW]: source, ...others } = shop;
const move = propose('Move it', { ...replace(OLD, BUG, REPAIR), move_to: NEW });
const FIXED = SHIPPING.replace(BUG, REPAIR);

async function misplaced(steps = [move]) {
  const project = await openProject({ ...others, [OLD]: source }, steps);
  fs.chmodSync(path.join(project.root, OLD), 0o755);
  git(project.root, 'commit', '--quiet', '--all', '--amend', '--no-edit');
  return project;
}

describe('a moved file', () => {
  it('is reported and committed as a rename, with its mode', async () => {
    const project = await misplaced();
    const result = await project.run('--commit', 'green');
    assertOutcome(result, 'green');
    assert.deepEqual(result.changedFiles, [OLD, NEW]);
    assert.match(
      (await project.cli('show', 'last', '--report')).stdout,
      /lib\/shipping.js.* → .*src\/shipping.js.*moved.*\+1 −1/,
    );
    assert.match(git(project.root, 'show', '--raw', '--format='), /^:100755 100755 .* R\d+\tlib\S+\tsrc\S+\n$/);
  });

  it('is a rename in a dry run', async () => {
    const project = await misplaced();
    const { patch } = await project.run('--dry-run');
    assert.match(patch, /^rename from lib\/shipping.js$/m);
    project.write({ 'fix.patch': patch });
    git(project.root, 'apply', 'fix.patch');
    assert.equal(project.read(NEW), FIXED);
  });

  it("goes back to its old name with the user's later edit, when only one name is restored", async () => {
    const project = await misplaced();
    await project.run();
    project.write({ [NEW]: `// Mine\n${FIXED}` });
    assert.equal((await project.cli('restore', 'last', '--to', '0', '--file', NEW)).code, 0);
    assert.equal(project.read(OLD), `// Mine\n${SHIPPING}`);
    assert.equal(git(project.root, 'status', '--porcelain'), ` M ${OLD}\n`);
    assert.ok(fs.statSync(path.join(project.root, OLD)).mode & 0o100);
  });

  it('stays where it is when only its deletion is accepted', async () => {
    const project = await misplaced([move, { text: 'Then I stop.' }]);
    await attend(project, { reviews: [({ changes }) => ({ accepted: changes.filter(({ after }) => !after) })] });
    assert.equal(git(project.root, 'status', '--porcelain'), '');
  });

  it('meets the guards under both names', async () => {
    const attempts = [
      { path: 'test/shipping.test.js', move_to: 'src/away.js' },
      { path: NEW, move_to: '.env' },
      { path: NEW, move_to: '../out.js' },
    ];
    for (const attempt of attempts) {
      const project = await openProject(shop, [propose('Move', attempt), repair]);
      assert.deepEqual((await project.run()).changedFiles, [NEW]);
      assert.match(project.requests[1].latest, /refused/);
    }
  });
});

describe('a run', () => {
  it("lets the model read a check's output but not a held-out one, and keeps a masked value that it quotes", async () => {
    const held = { name: 'exam', kind: 'test', command: 'node exam/run.js', heldOut: ['exam/**'] };
    const line = (token: string, code: string) => `${code} // ${token}`;
    const files = {
      ...shop,
      ...configFile({ checks: [UNIT, held] }),
      'exam/run.js': '',
      '.env': 'TOKEN=Zk2Xv7Lp4q\n',
      [NEW]: SHIPPING.replace(BUG, line('Zk2Xv7Lp4q', BUG)),
    };
    const project = await openProject(files, [
      useTool('read_output', { check: 'unit', pattern: 'ships for free' }),
      useTool('read_output', { check: 'exam' }),
      propose('Fix', replace(NEW, line('[masked]', BUG), line('[masked]', REPAIR))),
    ]);
    assertOutcome(await project.run(), 'green');
    assert.ok(project.requests[0].text.includes(`node ${process.versions.node}`));
    assert.match(project.requests[1].latest, /\d+: .*nothing ships for free/);
    assert.match(project.requests[2].latest, /Use one of \\?"unit\\?"\./);
    assert.ok(project.read(NEW).includes(line('Zk2Xv7Lp4q', REPAIR)));
  });
});
