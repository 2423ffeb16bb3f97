// What a runner loads because an option or its config says so: hooks, set-up files, environments, reporters, plugins.
import { FILE_NAME } from '../config/commands/calls';
import { CODE_FILE, INTERPRETERS, WRAPPERS } from '../config/commands/programs';
import { CONFIGS, configsOf, optionsFromEnv } from '../config/commands/runner-configs';
import type { Call } from '../ecosystems/call';
import type { Folder } from '../ecosystems/folder';
import { baseName } from '../ecosystems/path-patterns';
import { type RunnerConfig, settingIn } from '../ecosystems/shared/settings-text';
import { anyOf } from '../ecosystems/shared/text';
import { runsTests } from '../ecosystems/tools';
import { simpleCommands, valuesOf, options } from '../shell/words';
import { isSecretPath } from '../workspace/secrets';

const LOADING = CONFIGS.flatMap(({ loading = [] }) => loading);
const FILE_OPTION = options('-r --require --file --preload --bootstrap');
const MODULE_OPTION = anyOf(CONFIGS.map(({ moduleOptions }) => moduleOptions));
const CONFIG_OPTION = options('--config* --rcfile --init-file --ignore-path --tsconfig --env-file*');
const LOOKS_LIKE_CONFIG = /config[^/]*$|rc(\.\w+)?$(?<!src)|\.(ini|toml)$/;
const ENDINGS = CONFIGS.flatMap(({ endings = [] }) => endings);

/** Paths and globs, relative to the workspace. */
export async function loadedFiles(calls: readonly Call[]): Promise<string[]> {
  const root = calls[0]?.folder.root;
  if (!root) return [];
  const configs = await configsOf(calls);
  const named = await Promise.all([...calls.flatMap(loadedByOptions), ...configs.flatMap(loadedByConfig)]);
  const known = [...named.flat(), ...configs.map(({ path }) => path)];
  const run = { root, calls, configs, addedOptions };
  const more = await Promise.all(CONFIGS.flatMap((kind) => kind.loadedFiles?.(run, known) ?? []));
  const files = new Set([...known, ...more.flat()]);
  // What is protected is also copied and compared, which a file of secrets must not be.
  return [...files].filter((path) => !isSecretPath(path));
}

const addedOptions = ({ env }: Call): string[] => [...optionsFromEnv(env), ...optionsFromEnv(process.env)];

function loadedByOptions(call: Call): Promise<string[]>[] {
  const { program, ownArgs, folder } = call;
  // To most programs `-c` or `-r` is a switch, and what follows it is source.
  const loads = runsTests(call) || WRAPPERS.has(program) || INTERPRETERS.some(({ names }) => names.test(program));
  const words = [...(loads ? ownArgs : []), ...addedOptions(call)];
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
  const { files, modules, isOptions } = LOADING.find((it) => it.config.test(baseName(config.path))) ?? {};
  const names = isOptions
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
