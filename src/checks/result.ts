import type { CheckReport } from '../events/checks';

export interface TestCase {
  /** The same as the `id` of its failure. */
  id: string;
  status: 'passed' | 'failed' | 'skipped';
  file?: string;
}

/**
 * A report, with what only the running loop needs. A check that did not pass has at least one failure, and
 * `failures` also lists tests that failed under exit code 0.
 */
export interface CheckResult extends CheckReport {
  /** The tests that the runner named. Some name only those that fail, so trust `tests` for counts. */
  cases: TestCase[];
  /** The known runners and linters whose output was seen. */
  runners: string[];
  /** Packages whose output was replayed from a task runner's cache, and so did not run. */
  replayed: string[];
  /** Why its results cannot be believed, such as a report that is cut short. Each is a sentence with the next step. */
  unreadable?: string[];
  /** It failed, but is known not to have stopped early, so `durationMs` is what the whole check takes. */
  ranToEnd?: boolean;
  /** Folders, other than its `cwd`, in which a workspace tool ran the check. */
  packages?: string[];
}
