import type { CheckReport } from './checks';
import type { ApprovalMode, Budget, Ending, MachineStatus, NotChecked, RunEvent } from './events';
import type { Usage } from './messages';
import type { Checkpoint, Finding } from './patches';
import type { Question } from './questions';

export type RunStart = Extract<RunEvent, { type: 'run-started' }>;
export type Activity = 'starting' | 'checking' | 'thinking' | 'reviewing' | 'asking' | 'finished';

export interface CheckpointState extends Checkpoint {
  at: number;
  failingBefore?: number;
  failingAfter?: number;
}

/** Where a run stands. Every front end and the report read this one fold. */
export interface RunState {
  start?: RunStart;
  activity: Activity;
  budget?: Budget;
  approval?: ApprovalMode;
  model?: string;
  iterations: number;
  requests: number;
  usage: Usage;
  costEstimated: boolean;
  /** Time worked up to `lastAt`, without waits for the user. */
  activeMs: number;
  lastAt?: number;
  firstChecks: Record<string, CheckReport>;
  /** The latest full result of each check on the user's files. */
  lastChecks: Record<string, CheckReport>;
  rounds: { iteration: number; failing: number; baseline: number }[];
  checkpoints: CheckpointState[];
  findings: Finding[];
  flakes: { check: string; name: string }[];
  unsure: string[];
  notChecked: NotChecked[];
  /** The second reader is at work. */
  isReading?: boolean;
  machines: MachineStatus[];
  /** Why the request under way is being tried again. */
  retryReason?: string;
  /** The command under way seems to wait at a prompt. */
  wantsInput?: boolean;
  pendingPatchId?: string;
  pendingQuestion?: Question;
  ending?: Ending;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: 0 };

export const EMPTY_RUN: RunState = {
  activity: 'starting',
  iterations: 0,
  requests: 0,
  usage: NO_USAGE,
  costEstimated: false,
  activeMs: 0,
  firstChecks: {},
  lastChecks: {},
  rounds: [],
  checkpoints: [],
  findings: [],
  flakes: [],
  unsure: [],
  notChecked: [],
  machines: [],
};

export function foldRun(events: readonly RunEvent[]): RunState {
  return events.reduce(advanceRun, EMPTY_RUN);
}

export function advanceRun(state: RunState, event: RunEvent): RunState {
  return { ...state, activeMs: activeMsAt(state, event.at), lastAt: event.at, ...changeBy(state, event) };
}

export function activeMsAt(state: RunState, now: number): number {
  const paused = ['reviewing', 'asking', 'finished'].includes(state.activity);
  return paused || state.lastAt === undefined ? state.activeMs : state.activeMs + now - state.lastAt;
}

/** The paths whose content, after the last checkpoint, differs from the start. */
export function changedPaths(checkpoints: readonly Checkpoint[]): string[] {
  const spans = new Map<string, { before: string | null; after: string | null }>();
  for (const file of checkpoints.flatMap((checkpoint) => checkpoint.files)) {
    spans.set(file.path, { before: (spans.get(file.path) ?? file).before, after: file.after });
  }
  return [...spans].flatMap(([path, span]) => (span.before === span.after ? [] : [path])).sort();
}

function changeBy(state: RunState, event: RunEvent): Partial<RunState> {
  const onUsersFiles = event.attempt === undefined;
  const working = (activity: Activity): Partial<RunState> =>
    state.pendingPatchId || state.pendingQuestion ? {} : { activity };
  switch (event.type) {
    case 'run-started':
      return { start: event, budget: event.budget, approval: event.approval };
    case 'run-resumed': {
      const { pins, checks, budget, approval } = event;
      const start = state.start && { ...state.start, pins, checks };
      // The time since a crash was no work either.
      const { activeMs } = state;
      const waiting = { pendingPatchId: undefined, pendingQuestion: undefined };
      return { start, budget, approval, activeMs, activity: 'starting', ending: undefined, notChecked: [], ...waiting };
    }
    case 'not-checked': {
      // Two of CI's jobs may give their steps the same title.
      const keyOf = ({ what, reason }: NotChecked): string => what + reason;
      const notChecked = upsert(state.notChecked, { what: event.what, reason: event.reason }, keyOf);
      // That its tool was missing is no failure of the project's.
      const others = (reports: RunState['lastChecks']): RunState['lastChecks'] =>
        Object.fromEntries(Object.entries(reports).filter(([name]) => name !== event.check));
      return { notChecked, firstChecks: others(state.firstChecks), lastChecks: others(state.lastChecks) };
    }
    case 'reading-started':
    case 'reading-finished':
      return { isReading: event.type === 'reading-started' };
    case 'check-started':
    case 'command-started':
      return working('checking');
    case 'input-wanted':
      return { wantsInput: event.prompt !== null };
    case 'command-finished':
      return { wantsInput: false };
    case 'check-finished': {
      if (!onUsersFiles || ['focus', 'trial', 'trace'].includes(event.purpose)) return { wantsInput: false };
      const latest = { [event.report.name]: event.report };
      const firstChecks = event.purpose === 'first' ? { ...state.firstChecks, ...latest } : state.firstChecks;
      return { wantsInput: false, firstChecks, lastChecks: { ...state.lastChecks, ...latest } };
    }
    case 'round-finished': {
      if (!onUsersFiles) return {};
      const { iteration, failing, baseline } = event;
      const checkpoints = state.checkpoints.map((checkpoint) =>
        checkpoint === state.checkpoints.at(-1) ? { ...checkpoint, failingAfter: failing } : checkpoint,
      );
      const earlier = state.rounds.filter((round) => round.iteration !== iteration);
      return { rounds: [...earlier, { iteration, failing, baseline }], checkpoints };
    }
    case 'conversation-started':
      return { model: state.model ?? event.model };
    case 'model-requested':
      return { requests: state.requests + 1, retryReason: undefined, ...working('thinking') };
    case 'model-retrying':
      return { retryReason: event.reason };
    case 'model-delta':
    case 'message':
      return { retryReason: undefined };
    case 'usage':
      return { usage: addUsage(state.usage, event.usage), costEstimated: state.costEstimated || event.estimated };
    case 'patch-proposed':
      return {
        iterations: Math.max(state.iterations, event.iteration ?? 0),
        unsure: event.unsure ? [...state.unsure, event.unsure] : state.unsure,
      };
    case 'review-requested':
      return { activity: 'reviewing', pendingPatchId: event.patchId };
    case 'patch-decided':
      return event.patchId === state.pendingPatchId ? { activity: 'checking', pendingPatchId: undefined } : {};
    case 'question-asked':
      return { activity: 'asking', pendingQuestion: event.question };
    case 'question-answered':
      return { activity: 'thinking', pendingQuestion: undefined };
    case 'waited':
      return { activeMs: Math.max(activeMsAt(state, event.at) - event.ms, state.activeMs) };
    case 'approval-changed':
      return { approval: event.approval };
    case 'checkpoint-taken': {
      const failingBefore = state.ending ? undefined : state.rounds.at(-1)?.failing;
      return { checkpoints: [...state.checkpoints, { ...event.checkpoint, at: event.at, failingBefore }] };
    }
    case 'checkpoint-abandoned':
      return { checkpoints: state.checkpoints.filter(({ number }) => number !== event.number) };
    case 'finding':
      return { findings: upsert(state.findings, event.finding, ({ id }) => id) };
    case 'flakes-found':
      return { flakes: [...state.flakes, ...event.flakes] };
    case 'budget-changed':
      return { budget: event.budget };
    case 'machine-changed':
      return { machines: upsert(state.machines, event.machine, ({ name }) => name) };
    case 'run-finished':
      return {
        activity: 'finished',
        ending: event,
        isReading: false,
        pendingPatchId: undefined,
        pendingQuestion: undefined,
      };
    default:
      return {};
  }
}

function addUsage(total: Usage, more: Usage): Usage {
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    cacheReadTokens: total.cacheReadTokens + more.cacheReadTokens,
    cacheWriteTokens: total.cacheWriteTokens + more.cacheWriteTokens,
    costUsd: total.costUsd + more.costUsd,
  };
}

function upsert<T>(items: T[], item: T, keyOf: (item: T) => string): T[] {
  const index = items.findIndex((other) => keyOf(other) === keyOf(item));
  return index < 0 ? [...items, item] : items.with(index, item);
}
