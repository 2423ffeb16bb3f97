import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertOutcome, openProject } from '../support/cli';
import { attend, unattended } from '../support/engine';
import { makeFolder } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, UNIT, configFile, repair, shop } from '../support/shop';

const FILE = 'src/shipping.js';
const TEST = 'test/shipping.test.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const IS_REPAIRED = `grep -q 'BASE_FEE + weight' ${FILE}`;
const giveUp = useTool('ask_human', { question: 'What now?' });

describe('permission to edit protected files', () => {
  const update = propose('Follow the new price', replace(TEST, '2530', '2040'));
  const askFor = (...paths: string[]) => useTool('ask_permission', { paths, why: 'The fee was dropped on purpose.' });

  it('is told to the model', async () => {
    const project = await openProject({ ...shop, ...configFile({ protected: ['schema/**'] }) }, [giveUp]);
    await project.run('--allow', 'test/**', '--editable', 'src/**', '--allow-command', 'npm ci');
    for (const part of ['schema/**', 'allows edits to: test/**', 'only within: src/**', 'without asking: npm ci'])
      assert.ok(project.requests[0].text.includes(part), part);
  });

  it('is asked for once, and the hunks are then reviewed like any others', async () => {
    const project = await openProject(shop, [askFor('test/**'), askFor(TEST), update]);
    const result = await attend(project, { answers: [[/asks to edit test\/\*\*/, 'yes']] });
    assertOutcome(result, 'green');
    assert.equal(result.questions.length, 1);
    assert.deepEqual(
      result.proposals[0].warnings.filter(({ severity }) => severity === 'blocker'),
      [],
    );
    assert.match((await project.cli('show', 'last', '--report')).stdout, /## Changes to tests\n[^]*shipping\.test\.js/);
  });

  it('is offered for a patch that simply edits one, and not again once declined', async () => {
    const granted = await attend(await openProject(shop, [update]), {
      answers: [[/changes protected files/, 'folders']],
    });
    assertOutcome(granted, 'green');
    assert.deepEqual(granted.events.find(({ type }) => type === 'permission-granted').paths, ['test/**']);

    const declined = await attend(await openProject(shop, [update, update, repair]), {
      answers: [[/changes protected files/, 'no']],
    });
    assert.deepEqual([declined.changedFiles, declined.questions.length], [[FILE], 1]);
  });

  it('ends a run with nobody there on the command that gives it', async () => {
    const project = await openProject(shop, [askFor('test/**'), update]);
    const first = await project.run();
    assertOutcome(first, 'needs-human');
    assert.match(first.reason, /dropped on purpose.*--allow 'test\/\*\*'$/);
    assertOutcome(await project.paste(first), 'green');
    assert.match(project.requests[1].latest, /^The user allows edits to: test\/\*\*/m);
  });

  it('is named at a red ending after a refused edit', async () => {
    const project = await openProject(shop, [update]);
    const first = await project.run();
    assertOutcome(first, 'stalled');
    assert.ok(first.resume.endsWith(`--allow ${TEST}`), first.resume);
    assertOutcome(await project.paste(first), 'green');
  });

  it('never reaches what is never writable', async () => {
    const loosen = propose('Loosen', replace('.fix-until-green.json', UNIT.command, 'true'));
    const project = await openProject(shop, [
      askFor('.fix-until-green.json'),
      askFor('../*'),
      askFor('**'),
      loosen,
      repair,
    ]);
    const result = await attend(project, { answers: [[/asks to edit \*\*/, 'yes']] });
    assert.deepEqual([result.changedFiles, result.questions.length], [[FILE], 1]);
  });

  it('does not let a passing test go unnoticed', async () => {
    const cases = "for (const kg of [1, 2]) require('node:test')(`${kg} kg`, () => {});\n";
    const shrink = propose('Shrink', replace('test/table.test.js', '[1, 2]', '[1]'), replace(FILE, BUG, REPAIR));
    const files = { ...shop, 'test/table.test.js': cases };
    const request = { allow: ['test/**'] };
    assert.match(
      (await unattended(await openProject(files, [shrink]), { request })).reason,
      /"[^"]*2 kg" no longer runs/,
    );
    assertOutcome(
      await attend(await openProject(files, [shrink]), { request, answers: [[/a test is gone/, 'yes']] }),
      'green',
    );
  });
});

describe('a command', () => {
  const files = {
    ...shop,
    'tools/make.js': `require('node:fs').writeFileSync('${FILE}', ${JSON.stringify(REPAIRED)}); console.log('made', process.argv[2]);\n`,
    ...configFile({ checks: [{ name: 'grep', kind: 'lint', command: IS_REPAIRED }] }),
  };
  const run = (command: string, more = {}) => useTool('run_command', { command, why: 'It is generated.', ...more });
  const make = run('node tools/make.js fees');
  const checksRun = ({ events }) => events.filter(({ type }) => type === 'check-started').length;

  it('is shown exactly, also under automatic approval, and what it wrote is a checkpoint', async () => {
    const project = await openProject(files, [make]);
    const result = await attend(project, { settings: { approval: 'auto' }, answers: [[/run a command/, 'once']] });
    assertOutcome(result, 'green');
    assert.equal(result.questions[0].command, 'node tools/make.js fees');
    assert.match(result.questions[0].detail, /It is generated\.\n.*restore cannot take back.*node_modules/);
    assert.equal(project.readings.length, 1);
    await project.cli('restore', 'last', '--to', '0');
    assert.equal(project.read(FILE), SHIPPING);
  });

  it('goes back to the model when a check no longer starts after its change to a manifest', async () => {
    const check = configFile({ checks: [{ name: 'lint', kind: 'lint', command: 'sh tools/lint.sh' }] });
    const upgrade = { 'tools/lint.sh': 'grep -q shop package.json && exit 1\nno-such-linter\n', 'next.json': '{}\n' };
    const project = await openProject({ ...files, ...check, ...upgrade }, [run('cp next.json package.json'), giveUp]);
    assertOutcome(await project.run('--allow-command', 'cp', '--allow', 'package.json'), 'needs-human');
    assert.match(project.requests[1].latest, /status="could-not-start"[^]*no-such-linter/);
  });

  it('may be edited, or declined with a reason', async () => {
    const project = await openProject(files, [make, make, repair]);
    const choices = ['no', 'edit'];
    await attend(project, {
      answers: [
        [/run a command/, () => choices.shift()],
        [/Why not/, 'It is slow.'],
        [/command to run/, 'echo mine'],
      ],
    });
    assert.equal(project.requests[1].body.messages.at(-1).content.at(-1).text, 'The user says: It is slow.');
    assert.match(project.requests[2].latest, /ran this instead: echo mine\n.*\nmine/);
  });

  it('may be allowed by its first words, and a look does not run the checks again', async () => {
    const project = await openProject(files, [run('git log -1'), run('git log --oneline'), repair]);
    const result = await attend(project, { answers: [[/run a command/, 'always']] });
    assert.deepEqual([result.questions.length, checksRun(result)], [1, 3]);
    assert.match(project.requests[2].latest, /Start/);
  });

  it('ends a run with nobody there, and runs at once when that is resumed with consent', async () => {
    const project = await openProject(files, [make]);
    const first = await project.run();
    assertOutcome(first, 'needs-human');
    assert.ok(first.resume.endsWith("--allow-command 'node tools/make.js'"), first.resume);
    assertOutcome(await project.paste(first), 'green');
    assert.equal(project.requests.length, 1);
  });

  it('that is allowed is one simple command, in the workspace', async () => {
    const project = await openProject(files, [
      run('git log; touch extra'),
      run('git log', { cwd: '..' }),
      run('git log \u202e'),
      repair,
    ]);
    assertOutcome(await project.run('--allow-command', 'git log'), 'green');
    const answers = project.requests
      .slice(1)
      .map(({ latest }) => /one simple command|not a folder|control characters/.test(latest));
    assert.deepEqual([answers, fs.existsSync(`${project.root}/extra`)], [[true, true, true], false]);
  });

  it('cannot be allowed by a repository', async () => {
    const project = await openProject({ ...files, ...configFile({ allowedCommands: ['node'] }) }, [make]);
    assert.match((await project.run()).reason, /allowedCommands/);
    assert.equal(project.read(FILE), SHIPPING);
  });

  it('keeps the run from green while a refused change of its stands', async () => {
    const project = await openProject(shop, [run(`sed -i s/2530/2040/ ${TEST}`), repair]);
    const first = await project.run('--allow-command', 'sed');
    assertOutcome(first, 'suspect');
    assertOutcome(await project.resume(), 'suspect');
    project.write({ [TEST]: SHIPPING_TEST });
    assertOutcome(await project.resume(), 'green');
  });
});

describe('missing packages', () => {
  function withDependency() {
    const library = makeFolder({ 'package.json': '{ "name": "fees", "version": "1.0.0" }', 'index.js': '' });
    const manifest = JSON.stringify({ dependencies: { fees: `file:${library}` } });
    const files = {
      ...shop,
      '.gitignore': 'node_modules\n',
      'package.json': manifest,
      [FILE]: `require('fees');\n${REPAIRED}`,
    };
    return openProject(files, [], { env: { npm_config_offline: 'true', npm_config_audit: 'false' } });
  }

  it('are installed with consent, lock file and all, and no model', async () => {
    const project = await withDependency();
    const result = await attend(project, { answers: [[/Dependencies are missing/, 'once']] });
    assertOutcome(result, 'green');
    assert.deepEqual(
      [result.changedFiles, project.requests.length + project.readings.length],
      [['package-lock.json'], 0],
    );
    assert.match(result.findings[0].message, /restore does not take that back/);
  });

  it('may be declined without a reason, since no model asked for them', async () => {
    const { questions } = await attend(await withDependency(), { answers: [[/Dependencies are missing/, 'no']] });
    assert.equal(questions.length, 1);
  });

  it('take one pasted command with nobody there', async () => {
    const project = await withDependency();
    const first = await project.run();
    assertOutcome(first, 'needs-human');
    assertOutcome(await project.paste(first), 'green');
  });

  it('leave out a detected linter, and never a test runner or a configured check', async () => {
    const scripts = (more) => ({
      'package.json': JSON.stringify({ scripts: { test: UNIT.command, ...more } }),
      'node_modules/.keep': '',
    });
    const detected = { [FILE]: REPAIRED, [TEST]: SHIPPING_TEST };
    const result = await (await openProject({ ...detected, ...scripts({ lint: 'no-such-linter .' }) })).run();
    assertOutcome(result, 'green');
    assert.match(result.notChecked[0].reason, /no-such-linter/);
    assertOutcome(
      await (await openProject({ ...detected, ...scripts({ test: 'no-such-runner', lint: 'true' }) })).run(),
      'error',
    );
    const listed = configFile({ checks: [UNIT, { name: 'lint', kind: 'lint', command: 'no-such-linter' }] });
    assertOutcome(await (await openProject({ ...detected, ...listed })).run(), 'error');
  });
});
