import type { Backend } from '../backends/backend';
import type { Emit } from '../events/events';
import type { FileChange } from '../patch/change';
import type { Workspace } from '../workspace/workspace';
import type { Commands } from './agent/commands';
import type { Agent } from './agent/agent';
import type { EditInput } from './agent/edit-input';
import type { Approval } from './apply/approval';
import type { CommandCapture } from './apply/capture';
import type { ChangeLog } from './apply/change-log';
import type { CommandChanges } from './apply/command-changes';
import type { WithEdits } from './apply/temporary-edits';
import type { Patcher } from './apply/try-patch';
import type { CheckRunner } from './verify/check-runner';
import type { Grader } from './verify/grader';
import type { Verifier } from './verify/verifier';

/** The parts that work on one set of files, with the machine that checks them. Each part is handed those that it needs. */
export interface Attempt {
  workspace: Workspace;
  backend: Backend;
  emit: Emit;
  /** Its files are an overlay that the user does not see: a dry run, a rehearsal or a candidate. */
  isTentative: boolean;
  /** False for a dry run on this machine, where commands cannot see patches that are not written. */
  canRun: boolean;

  runner: CheckRunner;
  grader: Grader;
  verifier: Verifier;

  changes: ChangeLog;
  approval: Approval;
  patcher: Patcher;
  capture: CommandCapture;
  commandChanges: CommandChanges;
  withEdits: WithEdits;
  /** The model's edits as changes to the files as they are now, or the reason why they cannot be made. */
  changesFor(edits: readonly EditInput[]): Promise<FileChange[] | string>;

  agent: Agent;
  commands: Commands;
}
