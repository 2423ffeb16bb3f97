import type { Finding, PatchSource } from '../events/patches';
import type { Answer, Question } from '../events/questions';
import type { FileChange } from '../patch/change';

export interface Proposal {
  patchId: string;
  source: PatchSource;
  summary: string;
  changes: FileChange[];
  /** Guards' warnings. Accepting the change that one is about overrules it. */
  warnings: Finding[];
  /** What the second reader finds, if it is reading this. It may come during the review, or after; it never rejects. */
  reading?: Promise<Finding[]>;
  rehearsed?: { before: number; after: number };
}

export interface Decision {
  /** What to write: all of the proposal, some hunks, text that the user edited, or nothing. Each keeps its `before`. */
  accepted: FileChange[];
  reason?: string;
  /** The ids of the second reader's findings that the user saw, and accepted the patch in spite of. */
  overruled?: string[];
  /** Approve the rest of the run automatically, but for warnings. */
  restOfRun?: boolean;
}

/** The person at the keyboard. Both calls reject once `signal` aborts. */
export interface Approver {
  review(proposal: Proposal, signal: AbortSignal): Promise<Decision>;
  ask(question: Question, signal: AbortSignal): Promise<Answer>;
}
