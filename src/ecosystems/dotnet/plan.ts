// Which solutions and projects to start, so that each test project runs once.
import { posix } from 'node:path';
import type { Hints } from '../detection';
import type { Files } from '../files';
import type { Folder } from '../folder';
import { tidyPath } from '../shared/paths';
import { canRun, frameworksOf, needsWorkload } from './frameworks';
import { installedRuntimes, withoutRuntime } from './runtimes';

export const SOLUTION = /\.slnx?$/;
const PROJECT = /\.(?:cs|fs|vb)proj$/;
const HAS_RUNNER =
  /<IsTestProject>\s*true|(?:Include|Sdk)="(?:Microsoft\.NET\.Test\.Sdk|MSTest\.Engine|MSTest(?:\.Sdk\S*|\.TestAdapter)?|xunit(?:\.v3(?:\.mtp-\w+)?)?|NUnit3TestAdapter|TUnit)"/i;
/** The runner may come from a file that all test projects share. */
const NAMED_AS_TESTS = /(?:Tests?|Specs|Facts)\.\w+$/;
const SHARED_FILES = ['Directory.Build.props', 'Directory.Build.targets'];
const ONLY_DECLARES = /(?:Usings|AssemblyInfo)\.\w+$/;
const IS_PROGRAM = /<OutputType>\s*Exe/i;
/** These are started by hand, or run until they are stopped. */
const SET_APART = /(?:Manual|Fuzz)[^/]*$/;
const NEEDS_SET_UP = /Include="(?:Testcontainers|Microsoft\.Playwright|Selenium\.WebDriver)\b|<PublishAot>\s*true/i;
const FORMATS = /Include="CSharpier\.MsBuild"/i;
const USES_WINDOWS = /<Use(?:WPF|WindowsForms)\b[^>]*>\s*true|-windows10/i;
const NOT_THE_PRODUCT =
  /(?:^|\/)(?:(?:_?examples?|samples?)(?:-\w+)?|demos?|docs?|templates?|fixtures|test-?(?:assets|data))\//i;

/** A solution or a project, by its path in the workspace. */
export interface Target {
  path: string;
  /** The test projects that it runs. */
  tests: string[];
  /** Its tests' frameworks, by whether they can run on this machine. */
  here: string[];
  elsewhere: string[];
  /** It takes in a project for Windows, which other systems refuse to restore unless told to. */
  isForWindows: boolean;
  /** A debug build of it would format the sources. */
  formats: boolean;
}

interface Plan {
  solutions: Target[];
  chosen: Target[];
  /** The test projects that no chosen solution holds. */
  loose: Target[];
  /** Those of them that need a set-up of their own. */
  apart: string[];
}

/** The projects that a solution lists, by their paths in the workspace. */
export async function projectsOf(solution: string, root: Folder): Promise<string[]> {
  const listed = (await root.text(solution)).matchAll(/"([^"]+\.(?:cs|fs|vb|vcx)proj)"/g);
  return [...listed].map(([, project = '']) => posix.join(posix.dirname(solution), tidyPath(project)));
}

/** A folder's files are those of one moment, and the folder of each solution asks for the whole plan. */
const plans = new WeakMap<Files, Promise<Plan>>();

export function plan(root: Folder, { env = process.env }: Hints): Promise<Plan> {
  return plans.get(root.workspace) ?? plans.set(root.workspace, makePlan(root, env)).get(root.workspace)!;
}

/** The solutions with most tests that share none, and the projects left over. */
async function makePlan(root: Folder, env: NodeJS.ProcessEnv): Promise<Plan> {
  const { platform } = process;
  const all = (await root.list()).filter((path) => PROJECT.test(path) || SOLUTION.test(path));
  const frameworks = new Map<string, string[]>();
  const tests: string[] = [];
  const onDesktop: string[] = [];
  let formats = FORMATS.test(
    await root.text(...(await root.list()).filter((path) => /\.(?:props|targets)$/.test(path))),
  );
  for (const path of all.filter((it) => PROJECT.test(it))) {
    const [text, own] = await Promise.all([root.text(path), frameworksOf(path, root, platform)]);
    frameworks.set(path, own);
    formats ||= FORMATS.test(text);
    if (!NOT_THE_PRODUCT.test(path) && (await isTests(path, text, root))) tests.push(path);
    if (own.some((it) => it.includes('-windows')) && USES_WINDOWS.test(text + own.join())) onDesktop.push(path);
  }
  const among = (projects: string[]): string[] => [...new Set(projects.flatMap((it) => frameworks.get(it) ?? []))];
  const installed = tests.length ? await installedRuntimes(env) : [];
  function unfitOf(project: string): string[] {
    const own = among([project]);
    const others = own.filter((it) => !canRun(it, platform));
    return [
      ...others,
      ...withoutRuntime(
        own.filter((it) => !others.includes(it)),
        installed,
      ),
    ];
  }
  // A library for .NET Standard may only help the tests.
  const fitOf = (project: string): string[] =>
    among([project]).filter((it) => !unfitOf(project).includes(it) && !it.startsWith('netstandard'));
  function targetOf(path: string, projects: string[]): Target {
    const own = tests.filter((test) => projects.includes(test));
    return {
      path,
      tests: own,
      formats,
      here: [...new Set(own.flatMap(fitOf))],
      elsewhere: [...new Set(own.flatMap(unfitOf))],
      isForWindows: platform !== 'win32' && projects.some((it) => onDesktop.includes(it)),
    };
  }

  // Tests that need a set-up of their own give way to any others.
  const needs = await Promise.all(tests.map((path) => needsSetUp(path, root)));
  const apart = needs.includes(false) ? tests.filter((_, index) => needs[index]) : [];

  const solutions: Target[] = [];
  const unfit = new Set<Target>();
  for (const path of all.filter((it) => SOLUTION.test(it) && !NOT_THE_PRODUCT.test(it))) {
    const projects = await projectsOf(path, root);
    if (!projects.some((it) => PROJECT.test(it))) continue;
    const solution = targetOf(path, projects);
    solutions.push(solution);
    // A framework that is named for a solution must be one of every test project's.
    const isUneven =
      solution.elsewhere.length > 0 &&
      (!solution.here.length || solution.tests.some((test) => solution.here.some((it) => !fitOf(test).includes(it))));
    // The SDK cannot load a C++ project.
    const isUnloadable = among(projects).some(needsWorkload) || projects.some((it) => !PROJECT.test(it));
    if (isUneven || isUnloadable || solution.tests.some((test) => apart.includes(test))) unfit.add(solution);
  }
  solutions.sort((a, b) => b.tests.length - a.tests.length || a.path.length - b.path.length);

  const chosen: Target[] = [];
  const isRun = (test: string): boolean => chosen.some((solution) => solution.tests.includes(test));
  for (const solution of solutions) if (!unfit.has(solution) && !solution.tests.some(isRun)) chosen.push(solution);
  const loose = tests.filter((test) => !isRun(test) && !SET_APART.test(test));
  return { solutions, chosen, apart, loose: loose.map((it) => targetOf(it, [it])) };
}

async function needsSetUp(path: string, root: Folder): Promise<boolean> {
  if (NEEDS_SET_UP.test(await root.text(path))) return true;
  if (!/Integration|Functional|Acceptance/.test(path) || process.platform === 'win32') return false;
  const folder = root.at(posix.dirname(path));
  const files = (await folder.list()).filter((file) => /^[^/]+\.(?:cs|json)$/.test(file));
  // Only Windows has this database.
  return /\(localdb\)/i.test(await folder.text(...files));
}

async function isTests(path: string, text: string, root: Folder): Promise<boolean> {
  if (/<IsTestProject>\s*false/i.test(text)) return false;
  const sources = (await root.at(posix.dirname(path)).ownFiles()).filter((file) => /\.(?:cs|fs|vb)$/.test(file));
  // A run that finds no test cannot be green.
  if (sources.length && sources.every((file) => ONLY_DECLARES.test(file)) && !/<Compile |<Import /.test(text))
    return false;
  if (HAS_RUNNER.test(text)) return true;
  if (!NAMED_AS_TESTS.test(path)) return false;
  if (!IS_PROGRAM.test(text) || text.includes('<Import ')) return true;
  // A program with such a name and no runner is a benchmark or a demo.
  const shared = root
    .at(posix.dirname(path))
    .lineage()
    .map((folder) => folder.text(...SHARED_FILES));
  return HAS_RUNNER.test((await Promise.all(shared)).join());
}
