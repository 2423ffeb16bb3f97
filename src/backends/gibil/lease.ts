import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UserError } from '../../events/errors';
import type { MachineStatus } from '../../events/events';
import { sha256 } from '../../workspace/hash';
import type { BackendOptions } from '../backend';
import { gibil } from './cli';
import { MachineRecords, type MachineRecord } from './machine-records';
import { destroyOrWarn, makeLast, MINUTE_MS, ttlOf } from './machines';

const PROJECT_FILE = '.gibil.yml';
/** For booting, setup and a last full run, none of which the time budget holds. */
const SPARE_MINUTES = 15;
const RENEW_BELOW_MINUTES = 10;
const RENEW_TO_MINUTES = 30;
const KEEP_MINUTES = 60;

/** One VM for as long as a run needs it: taken or created, kept alive, then destroyed or kept. */
export class Lease {
  private readonly records: MachineRecords;
  private status?: MachineStatus;
  private renewal?: NodeJS.Timeout;
  private wasReady = false;

  constructor(private readonly options: BackendOptions) {
    this.records = new MachineRecords(options.env);
  }

  /** `existing` are the names that gibil lists. Returns the VM's name. */
  async acquire(existing: readonly string[], consent: () => Promise<void>): Promise<string> {
    const { settings, workspace } = this.options;
    const { server, repo, useProjectFile } = settings.gibil;
    if (server) {
      if (!existing.includes(server)) {
        throw new UserError(`gibil has no VM named ${server}. See \`gibil list\`, or clear the gibil server setting.`);
      }
      this.status = { name: server, state: 'booting', ours: false };
      return server;
    }
    const projectFile = useProjectFile ? await workspace.read(PROJECT_FILE) : null;
    const recipe = JSON.stringify([repo, projectFile && sha256(projectFile)]);
    const name = (await this.takeKept(recipe, existing)) ?? (await this.create(recipe, projectFile, consent));
    this.renewal = setInterval(() => void this.renew(), MINUTE_MS).unref();
    return name;
  }

  report(state: MachineStatus['state']): void {
    if (!this.status) return;
    this.wasReady ||= state === 'setting-up' || state === 'ready';
    const expiresAt = this.status.ours ? this.records.find(this.status.name)?.expiresAt : undefined;
    this.status = { ...this.status, state, expiresAt };
    this.options.emit({ type: 'machine-changed', machine: this.status });
  }

  /** Says why Stop takes a while. */
  explainWait(): void {
    if (this.status?.state !== 'creating') return;
    const text = `Waiting for gibil to finish creating ${this.status.name}, so that it can be destroyed.`;
    this.options.emit({ type: 'notice', level: 'info', text });
  }

  /** True if the user destroyed it through us, so that it must not be replaced. */
  get wasGivenUp(): boolean {
    return this.status?.ours === true && this.records.find(this.status.name)?.owner !== process.pid;
  }

  /** Never rejects. */
  async release({ mayKeep }: { mayKeep: boolean }): Promise<void> {
    const { env, emit, settings } = this.options;
    clearInterval(this.renewal);
    if (!this.status) return;
    const { name, ours } = this.status;
    if (!ours) this.report('kept');
    else if (mayKeep && settings.gibil.keep && this.wasReady && !this.wasGivenUp) await this.keep(name);
    else if (!this.records.find(name) || (await destroyOrWarn(name, env, emit))) this.report('destroyed');
    this.status = undefined;
  }

  private async takeKept(recipe: string, existing: readonly string[]): Promise<string | undefined> {
    for (const record of this.records.all()) {
      if (record.owner !== 'kept') continue;
      const fits = record.root === this.options.workspace.root && record.recipe === recipe;
      if (!existing.includes(record.name)) this.records.remove(record);
      else if (fits && this.records.handOver(record, process.pid)) {
        this.status = { name: record.name, state: 'booting', ours: true };
        await this.renew();
        return record.name;
      }
    }
    return undefined;
  }

  private async create(recipe: string, projectFile: Uint8Array | null, consent: () => Promise<void>): Promise<string> {
    const { env, minutes, settings, workspace } = this.options;
    await consent();
    const name = `fug-${randomBytes(6).toString('hex')}`;
    const ttl = ttlOf(minutes + SPARE_MINUTES);
    // Recorded first: a `create` that fails or is cut short can still leave a VM.
    this.records.save({
      name,
      owner: process.pid,
      root: workspace.root,
      recipe,
      expiresAt: Date.now() + ttl * MINUTE_MS,
    });
    this.status = { name, state: 'creating', ours: true };
    this.report('creating');
    // gibil acts on a project file where it runs, so it runs where there is none unless the user asked.
    const folder = await mkdtemp(join(tmpdir(), 'fug-gibil-'));
    try {
      if (projectFile) await writeFile(join(folder, PROJECT_FILE), projectFile);
      const clone = settings.gibil.repo ? ['--repo', settings.gibil.repo] : [];
      await gibil(['create', '--name', name, '--ttl', String(ttl), ...clone], env, {
        cwd: folder,
        onSpawn: (pid) => this.noteCreation(name, { pid, startedAt: Date.now() }),
      });
    } finally {
      this.noteCreation(name, undefined);
      await rm(folder, { recursive: true, force: true });
    }
    return name;
  }

  private noteCreation(name: string, creation: MachineRecord['creation']): void {
    const record = this.records.find(name);
    if (record) this.records.save({ ...record, creation });
  }

  private async renew(): Promise<void> {
    if (this.status && (await this.extend(this.status.name, RENEW_BELOW_MINUTES, RENEW_TO_MINUTES))) {
      if (this.status) this.report(this.status.state);
    }
  }

  /** Whether it was extended. */
  private async extend(name: string, belowMinutes: number, toMinutes: number): Promise<boolean> {
    const record = this.records.find(name);
    if (!record || record.expiresAt - Date.now() >= belowMinutes * MINUTE_MS) return false;
    try {
      await makeLast(name, toMinutes, this.options.env);
      return true;
    } catch (error) {
      this.options.emit({ type: 'notice', level: 'warning', text: `${name} may expire early. ${messageOf(error)}` });
      return false;
    }
  }

  /** A workspace keeps one VM, the last that it used. */
  private async keep(name: string): Promise<void> {
    const { env, emit, workspace } = this.options;
    await this.extend(name, KEEP_MINUTES, KEEP_MINUTES);
    const records = this.records.all().filter(({ root }) => root === workspace.root);
    const older = records.filter((record) => record.owner === 'kept' && this.records.handOver(record, process.pid));
    for (const record of records) if (record.name === name) this.records.handOver(record, 'kept');
    await Promise.all(older.map((record) => destroyOrWarn(record.name, env, emit)));
    this.report('kept');
    emit({ type: 'notice', level: 'info', text: `The VM ${name} is kept. \`gibil destroy ${name}\` ends it early.` });
  }
}
