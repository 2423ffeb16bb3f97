// What every backend must do. With FIX_UNTIL_GREEN_LIVE_GIBIL=1 the gibil part uses the real gibil, on a paid VM.
import assert from 'node:assert/strict';
import { randomBytes, randomInt } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { runCheck } from '../../../src/checks/run-check';
import { sha256 } from '../../../src/workspace/hash';
import { writeFiles } from '../../support/folders';
import { STAND_IN_NEEDS, standInGibil } from '../../support/gibil';
import { requires } from '../../support/requires';
import { checkOf, site } from '../../unit/checks/support';
import { SANDBOX_NEEDS, disposeAll, open, whenPrinted } from './harness';

const IS_LIVE = Boolean(process.env.FIX_UNTIL_GREEN_LIVE_GIBIL);
const KEY = 'sk-ant-contract-0123456789';
const BINARY = randomBytes(120_000);
const ODD_NAME = `it's a "$name" *\u00e9\u{1f642}.bin`;
const LONG_NAME = `${'deep/'.repeat(30)}${'n'.repeat(120)}.txt`;

for (const [name, overPipes] of [['local'], ['local', true], ['sandbox'], ['gibil']]) {
  describe(`the ${name} backend keeps the contract${overPipes ? ' over pipes' : ''}`, function () {
    if (name === 'sandbox') requires(...SANDBOX_NEEDS);
    if (name === 'gibil' && !IS_LIVE) requires(STAND_IN_NEEDS);
    if (IS_LIVE) this.timeout(15 * 60_000);
    let subject, run, backend;

    before(async () => {
      subject = await open(name, {
        files: {
          'a.txt': 'one\n',
          'sub dir/b.txt': 'two\n',
          '.gitignore': 'out/\n',
          [ODD_NAME]: BINARY,
          [LONG_NAME]: 'far',
        },
        env: {
          ...(name === 'gibil' && !IS_LIVE ? standInGibil().env : {}),
          ANTHROPIC_API_KEY: KEY,
          COPY_OF_IT: `Bearer ${KEY}`,
          GITHUB_TOKEN: 'forge-token',
          ELECTRON_RUN_AS_NODE: '1',
          NODE_TEST_CONTEXT: 'child',
          PAGER: 'less',
          FIX_UNTIL_GREEN_PTY: overPipes && 'off',
        },
      });
      ({ run, backend } = subject);
      fs.writeFileSync(path.join(subject.root, 'tool.sh'), '#!/bin/sh\necho tool ran\n', { mode: 0o755 });
      fs.symlinkSync('sub dir/b.txt', path.join(subject.root, 'link'));
      await subject.sync();
    });
    after(disposeAll);

    it('runs in the folder asked for, under the root that it names', async () => {
      assert.deepEqual(await run('pwd; cat b.txt', { cwd: 'sub dir' }), {
        status: 'passed',
        exitCode: 0,
        output: `${backend.root}/sub dir\ntwo\n`,
      });
    });

    it('has a scratch folder outside the workspace, which lasts from one command to the next', async () => {
      assert.ok(!backend.scratch.startsWith(`${backend.root}/`));
      assert.equal((await run('echo built > "$FIX_UNTIL_GREEN_SCRATCH/out"')).status, 'passed');
      assert.equal((await run(`cat ${backend.scratch}/out`)).output, 'built\n');
      assert.equal(Buffer.from(await backend.takeScratch('out')).toString(), 'built\n');
      assert.equal(await backend.takeScratch('out'), null);
    });

    it('gets the report of a runner whose output counts nothing', async () => {
      writeFiles(subject.root, { 'one.test.js': "require('node:test').test('adds', () => {});" });
      await subject.sync();
      const command = `${IS_LIVE ? 'node' : process.execPath} --test --test-reporter=dot one.test.js`;
      const { execution } = await site();
      const result = await runCheck(checkOf({ command }), { ...execution, backend, workspace: subject.workspace });
      assert.deepEqual(result.cases, [{ id: 'one.test.js::adds', status: 'passed', file: 'one.test.js' }]);
    });

    it('adds options to what a variable holds', async () => {
      let output = '';
      const command = { line: 'echo "$A|$B"', cwd: '.', env: { A: '-a' }, addedOptions: { A: '-x', B: '-y' } };
      const io = { signal: new AbortController().signal, onOutput: (data) => (output += data) };
      await backend.run({ ...command, timeoutMs: 100_000 }, io);
      assert.equal(output.trim(), '-a -x|-y');
    });

    it('sees modes, links and long names as they are', async () => {
      const { output } = await run(`./tool.sh; readlink link; cat ${LONG_NAME}`);
      assert.equal(output, 'tool ran\nsub dir/b.txt\nfar');
    });

    for (const [line, status] of [
      ['exit 3', 'failed'],
      ['kill -KILL $$', 'killed'],
      ['no-such-program --all', 'could-not-start'],
      ['./a.txt', 'could-not-start'],
      ['seq 1000; exit 127', 'failed'],
    ]) {
      it(`calls \`${line}\` ${status}`, async () => assert.equal((await run(line)).status, status));
    }

    it('cannot start in a folder that is missing', async () => {
      const result = await run('true', { cwd: 'nowhere' });
      assert.equal(result.status, 'could-not-start');
      assert.match(result.output, /nowhere does not exist/);
    });

    it('loses none of a long output', async () => {
      const expected = `${Array.from({ length: 30_000 }, (_, n) => `${n + 1}\u{1f642}\n`).join('')}last`;
      const result = await run(`seq 30000 | sed 's/$/\u{1f642}/'; printf last >&2; exit 1`);
      assert.equal(result.exitCode, 1);
      assert.ok(result.output === expected, `got ${result.output.length} of ${expected.length} characters`);
    });

    it('runs unattended, in colour at the terminal but not in a pipe', async () => {
      const { output } = await run(`echo "$CI $PAGER $GIT_PAGER"; node -p 1; node -p 2 | cat`);
      assert.equal(output, `true cat cat\n${overPipes ? '1' : '\x1b[33m1\x1b[39m'}\n2\n`);
    });

    it("lets a command's own variables win", async () => {
      const env = { CI: '', ODD: `a 'b' "$c"\n` };
      assert.equal((await run('printf "[%s][%s]" "$CI" "$ODD"', { env })).output, `[][${env.ODD}]`);
    });

    it("gives Go's test cache a new key for each command, beside the command's own settings", async () => {
      const key = async () => (await run('printf %s "$GODEBUG"', { env: { GODEBUG: 'panicnil=1' } })).output;
      const first = await key();
      assert.match(first, /^panicnil=1,\w+=\w+$/);
      assert.notEqual(await key(), first);
    });

    it("keeps keys and the host's own variables out", async () => {
      const { output } = await run('env');
      assert.match(output, /^PATH=/m);
      assert.doesNotMatch(output, /sk-ant|forge-token|ELECTRON_RUN_AS_NODE|NODE_TEST_CONTEXT/);
    });

    it('keeps the order of both streams, under any of their names', async () => {
      assert.equal((await run('echo 1; echo 2 >&2; echo 3 >/dev/stdout; echo 4 >/dev/stderr')).output, '1\n2\n3\n4\n');
    });

    it(overPipes ? 'gives a command an empty input' : 'takes typed input and a new window size', async () => {
      if (overPipes) return assert.equal((await run('read name || echo nothing')).output, 'nothing\n');
      let terminal;
      const { output } = await run('printf "Name? "; read name; echo "Hello $name"; stty size', {
        onTerminal: (given) => (terminal = given),
        onText: whenPrinted('Name?', () => (terminal.resize(91, 17), terminal.write('Ada\r'))),
      });
      assert.match(output, /Hello Ada\n17 91\n$/);
      terminal.resize(80, 24);
      terminal.write('too late\r');
    });

    describe('leaves no process behind', () => {
      /** Children that ignore signals, leave the session or drop the environment. Each sleeps for a unique time. */
      function family() {
        const seconds = `900.${randomInt(1e8, 1e9)}`;
        const ready = `out/ready-${seconds}`;
        const stubborn = `sh -c 'trap "" TERM HUP INT; echo >>${ready}; exec sleep ${seconds}'`;
        const detach = `node -e 'child_process.spawn("sh", process.argv.slice(2), { detached: true, stdio: "ignore" }).unref()' --`;
        const countLine = `ps -A -o args= | grep -c '^sleep ${seconds}'`;
        // A sandboxed command sees only its own processes, so they are counted from outside.
        const count = async () =>
          Number((await (name === 'sandbox' ? await open('local') : subject).run(countLine)).output);
        const children = `${stubborn} & env -i PATH="$PATH" ${stubborn} & ${detach} ${stubborn}`;
        const allUp = `until [ $(wc -l <${ready}) = 3 ]; do sleep 0.05; done`;
        return { start: `mkdir -p out; : >${ready}; ${children}; ${allUp}; echo started`, count };
      }

      it('after Stop', async () => {
        const { start, count } = family();
        const stop = new AbortController();
        const result = await run(`${start}; wait`, {
          signal: stop.signal,
          onText: whenPrinted('started', () => stop.abort()),
        });
        assert.equal(result.status, 'cancelled');
        assert.equal(await count(), 0);
      });

      it('after a timeout', async () => {
        const { start, count } = family();
        assert.equal((await run(`${start}; wait`, { timeoutMs: 1000 })).status, 'timed-out');
        assert.equal(await count(), 0);
      });

      it('after a normal exit', async () => {
        const { start, count } = family();
        assert.equal((await run(start)).status, 'passed');
        assert.equal(await count(), 0);
      });
    });

    it('starts nothing once stopped', async () => {
      assert.equal((await run('touch started', { signal: AbortSignal.abort() })).status, 'cancelled');
      assert.equal(await backend.read('started'), null);
    });

    it('reads and hashes files as commands left them', async () => {
      await run('mkdir -p out; printf report >out/report; : >out/empty');
      assert.equal(Buffer.from(await backend.read('out/report')).toString(), 'report');
      assert.equal((await backend.read('out/empty')).length, 0);
      assert.ok(BINARY.equals(await backend.read(ODD_NAME)));
      assert.equal(await backend.read('out'), null);
      await assert.rejects(backend.read('../outside'));
      assert.deepEqual(
        await backend.hash([ODD_NAME, 'missing', 'out', 'out/report']),
        new Map([
          [ODD_NAME, sha256(BINARY)],
          ['out/report', sha256(Buffer.from('report'))],
        ]),
      );
    });

    it('sees edits, new files and deletions after a sync', async () => {
      writeFiles(subject.root, { 'a.txt': 'ONE\n', 'new/c.txt': 'three\n' });
      fs.rmSync(path.join(subject.root, 'tool.sh'));
      await subject.sync();
      assert.equal((await run('cat a.txt new/c.txt; test ! -e tool.sh && echo gone')).output, 'ONE\nthree\ngone\n');
    });

    it('lists what a command changed, but not ignored files', async () => {
      const changes = await backend.watch();
      await run('echo more >>a.txt; rm new/c.txt; touch made.txt; mkdir -p out; touch out/ignored');
      assert.deepEqual(await changes(), ['a.txt', 'made.txt', 'new/c.txt']);
    });
  });
}
