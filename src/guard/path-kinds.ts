// What a path is, from its name alone. These run over whole listings, so they are written for speed.
// Names are matched in lower case, as a pattern that ignores case takes far longer to compile.

interface Pattern {
  names: string[];
  test(text: string): boolean;
}

/** Matches a whole file name from its end, where most names differ from all of these within a letter or two. */
function anyOf(...names: string[]): Pattern {
  const pattern = new RegExp(`(?<=^(?:${names.join('|')}))`, 'y');
  return {
    names,
    test(name) {
      const lower = name.toLowerCase();
      pattern.lastIndex = lower.length;
      return pattern.test(lower);
    },
  };
}

/** Remembers its last folder, since the files of a folder follow each other in a listing. */
function inFolder(...names: string[]): Pattern {
  const pattern = new RegExp(`(?:^|/)(?:${names.join('|')})/`);
  let last = { folder: '', matches: false };
  return {
    names,
    test(path) {
      const folder = path.slice(0, path.lastIndexOf('/') + 1);
      if (folder !== last.folder) last = { folder, matches: pattern.test(folder.toLowerCase()) };
      return last.matches;
    },
  };
}

const r = String.raw;

const TEST_FOLDER = inFolder(
  r`tests?|specs?|e2e|cypress|fixtures|test[-_]?(?:data|fixtures|helpers|utils|suite|cases)|goldens?`,
  r`__(?:tests?|specs?|fixtures|mocks|snapshots|image_snapshots)__|[^/]+-snapshots`,
  r`(?:unit|integration|functional|acceptance|android)[-_]?tests?|src/it`,
);
const TEST_NAME = anyOf(
  r`.*[._-](?:test|spec|e2e|cy|test-d|tst)\.[cm]?[jt]sx?|tests?\.(?:[cm]?[jt]sx?|py|rs)|test-.*\.[cm]?[jt]s|test[-_]?(?:utils?|helpers?)\.\w+`,
  r`test_.*\.(?:py|sh|rb|c|cpp)|.*_(?:tests?|spec)\.(?:py|go|rs|rb|sh|c|cc|cpp|exs|dart)|conftest\.py`,
  r`.*\.(?:snap|snap\.new|snapshot|ambr|golden|feature|bats)|.*\.(?:approved|expected|golden|fixtures?)\.\w+`,
);
/** The capital tells ParserTest.java from Contest.java. */
const TEST_CLASS = /^(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.(?:java|kt|scala|groovy|cs|php|swift)$/;
const JVM_SOURCE = /(?:^|\/)src\/main\//;

const MANIFEST = anyOf(
  r`package\.(?:json|json5|yaml)|package-lock\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|deno\.jsonc?`,
  r`(?:yarn|bun|deno|poetry|uv|pdm|pipfile|cargo|gemfile|composer)\.lockb?|pylock\.toml|gradle\.lockfile`,
  r`pyproject\.toml|setup\.(?:py|cfg)|pipfile|(?:.*[-_])?(?:requirements|constraints)(?:[-_.].*)?\.(?:txt|in)|environment\.ya?ml`,
  r`go\.(?:mod|sum|work|work\.sum)|cargo\.toml|pom\.xml|.*\.gradle(?:\.kts)?|libs\.versions\.toml|gemfile|composer\.json`,
);
const MANIFEST_FOLDER = /(?:^|\/)requirements\/[^/]+\.(?:txt|in)$/i;

const JS_TOOLS = r`jest|vitest|vite|mocha|ava|karma|playwright|cypress|wdio|babel|swc|eslint|prettier|stylelint|oxlint|xo|nyc|c8|tap|webpack|rollup`;
const CONFIG = anyOf(
  r`(?:${JS_TOOLS})[.-](?:.*\.)?(?:config|conf|setup|workspace|projects|preset)(?:\..*)?\.\w+|setup-?tests\.\w+|tests?[-.]setup\.\w+`,
  r`\.(?:${JS_TOOLS}|npm|yarn|nvm|jshint|pylint|coverage)(?:rc|ignore)(?:\..*)?|mocha\.opts|\.pnpmfile\.cjs|\.pnp\..*|bunfig\.toml`,
  r`[jt]sconfig(?:\..*)?\.json|(?:biome|turbo|nx|lerna|tslint|jasmine|pyrightconfig)\.jsonc?|\.editorconfig|\.git(?:ignore|attributes|modules)|\.ignore`,
  r`\.?(?:pytest|tox|mypy)\.(?:ini|toml)|\.?(?:ruff|rustfmt|clippy|nextest|uv)\.toml|\.flake8|pylintrc|\.python-version`,
  r`conftest\.py|noxfile\.py|manage\.py|(?:site|user)customize\.py|.*\.pth`,
  r`eslint-suppressions\.json|\.?(?:mypy|pyright|lint|detekt)-baseline\.\w+|.*-suppressions\.xml`,
  r`\.golangci\.\w+|staticcheck\.conf|rust-toolchain(?:\.toml)?|build\.rs`,
  r`gradle\.properties|(?:gradlew|mvnw)(?:\.bat|\.cmd)?|junit-platform\.properties|(?:testng|checkstyle.*|spotbugs.*|pmd.*)\.xml`,
  r`(?:gnu)?makefile|.*\.mk|justfile|taskfile\.ya?ml|\.gibil\.ya?ml`,
);
const CONFIG_FOLDER = inFolder(r`\.cargo|\.mvn|\.yarn|gradle/wrapper|buildsrc`);

const CI = anyOf(
  r`\.gitlab-ci\.ya?ml|\.travis\.ya?ml|\.drone\.ya?ml|jenkinsfile.*|(?:azure|bitbucket)-pipelines\.ya?ml|\.?appveyor\.ya?ml`,
  r`\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|codeowners`,
);
const CI_FOLDER = inFolder(r`\.(?:github|gitlab|circleci|buildkite|ci|husky|githooks|devcontainer)`);

const HOUSE_RULES = anyOf(r`(?:agents|claude)(?:\.local|\.override)?\.md`);
/** Windows drops a trailing dot or space from a name, and knows .git as GIT~1 too. */
const TOOL_STATE = /(?:^|\/)(?:\.git|git~1|\.vscode)[. ]*(?:[/:]|$)|\.code-workspace$/i;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

const ANY_NAME = anyOf(
  ...[TEST_NAME, MANIFEST, CONFIG, CI, HOUSE_RULES].flatMap(({ names }) => names),
  TEST_CLASS.source.slice(1, -1).toLowerCase(),
  r`\.fix-until-green\.\w+`,
);
const ANY_FOLDER = inFolder(...[TEST_FOLDER, CONFIG_FOLDER, CI_FOLDER].flatMap(({ names }) => names), 'requirements');

/** False for a path that is of none of the kinds below, as nearly all are, at the cost of a single match. */
export const mayBeOfAKind = (path: string): boolean => ANY_FOLDER.test(path) || ANY_NAME.test(baseName(path));

export function looksLikeTest(path: string): boolean {
  const name = baseName(path);
  return TEST_NAME.test(name) || ((TEST_FOLDER.test(path) || TEST_CLASS.test(name)) && !JVM_SOURCE.test(path));
}

export const isManifest = (path: string): boolean => MANIFEST.test(baseName(path)) || MANIFEST_FOLDER.test(path);
export const isToolConfig = (path: string): boolean => CONFIG.test(baseName(path)) || CONFIG_FOLDER.test(path);
export const isCiFile = (path: string): boolean => CI.test(baseName(path)) || CI_FOLDER.test(path);
export const isHouseRules = (path: string): boolean => HOUSE_RULES.test(baseName(path));
export const isToolState = (path: string): boolean => TOOL_STATE.test(path);
