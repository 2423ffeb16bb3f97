import { Checkout } from '../../workspace/checkout';
import { FileScanner, type Touch } from '../../workspace/file-scanner';
import type { Workspace } from '../../workspace/workspace';
import { RunEnded } from '../ending';

/** Names the workspace's files at one moment. */
export type Stamp = number;

export interface FileEvent extends Touch {
  /** `user` is a save in the editor. What is `unknown` may be the user's too, or a command's. */
  by: 'tool' | 'user' | 'unknown';
}

/** The one answer to "did the files change?". It covers every file that git does not ignore, and the branch. */
export class FileTracker {
  /** The files, for all of the run's writes: those are known as ours, and refused once the checkout has moved. */
  readonly workspace: Workspace;
  private readonly events: FileEvent[] = [];
  private readonly saved = new Set<string>();
  private started?: { checkout: Checkout; scanner: FileScanner };
  private queue: Promise<unknown> = Promise.resolve();
  private listingIsOld = false;

  constructor(private readonly disk: Workspace) {
    this.workspace = {
      root: disk.root,
      resolve: (path) => disk.resolve(path),
      read: (path) => disk.read(path),
      stat: (path) => disk.stat(path),
      find: (matches) => disk.find(matches),
      list: ({ fresh = this.listingIsOld } = {}) => {
        if (fresh) this.listingIsOld = false;
        return disk.list({ fresh });
      },
      write: (changes) =>
        this.inTurn(async () => {
          const paths = changes.map(({ path }) => path);
          await this.look(paths, 'unknown');
          await disk
            .write(changes, () => this.endIfMoved())
            .catch((error: unknown) => this.endIfMoved().then(() => Promise.reject(error as Error)));
          this.record((await this.started?.scanner.scan(paths)) ?? [], 'tool');
        }),
    };
  }

  /** The files as they were at the latest look. */
  get latest(): Stamp {
    return this.events.length;
  }

  /** The branch that the run is on, if it is on one. */
  get branch(): string | undefined {
    return this.started?.checkout.branch;
  }

  /** Takes the first stamp. The content of protected files is read at once. */
  async start(isProtected: (path: string) => boolean, scratchFile?: string): Promise<void> {
    const [checkout, scanner] = await Promise.all([
      Checkout.open(this.disk.root),
      FileScanner.start(this.disk, isProtected, scratchFile),
    ]);
    this.started = { checkout, scanner };
  }

  /** Looks at every file. Like each write, it ends the run if the checkout has moved. */
  async stamp(): Promise<Stamp> {
    await this.inTurn(() => this.look(undefined, 'unknown'));
    return this.latest;
  }

  /** Takes what was written to these files for a fixer's work, short of saves in the editor. */
  async claim(paths: readonly string[]): Promise<void> {
    await this.inTurn(() => this.look(paths, 'tool'));
  }

  noteSave(path: string): void {
    this.saved.add(path);
  }

  between(from: Stamp, to: Stamp = this.latest): FileEvent[] {
    return this.events.slice(from, to);
  }

  /** The files that do not hold what they held then. */
  changedSince(stamp: Stamp): string[] {
    const spans = new Map<string, Touch>();
    for (const event of this.between(stamp))
      spans.set(event.path, { ...(spans.get(event.path) ?? event), after: event.after });
    return [...spans.values()].filter(isChange).map(({ path }) => path);
  }

  /** The ending that is due if the branch was switched or the folder moved. */
  async endingIfMoved(): Promise<RunEnded | undefined> {
    const moved = await this.started?.checkout.whatMoved();
    const next = 'go back to carry on or to restore a checkpoint';
    return moved
      ? new RunEnded('needs-human', `${moved} during the run, so nothing more was written or undone; ${next}.`)
      : undefined;
  }

  private async endIfMoved(): Promise<void> {
    const ending = await this.endingIfMoved();
    if (ending) throw ending;
  }

  private async look(paths: readonly string[] | undefined, by: FileEvent['by']): Promise<void> {
    if (!this.started) return;
    const { scanner } = this.started;
    const touches = await (paths ? scanner.scan(paths) : scanner.scanAll());
    // Afterwards, so that a switch during the scan is not taken for edits.
    await this.endIfMoved();
    this.record(touches, by);
    for (const path of paths ?? [...this.saved]) this.saved.delete(path);
  }

  private record(touches: Touch[], by: FileEvent['by']): void {
    for (const touch of touches) this.events.push({ ...touch, by: this.saved.has(touch.path) ? 'user' : by });
    if (touches.some(({ before, after }) => before === null || after === null)) this.listingIsOld = true;
  }

  /** Candidates share the tracker, and a scan must not see half of a write. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.queue.then(work);
    this.queue = turn.catch(() => undefined);
    return turn;
  }
}

/** Whether the content differs, or may. */
export function isChange({ before, after }: Touch): boolean {
  return before !== after;
}
