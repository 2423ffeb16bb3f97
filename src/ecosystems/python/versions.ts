import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Call } from '../call';
import type { VersionLookup, Versions } from '../ecosystem';
import { type Place, ask, isPlainShim, realFile, shebangOf, textAt } from '../shared/programs';

interface Runtime {
  /** Such as "python 3.12.1". */
  label: string;
  /** The folders in which Python finds installed packages. */
  packageFolders?: string[];
}

const PYTHON = /^(?:python[\d.]*|pypy[\d.]*)$/;
const PYTHON_TOOLS = /^(?:pytest|mypy|pyright|ruff|flake8|pylint|black|isort)$/;
const PYTHON_MANAGER = /^(?:uv|poetry|pipenv|pdm|hatch)$/;
const CHOOSES_PACKAGES = /^(?:-p|-w|--(?:python|with|isolated|project|package))/;
/** It imports only what is built in, so that no file of the project is loaded. */
const PYTHON_QUESTION = 'import sys; print("\\n".join([sys.version.split()[0]] + sys.path))';

const isPython = ({ program }: Call): boolean => PYTHON.test(program) || PYTHON_TOOLS.test(program);

export const versions: Versions = {
  async of(call, lookup) {
    if (!isPython(call)) return [];
    const python = await pythonOf(call, lookup.earlier, lookup);
    return [python?.label, PYTHON.test(call.program) ? undefined : await pythonPackage(call.program, python)];
  },
  hiddenBy: ({ program }) => /^(?:pyenv|conda|mamba|micromamba|uvx)$/.test(program),
};

/** The call before may have chosen it, by `-m` or as a manager. */
function pythonOf(call: Call, earlier: readonly Call[], lookup: VersionLookup): Promise<Runtime | undefined> {
  const before = earlier.at(-1);
  if (before?.delegates && PYTHON_MANAGER.test(before.program)) return managedPython(before, lookup.placeOf(before));
  if (before?.delegates && isPython(before)) return pythonOf(before, earlier.slice(0, -1), lookup);
  return lookup.ask(call, call.word, pythonAt);
}

/** Known only where the manager keeps the environment in the project, and is not told to use another. */
async function managedPython({ program, ownArgs }: Call, { cwd, env }: Place): Promise<Runtime | undefined> {
  const isElsewhere = program === 'uv' ? env.UV_PROJECT_ENVIRONMENT : env.VIRTUAL_ENV || program === 'hatch';
  if (isElsewhere || ownArgs.some((word) => CHOOSES_PACKAGES.test(word))) return undefined;
  return virtualenvAt(path.join(cwd, '.venv'));
}

async function pythonPackage(name: string, python: Runtime | undefined): Promise<string | undefined> {
  for (const folder of python?.packageFolders ?? []) {
    const names = await readdir(folder).catch(() => []);
    const found = names.find((one) => one.startsWith(`${name}-`) && one.endsWith('.dist-info'));
    if (found) return `${name} ${found.slice(name.length + 1, -'.dist-info'.length)}`;
  }
  return undefined;
}

/** `file` is Python itself, or a script that was installed with it. */
async function pythonAt(file: string, place: Place): Promise<Runtime | undefined> {
  const inVirtualenv = (await virtualenvAt(path.join(file, '../..'))) ?? (await viaLink(file));
  if (inVirtualenv) return inVirtualenv;
  if (!/^(?:python|pypy)/.test(path.basename(file))) {
    const interpreter = isPlainShim(file) ? path.join(file, '../python3') : await shebangOf(file);
    return interpreter && /^\/\S*\/python[\d.]*$/.test(interpreter) ? pythonAt(interpreter, place) : undefined;
  }
  const [version, ...folders] = (await ask(file, ['-c', PYTHON_QUESTION], place, { PYTHONPATH: '' })).split(/\r?\n/);
  return version ? { label: `python ${version}`, packageFolders: folders.filter(Boolean) } : undefined;
}

async function virtualenvAt(folder: string): Promise<Runtime | undefined> {
  const [, version, short] =
    /^version(?:_info)? *= *((\d+\.\d+)(?:\.\d+)?)/m.exec(await textAt(folder, 'pyvenv.cfg')) ?? [];
  if (!version) return undefined;
  const packageFolders = [`lib/python${short}/site-packages`, 'Lib/site-packages'].map((at) => path.join(folder, at));
  return { label: `python ${version}`, packageFolders };
}

/** pipx links a tool's script out of a virtual environment of its own. */
async function viaLink(file: string): Promise<Runtime | undefined> {
  return virtualenvAt(path.join(await realFile(file), '../..'));
}
