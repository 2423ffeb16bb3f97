import type { CheckSummary, Failure } from './checks';
import type { ApprovalMode, BackendName, Budget, NotChecked, Outcome, RunEvent, WorkflowName } from './events';
import type { LineRange, PinState } from './messages';
import type { Finding } from './patches';
import type { Answer } from './questions';

/** A stored run, as lists show it. A null outcome is a run that is still going or was cut short. */
export interface RunListing {
  runId: string;
  startedAt: number;
  workflow: WorkflowName;
  goal: string | null;
  title?: string;
  outcome: Outcome | null;
  iterations: number;
  activeMs: number;
  costUsd: number;
}

/** What the panel shows whether or not a run is going. */
export interface PanelSetup {
  /** Why no run can start, if none can. The panel offers the next step. */
  problem?: { kind: 'no-folder' | 'untrusted' | 'no-checks' | 'bad-config'; text: string };
  folders: string[];
  folder?: string;
  checks: CheckSummary[];
  offered: CheckSummary[];
  notChecked: NotChecked[];
  pins: (PinState & { id: string; fromConfig: boolean })[];
  model: string;
  backend: BackendName;
  approval: ApprovalMode;
  rehearse: boolean;
  review: boolean;
  budget: Budget;
  history: RunListing[];
}

/** A test or a group of them, as the editor's test tree has it. */
export interface TestTarget {
  /** Its groups within the file, and then its own label. */
  titles: string[];
  lines?: LineRange;
}

/** What the user pointed at, to have only that fixed. */
export type Target =
  /** One that a check reported earlier. Diagnostics can share an id, so the nearest is taken. */
  | { kind: 'failure'; check: string; id: string; line?: number; column?: number }
  /** One that another extension reports. */
  | { kind: 'problem'; file: string; line: number; message: string; rule?: string }
  | { kind: 'tests'; file: string; tests: TestTarget[] }
  /** The failures in a file or a folder, and those of the tests that use it. */
  | { kind: 'path'; path: string };

export function targetOf(check: string, { id, line, column }: Failure): Target {
  return { kind: 'failure', check, id, line, column };
}

export interface StartChoices {
  workflow: WorkflowName;
  goal?: string;
  /** Names the run in the history. */
  title?: string;
  targets?: Target[];
  /** After the first run, ask which failures to fix. */
  pickFailures?: boolean;
  /** In the feature workflow, tidy the code once it is green. */
  refactor?: boolean;
  /** Whether a second reader reads each fix, if not as the settings say. */
  review?: boolean;
  editable?: string[];
  allow?: string[];
  /** The log of a failed CI job. */
  ciLog?: string;
}

/** What is added to an ended run to carry it on. */
export interface ResumeStep {
  message?: string;
  allow?: string[];
  allowCommands?: string[];
  budget?: Partial<Budget>;
  fixFlaky?: boolean;
}

/** How many changes of the patch under review stand each way. */
export interface ReviewProgress {
  open: number;
  accepted: number;
  rejected: number;
  /** It has been on show for longer than a double click, so a click on Accept is meant for it. */
  isReady: boolean;
  /** Those of the second reader that have been neither sent back nor overruled. */
  objections: Finding[];
}

/** What the window knows of the run on show, and its events do not. */
export interface RunNotes {
  review?: ReviewProgress;
  isStopping?: boolean;
  /** It is not this window's latest run. */
  isPast?: boolean;
  /** It ended because the window was reloaded or closed. */
  wasInterrupted?: boolean;
  /** Files that it changed, and that have changed again since. */
  changedSince?: string[];
}

/** The page's own state, by key. */
export type Kept = Record<string, unknown>;

export type ToPanel =
  | { type: 'kept'; kept: Kept }
  /** Words that were sent, and that no run took. */
  | { type: 'unsent'; text: string }
  | { type: 'notes'; notes: RunNotes }
  | { type: 'setup'; setup: PanelSetup }
  /** Replaces the run on show; no events means none. `live` is false for a finished or replayed run. */
  | { type: 'show-run'; events: RunEvent[]; live: boolean }
  /** More of the run on show, without `output` events. */
  | { type: 'events'; events: RunEvent[] };

export type PanelIntent =
  | { type: 'ready' }
  | { type: 'keep'; kept: Kept }
  | { type: 'start'; choices: StartChoices }
  | { type: 'fix'; target: Target; title: string }
  /** Carries on the run on show. */
  | { type: 'resume'; step: ResumeStep }
  | { type: 'run-checks' }
  | { type: 'stop' }
  | { type: 'steer'; text: string }
  | { type: 'answer'; questionId: string; answer: Answer }
  | { type: 'open-review' }
  /** `overruled` has the ids of the objections that were on show. */
  | { type: 'accept-patch'; patchId: string; restOfRun?: boolean; overruled?: string[] }
  | { type: 'send-back'; patchId: string }
  | { type: 'reject-patch'; patchId: string; reason: string }
  | { type: 'open-file'; path: string; line?: number; column?: number }
  | { type: 'open-checkpoint'; runId: string; number: number }
  | { type: 'restore-checkpoint'; runId: string; number: number }
  | { type: 'compare-run'; runId: string }
  | { type: 'open-report'; runId: string }
  | { type: 'open-log'; runId: string; execution: number }
  | { type: 'show-terminal' }
  | { type: 'add-pin' }
  | { type: 'remove-pin'; id: string }
  | { type: 'choose-folder'; folder: string }
  | { type: 'choose-backend'; backend: BackendName }
  | { type: 'set-rehearse'; rehearse: boolean }
  | { type: 'set-review'; review: boolean }
  | { type: 'set-approval'; approval: ApprovalMode }
  | { type: 'choose-model' }
  | { type: 'set-api-key' }
  | { type: 'configure-checks' }
  | { type: 'choose-check'; command: string; cwd: string; isOn: boolean }
  | { type: 'open-folder' }
  | { type: 'manage-trust' }
  | { type: 'extend-machine'; name: string }
  | { type: 'destroy-machine'; name: string }
  | { type: 'replay-run'; runId: string }
  | { type: 'delete-run'; runId: string }
  | { type: 'close-run' };
