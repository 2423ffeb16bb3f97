import type { LeftOut, CheckKind } from '../events/checks';
import type { Budget } from '../events/events';
import type { Pin } from '../events/messages';
import type { Servers } from './servers';

export const CONFIG_FILE = '.fix-until-green.json';
export const NOTES_FILE = '.fix-until-green.md';

/** A check, ready to run: its task resolved and its defaults filled in. */
export interface Check {
  name: string;
  kind: CheckKind;
  command: string;
  /** Relative to the workspace; `.` for its root. */
  cwd: string;
  /** The file that it was found in. */
  origin: string;
  env: Record<string, string>;
  /** Runs only the tests put in place of `{tests}`. */
  focus?: string;
  /** The config named `focus` itself; it was not worked out from the command. */
  focusIsExplicit?: boolean;
  /** Repairs what it can without a model; may hold `{files}`. */
  fix?: string;
  timeoutSeconds?: number;
  /** Runs only once the rest pass. True for a held-out check too. */
  final: boolean;
  /** Globs of files that the model must not see, nor this check's output. Empty for an ordinary check. */
  heldOut: string[];
  /** JUnit XML (a file, a folder or a glob) and an lcov file that it writes, relative to `cwd`. */
  junit?: string;
  lcov?: string;
  /** Nobody promised that the check writes `junit`; it is only where its tool usually does. */
  junitIsDetected?: boolean;
  /** What it has in CI and may lack here: servers, or one version of its tool, which the file `origin` pins. */
  asInCi?: { servers?: Servers; pin?: { tool: string; version: string; origin: string } };
  /** Path prefixes in its output, as of a container, and the workspace folders that they stand for. */
  pathMap: Record<string, string>;
}

export interface Action {
  name: string;
  command: string;
  cwd: string;
  description?: string;
  /** Globs of what it generates, which is then not edited by hand. */
  writes: string[];
}

export function describeLeftOut({ what, reason }: LeftOut): string {
  return `This run leaves out ${what}. ${reason}`;
}

/** What a repository says about itself, from its config file or by detection. Globs are relative to the workspace. */
export interface Project {
  source: 'config' | 'detected';
  /** The config file and those that it extends. */
  configFiles: string[];
  checks: Check[];
  /** Checks and tests that the project has, but that a run does not cover. */
  leftOut?: LeftOut[];
  /** Undefined means all that is not protected. */
  editable?: string[];
  protected: string[];
  /** Never read, searched or sent. */
  exclude: string[];
  /** Changes here are marked for human review. Undefined means the default. */
  sensitive?: string[];
  /** Names or ids of tests known to be flaky. */
  flaky: string[];
  pinned: Pin[];
  afterEdit?: string;
  actions: Action[];
  /** Run on a remote backend; by default the install command for the lock file. */
  setup?: string;
  budget: Partial<Budget>;
}
