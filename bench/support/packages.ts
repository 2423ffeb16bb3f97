// Published packages for the benchmarks, fetched with the registries' own clients and kept in the temporary folder.
import { exec } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';

export type Registry = 'npm' | 'pypi';

const CACHE = path.join(os.tmpdir(), 'fix-until-green-packages');

const DOWNLOAD = {
  npm: (name: string, version: string) => `npm pack --silent --ignore-scripts ${name}@${version}`,
  // The source archive, because wheels leave the tests out. To read its metadata, pip runs its build backend.
  pypi: (name: string, version: string) =>
    `pip download --quiet --disable-pip-version-check --no-deps --no-binary ${name} ${name}==${version}`,
};

/** The folder of one release, unpacked. It is shared between runs, so copy it before changing it. */
export async function fetchPackage(registry: Registry, name: string, version: string): Promise<string> {
  if (!/^[@\w][\w./-]*$/.test(name) || !/^[\w.+-]+$/.test(version))
    throw new Error(`Not a release: ${name} ${version}`);
  const folder = path.join(CACHE, registry, `${name.replace('/', '+')}-${version}`);
  if (fs.existsSync(folder)) return folder;

  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const scratch = fs.mkdtempSync(path.join(CACHE, 'download-'));
  try {
    await promisify(exec)(DOWNLOAD[registry](name, version), { cwd: scratch });
    const archive = fs.readdirSync(scratch).find((file) => /\.(tgz|tar\.gz)$/.test(file));
    if (!archive) throw new Error(`${name} ${version} has no gzipped source archive.`);
    const unpacked = path.join(scratch, 'unpacked');
    fs.mkdirSync(unpacked);
    await extract({ file: path.join(scratch, archive), cwd: unpacked, strip: 1 });
    // Another benchmark may have fetched it meanwhile.
    if (!fs.existsSync(folder)) fs.renameSync(unpacked, folder);
    return folder;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
