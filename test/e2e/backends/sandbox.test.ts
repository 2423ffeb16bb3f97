import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { PROJECT_ROOT, allTextIn, commitAll, git, makeFolder, readText } from '../../support/folders';
import { requires } from '../../support/requires';
import { SANDBOX_NEEDS, disposeAll, open, whenPrinted } from './harness';

describe('the sandbox', () => {
  requires(...SANDBOX_NEEDS);
  afterEach(disposeAll);

  it('lets a command write in the workspace and a private folder, and nowhere else', async () => {
    const outside = makeFolder();
    const configs = { '.fix-until-green.json': '{}', 'shared/base.json': '{}' };
    const root = commitAll(makeFolder({ ...configs, '.vscode/tasks.json': '{}' }));
    const { run, backend } = await open('sandbox', { root, project: { configFiles: Object.keys(configs) } });
    const { output } = await run(`
      for file in .git/HEAD .git/hooks/planted .vscode/tasks.json .fix-until-green.json shared/base.json ${outside}/file
      do (echo changed >>$file); done 2>/dev/null
      mv shared moved 2>/dev/null; echo mine >made.txt; mktemp`);
    assert.equal(git(root, 'status', '--porcelain'), '?? made.txt\n');
    assert.deepEqual(fs.readdirSync(outside), []);
    assert.ok(!fs.existsSync(path.join(root, '.git/hooks/planted')));
    assert.ok(fs.existsSync(output.trim()), output);
    await backend.dispose();
    assert.ok(!fs.existsSync(output.trim()));
  });

  it('says once that it is why a command could not write', async function () {
    if (process.platform !== 'linux') this.skip();
    const { run, notices } = await open('sandbox');
    const write = `touch ${makeFolder()}/cache`;
    await run('false');
    await run(`${write}; true`);
    assert.equal(notices(), '');
    await run(write);
    await run(write);
    assert.equal(notices().match(/the sandbox forbids/g).length, 1);
  });

  describe('with Java', () => {
    requires('javac -version');

    it('gives the JVM, which ignores TMPDIR, a temporary folder', async () => {
      const main = 'System.out.println("made " + java.io.File.createTempFile("made", null).exists());';
      const files = { 'A.java': `class A { public static void main(String[] all) throws Exception { ${main} } }` };
      assert.match((await (await open('sandbox', { files })).run('java A.java')).output, /made true/);
    });
  });

  it("knows Seatbelt's words for a denied write", async () => {
    const { run, notices } = await open('sandbox');
    await run('echo "touch: /opt/cache: Operation not permitted"; false');
    assert.match(notices(), /the sandbox forbids/);
  });

  it('does not let a command create our config, .git or .vscode', async () => {
    const { run, root } = await open('sandbox');
    await run('echo {} >.fix-until-green.json; mkdir -p .git/hooks .vscode; echo {} >.vscode/tasks.json');
    assert.deepEqual(fs.readdirSync(root), []);
  });

  it('moves a protected path out as soon as it appears, and says where it is kept', async function () {
    if (process.platform !== 'linux') this.skip();
    const { run, notices } = await open('sandbox');
    const { status } = await run('echo kept >.mcp.json; while [ -e .mcp.json ]; do sleep 0.05; done');
    assert.equal(status, 'passed');
    const [, shelter] = /may not create \.mcp\.json.* moved to (.+)\.$/.exec(notices());
    assert.equal(allTextIn(shelter), 'kept\n');
  });

  it('protects such files further down, too', async () => {
    const files = { 'app/.vscode/tasks.json': '{}', 'app/.mcp.json': '{}', '.claude/settings.json': '{}' };
    const { run, root } = await open('sandbox', { files });
    await run(`for file in ${Object.keys(files).join(' ')}; do (echo changed >>$file); done`);
    for (const file of Object.keys(files)) assert.equal(readText(root, file), '{}', file);
  });

  it('does not trip tools that look at every file', async () => {
    const { run } = await open('sandbox', { root: commitAll(makeFolder({ 'a.js': 'export const a = 1;\n' })) });
    const prettier = path.join(PROJECT_ROOT, 'node_modules/.bin/prettier');
    const result = await run(`git status --porcelain && git diff --exit-code && '${prettier}' --list-different .`);
    assert.deepEqual(result, { status: 'passed', exitCode: 0, output: '' });
  });

  it('puts nothing into the workspace while a command runs, or after Stop', async () => {
    const { run, root } = await open('sandbox');
    const stop = new AbortController();
    let meanwhile;
    await run('trap "" TERM; echo up; sleep 900', {
      signal: stop.signal,
      onText: whenPrinted('up', () => ((meanwhile = fs.readdirSync(root)), stop.abort())),
    });
    assert.deepEqual([meanwhile, fs.readdirSync(root)], [[], []]);
  });

  it('hides credentials and stored runs, but not the rest of the home folder', async () => {
    const files = { '.ssh/id_ed25519': 'hidden', '.npmrc': 'hidden', '.config/gh/hosts.yml': 'hidden', notes: 'seen' };
    const runs = makeFolder({ 'journal.jsonl': 'hidden' });
    const env = {
      HOME: makeFolder(files),
      XDG_CONFIG_HOME: '',
      FIX_UNTIL_GREEN_HOME: runs,
      AWS_SECRET_ACCESS_KEY: 'hidden',
    };
    const { run } = await open('sandbox', { env });
    const line = `cd; cat ${Object.keys(files).join(' ')} ${runs}/journal.jsonl 2>/dev/null; echo "$AWS_SECRET_ACCESS_KEY"`;
    assert.equal((await run(line)).output, 'seen\n');
  });

  it('lets a suite talk to its own server, and to an outside one only if it is allowed', async function () {
    if (process.platform !== 'linux') this.skip();
    const server = http.createServer((_, response) => response.end('outside')).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const files = {
      'reach.cjs': `
        const http = require('http');
        const get = (options) => new Promise((resolve) =>
          http.get(options, (reply) => resolve(reply.resume().statusCode)).on('error', () => resolve('none')));
        const own = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1', async () => {
          const url = 'http://127.0.0.1:${server.address().port}/';
          const proxy = new URL(process.env.HTTP_PROXY);
          const login = btoa(decodeURIComponent(proxy.username) + ':' + proxy.password);
          const viaProxy = { host: '127.0.0.1', port: proxy.port, path: url, headers: { 'proxy-authorization': 'Basic ' + login } };
          console.log([await get('http://127.0.0.1:' + own.address().port), await get(url), await get(viaProxy)].join());
          process.exit();
        });`,
    };
    const reach = async (sandboxDomains) =>
      (await (await open('sandbox', { files, settings: { sandboxDomains } })).run('node reach.cjs')).output;
    try {
      assert.equal(await reach([]), '200,none,403\n');
      assert.equal(await reach(['127.0.0.1']), '200,none,200\n');
    } finally {
      server.close().closeAllConnections();
    }
  });

  it("does not let a check's variables run code outside", async () => {
    const outside = makeFolder();
    const files = {
      'hook.cjs': `try { require('fs').writeFileSync('${outside}/ran', '') } catch { console.log('kept in') }`,
    };
    const { run } = await open('sandbox', { files });
    assert.equal((await run('node -e 0', { env: { NODE_OPTIONS: '--require ./hook.cjs' } })).output, 'kept in\n');
    assert.deepEqual(fs.readdirSync(outside), []);
  });

  it('runs commands that are asked for at once', async () => {
    const { run, root } = await open('sandbox');
    await Promise.all(['a', 'b'].map((name) => run(`echo ${name} >${name}`)));
    assert.equal(readText(root, 'a') + readText(root, 'b'), 'a\nb\n');
  });

  describe('that cannot start', () => {
    before(function () {
      if (process.platform !== 'linux') this.skip();
    });

    it('names what to install, and runs nothing', async () => {
      const bin = makeFolder();
      for (const name of ['bash', 'which', 'bwrap', 'rg']) {
        fs.symlinkSync(execSync(`command -v ${name}`, { encoding: 'utf8' }).trim(), path.join(bin, name));
      }
      const { run, root } = await open('sandbox', { env: { PATH: bin } });
      await assert.rejects(run(': >ran'), /could not start \(.*socat not installed.*apt install/s);
      assert.deepEqual(fs.readdirSync(root), []);
    });

    it("passes on the kernel's refusal", async () => {
      const bin = makeFolder();
      const refusal = '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1\n';
      fs.writeFileSync(path.join(bin, 'bwrap'), refusal, { mode: 0o755 });
      const { sync } = await open('sandbox', { env: { PATH: `${bin}:${process.env.PATH}` } });
      await assert.rejects(sync(), /No permissions to create new namespace.*user namespaces/s);
    });

    it('does not go on without its seccomp filter', async () => {
      const installFolder = makeFolder({ 'sandbox.mjs': readText(PROJECT_ROOT, 'dist/sandbox.mjs') });
      const { sync } = await open('sandbox', { installFolder });
      await assert.rejects(sync(), /could not start \(seccomp/);
    });

    it('refuses a path that its rules would read as a pattern', async () => {
      const root = path.join(makeFolder({ '[app]/a.txt': '' }), '[app]');
      await assert.rejects(open('sandbox', { root }), /Move or rename/);
    });
  });
});
