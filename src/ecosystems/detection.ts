import type { CheckKind, LeftOut } from '../events/checks';
import type { Call } from './call';
import type { Folder } from './folder';

/** A check that a folder seems to have. */
export interface Candidate {
  name: string;
  kind: CheckKind;
  command: string;
  junit?: string;
  env?: Record<string, string>;
  /** It may be slow, and so waits until the others pass. */
  when?: 'final';
  /** Offered, but not run unless the user picks it: nothing shows that the project keeps to it. */
  optional?: boolean;
  /** The project does keep to it, and it is optional only for this reason. */
  leftOut?: LeftOut;
  /** Only a config file speaks for it, so it is not run where CI is seen to do without it. */
  isGuess?: boolean;
  /** It is a package's of a workspace, whose root may run it in ways that are not seen. */
  isMember?: boolean;
  /** The file that it comes from, where the folder has several of its ecosystem's markers. */
  marker?: string;
  /** In an ecosystem with several, the build tool that it belongs to. One's checks do not cover another's project. */
  buildTool?: string;
}

/** `cwd` is relative to the workspace. */
export type PlacedCandidate = Candidate & { cwd: string };

export interface Hints {
  env?: NodeJS.ProcessEnv;
  /** The interpreter that the editor's Python extension has selected. */
  pythonInterpreter?: string;
}

/** What detection may ask about a command. The answers draw on every ecosystem. */
export interface Survey extends Hints {
  callsOf(command: string, folder: Folder): Promise<Call[]>;
  rewrites(command: string, folder: Folder): Promise<boolean>;
  /** The candidate in a form that rewrites nothing, or else left out. */
  readOnly(candidate: Candidate, folder: Folder): Promise<Candidate>;
}

export interface Detection {
  /** Files that make a folder a project of this kind: names, or `*.ending`. */
  markers?: string[];
  /** Called for a folder with one of `markers`. What it returns is then made to rewrite nothing. */
  detect?(folder: Folder, survey: Survey): Candidate[] | Promise<Candidate[]>;
  /** The checks of the packages that `root` ties together, for what its own checks, `atRoot`, leave open. */
  detectMembers?(root: Folder, atRoot: readonly Candidate[], survey: Survey): Promise<PlacedCandidate[]>;
  /** Whether `checks`, of the project in `parent`, take in the project further down. Without this, they do not. */
  holds?(parent: Folder, child: Folder, checks: readonly Candidate[]): boolean | Promise<boolean>;
  /** Whether the project in `parent` names the other, wherever that is, and so runs its tests. */
  lists?(parent: Folder, other: Folder): Promise<boolean>;
  /** The command that runs this script of the folder's manifest as a check. */
  scriptCheck?(name: string, folder: Folder, survey: Survey): Promise<string | undefined>;
  /** The words that start one of its tools here, and download nothing. Without this, those that CI uses. */
  launch?(program: string, folder: Folder, hints: Hints): string | Promise<string>;
  /** Whether the project does without this tool of its own, which CI then downloads. */
  lacks?(program: string, folder: Folder): Promise<boolean>;
  /** Whether `command`, the folder's own tests, starts the program of a call that no tool knows. */
  starts?(folder: Folder, call: Call, command: string): Promise<boolean>;
  /** The files that this call would compile in and that are not there, relative to the workspace. */
  lackedBy?(call: Call): Promise<string[]>;
  /** Which `files` of a project can ask for a least coverage, and what shows that its tests measure it. */
  coverageFloor?: { files: RegExp; isSet: RegExp; inCommand?: RegExp; inSettings?: RegExp };
  /** How a job of CI's, as JSON, asks for its nightly toolchain. */
  nightly?: RegExp;
  /** A command that downloads a browser for its tests. */
  fetchesBrowser?: RegExp;
  /** The name of the ecosystem whose languages its tests are written in, if that is another. */
  usesCodeOf?: string;
  /** Where nothing else gives tests, the root is tried even without a marker. */
  needsNoMarker?: boolean;
  /** Its checks only fill in the kinds that no other ecosystem gave for the folder. */
  isFallback?: boolean;
}
