// What a check's tests load that is not in the listing. Where that is in doubt, they are taken not to.
import { posix } from 'node:path';
import { valuesOf } from '../../shell/words';
import type { Folder } from '../folder';
import type { TestRun } from '../packages';
import { isListed } from '../shared/ignored';
import { tidyPath } from '../shared/paths';
import { type RunnerConfig, settingIn, withoutComments } from '../shared/settings-text';
import { readManifest, workspaceGlobs, workspacePackages } from './npm';
import { SCRIPT_ENDINGS } from './programs';

const SCRIPT = /(?<!\.d|\.test-d)\.[cm]?[jt]sx?$/;
const TEST = /(?:^|\/)(?:tests?|specs?|__tests__)[/.-]|[._-](?:test|spec)\.\w+$/;
/** A runner that is told nothing is seldom meant to run these. */
const SET_APART = /(?:^|[/.])(?:e2e|smoke|examples?|(?:__)?fixtures?(?:__)?|bench\w*|browser|types)[/.]/;
const IMPORT = /(?:\bfrom|^ *import|\b(?:import|require)\s*\()\s*["']([^"'\n]+)["']/gm;
const ONLY_TYPES = /^[ \t]*(?:import|export)\s+type\s[^;'"]{0,2000}["'][^"']*["']/gm;
/** A built program that a test starts, or finds from its own place. */
const STARTED =
  /(?:\b(?:spawn|exec|fork)\w*\([^\n)]{0,200}?["'` ]|(?:__dirname|import\.meta\.dirname), *["'`]|\bnew URL\(["'`])([\w./-]{0,200}\/[\w.-]+\.[cm]?js)["'` ]/g;
const MAPS_OUTPUT = /moduleNameMapper[^]*\b(?:dist|build|lib)\b|alias[^]*\bdist\b/;
const MAPS_NAMES = /\b(?:moduleNameMapper|alias|paths)["']?\s*:|tsconfigPaths/;
const MOST_TESTS_A_CALL = 300;
const MOST_FILES = 1000;

export async function unlistedImports(runs: readonly TestRun[]): Promise<Iterable<string>> {
  const root = runs[0]?.call.folder.root;
  if (!root) return [];
  const members = (await workspaceGlobs(root)).length ? await workspacePackages(root) : [];
  const packages = new Map(await Promise.all(members.map(async (it) => [(await readManifest(it))?.name, it] as const)));
  const imports = new Imports(await root.list(), packages);
  for (const run of runs) await imports.follow(run);
  return imports.unlisted;
}

/** Follows what tests name or import, also through the files that they import. */
class Imports {
  /** Where that leads to no file of the listing. */
  readonly unlisted = new Set<string>();
  private readonly read = new Set<string>();
  private readonly toRead: string[] = [];

  constructor(
    private readonly listing: readonly string[],
    private readonly packages: Map<unknown, Folder>,
  ) {}

  async follow(run: TestRun): Promise<void> {
    if (this.read.size >= MOST_FILES) return;
    const { call } = run;
    const { folder } = call;
    const configs = await run.configs();
    const home = folder.lineage().find((it) => isListed(this.listing, it.at('package.json').path)) ?? folder.root;
    this.packages.set((await readManifest(home))?.name, home);
    const settings = [...configs.map(({ text }) => text), withoutComments(await folder.text('tsconfig.json'))];
    const mapped = {
      names: settings.some((text) => MAPS_NAMES.test(text)),
      paths: configs.some(({ text }) => MAPS_OUTPUT.test(text)),
    };

    const operands = run.operands?.filter((word) => !/^(?:run|watch)$/.test(word)) ?? [];
    const preloaded = valuesOf(call.ownArgs, /^(?:-r|--require|--import)$/);
    for (const word of [...operands, ...preloaded]) if (word.includes('/')) this.reach(folder.at(word).path);
    if (call.script) this.reach(call.script);
    if (run.operands) this.toRead.push(...(await testFiles(run, operands, configs)));

    for (let path; (path = this.toRead.shift()) && this.read.size < MOST_FILES;) {
      if (this.read.has(path)) continue;
      this.read.add(path);
      await this.readFile(path, folder, mapped);
    }
  }

  private async readFile(path: string, cwd: Folder, mapped: { names: boolean; paths: boolean }): Promise<void> {
    const text = withoutComments(await cwd.root.text(path)).replace(ONLY_TYPES, '');
    const folder = cwd.root.at(posix.dirname(path));
    for (const [, name = ''] of text.matchAll(STARTED)) {
      const file = (await folder.file(name)) ?? (await cwd.file(name));
      if (file) this.reach(file);
    }
    // What is in a template is some other program's code.
    for (const [, name = ''] of text.replace(/`[^`]*`/g, '').matchAll(IMPORT)) {
      const [, packageName, subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(name) ?? [];
      const owner = !mapped.names && this.packages.get(packageName);
      const target = name.startsWith('.') && folder.at(tidyPath(name));
      if (owner) this.reach(...(await entriesOf(owner, `.${subpath}`)));
      else if (target && isListed(this.listing, target.at('package.json').path))
        this.reach(...(await entriesOf(target, '.')));
      else if (target && !mapped.paths) this.reach(target.path);
    }
  }

  private reach(...paths: string[]): void {
    for (const path of paths) {
      const stems = [path, path.replace(/\.[cm]?js$/, '')];
      const spellings = [path, ...stems.flatMap((stem) => SCRIPT_ENDINGS.map((it) => posix.normalize(stem + it)))];
      const file = spellings.find((it) => isListed(this.listing, it));
      if (!file) this.unlisted.add(/\.\w+$/.test(path) ? path : posix.join(path, 'index.js'));
      // Source seldom imports what is built from it, and there may be a great deal of it.
      else if (SCRIPT.test(file) && (TEST.test(file) || !/(?:^|\/)src\//.test(file))) this.toRead.push(file);
    }
  }
}

/** Those that the command names, or else the runner's config, or else those that runners find unasked. */
async function testFiles(run: TestRun, operands: string[], configs: RunnerConfig[]): Promise<string[]> {
  const { folder } = run.call;
  // Coverage has an `include` too, which names source.
  const configured = configs
    .flatMap((it) => settingIn(it, 'spec|testMatch|roots|include'))
    .filter((it) => /test|spec/.test(it));
  const globs = (operands.length ? operands : configured).map((it) => folder.at(it.replace('<rootDir>', '.')).path);
  const isChosen = globs.length ? run.matcher(globs) : undefined;
  return (await folder.list())
    .filter((file) => SCRIPT.test(file) && (operands.length || TEST.test(file)))
    .filter((file) => isChosen?.(folder.at(file).path) ?? !SET_APART.test(file))
    .slice(0, MOST_TESTS_A_CALL)
    .map((file) => folder.at(file).path);
}

/** Where a package's manifest sends an import. If a condition may lead to source, only there. */
async function entriesOf(home: Folder, subpath: string): Promise<string[]> {
  const manifest = await readManifest(home);
  const [exports, main] = [manifest?.exports, manifest?.main];
  const bySubpath = Object.entries<unknown>({ ...(exports as object) }).filter(([key]) => key.startsWith('.'));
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
