import { join, posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Dependencies, Diagnosis } from '../ecosystem';
import type { Files } from '../files';
import type { Folder } from '../folder';
import type { Places } from '../places';
import { has, installCommand } from '../shared/installs';
import { ancestors } from '../shared/paths';
import { foldersUp } from '../shared/programs';
import { packageManagerOf, readManifest } from './npm';

const NO_PACKAGE =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?((?:@[\w.-]+\/)?\w[\w.-]*)/;
const NPM_LOCK = /"node_modules\/(?:[^"]*\/node_modules\/)?([^"]+)": \{\s*"version": "([^"]+)"/g;
const INSTALLS = {
  'pnpm-lock.yaml': 'pnpm install',
  'yarn.lock': 'yarn install',
  'bun.lock': 'bun install',
  'bun.lockb': 'bun install',
  'package-lock.json': 'npm install',
  'package.json': 'npm install',
};

export const dependencies: Dependencies = {
  folders: ['node_modules', 'bower_components', 'jspm_packages', '.pnpm-store'],
  vendored: ['.yarn/cache', '.yarn/unplugged'],
  sources: ({ root }) => foldersUp(root).map((folder) => ({ path: join(folder, 'node_modules'), isInProject: true })),
  setup,
  fallbackSetup: [
    { file: 'pnpm-lock.yaml', line: 'pnpm install --frozen-lockfile' },
    { file: 'yarn.lock', line: 'yarn install --frozen-lockfile' },
    { file: 'bun.lock', line: 'bun install --frozen-lockfile' },
    { file: 'bun.lockb', line: 'bun install --frozen-lockfile' },
    { file: 'package-lock.json', line: 'npm ci' },
    { file: 'npm-shrinkwrap.json', line: 'npm ci' },
    { file: 'package.json', line: 'npm install --no-package-lock', ifHolds: /"(\w*[dD]ependencies|workspaces)"/ },
  ],
  installs: [
    [/^npm (?:install|i|ci|add|uninstall|remove|rm|update|dedupe)\b/, ['package.json', 'package-lock.json']],
    [/^pnpm (?:install|i|add|remove|update|up|dedupe)\b/, ['package.json', 'pnpm-lock.yaml']],
    [/^yarn(?: (?:install|add|remove|upgrade|up|dedupe)\b|$)/, ['package.json', 'yarn.lock']],
    [/^bun (?:install|i|ci|add|remove|update)\b/, ['package.json', 'bun.lock']],
  ],
  declaredIn:
    /package\.json|pnpm-workspace\.yaml|\.nvmrc|\.node-version|tsconfig[^/]*\.json|eslint\.config\.\w+|\.eslintrc[^/]*/,
  lockFiles: {
    'package-lock.json': NPM_LOCK,
    'npm-shrinkwrap.json': NPM_LOCK,
    'yarn.lock': /^"?(@?[^@\s"]+)@.*:\r?\n +version:? "?([^"\s]+)/gm,
    'pnpm-lock.yaml': /^ {2}'?\/?(@?[^@\s']+)@(\d[^:('\s]*)/gm,
  },
  cacheVariables: { npm_config_cache: 'npm' },
  async missing(text, folder, places) {
    const name = NO_PACKAGE.exec(text)?.[1];
    if (!name || !(await isUninstalled(name, folder, places))) return undefined;
    const install = await installFor(folder, places.workspace);
    return { message: `The dependency ${name} is not installed. Run \`${install.line}\`.`, install };
  },
  async installForCommand(output, { workspace, check: { cwd } }) {
    const ranFromScript = /^(?:> |\$ |yarn run )/m.test(output);
    const isBare =
      ranFromScript && (await has(workspace, cwd, 'package.json')) && !(await has(workspace, cwd, 'node_modules'));
    return isBare ? installFor(cwd, workspace) : undefined;
  },
  missingTool: /npx canceled due to missing packages[^"]*"(@?[^"@]+)|Command "(\S+)" not found/,
  complaints: [
    [
      /browserType\.launch\w*: Executable doesn't exist/,
      "Playwright's browser is not installed. Run `playwright install`",
    ],
  ],
};

async function setup(folder: Folder): Promise<string[]> {
  const manifest = await readManifest(folder);
  if (!manifest) return [];
  const manager = await packageManagerOf(folder);
  const locks = {
    npm: ['package-lock.json', 'npm-shrinkwrap.json'],
    pnpm: ['pnpm-lock.yaml'],
    yarn: ['yarn.lock'],
    bun: ['bun.lock', 'bun.lockb'],
  };
  if (await folder.find(...locks[manager])) {
    if (manager === 'npm') return ['npm ci'];
    const isModernYarn = manager === 'yarn' && (await folder.find('.yarnrc.yml'));
    return [`${manager} install ${isModernYarn ? '--immutable' : '--frozen-lockfile'}`];
  }
  // A package of a workspace is installed from the root.
  const above = await Promise.all(
    folder
      .lineage()
      .slice(1)
      .map((place) => place.find('package.json')),
  );
  const needsAny = Object.keys({
    ...(manifest.dependencies as object),
    ...(manifest.devDependencies as object),
  }).length;
  if (above.some(Boolean) || !(needsAny || manifest.workspaces)) return [];
  return [manager === 'npm' ? 'npm install --no-package-lock' : `${manager} install`];
}

async function installFor(folder: string, workspace: Files): Promise<NonNullable<Diagnosis['install']>> {
  return (await installCommand(INSTALLS, folder, workspace)) ?? { line: 'npm install', cwd: '.' };
}

async function isUninstalled(name: string, folder: string, places: Places): Promise<boolean> {
  if (await has(places.workspace, folder, `node_modules/${name}`)) return false;
  const manifests = ancestors(folder).map((it) => posix.join(it, 'package.json'));
  const declared = await places.readEach(manifests, (text) => {
    const manifest = parse(text) as Partial<Record<string, object>> | undefined;
    return Object.hasOwn({ ...manifest?.dependencies, ...manifest?.devDependencies }, name);
  });
  return declared.includes(true);
}
