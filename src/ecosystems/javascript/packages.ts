// Which packages are built before their tests, and where they put what they build.
import type { PlacedCandidate, Survey } from '../detection';
import type { Folder } from '../folder';
import type { BuildNeed, Packages } from '../packages';
import { BUILD_SCRIPTS } from '../shared/build-scripts';
import { bestScript } from './detect';
import { type Manifest, packageManagerOf, readManifest, scriptCommand, workspaceGlobs, workspacePackages } from './npm';
import { unlistedImports } from './test-imports';

const STARTS_TESTS = /\b(?:npm|pnpm|yarn) (?:run )?test\b/;
const MOST_ENTRIES = 4;

export const packages: Packages = {
  manifest: 'package.json',
  scriptsIn: async (folder) => (await readManifest(folder))?.scripts,
  scriptCommand: async (name, folder) => scriptCommand(await packageManagerOf(folder), name),
  outputFolders,
  unlistedImports,
  buildChecks,
};

async function outputFolders(home: Folder): Promise<string[]> {
  const manifest = await readManifest(home);
  const scripts = BUILD_SCRIPTS.map((name) => manifest?.scripts.get(name) ?? '').join('\n');
  return [
    ...`${scripts}\n${await home.text('tsconfig.json', 'tsconfig.build.json')}`.matchAll(
      /(?:out-?[dD]ir"?:?|--outfile| -[do])[ =]*"?(?:\.\/)?([\w.-]+)/g,
    ),
    ...JSON.stringify([manifest?.main, manifest?.module, manifest?.exports, manifest?.bin]).matchAll(
      /"(?:\.\/)?([\w-][\w.-]*)\//g,
    ),
  ].map(([, name = '']) => name);
}

async function buildChecks(root: Folder, need: BuildNeed, survey: Survey): Promise<PlacedCandidate[]> {
  const isWorkspace = (await workspaceGlobs(root)).length > 0;
  // Most projects are spared the reading of their tests.
  const places = [root, ...need.folders, ...(isWorkspace ? await workspacePackages(root) : [])];
  const manifests = await Promise.all(places.map(readManifest));
  if (!manifests.some((manifest) => BUILD_SCRIPTS.some((name) => manifest?.scripts.has(name)))) return [];

  const homes = new Map((await need.usedByTests()).map((home) => [home.path, home]));
  if (need.isBuiltInCi && isWorkspace && (await onlyBuilds(root, survey)))
    for (const home of await usedAsBuilt(root, need)) homes.set(home.path, home);
  const isByRoot = isWorkspace && homes.size > 0 && (await bestScript(BUILD_SCRIPTS, root, survey));
  const found: PlacedCandidate[] = [];
  for (const home of isByRoot ? [root] : await inDependencyOrder([...homes.values()])) {
    const scripts = (await readManifest(home))?.scripts;
    const onlyBuilding = BUILD_SCRIPTS.filter((name) => !STARTS_TESTS.test(scripts?.get(name) ?? ''));
    const command = (await bestScript(onlyBuilding, home, survey)) ?? (await bestScript(BUILD_SCRIPTS, home, survey));
    if (command) found.push({ name: 'build', kind: 'build', command, cwd: home.path });
  }
  return found;
}

/** A build that first updates or generates something may write among the sources. */
async function onlyBuilds(root: Folder, survey: Survey): Promise<boolean> {
  const calls = await survey.callsOf((await bestScript(BUILD_SCRIPTS, root, survey)) ?? '', root);
  return !calls.some(({ via }) => via.some((name) => /^(?:update|sync|gen(?:erate)?|codegen)\b/.test(name)));
}

/** The workspace's packages that another depends on, and whose entry is ignored build output. */
async function usedAsBuilt(root: Folder, need: BuildNeed): Promise<Folder[]> {
  const packages = await workspacePackages(root);
  const manifests = await Promise.all([...packages, root].map(readManifest));
  // An alias leads to a package's sources.
  const aliases = await root.text('tsconfig.json', 'tsconfig.base.json');
  const each = packages.map(async (home, index) => {
    const own = manifests[index];
    if (!own || aliases.includes(`"${String(own.name)}"`) || !manifests.some((other) => dependsOn(other, own.name)))
      return [];
    const entries =
      JSON.stringify([own.types, own.exports ?? own.main]).match(/(?<=")[^"*]+\.[cm]?[jt]sx?(?=")/g) ?? [];
    const outputs = await Promise.all(entries.slice(0, MOST_ENTRIES).map((it) => need.isOutput(home.at(it).path)));
    return outputs.length && outputs.every(Boolean) ? home : [];
  });
  return (await Promise.all(each)).flat();
}

function dependsOn(manifest: Manifest | undefined, name: unknown): boolean {
  return Object.hasOwn(
    { ...(manifest?.dependencies as object), ...(manifest?.devDependencies as object) },
    String(name),
  );
}

async function inDependencyOrder(packages: Folder[]): Promise<Folder[]> {
  const manifests = await Promise.all(packages.map(readManifest));
  const [seen, ordered] = [new Set<number>(), [] as Folder[]];
  function visit(index: number): void {
    if (seen.has(index)) return;
    seen.add(index);
    manifests.forEach((other, at) => dependsOn(manifests[index], other?.name) && visit(at));
    ordered.push(...packages.slice(index, index + 1));
  }
  packages.forEach((_, index) => visit(index));
  return ordered;
}
