import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Overlay } from '../../../src/workspace/overlay';
import { commitAll, makeFolder, readText, writeFiles } from '../../support/folders';
import { STAND_IN_NEEDS } from '../../support/gibil';
import { requires } from '../../support/requires';
import { disposeAll, openVm } from './harness';

const LIST = 'find . -name .git -prune -o ! -type d -print | sort | xargs';

describe('the files on a gibil VM', () => {
  requires(STAND_IN_NEEDS);
  afterEach(disposeAll);

  it('are the working tree without what is ignored, secret or excluded', async () => {
    const root = commitAll(makeFolder({ '.gitignore': 'build/\n', 'a.txt': 'old', '.env': 'hidden' }));
    writeFiles(root, {
      'a.txt': 'new',
      'b.txt': '',
      'build/x': '',
      id_rsa: 'hidden',
      'data/x': 'hidden',
      'mine.txt': 'hidden',
    });
    fs.symlinkSync('.env', path.join(root, 'to-secret'));
    fs.symlinkSync(path.join(makeFolder({ x: 'hidden' }), 'x'), path.join(root, 'to-outside'));
    const { sync, run } = await openVm({ root, project: { exclude: ['data'] }, settings: { exclude: ['mine.*'] } });
    await sync();
    const { output } = await run(`${LIST} | sed 's| ./to-secret||'; cat a.txt; grep -Rs hidden .`);
    assert.equal(output, './.gitignore ./a.txt ./b.txt\nnew');
  });

  it('never have the same second in two versions, which a cache would take for one', async () => {
    const { sync, run, root } = await openVm({ files: { 'a.py': '0' } });
    await sync();
    for (const version of ['1', '2']) {
      // A file that a command touched is removed and sent again; any other is overwritten.
      const touch = version === '1' ? 'touch a.py;' : '';
      const before = Number((await run(`${touch} stat -c %Y a.py`)).output);
      writeFiles(root, { 'a.py': version });
      await sync();
      assert.ok(Number((await run('stat -c %Y a.py')).output) > before);
    }
  });

  it('follow an overlay, and go back, without touching the disk', async () => {
    const { sync, run, workspace, root } = await openVm({ files: { 'a.txt': 'one', 'old/b.txt': 'two' } });
    const overlay = new Overlay(workspace);
    await overlay.write([
      { path: 'a.txt', before: Buffer.from('one'), after: Buffer.from('ONE') },
      { path: 'old/b.txt', before: Buffer.from('two'), after: null },
      { path: 'c.txt', before: null, after: Buffer.from('three') },
    ]);
    await sync();
    await sync(overlay);
    assert.equal((await run('ls | xargs; cat *')).output, 'a.txt c.txt\nONEthree');
    assert.equal(readText(root, 'a.txt'), 'one');
    await sync();
    assert.equal((await run(`${LIST}; cat a.txt`)).output, './a.txt ./old/b.txt\none');
  });

  it('are put back after a command changed them', async () => {
    const { sync, run, backend } = await openVm({ files: { a: '1', b: '2', c: '3' } });
    await sync();
    await run('printf X >c; touch from-a-check');
    const changes = await backend.watch();
    await run('printf X >a; rm b; touch from-a-fixer');
    assert.deepEqual(await changes(), ['a', 'b', 'from-a-fixer']);
    await sync();
    assert.equal((await run(`${LIST}; cat a b c`)).output, './a ./b ./c ./from-a-check\n123');
  });

  it('go up once: of 20,000, the second sync sends the one that changed', async () => {
    const names = Array.from({ length: 20_000 }, (_, n) => `part-${n % 100}/file-${n}.txt`);
    const files = Object.fromEntries(names.map((name) => [name, randomBytes(16).toString('hex')]));
    const { sync, run, root, cloud } = await openVm({ files });
    await sync();
    const firstSync = cloud.calls();
    writeFiles(root, { [names[7]]: 'changed' });
    await sync();
    const secondSync = cloud.calls().slice(firstSync.length);
    assert.ok(JSON.stringify(firstSync).length > 500_000);
    assert.ok(JSON.stringify(secondSync).length < 5000, JSON.stringify(secondSync));
    assert.equal((await run(`find . -type f | wc -l; cat ${names[7]}`)).output, '20000\nchanged');
  });

  it('are sent again if they arrive damaged', async () => {
    const noise = randomBytes(100_000);
    const { sync, backend, cloud } = await openVm({ files: { noise } });
    cloud.sabotage('corrupt', 'vm_write');
    await sync();
    assert.ok(noise.equals(await backend.read('noise')));
  });

  it('start from a clone, to which only the differences are sent', async () => {
    const shared = { noise: randomBytes(100_000), 'a.txt': 'old' };
    const repo = commitAll(makeFolder({ ...shared, 'deleted.txt': '' }));
    const { sync, run, callsOf } = await openVm({ files: { ...shared, 'a.txt': 'new' }, gibil: { repo } });
    await sync();
    assert.equal((await run('git status --porcelain | cat')).output, ' M a.txt\n D deleted.txt\n');
    assert.deepEqual(callsOf('vm_write'), []);
  });

  it('are refused, before any VM is created, if one is too large', async () => {
    const { sync, root, cloud } = await openVm({ files: { 'dump.bin': '' } });
    fs.truncateSync(path.join(root, 'dump.bin'), 101 * 2 ** 20);
    await assert.rejects(sync(), /dump\.bin is over 100 MB/);
    assert.deepEqual(cloud.calls(), []);
  });

  it('are set up once, and again when a manifest changes', async () => {
    const { sync, run, root } = await openVm({
      files: { 'go.mod': '1' },
      project: { setup: 'cat go.mod >>/root/installed' },
    });
    await sync();
    writeFiles(root, { 'main.go': '' });
    await sync();
    writeFiles(root, { 'go.mod': '2' });
    await sync();
    assert.equal((await run('cat /root/installed')).output, '12');
  });

  it('are not used after a setup that failed', async () => {
    const { sync } = await openVm({ project: { setup: 'echo no registry; exit 1' } });
    await assert.rejects(sync(), /setup.*ended as failed.*\nno registry$/s);
  });

  it('need their toolchain, which is named if it is missing and which the setup may install', async () => {
    const checks = [{ command: 'true && rare-tool test', cwd: '.', env: {} }];
    await assert.rejects((await openVm({ project: { checks } })).sync(), /The VM has no rare-tool\. Install/);
    const { sync, run } = await openVm({ project: { checks, setup: 'ln -s /bin/echo /root/bin/rare-tool' } });
    await sync();
    assert.equal((await run(checks[0].command)).output, 'test\n');
  });

  it('are where a command expects them, with only the variables that the user forwards', async () => {
    const env = { WANTED: 'yes', OTHER: 'no', ANTHROPIC_API_KEY: 'key', HCLOUD_TOKEN: 'token' };
    const gibil = { forwardEnv: ['WANTED', 'ANTHROPIC_API_KEY', 'HCLOUD_TOKEN'] };
    const { sync, run, root, notices, callsOf } = await openVm({ files: { a: 'here' }, env, gibil });
    await sync();
    const line = `echo $WANTED $OTHER $ANTHROPIC_API_KEY $HCLOUD_TOKEN; cat ${root}/a "$FILE"`;
    assert.equal((await run(line, { env: { FILE: `${root}/a` } })).output, 'yes\nherehere');
    assert.match(notices(), /ANTHROPIC_API_KEY is not sent/);
    const { variables } = callsOf('create')[0];
    assert.deepEqual([variables.includes('HCLOUD_TOKEN'), variables.includes('ANTHROPIC_API_KEY')], [true, false]);
  });
});
