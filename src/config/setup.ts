import { virtualenvIn } from './detect/python-environment';
import type { Folder } from './folder';
import { packageManagerOf, readManifest } from './npm';
import { quote } from './shell';

/** The install commands for the lock files at or above these folders. Remote machines run Linux, so this is for sh. */
export async function defaultSetup(folders: readonly Folder[]): Promise<string | undefined> {
  const places = new Map(folders.flatMap((folder) => folder.lineage().reverse()).map((place) => [place.path, place]));
  const steps: string[] = [];
  for (const place of places.values()) {
    const commands = (await Promise.all([installNode(place), installPython(place), fetchOthers(place)])).flat();
    const line = commands.join(' && ');
    if (line) steps.push(place.path === '.' ? line : `(cd ${quote(`./${place.path}`, 'sh')} && ${line})`);
  }
  return steps.join(' && ') || undefined;
}

async function installNode(folder: Folder): Promise<string[]> {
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

/** A virtualenv is made again under the same name, since the checks name its interpreter. */
async function installPython(folder: Folder): Promise<string[]> {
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

async function fetchOthers(folder: Folder): Promise<string[]> {
  return [
    ...((await folder.find('go.sum')) ? ['go mod download'] : []),
    ...(/^source = /m.test(await folder.text('Cargo.lock')) ? ['cargo fetch --locked'] : []),
  ];
}
