import { posix } from 'node:path';
import type { Check } from '../../config/project';
import type { Policy } from '../../guard/policy';
import { languageOf } from '../../syntax/languages';
import { matcher } from '../../workspace/globs';
import { type FileEvent, isChange } from './file-tracker';

/** Known for output at first sight, which spares a second run to find that out. */
const OUTPUT_NAME =
  /\.(?:log|lcov|tsbuildinfo|pyc)$|(?:^|\/)(?:\.coverage[^/]*|\.\w+cache|lcov\.info|(?:junit|coverage)[^/]*\.xml)$|(?:^|\/)(?:coverage|htmlcov|test-results|\.nyc_output|\.\w+_cache|\.hypothesis)\//;

interface Observed {
  check: string;
  passed: boolean;
  /** Whether it ran code that the model may have written. */
  isPatched: boolean;
  keys: Set<string>;
}

/** Learns which files the checks write themselves, such as reports and logs, so that those are not taken for changes. */
export class CheckOutputs {
  private readonly runs: Observed[] = [];
  private readonly outputs = new Set<string>();
  /** Keys of what is written anew each time, though nothing else has changed. */
  private readonly volatile = new Set<string>();
  private readonly created = new Set<string>();
  private readonly declared = new Set<string>();
  private readonly isReport: (path: string) => boolean;

  constructor(
    checks: readonly Check[],
    private readonly policy: Pick<Policy, 'isWatched' | 'steersChecks'>,
  ) {
    const reports = checks.flatMap(({ cwd, junit, lcov }) =>
      [junit, lcov].flatMap((report) => (report ? [posix.join(cwd, report)] : [])),
    );
    this.isReport = matcher(reports);
  }

  /** `changedSinceLastRun` is given for a full run, and only those show what a check does every time. */
  learn(run: Omit<Observed, 'keys'>, events: readonly FileEvent[], changedSinceLastRun?: readonly string[]): void {
    const written = events.filter(({ by }) => by === 'unknown');
    for (const { path, before } of written) if (before === null) this.created.add(path);
    if (changedSinceLastRun) {
      this.runs.push({ ...run, keys: new Set(written.map(({ path }) => this.keyOf(path))) });
      const couldBeOutput = (path: string): boolean => this.has(path) || (this.mayBeOutput(path) && this.wasSeen(path));
      const sameInput = changedSinceLastRun.every(couldBeOutput);
      for (const { path } of sameInput ? written.filter(isChange) : [])
        if (this.isOwn(run.check, path)) this.volatile.add(this.keyOf(path));
    }
    for (const { path } of written) {
      const isNamed = this.isReport(path) || OUTPUT_NAME.test(path);
      if (this.mayBeOutput(path) && (isNamed || this.volatile.has(this.keyOf(path)))) this.outputs.add(path);
    }
  }

  /** Whether no check's result can depend on it. */
  has(path: string): boolean {
    return this.outputs.has(path);
  }

  /** Whether this check writes it on every run, and it is not source, a test or config. */
  isOwn(check: string, path: string): boolean {
    return this.isUsual(check, path) && this.mayBeOutput(path);
  }

  /** Whether this check writes it on every run. For a file that a check created, on every run with the same result. */
  isUsual(check: string, path: string): boolean {
    const runs = this.runs.filter((run) => run.check === check);
    const byResult = [true, false].map((result) => runs.filter(({ passed }) => passed === result));
    const groups = this.created.has(path) ? [runs, ...byResult] : [runs];
    return groups.some((group) => group.length > 1 && this.allWrote(group, path));
  }

  /** Takes a person's word that the checks write these files. */
  expect(paths: readonly string[]): void {
    for (const path of paths) this.declared.add(path);
  }

  /** Whether no patch is to blame for it: a check wrote it on each of its runs before any patch, or a person said so. */
  isExpected(path: string): boolean {
    if (this.declared.has(path)) return true;
    const early = this.runs.filter(({ isPatched }) => !isPatched);
    const runsOf = (name: string): Observed[] => early.filter(({ check }) => check === name);
    return early.some(({ check }) => this.allWrote(runsOf(check), path));
  }

  wasCreatedByCheck(path: string): boolean {
    return this.created.has(path);
  }

  private mayBeOutput(path: string): boolean {
    if (isCode(path) && !/(?:^|\/)(?:lcov-report|htmlcov)\//.test(path)) return false;
    if (this.policy.steersChecks(path)) return false;
    return !this.policy.isWatched(path) || this.isReport(path) || this.created.has(path) || this.isExpected(path);
  }

  private wasSeen(path: string): boolean {
    return this.runs.some(({ keys }) => keys.has(this.keyOf(path)));
  }

  private allWrote(runs: Observed[], path: string): boolean {
    const key = this.keyOf(path);
    return runs.every(({ keys }) => keys.has(key));
  }

  /** What a check creates may have a new name each time, so it is known by its folder and its kind. */
  private keyOf(path: string): string {
    if (!this.created.has(path)) return path;
    return `${posix.dirname(path).replace(/[\da-f]*\d[\da-f]*/gi, '0')}/*${posix.extname(path).replace(/\d+/, '0')}`;
  }
}

export function isCode(path: string): boolean {
  return languageOf(path) !== undefined;
}
