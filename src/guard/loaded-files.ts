// What a runner loads because an option or its config says so: hooks, set-up files, environments, reporters, plugins.
import { posix } from 'node:path';
import { type Call, FILE_NAME, runsTests } from '../config/commands/calls';
import { CODE_FILE, INTERPRETERS, SCRIPT_ENDINGS, WRAPPERS } from '../config/commands/programs';
import {
  type RunnerConfig,
  configsOf,
  importsApartFromSource,
  optionsFromEnv,
  settingIn,
} from '../config/commands/runner-configs';
import { stringsOfSetting, withoutComments } from '../config/commands/settings-text';
import { simpleCommands, valuesOf } from '../config/commands/words';
import type { Folder } from '../config/folder';
import { options } from '../config/tool-call';
import { isSecretPath } from '../workspace/secrets';
import { baseName } from './path-kinds';

const JEST =
  'setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|reporters|testRunner|runner|testSequencer|testResultsProcessor|snapshotSerializers|snapshotResolver|resolver';
/**
 * The settings that load code, by the config that they are in. `files` take a bare name, such as `hooks`. To `modules`
 * that is a package, such as the environment `node`. A config of unknown name may be any runner's.
 */
const SETTINGS: { config: RegExp; files?: string; modules?: string }[] = [
  { config: /pytest|pyproject\.toml|\.(?:cfg|ini)$|eslint|prettier|rollup|webpack|tsconfig/ },
  { config: /vite|playwright|cypress/, modules: `${JEST}|reporter|environment|execArgv|supportFile` },
  { config: /jest/, modules: `${JEST}|transform|filter` },
  {
    config: /./,
    files: 'require|file|preload|bootstrap',
    modules: `${JEST}|transform|reporter|ui|import|loader|node-?[oO]ptions?|nodeArguments`,
  },
];
const FILE_OPTION = options('-r --require --file --preload --bootstrap');
const MODULE_OPTION =
  options(`-[Ru] --(${JEST}) --env --environment --reporter --ui --import --loader --experimental-loader
  --test-reporter --test-global-setup`);
const CONFIG_OPTION = options('--config* --rcfile --init-file --ignore-path --tsconfig --env-file*');
const LOOKS_LIKE_CONFIG = /config[^/]*$|rc(\.\w+)?$(?<!src)|\.(ini|toml)$/;
/** What a hook imports from these is part of it. Anything else may be the code under test. */
const SUPPORT_FOLDER =
  /(?:^|\/)(?:support|setup|harness|testing|tools|tooling|scripts|(?:jest|mocha|vitest|eslint)[^/]*)\//;
const ENDINGS = [...SCRIPT_ENDINGS, '.rb'];

/** Paths and globs, relative to the workspace. */
export async function loadedFiles(calls: readonly Call[]): Promise<string[]> {
  const root = calls[0]?.folder.root;
  if (!root) return [];
  const configs = await configsOf(calls);
  const named = await Promise.all([...calls.flatMap(loadedByOptions), ...configs.flatMap(loadedByConfig)]);
  const files = new Set([
    ...named.flat(),
    ...configs.map(({ path }) => path),
    ...(await pytestPlugins(calls, configs, root)),
  ]);
  for (const path of files) {
    if (!/\.[cm]?[jt]sx?$/.test(path)) continue;
    const imported = await importsApartFromSource(path, withoutComments(await root.text(path)), root);
    for (const file of imported) if (SUPPORT_FOLDER.test(file)) files.add(file);
  }
  // What is protected is also copied and compared, which a file of secrets must not be.
  return [...files].filter((path) => !isSecretPath(path));
}

function loadedByOptions(call: Call): Promise<string[]>[] {
  const { program, ownArgs, env, folder } = call;
  // To most programs `-c` or `-r` is a switch, and what follows it is source.
  const loads = runsTests(call) || WRAPPERS.has(program) || INTERPRETERS.some(({ names }) => names.test(program));
  const words = [...(loads ? ownArgs : []), ...optionsFromEnv(env), ...optionsFromEnv(process.env)];
  const isConfig = (name: string): boolean => LOOKS_LIKE_CONFIG.test(name) || (loads && !CODE_FILE.test(name));
  const configs = [
    ...valuesOf(ownArgs, CONFIG_OPTION),
    ...valuesOf(ownArgs, options('-[cfP] --project')).filter(isConfig),
  ];
  return [
    ...namedByOptions(words).map((name) => spellingsOf(name, folder)),
    ...configs.map(async (name) => [(await folder.file(name)) ?? []].flat()),
  ];
}

const isPath = (name: string): boolean => /[./]/.test(name);
const namedByOptions = (words: string[]): string[] => [
  ...valuesOf(words, FILE_OPTION),
  ...valuesOf(words, MODULE_OPTION).filter(isPath),
];

function loadedByConfig(config: RunnerConfig): Promise<string[]>[] {
  const { files, modules } = SETTINGS.find((it) => it.config.test(baseName(config.path))) ?? {};
  const names = /\.(?:opts|rspec)$/.test(config.path)
    ? namedByOptions(simpleCommands(config.text).flat())
    : [...(files ? settingIn(config, files) : []), ...(modules ? settingIn(config, modules).filter(isPath) : [])];
  // Such as `<rootDir>/a.js`, `${__dirname}/a.js` and `--import=./a.js`.
  const paths = names.map((name) =>
    name.replace(/^(?:<rootDir>|\$\{[^}]*\}|\/)/, './').replace(/^-*[\w-]+=|^-\S+ /, ''),
  );
  return paths.flatMap((path) => config.bases.map((base) => spellingsOf(path, base)));
}

/** The file of code that `name` loads, with every other file that would be loaded in its place if it were created. */
async function spellingsOf(name: string, folder: Folder): Promise<string[]> {
  if (!/\w/.test(name) || name.includes('\n')) return [];
  const [path, file] = await Promise.all([folder.locate(name), folder.file(name, ENDINGS)]);
  if (!path) return [];
  if (!file) return CODE_FILE.test(path) && !path.includes('*') ? [path] : [];
  if (file === path) return CODE_FILE.test(file) || !FILE_NAME.test(file) ? [file] : [];
  return [file, ...ENDINGS.map((ending) => path + ending)];
}

/** The project's own modules that `-p`, PYTEST_PLUGINS or `pytest_plugins` name. */
async function pytestPlugins(calls: readonly Call[], configs: RunnerConfig[], root: Folder): Promise<string[]> {
  const runs = calls.filter(({ program }) => /^(?:py\.?test|python[\d.]*|tox|nox)$/.test(program));
  if (!runs.length) return [];
  const words = [
    ...runs.flatMap(({ args, env }) => [...args, ...optionsFromEnv(env)]),
    ...optionsFromEnv(process.env),
    ...configs.flatMap((config) => settingIn(config, 'addopts')).flatMap((text) => text.split(/\s+/)),
  ].flatMap((word) => /^(-p)(\w.*)/.exec(word)?.slice(1) ?? word);
  const sources = new Set((await root.list()).filter((path) => path.endsWith('.py')));
  // Python may have any folder on its path that is not itself a package.
  const filesOf = (module: string): string[] => {
    const endings = ['.py', '/__init__.py'].map((ending) => `/${module.trim().replaceAll('.', '/')}${ending}`);
    return [...sources].filter((path) =>
      endings.some(
        (it) =>
          `/${path}` === it ||
          (path.endsWith(it) && !sources.has(posix.join(path.slice(0, -it.length), '__init__.py'))),
      ),
    );
  };
  const named = [...valuesOf(words, /^-p$/), ...runs.flatMap(({ env }) => env.PYTEST_PLUGINS?.split(',') ?? [])];
  const files = new Set([
    ...[...sources].filter((path) => baseName(path) === 'conftest.py'),
    ...named.flatMap(filesOf),
  ]);
  for (const path of files) {
    const modules = stringsOfSetting(withoutComments(await root.text(path)), 'pytest_plugins', true);
    for (const file of modules.flatMap((list) => list.split(',')).flatMap(filesOf)) files.add(file);
  }
  return [...files].filter((path) => baseName(path) !== 'conftest.py');
}
