import { posix } from 'node:path';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Candidate, PlacedCandidate } from '../detection';
import type { Folder } from '../folder';
import { tidyPath } from '../shared/paths';
import { buildFolder } from '../shared/scratch';

const SOLUTION = /\.slnx?$/;
const PROJECT = /\.(?:cs|fs|vb)proj$/;
const LISTED = /"([^"]+\.(?:cs|fs|vb)proj)"/g;
const HAS_RUNNER =
  /<IsTestProject>\s*true|(?:Include|Sdk)="(?:Microsoft\.NET\.Test\.Sdk|MSTest(?:\.Sdk\S*|\.TestAdapter)?|xunit(?:\.v3)?|NUnit3TestAdapter|TUnit)"/i;
/** The runner may come from a file that all test projects share. */
const NAMED_AS_TESTS = /(?:Tests?|Specs|Facts)\.\w+$/;
const STARTS_CONTAINERS = /Include="Testcontainers\b/i;
const NOT_THE_PRODUCT = /(?:^|\/)(?:examples?|samples?|demos?|docs?|templates?|fixtures|test-?(?:assets|data))\//i;

/** A solution or a project, by its path in the workspace. */
interface Target {
  path: string;
  tests: string[];
}

/** The solutions in this folder. One whose tests another solution runs too is only offered. */
export async function detect(folder: Folder): Promise<Candidate[]> {
  if (!(await folder.names()).some((name) => SOLUTION.test(name))) return [];
  const { solutions, chosen } = await plan(folder.root);
  const own = solutions.filter(({ path }) => posix.dirname(path) === folder.path);
  const found = own.map(async (solution): Promise<Candidate> => {
    if (!solution.tests.length)
      return { name: 'build', kind: 'build', command: await dotnet('build', solution.path, folder), optional: true };
    const command = await dotnet('test', solution.path, folder);
    return { name: 'test', kind: 'test', command, ...(!chosen.includes(solution) && { optional: true }) };
  });
  if (!own[0]) return [];
  const format = `dotnet format ${quote(folder.pathTo(own[0].path), LOCAL_SHELL)} --verify-no-changes`;
  return [...(await Promise.all(found)), { name: 'format', kind: 'lint', command: format, optional: true }];
}

/** The test projects that no chosen solution holds, wherever they are. */
export async function detectMembers(root: Folder): Promise<PlacedCandidate[]> {
  if (root.path !== '.') return [];
  const { loose, apart } = await plan(root);
  const found = loose.map(async (path): Promise<PlacedCandidate> => {
    const folder = root.at(posix.dirname(path));
    const command = await dotnet('test', path, folder);
    const leftOut = { what: `the tests of ${path}`, reason: 'They start containers.', isTests: false };
    return {
      name: 'test',
      kind: 'test',
      command,
      cwd: folder.path,
      ...(apart.includes(path) && { optional: true, leftOut }),
    };
  });
  return Promise.all(found);
}

/** The checks of the root take in every project. Those further down take in what their solutions list. */
export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  if (parent.path === '.') return true;
  const listed = (await parent.text(...(await parent.names()).filter((name) => SOLUTION.test(name)))).matchAll(LISTED);
  return [...listed].some(([, project = '']) => parent.at(posix.dirname(tidyPath(project))).path === child.path);
}

/** What runs each test project once: the solutions with most tests that share none, and the projects left over. */
async function plan(
  root: Folder,
): Promise<{ solutions: Target[]; chosen: Target[]; loose: string[]; apart: string[] }> {
  const files = (await root.list()).filter((path) => /(?:proj|slnx?)$/.test(path) && !NOT_THE_PRODUCT.test(path));
  const tests: string[] = [];
  for (const path of files.filter((it) => PROJECT.test(it))) if (isTests(path, await root.text(path))) tests.push(path);

  const solutions: Target[] = [];
  for (const path of files.filter((it) => SOLUTION.test(it))) {
    const listed = [...(await root.text(path)).matchAll(LISTED)];
    const projects = listed.map(([, project = '']) => posix.join(posix.dirname(path), tidyPath(project)));
    if (projects.length) solutions.push({ path, tests: tests.filter((test) => projects.includes(test)) });
  }
  solutions.sort((a, b) => b.tests.length - a.tests.length || a.path.length - b.path.length);

  // Tests that need Docker give way to any others.
  const texts = await Promise.all(tests.map((path) => root.text(path)));
  const inDocker = tests.filter((_, index) => STARTS_CONTAINERS.test(texts[index]!));
  const apart = inDocker.length < tests.length ? inDocker : [];
  const chosen: Target[] = [];
  const isRun = (test: string): boolean => chosen.some((solution) => solution.tests.includes(test));
  for (const solution of solutions)
    if (!solution.tests.some((test) => isRun(test) || apart.includes(test))) chosen.push(solution);
  return { solutions, chosen, apart, loose: tests.filter((test) => !isRun(test)) };
}

const isTests = (path: string, text: string): boolean =>
  !/<IsTestProject>\s*false/i.test(text) && (HAS_RUNNER.test(text) || NAMED_AS_TESTS.test(path));

async function dotnet(verb: 'test' | 'build', path: string, folder: Folder): Promise<string> {
  const above = async (name: string): Promise<string> =>
    (await Promise.all(folder.lineage().map((it) => it.text(name)))).join('\n');
  const [pinned, ignored] = await Promise.all([above('global.json'), above('.gitignore')]);
  // SDK 8 brought both the terminal logger, which names no passing test, and a way to build elsewhere.
  const isOld = /"sdk"\s*:\s*\{[^}]*"version"\s*:\s*"[1-7]\./.test(pinned);
  const isPlatform = verb === 'test' && /"runner"\s*:\s*"Microsoft\.Testing\.Platform"/i.test(pinned);
  // Tests often find their data by a path from bin/, so the build moves only where it would be litter.
  const isIgnored = [/(?:\[bb\]|b)in/, /(?:\[oo\]|o)bj/].every(({ source }) =>
    new RegExp(String.raw`^(?:\*\*?/)*${source}(?:/\*{0,2})?\s*$`, 'im').test(ignored),
  );
  const isAlone = (await folder.names()).filter((name) => /\.(?:\w*proj|sln[xf]?)$/.test(name)).length === 1;
  return [
    `dotnet ${verb}`,
    !isAlone && isPlatform && (SOLUTION.test(path) ? '--solution' : '--project'),
    !isAlone && quote(folder.pathTo(path), LOCAL_SHELL),
    !isOld && !isPlatform && '--tl:off',
    verb === 'test' && !isPlatform && '--logger "console;verbosity=normal"',
    !isOld && !isIgnored && `--artifacts-path ${buildFolder('dotnet', folder.path)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
