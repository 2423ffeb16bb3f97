// Tests that no check runs, so that green never implies more than was run.
import { posix } from 'node:path';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { Ecosystem } from '../../ecosystems/ecosystem';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS } from '../../ecosystems/index';
import { isMarker, markerIn } from '../../ecosystems/markers';
import { isUnder } from '../../ecosystems/shared/paths';
import { ownerOf } from '../../ecosystems/tools';
import type { LeftOut } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { listOf } from '../../events/wording';
import { callsOf } from '../commands/calls';
import { CONFIG_FILE } from '../project';
import { leavesOf } from '../commands/same-calls';
import type { Detected } from './detected';

const TEST_FILE =
  /(?:(?:^|\/)(?:test[_-][^/]*|runtests|Spec)|[._-](?:tests?|spec)|(?:^|\/)[A-Z]\w*[a-z\d](?:Tests?|Spec))\.\w+$/;
const HOLDS_NONE =
  /(?:^|\/)(?:(?:gen|generate|create|make|update)[-_][^/]*tests|test[-_](?:helpers?|utils?|setup|controller))\.\w+$/;
const NOT_OURS =
  /(?:^|\/)(?:\.[^/]+|templates?|(?:__)?fixtures?(?:__)?|test-?data|_files|src\/(?:it|test\/resources)|third[_-]?party|extern(?:al)?|deps|perf|bench(?:marks)?\/[^/]+|tests?\/(?:unity|g(?:oogle)?test|catch2?|doctest)|[^/]+-\d+(?:\.\d+)+)\//i;
/** Languages that no ecosystem knows. */
const OTHER_CODE = /\.(?:ml|hs|zig|lua|[rR]|jl|scala|groovy|clj[sc]?|erl|pl|t|nim|cr|elm|gleam|sol|bats)$/;
/** This far down among the tests, a file of such a language is one of their inputs. */
const SAMPLE = /^tests?\/(?:[^/]+\/){3}/;
const BELOW_TESTS = /(?<=(?:^|\/)(?:tests?|spec))\/.*/;
const AMONG_TESTS = /^(?:(?:tests?|spec)\/(?!integration|e2e|unit)[^/]+|(?:test|spec)[-_]\w+(?=\/))/;
const IN_TESTS = /^(?:tests?|spec)\/.*\.(?!png|jpg|gif|zip|gz|json|xml|txt)\w+$/;
const MOST_READ = 300;
const MOST_NAMED = 10;
const MOST_LINES = 3;

/** Where a check runs tests, and in which language. With none, it is not known what it runs. */
interface Reach {
  folder: Folder;
  ecosystem?: Ecosystem;
  check: Detected;
}

export async function uncoveredTests(checks: readonly Detected[], root: Folder): Promise<LeftOut[]> {
  const tests = checks.filter(
    ({ kind, optional, leftOut, ecosystem, cwd }) =>
      // What CI runs in a project of its own has been named too.
      kind === 'test' && (!optional || !!leftOut || (!ecosystem && cwd !== '.')),
  );
  const reaches = (await Promise.all(tests.map((check) => reachesOf(check, root)))).flat();
  const files = (await root.list()).filter(
    (file) =>
      /[tT]est|[sS]pec/.test(file) &&
      TEST_FILE.test(file) &&
      !HOLDS_NONE.test(file) &&
      !NOT_OURS.test(file) &&
      !isInstalledDependency(file),
  );
  /** Each with one of its files. */
  const places = new Map<string, string>();
  for (const [file = ''] of groupBy(files, (file) => posix.dirname(file) + posix.extname(file)).values()) {
    const ending = posix.extname(file).slice(1);
    const ecosystem = ECOSYSTEMS.find(({ languages }) =>
      languages?.some(({ extensions }) => extensions.includes(ending)),
    );
    if (!ecosystem && (!OTHER_CODE.test(file) || SAMPLE.test(file))) continue;
    const folder = root.at(posix.dirname(file));
    const project = ecosystem && (await projectOf(folder, ecosystem));
    if ((await isReached(folder, project, ecosystem, reaches)) || (await isInBuildFile(file, folder, reaches)))
      continue;
    // A class of the product may be called a spec.
    if (!/[a-z]Spec\.\w+$/.test(file) || /test|assert|should|expect/i.test(await root.text(file)))
      places.set(project && project.path !== '.' ? project.path : folder.path.replace(BELOW_TESTS, ''), file);
  }
  for (const path of reaches.length ? await usedByOthers([...places.keys()], root) : []) places.delete(path);
  const paths = [...places.keys()];
  const outermost = paths.filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
  const groups = outermost.length > MOST_LINES ? [outermost] : outermost.map((path) => [path]);
  return groups.map((group) => ({
    what: `the tests in ${listOf(
      group.map((path) => (path === '.' ? 'the top folder' : path)),
      MOST_NAMED,
    )}`,
    reason: `No check is seen to run those such as ${places.get(group[0]!)}. Add one in ${CONFIG_FILE}.`,
  }));
}

async function reachesOf(check: Detected, root: Folder): Promise<Reach[]> {
  const calls = leavesOf(await callsOf(check.command, root.at(check.cwd)));
  const own = check.ecosystem?.isFallback ? undefined : check.ecosystem;
  const reaches = calls.map((call) => {
    const owner = ownerOf(call);
    return { check, folder: call.folder, ecosystem: owner?.languages ? owner : own };
  });
  return own || !reaches.length ? [...reaches, { check, folder: root.at(check.cwd), ecosystem: own }] : reaches;
}

async function projectOf(start: Folder, ecosystem: Ecosystem): Promise<Folder | undefined> {
  for (const folder of start.lineage()) if (await markerIn(folder, ecosystem)) return folder;
  return undefined;
}

async function isReached(
  folder: Folder,
  project: Folder | undefined,
  ecosystem: Ecosystem | undefined,
  reaches: readonly Reach[],
): Promise<boolean> {
  const above = folder.lineage().map(({ path }) => path);
  for (const reach of reaches) {
    if (!above.includes(reach.folder.path)) {
      if (project && (await reach.ecosystem?.lists?.(reach.folder, project))) return true;
      continue;
    }
    if (!reach.ecosystem) return true;
    if (!ecosystem || !isOneFamily(reach.ecosystem, ecosystem)) continue;
    const isBelow = project && above.indexOf(project.path) < above.indexOf(reach.folder.path);
    if (!isBelow || (await reach.ecosystem.holds?.(reach.folder, project, [reach.check]))) return true;
  }
  return false;
}

/** A build may start tests that are written in another language. */
async function isInBuildFile(file: string, folder: Folder, reaches: readonly Reach[]): Promise<boolean> {
  for (const { ecosystem, folder: top } of reaches) {
    const project = ecosystem && isUnder(folder.path, top.path) && (await projectOf(folder, ecosystem));
    const text = project && (await project.text(...(await project.names()).filter((it) => isMarker(it, ecosystem))));
    const { base, name } = posix.parse(file);
    if (text && (text.includes(base) || (project.path !== folder.path && text.includes(`(${name}`)))) return true;
  }
  return false;
}

/** The projects among the tests that other tests name. Those are their samples, and may be meant to fail. */
async function usedByOthers(places: readonly string[], root: Folder): Promise<string[]> {
  const samples = places.flatMap((path) => AMONG_TESTS.exec(path)?.[0] ?? []);
  if (!samples.length) return [];
  const tests = (await root.list()).filter((file) => IN_TESTS.test(file) && !samples.some((it) => isUnder(file, it)));
  const text = (await root.text(...tests.slice(0, MOST_READ))).replaceAll('\\', '/');
  return places.filter((path) => samples.some((it) => isUnder(path, it) && text.includes(it.replace(/.*\//, '/'))));
}

const isOneFamily = (runs: Ecosystem, written: Ecosystem): boolean =>
  runs === written || runs.usesCodeOf === written.name;
