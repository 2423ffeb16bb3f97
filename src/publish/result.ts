import type { CheckReport } from '../events/checks';
import type { NotChecked, Outcome } from '../events/events';
import type { Usage } from '../events/messages';
import type { Finding } from '../events/patches';
import { changedPaths, type RunState } from '../events/run-state';

/** The object that `--json` prints. Scripts rely on it: add to it, but never rename or remove. */
export interface RunResult {
  version: 1;
  /** Null for a stored run that never ended. */
  outcome: Outcome | null;
  reason: string;
  runId: string | null;
  iterations: number;
  changedFiles: string[];
  checkpoints: { number: number; summary: string }[];
  bestCheckpoint: number | null;
  checks: Pick<CheckReport, 'name' | 'status' | 'exitCode' | 'tests'>[];
  findings: Pick<Finding, 'kind' | 'severity' | 'status' | 'path' | 'message'>[];
  flakes: RunState['flakes'];
  needsReview: string[];
  uncovered: { path: string; lines: number[] }[];
  usage: Usage & { requests: number; costEstimated: boolean };
  notChecked: NotChecked[];
  patch?: string;
}

export function resultOf(state: RunState): RunResult {
  const { start, ending, checkpoints } = state;
  return {
    version: 1,
    outcome: ending?.outcome ?? null,
    reason: ending?.reason ?? 'The run is still going, or was cut short; its checkpoints can be restored.',
    runId: start?.runId ?? null,
    iterations: state.iterations,
    changedFiles: ending
      ? ending.diff.flatMap(({ path, movedFrom }) => (movedFrom ? [movedFrom, path] : path)).sort()
      : changedPaths(checkpoints),
    checkpoints: checkpoints.map(({ number, summary }) => ({ number, summary })),
    bestCheckpoint: ending?.bestCheckpoint ?? null,
    checks: (start?.checks ?? []).map(({ name }) => {
      const report = Object.hasOwn(state.lastChecks, name) ? state.lastChecks[name] : undefined;
      return {
        name,
        status: report?.status ?? 'not-run',
        exitCode: report?.exitCode ?? null,
        tests: report?.tests ?? null,
      };
    }),
    findings: state.findings.map(({ kind, severity, status, path, message }) => ({
      kind,
      severity,
      status,
      path,
      message,
    })),
    flakes: state.flakes,
    needsReview: ending?.needsReview ?? [],
    uncovered: ending?.uncovered ?? [],
    usage: { ...state.usage, requests: state.requests, costEstimated: state.costEstimated },
    notChecked: state.notChecked,
    patch: ending?.patch,
  };
}

const EXIT_CODES: Partial<Record<Outcome, number>> = { green: 0, fixed: 0, error: 2, cancelled: 130 };

export function exitCodeFor(outcome: Outcome | null): number {
  return EXIT_CODES[outcome ?? 'error'] ?? 1;
}
