// Which ignored build output a check's tests use. Where that is in doubt, they are taken not to.
import { posix } from 'node:path';
import { matcher } from '../../workspace/globs';
import { type Call, runsTests, testOperands } from '../commands/calls';
import { SCRIPT_ENDINGS } from '../commands/programs';
import { configsOf, settingIn } from '../commands/runner-configs';
import { withoutComments } from '../commands/settings-text';
import { valuesOf } from '../commands/words';
import type { Folder } from '../folder';
import { readManifest, workspaceGlobs, workspacePackages } from '../npm';
import { isListed } from './ignored';
import { type BuildOutput, buildOutputAt, homeOf } from './output';

const SCRIPT = /(?<!\.d|\.test-d)\.[cm]?[jt]sx?$/;
const TEST = /(?:^|\/)(?:tests?|specs?|__tests__)[/.-]|[._-](?:test|spec)\.\w+$/;
/** A runner that is told nothing is seldom meant to run these. */
const SET_APART = /(?:^|[/.])(?:e2e|smoke|examples?|(?:__)?fixtures?(?:__)?|bench\w*|browser|types)[/.]/;
const IMPORT = /(?:\bfrom|^\s*import|\b(?:import|require)\s*\()\s*["']([^"'\n]+)["']/gm;
const ONLY_TYPES = /^\s*(?:import|export)\s+type\s[^;'"]*["'][^"']*["']/gm;
/** A built program that a test starts, or finds from its own place. */
const STARTED =
  /(?:\b(?:spawn|exec|fork)\w*\([^\n)]*?["'` ]|(?:__dirname|import\.meta\.dirname), *["'`]|\bnew URL\(["'`])([\w./-]*\/[\w.-]+\.[cm]?js)["'` ]/g;
const ALIASES = /\b(?:moduleNameMapper|alias|paths)["']?\s*:|tsconfigPaths/;
const MOST_FILES_A_CALL = 300;

/** One for each folder of output. */
export async function outputUsedBy(calls: readonly Call[]): Promise<BuildOutput[]> {
  const outputs = new Map<string, BuildOutput>();
  const packages = new Map<unknown, Folder>();
  const root = calls[0]?.folder.root;
  if (!root) return [];
  for (const folder of (await workspaceGlobs(root)).length ? await workspacePackages(root) : [])
    packages.set((await readManifest(folder))?.name, folder);

  for (const call of calls.filter((it) => runsTests(it) || it.script)) {
    for (const path of await unlistedFilesOf(call, packages)) {
      if ([...outputs.keys()].some((folder) => path.startsWith(`${folder}/`))) continue;
      const output = await buildOutputAt(path, root);
      if (output) outputs.set(output.folder, output);
    }
  }
  return [...outputs.values()];
}

/** What the call's tests name or import, also through the files that they import, and that is in no listing. */
async function unlistedFilesOf(call: Call, packages: Map<unknown, Folder>): Promise<Set<string>> {
  const { root } = call.folder;
  const listing = await root.list();
  const configs = await configsOf([call]);
  const settings = [...configs.map(({ text }) => text), await call.folder.text('tsconfig.json')];
  const mapsNames = settings.some((text) => ALIASES.test(withoutComments(text)));
  const mapsPaths = configs.some(({ text }) =>
    /moduleNameMapper[^]*\b(?:dist|build|lib)\b|alias[^]*\bdist\b/.test(text),
  );
  const home = await homeOf(call.folder.at('package.json').path, root);
  const named = new Map(packages).set((await readManifest(home))?.name, home);

  const operands = runsTests(call) ? testOperands(call).filter((word) => !/^(?:run|watch)$/.test(word)) : [];
  const patterns = operands.length ? operands : configs.flatMap((it) => settingIn(it, 'spec|testMatch|roots|include'));
  const globs = patterns.map((it) => call.folder.at(it.replace('<rootDir>', '.')).path);
  const isChosen = globs.length ? matcher(globs) : undefined;
  const own = runsTests(call) ? (await call.folder.list()).filter((file) => SCRIPT.test(file)) : [];
  const tests = own
    .filter(
      (file) =>
        (operands.length || TEST.test(file)) && (isChosen?.(call.folder.at(file).path) ?? !SET_APART.test(file)),
    )
    .map((file) => call.folder.at(file).path);

  const unlisted = new Set<string>();
  const toRead = new Set<string>();
  function reach(path: string): void {
    const stems = [path, path.replace(/\.[cm]?js$/, '')];
    const spellings = [path, ...stems.flatMap((stem) => SCRIPT_ENDINGS.map((it) => posix.normalize(stem + it)))];
    const file = spellings.find((it) => isListed(listing, it));
    if (!file) unlisted.add(/\.\w+$/.test(posix.basename(path)) ? path : `${path}/index.js`);
    // Source seldom imports what is built from it, and there may be a great deal of it.
    else if (SCRIPT.test(file) && (TEST.test(file) || !/(?:^|\/)src\//.test(file))) toRead.add(file);
  }
  const preloaded = valuesOf(call.ownArgs, /^(?:-r|--require|--import)$/).filter((it) => it.startsWith('.'));
  for (const word of [...operands.filter((it) => it.includes('/')), ...preloaded]) reach(call.folder.at(word).path);
  if (call.script) reach(call.script);
  for (const test of tests.slice(0, MOST_FILES_A_CALL)) toRead.add(test);

  let read = 0;
  for (const path of toRead) {
    if (++read > 2 * MOST_FILES_A_CALL) break;
    const text = withoutComments(await root.text(path)).replace(ONLY_TYPES, '');
    const folder = root.at(posix.dirname(path));
    for (const [, name = ''] of text.matchAll(STARTED)) {
      const file = (await (name.startsWith('..') ? folder : call.folder).file(name)) ?? (await folder.file(name));
      if (file) reach(file);
    }
    // What is in a template or a longer string is some other program's code.
    for (const [, name = ''] of text.replace(/`[^`]*`/g, '').matchAll(IMPORT)) {
      const [, packageName, subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(name) ?? [];
      const target = folder.at(name.replace(/(.)\/$/, '$1'));
      const owner = named.get(packageName);
      if (!name.startsWith('.')) (owner && !mapsNames ? await entriesOf(owner, `.${subpath}`) : []).forEach(reach);
      else if (isListed(listing, target.at('package.json').path)) (await entriesOf(target, '.')).forEach(reach);
      else if (!mapsPaths) reach(target.path);
    }
  }
  return unlisted;
}

/** Where a package's manifest sends an import. If a condition may lead to source, only there. */
async function entriesOf(home: Folder, subpath: string): Promise<string[]> {
  const manifest = await readManifest(home);
  const [exports, main] = [manifest?.exports, manifest?.main];
  const bySubpath = Object.entries(exports ?? {}).filter(([key]) => key.startsWith('.'));
  const [, exported] =
    bySubpath.find(([key]) => key === subpath) ??
    bySubpath.find(([key]) => key.includes('*') && subpath.startsWith(key.split('*')[0] ?? '')) ??
    [];
  const target = bySubpath.length ? exported : subpath === '.' ? (exports ?? main ?? 'index.js') : subpath;
  const paths = stringsIn(target).filter((it) => !/\.d\.[cm]?ts$/.test(it));
  const sources = paths.filter((it) => /(?:^|\/)src\//.test(it) && !/(?:^|\/)(?:dist|build|lib|out)\//.test(it));
  return (sources.length ? sources : paths).map((it) => home.at(it).path);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
