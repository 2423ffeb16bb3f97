import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertOutcome, openProject } from '../support/cli';
import { accept, attend, reject } from '../support/engine';
import { git } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, UNIT, configFile, repair, shop, tryRate } from '../support/shop';

const FILE = 'src/shipping.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const giveUp = useTool('ask_human', { question: 'What now?' });
const LEGACY = {
  'test/legacy.test.js': "require('node:test')('an old wound', () => { throw new Error('never healed'); });\n",
};

/** A linter that dislikes `const`, and can fix that. */
const LINTER = {
  'tools/lint.js': `const fs = require('node:fs');
const text = fs.readFileSync('${FILE}', 'utf8');
if (process.argv[2] === '--fix') fs.writeFileSync(process.argv[3], text.replaceAll('const ', 'let '));
else text.split('\\n').forEach((line, index) => {
  if (line.includes('const ')) console.log('${FILE}:' + (index + 1) + ':1: Prefer let'), (process.exitCode = 1);
});
`,
};
const LINT = { name: 'lint', kind: 'lint', command: 'node tools/lint.js' };

describe('a repository that is already red', () => {
  it('fixes the chosen failure, and keeps the baseline from the model', async () => {
    const project = await openProject({ ...shop, ...LEGACY }, [repair]);
    const result = await project.run('--only', 'a parcel pays');
    assertOutcome(result, 'fixed');
    assert.match(result.reason, /1 fixed, 1 already failing, none new/);
    assert.doesNotMatch(project.requests[0].text, /never healed/);
  });

  it('does not take a mistyped --only for nothing to fix', async () => {
    const result = await (await openProject(shop)).run('--only', 'test/shiping.test.js');
    assertOutcome(result, 'error');
    assert.match(result.reason, /a parcel pays the base fee/);
  });

  it('lets lint errors move to other lines, but not grow', async () => {
    const grows = propose('Fix', replace(FILE, BUG, 'const fee = BASE_FEE;\n  return fee + weight * RATE;'));
    const moves = propose(
      'Inline',
      replace(FILE, '  const fee = BASE_FEE;\n  return fee', '  return BASE_FEE'),
      replace(FILE, 'const BASE_FEE', '// Cents.\nconst BASE_FEE'),
    );
    const project = await openProject({ ...shop, ...LINTER, ...configFile({ checks: [UNIT, LINT] }) }, [grows, moves]);
    const result = await project.run('--check', 'unit');
    assertOutcome(result, 'fixed');
    assert.match(result.reason, /1 fixed, 2 already failing/);
    assert.doesNotMatch(project.requests[0].text, /Prefer let/);
    assert.match(project.requests[1].latest, /shipping\.js:6:1: Prefer let/);
  });

  it('lets the user tick what to fix', async () => {
    const project = await openProject({ ...shop, ...LEGACY }, [repair]);
    const tickParcel = ({ options }) => options.filter(({ label }) => label.includes('parcel')).map(({ id }) => id);
    assertOutcome(
      await attend(project, { request: { pickFailures: true }, answers: [[/Which failures/, tickParcel]] }),
      'fixed',
    );
  });

  it('keeps edits within --editable', async () => {
    const project = await openProject(shop, [repair, giveUp]);
    const result = await project.run('--editable', 'lib/**');
    assert.deepEqual([result.findings[0].status, project.read(FILE)], ['refused', SHIPPING]);
  });
});

describe('a slow suite', () => {
  it('runs only the failing tests between attempts, and everything before the verdict', async () => {
    const last = propose('Fix', replace(FILE, '140', '120'), replace(FILE, BUG, REPAIR));
    const project = await openProject(
      { ...shop, ...configFile({ checks: [{ ...UNIT, focus: 'node --test {tests}' }] }) },
      [tryRate(120, 130), tryRate(130, 140), last],
    );
    const result = await attend(project, { settings: { approval: 'auto' } });
    assertOutcome(result, 'green');
    const purposes = result.events.filter(({ type }) => type === 'check-started').map(({ purpose }) => purpose);
    assert.deepEqual(purposes, ['first', 'rerun', 'focus', 'focus', 'focus', 'full']);
  });
});

describe("the project's own tools", () => {
  const fixable = {
    ...shop,
    ...LINTER,
    [FILE]: REPAIRED,
    ...configFile({ checks: [UNIT, { ...LINT, fix: 'node tools/lint.js --fix {files}' }] }),
  };

  it('names missing dependencies before spending anything', async () => {
    const manifest = '{ "dependencies": { "parcel-rates": "1.0.0" } }\n';
    const project = await openProject(
      { ...shop, 'package.json': manifest, [FILE]: `require('parcel-rates');\n${SHIPPING}` },
      [repair],
    );
    const result = await project.run();
    assertOutcome(result, 'needs-human');
    assert.match(result.reason, /parcel-rates is not installed.*--allow-command 'npm install'/);
    assert.equal(project.requests.length, 0);
  });

  it("applies a check's fix without a key", async () => {
    const project = await openProject(fixable, [], { env: { ANTHROPIC_API_KEY: undefined } });
    assertOutcome(await project.run(), 'green');
    assert.equal(project.read(FILE), REPAIRED.replaceAll('const ', 'let '));
  });

  it('shows that fix as a diff with the files as they were, and lets it be rejected', async () => {
    const project = await openProject(fixable, [giveUp]);
    const stop = (_, run) => (run.stop(), 'Stop.');
    const look = () => (assert.equal(project.read(FILE), REPAIRED), reject()());
    const result = await attend(project, { reviews: [look], answers: [[/What now/, stop]] });
    assertOutcome(result, 'cancelled');
    assert.deepEqual([result.proposals[0].source, project.read(FILE)], ['autofix', REPAIRED]);
  });

  it('brings back a file that a rejected fix deleted, with its mode', async () => {
    const files = { ...fixable, ...configFile({ checks: [{ ...LINT, fix: 'rm {files}' }] }) };
    const project = await openProject(files, [{ text: 'No idea.' }]);
    fs.chmodSync(`${project.root}/${FILE}`, 0o755);
    const result = await attend(project, { reviews: [reject('We need it.')] });
    assert.equal(result.proposals[0].changes[0].after, null);
    assert.deepEqual([project.read(FILE), fs.statSync(`${project.root}/${FILE}`).mode & 0o777], [REPAIRED, 0o755]);
    assert.match(project.requests[0].text, /We need it\./);
  });

  it("joins the formatter's changes to the patch's checkpoint", async () => {
    const project = await openProject(
      { ...shop, ...LINTER, ...configFile({ afterEdit: 'node tools/lint.js --fix {files}' }) },
      [repair],
    );
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.deepEqual([result.checkpoints.length, project.read(FILE)], [1, REPAIRED.replaceAll('const ', 'let ')]);
    await project.cli('restore', 'last', '--to', '0');
    assert.equal(project.read(FILE), SHIPPING);
  });

  it('regenerates a file through an approved action, and never by hand', async () => {
    const files = {
      ...shop,
      [FILE]: REPAIRED.replace('= 490', "= require('./gen/fee.js')"),
      'src/gen/fee.js': 'module.exports = 1;\n',
      'tools/gen.js': "require('node:fs').writeFileSync('src/gen/fee.js', 'module.exports = 490;\\n');\n",
      ...configFile({ actions: [{ name: 'codegen', command: 'node tools/gen.js', writes: ['src/gen/**'] }] }),
    };
    const project = await openProject(files, [
      propose('By hand', replace('src/gen/fee.js', '1', '490')),
      useTool('run_command', { command: 'codegen', why: 'It is generated.' }),
    ]);
    const unlessWarned = (proposal) => (proposal.warnings.length ? reject()() : accept(proposal));
    const result = await attend(project, { reviews: [unlessWarned], answers: [[/run a command/, 'once']] });
    assertOutcome(result, 'green');
    assert.deepEqual(result.checkpoints, [{ number: 1, summary: 'Run codegen' }]);
  });
});

describe('a probe', () => {
  const probe = useTool('probe', {
    test: 'a parcel pays the base fee',
    edits: [replace(FILE, BUG, `console.log('weighs ' + weight * 2);\n  ${BUG}`)],
  });

  it('shows its output, is reverted, is no iteration, and has a cap', async () => {
    const project = await openProject(shop, [probe, probe, probe, probe, repair]);
    const result = await project.run();
    assertOutcome(result, 'green');
    assert.match(project.requests[1].latest, /weighs 34/);
    assert.match(project.requests[4].latest, /probes are used/);
    assert.deepEqual([result.iterations, project.read(FILE)], [1, REPAIRED]);
  });

  it('is reverted when the run is stopped under it', async () => {
    const project = await openProject(shop, [probe]);
    const result = await attend(project, { onEvent: (event, run) => event.purpose === 'trial' && run.stop() });
    assertOutcome(result, 'cancelled');
    assert.equal(result.proposals[0].source, 'probe');
    assert.equal(git(project.root, 'status', '--porcelain'), '');
  });
});
