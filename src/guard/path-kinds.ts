// What a path is, from its name alone. These run over whole listings, so they are written for speed.
import { MANIFEST, MANIFEST_FOLDERS, baseName, inFolder, listed, named } from '../ecosystems/path-patterns';

const r = String.raw;

const TEST_FOLDER = inFolder(...listed('testFolders'));
const TEST_NAME = named(...listed('tests'));
const TEST_CLASS = new RegExp(`^(?:${listed('testClasses').join('|')})$`);
const SOURCE_FOLDER = new RegExp(`(?:^|/)(?:${listed('sourceFolders').join('|')})/`);
const CONFIG = named(...listed('config'));
const CONFIG_FOLDER = inFolder(...listed('configFolders'));
const BYPRODUCT = new RegExp(r`(?:\.lockb?|-lock\.\w+|\.sum)$|(?:^|/)(?:${listed('outputFolders').join('|')})/`);

const CI = named(
  r`\.gitlab-ci\.ya?ml|\.travis\.ya?ml|\.drone\.ya?ml|jenkinsfile.*|(?:azure|bitbucket)-pipelines\.ya?ml|\.?appveyor\.ya?ml`,
  r`\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|codeowners`,
);
const CI_FOLDER = inFolder(r`\.(?:github|gitlab|circleci|buildkite|ci|husky|githooks|devcontainer)`);

const HOUSE_RULES = named(r`(?:agents|claude)(?:\.local|\.override)?\.md`);
/** Windows drops a trailing dot or space from a name, and knows .git as GIT~1 too. */
const TOOL_STATE = /(?:^|\/)(?:\.git|git~1|\.vscode)[. ]*(?:[/:]|$)|\.code-workspace$/i;

const ANY_NAME = named(
  ...[TEST_NAME, MANIFEST, CONFIG, CI, HOUSE_RULES].flatMap(({ names }) => names),
  ...listed('testClasses').map((source) => source.toLowerCase()),
  r`\.fix-until-green\.\w+`,
);
const ANY_FOLDER = inFolder(
  ...[TEST_FOLDER, CONFIG_FOLDER, CI_FOLDER].flatMap(({ names }) => names),
  ...MANIFEST_FOLDERS,
);

/** False for a path that is of none of the kinds below, as nearly all are, at the cost of a single match. */
export const mayBeOfAKind = (path: string): boolean => ANY_FOLDER.test(path) || ANY_NAME.test(baseName(path));

export function looksLikeTest(path: string): boolean {
  const name = baseName(path);
  return TEST_NAME.test(name) || ((TEST_FOLDER.test(path) || TEST_CLASS.test(name)) && !SOURCE_FOLDER.test(path));
}

export const isToolConfig = (path: string): boolean => CONFIG.test(baseName(path)) || CONFIG_FOLDER.test(path);
export const isCiFile = (path: string): boolean => CI.test(baseName(path)) || CI_FOLDER.test(path);
export const isHouseRules = (path: string): boolean => HOUSE_RULES.test(baseName(path));
export const isToolState = (path: string): boolean => TOOL_STATE.test(path);

/** Tools write these by themselves, such as a lock file, or the .gitignore of a cache. */
export const isByproduct = (path: string): boolean => BYPRODUCT.test(path);
