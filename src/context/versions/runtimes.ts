// The version of each runtime: from what its installation says of itself, or else by asking it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ask, findProgram, foldersUp, isPlainShim, type Place, realFile, shebangOf, textAt } from './programs';

export interface Runtime {
  /** Such as "node 20.11.1". */
  label: string;
  /** The folders in which Python finds installed packages. */
  packageFolders?: string[];
}

const NUMBER = /\d+\.\d+[\w.+-]*/;
/** It imports only what is built in, so that no file of the project is loaded. */
const PYTHON_QUESTION = 'import sys; print("\\n".join([sys.version.split()[0]] + sys.path))';

const labelled = (name: string, version: string | undefined): Runtime | undefined =>
  version ? { label: `${name} ${version}` } : undefined;

export async function nodeAt(file: string, place: Place): Promise<Runtime | undefined> {
  const real = await realFile(file);
  if (real === process.execPath && !process.versions.electron) return labelled('node', process.versions.node);
  // It is also a package on npm.
  const manifest = await textAt(real, '../../package.json');
  const packaged = /"name":\s*"node"/.test(manifest) ? /"version":\s*"([^"]+)"/.exec(manifest)?.[1] : undefined;
  return labelled('node', packaged ?? NUMBER.exec(await ask(file, ['--version'], place))?.[0]);
}

/** `file` is Python itself, or a script that was installed with it. */
export async function pythonAt(file: string, place: Place): Promise<Runtime | undefined> {
  const inVirtualenv = (await virtualenvAt(path.join(file, '../..'))) ?? (await viaLink(file));
  if (inVirtualenv) return inVirtualenv;
  if (!/^(?:python|pypy)/.test(path.basename(file))) {
    const interpreter = isPlainShim(file) ? path.join(file, '../python3') : await shebangOf(file);
    return interpreter && /^\/\S*\/python[\d.]*$/.test(interpreter) ? pythonAt(interpreter, place) : undefined;
  }
  const [version, ...folders] = (await ask(file, ['-c', PYTHON_QUESTION], place, { PYTHONPATH: '' })).split(/\r?\n/);
  return version ? { label: `python ${version}`, packageFolders: folders.filter(Boolean) } : undefined;
}

export async function virtualenvAt(folder: string): Promise<Runtime | undefined> {
  const [, version, short] =
    /^version(?:_info)? *= *((\d+\.\d+)(?:\.\d+)?)/m.exec(await textAt(folder, 'pyvenv.cfg')) ?? [];
  if (!version) return undefined;
  const packageFolders = [`lib/python${short}/site-packages`, 'Lib/site-packages'].map((at) => path.join(folder, at));
  return { label: `python ${version}`, packageFolders };
}

export async function goAt(file: string, place: Place): Promise<Runtime | undefined> {
  if (!/^(?:auto|local|)$/.test(place.env.GOTOOLCHAIN ?? '')) return undefined;
  const version = /\bgo(\d[\w.]*)/.exec(await ask(file, ['version'], place, { GOTOOLCHAIN: 'local' }))?.[1];
  const modules = await Promise.all(
    foldersUp(place.cwd).flatMap((folder) => ['go.work', 'go.mod'].map((name) => textAt(folder, name))),
  );
  // For a module that wants a newer one, Go fetches and uses that.
  const wantsNewer = [...modules.join('\n').matchAll(/^(?:go |toolchain go)(\d[\w.]*)/gm)].some(
    ([, wanted = '']) => wanted.localeCompare(version ?? '', 'en', { numeric: true }) > 0,
  );
  return wantsNewer && place.env.GOTOOLCHAIN !== 'local' ? undefined : labelled('go', version);
}

/** rustup installs or starts whatever a toolchain file names, so with one it is not asked. */
export async function rustAt(file: string, place: Place): Promise<Runtime | undefined> {
  if (place.env.RUSTUP_TOOLCHAIN !== place.ownEnv.RUSTUP_TOOLCHAIN) return undefined;
  const pin = foldersUp(place.cwd)
    .flatMap((folder) => ['rust-toolchain', 'rust-toolchain.toml'].map((name) => path.join(folder, name)))
    .find((one) => existsSync(one));
  if (pin) return undefined;
  const offline = { RUSTUP_AUTO_INSTALL: '0', RUSTUP_DIST_SERVER: 'file:///nowhere' };
  return labelled('rust', NUMBER.exec(await ask(file, ['--version'], place, offline))?.[0]);
}

/** Maven prefers `JAVA_HOME` to the `java` on PATH. */
export async function javaAt(file: string | undefined, home: string | undefined): Promise<Runtime | undefined> {
  const folder = home ?? (file && path.join(await realFile(file), '../..'));
  return labelled('java', folder && /^JAVA_VERSION="(.+)"/m.exec(await textAt(folder, 'release'))?.[1]);
}

export async function plainRuntime(name: string, place: Place): Promise<Runtime | undefined> {
  const file = findProgram(name, place);
  return labelled(name, file && NUMBER.exec(await ask(file, ['--version'], place))?.[0]);
}

/** pipx links a tool's script out of a virtual environment of its own. */
async function viaLink(file: string): Promise<Runtime | undefined> {
  return virtualenvAt(path.join(await realFile(file), '../..'));
}
