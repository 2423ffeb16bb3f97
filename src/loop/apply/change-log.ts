import type { Checkpoint } from '../../events/patches';
import type { RunStore } from '../../history/store';
import { combine, type FileChange, reversed, sameBytes } from '../../patch/change';
import { mergeBytes, mergeFavouringOurs } from '../../patch/merge';
import { readAsSpelled } from '../../workspace/spelling';
import type { Workspace } from '../../workspace/workspace';
import { RunEnded } from '../ending';

type About = Pick<Checkpoint, 'summary' | 'kind' | 'iteration' | 'source' | 'restoredTo'>;

export interface Step extends About {
  changes: FileChange[];
  /** Of its checkpoint, or the latest one before it. */
  number: number;
}

/** A moment to come back to. */
export interface Mark {
  steps: number;
  checkpoint: number;
}

/** The changes that one attempt has made: with checkpoints on the user's files, without on an overlay. */
export class ChangeLog {
  private readonly steps: Step[];

  /** `earlier` are the checkpoints of a run that is being resumed. */
  constructor(
    private readonly workspace: Workspace,
    private readonly store?: Pick<RunStore, 'checkpoint'>,
    earlier: readonly Step[] = [],
  ) {
    this.steps = [...earlier];
  }

  get mark(): Mark {
    return { steps: this.steps.length, checkpoint: this.steps.at(-1)?.number ?? 0 };
  }

  markAt(checkpoint: number): Mark {
    return { steps: this.steps.filter(({ number }) => number <= checkpoint).length, checkpoint };
  }

  /** Of the latest patch. */
  get lastSummary(): string {
    return this.steps.findLast(({ kind }) => kind === 'patch')?.summary ?? '';
  }

  /** How many of the model's patches were applied. */
  get iterations(): number {
    return this.steps.filter(({ iteration }) => iteration !== undefined).length;
  }

  /** Every change, in the order made. */
  get all(): FileChange[] {
    return changesOf(this.steps);
  }

  /** What the steps since the mark changed. */
  net(since?: Mark): FileChange[] {
    return netOf(this.steps.slice(since?.steps));
  }

  /** The net changes that are certainly the tool's own. What changed under a command may hold the user's saves too. */
  undoable(): FileChange[] {
    const byCommands = new Set(
      changesOf(this.steps.filter(({ source }) => source === 'action')).map(({ path }) => path),
    );
    return this.net().filter(({ path }) => !byCommands.has(path));
  }

  /** The net changes to the files that the model changed, by a patch or a command, without what fixers did afterwards. */
  modelsWork(): FileChange[] {
    const byModel = this.steps.filter(
      ({ source, iteration }) => source === 'model' || source === 'action' || iteration,
    );
    const paths = new Set(changesOf(byModel).map(({ path }) => path));
    const last = this.steps.findLastIndex(({ source }) => source !== 'autofix' && source !== 'note');
    return netOf(this.steps.slice(0, last + 1)).filter(({ path }) => paths.has(path) && !isLockFile(path));
  }

  /** Forgets the changes to files that the user has put back as they were, as with a stash. */
  async dropReverted(): Promise<void> {
    for (const change of this.net()) {
      if (!sameBytes(await readAsSpelled(this.workspace, change.path), change.before)) continue;
      this.steps.push({
        kind: 'restore',
        summary: 'Put back',
        number: this.mark.checkpoint,
        changes: [reversed(change)],
      });
    }
  }

  async apply(changes: FileChange[], about: About, options?: { alreadyWritten: true }): Promise<void> {
    if (!this.store) await this.workspace.write(changes);
    const number = this.store ? (await this.store.checkpoint(changes, about, options)).number : 0;
    this.steps.push({ ...about, number, changes });
  }

  /** Takes back all since the mark, keeping what the user has edited meanwhile. */
  async undoTo(mark: Mark, summary: string): Promise<void> {
    const undoing: FileChange[] = [];
    for (const { path, before, after, mode } of changesOf(this.steps.slice(mark.steps)).reverse()) {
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

const changesOf = (steps: readonly Step[]): FileChange[] => steps.flatMap(({ changes }) => changes);
const isLockFile = (path: string): boolean => /(?:\.lockb?|-lock\.\w+|\/go\.sum)$/.test(`/${path}`);

/** An edit that the user made between two steps is on both sides. */
function netOf(steps: readonly Step[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changesOf(steps)) {
    const earlier = byPath.get(change.path);
    const before = earlier ? mergeFavouringOurs(earlier.after, earlier.before, change.before).bytes : change.before;
    byPath.set(change.path, { ...(earlier ?? change), before, after: change.after });
  }
  return combine([...byPath.values()]);
}
