import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { mock } from 'node:test';
import { MachineRecords } from '../../../src/backends/gibil/machine-records';
import { destroyMachine, extendMachine } from '../../../src/backends/gibil/machines';
import { waitFor } from '../../support/cli';
import { makeFolder, writeFiles } from '../../support/folders';
import { STAND_IN_NEEDS } from '../../support/gibil';
import { requires } from '../../support/requires';
import { disposeAll, open, openVm, whenPrinted } from './harness';

async function running(options = {}) {
  const vm = await openVm({ files: { 'a.txt': 'one' }, ...options });
  await vm.sync();
  return vm;
}

describe('a gibil VM', () => {
  requires(STAND_IN_NEEDS);
  afterEach(disposeAll);

  for (const standIn of [
    { shape: 1, bash: 'full', errors: 'json', bootCommands: 2 },
    { shape: 2, bash: 'no-stderr', errors: 'no-exit-code', tools: 11, readyBy: 'cloud-init' },
    { shape: 3, bash: 'text', errors: 'stderr', addsNewline: true },
  ]) {
    it(`is created, used, lost, replaced and destroyed with replies like ${JSON.stringify(standIn)}`, async () => {
      const files = { noise: randomBytes(80_000) };
      const vm = await running({
        files,
        standIn: { ...standIn, existing: ['theirs'] },
        project: { setup: 'touch built' },
      });
      const states = vm.events.map((event) => event.machine.state);
      assert.deepEqual(states, ['creating', 'booting', 'syncing', 'setting-up', 'ready']);
      assert.deepEqual(vm.callsOf('create')[0].words, ['--name', vm.machine().name, '--ttl', '20', '--json']);
      vm.cloud.lose(vm.machine().name);
      const result = await vm.run('test -e /root/.booted && test -e built && wc -c <noise; exit 4');
      assert.deepEqual(result, { status: 'failed', exitCode: 4, output: '80000\n' });
      await vm.backend.dispose();
      assert.deepEqual(vm.cloud.machines(), ['theirs']);
      assert.equal(vm.machine().state, 'destroyed');
      assert.deepEqual(new MachineRecords(vm.env).all(), []);
    });
  }

  describe('is not created', () => {
    for (const [why, options, message] of [
      ['without gibil', { env: { PATH: '/nowhere' } }, /not installed.*gibil\.dev.*gibil init/],
      ['if gibil is not set up', { standIn: { failing: ['list'] } }, /provider refused.*gibil init/],
      ['by a gibil that is too old', { standIn: { tools: 5 } }, /too old.*Upgrade/],
      ['without consent', { consent: async () => false }, /No VM was created/],
      ['in place of a named one', { gibil: { server: 'typo' } }, /no VM named typo/],
    ]) {
      it(why, async () => {
        const vm = await openVm(options);
        await assert.rejects(vm.sync(), message);
        assert.deepEqual(vm.callsOf('create'), []);
      });
    }
  });

  it('is destroyed after a `create` that failed', async () => {
    const vm = await openVm({ standIn: { failing: ['create'] } });
    await assert.rejects(vm.sync(), /`gibil create` failed: The provider refused/);
    assert.equal(vm.cloud.machines().length, 1);
    await vm.backend.dispose();
    assert.deepEqual(vm.cloud.machines(), []);
  });

  it('is destroyed if the run ends while it is being created', async () => {
    const vm = await openVm({ standIn: { bootCommands: 1e6 } });
    const ended = assert.rejects(vm.sync(), { name: 'AbortError' });
    await waitFor('the creation', () => vm.events.length);
    await Promise.all([vm.backend.dispose(), ended]);
    assert.deepEqual([vm.callsOf('create').length, vm.cloud.machines()], [1, []]);
  });

  it('is destroyed only once its `create` has ended, whoever asks', async () => {
    const vm = await openVm();
    const release = vm.cloud.hold('create');
    const ended = assert.rejects(vm.sync());
    await waitFor('the creation', () => vm.callsOf('create').length);
    const destroyed = destroyMachine(vm.machine().name, vm.env);
    const disposed = vm.backend.dispose();
    assert.match(vm.notices(), /Waiting for gibil to finish creating fug-/);
    release();
    await destroyed;
    assert.deepEqual(vm.cloud.machines(), []);
    await Promise.all([disposed, ended]);
    assert.deepEqual(new MachineRecords(vm.env).all(), []);
  });

  it('uses .gibil.yml only when asked, and reports its failed tasks', async () => {
    const files = { '.gibil.yml': 'anything' };
    assert.equal((await running({ files })).callsOf('create')[0].projectFile, false);
    const vm = await running({ files, gibil: { useProjectFile: true }, standIn: { tasksFail: true } });
    assert.equal(vm.callsOf('create')[0].projectFile, true);
    assert.match(vm.notices(), /task in \.gibil\.yml failed/);
  });

  it('runs a command again if it is lost midway, but only once', async () => {
    const vm = await running();
    const lose = () => vm.cloud.lose(vm.machine().name);
    const first = vm.machine().name;
    fs.writeFileSync(vm.cloud.pathOn(first, '/root/first'), '');
    const line = 'echo begun; [ ! -e /root/first ] || sleep 900; cat a.txt';
    assert.equal((await vm.run(line, { onText: whenPrinted('begun', lose) })).output, 'begun\none');
    lose();
    await assert.rejects(vm.run('true'), /was lost.*second in this run/);
    assert.equal(vm.callsOf('create').length, 2);
  });

  it("brings back a command's files if it is lost before they are read", async () => {
    const vm = await running();
    const changes = await vm.backend.watch();
    await vm.run('printf fixed >a.txt');
    vm.cloud.lose(vm.machine().name);
    const [bytes, changed] = await Promise.all([vm.backend.read('a.txt'), changes()]);
    assert.deepEqual([String(bytes), changed], ['fixed', ['a.txt']]);
    assert.equal(vm.callsOf('create').length, 2);
  });

  it('outlives a crash of the MCP server, and its command runs once', async () => {
    const vm = await running();
    const crash = () => (
      vm.cloud.sabotage('crash', 'vm_bash'),
      writeFiles(vm.cloud.pathOn(vm.machine().name, '/root'), { go: '' })
    );
    const line = 'echo x >>runs; echo begun; until [ -e /root/go ]; do sleep 0.05; done; cat runs';
    assert.equal((await vm.run(line, { onText: whenPrinted('begun', crash) })).output, 'begun\nx\n');
    assert.deepEqual([vm.callsOf('mcp').length, vm.callsOf('create').length], [2, 1]);
  });

  it('is extended when its time runs low', async () => {
    mock.timers.enable({ apis: ['setInterval'] });
    try {
      const vm = await running();
      const records = new MachineRecords(vm.env);
      const expiresAt = Date.now() + 5 * 60_000;
      mock.timers.tick(60_000);
      records.save({ ...records.all()[0], expiresAt });
      const seen = vm.events.length;
      mock.timers.tick(60_000);
      await waitFor('the extension', () => vm.events.length > seen);
      assert.deepEqual(
        vm.callsOf('extend').map((call) => call.words[1]),
        ['30'],
      );
      assert.ok(vm.machine().expiresAt >= expiresAt + 25 * 60_000);
    } finally {
      mock.timers.reset();
    }
  });

  it("obeys the editor's buttons, which work only on our own VMs", async () => {
    const vm = await running({ standIn: { existing: ['theirs'] } });
    const { name, expiresAt } = vm.machine();
    assert.ok((await extendMachine(name, 30, vm.env)).expiresAt >= expiresAt + 30 * 60_000 - 1000);
    await assert.rejects(extendMachine('theirs', 30, vm.env), /not a running VM that Fix Until Green created/);
    await assert.rejects(destroyMachine('theirs', vm.env), /not a running VM that Fix Until Green created/);
    await destroyMachine(name, vm.env);
    await assert.rejects(vm.run('true'), /destroyed while in use/);
    assert.deepEqual(vm.cloud.machines(), ['theirs']);
  });

  it('is kept if asked, and serves the next run in that workspace alone', async () => {
    const project = { setup: 'true' };
    const first = await running({
      files: { noise: randomBytes(80_000), 'old.txt': '' },
      gibil: { keep: true },
      project,
    });
    await first.backend.dispose();
    const { name, state } = first.machine();
    assert.equal(state, 'kept');
    const elsewhere = await running({ ...first.again, root: makeFolder() });
    assert.notEqual(elsewhere.machine().name, name);
    await elsewhere.backend.dispose();

    fs.renameSync(`${first.root}/old.txt`, `${first.root}/new.txt`);
    const uploads = first.callsOf('vm_write').length;
    const next = await running({ ...first.again, project });
    assert.deepEqual([next.machine().name, next.setups, next.callsOf('vm_write').length], [name, [], uploads]);
    assert.equal((await next.run('ls | xargs')).output, 'new.txt noise\n');
    await next.backend.dispose();
    assert.deepEqual(next.cloud.machines(), []);
  });

  it('that could not be destroyed is named, and swept by the next start, unlike that of a live run', async () => {
    const live = await running();
    const failed = await running(live.again);
    live.cloud.configure({ failing: ['destroy'] });
    await failed.backend.dispose();
    assert.match(failed.notices(), new RegExp(`Run \`gibil destroy ${failed.machine().name}\``));
    live.cloud.configure({});
    await (await open('local', { env: live.env })).backend.dispose();
    assert.deepEqual(live.cloud.machines(), [live.machine().name]);
  });

  it("of the user's is shared through folders of our own, and never destroyed", async () => {
    const first = await openVm({
      files: { 'a.txt': 'one' },
      standIn: { existing: ['theirs'] },
      gibil: { server: 'theirs' },
    });
    writeFiles(first.cloud.pathOn('theirs', '/root/project'), { 'a.txt': 'their work' });
    const second = await running({ ...first.again, gibil: { server: 'theirs' } });
    await first.sync();
    await second.run('echo changed >a.txt');
    assert.equal((await first.run('cat a.txt /root/project/a.txt')).output, 'onetheir work');
    await disposeAll();
    assert.deepEqual([first.cloud.machines(), first.callsOf('create')], [['theirs'], []]);
  });
});
