import type { BackendName, Budget, Outcome, WorkflowName } from '../events/events';
import type { LineRange } from '../events/messages';
import { formatCost, plural } from '../events/wording';

export type Tone = 'good' | 'bad' | 'warning' | 'muted' | 'accent';

/** A codicon and its colour. Colour is never the only sign: each state has its own shape and words. */
export interface Mark {
  icon: string;
  tone?: Tone;
}

export const BUSY: Mark = { icon: 'loading', tone: 'accent' };
export const UNFINISHED: Mark = { icon: 'circle-slash', tone: 'muted' };

export const OUTCOME_MARKS: Record<Outcome, Mark> = {
  green: { icon: 'pass-filled', tone: 'good' },
  fixed: { icon: 'pass', tone: 'good' },
  suspect: { icon: 'shield', tone: 'bad' },
  flaky: { icon: 'pulse', tone: 'warning' },
  stalled: { icon: 'debug-pause', tone: 'warning' },
  'over-budget': { icon: 'dashboard', tone: 'warning' },
  'needs-human': { icon: 'question', tone: 'warning' },
  proposed: { icon: 'diff', tone: 'accent' },
  'not-reproduced': { icon: 'search-stop', tone: 'warning' },
  failing: { icon: 'error', tone: 'bad' },
  error: { icon: 'error', tone: 'bad' },
  cancelled: { icon: 'stop-circle', tone: 'muted' },
};

export const WORKFLOW_LABELS: Record<WorkflowName, string> = {
  fix: 'Fix failing checks',
  feature: 'Build or fix, tests first',
  'update-tests': 'Update tests',
  refactor: 'Refactor untested code',
  'add-tests': 'Add tests',
};

export const BACKEND_LABELS: Record<BackendName, string> = {
  local: 'This machine',
  sandbox: 'Sandbox',
  gibil: 'gibil VM',
};

export function isSuccess(outcome: Outcome): boolean {
  return outcome === 'green' || outcome === 'fixed';
}

/** "Add tests: the rounding". Empty for a plain fix without a goal. */
export function describePurpose(run: { workflow: WorkflowName; goal: string | null; title?: string }): string {
  return [run.title ?? (run.workflow !== 'fix' && WORKFLOW_LABELS[run.workflow]), run.goal].filter(Boolean).join(': ');
}

/** "14:02" for today, else "3 May" */
export function formatStart(start: Date): string {
  return start.toDateString() === new Date().toDateString()
    ? start.toLocaleTimeString(undefined, { timeStyle: 'short' })
    : start.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

export function describeBudget({ iterations, minutes, costUsd, hidesCost }: Budget): string {
  if (hidesCost) return `${plural(iterations, 'iteration')} or ${minutes} min`;
  return `${plural(iterations, 'iteration')}, ${minutes} min or ${formatCost(costUsd)}`;
}

export function formatTokens(tokens: number): string {
  return tokens < 1000 ? String(tokens) : `${(tokens / 1000).toFixed(tokens < 9950 ? 1 : 0)}k`;
}

/** "1:05" */
export function formatClock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** "3, 7-9" */
export function formatRanges(ranges: readonly LineRange[]): string {
  return ranges.map(({ start, end }) => (start === end ? start : `${start}-${end}`)).join(', ');
}

export function rangesOf(lines: readonly number[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line <= last.end + 1) last.end = line;
    else ranges.push({ start: line, end: line });
  }
  return ranges;
}
