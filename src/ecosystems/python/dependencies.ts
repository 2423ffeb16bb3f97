import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Dependencies, Diagnosis } from '../ecosystem';
import type { Folder } from '../folder';
import type { Places } from '../places';
import { lockedPackages } from '../shared/data-files';
import { installCommand } from '../shared/installs';
import { ancestors } from '../shared/paths';
import { activate, virtualenvIn } from './environment';
import { normalised, packagesIn } from './pyproject';

const NO_MODULE = /No module named '(\w+)'/;
const NO_STUBS = /^Library stubs not installed for "([\w.]+)"/;
const SETS_UP_MYPY = /^(?:\.github\/workflows\/[^/]+|(?:requirements\/)?[^/]+\.(?:toml|ini|cfg|txt|ya?ml))$/;
const NO_TOOL = /python[\d.]*(?:\.exe)?: No module named (pytest|mypy|ruff|django|coverage|flake8|black|tox)$/m;
const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'Pipfile',
  'requirements.txt',
  'requirements-dev.txt',
  'requirements-test.txt',
];
/** Modules whose distribution has another name. */
const DISTRIBUTIONS: Record<string, string> = {
  yaml: 'pyyaml',
  PIL: 'pillow',
  bs4: 'beautifulsoup4',
  sklearn: 'scikit-learn',
  dateutil: 'python-dateutil',
  dotenv: 'python-dotenv',
  jwt: 'pyjwt',
  rest_framework: 'djangorestframework',
};
const INSTALLS = {
  'poetry.lock': 'poetry install',
  Pipfile: 'pipenv install --dev',
  'requirements.txt': 'pip install -r requirements.txt',
  'pyproject.toml': 'pip install -e .',
  'setup.py': 'pip install -e .',
};
const PIP = 'python3 -m venv .venv && .venv/bin/pip install';

export const dependencies: Dependencies = {
  folders: ['.venv', 'venv', '.tox', '.nox', '__pypackages__', 'site-packages', 'dist-packages'],
  caches: ['__pycache__'],
  sources: ({ root, env }) =>
    [env.VIRTUAL_ENV, join(root, '.venv'), join(root, 'venv')].flatMap((folder) =>
      folder && existsSync(join(folder, 'pyvenv.cfg')) ? { path: join(folder, 'lib'), isInProject: true } : [],
    ),
  setup,
  fallbackSetup: [
    { file: 'uv.lock', line: 'uv sync --frozen' },
    { file: 'poetry.lock', line: 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install' },
    { file: 'requirements-dev.txt', line: `${PIP} -r requirements-dev.txt` },
    { file: 'requirements.txt', line: `${PIP} -r requirements.txt` },
  ],
  programFolders: { inProject: ['.venv/bin'] },
  activate,
  installs: [
    [/^uv (?:sync|add|remove|lock)\b/, ['pyproject.toml', 'uv.lock']],
    [/^poetry (?:install|add|remove|lock|update)\b/, ['pyproject.toml', 'poetry.lock']],
    [/^pipenv (?:install|uninstall|lock|sync|update)\b/, ['Pipfile', 'Pipfile.lock']],
    [/^(?:\S*python[\d.]* -m |uv |\S*\/)?pip3? (?:install|uninstall)\b/, []],
  ],
  declaredIn:
    /pyproject\.toml|setup\.(?:py|cfg)|Pipfile|(?:requirements\/[^/]+|[^/]*(?:requirements|constraints)[^/]*)\.(?:txt|in)|\.python-version|\.?ruff\.toml|mypy\.ini|pytest\.ini/,
  lockFiles: { 'poetry.lock': lockedPackages, 'uv.lock': lockedPackages, 'pdm.lock': lockedPackages },
  cacheVariables: { UV_CACHE_DIR: 'uv' },
  missing,
};

/** A virtualenv is made again under the same name, since the checks name its interpreter. */
async function setup(folder: Folder): Promise<string[]> {
  const virtualenv = await virtualenvIn(folder);
  const lock = await folder.find('uv.lock', 'poetry.lock', 'Pipfile.lock');
  if (lock === 'uv.lock')
    return [`${virtualenv && virtualenv !== '.venv' ? `UV_PROJECT_ENVIRONMENT=${virtualenv} ` : ''}uv sync --frozen`];
  const create = virtualenv ? [`python3 -m venv ${virtualenv}`] : [];
  if (lock) {
    const install = lock === 'poetry.lock' ? 'poetry install' : 'pipenv sync --dev';
    return [...create, virtualenv ? `VIRTUAL_ENV="$PWD/${virtualenv}" ${install}` : install];
  }
  const names = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt'];
  const files = (await Promise.all(names.map((name) => folder.find(name)))).filter(Boolean);
  if (!files.length) return create;
  const python = virtualenv ? `${virtualenv}/bin/python` : 'python3';
  return [...create, `${python} -m pip install ${files.map((file) => `-r ${file}`).join(' ')}`];
}

async function missing(text: string, folder: string, places: Places): Promise<Diagnosis | undefined> {
  const untyped = NO_STUBS.exec(text)?.[1];
  if (untyped && (await installsStubs(untyped, places)))
    return { message: `mypy has no stubs for ${untyped}. Run \`mypy --install-types\`.`, isMissingTool: true };
  const tool = NO_TOOL.exec(text)?.[1];
  const module = tool ?? NO_MODULE.exec(text)?.[1];
  if (!module || (!tool && !(await isRequired(module, folder, places)))) return undefined;
  const installs = { ...((await usesUv(places)) && { 'uv.lock': 'uv sync' }), ...INSTALLS };
  const found = await installCommand(installs, folder, places.workspace);
  // A bare pip may belong to another Python than the one that runs the check.
  const python = /^\S*python[\d.]*(?:\.exe)?(?= )/.exec(places.check.command)?.[0];
  const usesOwn = python && found?.line.startsWith('pip ') && (found.cwd === places.check.cwd || !/[\\/]/.test(python));
  const install = found && usesOwn ? { ...found, line: `${python} -m ${found.line}` } : found;
  const step = install ? `Run \`${install.line}\`` : "Install the project's dependencies";
  const message = `${module} is not installed for the Python that runs the check. ${step}, or activate the right environment.`;
  // Installing the project brings what it depends on, and a runner or a linter is seldom that.
  return { message, install: tool && install?.line.endsWith('-e .') ? undefined : install, isMissingTool: !!tool };
}

/** Otherwise they are missing in CI too, and that is a fault to fix. */
async function installsStubs(module: string, places: Places): Promise<boolean> {
  const files = (await places.list()).filter((path) => SETS_UP_MYPY.test(path));
  const texts = await places.once('what sets mypy up', () => places.readEach(files, (text) => text));
  return new RegExp(`install[-_]types|\\btypes-[\\w-]*${module.replace(/\..*/, '')}`, 'i').test(texts.join('\n'));
}

/** It starts the check, or it made the virtualenv that does. */
async function usesUv(places: Places): Promise<boolean> {
  const { command, cwd } = places.check;
  const virtualenv = /^(\S+)[\\/](?:bin|Scripts)[\\/]/.exec(command)?.[1]?.replaceAll('\\', '/');
  if (!virtualenv) return command.startsWith('uv ');
  return /^uv = /m.test(await places.text(posix.join(cwd, virtualenv, 'pyvenv.cfg')));
}

async function isRequired(module: string, folder: string, places: Places): Promise<boolean> {
  const isOwn = (path: string): boolean => path.endsWith('.py') && `/${path.slice(0, -3)}/`.includes(`/${module}/`);
  if ((await places.list()).some(isOwn)) return false;
  const name = `${(DISTRIBUTIONS[module] ?? module).replace(/[-_]/g, '[-_.]')}(?:-binary)?`;
  const pinned = `\\s*(?:\\[[\\w, -]+\\])?\\s*(?:[<>=~!]=|[<>;@])`;
  const listed = new RegExp(`^\\s*${name}\\s*(?:$|${pinned})|["']${name}${pinned}`, 'im');
  const inArray = new RegExp(`(?:dependencies|requires?|dev|tests?)\\s*=\\s*\\[[^\\]]*["']${name}["']`, 'i');
  const distribution = normalised(DISTRIBUTIONS[module] ?? module);
  const declares = (text: string, path: string): boolean =>
    /(?:\.toml|Pipfile)$/.test(path)
      ? packagesIn(text).some((it) => it.replace(/-binary$/, '') === distribution)
      : listed.test(text) || inArray.test(text);
  const manifests = ancestors(folder).flatMap((it) => MANIFESTS.map((file) => posix.join(it, file)));
  return (await places.readEach(manifests, declares)).includes(true);
}
