export type CheckKind = 'test' | 'lint' | 'typecheck' | 'build';
export type CheckStatus = 'passed' | 'failed' | 'timed-out' | 'killed' | 'cancelled' | 'could-not-start' | 'not-run';

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

/** Paths are relative to the workspace, with forward slashes; lines count from 1. */
export interface SourceLocation {
  file: string;
  line?: number;
  column?: number;
}

export interface Failure extends Partial<SourceLocation> {
  /** Names it within its check from run to run: a test's id with its package, or file, rule and message. */
  id: string;
  /** `load`: a file or package that could not be loaded or compiled. `output`: nothing finer could be read. */
  kind: 'test' | 'diagnostic' | 'load' | 'output';
  name: string;
  message: string;
  rule?: string;
  /** The runner's own plain text for it, bounded. */
  detail?: string;
  /** Stack frames inside the workspace, innermost first. */
  frames?: SourceLocation[];
}

/** What one execution of a check showed. All text is plain, with secrets masked. */
export interface CheckReport {
  name: string;
  kind: CheckKind;
  command: string;
  status: CheckStatus;
  exitCode: number | null;
  durationMs: number;
  /** Null when no known runner's summary was seen. */
  tests: TestCounts | null;
  failures: Failure[];
  /** The head, the tail and the lines around anything that looks like an error, with what was cut noted. */
  excerpt: string;
}

/**
 * Why checks are running: the start, a rerun to rule out a flake, only the failing tests, all of them, or a trial. `trace`
 * is found only in stored runs.
 */
export type CheckPurpose = 'first' | 'rerun' | 'focus' | 'full' | 'trial' | 'trace';

/** Whether a check that runs for this purpose only repeats failures that are on show already. */
export function repeatsFailures(purpose: CheckPurpose | undefined): boolean {
  return purpose === 'rerun' || purpose === 'trial' || purpose === 'trace';
}

export interface CheckSummary {
  name: string;
  kind: CheckKind;
  command: string;
  cwd: string;
  final: boolean;
  /** The file that it was found in. Runs of 0.1.0 lack it. */
  origin?: string;
  /** What detection sets for it, as in `TZ=UTC`. */
  variables?: string;
}

/** Reads as "This run leaves out `what`. `reason`". */
export interface LeftOut {
  what: string;
  /** Whole sentences, with the next step. */
  reason: string;
  /** No other check runs these tests, so the run cannot be green. */
  isTests?: boolean;
}
