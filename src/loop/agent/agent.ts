import type { Action } from '../../config/project';
import type { Briefing, Situation } from '../../context/briefing';
import type { Reader } from '../../context/reader';
import type { CheckOutputs } from '../../context/tools/read-output';
import type { Emit } from '../../events/events';
import type { Pin, Role } from '../../events/messages';
import type { Model } from '../../model/model';
import type { Workspace } from '../../workspace/workspace';
import type { Budget } from '../budget';
import type { ToolName } from './tools';

export interface Brief<Name extends ToolName> {
  role: Role;
  tools: readonly Name[];
  task: string;
  situation: Omit<Situation, 'pins' | 'goal'>;
  /** Sent in place of the usual briefing on the situation. */
  briefing?: Briefing;
  signaturesOnly?: boolean;
}

/** What every conversation of one attempt is made from. */
export interface Agent {
  goal?: string;
  actions: readonly Action[];
  budget: Budget;
  signal: AbortSignal;
  emit: Emit;
  nextId(): number;
  model(role: Role): Promise<Model>;
  /** Of the attempt's files, unless others are given. */
  reader(how?: { signaturesOnly?: boolean; files?: Workspace }): Reader;
  outputs: CheckOutputs;
  /** What tells the user's change from the run's, and the versions that the checks use. */
  background(): Pick<Situation, 'ownChanges' | 'baseCommit' | 'versions'>;
  pins(): Pin[];
  /** All that the user has typed for the model so far. */
  steering(): readonly string[];
}
