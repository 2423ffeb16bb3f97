import { posix } from 'node:path';
import { valuesOf } from '../../shell/words';
import type { LoadingRun } from '../ecosystem';
import { settingIn, stringsOfSetting, withoutComments } from '../shared/settings-text';

/** The project's own modules that `-p`, PYTEST_PLUGINS or `pytest_plugins` name. */
export async function pytestPlugins(run: LoadingRun): Promise<string[]> {
  const { calls, configs, root } = run;
  const runs = calls.filter(({ program }) => /^(?:py\.?test|python[\d.]*|tox|nox)$/.test(program));
  if (!runs.length) return [];
  const words = [
    ...runs.flatMap((call) => [...call.args, ...run.addedOptions(call)]),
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
    ...[...sources].filter((path) => posix.basename(path) === 'conftest.py'),
    ...named.flatMap(filesOf),
  ]);
  for (const path of files) {
    const modules = stringsOfSetting(withoutComments(await root.text(path)), 'pytest_plugins', true);
    for (const file of modules.flatMap((list) => list.split(',')).flatMap(filesOf)) files.add(file);
  }
  return [...files].filter((path) => posix.basename(path) !== 'conftest.py');
}
