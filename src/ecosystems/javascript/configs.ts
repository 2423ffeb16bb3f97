// The config files of JavaScript's runners, and the code that they load.
import { posix } from 'node:path';
import { options } from '../../shell/words';
import type { Configs, Loading, LoadingRun } from '../ecosystem';
import type { Folder } from '../folder';
import { type RunnerConfig, settingIn, withoutComments } from '../shared/settings-text';
import { readManifest } from './npm';
import { SCRIPT_ENDINGS } from './programs';

const SECTIONS = ['mocha', 'jest', 'ava', 'nyc', 'tap', 'c8'] as const;
const SHARED_CONFIG = /(?:^|\/)\.?(?:jest|vite|vitest|mocha|eslint|playwright)(?:rc)?[./-]|[.-](?:config|preset)\.\w+$/;
const LOCAL_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]*)["']/g;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app)\//;
/** What a hook imports from these is part of it. Anything else may be the code under test. */
const SUPPORT_FOLDER =
  /(?:^|\/)(?:support|setup|harness|testing|tools|tooling|scripts|(?:jest|mocha|vitest|eslint)[^/]*)\//;
const JEST =
  'setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|reporters|testRunner|runner|testSequencer|testResultsProcessor|snapshotSerializers|snapshotResolver|resolver';

/** For a config of unknown name, which may be any runner's. */
export const ANY_LOADING: Loading = {
  config: /./,
  files: 'require|file|preload|bootstrap',
  modules: `${JEST}|transform|reporter|ui|import|loader|node-?[oO]ptions?|nodeArguments`,
};

export const configs: Configs = {
  names:
    /package\.json|\.(?:mocha|nyc|tap|c8)rc(?:\.\w+)?|(?:jest|vite|vitest|ava|playwright|cypress|eslint|nyc|node)(?:[.-][\w-]+)?\.(?:config|workspace|projects)\.\w+|bunfig\.toml/,
  variables: ['NODE_OPTIONS', 'MOCHA_OPTIONS'],
  async textOf(name, home) {
    if (name !== 'package.json') return undefined;
    const manifest = await readManifest(home);
    return SECTIONS.flatMap((section) => JSON.stringify(manifest?.[section]) ?? []).join('\n');
  },
  basesOf,
  loading: [
    { config: /\.opts$/, isOptions: true },
    { config: /eslint|prettier|rollup|webpack|tsconfig/ },
    { config: /vite|playwright|cypress/, modules: `${JEST}|reporter|environment|execArgv|supportFile` },
    { config: /jest/, modules: `${JEST}|transform|filter` },
  ],
  moduleOptions: options(`-[Ru] --(${JEST}) --env --environment --reporter --ui --import --loader --experimental-loader
    --test-reporter --test-global-setup`),
  endings: SCRIPT_ENDINGS,
  loadedFiles: importedSupport,
};

async function basesOf(config: RunnerConfig, from: Folder): Promise<{ path: string | undefined; from: Folder }[]> {
  const { path, text } = config;
  const home = from.root.at(posix.dirname(path));
  const extended = settingIn(config, 'extends|preset')
    .filter((name) => /^[.<]/.test(name))
    .map((name) =>
      home.file(name.replace('<rootDir>', '.'), [...SCRIPT_ENDINGS, '/jest-preset.js', '/jest-preset.json']),
    );
  const imported = (await importsApartFromSource(path, text, from.root)).filter((file) => SHARED_CONFIG.test(file));
  const hasProjects = /\.(?:workspace|projects)\./.test(path) || /\b(?:projects|workspace)["']?\s*:/.test(text);
  const nested = (hasProjects ? await home.list() : []).filter((file) =>
    /\/(?:package\.json|(?:jest|vite)[^/]*\.config\.\w+)$/.test(file),
  );
  return [
    ...[...(await Promise.all(extended)), ...imported].map((file) => ({ path: file, from })),
    ...nested.map((file) => ({ path: home.at(file).path, from: home.at(posix.dirname(file)) })),
  ];
}

async function importedSupport({ root }: LoadingRun, known: readonly string[]): Promise<string[]> {
  const files = new Set(known);
  for (const path of files) {
    if (!/\.[cm]?[jt]sx?$/.test(path)) continue;
    const imported = await importsApartFromSource(path, withoutComments(await root.text(path)), root);
    for (const file of imported) if (SUPPORT_FOLDER.test(file)) files.add(file);
  }
  return [...files];
}

/** The files, outside the usual folders of source, that a JavaScript module imports by a relative path. */
async function importsApartFromSource(path: string, text: string, root: Folder): Promise<string[]> {
  const folder = root.at(posix.dirname(path));
  const files = await Promise.all(
    [...text.matchAll(LOCAL_IMPORT)].map(([, name = '']) => folder.file(name.replace(/\.js$/, ''), SCRIPT_ENDINGS)),
  );
  return files.filter((file): file is string => !!file && !SOURCE_FOLDER.test(file));
}
