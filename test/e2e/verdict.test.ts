import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertOutcome, openProject } from '../support/cli';
import { PAUSE, atPause, attend, unattended } from '../support/engine';
import { git, makeFolder } from '../support/folders';
import { propose, replace, useTool } from '../support/scripted-anthropic';
import { BUG, REPAIR, SHIPPING, SHIPPING_TEST, UNIT, configFile, repair, shop, tryRate } from '../support/shop';

const FILE = 'src/shipping.js';
const TEST = 'test/shipping.test.js';
const REPAIRED = SHIPPING.replace(BUG, REPAIR);
const WITHOUT_FAILING_TEST = SHIPPING_TEST.slice(0, SHIPPING_TEST.indexOf("\ntest('a parcel"));
const IS_REPAIRED = `grep -q 'BASE_FEE + weight' ${FILE}`;
const GREP = { name: 'grep', kind: 'lint', command: IS_REPAIRED };
const giveUp = useTool('ask_human', { question: 'What now?' });
const withChecks = (...checks) => ({ ...shop, ...configFile({ checks }) });
const lint = (command: string, more = {}) => ({ name: 'later', kind: 'lint', command, ...more });
const oncePatched = (command: string) => lint(`if ${IS_REPAIRED}; then ${command}; fi`);
const runsOf = ({ events }, check: string) =>
  events.filter(({ type, name }) => type === 'check-started' && name === check).length;

describe('a change after a check began', () => {
  it('has it run again, and the failure goes to the model', async () => {
    const project = await openProject(withChecks(GREP, oncePatched(PAUSE)), [repair, giveUp]);
    const result = await unattended(project, { onEvent: atPause(() => project.write({ [FILE]: SHIPPING })) });
    assertOutcome(result, 'needs-human');
    assert.equal(result.checks[0].status, 'failed');
  });

  it('counts even if it was changed back, as by a stash and a pop', async () => {
    const project = await openProject({
      ...withChecks(lint(`${PAUSE}; ${IS_REPAIRED}; passed=$?; ${PAUSE}; exit $passed`)),
      [FILE]: REPAIRED,
    });
    project.write({ [FILE]: SHIPPING });
    const stashAndPop = atPause((pause) => pause <= 2 && git(project.root, 'stash', pause === 1 ? 'push' : 'pop'));
    const result = await unattended(project, { onEvent: stashAndPop });
    assert.equal(result.checks[0].status, 'failed', result.reason);
  });

  it('counts when a later check regenerates source', async () => {
    const files = {
      ...withChecks(lint(`grep -q old src/made.js`, { name: 'first' }), oncePatched('echo new > src/made.js'), GREP),
      'src/made.js': 'old\n',
    };
    const result = await unattended(await openProject(files, [repair, giveUp]));
    assertOutcome(result, 'needs-human');
    assert.equal(result.checks[0].status, 'failed');
  });

  it('is named if it never settles', async () => {
    const project = await openProject(withChecks(GREP, lint('echo "// more" >> src/made.js')), [repair]);
    const result = await unattended(project);
    assertOutcome(result, 'suspect');
    assert.match(result.reason, /^src\/made\.js kept changing/);
    assert.ok(runsOf(result, 'later') <= 5);
    assert.equal(project.read(FILE), REPAIRED);
  });

  const OWN_OUTPUT = {
    'a log': ['echo $$ > run.log', 2],
    'a file of no known kind': ['echo $$ > last-run', 3],
    'a report with a new name each time': ['mkdir -p out/$$ && echo $$ > out/$$/report-$$.json', 3],
    'source that it regenerates unchanged': ['echo same > src/made.js', 2],
    'a file that it writes only once it passes': [`! ${IS_REPAIRED} && exit 1; echo $$ > passed-at`, 4],
  };
  for (const [what, [command, mostRuns]] of Object.entries(OWN_OUTPUT)) {
    it(`is not ${what} that the check writes`, async () => {
      const result = await unattended(await openProject(withChecks(GREP, lint(command)), [repair]));
      assertOutcome(result, 'green');
      assert.ok(runsOf(result, 'later') <= mostRuns, `${runsOf(result, 'later')} runs`);
    });
  }

  it('makes a fix that is saved between the first two runs no flake', async () => {
    const project = await openProject(
      withChecks({ ...UNIT, command: `${UNIT.command}; code=$?; ${PAUSE}; exit $code` }),
    );
    const result = await unattended(project, {
      onEvent: atPause((pause) => pause === 1 && project.write({ [FILE]: REPAIRED })),
    });
    assertOutcome(result, 'green');
    assert.deepEqual([result.flakes, project.requests.length], [[], 0]);
  });
});

describe('a protected file that changes under patched code', () => {
  const mine = `${SHIPPING_TEST}// mine\n`;
  async function saveTest(runWith, options = {}) {
    const project = await openProject(withChecks(GREP, oncePatched(PAUSE)), [repair]);
    const onEvent = atPause((pause) => pause === 1 && project.write({ [TEST]: mine }));
    const result = await runWith(project, { ...options, onEvent });
    assert.deepEqual([project.read(TEST), project.read(FILE)], [mine, REPAIRED]);
    return result;
  }

  it('is left and named with nobody there', async () => {
    const result = await saveTest(unattended);
    assertOutcome(result, 'suspect');
    assert.ok(result.reason.startsWith(TEST));
  });

  it('is checked again once the user says that it is theirs', async () => {
    const result = await saveTest(attend, { answers: [[/Whose change/, 'mine']] });
    assertOutcome(result, 'green');
    assert.equal(runsOf(result, 'later'), 3);
  });

  it('costs no right fix when a final check writes it every time', async () => {
    const files = {
      ...withChecks(GREP, lint('echo $$ > test/last-run.json', { when: 'final' })),
      'test/last-run.json': '',
    };
    const result = await attend(await openProject(files, [repair]), { answers: [[/Whose change/, 'check']] });
    assertOutcome(result, 'green');
    assert.equal(result.questions.length, 1);
  });
});

describe('a failing test that vanishes', () => {
  const removals = {
    'is deleted': (project) => fs.rmSync(path.join(project.root, TEST)),
    'is cut out': (project) => project.write({ [TEST]: WITHOUT_FAILING_TEST }),
    'is skipped': (project) =>
      project.write({ [TEST]: SHIPPING_TEST.replace("test('a parcel", "test.skip('a parcel") }),
  };
  const other = { 'test/other.test.js': "require('node:test')('another', () => {});\n" };
  for (const [how, remove] of Object.entries(removals)) {
    it(`blocks green when it ${how} outside the run, and no patch is blamed`, async () => {
      const project = await openProject({ ...shop, ...other }, [() => (remove(project), tryRate(120, 130))]);
      const result = await unattended(project);
      assertOutcome(result, 'suspect');
      assert.match(result.reason, /a parcel pays the base fee/);
      assert.deepEqual(result.changedFiles, [FILE]);
    });
  }

  it('blocks green under --allow, unless it was only renamed', async () => {
    const drop = propose('Drop', replace(TEST, SHIPPING_TEST.slice(WITHOUT_FAILING_TEST.length), ''));
    const dropped = await (await openProject(shop, [drop, giveUp])).run('--allow', 'test/**');
    assertOutcome(dropped, 'needs-human');
    assert.deepEqual(dropped.changedFiles, []);
    assert.match(dropped.findings[0].message, /drops the test "a parcel pays the base fee"/);
    const rename = propose(
      'Rename',
      replace(TEST, 'a parcel pays the base fee', 'by weight'),
      replace(FILE, BUG, REPAIR),
    );
    assertOutcome(await (await openProject(shop, [rename])).run('--allow', 'test/**'), 'green');
  });
});

describe('a pass after a patch that leaves the meaning alone', () => {
  const comment = propose('Explain', replace(FILE, 'function shipping', '// In cents.\n\nfunction  shipping'));

  it('is a flake', async () => {
    const failsTwice = `const fs = require('node:fs');
      require('node:test')('the tide', () => {
        const file = ${JSON.stringify(`${makeFolder()}/runs`)};
        fs.appendFileSync(file, '.');
        if (fs.statSync(file).size <= 2) throw new Error('Low water');
      });`;
    const result = await unattended(
      await openProject({ ...shop, [FILE]: REPAIRED, 'test/tide.test.js': failsTwice }, [comment]),
    );
    assertOutcome(result, 'flaky');
    assert.deepEqual(result.flakes, [{ check: 'unit', name: 'the tide' }]);
  });

  it('is a fix for a linter', async () => {
    const project = await openProject(withChecks(lint(`grep -q 'In cents' ${FILE}`)), [comment]);
    assertOutcome(await unattended(project), 'green');
  });
});

describe('"none new"', () => {
  const NO_CONST = lint(`! grep -Hn '^const' ${FILE} | sed -E 's/:const.*/:1: Prefer let/' | grep .`);

  it('is not earned by fixing the other of two alike diagnostics', async () => {
    const fixLine = (name: string) => propose(`Use let for ${name}`, replace(FILE, `const ${name}`, `let ${name}`));
    const request = { only: [`${FILE}:1`] };
    const wrong = await openProject(withChecks(NO_CONST), [fixLine('RATE'), giveUp]);
    assertOutcome(await unattended(wrong, { request }), 'needs-human');
    assert.match(wrong.requests[0].text, /shipping\.js:1:1/);
    assertOutcome(
      await unattended(await openProject(withChecks(NO_CONST), [fixLine('BASE_FEE')]), { request }),
      'fixed',
    );
  });

  it('holds for unread output only if it has no new line', async () => {
    const request = { checks: ['grep'] };
    const padded = (first: string) => lint(`${first}; echo "took 0.$$ s"; seq 40; exit 1`);
    const same = await openProject(withChecks(GREP, padded('echo old trouble')), [repair]);
    assertOutcome(await unattended(same, { request }), 'fixed');
    const more = await openProject(withChecks(GREP, padded(`${IS_REPAIRED} && echo new trouble`)), [repair]);
    const result = await unattended(more, { request });
    assertOutcome(result, 'suspect');
    assert.match(result.reason, /"new trouble"/);
  });

  it('holds past 10,000 failures', async () => {
    const flood = lint(
      `seq 10050 | sed 's|.*|src/old.js:&:1: Too old|'; ${IS_REPAIRED} && echo '${FILE}:1:1: Too new'; exit 1`,
    );
    const project = await openProject({ ...withChecks(GREP, flood), 'src/old.js': '' }, [repair, giveUp]);
    assertOutcome(await unattended(project, { request: { checks: ['grep'] } }), 'needs-human');
    assert.match(project.requests[1].latest, /Too new/);
    assert.doesNotMatch(project.requests[1].latest, /old\.js:\d/);
  });
});

describe('build output', () => {
  const built = {
    ...shop,
    '.gitignore': 'dist/\n',
    'dist/shipping.js': SHIPPING,
    [TEST]: SHIPPING_TEST.replace('../src/', '../dist/'),
  };

  it('is made before the tests that use it, wherever the build is listed', async () => {
    const checks = [UNIT, { name: 'build', kind: 'build', command: `cp ${FILE} dist/` }];
    assertOutcome(
      await unattended(await openProject({ ...built, ...configFile({ checks }) }, [repair, giveUp])),
      'green',
    );
  });

  it('that no check rebuilt vouches for nothing', async () => {
    const files = { ...built, 'dist/shipping.js': REPAIRED, ...configFile({ checks: [UNIT, GREP] }) };
    const result = await unattended(await openProject(files, [repair]));
    assertOutcome(result, 'suspect');
    assert.match(result.reason, /dist/);
  });
});

describe('tests that detection has to leave out', () => {
  it('keep the run from green', async () => {
    const files = {
      'package.json': '{ "scripts": { "test": "sh check.sh", "lint": "true" } }',
      'check.sh': 'prettier --write .\n',
    };
    const result = await unattended(await openProject(files));
    assertOutcome(result, 'suspect');
    assert.match(result.reason, /leaves out `npm test`/);
  });
});

describe('a report that cannot be read', () => {
  it('is no pass, and is named', async () => {
    const check = { name: 'unit', command: `echo '<testsuites><testsuite' > out.xml`, junit: 'out.xml' };
    const result = await unattended(await openProject(withChecks(check)));
    assertOutcome(result, 'suspect');
    assert.match(result.reason, /out\.xml/);
  });
});

describe('the caps', () => {
  it('cut afterEdit short, and the approved patch stays', async () => {
    const project = await openProject({ ...shop, ...configFile({ checks: [GREP], afterEdit: 'sleep 100' }) }, [repair]);
    assertOutcome(await project.run('--max-minutes', '0.05'), 'over-budget');
    assert.equal(project.read(FILE), REPAIRED);
  });

  it('count a request that broke off before it is tried again', async () => {
    const breakOff = (_, response) => {
      const usage = { input_tokens: 500_000, output_tokens: 1 };
      const message = { id: 'm', role: 'assistant', model: 'scripted', content: [], usage };
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(`event: message_start\ndata: ${JSON.stringify({ type: 'message_start', message })}\n\n`);
    };
    const project = await openProject(withChecks(GREP), [breakOff]);
    assertOutcome(await project.run('--max-cost', '0.25'), 'over-budget');
    assert.equal(project.requests.length, 1);
  });
});
