/** One run of changed lines, without context. Lines count from 1 and carry no line ending. */
export interface Hunk {
  /** With nothing removed, the old line before which the new ones go. */
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
}

export type ChangeKind = 'create' | 'edit' | 'delete';

export interface FileDiff {
  path: string;
  kind: ChangeKind | 'move';
  /** The old path of a file that was moved. The lines are then counted against the old file. */
  movedFrom?: string;
  added: number;
  removed: number;
  /** It holds tests. */
  isTest?: true;
  /** A unified diff of this file, for people to read. */
  text: string;
}

export type PatchSource = 'model' | 'autofix' | 'action' | 'probe' | 'formatter' | 'note' | 'minimizer';

export interface Finding {
  /** A later event with the same id replaces the earlier one. */
  id: string;
  kind: string;
  severity: 'blocker' | 'note';
  /** `cleared`: it no longer applies, as the files or the evidence have changed. */
  status: 'open' | 'refused' | 'undone' | 'allowed' | 'cleared';
  path: string | null;
  /** In the proposed text. */
  line?: number;
  message: string;
  /** For a finding about a change that is on disk: the hash of the file before it, or null if there was none. */
  before?: string | null;
}

/** A file around one checkpoint: hashes of stored content, or null where it did not exist. */
export interface CheckpointFile {
  path: string;
  before: string | null;
  after: string | null;
  /** Permission bits, so that a deleted file comes back as it was. */
  mode?: number;
  /** For a file that was moved here: its old path, which the same checkpoint deletes. */
  movedFrom?: string;
}

/** The files after one step. Checkpoint 0, the state before the run, is implied. */
export interface Checkpoint {
  number: number;
  summary: string;
  /** `undo`: a patch taken back by the tool. `check`: a file that a check rewrote. */
  kind: 'patch' | 'restore' | 'undo' | 'check';
  iteration?: number;
  /** Of a patch. Absent in runs that release 0.1.0 stored. */
  source?: PatchSource;
  /** For a restore or an undo, the checkpoint that it went back to. */
  restoredTo?: number;
  files: CheckpointFile[];
}
