import type { CheckReport } from './checks';
import type { Cap, Outcome } from './events';
import type { CheckpointState } from './run-state';

export const OUTCOME_LABELS: Record<Outcome, string> = {
  green: 'Green',
  fixed: 'Fixed',
  suspect: 'Suspect',
  flaky: 'Flaky',
  stalled: 'Stalled',
  'over-budget': 'Over budget',
  'needs-human': 'Needs you',
  proposed: 'Proposed',
  'not-reproduced': 'Not reproduced',
  failing: 'Failing',
  error: 'Error',
  cancelled: 'Stopped',
};

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** "a, b, c and 4 more" */
export function listOf(items: readonly string[], most = 3): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function formatDuration(ms: number): string {
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ''}`;
}

export function formatCost(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

/** "8 iterations", "30 minutes", "$2.00" */
export function formatAmount(cap: Cap, amount: number): string {
  return cap === 'costUsd' ? formatCost(amount) : plural(amount, cap === 'minutes' ? 'minute' : 'iteration');
}

/** "1 failed, 2 passed", "3 problems", "timed out" */
export function describeCheck({ status, tests, failures, kind }: CheckReport): string {
  if (status !== 'passed' && status !== 'failed') return status.replaceAll('-', ' ');
  if (tests) {
    const counts = (['failed', 'passed', 'skipped'] as const).filter((key) => tests[key]);
    const text = counts.map((key) => `${tests[key]} ${key}`).join(', ') || 'no tests ran';
    return status === 'failed' && !tests.failed ? `failed (${text})` : text;
  }
  const problems = failures.filter((failure) => failure.kind !== 'output').length;
  if (problems) return plural(problems, 'problem');
  return kind === 'test' ? `${status}; its tests could not be counted` : status;
}

/** "2 · Multiply by quantity · 3 → 1 failing" */
export function describeCheckpoint({ number, summary, failingBefore, failingAfter }: CheckpointState): string {
  const known = failingBefore !== undefined && failingAfter !== undefined;
  return [number, summary, ...(known ? [`${failingBefore} → ${failingAfter} failing`] : [])].join(' · ');
}
