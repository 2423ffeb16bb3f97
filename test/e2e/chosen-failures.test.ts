import assert from 'node:assert/strict';
import { assertOutcome, openProject } from '../support/cli';
import { attend } from '../support/engine';
import { propose, replace } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, configFile, repair, shop } from '../support/shop';

/** Reports `var`, a missing semicolon and `eval`, and can fix the first two. */
const LINTER = `const fs = require('fs');
const lines = fs.readFileSync('old.js', 'utf8').split('\\n');
if (process.argv[2]) {
  fs.writeFileSync('old.js', lines.map((line) => line.replace('var ', 'let ').replace(/(\\d)(\\r?)$/, '$1;$2')).join('\\n'));
  process.exit();
}
const rules = { 'no-var': /^var/, semi: /\\d\\r?$/, 'no-eval': /eval/ };
lines.forEach((line, at) => {
  for (const [rule, pattern] of Object.entries(rules)) {
    if (!pattern.test(line)) continue;
    console.log('old.js:' + (at + 1) + ':1: error: breaks ' + rule);
    process.exitCode = 1;
  }
});`;
const OLD = ['var a = 1;', 'var b = 2;', 'var c = 3', 'eval(a);', 'var d = 4;', ''].join('\r\n');
const linted = {
  ...configFile({ checks: [{ name: 'lint', kind: 'lint', command: 'node lint.js', fix: 'node lint.js --fix' }] }),
  'lint.js': LINTER,
  'old.js': OLD,
};
const problem = (line: number, message: string) => ({ targets: [{ kind: 'problem', file: 'old.js', line, message }] });

describe('a fixer, when only some failures are chosen', () => {
  it('changes only the line of the chosen one', async () => {
    const project = await openProject(linted);
    const run = await attend(project, { request: problem(2, 'breaks no-var') });
    assert.equal(project.read('old.js'), OLD.replace('var b', 'let b'));
    assert.match(run.reason, /^1 fixed, 5 already failing/);
  });

  it('counts a failure that went with it', async () => {
    const project = await openProject(linted);
    const run = await attend(project, { request: problem(3, 'breaks semi') });
    assert.equal(project.read('old.js'), OLD.replace('var c = 3', 'let c = 3;'));
    assert.match(run.reason, /^2 fixed, 4 already failing/);
  });

  it('changes nothing if it cannot fix that one', async () => {
    const project = await openProject(linted, [propose('Do without', replace('old.js', 'eval(a);', 'void a;'))]);
    const run = await attend(project, { request: problem(4, 'breaks no-eval') });
    assert.deepEqual(
      run.proposals.map(({ source }) => source),
      ['model'],
    );
    assert.equal(project.read('old.js'), OLD.replace('eval(a)', 'void a'));
  });
});

describe('a run for what the user pointed at', () => {
  const files = {
    ...shop,
    'src/unused.js': '',
    'test/other.test.js': `const { describe, test } = require('node:test');
describe('first', () => {
  test('same name', () => {});
});
describe('second', () => {
  test('same name', () => { throw new Error('still sore'); });
});
`,
  };
  const tests = (...titles: string[]) => ({ kind: 'tests', file: 'test/other.test.js', tests: [{ titles }] });
  const chosenOf = ({ state }) => state.rounds[0].failing;

  it('fixes the tests that use a source file', async () => {
    const project = await openProject(files, [repair]);
    assertOutcome(
      await attend(project, { request: { targets: [{ kind: 'path', path: 'src/shipping.js' }] } }),
      'fixed',
    );
    assert.doesNotMatch(project.requests[0].text, /still sore/);
    assert.equal(project.read('src/shipping.js'), SHIPPING.replace(BUG, REPAIR));
  });

  it('asks which to fix when no failure can be tied to the file', async () => {
    const run = await attend(await openProject(files, [repair]), {
      request: { targets: [{ kind: 'path', path: 'src/unused.js' }] },
      answers: [[/no failure there/, ({ options }) => options.find(({ label }) => /base fee/.test(label)).id]],
    });
    assertOutcome(run, 'fixed');
  });

  it('does not take a failing test for its passing namesake', async () => {
    const project = await openProject(files);
    assert.equal(chosenOf(await attend(project, { request: { targets: [tests('first', 'same name')] } })), 0);
    assert.equal(chosenOf(await attend(project, { request: { targets: [tests('second')] } })), 1);
    assert.match(project.requests[0].text, /still sore/);
  });

  it('is named after what was chosen', async () => {
    const { state } = await attend(await openProject(files, [repair]), { request: { only: ['base fee'] } });
    assert.equal(state.start.title, 'Fix base fee');
  });
});
