import type { Backend } from '../../backends/backend';
import { clearBuilds, clearCaches } from '../../checks/caches';
import type { CheckResult } from '../../checks/result';
import type { Check } from '../../config/project';
import { sha256 } from '../../workspace/hash';
import type { Workspace } from '../../workspace/workspace';
import type { Backup } from './backup';
import type { CheckOutputs } from './check-outputs';
import type { CheckRequest, CommandRunner } from './command-runner';
import { type FileEvent, type FileTracker, isChange, type Stamp } from './file-tracker';
import type { ProtectedFiles } from './protected-files';

/** A check's result, and the files that it belongs to. */
export interface CheckRun {
  check: Check;
  result: CheckResult;
  /** Names its log. */
  execution: number;
  began: Stamp;
  ended: Stamp;
}

interface Needs {
  backend: Backend;
  commands: CommandRunner;
  files: FileTracker;
  outputs: CheckOutputs;
  backup: Backup;
  protectedFiles: ProtectedFiles;
  isProtected(path: string): boolean;
}

/** Runs a check between two stamps of the files, and says whether its result still holds for them. */
export class CheckRunner {
  private readonly lastFullRun = new Map<string, Stamp>();
  private cachesClearedAt: Stamp = 0;

  private waiting?: () => void;

  constructor(private readonly needs: Needs) {}

  /** Has `work` begin once the next check is running, so as not to hold that up. Undefined calls it off. */
  besideNextCheck(work: (() => void) | undefined): void {
    this.waiting = work;
  }

  /**
   * The files must just have been stamped, as they are after each run. `patched` is absent while the check runs only the
   * user's own code, and otherwise lists the files that the run has changed.
   */
  async run(check: Check, request: CheckRequest & { patched?: string[] }, signal: AbortSignal): Promise<CheckRun> {
    const { backend, commands, files, outputs, backup, protectedFiles } = this.needs;
    const { patched, workspace, line, purpose } = request;
    if (!backend.ownCopy) await Promise.all([backup.update((path) => outputs.has(path)), this.clearCaches()]);
    const began = files.latest;
    const touchedOnMachine = backend.ownCopy ? await backend.watch() : undefined;
    const onRunning = (): void => {
      const work = this.waiting;
      this.waiting = undefined;
      work?.();
    };
    const { result, execution } = await commands
      .check(check, { ...request, onRunning }, signal)
      .catch(async (error: unknown) => {
        // A check that was stopped may have rewritten files as well.
        if (!backend.ownCopy) await files.stamp().then(() => this.reportChanges(check, files.between(began)));
        throw error;
      });
    const ended = await files.stamp();

    const events = touchedOnMachine ? await this.onMachine(await touchedOnMachine(), workspace) : files.between(began);
    const isFull = !line && purpose !== 'trial';
    const run = { check: check.name, passed: result.status === 'passed', isPatched: patched !== undefined };
    outputs.learn(run, events, isFull ? files.changedSince(this.lastFullRun.get(check.name) ?? began) : undefined);
    if (isFull) this.lastFullRun.set(check.name, began);
    if (!backend.ownCopy) await this.reportChanges(check, events);

    const changed = events.filter((event) => event.by === 'unknown' && isChange(event));
    const paths = patched
      ? protectedFiles.among(
          changed.map(({ path }) => path),
          patched,
        )
      : [];
    const rewritten = changed.filter(({ path }) => paths.includes(path));
    if (rewritten.length) {
      await protectedFiles.explain(check.name, rewritten, { mayBeUsers: !backend.ownCopy });
      await files.stamp();
    }
    return { check, result, execution, began, ended };
  }

  /** The files that keep a run from being evidence: those changed since it began, or touched while it ran. */
  staleFiles({ check, began, ended }: CheckRun): string[] {
    const { files, outputs } = this.needs;
    // A file that was changed and changed back, as by a stash and a pop, may have been read in between.
    const touched = files.between(began, ended).filter(({ path }) => !outputs.isUsual(check.name, path));
    const changed = files.changedSince(began).filter((path) => !outputs.isOwn(check.name, path));
    return [...new Set([...changed, ...touched.map(({ path }) => path)])].filter((path) => !outputs.has(path));
  }

  /** The changes since then that were neither ours nor, as far as is known, the checks' own. */
  editsSince(stamp: Stamp): FileEvent[] {
    const { files, outputs } = this.needs;
    const checks = [...this.lastFullRun.keys()];
    const isChecks = ({ path, by }: FileEvent): boolean =>
      by === 'unknown' && (outputs.has(path) || checks.some((check) => outputs.isOwn(check, path)));
    return files.between(stamp).filter((event) => event.by !== 'tool' && isChange(event) && !isChecks(event));
  }

  /** Removes what tools have compiled from files that were written since, and might take for current. */
  async clearCaches(alsoFor: readonly string[] = []): Promise<void> {
    const { backend, files } = this.needs;
    const written = [...files.between(this.cachesClearedAt).map(({ path }) => path), ...alsoFor];
    this.cachesClearedAt = files.latest;
    if (!written.length) return;
    await clearCaches(files.workspace.root, written);
    if (!backend.ownCopy) await clearBuilds(files.workspace.root, backend.scratch, written);
  }

  private reportChanges({ name }: Check, events: FileEvent[]): Promise<void> {
    const { outputs, backup } = this.needs;
    const overwritten = ({ path }: FileEvent): boolean => !outputs.has(path) && !outputs.wasCreatedByCheck(path);
    return backup.report(name, events.filter(overwritten));
  }

  /** What a check did to the protected files of a machine with its own copy. Its other writes never reach the user. */
  private async onMachine(touched: string[], workspace: Workspace): Promise<FileEvent[]> {
    const paths = touched.filter((path) => this.needs.isProtected(path));
    const hashes = paths.length ? await this.needs.backend.hash(paths) : undefined;
    const eventFor = async (path: string): Promise<FileEvent> => {
      const bytes = await workspace.read(path);
      return { path, before: bytes && sha256(bytes), after: hashes?.get(path) ?? null, by: 'unknown' };
    };
    return Promise.all(paths.map(eventFor));
  }
}
