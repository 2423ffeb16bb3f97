// Sees to it that a build which the tests need is among the checks that run before them.
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { javascript } from '../../ecosystems/javascript';
import { bestScript } from '../../ecosystems/javascript/detect';
import { readManifest, workspaceGlobs, workspacePackages } from '../../ecosystems/javascript/npm';
import type { Detected } from '../detect/detected';
import { surveyWith, readOnly } from '../detect/read-only';
import type { Check } from '../project';
import { BUILD_SCRIPTS } from './conventions';
import { builds, mayBuild, unbuiltOutput } from './unbuilt';

/** The build scripts whose output these tests use, each after those that it depends on. */
export async function detectBuilds(
  tests: readonly Pick<Check, 'command' | 'cwd'>[],
  root: Folder,
  hints: Hints,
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

async function inDependencyOrder(packages: Folder[]): Promise<Folder[]> {
  const manifests = await Promise.all(packages.map(readManifest));
  const [seen, ordered] = [new Set<number>(), [] as Folder[]];
  function visit(index: number): void {
    if (seen.has(index)) return;
    seen.add(index);
    const needs = { ...(manifests[index]?.dependencies as object), ...(manifests[index]?.devDependencies as object) };
    manifests.forEach((other, at) => Object.hasOwn(needs, String(other?.name)) && visit(at));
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
