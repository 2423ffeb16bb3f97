import type { CheckSummary } from './checks';
import type { ApprovalMode, BackendName, Budget, Outcome, RunEvent, WorkflowName } from './events';
import type { LineRange, Pin } from './messages';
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
  pins: (Pin & { tokens: number; isFolder: boolean; fromConfig: boolean })[];
  model: string;
  backend: BackendName;
  approval: ApprovalMode;
  rehearse: boolean;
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
  /** Ask a second model to read the final diff. */
  review?: boolean;
  editable?: string[];
  allow?: string[];
  /** The log of a failed CI job. */
  ciLog?: string;
}

export type ToPanel =
  | { type: 'setup'; setup: PanelSetup }
  /** Replaces the run on show; no events means none. `live` is false for a finished or replayed run. */
  | { type: 'show-run'; events: RunEvent[]; live: boolean }
  /** More of the run on show, without `output` events. */
  | { type: 'events'; events: RunEvent[] };

export type PanelIntent =
  | { type: 'ready' }
  | { type: 'start'; choices: StartChoices }
  | { type: 'stop' }
  | { type: 'steer'; text: string }
  | { type: 'answer'; questionId: string; answer: Answer }
  | { type: 'open-review' }
  | { type: 'accept-patch'; restOfRun?: boolean }
  | { type: 'reject-patch'; reason: string }
  | { type: 'open-file'; path: string; line?: number; column?: number }
  | { type: 'open-checkpoint'; runId: string; number: number }
  | { type: 'restore-checkpoint'; runId: string; number: number }
  | { type: 'compare-run'; runId: string }
  | { type: 'open-report'; runId: string }
  | { type: 'open-log'; runId: string; execution: number }
  | { type: 'show-terminal' }
  | { type: 'add-pin' }
  | { type: 'remove-pin'; pin: Pin }
  | { type: 'choose-folder'; folder: string }
  | { type: 'choose-backend'; backend: BackendName }
  | { type: 'set-rehearse'; rehearse: boolean }
  | { type: 'set-approval'; approval: ApprovalMode }
  | { type: 'choose-model' }
  | { type: 'set-api-key' }
  | { type: 'configure-checks' }
  | { type: 'open-folder' }
  | { type: 'manage-trust' }
  | { type: 'extend-machine'; name: string }
  | { type: 'destroy-machine'; name: string }
  | { type: 'replay-run'; runId: string }
  | { type: 'delete-run'; runId: string }
  | { type: 'close-run' };
