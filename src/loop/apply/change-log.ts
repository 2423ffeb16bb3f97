import type { Checkpoint } from '../../events/patches';
import type { RunStore } from '../../history/store';
import { combine, type FileChange, sameBytes } from '../../patch/change';
import { mergeBytes, mergeFavouringOurs } from '../../patch/merge';
import { readAsSpelled } from '../../workspace/spelling';
import type { Workspace } from '../../workspace/workspace';
import { RunEnded } from '../ending';

type About = Pick<Checkpoint, 'summary' | 'kind' | 'iteration' | 'restoredTo'>;

/** A moment to come back to. */
export interface Mark {
  steps: number;
  checkpoint: number;
}

/** The changes that one attempt has made: with checkpoints on the user's files, without on an overlay. */
export class ChangeLog {
  private readonly steps: FileChange[][] = [];
  private checkpoint = 0;
  /** The files that a command changed, which may hold the user's saves too. */
  private readonly commandFiles = new Set<string>();
  private readonly patches: About[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly store?: Pick<RunStore, 'checkpoint'>,
  ) {}

  get mark(): Mark {
    return { steps: this.steps.length, checkpoint: this.checkpoint };
  }

  /** Of the latest patch. */
  get lastSummary(): string {
    return this.patches.at(-1)?.summary ?? '';
  }

  /** How many of the model's patches were applied. */
  get iterations(): number {
    return this.patches.filter(({ iteration }) => iteration !== undefined).length;
  }

  /** Every change, in the order made. */
  get all(): FileChange[] {
    return this.steps.flat();
  }

  /** What the steps since the mark changed. An edit that the user made between two of them is on both sides. */
  net(since?: Mark): FileChange[] {
    const byPath = new Map<string, FileChange>();
    for (const step of this.steps.slice(since?.steps).flat()) {
      const earlier = byPath.get(step.path);
      const before = earlier ? mergeFavouringOurs(earlier.after, earlier.before, step.before).bytes : step.before;
      byPath.set(step.path, { ...(earlier ?? step), before, after: step.after });
    }
    return combine([...byPath.values()]);
  }

  /** The net changes that are certainly the tool's own. */
  undoable(): FileChange[] {
    return this.net().filter(({ path }) => !this.commandFiles.has(path));
  }

  /** Forgets the changes to files that the user has put back as they were, as with a stash. */
  async dropReverted(): Promise<void> {
    for (const { path, before, after, mode } of this.net()) {
      if (sameBytes(await readAsSpelled(this.workspace, path), before))
        this.steps.push([{ path, before: after, after: before, mode }]);
    }
  }

  async apply(changes: FileChange[], about: About, options?: { alreadyWritten: true }): Promise<void> {
    if (this.store) this.checkpoint = (await this.store.checkpoint(changes, about, options)).number;
    else await this.workspace.write(changes);
    this.steps.push(changes);
    if (options?.alreadyWritten) for (const { path } of changes) this.commandFiles.add(path);
    if (about.kind === 'patch') this.patches.push(about);
  }

  /** Takes back all since the mark, keeping what the user has edited meanwhile. */
  async undoTo(mark: Mark, summary: string): Promise<void> {
    const undoing: FileChange[] = [];
    for (const { path, before, after, mode } of this.steps.slice(mark.steps).flat().reverse()) {
      const undone = undoing.findLast((change) => change.path === path);
      const current = undone ? undone.after : await readAsSpelled(this.workspace, path);
      const merged = mergeBytes(after, current, before);
      if (merged === 'conflict') {
        const next = `restore checkpoint ${mark.checkpoint} or take it out by hand`;
        throw new RunEnded('suspect', `A patch had to be undone, but ${path} was edited in the same place; ${next}.`);
      }
      undoing.push({ path, before: current, after: merged.bytes, mode });
    }
    const changes = combine(undoing);
    if (changes.length) await this.apply(changes, { summary, kind: 'undo', restoredTo: mark.checkpoint });
  }
}
