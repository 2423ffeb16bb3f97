// Finds every project in the tree, and the checks that each seems to have.
import { posix } from 'node:path';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { Hints } from '../../ecosystems/detection';
import type { Ecosystem } from '../../ecosystems/ecosystem';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS } from '../../ecosystems/index';
import { isMarker, markerIn } from '../../ecosystems/markers';
import { baseName } from '../../ecosystems/path-patterns';
import { type Detected, hasTests } from './detected';
import { withEachSuiteOnce } from './once';
import { readOnly, surveyWith } from './read-only';

const NOT_THE_PRODUCT =
  /(^|\/)(\.[^/]+|ci|contrib|(\w*[-_])?examples?|samples?|demos?|tutorials?|playgrounds?|bazel|buildSrc|build-logic|docs?|website|bench(marks?|es)?|fuzz[\w-]*|templates?|(__)?fixtures(__)?|testdata|specs?|(\w+[-_]|java)?tests?([-_][\w-]+)?|third[_-]?party|extern(al)?|src\/it)\//i;
/** Beyond this many, a project's tests are only named. */
const MOST_PROJECTS = 12;

export const isAside = (folder: string): boolean => NOT_THE_PRODUCT.test(`${folder}/`);

const runs = ({ optional, leftOut }: Detected): boolean => !optional || !!leftOut;

/** The checks of a whole repository. Those of `active`, the package being edited, come first. */
export async function detectChecks(root: Folder, active: Folder | undefined, hints: Hints): Promise<Detected[]> {
  const found = await detectIn(root, hints);
  found.push(...(await detectMembers(root, found, hints)));
  await addProjectsBelow(root, active, found, hints);
  for (const ecosystem of ECOSYSTEMS.filter(({ needsNoMarker }) => needsNoMarker))
    if (!hasTests(found) && !found.some((check) => check.ecosystem === ecosystem))
      found.push(...(await detectWith(ecosystem, root, hints)));
  const once = await withEachSuiteOnce(found, root);
  return once.sort((a, b) => Number(b.cwd === active?.path) - Number(a.cwd === active?.path));
}

/** The nearest folder above `file`, short of the root, that has a manifest. `file` may be absolute. */
export async function packageOf(root: Folder, file: string | undefined): Promise<Folder | undefined> {
  const resolved = file && (await root.workspace.resolve(file).catch(() => undefined));
  if (!resolved || isInstalledDependency(resolved)) return undefined;
  for (const folder of root.at(posix.dirname(resolved)).lineage().slice(0, -1)) {
    if (!isAside(folder.path) && (await folder.names()).some((name) => isMarker(name))) return folder;
  }
  return undefined;
}

/** What one folder has. */
export async function detectIn(folder: Folder, hints: Hints, ecosystems = ECOSYSTEMS): Promise<Detected[]> {
  const groups = await Promise.all(
    ecosystems.map(async (ecosystem) =>
      (await markerIn(folder, ecosystem)) ? detectWith(ecosystem, folder, hints) : [],
    ),
  );
  const found = groups.flat();
  const isSpare = (check: Detected, index: number): boolean =>
    found.some(
      (other, at) =>
        // A second way to build it, such as a package for another language, is seldom kept working everywhere.
        (check.kind === 'build' && hasTests([other])) ||
        (other.kind === check.kind &&
          runs(other) &&
          (check.ecosystem?.isFallback
            ? other.ecosystem !== check.ecosystem && (at < index || !other.ecosystem?.isFallback)
            : at < index && other.ecosystem === check.ecosystem && other.buildTool !== check.buildTool)),
    );
  return found.map((check, index) =>
    isSpare(check, index) ? { ...check, optional: true, leftOut: undefined } : check,
  );
}

async function detectWith(ecosystem: Ecosystem, folder: Folder, hints: Hints): Promise<Detected[]> {
  const candidates = (await ecosystem.detect?.(folder, surveyWith(hints))) ?? [];
  const each = candidates.map(async (given) => {
    const check = await readOnly(given, folder, hints);
    // A script that fixes does not show that the project is kept clean.
    return check.kind === 'lint' && check.command !== given.command ? { ...check, isGuess: true } : check;
  });
  const found = await Promise.all(each);
  return Promise.all(found.map((check) => placed({ ...check, cwd: folder.path }, ecosystem, folder.root)));
}

async function placed(check: Omit<Detected, 'origin'>, ecosystem: Ecosystem, root: Folder): Promise<Detected> {
  const named = check.command.split(' ').find((word) => isMarker(word, ecosystem));
  const marker = check.marker ?? named ?? (await markerIn(root.at(check.cwd), ecosystem));
  return { ...check, ecosystem, origin: marker ? posix.join(check.cwd, marker) : 'its test files' };
}

async function detectMembers(folder: Folder, own: readonly Detected[], hints: Hints): Promise<Detected[]> {
  const groups = ECOSYSTEMS.map(async (ecosystem) => {
    const atTop = own.filter((check) => check.ecosystem === ecosystem);
    const found = (await ecosystem.detectMembers?.(folder, atTop, surveyWith(hints))) ?? [];
    const kept = found.filter(({ kind, cwd }) => kind === 'test' || !isAside(cwd));
    return Promise.all(kept.map((check) => placed(check, ecosystem, folder.root)));
  });
  return (await Promise.all(groups)).flat();
}

/** Adds each project further down that is not a part of one above it, such as `web/` beside a server. */
async function addProjectsBelow(
  root: Folder,
  active: Folder | undefined,
  found: Detected[],
  hints: Hints,
): Promise<void> {
  const markers = (await root.list()).filter((file) => file.includes('/') && isMarker(baseName(file)));
  const paths = markers
    .filter((file) => !NOT_THE_PRODUCT.test(file) && !isInstalledDependency(file))
    .map((file) => posix.dirname(file));
  let left = MOST_PROJECTS;
  for (const path of [...new Set(paths)].sort()) {
    if (left <= 0 && path !== active?.path) continue;
    const folder = root.at(path);
    const own: Ecosystem[] = [];
    for (const ecosystem of ECOSYSTEMS)
      if ((await markerIn(folder, ecosystem)) && (await standsAlone(folder, ecosystem, found))) own.push(ecosystem);
    const checks = await detectIn(folder, hints, own);
    if (own.length)
      checks.push(...(await detectMembers(folder, checks, hints)).filter((it) => own.includes(it.ecosystem!)));
    found.push(...checks);
    if (checks.some(runs)) left--;
  }
}

async function standsAlone(folder: Folder, ecosystem: Ecosystem, found: readonly Detected[]): Promise<boolean> {
  const lineage = folder.lineage();
  const isUnderTests = hasTests(found.filter(({ cwd }) => lineage.some(({ path }) => path === cwd)));
  if (ecosystem.isFallback) return !isUnderTests;
  const own = found.filter((check) => check.ecosystem === ecosystem);
  if (own.some(({ cwd }) => cwd === folder.path)) return false;
  for (const parent of lineage.slice(1)) {
    const checks = own.filter((check) => check.cwd === parent.path && runs(check));
    if (checks.length && (await ecosystem.holds?.(parent, folder, checks))) return false;
  }
  // A build file with none of its language's code beside it builds something else.
  const endings = ecosystem.languages?.flatMap(({ extensions }) => extensions);
  const isSource = (file: string): boolean =>
    !isMarker(baseName(file)) && !!endings?.includes(posix.extname(file).slice(1));
  return !isUnderTests || !endings || (await folder.list()).some(isSource);
}
