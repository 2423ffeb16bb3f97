// Published packages for the benchmarks, fetched with the registries' own clients and then kept.
import { exec } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';

export type Registry = 'npm' | 'pypi' | 'go' | 'cargo';

const CACHE = path.join(os.tmpdir(), 'fix-until-green-packages');

const run = promisify(exec);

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
  if (registry === 'go') return fetchModule(name, version);
  if (registry === 'cargo') return fetchCrate(name, version);
  const folder = path.join(CACHE, registry, `${name.replace('/', '+')}-${version}`);
  if (fs.existsSync(folder)) return folder;

  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const scratch = fs.mkdtempSync(path.join(CACHE, 'download-'));
  try {
    await run(DOWNLOAD[registry](name, version), { cwd: scratch });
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

/** Go and Cargo unpack into caches of their own. */
async function fetchModule(name: string, version: string): Promise<string> {
  const { stdout } = await run(`go mod download -json ${name}@v${version}`, { cwd: os.tmpdir() });
  return JSON.parse(stdout).Dir;
}

async function fetchCrate(name: string, version: string): Promise<string> {
  await run(`cargo info --quiet ${name}@${version}`, { cwd: os.tmpdir() });
  const sources = path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'registry/src');
  const folder = fs
    .readdirSync(sources)
    .map((registry) => path.join(sources, registry, `${name}-${version}`))
    .find((candidate) => fs.existsSync(candidate));
  if (!folder) throw new Error(`Cargo did not unpack ${name} ${version} under ${sources}.`);
  return folder;
}
