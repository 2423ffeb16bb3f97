import { posix } from 'node:path';
import { listOf } from '../../events/wording';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Candidate, Hints, PlacedCandidate } from '../detection';
import type { Folder } from '../folder';
import { isNamedByIgnoreFile } from '../shared/ignored';
import { buildFolder } from '../shared/scratch';
import { canRun } from './frameworks';
import { SOLUTION, type Target, plan, projectsOf } from './plan';
import { NAMES_ON_PLATFORM, sdkAt } from './sdk';

/** The solutions in this folder. One whose tests another solution runs too is only offered. */
export async function detect(folder: Folder, hints: Hints): Promise<Candidate[]> {
  if (!(await folder.names()).some((name) => SOLUTION.test(name))) return [];
  const { solutions, chosen } = await plan(folder.root, hints);
  const own = solutions.filter(({ path }) => posix.dirname(path) === folder.path);
  const found = own.map(async (solution): Promise<Candidate[]> => {
    if (solution.tests.length && chosen.includes(solution)) return testsOf(solution, folder);
    const kind = solution.tests.length ? 'test' : 'build';
    return [{ name: kind, kind, command: await dotnet(kind, solution, folder), optional: true }];
  });
  if (!own[0]) return [];
  const format = `dotnet format ${quote(folder.pathTo(own[0].path), LOCAL_SHELL)} --verify-no-changes`;
  return [...(await Promise.all(found)).flat(), { name: 'format', kind: 'lint', command: format, optional: true }];
}

/** The test projects that no chosen solution holds, wherever they are. */
export async function detectMembers(root: Folder, _: unknown, hints: Hints): Promise<PlacedCandidate[]> {
  if (root.path !== '.') return [];
  const { solutions, chosen, loose, apart } = await plan(root, hints);
  // Beside a solution with tests, a project that none lists is seldom kept working.
  const isDropped = ({ path }: Target): boolean =>
    chosen.some(({ tests }) => tests.length) && !solutions.some(({ tests }) => tests.includes(path));
  const runsSome = [...chosen, ...loose].some(
    ({ path, tests, here, elsewhere }) => tests.length && (here.length || !elsewhere.length) && !apart.includes(path),
  );
  const found = loose.map(async (project): Promise<PlacedCandidate[]> => {
    const folder = root.at(posix.dirname(project.path));
    const checks = apart.includes(project.path)
      ? [await leftOut(project, folder, '', 'They need containers, a database, a browser or a native build.')]
      : await testsOf(project, folder);
    return checks.map((check) => ({
      ...check,
      cwd: folder.path,
      ...(isDropped(project) && { isGuess: true }),
      ...(check.leftOut && { leftOut: { ...check.leftOut, isTests: !runsSome } }),
    }));
  });
  return (await Promise.all(found)).flat();
}

/** The checks of the root take in every project. Those further down take in what their solutions list. */
export const holds = async (parent: Folder, child: Folder): Promise<boolean> =>
  parent.path === '.' || lists(parent, child);

export async function lists(parent: Folder, child: Folder): Promise<boolean> {
  const solutions = (await parent.names()).filter((name) => SOLUTION.test(name));
  const listed = await Promise.all(solutions.map((name) => projectsOf(parent.at(name).path, parent.root)));
  return listed.flat().some((project) => posix.dirname(project) === child.path);
}

/** `dotnet test` takes one framework or all, and fails on one that cannot run here. */
async function testsOf(target: Target, folder: Folder): Promise<Candidate[]> {
  const { here, elsewhere } = target;
  if (!elsewhere.length) return [{ name: 'test', kind: 'test', command: await dotnet('test', target, folder) }];
  const needs = [...new Set(elsewhere.map(needOf))].sort().join(', or ');
  const rest = await leftOut(target, folder, ` on ${listOf(elsewhere)}`, `They need ${needs}.`);
  const each = await Promise.all(here.map((framework) => dotnet('test', target, folder, framework)));
  return each.length ? [{ name: 'test', kind: 'test', command: each.join(' && ') }, rest] : [rest];
}

function needOf(framework: string): string {
  if (canRun(framework, process.platform)) return 'a runtime that is not seen here';
  return /^net\d{2,3}$/.test(framework) ? 'Windows or Mono' : 'another operating system';
}

async function leftOut(target: Target, folder: Folder, which: string, reason: string): Promise<Candidate> {
  return {
    name: 'test',
    kind: 'test',
    command: await dotnet('test', target, folder),
    optional: true,
    leftOut: { what: `the tests of ${target.path}${which}`, reason, isTests: false },
  };
}

async function dotnet(verb: 'test' | 'build', target: Target, folder: Folder, framework?: string): Promise<string> {
  const { path, tests, isForWindows, formats } = target;
  const sdk = await sdkAt(folder);
  const isPlatform = verb === 'test' && sdk.isPlatform;
  // Tests often find their data by a path from bin/, so the build moves only where it would be litter.
  const outputs = ['bin/Debug', 'obj'].map((name) => posix.join(posix.dirname(tests[0] ?? path), name, 'file'));
  const isIgnored = (await Promise.all(outputs.map((it) => isNamedByIgnoreFile(it, folder.root)))).every(Boolean);
  const isAlone = (await folder.names()).filter((name) => /\.(?:\w*proj|sln[xf]?)$/.test(name)).length === 1;
  return [
    `dotnet ${verb}`,
    !isAlone && isPlatform && (SOLUTION.test(path) ? '--solution' : '--project'),
    !isAlone && quote(folder.pathTo(path), LOCAL_SHELL),
    framework && `--framework ${quote(framework, LOCAL_SHELL)}`,
    verb === 'test' && (isPlatform ? NAMES_ON_PLATFORM.join(' ') : '--logger "console;verbosity=normal"'),
    formats && '-p:CSharpier_Check=true',
    isForWindows && '-p:EnableWindowsTargeting=true',
    !sdk.isOld && !isIgnored && `--artifacts-path ${buildFolder('dotnet', folder.path)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
