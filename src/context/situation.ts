import type { CheckStatus, Failure } from '../events/checks';
import type { Pin } from '../events/messages';
import type { FileChange } from '../patch/change';

export interface FailingCheck {
  name: string;
  command: string;
  cwd: string;
  status: CheckStatus;
  failures: Failure[];
  /** Absent when the output also holds failures that the model must not see. */
  excerpt?: string;
}

export interface Situation {
  goal?: string;
  failing: FailingCheck[];
  pins: Pin[];
  ciLog?: string;
  /** Adds a neighbouring test and similar code, to follow. */
  patterns?: boolean;
  /** Files to show as they are now. */
  changed?: string[];
  /** The run's net changes so far, which are then not taken for the user's. */
  ownChanges?: readonly FileChange[];
  /** The commit on which the run began. Needed only if the run makes commits. */
  baseCommit?: string;
  /** Gives such as "node 20.11.1". Absent where the checks run on another machine. */
  versions?: () => Promise<string[]>;
}

/** A compiler's error keeps tests from loading, but is read and mended like any diagnostic: each at its own place. */
export function withCompileErrorsAsProblems<Given extends Pick<Situation, 'failing'>>(given: Given): Given {
  const asProblem = (failure: Failure): Failure =>
    failure.kind === 'load' && failure.column && !failure.frames ? { ...failure, kind: 'diagnostic' } : failure;
  return { ...given, failing: given.failing.map((check) => ({ ...check, failures: check.failures.map(asProblem) })) };
}
