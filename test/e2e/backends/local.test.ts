import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { waitFor } from '../../support/cli';
import { PROJECT_ROOT, makeFolder, readText, writeFiles } from '../../support/folders';
import { shop } from '../../support/shop';
import { site } from '../../unit/checks/support';
import { disposeAll, open, whenPrinted } from './harness';

const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);

/** A program that runs its argument on the local backend, in a folder that has node-pty or not. */
function hostProgram({ withPty }) {
  const folder = makeFolder();
  const contents = `
    import { openLocal } from './src/backends/local/local';
    const io = { signal: new AbortController().signal, onOutput() {} };
    const command = { line: process.argv[2], cwd: '.', env: {}, timeoutMs: 100000 };
    await openLocal({ root: process.cwd() }, process.env).run(command, io).then(console.log, (e) => console.log(String(e)));`;
  const banner = { js: "import { createRequire as _cr } from 'node:module'; const require = _cr(import.meta.url);" };
  const options = {
    bundle: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    banner,
    external: ['node-pty'],
  };
  buildSync({ ...options, stdin: { contents, resolveDir: PROJECT_ROOT }, outfile: path.join(folder, 'host.mjs') });
  if (withPty) fs.symlinkSync(path.join(PROJECT_ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  return folder;
}

describe('the local backend', () => {
  afterEach(disposeAll);

  it("finds a program on the user's PATH", async () => {
    const bin = makeFolder();
    fs.writeFileSync(path.join(bin, 'my-runner'), '#!/bin/sh\necho found\n', { mode: 0o755 });
    const { run } = await open('local', { env: { PATH: `${bin}:${process.env.PATH}` } });
    assert.equal((await run('my-runner')).output, 'found\n');
  });

  it('keeps the last line every time, even for a slow reader', async () => {
    const { run } = await open('local');
    const dawdle = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    for (let round = 0; round < 15; round++) {
      assert.match((await run('seq 20000; echo END', { onText: dawdle })).output.slice(-20), /20000\nEND\n$/);
    }
  });

  it('does not pass a command that kills its whole group', async () => {
    const { run } = await open('local');
    assert.equal((await run('kill -KILL 0')).status, 'killed');
  });

  it('passes a script that signals its own group on the way out', async () => {
    const { run } = await open('local');
    assert.equal((await run('trap : TERM; sleep 900 & kill 0; exit 0')).status, 'passed');
  });

  it('gives Ctrl+C to the command', async () => {
    const { run } = await open('local');
    let terminal;
    const result = await run('trap "exit 9" INT; echo waiting; while :; do sleep 0.05; done', {
      onTerminal: (given) => (terminal = given),
      onText: whenPrinted('waiting', () => terminal.write('\x03')),
    });
    assert.equal(result.exitCode, 9);
  });

  it('lets a stopped command say its last words', async () => {
    const { run } = await open('local');
    const stop = new AbortController();
    const result = await run('trap "echo tidied; exit" TERM; echo waiting; while :; do sleep 0.05; done', {
      signal: stop.signal,
      onText: whenPrinted('waiting', () => stop.abort()),
    });
    assert.equal(result.status, 'cancelled');
    assert.match(result.output, /tidied/);
  });

  it('ends only its own command when two run at once', async () => {
    const { run, root } = await open('local');
    const slow = run('touch up; until [ -e go ]; do sleep 0.05; done');
    await waitFor('the first command', () => fs.existsSync(path.join(root, 'up')));
    await run('sleep 900 &');
    writeFiles(root, { go: '' });
    assert.equal((await slow).status, 'passed');
  });

  it('sees a rewrite that keeps the size and the modification time', async () => {
    const { run, backend } = await open('local', { files: { 'a.txt': 'one' } });
    const before = await backend.hash(['a.txt']);
    await run('cp -p a.txt times; printf two >a.txt; touch -r times a.txt');
    assert.notDeepEqual(await backend.hash(['a.txt']), before);
  });

  it('leaves nothing running when our own process is killed', async () => {
    const cwd = hostProgram({ withPty: true });
    writeFiles(cwd, {
      pids: '',
      'stubborn.sh': 'trap "" TERM HUP INT; echo $$ >>pids; exec sleep 900',
      'daemon.cjs': `require('child_process').spawn('sh', ['stubborn.sh'], { detached: true, stdio: 'ignore' }).unref()`,
    });
    const host = spawn(process.execPath, ['host.mjs', 'node daemon.cjs; sh stubborn.sh'], { cwd, stdio: 'ignore' });
    const pids = () => readText(cwd, 'pids').split('\n').filter(Boolean);
    await waitFor('both children', () => pids().length === 2);
    assert.ok(pids().every(isRunning));
    host.kill('SIGKILL');
    await waitFor('both children to end', () => !pids().some(isRunning));
  });

  const ON_MUSL = `
    const fs = require('node:fs');
    const read = fs.readFileSync;
    fs.readFileSync = (file, ...rest) => (file === '/proc/self/maps' ? '7f r-xp /lib/ld-musl-x86_64.so.1' : read(file, ...rest));
    require('node:module').syncBuiltinESMExports();`;
  for (const [where, withPty, preload, exitCode] of [
    ['a pty where there is one', true, '', 5],
    ['pipes where node-pty cannot load', false, '', 6],
    ...(process.platform === 'linux' ? [['pipes on musl, where node-pty would crash', true, ON_MUSL, 6]] : []),
  ]) {
    it(`uses ${where}`, () => {
      const cwd = hostProgram({ withPty });
      writeFiles(cwd, { 'preload.cjs': preload });
      const words = ['--require=./preload.cjs', 'host.mjs', 'test -t 1 && exit 5; exit 6'];
      const { stdout } = spawnSync(process.execPath, words, { cwd, encoding: 'utf8' });
      assert.equal(stdout, `{ status: 'failed', exitCode: ${exitCode} }\n`);
    });
  }

  it('tells over pipes, too, a killed group from a script that signals its own', async () => {
    const { run } = await open('local', { env: { FIX_UNTIL_GREEN_PTY: 'off' } });
    assert.equal((await run('kill -KILL 0')).status, 'killed');
    assert.equal((await run('trap : TERM; sleep 900 & kill 0; exit 0')).status, 'passed');
  });

  it('gives the same verdict, counts and failures over pipes', async () => {
    const results = [];
    for (const FIX_UNTIL_GREEN_PTY of ['', 'off']) {
      const { run } = await site(shop);
      const { status, tests, failures } = await run({ command: 'npm test', env: { FIX_UNTIL_GREEN_PTY } });
      results.push({ status, tests, failures: failures.map(({ name, file, line }) => ({ name, file, line })) });
    }
    assert.deepEqual(results[0].tests, { passed: 1, failed: 1, skipped: 0 });
    assert.deepEqual(results[1], results[0]);
  });
});
