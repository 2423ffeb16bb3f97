import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shelfOf } from '../../src/history/home';
import { assertOutcome, openProject } from '../support/cli';
import { PROJECT_ROOT, git } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, configFile, repair, shop, tryRate } from '../support/shop';

const FILE = 'src/shipping.js';
const TEST = 'test/shipping.test.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const ask = useTool('ask_human', { question: 'Is there a base fee?' }, 'Let me ask.');
const quick = {
  ...shop,
  ...configFile({ checks: [{ name: 'grep', kind: 'lint', command: `grep -q 'BASE_FEE + weight' ${FILE}` }] }),
};
const usersTurns = ({ body }) =>
  body.messages
    .flatMap(({ role, content }) =>
      role === 'user' ? content.filter(({ type }) => type === 'text').map(({ text }) => text) : [],
    )
    .join('\n');

describe('resume', () => {
  it('answers a question in the same conversation, as the same run', async () => {
    const project = await openProject(quick, [ask, repair]);
    const first = await project.run();
    assertOutcome(first, 'needs-human');
    assert.ok(first.reason.endsWith(`fix-until-green resume ${first.runId} --message 'YOUR ANSWER'`), first.reason);
    const second = await project.resume('--message', 'Yes, 490.');
    assertOutcome(second, 'green');
    assert.deepEqual([second.runId, second.usage.requests], [first.runId, 3]);
    const [before, after] = project.requests.map(({ body }) => body);
    assert.equal(after.messages[0].content[0].text, before.messages[0].content[0].text);
    assert.equal(after.messages[2].content[0].type, 'tool_result');
    assert.match(usersTurns(project.requests[1]), /Yes, 490\./);
    assert.equal((await project.cli('history', '--json')).json.runs.length, 1);
    assert.equal((await project.cli('show', 'last')).stderr, '');
  });

  it('sends the failures again, but only the code that has changed', async () => {
    const project = await openProject(shop, [ask, ask, repair]);
    await project.run();
    await project.resume('--message', 'Look again.');
    assert.match(project.requests[1].latest, /a parcel pays the base fee/);
    assert.doesNotMatch(project.requests[1].latest, /<file /);
    fs.appendFileSync(path.join(project.root, FILE), '// Rates are in cents.\n');
    assertOutcome(await project.resume('--message', 'Yes.'), 'green');
    assert.match(project.requests[2].latest, /<file path="src\/shipping\.js">[^]*Rates are in cents/);
  });

  it('applies the patch that waited for approval, with no further request', async () => {
    const project = await openProject(quick, [repair]);
    const { json } = await project.cli('run', '--json');
    assertOutcome(await project.paste(json), 'green');
    assert.equal(project.requests.length, 1);
  });

  it('gets a fresh budget, says how far it had come, and keeps its checkpoints', async () => {
    const count = {
      name: 'todo',
      kind: 'lint',
      command: "! grep -Hn todo list.txt | sed 's/:todo/:1: To do/' | grep .",
    };
    const tick = (item: string) => propose(`Do ${item}`, replace('list.txt', `todo ${item}`, `done ${item}`));
    const files = { 'list.txt': 'todo a\ntodo b\n', ...configFile({ checks: [count] }) };
    const project = await openProject(files, [tick('a'), tick('b')]);
    const first = await project.run('--max-iterations', '1');
    assert.match(first.reason, /cap of 1 iteration, having brought 2 failures down to 1\./);
    const second = await project.paste(first);
    assertOutcome(second, 'green');
    assert.deepEqual([second.iterations, second.checkpoints.map(({ number }) => number)], [2, [1, 2]]);
    await project.cli('restore', 'last', '--to', '0');
    assert.equal(project.read('list.txt'), files['list.txt']);
  });

  it('tries again after an outage, and after a crash', async () => {
    const refuse = (_, response) => void response.writeHead(401).end('{}');
    const crash = () => void running.child.kill('SIGKILL');
    const project = await openProject(quick, [refuse, tryRate(120, 130), crash, repair]);
    assertOutcome(await project.run(), 'error');
    const running = project.start('resume', 'last');
    await running.ended;
    const result = await project.resume();
    assertOutcome(result, 'green');
    assert.equal(result.checkpoints.length, 2);
    assert.match(project.requests[3].text, /Try a rate of 130/);
  });

  it('makes a change that is asked for after green, even one that takes the last patch back', async () => {
    const reorder = propose('Reorder', replace(FILE, REPAIR, 'return weight * RATE + BASE_FEE;'));
    const back = propose('Back', replace(FILE, 'return weight * RATE + BASE_FEE;', REPAIR));
    const project = await openProject(shop, [repair, reorder, back]);
    await project.run('--commit', 'green');
    assertOutcome(await project.resume(), 'green');
    assert.equal(project.requests.length, 1);
    assertOutcome(await project.resume('--message', 'Put the fee last.'), 'green');
    assert.match(git(project.root, 'show', `HEAD:${FILE}`), /RATE \+ BASE_FEE/);
    assertOutcome(await project.resume('--message', 'No, as it was.'), 'green');
    assert.deepEqual([project.read(FILE), git(project.root, 'status', '--porcelain')], [REPAIRED, '']);
    assert.equal(project.requests[2].text.match(/Put the fee last/g).length, 1);
  });

  it('keeps its baseline and its edit limits', async () => {
    const legacy = {
      'test/old.test.js': "require('node:test')('an old wound', () => { throw new Error('never healed'); });\n",
    };
    const outside = propose('Elsewhere', replace('lib/a.js', '', '// a\n'));
    const project = await openProject({ ...shop, ...legacy }, [ask, outside, repair]);
    await project.run('--only', TEST, '--editable', 'src/**');
    const result = await project.resume('--message', 'Yes.');
    assertOutcome(result, 'fixed');
    assert.deepEqual(result.changedFiles, [FILE]);
    assert.doesNotMatch(project.requests[2].text, /never healed/);
  });

  it('takes in what the user did meanwhile, and notices a test that was dropped', async () => {
    const project = await openProject(shop, [ask]);
    await project.run();
    const without = (name: string) => SHIPPING_TEST.replace(new RegExp(`test\\('${name}[^]*?\\n\\}\\);\\n`), '');
    for (const name of ['a parcel', 'nothing ships']) {
      project.write({ [FILE]: REPAIRED, [TEST]: without(name) });
      const result = await project.resume();
      assertOutcome(result, 'suspect');
      assert.ok(result.reason.includes(name), result.reason);
    }
    project.write({ [TEST]: SHIPPING_TEST.replace('a parcel pays', 'each parcel pays') });
    assertOutcome(await project.resume(), 'green');
    assert.equal(project.requests.length, 1);
  });

  it('does not wash out a test that patched code rewrote', async () => {
    const helper = `require('node:fs').writeFileSync('${TEST}', ${JSON.stringify(SHIPPING_TEST.replace('2530', '2040'))});\n`;
    const load = propose('Load', replace(FILE, 'const BASE_FEE', "require('./helper.js');\nconst BASE_FEE"));
    const project = await openProject({ ...shop, 'src/helper.js': helper }, [load]);
    assertOutcome(await project.run(), 'suspect');
    assertOutcome(await project.resume(), 'suspect');
  });

  it('goes on in the phase that it was in', async () => {
    const test = `${SHIPPING_TEST}test('heavy', () => assert.throws(() => shipping(31)));\n`;
    const build = propose(
      'Refuse',
      replace(FILE, REPAIR, `if (weight > 30) throw new RangeError('heavy');\n  ${REPAIR}`),
    );
    const steps = [
      useTool('propose_tests', { tests: ['31 kg'] }),
      propose('Test', replace('test/heavy.test.js', '', test)),
      ask,
      build,
    ];
    const project = await openProject({ ...shop, [FILE]: REPAIRED }, steps);
    assertOutcome(await project.run('--workflow', 'feature', '--goal', 'Refuse heavy parcels'), 'needs-human');
    assertOutcome(await project.resume('--message', 'Throw.'), 'green');
    assert.equal(project.requests.length, 4);
  });

  it('refuses on another branch, and names an unknown run', async () => {
    const project = await openProject(quick, [ask]);
    await project.run();
    git(project.root, 'switch', '-c', 'other');
    assert.match((await project.resume()).reason, /worked on the branch main/);
    assert.match((await project.cli('resume', 'nope', '--json')).json.reason, /has no run nope/);
  });

  it('carries on a run of release 0.1.0 with a fresh conversation', async () => {
    const fixture = path.join(PROJECT_ROOT, 'test/fixtures/format-1');
    const project = await openProject({}, [propose('Note it', replace('note.txt', '', 'Done.\n'))], { git: false });
    fs.cpSync(path.join(fixture, 'after'), project.root, { recursive: true });
    fs.cpSync(path.join(fixture, 'runs'), await shelfOf(project.root, project.env), { recursive: true });
    const result = await project.resume('--approve', 'auto', '--message', 'Leave a note.');
    assertOutcome(result, 'green');
    assert.deepEqual([result.checkpoints.at(-1).number, project.requests[0].body.messages.length], [3, 1]);
    await project.cli('restore', 'last', '--to', '0');
    assert.equal(project.read('price.cjs'), fs.readFileSync(path.join(fixture, 'before/price.cjs'), 'utf8'));
  });
});
