// The files that say what a project depends on and how strictly it is checked.
import { posix } from 'node:path';

const MANIFEST = new RegExp(
  `(?:^|/)(?:${[
    /package\.json|pnpm-workspace\.yaml|deno\.jsonc?|\.nvmrc|\.(?:node|python|ruby|java)-version|\.tool-versions/,
    /pyproject\.toml|setup\.(?:py|cfg)|Pipfile|(?:requirements\/[^/]+|[^/]*(?:requirements|constraints)[^/]*)\.(?:txt|in)/,
    /go\.(?:mod|work)|Cargo\.toml|rust-toolchain(?:\.toml)?|Gemfile|[^/]+\.gemspec|composer\.json/,
    /pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml|gradle-wrapper\.properties/,
    /[^/]+\.[cf]sproj|Directory\.Packages\.props|global\.json|mix\.exs|pubspec\.yaml|Package\.swift/,
    /tsconfig[^/]*\.json|eslint\.config\.\w+|\.eslintrc[^/]*|\.?ruff\.toml|mypy\.ini|pytest\.ini|\.golangci\.\w+/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
);

const NPM = /"node_modules\/(?:[^"]*\/node_modules\/)?([^"]+)": \{\s*"version": "([^"]+)"/g;
const TOML = /^name = "(.+)"\r?\nversion = "(.+)"/gm;
/** Each finds a package's name and version. */
const LOCK_FILES = new Map([
  ['package-lock.json', NPM],
  ['npm-shrinkwrap.json', NPM],
  ['yarn.lock', /^"?(@?[^@\s"]+)@.*:\r?\n +version:? "?([^"\s]+)/gm],
  ['pnpm-lock.yaml', /^ {2}'?\/?(@?[^@\s']+)@(\d[^:('\s]*)/gm],
  ...['Cargo.lock', 'poetry.lock', 'uv.lock', 'pdm.lock'].map((name) => [name, TOML] as const),
  ['Gemfile.lock', /^ {4}(\S+) \((.+)\)/gm],
  ['composer.lock', /"name": "(.+)",\s*"version": "(.+)"/g],
]);

export function isManifest(path: string): boolean {
  return MANIFEST.test(path) || isLockFile(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILES.has(posix.basename(path));
}

/** Such as "express 4.21.2 → 5.1.0", for each package that has changed: upgrades first, then what came and went. */
export function lockChanges(path: string, before: string, after: string): string[] {
  const pattern = LOCK_FILES.get(posix.basename(path));
  const versionsIn = (text: string): Map<string, Set<string>> => {
    const versions = new Map<string, Set<string>>();
    for (const [, name = '', version = ''] of pattern ? text.matchAll(pattern) : [])
      versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
    return versions;
  };
  const [old, now] = [versionsIn(before), versionsIn(after)];
  const named = (versions?: Set<string>): string => (versions ? [...versions].sort().join(' and ') : 'none');
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => named(old.get(name)) !== named(now.get(name)))
    .sort((a, b) => Number(old.has(b) && now.has(b)) - Number(old.has(a) && now.has(a)))
    .map((name) => `${name} ${named(old.get(name))} → ${named(now.get(name))}`);
}
