import type { Backend } from '../backends/backend';
import type { Project } from '../config/project';
import type { Settings } from '../config/settings';
import type { Reader } from '../context/reader';
import type { Pin } from '../events/messages';
import type { StartChoices } from '../events/panel';
import type { Policy } from '../guard/policy';
import type { RunStore } from '../history/store';
import type { Model } from '../model/model';
import type { Mask } from '../workspace/masking';
import type { Workspace } from '../workspace/workspace';
import type { Meter } from './budget';
import type { Findings } from './findings';
import type { Inbox } from './inbox';
import type { Person } from './person';

/** What a person asks of the loop. */
export interface Choices extends StartChoices {
  /** Fix only these checks' failures; the rest are a baseline. */
  checks?: string[];
  /** Fix only failures in these files or folders, at this `file:line`, or with this in their name. */
  only?: string[];
  /** Treat flaky tests as failures to fix. */
  fixFlaky?: boolean;
  /** After a green run of several iterations, drop the hunks that it does not need without asking. */
  minimize?: boolean;
  candidates?: number;
  dryRun?: boolean;
  /** Checks that pass at the start mean that the failure did not reproduce. */
  expectFailure?: boolean;
}

/** What all parts of one run share. */
export interface Session {
  choices: Choices;
  project: Project;
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** The absolute path of `dist`. */
  installFolder: string;
  policy: Policy;
  mask: Mask;
  store: RunStore;
  person: Person;
  meter: Meter;
  findings: Findings;
  inbox: Inbox;
  /** Aborts, with a `RunEnded` as its reason, when the run must end at once. */
  signal: AbortSignal;
  abort(reason: unknown): void;
  /** Numbers for executions, conversations and patches, unique in the run. */
  nextId(): number;
  model(): Promise<Model>;
  pins(): Pin[];
  reader(workspace: Workspace, signaturesOnly?: boolean): Reader;
  /** Each is disposed when the run ends. */
  openBackend(attempt?: number): Promise<Backend>;
  beforeChecks(): Promise<void>;
  beforeWrite(paths: string[]): Promise<void>;
  afterIteration(summary: string): Promise<void>;
}
