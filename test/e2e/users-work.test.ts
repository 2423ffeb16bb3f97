import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertOutcome, openProject, waitFor } from '../support/cli';
import { PAUSE, atPause, attend, reject, unattended } from '../support/engine';
import { allTextIn, git } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, UNIT, configFile, repair, shop } from '../support/shop';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const IS_REPAIRED = `grep -q 'BASE_FEE + weight' ${FILE}`;
const GREP = { name: 'grep', kind: 'lint', command: IS_REPAIRED };
const MINE = { 'src/mine.js': '// an afternoon of work\n', 'notes/new.txt': 'A plan.\n' };
const giveUp = useTool('ask_human', { question: 'What now?' });
const withConfig = (config) => ({ ...shop, 'src/mine.js': '// draft\n', ...configFile(config) });
const assertMineStays = (project) => {
  for (const [file, text] of Object.entries(MINE)) assert.equal(project.read(file), text);
};

describe('a save while a fixer runs', () => {
  const FIX = `sed -i 's/weight \\* RATE/BASE_FEE + &/' ${FILE}`;
  const LINT = {
    ...GREP,
    command: `${IS_REPAIRED} || { echo '${FILE}:6:1: No fee'; exit 1; }`,
    fix: `${FIX}; ${PAUSE}`,
  };
  const open = (check = LINT) => openProject(withConfig({ checks: [check] }), [{ text: 'No idea.' }]);

  it('stays through an interrupt, and the unapproved fix does not', async () => {
    const project = await open();
    const result = await attend(project, { onEvent: atPause((_, run) => (project.write(MINE), run.stop())) });
    assertOutcome(result, 'cancelled');
    assertMineStays(project);
    assert.equal(project.read(FILE), SHIPPING);
  });

  it('stays through a hang-up of the terminal', async () => {
    const project = await open({ ...LINT, fix: `${FIX}; echo mine > notes.txt; sleep 60` });
    const { child, ended } = project.start('run', '--approve', 'auto');
    await waitFor('the fixer', () => fs.existsSync(`${project.root}/notes.txt`));
    child.kill('SIGHUP');
    await ended;
    assert.deepEqual([project.read('notes.txt'), project.read(FILE)], ['mine\n', SHIPPING]);
  });

  it('is no part of the patch, is named, and stays through a restore', async () => {
    const project = await open();
    const result = await attend(project, { onEvent: atPause(() => project.write(MINE)) });
    assertOutcome(result, 'green');
    assert.deepEqual(result.changedFiles, [FILE]);
    assert.match(result.findings[0].message, /src\/mine\.js/);
    await project.cli('restore', 'last', '--to', '0');
    assertMineStays(project);
    assert.equal(project.read(FILE), SHIPPING);
  });

  it('to the very file that it fixes is kept in the store when the fix is rejected', async () => {
    const project = await open();
    const onEvent = atPause(() => project.write({ [FILE]: `${project.read(FILE)}// typed meanwhile\n` }));
    const { events } = await attend(project, { onEvent, reviews: [reject()] });
    const [, folder] = /A copy is in (.+)\.$/.exec(events.findLast(({ text }) => text?.includes('A copy')).text);
    assert.equal(fs.readFileSync(`${folder}/${FILE}.copy`, 'utf8'), `${REPAIRED}// typed meanwhile\n`);
  });

  it('to that file is left alone when the editor saw it', async () => {
    const project = await open();
    const onEvent = atPause((_, run) => (project.write({ [FILE]: `${REPAIRED}// typed\n` }), run.noteSave(FILE)));
    const result = await attend(project, { onEvent });
    assertOutcome(result, 'green');
    assert.deepEqual([result.proposals, project.read(FILE)], [[], `${REPAIRED}// typed\n`]);
  });

  it('needs consent beforehand if the check names no file', async () => {
    const project = await open({ ...GREP, fix: FIX });
    await attend(project, { answers: [[/cannot be reviewed/, 'no']] });
    assert.equal(project.read(FILE), SHIPPING);
    assertOutcome(await attend(project, { answers: [[/cannot be reviewed/, 'yes']] }), 'green');
  });

  it('takes a file that unread output mentions for one that the check names', async () => {
    const project = await open({
      ...GREP,
      command: `${IS_REPAIRED} || { echo would reformat ${FILE}; exit 1; }`,
      fix: FIX,
    });
    assert.deepEqual((await attend(project)).changedFiles, [FILE]);
  });

  it('cannot happen in CI, where all that the fixer wrote is its patch', async () => {
    const project = await open({ ...GREP, fix: `${FIX}; echo made > src/made.js` });
    const result = await attend(project, { settings: { approval: 'auto' }, host: { isOnlyWriter: true } });
    assert.deepEqual(result.changedFiles, ['src/made.js', FILE]);
  });
});

describe('a save while afterEdit runs', () => {
  it('stays through a restore, and a secret in it is stored nowhere', async () => {
    const project = await openProject(
      { ...withConfig({ checks: [GREP], afterEdit: PAUSE }), '.env': 'DB_PASSWORD=first-q8Zr2\n' },
      [repair],
    );
    const secret = { '.env': 'DB_PASSWORD=second-w5Yt7\n' };
    const result = await unattended(project, { onEvent: atPause(() => project.write({ ...MINE, ...secret })) });
    assertOutcome(result, 'green');
    await project.cli('restore', 'last', '--to', '0');
    assertMineStays(project);
    assert.equal(project.read('.env'), secret['.env']);
    assert.doesNotMatch(allTextIn(project.home), /q8Zr2|w5Yt7/);
  });
});

describe('what changes while an action runs', () => {
  const act = useTool('run_command', { command: 'make', why: 'It is generated.' });
  const open = (command: string, ...steps) =>
    openProject(withConfig({ checks: [UNIT], actions: [{ name: 'make', command }] }), [act, ...steps]);
  const agree = [/run a command/, 'once'];

  it('is its checkpoint even if the run is stopped, and only a restore takes it back', async () => {
    const project = await open(`echo made > src/mine.js; ${PAUSE}`);
    project.write(MINE);
    const result = await attend(project, { answers: [agree], onEvent: atPause((_, run) => run.stop()) });
    assert.deepEqual([result.checkpoints.length, project.read('src/mine.js')], [1, 'made\n']);
    await project.cli('restore', 'last', '--to', '0');
    assertMineStays(project);
  });

  it('keeps the run from green while a change that the guards refuse stands', async () => {
    const project = await open('sed -i s/2530/2040/ test/shipping.test.js');
    const result = await attend(project, { answers: [agree, [/protected files|guards refuse/, 'no']] });
    assertOutcome(result, 'suspect');
    assert.equal(project.read('test/shipping.test.js'), SHIPPING_TEST.replace('2530', '2040'));
  });
});

describe('a check that rewrites uncommitted work', () => {
  for (const hasGit of [true, false]) {
    it(`is named, with a copy of the earlier text, ${hasGit ? 'in' : 'without'} a repository`, async () => {
      const checks = [{ ...GREP, command: 'echo tidied > src/mine.js' }];
      const project = await openProject(withConfig({ checks }), [], { git: hasGit });
      project.write(MINE);
      const { findings } = await unattended(project);
      const [, folder] = /^src\/mine\.js changed while "grep" ran.* is in (.+)\.$/.exec(findings[0].message);
      assert.equal(fs.readFileSync(`${folder}/src/mine.js.copy`, 'utf8'), MINE['src/mine.js']);
      assert.doesNotMatch(allTextIn(project.home), /A plan/);
    });
  }
});

describe('a checkout that moves', () => {
  it('to another branch gets no patch and no commit', async () => {
    const project = await openProject(withConfig({ checks: [GREP] }), [
      () => (git(project.root, 'switch', '-c', 'other'), repair),
    ]);
    const result = await project.run('--commit', 'each');
    assertOutcome(result, 'needs-human');
    assert.match(result.reason, /switched from main to other/);
    assert.deepEqual([project.read(FILE), git(project.root, 'rev-list', '--all', '--count')], [SHIPPING, '1\n']);
  });

  it('has not moved when a commit is made on a detached head', async () => {
    const commit = () => (git(project.root, 'commit', '--allow-empty', '--message=Mine'), repair);
    const project = await openProject(withConfig({ checks: [GREP] }), [commit]);
    git(project.root, 'switch', '--detach');
    assertOutcome(await project.run('--commit', 'green'), 'green');
  });

  it('to another folder is not made again', async () => {
    const create = propose('Add a file', replace('src/new.js', '', '// new\n'));
    const project = await openProject(withConfig({ checks: [GREP] }), [
      () => (fs.renameSync(project.root, `${project.home}/moved`), create),
      giveUp,
    ]);
    const result = await unattended(project);
    assertOutcome(result, 'needs-human');
    assert.match(result.reason, /was moved/);
    assert.equal(fs.existsSync(project.root), false);
  });
});
