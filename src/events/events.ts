import type { CheckPurpose, CheckReport, CheckSummary } from './checks';
import type { ContextItem, Message, Pin, Role, Usage } from './messages';
import type { Checkpoint, CheckpointFile, FileDiff, Finding, PatchSource } from './patches';
import type { Answer, Question } from './questions';

export type Outcome =
  | 'green'
  | 'fixed'
  | 'suspect'
  | 'flaky'
  | 'stalled'
  | 'over-budget'
  | 'needs-human'
  | 'proposed'
  | 'not-reproduced'
  | 'failing'
  | 'error'
  | 'cancelled';

export type WorkflowName = 'fix' | 'feature' | 'update-tests' | 'refactor' | 'add-tests';
export type BackendName = 'local' | 'sandbox' | 'gibil';
export type ProviderName = 'anthropic' | 'openai' | 'bedrock' | 'vertex' | 'foundry' | 'vscode';
export type ApprovalMode = 'ask' | 'auto';

export interface Budget {
  iterations: number;
  minutes: number;
  costUsd: number;
  /** The model is billed elsewhere and reports no cost, so the cap in dollars is not shown. */
  hidesCost?: true;
}

export type Cap = Exclude<keyof Budget, 'hidesCost'>;

export interface MachineStatus {
  name: string;
  state: 'creating' | 'booting' | 'syncing' | 'setting-up' | 'ready' | 'kept' | 'destroyed';
  /** Epoch milliseconds. */
  expiresAt?: number;
  /** False for a VM of the user's, which is never destroyed. */
  ours: boolean;
}

/** What would let an ended run get further. Each front end offers it in its own way. */
export interface NextStep {
  /** Words from the user: the answer to a question, or a hint. */
  message?: 'answer' | 'hint';
  /** Globs of protected files that the model needs. */
  allow?: string[];
  /** The first words of a command that it needs. */
  allowCommand?: string;
  /** Approval of its patches. */
  approve?: true;
  /** More of this cap. */
  raise?: Partial<Record<Cap, number>>;
  fixFlaky?: true;
}

/** A folder or a command that the verdict says nothing of. */
export interface NotChecked {
  what: string;
  reason: string;
}

export interface Ending {
  outcome: Outcome;
  reason: string;
  next?: NextStep;
  /** Changed paths that a person must read. */
  needsReview: string[];
  /** Changed lines that no test ran, where a check wrote coverage. */
  uncovered: { path: string; lines: number[] }[];
  /** The checkpoint with the fewest failures, when the run did not end on it. */
  bestCheckpoint?: number;
  /** The files that differ from the start. */
  diff: FileDiff[];
  /** For a dry run, a patch that `git apply` takes. */
  patch?: string;
}

/** Stored in the journal, so each keeps its name and meaning for good. Readers skip types that they do not know. */
export type DurableEvent =
  | {
      type: 'run-started';
      runId: string;
      root: string;
      workflow: WorkflowName;
      goal: string | null;
      /** Names a run that is about only some of the failures, or that only runs the checks. */
      title?: string;
      pins: Pin[];
      checks: CheckSummary[];
      budget: Budget;
      backend: BackendName;
      approval: ApprovalMode;
    }
  /** An ended run goes on. `budget` counts what its earlier parts spent. */
  | { type: 'run-resumed'; pins: Pin[]; checks: CheckSummary[]; budget: Budget; approval: ApprovalMode }
  | { type: 'phase-started'; title: string }
  /** `check` names a check of the run that is left out from here on. */
  | ({ type: 'not-checked'; check?: string } & NotChecked)
  /** For the rest of the run: globs of protected files, or the first words of a command. */
  | { type: 'permission-granted'; paths?: string[]; command?: string }
  /** The second reader is at work. Its findings come before its end. */
  | { type: 'reading-started' }
  | { type: 'reading-finished'; result: 'passed' | 'objected' | 'failed' | 'dropped' }
  /** `execution` is unique in the run and names the log. `expectedMs` is how long the first run took. */
  | {
      type: 'check-started';
      execution: number;
      name: string;
      command: string;
      purpose: CheckPurpose;
      expectedMs?: number;
    }
  | { type: 'check-finished'; execution: number; purpose: CheckPurpose; report: CheckReport }
  /** A command that is no check: a fixer, a formatter, one that the model asked for, or a VM's setup. */
  | { type: 'command-started'; execution: number; name: string; command: string }
  | { type: 'command-finished'; execution: number; status: CheckReport['status']; exitCode: number | null }
  /** Where things stand after checks ran: the failures to fix, and those left alone. */
  | { type: 'round-finished'; iteration: number; failing: number; baseline: number }
  | { type: 'conversation-started'; role: Role; model: string; system: string }
  | { type: 'context-sent'; items: ContextItem[] }
  | { type: 'model-requested' }
  | { type: 'model-retrying'; reason: string; waitMs: number; retry: number }
  | { type: 'message'; message: Message }
  /** What one request used. `estimated` when the model's price is not known. */
  | { type: 'usage'; usage: Usage; estimated: boolean }
  | { type: 'tool-used'; tool: string; description: string; path?: string }
  /** `iteration` is present when it counts as one. `files` is empty when it did not apply. */
  | {
      type: 'patch-proposed';
      patchId: string;
      iteration?: number;
      source: PatchSource;
      summary: string;
      files: FileDiff[];
      /** What the model said it was unsure of. */
      unsure?: string;
      rehearsed?: { before: number; after: number };
    }
  /** `refused` is the tool's word and `rejected` a person's; `partial` covers an edited patch too. */
  | {
      type: 'patch-decided';
      patchId: string;
      decision: 'accepted' | 'partial' | 'rejected' | 'refused' | 'stale';
      by: 'user' | 'tool';
      reason?: string;
    }
  | { type: 'approval-changed'; approval: ApprovalMode }
  /** Written before the files are. */
  | { type: 'checkpoint-taken'; checkpoint: Checkpoint }
  /** The write failed and was rolled back. The number is not used again. */
  | { type: 'checkpoint-abandoned'; number: number }
  /** An edit that must not last. One without its end is reverted by whoever opens the workspace next. */
  | { type: 'temporary-edit-started'; files: CheckpointFile[] }
  | { type: 'temporary-edit-ended' }
  | { type: 'finding'; finding: Finding }
  | { type: 'flakes-found'; flakes: { check: string; name: string }[] }
  /** The clock stands still from here until the patch is decided or the question answered. */
  | { type: 'review-requested'; patchId: string }
  | { type: 'question-asked'; question: Question }
  | { type: 'question-answered'; questionId: string; answer: Answer }
  /** The front end had a prompt of its own open, such as for the key. That time does not count. */
  | { type: 'waited'; ms: number }
  | { type: 'steered'; text: string }
  | { type: 'budget-changed'; budget: Budget }
  | { type: 'machine-changed'; machine: MachineStatus }
  | { type: 'committed'; branch: string; commit: string; subject: string }
  | { type: 'notice'; level: 'info' | 'warning'; text: string }
  | ({ type: 'run-finished' } & Ending);

/** Shown as it happens and never stored. */
export type LiveEvent =
  | { type: 'output'; execution: number; data: string }
  /** A command has gone quiet on an unfinished line. Null once it goes on. */
  | { type: 'input-wanted'; execution: number; prompt: string | null }
  | { type: 'model-delta'; kind: 'text' | 'thinking'; text: string };

export interface EventScope {
  /** Absent for the user's own files; 1 and up for rehearsals and candidates. */
  attempt?: number;
  phase?: string;
  conversation?: number;
}

export type EventBody = (DurableEvent | LiveEvent) & EventScope;
/** `at` is epoch milliseconds. */
export type RunEvent = EventBody & { at: number };
export type Emit = (event: EventBody) => void;

export function isDurable(event: EventBody): boolean {
  return event.type !== 'output' && event.type !== 'input-wanted' && event.type !== 'model-delta';
}

export function scoped(emit: Emit, scope: EventScope): Emit {
  return (event) => emit({ ...scope, ...event });
}
