import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { lstat, mkdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SCRATCH_VARIABLE } from '../../ecosystems/shared/scratch';
import type { Command } from '../backend';
import { usesScratch } from '../scratch';

/** The scratch folder of commands on this machine. */
export class Scratch {
  readonly path = join(temporaryFolder(), `fug-${randomBytes(8).toString('hex')}`);

  /** The command with the folder's variable, if it uses the folder. */
  async provideFor(command: Command): Promise<Command> {
    if (!usesScratch(command, this.path)) return command;
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    return { ...command, env: { ...command.env, [SCRATCH_VARIABLE]: this.path } };
  }

  async take(name: string): Promise<Uint8Array | null> {
    const file = join(this.path, name);
    // A link could lead to what a sandboxed command may not read.
    if (!(await lstat(file).catch(() => undefined))?.isFile()) return null;
    const bytes = await readFile(file).catch(() => null);
    await rm(file, { force: true }).catch(() => undefined);
    return bytes;
  }

  remove(): Promise<void> {
    return rm(this.path, { recursive: true, force: true, maxRetries: 2 }).catch(() => undefined);
  }
}

/** As the sandbox must name it, and as commands print it. */
function temporaryFolder(): string {
  try {
    return realpathSync(tmpdir());
  } catch {
    return tmpdir();
  }
}
