// The config files that steer a call of a test runner or a linter.
import { posix } from 'node:path';
import type { Call } from '../../ecosystems/call';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS, firstAnswer } from '../../ecosystems/index';
import { type RunnerConfig, settingIn, withoutComments } from '../../ecosystems/shared/settings-text';
import { anyOf } from '../../ecosystems/shared/text';
import { options, simpleCommands, valuesOf } from '../../shell/words';

export const CONFIGS = ECOSYSTEMS.flatMap(({ configs }) => configs ?? []);
const CONFIG_NAME = new RegExp(`^(?:${anyOf(CONFIGS.map(({ names }) => names)).source})$`);
const CONFIG_OPTION = options('-c --config --config-file --opts --package --nycrc-path --experimental-config-file');
export const OPTION_VARIABLES = CONFIGS.flatMap(({ variables = [] }) => variables);
const MOST_CONFIGS = 2000;

/** The options that variables add to a call. */
export function optionsFromEnv(env: NodeJS.ProcessEnv): string[] {
  return OPTION_VARIABLES.flatMap((name) => simpleCommands(env[name] ?? '').flat());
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

    for (const kind of CONFIGS)
      for (const base of (await kind.basesOf?.(config, from)) ?? []) await read(base.path, base.from);
  }

  // Runners look for their config in the folders above, too.
  const places = new Map(calls.flatMap(({ folder }) => folder.lineage()).map((place) => [place.path, place]));
  await Promise.all(
    [...places.values()].map(async (place) => {
      const names = (await place.names()).filter((name) => CONFIG_NAME.test(name));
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
  return (await firstAnswer(CONFIGS, (kind) => kind.textOf?.(name, home))) ?? withoutComments(await home.text(name));
}
