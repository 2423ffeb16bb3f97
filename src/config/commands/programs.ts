// How the programs that start other programs read their command lines.
import { options } from '../tool-call';

/** Each runs the command that follows its own options. The pattern is of those options that take a value. */
export const WRAPPERS = new Map<string, RegExp>([
  ...'if then else elif do ! { exec export command call cross-env cross-env-shell nohup'
    .split(' ')
    .map((name): [string, RegExp] => [name, options('-a')]),
  ['env', options('-u --unset -C --chdir')],
  ['time', options('-f --format -o --output')],
  ['timeout', options('-s --signal -k --kill-after')],
  ['nice', options('-n --adjustment')],
  ['xargs', options('-[nPILsda] --max-args --max-procs')],
  ['xvfb-run', options('-[snefpw] --server-*')],
  ...['dotenv', 'env-cmd'].map((name): [string, RegExp] => [name, options('-[efv] --file')]),
  ...['npx', 'bunx', 'pnpx'].map((name): [string, RegExp] => [name, options('-p --package --node-options')]),
  ...['c8', 'nyc'].map((name): [string, RegExp] => [
    name,
    options(`-[rxnieoc] --reporter --include --exclude --extension --require --src --config --nycrc-path --reports?-dir
      --temp-dir* --lines --branches --functions --statements`),
  ]),
  ...['uvx', 'uv run', 'poetry run', 'pipenv run', 'pdm run', 'hatch run', 'bundle exec'].map(
    (name): [string, RegExp] => [
      name,
      options('-[pw] --python --with* --from --group --only-group --extra --package --project --directory --env-file'),
    ],
  ),
]);

export const SHELL = /^(?:sh|bash|zsh|dash|ksh|source|\.)$/;
export const SHELL_VALUES = /^(?:[-+][a-z]*[oO]|--rcfile|--init-file)$/;

export interface Interpreter {
  names: RegExp;
  /** Options after which no script runs: the code is on the line, or the file is only parsed. */
  runsNoFile: RegExp;
  /** Options whose value could be taken for the script. Any other value is known by not being a file of code. */
  takesValue: RegExp;
  /** What it adds to a script's name to find the file. */
  endings: string[];
}

export const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts', 'jsx', 'tsx'].flatMap((it) => [
  `.${it}`,
  `/index.${it}`,
]);

export const INTERPRETERS: Interpreter[] = [
  {
    names: /^(?:node|nodejs|tsx|ts-node(?:-esm)?|babel-node|vite-node|esno|jiti|zx)$/,
    runsNoFile: options('-[cep] -pe --eval --print --check'),
    takesValue: options(`-[rCP] --require --import --loader --experimental-loader --conditions --title --config
      --test-reporter --test-global-setup --watch-path --allow-fs-*`),
    endings: SCRIPT_ENDINGS,
  },
  {
    names: /^(?:deno|bun)$/,
    runsNoFile: options('-[ep] --eval --print eval fmt lint check build task test install'),
    takesValue: options('-[rc] --preload --require --import --config --conditions'),
    endings: SCRIPT_ENDINGS,
  },
  {
    names: /^(?:python[\d.]*|pypy[\d.]*|py|coverage)$/,
    runsNoFile: options('-[bBEIOsSu]{0,4}c report xml html lcov json combine erase'),
    takesValue: options('-[WX] --source --include --omit --rcfile'),
    endings: ['/__main__.py'],
  },
  {
    names: /^(?:ruby|perl|php|java|lua|Rscript|pwsh|powershell)$/,
    runsNoFile: options('-[cel] -Command'),
    takesValue: options('-[rI] -cp -classpath'),
    endings: [],
  },
];

export const CODE_FILE = /\.(?:[cm]?[jt]sx?|coffee|py|rb|pl|t|php|java|jar|lua|R|ps1|sh)$/;
/** These are scripts too, but only start the tool that they are named after. */
export const LAUNCHER = /^(?:gradlew|mvnw)$/;

export const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
export const FOLDER_OPTION = options('-C --prefix --dir --cwd --directory');
export const MANAGER_VALUES = options(`-C --prefix --dir --cwd --filter -F --workspace --loglevel --reporter --include
  --exclude --from -j --jobs --workspace-concurrency -p --package`);
/** Every operand of these names scripts, of the one package or of all. */
export const SCRIPT_RUNNER = /^(?:run-[sp]|npm-run-all2?|concurrently)$/;
export const WORKSPACE_RUNNER = /^(?:turbo|nx|lerna)$/;

export const TEST_RUNNER = /^(?:_?mocha|tape?|jest|vitest|ava|uvu|jasmine|pytest|py\.test|unittest|bats)$/;
/** The options of test runners whose values are not tests. */
export const RUNNER_VALUES =
  options(`-[crfCRpkmgutn] --config* --rcfile --require --import --loader --experimental-loader
  --reporters? --test-reporter* --project --setup* --file --global* --test[A-Z]* --env* --cov* --include --source --root*
  --collectCoverageFrom --watch-* --ignore* --exclude --dir --grep --timeout --ui --extension --test-name-pattern`);
