// The stand-in's VMs. Each is a folder that bubblewrap shows as /root and /tmp, which also hides the test's workspace.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export class Cloud {
  constructor(folder) {
    this.folder = folder;
    this.machines = path.join(folder, 'machines');
    fs.mkdirSync(this.machines, { recursive: true });
  }

  get options() {
    return JSON.parse(fs.readFileSync(path.join(this.folder, 'options.json'), 'utf8'));
  }

  names() {
    return fs.readdirSync(this.machines).sort();
  }

  folderOf(name) {
    if (!this.names().includes(name)) throw new Error(`Server '${name}' not found`);
    return path.join(this.machines, name);
  }

  minutesLeft(name) {
    return Number(fs.readFileSync(path.join(this.folderOf(name), 'ttl'), 'utf8'));
  }

  create({ name, ttl, repo }) {
    const home = path.join(this.machines, name, 'root');
    for (const part of ['bin', '../tmp']) fs.mkdirSync(path.join(home, part), { recursive: true });
    fs.writeFileSync(path.join(home, '../ttl'), String(ttl));
    const cloudInit = '#!/bin/sh\n[ -e /root/.booted ] && echo "status: done" || echo "status: running"\n';
    fs.writeFileSync(path.join(home, 'bin/cloud-init'), cloudInit, { mode: 0o755 });
    if (repo) execFileSync('git', ['clone', '--quiet', repo, path.join(home, 'project')]);
  }

  extend(name, minutes) {
    const base = this.options.extend === 'adds' ? this.minutesLeft(name) : 0;
    fs.writeFileSync(path.join(this.folderOf(name), 'ttl'), String(base + minutes));
  }

  destroy(name) {
    const mark = `STAND_IN_VM=${this.folderOf(name)}\0`;
    const remains = path.join(this.folder, `destroyed-${name}`);
    fs.renameSync(this.folderOf(name), remains);
    for (const pid of fs.readdirSync('/proc').filter(Number)) {
      try {
        if (fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(mark)) process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended, or is another user's.
      }
    }
    fs.rmSync(remains, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Booting takes a number of commands, not of seconds, so that no test depends on time. */
  boot(vm) {
    const { bootCommands = 1, readyBy = 'marker', tasksFail } = this.options;
    if (fs.existsSync(path.join(vm, 'root/.booted'))) return;
    fs.appendFileSync(path.join(vm, 'commands'), '.');
    if (fs.statSync(path.join(vm, 'commands')).size <= bootCommands) return;
    const markers = ['.booted', readyBy === 'marker' && '.gibil-ready', tasksFail && '.gibil-tasks-failed'];
    for (const marker of markers.filter(Boolean)) fs.writeFileSync(path.join(vm, 'root', marker), '');
  }

  async shell(name, command, { cwd, timeout }) {
    const vm = this.folderOf(name);
    this.boot(vm);
    const node = path.resolve(process.execPath, '../..');
    const view = ['--dev-bind', '/', '/', '--bind', `${vm}/root`, '/root', '--bind', `${vm}/tmp`, '/tmp'];
    const child = spawn('bwrap', [...view, '--ro-bind', node, node, '--chdir', cwd, 'bash', '-c', command], {
      env: { PATH: `/root/bin:${node}/bin:/usr/local/bin:/usr/bin:/bin`, HOME: '/root', STAND_IN_VM: vm },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
      timeout,
    });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    this.folderOf(name);
    return { stdout, stderr, exit_code: code ?? 1 };
  }
}
