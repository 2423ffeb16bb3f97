import type { Call } from './call';
import type { PlacedCandidate, Survey } from './detection';
import type { Folder } from './folder';
import type { RunnerConfig } from './shared/settings-text';

/** For packages whose manifest has named scripts, and whose tests may load what one of those has built. */
export interface Packages {
  /** The name of its file. */
  manifest: string;
  /** The text of each, by its name. */
  scriptsIn(folder: Folder): Promise<ReadonlyMap<string, string> | undefined>;
  /** As a person would type it. */
  scriptCommand(name: string, folder: Folder): Promise<string>;
  /** The names of the folders in which the package says that it puts what it builds. */
  outputFolders(home: Folder): Promise<string[]>;
  /** Where what these runs name or import leads to no file of the listing. */
  unlistedImports(runs: readonly TestRun[]): Promise<Iterable<string>>;
  /** The builds that are needed, each after those that it depends on. */
  buildChecks(root: Folder, need: BuildNeed, survey: Survey): Promise<PlacedCandidate[]>;
}

/** A call of a test runner, or of a file of the project's. */
export interface TestRun {
  call: Call;
  /** The files, folders and patterns that a runner is handed. Undefined if it is no runner. */
  operands?: string[];
  configs(): Promise<RunnerConfig[]>;
  /** Reads paths and globs as the rest of the tool does. */
  matcher(globs: readonly string[]): (path: string) => boolean;
}

export interface BuildNeed {
  /** Where the tests run, and the packages whose output they are known to lack. */
  folders: Folder[];
  /** The packages whose output the tests use. It reads the tests, and so is slow. */
  usedByTests(): Promise<Folder[]>;
  /** Whether a path is ignored and made by a build. */
  isOutput(path: string): Promise<boolean>;
  /** CI builds before a check, which in a workspace may reach one package only through what another has built. */
  isBuiltInCi: boolean;
}
