// Sees to it that a build which the tests need is among the checks that run before them.
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS } from '../../ecosystems/index';
import type { BuildNeed } from '../../ecosystems/packages';
import { callsOf } from '../commands/calls';
import type { Detected } from '../detect/detected';
import { surveyWith, readOnly } from '../detect/read-only';
import type { Check } from '../project';
import { buildOutputAt, homeOf } from './output';
import { builds, lackedBy, mayBuild, unbuiltOutput } from './unbuilt';

/** The build scripts whose output these tests use, each after those that it depends on. */
export async function detectBuilds(
  tests: readonly Pick<Check, 'command' | 'cwd'>[],
  root: Folder,
  hints: Hints,
  isBuiltInCi = false,
): Promise<Detected[]> {
  const calls = await Promise.all(tests.map(({ command, cwd }) => callsOf(command, root.at(cwd))));
  const lacking = await Promise.all((await lackedBy(calls.flat())).map((path) => homeOf(path, root)));
  const need: BuildNeed = {
    folders: [...tests.map(({ cwd }) => root.at(cwd)), ...lacking],
    async usedByTests() {
      const homes: Folder[] = [];
      for (const test of tests) homes.push(...(await unbuiltOutput(test, root)).map(({ home }) => home));
      return homes;
    },
    isOutput: async (path) => !!(await buildOutputAt(path, root)),
    isBuiltInCi,
  };
  const found: Detected[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const { packages } = ecosystem;
    if (!packages) continue;
    for (const check of await packages.buildChecks(root, need, surveyWith(hints))) {
      const home = root.at(check.cwd);
      found.push(
        await readOnly<Detected>({ ...check, ecosystem, origin: home.at(packages.manifest).path }, home, hints),
      );
    }
  }
  return found;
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
