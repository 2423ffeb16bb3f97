import type { CommandTerminal } from '../backends/backend';
import type { Project } from '../config/project';
import type { Settings, SettingsLayer } from '../config/settings';
import type { Budget, RunEvent } from '../events/events';
import type { Pin } from '../events/messages';
import type { RunState } from '../events/run-state';
import type { Approver } from '../loop/approver';
import type { Choices } from '../loop/choices';
import type { Model } from '../model/model';
import type { Workspace } from '../workspace/workspace';

/** What a person asks of one run. */
export interface RunRequest extends Choices {
  root: string;
  /** Wins over the repository's budget and the spending ceiling. */
  budget?: Partial<Budget>;
  branch?: string;
  commit?: 'each' | 'green';
  /** The first words of commands that the model may run unasked. */
  allowCommands?: string[];
  /** The settings that were chosen for this run alone, which a resume keeps. The host's have them already. */
  settings?: SettingsLayer;
  /** Made by `resumeRequest`. */
  resume?: { runId: string; message?: string; isNewlyAllowed: boolean };
}

/** What the editor and the terminal each provide. */
export interface RunHost {
  settings: Settings;
  /** The environment that checks inherit and in which stored runs are found. */
  env: NodeJS.ProcessEnv;
  /** The absolute path of `dist`. */
  installFolder: string;
  /** Absent when nobody is there to answer. */
  approver?: Approver;
  /** Nobody else writes to the files during the run, as in a CI job. */
  isOnlyWriter?: boolean;
  /** The run's own `workspace` is given, so that a large tree is listed only once. */
  loadProject(workspace?: Workspace): Promise<Project>;
  /** Called at the first need of each model, and never for a run that needs none. */
  openModel(settings: Settings): Promise<Model>;
  /** Read before every request, so pins added during a run count. */
  pins(): Pin[];
  /** They last from run to run, so one that has gone bad is named and left out, like those of the config. */
  storesPins?: boolean;
  onEvent(event: RunEvent): void;
  /** The moment to offer to save unsaved files. */
  beforeChecks?(): Promise<void>;
  /** The same for files that are about to be patched without a review. */
  beforeWrite?(paths: string[]): Promise<void>;
  /** Asked before a paid VM is created; false ends the run. */
  consentToMachine?(): Promise<boolean>;
}

export interface Run extends CommandTerminal {
  /** Never rejects: every failure is an ending. Settles once all is cleaned up and `run-finished` has been sent. */
  readonly finished: Promise<RunState>;
  stop(): void;
  /** Words for the model's next request. */
  steer(text: string): void;
  /** The user saved this workspace file, so a change to it is not the checks' doing. */
  noteSave(path: string): void;
}
