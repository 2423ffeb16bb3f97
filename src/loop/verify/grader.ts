import type { CheckResult } from '../../checks/result';
import type { Check } from '../../config/project';
import type { Failure } from '../../events/checks';
import type { TestEdit } from './census-rules';
import type { Objection } from '../../guard/objection';
import type { Workspace } from '../../workspace/workspace';
import type { Baseline, Output, SavedBaseline } from './baseline';
import { Census, type SavedCensus } from './census';
import type { CheckRun, CheckRunner } from './check-runner';
import type { CheckEvidence } from './evidence';
import type { Stamp } from './file-tracker';
import type { Flakes, SavedFlakes } from './flakes';

interface Needs {
  baseline: Baseline;
  flakes: Flakes;
  runner: Pick<CheckRunner, 'editsSince' | 'staleFiles'>;
  isProtected(path: string): boolean;
  readLog(execution: number): Promise<string | undefined>;
}

export interface SavedGrader {
  census: SavedCensus;
  baseline: SavedBaseline;
  flakes: SavedFlakes;
}

type Sorted = Pick<CheckEvidence, 'open' | 'baseline' | 'flaky' | 'doubts'>;

/** Turns a check's run into evidence, by holding it against the baseline, the flakes and the census. */
export class Grader {
  constructor(
    private readonly needs: Needs,
    private census = new Census(),
    /** The census has been told of the edits up to here. */
    private editsNotedAt: Stamp = 0,
  ) {}

  get flakes(): Flakes {
    return this.needs.flakes;
  }

  /** One that starts from what this one knows, and learns on its own. */
  copy(): Grader {
    return new Grader(this.needs, this.census.copy(), this.editsNotedAt);
  }

  save(): SavedGrader {
    return { census: this.census.save(), baseline: this.needs.baseline.save(), flakes: this.flakes.save() };
  }

  /** Goes on from an earlier part of this run. */
  restore({ census, baseline, flakes }: SavedGrader): void {
    this.census = Census.from(census);
    this.needs.baseline.restore(baseline);
    this.flakes.restore(flakes);
  }

  /** Starts from the census of an earlier run. */
  takeCensusOf(other: Grader): void {
    this.census = other.census.copy();
  }

  /** Forgets all since `earlier` was copied, as when the patches since are undone. */
  goBackTo(earlier: Grader): void {
    [this.census, this.editsNotedAt] = [earlier.census.copy(), earlier.editsNotedAt];
  }

  /** The check's latest full result that stood up. */
  usualFor({ name }: Check): CheckResult | undefined {
    return this.census.referenceFor(name);
  }

  noteTestEdit(path: string, edit: TestEdit): void {
    this.census.noteEdit(path, edit);
  }

  /** The run's whole output. Undefined if it was too long to keep. */
  logOf({ execution }: CheckRun): Promise<string | undefined> {
    return this.needs.readLog(execution);
  }

  leaveAlone(run: CheckRun, failures: readonly Failure[], workspace: Workspace): Promise<void> {
    return this.needs.baseline.record(this.outputOf(run), failures, workspace);
  }

  async grade(
    run: CheckRun,
    { workspace, isPatched, focused }: { workspace: Workspace; isPatched: boolean; focused: boolean },
  ): Promise<CheckEvidence> {
    const { census, needs } = this;
    const { doubts, ...sorted } = await this.sort(run, workspace);
    const { name } = run.check;
    const regressions = sorted.open.filter(({ kind, id }) => kind === 'test' && census.wasPassing(name, id));
    if (focused) return { ...run, ...sorted, focused, regressions, objections: [], removedTests: [], doubts };

    const isFirst = !this.usualFor(run.check);
    const edits = needs.runner.editsSince(this.editsNotedAt);
    const noteEdits = (): void => {
      for (const { path, after } of edits)
        if (needs.isProtected(path) || census.hasTestsIn(path)) census.noteEdit(path, after ? 'outside' : 'deleted');
    };
    noteEdits();
    const weighed = census.weigh(run.result, { isPatched, isStale: needs.runner.staleFiles(run).length > 0 });
    // A first result is the reference whatever changed under it, so those edits are still to be allowed for.
    if (isFirst) noteEdits();
    this.editsNotedAt = run.ended;
    return { ...run, ...sorted, focused, regressions, ...weighed, doubts: [...weighed.doubts, ...doubts] };
  }

  /** Which of the run's failures are this run's to fix: all but the baseline and the flakes. */
  async sort(run: CheckRun, workspace: Workspace): Promise<Sorted> {
    const { baseline, flakes } = this.needs;
    const { name: check, failures, unreadable = [] } = run.result;
    const { known, doubts } = await baseline.match(this.outputOf(run), workspace);
    const rest = failures.filter((failure) => !known.has(failure));
    const unread = (message: string): Objection => ({ kind: 'unreadable', level: 'warning', path: null, message });
    return {
      baseline: failures.filter((failure) => known.has(failure)),
      flaky: rest.filter((failure) => flakes.has({ check, failure })),
      open: rest.filter((failure) => !flakes.has({ check, failure })),
      doubts: [...doubts, ...unreadable.map(unread)],
    };
  }

  private outputOf(run: CheckRun): Output {
    return { result: run.result, log: () => this.logOf(run) };
  }
}
