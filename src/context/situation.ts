import type { CheckStatus, Failure } from '../events/checks';
import type { Pin } from '../events/messages';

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
}
