import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Versions } from '../ecosystem';
import { type Place, ask, foldersUp, labelled, plainVersions, realFile, textAt } from '../shared/programs';

const NODE_TOOLS = /^(?:jest|vitest|mocha|ava|tap|tape|jasmine|uvu|playwright|eslint|prettier|tsc|tsx|ts-node)$/;
const BUN = plainVersions('bun');

export const versions: Versions = {
  async of(call, lookup) {
    const { program, word, via } = call;
    if (program !== 'node' && !NODE_TOOLS.test(program)) return BUN.of(call, lookup);
    if (lookup.earlier.some((one) => /^bunx?$/.test(one.program))) return [];
    // Package managers put the project's own programs first.
    const isManaged = via.length > 0 || /^(?:npx|npm|pnpm|yarn|node)$/.test(lookup.earlier.at(-1)?.program ?? '');
    const { cwd } = lookup.placeOf(call);
    const node = program === 'node' ? word : 'node';
    const local = isManaged && node === 'node' ? installed(cwd, '.bin/node') : undefined;
    const isPackage = program !== 'node' && (isManaged || word.includes('node_modules'));
    return [await lookup.ask(call, node, nodeAt, local), isPackage ? await nodePackage(program, cwd) : undefined];
  },
  hiddenBy: ({ program, ownArgs }) =>
    /^(?:nvm|fnm|n|volta)$/.test(program) ||
    (/^(?:npx|pnpx|bunx)$/.test(program) && ownArgs.some((word) => /^(?:-p|-w|--package)/.test(word))),
};

async function nodeAt(file: string, place: Place): Promise<string | undefined> {
  const real = await realFile(file);
  if (real === process.execPath && !process.versions.electron) return labelled('node', process.versions.node);
  // It is also a package on npm.
  const manifest = await textAt(real, '../../package.json');
  const packaged = /"name":\s*"node"/.test(manifest) ? /"version":\s*"([^"]+)"/.exec(manifest)?.[1] : undefined;
  return labelled('node', packaged ?? (await ask(file, ['--version'], place)));
}

async function nodePackage(program: string, cwd: string): Promise<string | undefined> {
  const name = program === 'tsc' ? 'typescript' : program;
  const manifest = installed(cwd, `${name}/package.json`);
  const version = manifest && /"version":\s*"(\d[\w.+-]*)"/.exec(await textAt(manifest))?.[1];
  return version && `${name} ${version}`;
}

function installed(cwd: string, file: string): string | undefined {
  return foldersUp(cwd)
    .map((folder) => path.join(folder, 'node_modules', file))
    .find((one) => existsSync(one));
}
