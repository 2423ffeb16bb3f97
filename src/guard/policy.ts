import { CONFIG_FILE, NOTES_FILE, type Project } from '../config/project';
import { isInstalledDependency } from '../ecosystems/dependencies';
import { baseName, isManifest } from '../ecosystems/path-patterns';
import { matcher } from '../workspace/globs';
import { isSecretPath } from '../workspace/secrets';
import type { Workspace } from '../workspace/workspace';
import { findCheckFiles } from './check-scripts';
import {
  isByproduct,
  isCiFile,
  isHouseRules,
  isToolConfig,
  isToolState,
  looksLikeTest,
  mayBeOfAKind,
} from './path-kinds';

/** What may be written in one run. A reason completes the sentence "This path is …". */
export interface Policy {
  /** Tests, fixtures and snapshots. */
  isTest(path: string): boolean;
  /** Hashed around each check: the protected kinds, our config and house rules. */
  isWatched(path: string): boolean;
  /** Runner or linter config, or a manifest: a check that creates one is blamed. */
  steersChecks(path: string): boolean;
  /** A person lifted its protection for this run. */
  isAllowed(path: string): boolean;
  /** Lifts the protection of these globs too. */
  allow(globs: readonly string[]): void;
  isEditable(path: string): boolean;
  /** Why nobody may let a patch write it. */
  whyForbidden(path: string): string | undefined;
  /** Why it takes a person's consent, other than for being a test. */
  whyProtected(path: string): string | undefined;
  /** The name of the action that writes it. */
  generatorOf(path: string): string | undefined;
  /** Whether any check is a linter, a type checker or a build. */
  readonly hasStaticChecks: boolean;
  /** The folders that checks run in. */
  readonly checkFolders: readonly string[];
}

type Matches = (path: string) => boolean;

/** On macOS and Windows another letter case names the same file. */
function anyCase(globs: readonly string[]): Matches {
  if (globs.length === 0) return () => false;
  const matches = matcher(globs.map((glob) => glob.toLowerCase()));
  return (path) => matches(path.toLowerCase());
}

export async function createPolicy(
  workspace: Workspace,
  project: Project,
  options: { editable?: string[]; allow?: string[]; exclude: string[] },
): Promise<Policy> {
  const withTargets = async (paths: string[]): Promise<Set<string>> => {
    const targets = await Promise.all(paths.map((path) => workspace.resolve(path).catch(() => path)));
    return new Set([...paths, ...targets].map((path) => path.toLowerCase()));
  };
  const [configFiles, ruleFiles, checkFiles] = await Promise.all([
    withTargets([CONFIG_FILE, ...project.configFiles]),
    withTargets(['AGENTS.md', 'CLAUDE.md', NOTES_FILE]),
    findCheckFiles(workspace, project),
  ]);
  const isNamed =
    (files: Set<string>, name: string): Matches =>
    (path) => {
      const lower = path.toLowerCase();
      return files.has(lower) || baseName(lower) === name;
    };
  const isOurConfig = isNamed(configFiles, CONFIG_FILE);
  const isRuleFile = isNamed(ruleFiles, NOTES_FILE);
  const isScript = anyCase(checkFiles.scripts);
  const isLoaded = anyCase(checkFiles.loaded);
  const isNamedTest = anyCase(checkFiles.tests);
  const isListed = anyCase(project.protected);
  const isExcluded = anyCase([...project.exclude, ...options.exclude]);
  const heldOut = project.checks.flatMap((check) => check.heldOut);
  const isHeldOut = anyCase(heldOut);
  const isMentioned = anyCase([
    ...checkFiles.scripts,
    ...checkFiles.loaded,
    ...checkFiles.tests,
    ...project.protected,
    ...heldOut,
    ...configFiles,
    ...ruleFiles,
  ]);
  const allowLists = [matcher(options.allow ?? [])];
  const surfaces = [project.editable, options.editable?.length ? options.editable : undefined].flatMap((globs) =>
    globs ? [matcher(globs)] : [],
  );
  const generators = project.actions.map(({ name, writes }) => ({ name, writes: anyCase(writes) }));

  const isTest: Matches = (path) => looksLikeTest(path) || isNamedTest(path);

  function whyForbidden(path: string): string | undefined {
    if (isOurConfig(path)) return 'the configuration of Fix Until Green';
    if (isHouseRules(path) || isRuleFile(path)) return "one of the project's rule files";
    if (isToolState(path)) return "part of git's or the editor's own state";
    if (isInstalledDependency(path)) return 'part of an installed dependency';
    if (isSecretPath(path)) return 'a file of secrets';
    return isExcluded(path) || isHeldOut(path) ? 'hidden from the model' : undefined;
  }

  function whyProtected(path: string): string | undefined {
    if (isListed(path)) return 'listed as protected in the configuration';
    if (isManifest(path)) return 'a manifest or lock file';
    if (isToolConfig(path)) return 'configuration that steers the checks';
    if (isCiFile(path)) return 'part of the CI setup';
    if (isScript(path) && !isTest(path)) return 'a script that a check runs';
    return isLoaded(path) && !isTest(path) ? "loaded by a check's options or config" : undefined;
  }

  return {
    isTest,
    isWatched: (path) =>
      (mayBeOfAKind(path) || isMentioned(path)) &&
      (isTest(path) ||
        !!whyProtected(path) ||
        isOurConfig(path) ||
        isHouseRules(path) ||
        isRuleFile(path) ||
        isHeldOut(path)) &&
      !isInstalledDependency(path),
    steersChecks: (path) =>
      mayBeOfAKind(path) &&
      (isManifest(path) || isToolConfig(path)) &&
      !isByproduct(path) &&
      !isInstalledDependency(path),
    isAllowed: (path) => allowLists.some((contains) => contains(path)) && !whyForbidden(path),
    allow: (globs) => void allowLists.push(matcher(globs)),
    isEditable: (path) => surfaces.every((contains) => contains(path)),
    whyForbidden,
    whyProtected,
    generatorOf: (path) => generators.find(({ writes }) => writes(path))?.name,
    hasStaticChecks: project.checks.some((check) => check.kind !== 'test'),
    checkFolders: project.checks.map((check) => check.cwd),
  };
}
