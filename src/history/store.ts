// The stored format. A step is stored in this order: the contents, the journal's line, and then the user's files.
//
//   workspaces/HASH/          the first 16 hex digits of the SHA-256 of the workspace's real path
//     lock/                   a ticket for each process that holds or wants the lock
//     20260301-141502-087/    a run, named by its start in UTC
//       journal.jsonl         see journal.ts
//       resume.json           what a resume needs beyond the journal: the request, the census and the baseline
//       content/SHA256        each version of each file that was touched, checked against its hash before use
//       1.log                 the masked output of a command: its first 4 MB and last 1 MB
//       open                  present while a process writes to the run
//       copies/1/PATH.copy    text of the user's that no checkpoint holds
//       held/PATH.copy        the user's uncommitted files, until the run ends; a crash leaves them
//       unchanged             the run took no checkpoint, and its content is from temporary edits
//       preserved-ID          copies of files that a command is rewriting right now
import fs from 'node:fs/promises';
import path from 'node:path';
import { isDurable, type Emit, type RunEvent } from '../events/events';
import type { Checkpoint } from '../events/patches';
import type { RunState } from '../events/run-state';
import type { FileChange } from '../patch/change';
import type { Workspace } from '../workspace/workspace';
import { checkWritable } from '../workspace/writable';
import { Copies } from './copies';
import { PRIVATE_FILE, storageError } from './home';
import { logPathIn, openLog, readWholeLog, type Log } from './log';
import { preserveFiles } from './preserved';
import { Recorder, type CheckpointAbout } from './recorder';
import { claimWorkspace, type Claim } from './recovery';
import { writeResumeData } from './resume-data';
import { nextRunId, prune, removeRun, unmarkUnchanged } from './shelf';
import { revertTemporary } from './temporary';

/** The stored side of a live run. It holds the workspace's lock until it is closed. */
export class RunStore {
  readonly runId: string;
  readonly copies: Copies;
  private openTemporaries = 0;
  private hasLostEvents = false;

  /** With `runId`, it carries on that stored run. */
  static async create(
    workspace: Workspace,
    env: NodeJS.ProcessEnv,
    listener: (event: RunEvent) => void,
    runId?: string,
  ): Promise<RunStore> {
    const claim = await claimWorkspace(workspace, env);
    try {
      // CI jobs often keep the store inside the checkout, where it must stay out of listings and commits.
      await fs.writeFile(path.join(claim.shelf, '.gitignore'), '*\n', { mode: PRIVATE_FILE });
      if (!runId) await prune(claim.shelf);
      const folder = path.join(claim.shelf, runId ?? (await nextRunId(claim.shelf)));
      if (runId) await unmarkUnchanged(folder);
      return new RunStore(await Recorder.open(workspace, folder, listener), claim, listener);
    } catch (error) {
      await claim.unlock();
      throw storageError(claim.shelf, error);
    }
  }

  private constructor(
    private readonly recorder: Recorder,
    private readonly claim: Claim,
    private readonly listener: (event: RunEvent) => void,
  ) {
    this.runId = path.basename(recorder.folder);
    this.copies = new Copies(recorder.folder);
  }

  get state(): RunState {
    return this.recorder.state;
  }

  readonly emit: Emit = (body) => {
    if (!isDurable(body)) return this.listener({ ...body, at: Date.now() });
    const isStored = this.recorder.record(body);
    if (body.type === 'run-started' || body.type === 'run-resumed')
      for (const text of this.claim.notices) this.warn(text);
    if (isStored || this.hasLostEvents || this.state.ending) return;
    this.hasLostEvents = true;
    this.warn(
      `The journal in ${this.recorder.folder} cannot be written, so this run's history has gaps. Is the disk full?`,
    );
  };

  /** Keeps what a later `resume` needs and the journal does not hold. Without it, that starts from the journal alone. */
  async saveForResume(data: object): Promise<void> {
    await writeResumeData(this.recorder.folder, data).catch((error: unknown) =>
      this.warn(`What a resume needs could not be stored: ${storageError(this.recorder.folder, error).message}`),
    );
  }

  openLog(execution: number): Log {
    return openLog(logPathIn(this.recorder.folder, execution));
  }

  /** A command's output. Undefined if the log does not hold all of it. */
  readWholeLog(execution: number): Promise<string | undefined> {
    return readWholeLog(logPathIn(this.recorder.folder, execution));
  }

  /** A command's output; of a very long one, the start and the end. */
  readLog(execution: number): Promise<string | undefined> {
    return fs.readFile(logPathIn(this.recorder.folder, execution), 'utf8').catch(() => undefined);
  }

  /** Writes the changes, unless they are `alreadyWritten`, after storing all that is needed to take them back. */
  checkpoint(
    changes: readonly FileChange[],
    about: CheckpointAbout,
    { alreadyWritten = false } = {},
  ): Promise<Checkpoint> {
    return alreadyWritten ? this.recorder.adopt(changes, about) : this.recorder.checkpoint(changes, about);
  }

  /** Has the changes on disk only while `work` runs. After a crash, whoever takes the lock next reverts them. */
  async temporarily<T>(changes: readonly FileChange[], work: () => Promise<T>): Promise<T> {
    const { recorder } = this;
    await checkWritable(recorder.workspace, changes);
    const files = await recorder.store(changes);
    recorder.commit({ type: 'temporary-edit-started', files });
    await recorder.workspace.write(changes).catch((error: unknown) => {
      this.emit({ type: 'temporary-edit-ended' });
      throw error;
    });
    this.openTemporaries++;
    try {
      return await work();
    } finally {
      const warning = await revertTemporary(recorder, files);
      this.openTemporaries--;
      if (warning) this.warn(warning);
    }
  }

  /** For files that a command is about to rewrite: keeps each `before` until the returned function is called. */
  preserve(changes: readonly FileChange[]): Promise<() => void> {
    return preserveFiles(this.recorder, changes);
  }

  /** Releases the lock. A run that never started is not kept. */
  async close(): Promise<void> {
    try {
      const settled = !this.openTemporaries;
      await this.recorder.close({ settled });
      await this.copies.releaseHeld();
      if (settled && !this.state.start && !this.state.checkpoints.length) await removeRun(this.recorder.folder);
    } finally {
      await this.claim.unlock();
    }
  }

  private warn(text: string): void {
    this.emit({ type: 'notice', level: 'warning', text });
  }
}
