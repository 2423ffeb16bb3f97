import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Screen } from '../../../src/checks/output/screen';
import { runCheck, runPlain } from '../../../src/checks/run-check';
import { waitFor } from '../../support/cli';
import { checkOf, counts, placeOf, read, recording, site } from './support';

function shown(...chunks: string[]) {
  const screen = new Screen();
  return [...chunks.flatMap((chunk) => screen.write(chunk)), ...screen.end()];
}

describe('running a check', () => {
  it('keeps what a terminal would be left showing', () => {
    assert.deepEqual(shown('10%\r100%\r\n\x1b[31mred\x1b[0m\r\r\nab\bc'), ['100%', 'red', 'ac']);
    assert.deepEqual(shown('kept\r\nold\r\nold\r\n\x1b[2A\x1b[Jnew\r\n'), ['kept', 'new']);
    assert.deepEqual(shown('\x1b]8;;http://a\x07link\x1b]8;;\x1b\\\x1b(B'), ['link']);
  });

  it('shows the same lines wherever the output is cut into chunks', () => {
    for (const { output } of ['vitest.redrawn', 'gradle.rich', 'pytest.plain'].map(recording)) {
      const whole = shown(output);
      const property = fc.property(fc.integer({ min: 1, max: 50 }), (size) => {
        assert.deepEqual(shown(...output.match(new RegExp(`[^]{1,${size}}`, 'g'))), whole);
      });
      fc.assert(property, { seed: 1, numRuns: 15 });
    }
  });

  it('keeps the failure from the middle of 30 MB of noise', async () => {
    const { output, files } = recording('node.spec');
    const noise = `error: retrying request 17 ${'.'.repeat(71)}\r\n`.repeat(150_000);
    const result = await read(`${noise}${output}${noise}the end`, { files, chunk: 65_536 });
    assert.deepEqual([result.tests, result.failures.length], [counts(2, 3, 1), 3]);
    assert.match(result.excerpt, /7 !== 10[^]*lines cut[^]*the end$/);
    assert.ok(result.excerpt.length < 12_000);
  });

  it("finds an unknown runner's error among noise, and both ends of an endless line", async () => {
    const noise = 'debug: tick\n'.repeat(5000);
    const buried = await read(`${noise}FAILED: wanted 4, got 5\n${noise}`);
    assert.match(buried.failures[0].message, /wanted 4, got 5/);
    assert.equal(buried.tests, null);
    const { excerpt, log } = await read(`start${'x'.repeat(5_000_000)}end`);
    assert.match(excerpt, /^startx+ … x+end$/);
    assert.ok(log.length < 5000);
  });

  const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i + 1)}\n`).join('');
  const MANY = {
    diagnostics: (count) => lines(count, (i) => `a.ts(${i},1): error TS1: Wrong ${i}.`),
    'guessed diagnostics': (count) => lines(count, (i) => `a.ts:${i}:1: Wrong ${i}.`),
    'warnings that fail': (count) =>
      `a.ts\n${lines(count, (i) => `  ${i}:1  warning  Wrong ${i}  rule`)}ESLint found too many warnings\n`,
    'TAP tests': (count) => `TAP version 13\n${lines(count, (i) => `not ok ${i} - case ${i}`)}1..${count}\n`,
    'Go tests': (count) => `${lines(count, (i) => `--- FAIL: Test${i} (0.00s)`)}FAIL\tshop\t0.1s\n`,
  };
  for (const [kind, output] of Object.entries(MANY)) {
    it(`lists 200,000 ${kind} one by one, and says how many more there were`, async () => {
      const { failures } = await read(output(200_005), { files: { 'a.ts': '' }, chunk: 65_536 });
      assert.deepEqual(failures.pop(), { id: 'unlisted', kind: 'output', name: 'test', message: '5 more failures.' });
      assert.equal(new Set(failures.map(({ id }) => id)).size, 200_000);
      assert.equal(failures.at(-1).detail, undefined);
    });
  }

  it('keeps a value that quotes a whole stack in one line, and drops a frame of the runtime', async () => {
    const value = 'got <pre>Error: nope<br>at run (app.js:1:1)<br>at emit (node:events:5:2)</pre>';
    const { excerpt } = await read(`${value}\n    at tick (node:internal/timers:1:1)\n`);
    assert.equal(excerpt.trim(), value);
  });

  it('names a passing test that follows many failures', async () => {
    const output = `TAP version 13\n${lines(100_001, (i) => `not ok ${i} - case ${i}`)}ok 100002 - mended\n1..100002\n`;
    const { cases, failures } = await read(output, { chunk: 65_536 });
    assert.deepEqual([failures.length, cases.at(-1)], [100_001, { id: 'mended', status: 'passed' }]);
  });

  it('masks secrets that arrive in pieces, in all that it keeps', async () => {
    const body = `${'QUJD'.repeat(16)}\r\n`.repeat(80);
    const key = ['-----BEGIN', `PRIVATE KEY-----\r\n${body}-----END PRIVATE KEY-----`].join(' ');
    const files = { '.env': 'PASSWORD=purple-monkey-77\n' };
    const { log, excerpt, failures } = await read(`${key}\r\nerror: purple-\x1b[1mmonkey-77`, { files, chunk: 3 });
    for (const text of [log, excerpt, JSON.stringify(failures)]) {
      assert.doesNotMatch(text, /monkey|QUJD/);
      assert.match(text, /error: \[masked\]/);
    }
  });

  it('loses no last line, and points at a crash', async () => {
    const { run } = await site({
      'boom.js': "\nthrow new RangeError('too far');\n",
      'long.js':
        "for (let n = 1; n <= 20000; n++) console.log(`${n}`); process.stdout.write('last'); process.exitCode = 1;",
    });
    assert.match((await run({ command: 'node long.js' })).failures[0].message, /20000\nlast$/);
    const [crash] = (await run({ command: 'node boom.js' })).failures;
    assert.deepEqual([crash.kind, placeOf(crash)], ['output', 'boom.js:2']);
    assert.match(crash.message, /RangeError: too far/);
  });

  it('gives a failure to a check that is silent or out of time', async () => {
    const { run, execution } = await site();
    assert.match((await run({ command: 'exit 3' })).failures[0].message, /exited with code 3/);
    const late = await runCheck(checkOf({ command: 'node -e "setTimeout(Date, 60000)"' }), {
      ...execution,
      timeoutMs: 100,
    });
    assert.deepEqual([late.status, late.failures[0].kind], ['timed-out', 'output']);
  });

  it('gives a failure to a check that a signal ended', async () => {
    const { run } = await site();
    assert.match((await run({ command: 'kill -KILL $$' })).failures[0].message, /was killed/);
  });

  it('reports a prompt until it is answered', async () => {
    const { execution, seen } = await site();
    const line = 'printf "Drop the table? [y/N] "; read answer; echo "got $answer"';
    const running = runPlain({ line, cwd: '.', env: {} }, execution);
    await waitFor('the prompt', () => seen.prompts.length);
    seen.terminal.write('y\r');
    assert.match((await running).excerpt, /got y$/);
    assert.deepEqual(seen.prompts, ['Drop the table? [y/N]', null]);
  });
});
