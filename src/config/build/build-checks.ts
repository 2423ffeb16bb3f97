// Sees to it that a build which the tests need is among the checks that run before them.
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { javascript } from '../../ecosystems/javascript';
import { bestScript } from '../../ecosystems/javascript/detect';
import { readManifest, workspaceGlobs, workspacePackages } from '../../ecosystems/javascript/npm';
import { callsOf } from '../commands/calls';
import type { Detected } from '../detect/detected';
import { surveyWith, readOnly } from '../detect/read-only';
import type { Check } from '../project';
import { BUILD_SCRIPTS } from './conventions';
import { buildOutputAt } from './output';
import { builds, mayBuild, unbuiltOutput } from './unbuilt';

const MOST_ENTRIES = 4;

/**
 * The build scripts whose output these tests use, each after those that it depends on. With `isBuiltInCi`, CI
 * builds before a check, which in a workspace may reach one package only through what another has built.
 */
export async function detectBuilds(
  tests: readonly Pick<Check, 'command' | 'cwd'>[],
  root: Folder,
  hints: Hints,
  isBuiltInCi = false,
): Promise<Detected[]> {
  const isWorkspace = (await workspaceGlobs(root)).length > 0;
  // Most projects are spared the reading of their tests.
  const places = [root, ...tests.map(({ cwd }) => root.at(cwd)), ...(isWorkspace ? await workspacePackages(root) : [])];
  const manifests = await Promise.all(places.map(readManifest));
  if (!manifests.some((manifest) => BUILD_SCRIPTS.some((name) => manifest?.scripts.has(name)))) return [];

  const homes = new Map<string, Folder>();
  for (const test of tests) {
    for (const { home } of await unbuiltOutput(test, root)) homes.set(home.path, home);
  }
  if (isBuiltInCi && isWorkspace && (await onlyBuilds(root, hints)))
    for (const home of await usedAsBuilt(root)) homes.set(home.path, home);
  const isByRoot = isWorkspace && homes.size > 0 && (await bestScript(BUILD_SCRIPTS, root, surveyWith(hints)));
  const found: Detected[] = [];
  for (const home of isByRoot ? [root] : await inDependencyOrder([...homes.values()])) {
    const command = await bestScript(BUILD_SCRIPTS, home, surveyWith(hints));
    if (command)
      found.push(
        await readOnly<Detected>(
          {
            name: 'build',
            kind: 'build',
            command,
            cwd: home.path,
            ecosystem: javascript,
            origin: home.at('package.json').path,
          },
          home,
          hints,
        ),
      );
  }
  return found;
}

/** A build that first updates or generates something may write among the sources. */
async function onlyBuilds(root: Folder, hints: Hints): Promise<boolean> {
  const calls = await callsOf((await bestScript(BUILD_SCRIPTS, root, surveyWith(hints))) ?? '', root);
  return !calls.some(({ via }) => via.some((name) => /^(?:update|sync|gen(?:erate)?|codegen)\b/.test(name)));
}

/** The workspace's packages that another depends on, and whose entry is ignored build output. */
async function usedAsBuilt(root: Folder): Promise<Folder[]> {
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
    const outputs = await Promise.all(
      entries.slice(0, MOST_ENTRIES).map((it) => buildOutputAt(home.at(it).path, root)),
    );
    return outputs.length && outputs.every(Boolean) ? home : [];
  });
  return (await Promise.all(each)).flat();
}

function dependsOn(manifest: Awaited<ReturnType<typeof readManifest>>, name: unknown): boolean {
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

/** A final build would come after the tests that use its output, so it is final no more. */
export async function withBuildsInTime(checks: Check[], root: Folder): Promise<Check[]> {
  const late = checks.filter(({ kind, final, heldOut }) => kind === 'build' && final && !heldOut.length);
  if (!late.length) return checks;
  const needed = new Set<Check>();
  for (const test of checks.filter(({ kind }) => kind === 'test')) {
    for (const output of await unbuiltOutput(test, root)) {
      const possible = checks.filter(({ kind, cwd }) => kind === 'build' && mayBuild(cwd, output));
      const verdicts = await Promise.all(possible.map((check) => builds(check, output)));
      const likely = verdicts.includes(true) ? possible.filter((_, index) => verdicts[index]) : possible;
      if (likely.every(({ final }) => final)) likely.forEach((check) => needed.add(check));
    }
  }
  return checks.map((check) => (late.includes(check) && needed.has(check) ? { ...check, final: false } : check));
}
