import { existsSync } from 'node:fs';
import path from 'node:path';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Hints } from '../detection';
import type { Folder } from '../folder';
import { isTable } from '../shared/data-files';
import { isOnPath } from '../shared/on-path';
import { toolTable } from './pyproject';

const VIRTUALENVS = ['.venv', 'venv', 'env'];
const WINDOWS = LOCAL_SHELL === 'cmd';
const SYSTEM_PYTHON = WINDOWS ? 'python' : 'python3';
/** Without these options, uv installs the project's packages and even a Python. */
const UV_PYTHON = 'uv run --no-sync --offline python';

export async function virtualenvIn(folder: Folder): Promise<string | undefined> {
  const marker = await folder.find(...VIRTUALENVS.map((name) => `${name}/pyvenv.cfg`));
  return marker && path.posix.dirname(marker);
}

/** Tests start the project's own scripts by name, and some tools ask the Python that is on PATH. */
export function activate(program: string, env: NodeJS.ProcessEnv): Record<string, string> | undefined {
  const programs = path.dirname(program);
  const home = path.dirname(programs);
  if (!/^(?:bin|Scripts)$/.test(path.basename(programs)) || !existsSync(path.join(home, 'pyvenv.cfg')))
    return undefined;
  return { VIRTUAL_ENV: home, PATH: [programs, env.PATH ?? env.Path ?? []].flat().join(path.delimiter) };
}

/** The words that start the project's Python from `folder`. They hold an absolute path only as a last resort. */
export async function pythonFor(
  folder: Folder,
  { pythonInterpreter: selected, env = process.env }: Hints,
): Promise<string> {
  const from = (file: string): string => {
    const way = folder.pathTo(file).replace(/^[^/]*$/, './$&');
    return quote(way.replaceAll('/', path.sep), LOCAL_SHELL);
  };
  const inWorkspace = selected && path.isAbsolute(selected) && path.relative(folder.workspace.root, selected);
  const chosen = inWorkspace && !/^\.\.[\\/]/.test(inWorkspace) && !path.isAbsolute(inWorkspace) && inWorkspace;
  for (const place of folder.lineage()) {
    // The editor selects one interpreter for the whole workspace, which must not displace a package's own.
    if (chosen && place.path === '.') return from(chosen.replaceAll(path.sep, '/'));
    const virtualenv = await virtualenvIn(place);
    if (virtualenv) return from(place.at(`${virtualenv}/${WINDOWS ? 'Scripts/python.exe' : 'bin/python'}`).path);
    if ((await place.find('uv.lock')) && isOnPath('uv', env)) return UV_PYTHON;
    if ((await place.find('poetry.lock')) || (await usesPoetry(place))) return 'poetry run python';
    if (await place.find('Pipfile.lock')) return 'pipenv run python';
  }
  return selected ? quote(selected, LOCAL_SHELL) : SYSTEM_PYTHON;
}

/** Tables under `tool.poetry` may be left over from it; a project that it manages has settings there too. */
async function usesPoetry(folder: Folder): Promise<boolean> {
  const table = await toolTable(folder, 'poetry');
  return isTable(table) && (!Object.keys(table).length || Object.values(table).some((value) => !isTable(value)));
}
