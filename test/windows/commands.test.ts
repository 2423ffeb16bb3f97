import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { runCommand } from '../../src/backends/local/command';
import { Screen } from '../../src/checks/output/screen';
import { fillPlaceholder } from '../../src/shell/shell';
import { asArgument } from '../../src/config/task-shell';
import { disposeAll, open } from '../e2e/backends/harness';
import { waitFor } from '../support/cli';
import { readText } from '../support/folders';
import { configured, loadAsWritten } from '../unit/config/projects';
import { HOST, awkwardFolder, isRunning } from './support';

const FILES = {
  'words.cjs': 'fs = require("fs"); fs.writeFileSync("words.json", JSON.stringify(process.argv.slice(2)));',
  'package.json': '{ "scripts": { "words": "node words.cjs" } }',
  // Each generation leaves the job that Node would end it with.
  'family.cjs': `require('fs').appendFileSync('pids', process.pid + '\\n');
    const depth = Number(process.argv[2]);
    if (depth) require('child_process').spawn(process.execPath, [__filename, depth - 1], { detached: true, stdio: 'ignore' });
    setTimeout(() => {}, 100000);`,
};
const site = (env = {}) => open('local', { root: awkwardFolder(FILES), env });
const wordsIn = (root) => JSON.parse(readText(root, 'words.json'));
const pidsIn = (root) =>
  (fs.existsSync(path.join(root, 'pids')) ? readText(root, 'pids').match(/\d+/g) : []).map(Number);

for (const [how, env] of [
  ['as it does by itself', {}],
  ['over pipes', { FIX_UNTIL_GREEN_PTY: 'off' }],
]) {
  describe(`a command on Windows, run ${how}`, () => {
    afterEach(disposeAll);

    it('runs in its folder, and gives its exit code and both streams in order', async () => {
      const { run, root } = await site(env);
      const script = 'console.log(process.cwd()); console.error(2); console.log(3); process.exitCode = 4';
      const { output, ...result } = await run(`node -e "${script}"`);
      const screen = new Screen();
      assert.deepEqual(result, { status: 'failed', exitCode: 4 });
      assert.deepEqual([...screen.write(output.replaceAll('\n', '\r\n')), ...screen.end()], [root, '2', '3']);
      assert.equal((await run('no-such-program --all')).status, 'could-not-start');
    });

    it('gets {files} and {tests} as they are', async () => {
      const { run, root } = await site(env);
      const values = ['src/a b.js', 'é ü 試.js', 'a&b|c^d<e>(f)', 'say "hi"', 'dir x\\', '^adds (1 + 2)$', '!a!'];
      // Wine's cmd does not see the quote before a caret as closing.
      if (!process.env.UNDER_WINE) values.push('50%', '%PATH%');
      await run(fillPlaceholder('node words.cjs {files} last', 'files', values, 'cmd'));
      assert.deepEqual(wordsIn(root), [...values, 'last']);
    });

    it('gets them through npm.cmd', async () => {
      const { run, root } = await site(env);
      const values = ['test/a b.test.js', 'café', '^adds (1|2)$'];
      assert.equal((await run(fillPlaceholder('npm run words -- {tests}', 'tests', values, 'cmd'))).status, 'passed');
      assert.deepEqual(wordsIn(root), values);
    });

    it("lets a check's PATH replace Path", async () => {
      const { run } = await site(env);
      const script =
        'process.exitCode = Object.keys(process.env).filter((it) => /^path$/i.test(it)).length + (process.env.Path.endsWith(`mine`) ? 10 : 0)';
      const PaTh = `${process.env.PATH};C:\\mine`;
      assert.equal((await run(`node -e "${script}"`, { env: { PaTh } })).exitCode, 11);
    });

    it('leaves nothing of its tree after Stop', async () => {
      const { run, root } = await site(env);
      const stop = new AbortController();
      const running = run('node family.cjs 2', { signal: stop.signal });
      await waitFor('three generations', () => pidsIn(root).length === 3);
      assert.ok(pidsIn(root).every(isRunning));
      stop.abort();
      assert.equal((await running).status, 'cancelled');
      await waitFor('them to end', () => !pidsIn(root).some(isRunning), 20_000);
    });

    it('does not wait for a process that it left holding its output', async () => {
      const { run, root } = await site(env);
      const script =
        'child_process.spawn(process.execPath, [`family.cjs`, 0], { detached: true, stdio: `inherit` }).unref()';
      assert.equal((await run(`node -e "${script}"`)).status, 'passed');
      await waitFor('the leftover', () => pidsIn(root).length);
      const [pid] = pidsIn(root);
      if (isRunning(pid)) process.kill(pid);
      await waitFor('it to end', () => !isRunning(pid));
    });
  });
}

describe('ConPTY', () => {
  function host(line, files) {
    const folder = awkwardFolder({ ...FILES, ...files });
    const child = spawn(process.execPath, [HOST], { stdio: ['ignore', 'pipe', 'ignore', 'ipc'], detached: true });
    child.send({ line, folder, env: process.env, usePty: true });
    return { child, folder };
  }

  it('gives its window, takes keys, and lets its process exit with the code', async () => {
    // Under Wine only the console's own names lead to it.
    const ask = `const { openSync } = require('fs');
      const tty = require('tty');
      const output = new tty.WriteStream(openSync('\\\\\\\\.\\\\CONOUT$', 'r+'));
      output.write('one\\n\\n  two\\nName? ');
      new tty.ReadStream(openSync('\\\\\\\\.\\\\CONIN$', 'r+')).once('data', (name) =>
        output.write('Hello ' + name, () => setTimeout(() => process.exit(3), 200)));`;
    const { child } = host('node ask.cjs', { 'ask.cjs': ask });
    const screen = new Screen();
    child.stdout.setEncoding('utf8').on('data', (data) => screen.write(data));
    await waitFor('the question', () => screen.currentLine.startsWith('Name?'));
    child.send('Ada\r');
    const [[code]] = await Promise.all([once(child, 'exit'), once(child.stdout, 'end')]);
    assert.deepEqual([code, screen.end()], [3, ['one', '', '  two', 'Name? Ada', 'Hello Ada']]);
  });

  it('ends the tree when our process goes', async () => {
    const { child, folder } = host('node family.cjs 1');
    const read = text(child.stdout);
    await waitFor('two generations', () => pidsIn(folder).length === 2);
    child.disconnect();
    await read;
    await waitFor('them to end', () => !pidsIn(folder).some(isRunning), 20_000);
  });
});

it('cmd is not started in a network folder, where it would run the command elsewhere', async () => {
  let output = '';
  const io = { signal: new AbortController().signal, onOutput: (data) => (output += data) };
  const command = { run: 'exit 0', folder: '\\\\localhost\\share', env: {}, timeoutMs: 9000, installFolder: '' };
  assert.equal((await runCommand(command, io)).status, 'could-not-start');
  assert.match(output, /Map it to a drive letter/);
});

describe('a task on Windows', () => {
  afterEach(disposeAll);
  async function commandOf(task, options = {}) {
    const tasks = JSON.stringify({ tasks: [{ label: 't', type: 'shell', ...task }] });
    const files = { '.vscode/tasks.json': tasks, ...configured({ checks: [{ name: 'a', task: 't' }] }) };
    return (await loadAsWritten(files, { env: {}, ...options })).checks[0].command;
  }

  it('runs in PowerShell, unless cmd would do the same', async () => {
    assert.equal(await commandOf({ command: './test.ps1 -Fast' }), 'powershell -Command ./test.ps1 -Fast');
    assert.equal(await commandOf({ command: 'Invoke-Pester' }), 'powershell -Command Invoke-Pester');
    assert.equal(
      await commandOf({ command: 'npm run lint; npm test' }),
      'powershell -Command "npm run lint; npm test"',
    );
    assert.equal(await commandOf({ command: 'dotnet test --no-build' }), 'dotnet test --no-build');
    const tasks = { shell: () => ({ executable: 'C:\\Windows\\System32\\cmd.exe' }) };
    assert.equal(await commandOf({ command: 'a && b %X%' }, { tasks }), 'a && b %X%');
  });

  it('reaches its shell as one argument, unchanged', async () => {
    const { run, root } = await site();
    const line = '$env:A = "x  y"; if (1 -lt 2) { & ./b "c\\" > d | e }';
    await run(`node words.cjs ${asArgument(line, { executable: 'pwsh' })}`);
    assert.deepEqual(wordsIn(root), [line]);
  });

  describe('in PowerShell itself', () => {
    it('gets its words, and fails when its program does', async () => {
      const { run, root } = await site({ MODE: 'a  b' });
      await run(await commandOf({ command: 'node', args: ['words.cjs', "it's so", { value: 'x ${env:MODE} $y' }] }));
      assert.deepEqual(wordsIn(root), ["it's so", 'x a  b $y']);
      assert.equal((await run(await commandOf({ command: '$a = 1; node missing.cjs' }))).status, 'failed');
    });
  });
});
