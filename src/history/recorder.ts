import fs from 'node:fs/promises';
import path from 'node:path';
import type { EventBody, RunEvent } from '../events/events';
import type { Checkpoint } from '../events/patches';
import { advanceRun, foldRun, type RunState } from '../events/run-state';
import type { FileChange } from '../patch/change';
import { missingFolder, removeEmptyFolders } from '../workspace/atomic-write';
import { removeWhenFree } from '../workspace/busy-files';
import type { Workspace } from '../workspace/workspace';
import { checkWritable } from '../workspace/writable';
import { Contents } from './content';
import { lastCheckpointNumber } from './damage';
import { PRIVATE_FILE, makePrivateFolder, storageError } from './home';
import { JournalWriter, isEvent, readJournal, type Bookkeeping, type JournalLine, type StoredFile } from './journal';
import { markUnchanged, openMarker } from './shelf';

export type CheckpointAbout = Pick<Checkpoint, 'summary' | 'kind' | 'iteration' | 'source' | 'restoredTo'>;

/** Writes to one run's folder, for whoever holds the workspace's lock: the run itself, a restore, or recovery. */
export class Recorder {
  readonly contents: Contents;
  state: RunState;
  private readonly journal: JournalWriter;
  private lastNumber: number;
  private isClosed = false;

  static async open(workspace: Workspace, folder: string, listener?: (event: RunEvent) => void): Promise<Recorder> {
    try {
      await makePrivateFolder(folder);
      await fs.writeFile(openMarker(folder), '', { mode: PRIVATE_FILE });
      return new Recorder(workspace, folder, await readJournal(folder), listener);
    } catch (error) {
      throw storageError(folder, error);
    }
  }

  private constructor(
    readonly workspace: Workspace,
    readonly folder: string,
    /** The journal as it was when opened. */
    readonly earlier: readonly JournalLine[],
    private readonly listener?: (event: RunEvent) => void,
  ) {
    this.contents = new Contents(folder);
    this.journal = new JournalWriter(folder);
    this.state = foldRun(earlier.filter(isEvent));
    this.lastNumber = lastCheckpointNumber(earlier);
  }

  /** For an event that files depend on: it is on disk when this returns, or this throws. */
  commit(body: EventBody): void {
    const event = { ...body, at: Date.now() };
    try {
      if (this.isClosed) throw new Error('the run has ended');
      this.journal.append(event);
      this.journal.flush();
    } catch (error) {
      throw storageError(this.folder, error);
    }
    this.announce(event);
  }

  /** For an event that the run can go on without having stored. False if it was not stored. */
  record(body: EventBody): boolean {
    const event = { ...body, at: Date.now() };
    const isStored = this.note(event);
    this.announce(event);
    return isStored;
  }

  note(line: RunEvent | Bookkeeping): boolean {
    try {
      if (!this.isClosed) this.journal.append(line);
      return true;
    } catch {
      return false;
    }
  }

  /** Stores the content, then the journal's line, and only then writes the files. */
  async checkpoint(changes: readonly FileChange[], about: CheckpointAbout): Promise<Checkpoint> {
    await checkWritable(this.workspace, changes);
    const checkpoint = this.take(await this.store(changes), about);
    try {
      await this.workspace.write(changes);
    } catch (error) {
      this.record({ type: 'checkpoint-abandoned', number: checkpoint.number });
      throw error;
    }
    await this.removeFoldersLeftBy(checkpoint.files.filter(({ after }) => after === null));
    this.note({ type: 'store:written', number: checkpoint.number });
    return checkpoint;
  }

  /** A checkpoint for files that a command has written. */
  async adopt(changes: readonly FileChange[], about: CheckpointAbout, mark?: Partial<StoredFile>): Promise<Checkpoint> {
    const files = await this.store(changes);
    for (const file of files) {
      Object.assign(file, mark, file.before === null && { newFolder: await this.folderMadeInRun(file.path) });
    }
    const checkpoint = this.take(files, about);
    this.note({ type: 'store:written', number: checkpoint.number });
    return checkpoint;
  }

  async store(changes: readonly FileChange[]): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    for (const { path, before, after, mode, movedFrom } of changes) {
      const newFolder = before ? undefined : await missingFolder(this.workspace.root, path);
      const currentMode = (await this.workspace.stat(path))?.mode ?? mode;
      files.push({
        path,
        before: await this.contents.put(before),
        after: await this.contents.put(after),
        ...(currentMode !== undefined && { mode: currentMode }),
        ...(newFolder && { newFolder }),
        ...(movedFrom && !before && { movedFrom }),
      });
    }
    return files;
  }

  /** Removes the folders that this run made above these files, if they are now empty. */
  async removeFoldersLeftBy(files: readonly StoredFile[]): Promise<void> {
    const known: StoredFile[] = [...this.state.checkpoints.flatMap((checkpoint) => checkpoint.files), ...files];
    const made = new Set(known.flatMap(({ newFolder }) => newFolder ?? []));
    for (const file of files) {
      if ((await this.workspace.resolve(file.path).catch(() => null)) !== file.path) continue;
      for (const folder of made) await removeEmptyFolders(this.workspace.root, file.path, folder);
    }
  }

  /** A run that is not `settled` has something left to put right, and recovery will come back to it. */
  async close({ settled } = { settled: true }): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.journal.close();
    if (!settled) return;
    // Only the run itself knows that no checkpoint was lost from its journal.
    if (!this.earlier.length && this.state.start && !this.lastNumber) await markUnchanged(this.folder);
    await removeWhenFree(openMarker(this.folder));
  }

  private take(files: StoredFile[], about: CheckpointAbout): Checkpoint {
    const checkpoint = { number: ++this.lastNumber, ...about, files };
    this.commit({ type: 'checkpoint-taken', checkpoint });
    return checkpoint;
  }

  private announce(event: RunEvent): void {
    this.state = advanceRun(this.state, event);
    this.listener?.(event);
  }

  private async folderMadeInRun(file: string): Promise<string | undefined> {
    const folder = path.posix.dirname(file);
    const stats = folder === '.' ? null : await fs.stat(path.join(this.workspace.root, folder)).catch(() => null);
    if (!stats || stats.birthtimeMs < (await fs.stat(this.folder)).birthtimeMs || !stats.birthtimeMs) return undefined;
    return (await this.folderMadeInRun(folder)) ?? folder;
  }
}
