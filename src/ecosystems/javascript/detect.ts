import type { CheckKind } from '../../events/checks';
import { UserError } from '../../events/errors';
import { splitCommands } from '../../shell/shell';
import type { PlacedCandidate, Survey, Candidate } from '../detection';
import type { Folder } from '../folder';
import {
  workspaceGlobs,
  workspacePackages,
  type PackageManager,
  packageManagerOf,
  readManifest,
  scriptCommand,
  toolCommand,
  withArguments,
  outsideScript,
} from './npm';

/** For each check, the scripts that may serve, best first. */
const SCRIPT_ROLES: { name: string; kind: CheckKind; scripts: string[] }[] = [
  { name: 'test', kind: 'test', scripts: ['test', 'test:ci', 'test:run', 'test:unit', 'tests', 'test:all'] },
  { name: 'lint', kind: 'lint', scripts: ['lint', 'lint:check', 'lint:ci', 'check:lint', 'test:lint', 'eslint'] },
  {
    name: 'types',
    kind: 'typecheck',
    scripts: [
      'typecheck',
      'type-check',
      'check-types',
      'check:types',
      'check:type',
      'types:check',
      'lint:types',
      'test:types',
      'tsc',
    ],
  },
  { name: 'format', kind: 'lint', scripts: ['format:check', 'check:format', 'prettier:check', 'fmt:check'] },
];

/** What makes each monorepo tool go on past a failing package and skip its cache, and Angular end by itself. */
const THOROUGH: [RegExp, string[]][] = [
  [/(^| )turbo /, ['--continue', '--force']],
  [/(^| )nx (run-many|affected|run|test|lint)\b/, ['--skip-nx-cache']],
  [/(^| )lerna run /, ['--no-bail', '--skip-nx-cache']],
  [/^ng test\b(?!.*watch)/, ['--watch=false']],
];
/** npm's placeholder, and a runner that stops at the first failing package. */
const UNUSABLE = /no test specified|^yarn workspaces run |^\s*$/;
/** A check must end by itself. */
const WATCHES = / (--watch(All)?(=true)?|(?<=\bvitest )(watch|dev))(?= |$)/g;
const DRIVERS = /["'](?:puppeteer|selenium-webdriver)["']/;
/** These runners look for tests in every folder. */
const FINDS_ALL = /"(?:vitest|jest)\b/;
const MOST_TESTS_READ = 20;

export async function detect(folder: Folder, survey: Survey): Promise<Candidate[]> {
  const manifest = await readManifest(folder);
  if (!manifest && folder.path !== '.') return [];
  if (!manifest)
    throw new UserError('package.json is not valid JSON, so its scripts cannot be read. Correct it and run again.');
  const found: Candidate[] = [];
  for (const { name, kind, scripts } of SCRIPT_ROLES) {
    const command = await bestScript(scripts, folder, survey);
    // A part of `lint` that is not yet passed is often left out of it.
    const isGuess = name === 'format' || /\blint:types$/.test(command ?? '');
    if (command) found.push({ name, kind, command, ...(isGuess && { isGuess }) });
  }
  if (found[0]?.kind === 'test' && folder.path !== '.' && (await drivesBrowser(folder))) {
    const leftOut = { what: `the tests in ${folder.path}`, reason: 'They need a browser.', isTests: false };
    found[0] = { ...found[0], optional: true, leftOut };
  }
  if (!found.some(({ kind }) => kind === 'typecheck') && (await folder.find('tsconfig.json')))
    found.push({
      name: 'types',
      kind: 'typecheck',
      command: toolCommand(await packageManagerOf(folder), 'tsc --noEmit'),
      optional: true,
    });
  return [...found, ...(await withoutScripts(folder, found))];
}

const someTests = async (folder: Folder): Promise<string[]> =>
  (await folder.ownFiles()).filter((file) => /[._](?:test|spec)\.[cm]?[jt]sx?$/.test(file)).slice(0, MOST_TESTS_READ);

/** Most of its tests do, whatever their runner. */
async function drivesBrowser(folder: Folder): Promise<boolean> {
  if (!DRIVERS.test(await folder.text('package.json'))) return false;
  const texts = await Promise.all((await someTests(folder)).map((file) => folder.text(file)));
  return texts.filter((text) => DRIVERS.test(text)).length > texts.length / 2;
}

/** Bun's runner and Biome are often used with no script. */
async function withoutScripts(folder: Folder, found: readonly Candidate[]): Promise<Candidate[]> {
  const lacks = (kind: CheckKind): boolean => !found.some((check) => check.kind === kind);
  const manager = await packageManagerOf(folder);
  const more: Candidate[] = [];
  if (lacks('test') && manager === 'bun' && !(await workspaceGlobs(folder)).length) {
    if (/["']bun:test["']/.test(await folder.text(...(await someTests(folder)))))
      more.push({ name: 'test', kind: 'test', command: 'bun test' });
  }
  if (lacks('lint') && (await folder.find('biome.json', 'biome.jsonc')))
    more.push({ name: 'lint', kind: 'lint', command: toolCommand(manager, 'biome check'), optional: true });
  return more;
}

/** For each role that the root of a workspace leaves open, its packages' scripts. */
export async function detectMembers(
  root: Folder,
  atRoot: readonly Candidate[],
  survey: Survey,
): Promise<PlacedCandidate[]> {
  const isTaken = (name: string): boolean => atRoot.some((check) => check.name === name && !check.optional);
  if (!(await workspaceGlobs(root)).length) return [];
  const packages = await workspacePackages(root);
  const scriptsOf = await Promise.all(packages.map(async (folder) => (await readManifest(folder))?.scripts));

  const found: PlacedCandidate[] = [];
  for (const { name, kind, scripts } of SCRIPT_ROLES.filter(({ name }) => !isTaken(name))) {
    const used = scripts.filter((script) => scriptsOf.some((own) => own?.has(script)));
    if (!used[0]) continue;
    const command = await overAllPackages(root, used[0], packages.length);
    // One command would miss the packages that call their script something else.
    const reachesAll = scriptsOf.every((own) => own?.has(used[0] ?? '') || !used.some((script) => own?.has(script)));
    if (command && reachesAll && !(await survey.rewrites(command, root))) found.push({ name, kind, command, cwd: '.' });
    else {
      const each = await Promise.all(packages.map((folder) => checksOf(folder, survey)));
      found.push(...each.flat().filter((check) => check.name === name && (!check.optional || check.leftOut)));
    }
  }
  return found;
}

async function checksOf(folder: Folder, survey: Survey): Promise<PlacedCandidate[]> {
  const found = await Promise.all((await detect(folder, survey)).map((check) => survey.readOnly(check, folder)));
  return found.map((check) => ({ ...check, cwd: folder.path, isMember: true }));
}

/** A workspace's own scripts are taken to reach its packages. */
export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  const own = await readManifest(child);
  const isReached =
    /^tests?(?:\/|$)/.test(parent.pathTo(child.path)) || FINDS_ALL.test(await parent.text('package.json'));
  // Such a manifest only names an entry point.
  if (isReached && own && !own.scripts.size && !own.devDependencies) return true;
  if (!(await workspaceGlobs(parent)).length) return false;
  return (await workspacePackages(parent)).some(({ path }) => `${child.path}/`.startsWith(`${path}/`));
}

/** The command for the first of these scripts that is a check as it stands, or else that can be made into one. */
export async function bestScript(
  names: readonly string[],
  folder: Folder,
  survey: Survey,
): Promise<string | undefined> {
  const scripts = (await readManifest(folder))?.scripts;
  const usable = names
    .map((script) => ({ script, text: scripts?.get(script) ?? '' }))
    .filter(({ text }) => !UNUSABLE.test(text) && (!text.match(WATCHES) || splitCommands(text)));
  if (!usable[0]) return undefined;
  const manager = await packageManagerOf(folder);
  for (const { script, text } of usable.length > 1 ? usable : []) {
    if (text.match(WATCHES)) continue;
    const command = asCheck(manager, script, text);
    // `lint:check` is `lint` without its fixing, but `test:unit` is only a part of `test`.
    const isUnfit =
      script === 'test'
        ? (await survey.readOnly({ name: script, kind: 'test', command }, folder)).optional
        : await survey.rewrites(command, folder);
    if (!isUnfit) return command;
  }
  const best = usable.find(({ text }) => splitCommands(text)) ?? usable[0];
  return asCheck(manager, best.script, best.text);
}

/** The script as it is, unless it would watch, stop at a failing package or replay a cached result. */
function asCheck(manager: PackageManager, script: string, text: string): string {
  const command = scriptCommand(manager, script);
  const parts = splitCommands(text)?.map((words) => words.join(' ')) ?? [];
  const better = parts.map((original) => {
    const part = original.replace(WATCHES, '');
    if (/^pnpm .*(?<= )(-r|--recursive|--filter|-F)\b/.test(part))
      return part.includes('--no-bail') ? part : part.replace('pnpm', 'pnpm --no-bail');
    const missing = THOROUGH.find(([tool]) => tool.test(part))?.[1].filter((flag) => !part.includes(flag)) ?? [];
    return missing.length ? part.replace(/ -- |$/, ` ${missing.join(' ')}$&`) : part;
  });
  const [before, after] = [parts.join(' && '), better.join(' && ')];
  if (after === before) return command;
  if (after.startsWith(`${before} `)) return withArguments(command, after.slice(before.length + 1));
  return better.map((part) => outsideScript(part, (line) => toolCommand(manager, line))).join(' && ');
}

/** One command over all of a workspace's packages, for a root that has no script of its own for it. */
async function overAllPackages(root: Folder, script: string, packages: number): Promise<string | undefined> {
  const manager = await packageManagerOf(root);
  // These two know what must be built first.
  if ((await root.text('turbo.json', 'turbo.jsonc')).includes(`"${script}"`))
    return toolCommand(manager, `turbo run ${script} --continue --force`);
  if (await root.find('nx.json')) return toolCommand(manager, `nx run-many -t ${script} --skip-nx-cache`);
  // A few packages are better off with a check each, which can be focused.
  if (packages <= 8) return undefined;
  if (manager === 'pnpm') return `pnpm --no-bail -r run ${script}`;
  return manager === 'npm' ? `npm run ${script} --workspaces --if-present` : undefined;
}

/** No manifest or lock file on the way up has the name of its package. */
export async function lacks(program: string, folder: Folder): Promise<boolean> {
  if (/^(?:node|bun)$/.test(program)) return false;
  if (!(await Promise.all(folder.lineage().map((place) => place.find('package.json')))).some(Boolean)) return true;
  if (!(await readManifest(folder.root))?.devDependencies) return false;
  const names = ['package.json', 'package-lock.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock'];
  for (const place of folder.lineage()) {
    if (await place.find(`node_modules/.bin/${program}`)) return false;
    if ((await place.text(...names)).includes(program === 'tsc' ? 'typescript' : program)) return false;
  }
  return true;
}
