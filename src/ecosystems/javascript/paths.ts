import type { Paths } from '../ecosystem';

const TOOLS =
  'jest|vitest|vite|mocha|ava|karma|playwright|cypress|wdio|babel|swc|eslint|prettier|stylelint|oxlint|xo|nyc|c8|tap|webpack|rollup';

export const paths: Paths = {
  tests: [/.*[._-](?:test|spec|e2e|cy|test-d|tst)\.[cm]?[jt]sx?|tests?\.[cm]?[jt]sx?|test-.*\.[cm]?[jt]s/],
  testFolders: [
    /cypress|__(?:tests?|specs?|fixtures|mocks|snapshots|image_snapshots)__|[^/]+-snapshots/,
    /src\/(?:testing|mocks)|test-d/,
  ],
  manifests: [
    /package\.(?:json|json5|yaml)|package-lock\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml/,
    /(?:yarn|bun)\.lockb?/,
  ],
  config: [
    new RegExp(String.raw`(?:${TOOLS})[.-](?:.*\.)?(?:config|conf|setup|workspace|projects|preset)(?:\..*)?\.\w+`),
    new RegExp(String.raw`\.(?:${TOOLS}|npm|yarn|nvm|jshint)(?:rc|ignore)(?:\..*)?`),
    /setup-?tests\.\w+|tests?[-.]setup\.\w+|mocha\.opts|\.pnpmfile\.cjs|\.pnp\..*|bunfig\.toml/,
    /[jt]sconfig(?:\..*)?\.json|(?:biome|turbo|nx|lerna|tslint|jasmine)\.jsonc?|eslint-suppressions\.json/,
    /\.?angular\.json|\.biome\.jsonc?|(?:\.?knip|tstyche(?:\.config)?)\.jsonc?|knip\.(?:config\.)?[jt]s|\.markdownlint.*|\.borp\.ya?ml|\.xo-config.*/,
  ],
  configFolders: [/\.yarn/],
  outputFolders: [/\.next|test-results|playwright-report/],
};
