// The config files that steer a call of a test runner or a linter.
import { posix } from 'node:path';
import { isInstalledDependency } from '../../workspace/dependencies';
import type { Folder } from '../folder';
import { readManifest } from '../npm';
import { options } from '../tool-call';
import type { Call } from './calls';
import { SCRIPT_ENDINGS } from './programs';
import { stringsOfSetting, withoutComments } from './settings-text';
import { simpleCommands, valuesOf } from './words';

export interface RunnerConfig {
  /** Relative to the workspace. */
  path: string;
  /** Without comments. Of a package.json, only the runners' sections. */
  text: string;
  /** Where paths in it may start from. */
  bases: Folder[];
}

const CONFIG_NAME =
  /^(?:\.(?:mocha|nyc|tap|c8)rc(?:\.\w+)?|(?:jest|vite|vitest|ava|playwright|cypress|eslint|nyc|node)(?:[.-][\w-]+)?\.(?:config|workspace|projects)\.\w+|bunfig\.toml|phpunit\.xml(?:\.dist)?|\.rspec|\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;
const SECTIONS = ['mocha', 'jest', 'ava', 'nyc', 'tap', 'c8'] as const;
const CONFIG_OPTION = options('-c --config --config-file --opts --package --nycrc-path --experimental-config-file');
const OPTION_VARIABLES = ['NODE_OPTIONS', 'MOCHA_OPTIONS', 'PYTEST_ADDOPTS', 'GOFLAGS', 'RUBYOPT'];
const SHARED_CONFIG = /(?:^|\/)\.?(?:jest|vite|vitest|mocha|eslint|playwright)(?:rc)?[./-]|[.-](?:config|preset)\.\w+$/;
const LOCAL_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]*)["']/g;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app)\//;
const MOST_CONFIGS = 2000;

/** The options that variables add to a call. */
export function optionsFromEnv(env: NodeJS.ProcessEnv): string[] {
  return OPTION_VARIABLES.flatMap((name) => simpleCommands(env[name] ?? '').flat());
}

export const settingIn = ({ path, text }: RunnerConfig, keys: string): string[] =>
  stringsOfSetting(text, keys, !/\.(?:ya?ml|ini|cfg)$/.test(path) && !(/rc$/.test(path) && !/^\s*\{/.test(text)));

/** The files, outside the usual folders of source, that a JavaScript module imports by a relative path. */
export async function importsApartFromSource(path: string, text: string, root: Folder): Promise<string[]> {
  const folder = root.at(posix.dirname(path));
  const files = await Promise.all(
    [...text.matchAll(LOCAL_IMPORT)].map(([, name = '']) => folder.file(name.replace(/\.js$/, ''), SCRIPT_ENDINGS)),
  );
  return files.filter((file): file is string => !!file && !SOURCE_FOLDER.test(file));
}

/** Every runner's config where these calls run, since a script may start any of them unseen, and what those build on. */
export async function configsOf(calls: readonly Call[]): Promise<RunnerConfig[]> {
  const configs = new Map<string, RunnerConfig | undefined>();

  async function read(path: string | undefined, from: Folder): Promise<void> {
    if (!path || configs.has(path) || configs.size >= MOST_CONFIGS || isInstalledDependency(path)) return;
    configs.set(path, undefined);
    const home = from.root.at(posix.dirname(path));
    const text = await textOfConfig(path, home);
    const config = { path, text, bases: [home, from] };
    config.bases.push(...settingIn(config, 'rootDir|root').map((root) => home.at(root)));
    if (text) configs.set(path, config);

    for (const name of settingIn(config, 'extends|preset').filter((it) => /^[.<]/.test(it)))
      await read(
        await home.file(name.replace('<rootDir>', '.'), [...SCRIPT_ENDINGS, '/jest-preset.js', '/jest-preset.json']),
        from,
      );
    for (const file of await importsApartFromSource(path, text, from.root))
      if (SHARED_CONFIG.test(file)) await read(file, from);
    if (/\.(?:workspace|projects)\./.test(path) || /\b(?:projects|workspace)["']?\s*:/.test(text)) {
      const nested = (await home.list()).filter((file) =>
        /\/(?:package\.json|(?:jest|vite)[^/]*\.config\.\w+)$/.test(file),
      );
      for (const file of nested) await read(home.at(file).path, home.at(posix.dirname(file)));
    }
  }

  // Runners look for their config in the folders above, too.
  const places = new Map(calls.flatMap(({ folder }) => folder.lineage()).map((place) => [place.path, place]));
  await Promise.all(
    [...places.values()].map(async (place) => {
      const names = (await place.names()).filter((name) => name === 'package.json' || CONFIG_NAME.test(name));
      for (const name of names) await read(place.at(name).path, place);
    }),
  );
  for (const { ownArgs, env, folder } of calls) {
    for (const name of valuesOf([...ownArgs, ...optionsFromEnv(env)], CONFIG_OPTION))
      if (
        /config|rc\b(?<!\bsrc)|\.(?:json|ya?ml|ini|toml|opts)$/.test(name) ||
        ownArgs.some((it) => /^--config/.test(it))
      )
        await read(await folder.file(name), folder);
  }
  return [...configs.values()].filter((config) => config !== undefined);
}

async function textOfConfig(path: string, home: Folder): Promise<string> {
  const name = posix.basename(path);
  if (name !== 'package.json') return withoutComments(await home.text(name));
  const manifest = await readManifest(home);
  return SECTIONS.flatMap((section) => JSON.stringify(manifest?.[section]) ?? []).join('\n');
}
