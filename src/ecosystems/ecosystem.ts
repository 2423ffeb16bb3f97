import type { SourceLocation } from '../events/checks';
import type { Call, Commands } from './call';
import type { Detection } from './detection';
import type { Origin } from './findings';
import type { Folder } from './folder';
import type { Language } from './language';
import type { Packages } from './packages';
import type { Places } from './places';
import type { Place } from './shared/programs';
import type { RunnerConfig } from './shared/settings-text';
import type { Tool } from './tool';

/** All that is particular to one language or build system. Only its name is required. */
export interface Ecosystem extends Detection {
  name: string;
  languages?: Language[];
  paths?: Paths;
  tools?: Tool[];
  commands?: Commands;
  configs?: Configs;
  packages?: Packages;
  dependencies?: Dependencies;
  versions?: Versions;
  stack?: Stack;
  /** Reads a line with which a workspace tool says whose output follows. */
  heading?(text: string, previous: string): Heading | undefined;
  /** Lines of its launchers that say nothing about a failure. */
  noise?: RegExp;
  /** Removes what was compiled from this changed file. False if some of that remains. */
  clearCache?(root: string, file: string): Promise<boolean>;
  /** For builds in the scratch folder that go by the dates of their `sources`. The time is the earliest of those changed. */
  builds?: { sources: RegExp; clear(scratch: string, changedAtMs: number): Promise<void> };
}

/** Each pattern is of a whole file name or folder name, in lower case, unless it says otherwise. */
export interface Paths {
  /** Tests, fixtures and snapshots, beyond those in `general`, such as `test/` and `spec/`. */
  tests?: RegExp[];
  testFolders?: RegExp[];
  /** Names in their own case, as the capital tells ParserTest.java from Contest.java. */
  testClasses?: RegExp[];
  /** Folders in which `testFolders` and `testClasses` make no test. */
  sourceFolders?: RegExp[];
  /** Manifests and lock files. */
  manifests?: RegExp[];
  /** Manifests that are known by the folder which they are directly in. */
  manifestsIn?: { folder: RegExp; name: RegExp }[];
  /** Whatever else steers a runner, a linter or a build. */
  config?: RegExp[];
  configFolders?: RegExp[];
  /** Folders that its tools fill as they run. */
  outputFolders?: RegExp[];
}

/** The config files that steer its runners, and the code that those load. */
export interface Configs {
  /** Whole file names. Each is read where a check runs, and in the folders above. */
  names?: RegExp;
  /** Variables that add options to a call. */
  variables?: string[];
  /** Of a file that holds other things too, the part that is the runners'. */
  textOf?(name: string, home: Folder): Promise<string | undefined>;
  /** The configs that this one builds on. Each is read as if the runner started `from` there. */
  basesOf?(config: RunnerConfig, from: Folder): Promise<{ path: string | undefined; from: Folder }[]>;
  /** The first that matches a config's name says which of its settings load code. */
  loading?: Loading[];
  /** Options of its runners whose value is a module to load. */
  moduleOptions?: RegExp;
  /** What is added to the name of such a module to find its file. */
  endings?: string[];
  /** More files that these calls load, beyond those `known`. All are relative to the workspace. */
  loadedFiles?(run: LoadingRun, known: readonly string[]): Promise<string[]>;
}

export interface Loading {
  config: RegExp;
  /** Settings, joined by `|`, to which a bare name such as `hooks` is a file. */
  files?: string;
  /** Those to which a bare name is a package, such as the environment `node`. */
  modules?: string;
  /** The file holds command-line options. */
  isOptions?: boolean;
}

export interface LoadingRun {
  root: Folder;
  calls: readonly Call[];
  configs: readonly RunnerConfig[];
  /** What variables add to the options of a call. */
  addedOptions(call: Call): string[];
}

export interface Dependencies {
  /** Folders that only a package manager fills. They are left out of a listing even where nothing ignores them. */
  folders?: string[];
  /** Folders of dependencies that a project may keep in git, and which are then listed. */
  vendored?: string[];
  /** Other folders that are never listed. */
  caches?: string[];
  /** Where the sources of dependencies are outside the workspace, for the model to read. See `DependencyCaches`. */
  sources?(place: { root: string; home: string; env: NodeJS.ProcessEnv }): SourceFolder[];
  /** The commands, for sh, that install what this folder's lock file asks for on a new machine. */
  setup?(folder: Folder): Promise<string[]>;
  /** Where no `setup` has a command: the first of these files, at or above a check's folder, names one. */
  fallbackSetup?: { file: string; line: string; ifHolds?: RegExp }[];
  /** Where its programs are on a new machine, besides PATH. Those in the project come first. */
  programFolders?: { inProject?: string[]; onMachine?: string[] };
  /** The variables that a developer's shell would have for `program`, an absolute path on this machine. */
  activate?(program: string, env: NodeJS.ProcessEnv): Record<string, string> | undefined;
  /** Commands that install, each with the manifest and lock file that it may change. */
  installs?: [command: RegExp, files: string[]][];
  /** Whole names, in their own case, of the files that say what a project depends on and how strictly it is checked. */
  declaredIn?: RegExp;
  /** By its name, what finds each package's name and version in a lock file. A pattern is global. */
  lockFiles?: Record<string, RegExp | ((text: string) => [name: string, version: string][])>;
  /** Variables that move its caches into a sandbox's own folder, each with a name for its folder there. */
  cacheVariables?: Record<string, string>;
  /** Advice, if `text` says that a declared dependency is missing. Any other name may be a typo. */
  missing?(text: string, folder: string, places: Places): Promise<Diagnosis | undefined>;
  /** The install that would bring a command which the shell did not find, as `output` says. */
  installForCommand?(output: string, places: Places): Promise<Diagnosis['install']>;
  /** Captures the name of a tool that a launcher says it does not have. */
  missingTool?: RegExp;
  /** Other messages that blame the machine, each with what to do, without a full stop. */
  complaints?: [message: RegExp, advice: string][];
}

export interface SourceFolder {
  /** Absolute. */
  path: string;
  /** The repository could make it a link to anywhere. */
  isInProject?: boolean;
}

export interface Diagnosis {
  /** Why the check cannot pass on this machine, and what to do. */
  message: string;
  /** The command that would put that right. */
  install?: { line: string; cwd: string };
  /** The check's own program is not there. */
  isMissingTool?: boolean;
}

export interface Versions {
  /** Labels such as "node 20.11.1" for what this call starts. What is not certain is left unsaid. */
  of(call: Call, lookup: VersionLookup): Promise<(string | undefined)[]>;
  /** After such a call, a name no longer means the program that is there now. */
  hiddenBy?(call: Call): boolean;
}

export interface VersionLookup {
  /** The calls of the same command before this one. */
  earlier: readonly Call[];
  placeOf(call: Call): Place;
  /** What `find` says of the program that `name` starts for the call, or of `file`. Each program is asked once. */
  ask<T>(
    call: Call,
    name: string,
    find: (file: string, place: Place) => Promise<T>,
    file?: string,
  ): Promise<T | undefined>;
}

/** How its stack traces read. */
export interface Stack {
  /** A pattern captures a path, a line and perhaps a column. */
  frames?: (RegExp | ((text: string) => SourceLocation[] | undefined))[];
  /** A frame of the runtime or of a dependency. */
  foreign?: RegExp;
  /** The files of a language that prints the outermost frame first. */
  outermostFirst?: RegExp;
}

export interface Heading {
  origin: Origin;
  /** The lines that follow are the package's. */
  startsSection?: boolean;
  /** So are lines that start with this and a colon. */
  prefix?: string;
  /** Its output comes from a cache. */
  isReplayed?: boolean;
  /** Ordinary output can look the same, so the line is still read. */
  isGuess?: boolean;
}
