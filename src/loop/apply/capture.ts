import type { Backend } from '../../backends/backend';
import type { Emit } from '../../events/events';
import { listOf } from '../../events/wording';
import type { RunStore } from '../../history/store';
import { combine, type FileChange, reversed } from '../../patch/change';
import { snapshot, type Snapshot } from '../../workspace/snapshot';
import { StaleFileError, type Workspace } from '../../workspace/workspace';
import type { Budget } from '../budget';
import type { Backup } from '../verify/backup';
import type { CommandRunner, PlainCommand, PlainResult } from '../verify/command-runner';
import { type FileEvent, type FileTracker, isChange, type Stamp } from '../verify/file-tracker';
import type { WithEdits } from './temporary-edits';

const COPY_LIMITS = { files: 20_000, bytes: 128 * 2 ** 20 };

export interface Captured extends PlainResult {
  changes: FileChange[];
}

interface Needs {
  backend: Backend;
  commands: CommandRunner;
  files: FileTracker;
  backup: Backup;
  store: Pick<RunStore, 'preserve' | 'copies'>;
  budget: Budget;
  withEdits: WithEdits;
  signal: AbortSignal;
  emit: Emit;
  /** Nobody else writes to these files, as in a CI job, so all that changes under a fixer is its work. */
  isOnlyWriter: boolean;
}

/** Runs commands that rewrite files, and finds out what they wrote. */
export class CommandCapture {
  constructor(private readonly needs: Needs) {}

  /**
   * Runs a fixer or a formatter on top of `edits`, takes back what it wrote to its `own` files, and hands that to `use` as
   * a patch. A save to one of those files cannot be told from its work, so a copy is kept unless all of it `wasWritten`.
   * Changes to any other file are left where they are.
   */
  async asPatch<T extends { wasWritten: boolean }>(
    command: PlainCommand,
    { own, edits = [] }: { own: readonly string[]; edits?: FileChange[] },
    use: (captured: Captured) => Promise<T>,
  ): Promise<T> {
    const { backend, store, withEdits, emit } = this.needs;
    let copy: { folder: string; paths: string[] } | undefined;
    const keepCopy = async (changes: FileChange[]): Promise<void> => {
      const files = changes.flatMap(({ path, after }) => (after ? [{ path, bytes: after }] : []));
      if (files.length) copy = { folder: await store.copies.keep(files), paths: files.map(({ path }) => path) };
    };
    let used: T | undefined;
    try {
      const captured = await withEdits(edits, (workspace) =>
        backend.ownCopy ? this.onMachine(command, workspace) : this.takingBack(command, own, keepCopy),
      );
      return (used = await use(captured));
    } finally {
      if (copy && used?.wasWritten) await store.copies.discard(copy.folder);
      else if (copy) {
        const text = `What "${command.name}" left in ${listOf(copy.paths)} was taken back. A copy is in ${copy.folder}.`;
        emit({ type: 'notice', level: 'info', text });
      }
    }
  }

  /**
   * Runs a command that the user agreed to. On this machine all that changes meanwhile stays, and `onStopped` is given it
   * if the run ends first. `likely` are files that it is expected to write.
   */
  async asItStands(
    command: PlainCommand,
    likely: readonly string[],
    onStopped: (changes: FileChange[]) => Promise<void>,
  ): Promise<Captured> {
    const { backend, files, withEdits } = this.needs;
    return withEdits([], async (workspace) => {
      if (backend.ownCopy) return this.onMachine(command, workspace);
      let changes: FileChange[] = [];
      const collect = async (earlier: Snapshot, began: Stamp): Promise<void> => {
        await files.stamp();
        changes = await this.changesIn(command, files.between(began), earlier);
      };
      const result = await this.locally(command, likely, collect).catch(async (error: unknown) => {
        if (changes.length) await onStopped(changes);
        throw error;
      });
      return { ...result, changes };
    });
  }

  private async takingBack(
    command: PlainCommand,
    own: readonly string[],
    keepCopy: (changes: FileChange[]) => Promise<void>,
  ): Promise<Captured> {
    const { files, backup, isOnlyWriter } = this.needs;
    let changes: FileChange[] = [];
    const result = await this.locally(command, own, async (earlier, began) => {
      // Its own files first and at once, so that a save just after it has ended is not taken for its work.
      await (isOnlyWriter ? files.stamp() : files.claim([...earlier.keys()]));
      const written = await this.changesIn(command, files.between(began), earlier);
      await keepCopy(written);
      try {
        if (written.length) await files.workspace.write(written.map(reversed));
        changes = written;
      } catch (error) {
        // A file was saved on top of the command's work, so all of that stays.
        if (!(error instanceof StaleFileError)) throw error;
      }
      await files.stamp();
      const left = files.between(began).filter(({ path }) => !changes.some((change) => change.path === path));
      await backup.report(command.name, left);
    });
    return { ...result, changes };
  }

  /** `afterwards` is called however the command ends, with the `likely` files as they were. */
  private async locally(
    command: PlainCommand,
    likely: readonly string[],
    afterwards: (earlier: Snapshot, began: Stamp) => Promise<void>,
  ): Promise<PlainResult> {
    const { files, backup, store } = this.needs;
    await backup.update();
    const storable = likely.filter((path) => !backup.isPrivate(path));
    const earlier = await snapshot(files.workspace, storable, COPY_LIMITS);
    const release = await store.preserve(
      [...earlier].map(([path, { bytes }]) => ({ path, before: bytes, after: null })),
    );
    const began = files.latest;
    try {
      return await this.run(command, files.workspace);
    } finally {
      await afterwards(earlier, began).finally(release);
    }
  }

  /** Short of saves in the editor. What cannot be made a change, for want of its earlier text, is named and left. */
  private async changesIn(command: PlainCommand, events: FileEvent[], earlier: Snapshot): Promise<FileChange[]> {
    const { files, backup } = this.needs;
    const changes: FileChange[] = [];
    const unknown: FileEvent[] = [];
    for (const event of events.filter((one) => one.by !== 'user' && isChange(one))) {
      const { path } = event;
      const before = backup.isPrivate(path) ? undefined : (earlier.get(path)?.bytes ?? (await backup.earlier(event)));
      if (before === undefined) unknown.push(event);
      else if (await isOwnFile(files.workspace, path))
        changes.push({ path, before, after: await files.workspace.read(path), mode: earlier.get(path)?.mode });
    }
    await backup.report(command.name, unknown);
    return combine(changes);
  }

  /** Nobody else writes to a machine's own copy, and nothing there has reached the user's files. */
  private async onMachine(command: PlainCommand, workspace: Workspace): Promise<Captured> {
    const { backend, backup } = this.needs;
    const changedSince = await backend.watch();
    const result = await this.run(command, workspace);
    const changes: FileChange[] = [];
    for (const path of await changedSince()) {
      if (backup.isPrivate(path) || !(await isOwnFile(workspace, path))) continue;
      changes.push({ path, before: await workspace.read(path), after: await backend.read(path) });
    }
    return { ...result, changes: combine(changes) };
  }

  private run(command: PlainCommand, workspace: Workspace): Promise<PlainResult> {
    const { budget, commands, signal } = this.needs;
    return budget.withinTime(signal, (limited) => commands.plain(command, workspace, limited));
  }
}

/** False for a link, whose target is seen under its own name. */
async function isOwnFile(workspace: Workspace, path: string): Promise<boolean> {
  return (await workspace.resolve(path).catch(() => undefined)) === path;
}
