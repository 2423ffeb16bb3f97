import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../events/errors';
import { homeFolder } from '../../history/home';

/** A process id while a run uses the VM. `nobody` once an attempt to destroy it has failed. */
export type Owner = number | 'kept' | 'nobody';

/** A VM that we created, and may therefore destroy. */
export interface MachineRecord {
  name: string;
  owner: Owner;
  /** The workspace that it serves. */
  root: string;
  /** What it was created from. A kept VM serves only a run that asks for the same. */
  recipe: string;
  /** Epoch milliseconds. It lasts at least until then. */
  expiresAt: number;
  /** The `gibil create` that is under way. It outlives a run that is killed, and the VM may appear only when it ends. */
  creation?: { pid: number; startedAt: number };
}

/** One file a VM, named `VM@OWNER`, so that changing hands is one rename, which only one process can win. */
export class MachineRecords {
  private readonly folder: string;

  constructor(env: NodeJS.ProcessEnv) {
    // A process id means nothing on another machine that shares the home folder.
    this.folder = join(homeFolder(env), 'machines', process.platform === 'linux' ? hostname() : '');
  }

  all(): MachineRecord[] {
    return (attempt(() => readdirSync(this.folder)) ?? []).flatMap((file) => {
      const [, name, owner] = /^([\w-]+)@(\d+|kept|nobody)$/.exec(file) ?? [];
      if (!name || !owner) return [];
      const stored = attempt(() => JSON.parse(readFileSync(join(this.folder, file), 'utf8')) as Partial<MachineRecord>);
      return [{ root: '', recipe: '', expiresAt: 0, ...stored, name, owner: Number(owner) || (owner as Owner) }];
    });
  }

  find(name: string): MachineRecord | undefined {
    return this.all().find((record) => record.name === name);
  }

  orphans(): MachineRecord[] {
    return this.all().filter(isOrphan);
  }

  save(record: MachineRecord): void {
    const { root, recipe, expiresAt, creation } = record;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.fileOf(record), JSON.stringify({ root, recipe, expiresAt, creation }));
  }

  /** Undefined if another process was first. */
  handOver(record: MachineRecord, owner: Owner): MachineRecord | undefined {
    return attempt(() => {
      renameSync(this.fileOf(record), this.fileOf({ ...record, owner }));
      return { ...record, owner };
    });
  }

  remove(record: MachineRecord): void {
    rmSync(this.fileOf(record), { force: true });
  }

  private fileOf({ name, owner }: MachineRecord): string {
    return join(this.folder, `${name}@${owner}`);
  }
}

/** No run is using it, and nobody asked to keep it. */
export function isOrphan({ owner }: MachineRecord): boolean {
  return owner === 'nobody' || (owner !== 'kept' && !isAlive(owner));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
