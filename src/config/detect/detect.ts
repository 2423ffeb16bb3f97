import path from 'node:path';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import type { Hints, PlacedCandidate } from '../../ecosystems/detection';
import type { Ecosystem } from '../../ecosystems/ecosystem';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS } from '../../ecosystems/index';
import { hasMarker, isMarker } from '../../ecosystems/markers';
import { readOnly, surveyWith } from './read-only';

export interface Detected extends PlacedCandidate {
  ecosystem: Ecosystem;
}

const NOT_THE_PRODUCT =
  /(^|\/)(\.[^/]+|examples?|samples?|demos?|docs?|templates?|(__)?fixtures(__)?|testdata|tests?|third_party)\//;
const DEEPEST_PROJECT = 3;

/** The checks of a whole repository. Those of `active`, the package being edited, come first. */
export async function detectChecks(root: Folder, active: Folder | undefined, hints: Hints): Promise<Detected[]> {
  const found = await detectIn(root, hints);
  found.push(...(await detectInWorkspaces(root, found, hints)));
  if (!hasTests(found)) found.push(...(await detectFurtherDown(root, found, hints)));
  for (const ecosystem of ECOSYSTEMS.filter(({ needsNoMarker }) => needsNoMarker))
    if (!hasTests(found) && !found.some((check) => check.ecosystem === ecosystem))
      found.push(...(await detectWith(ecosystem, root, hints)));
  if (!active) return found;

  const isActive = ({ cwd }: Detected): boolean => cwd === active.path;
  const covered = (check: Detected): boolean =>
    found.some(
      (other) =>
        other.ecosystem === check.ecosystem &&
        other.buildTool === check.buildTool &&
        !other.optional &&
        (other.cwd === '.' || isActive(other)),
    );
  const extra = (await detectIn(active, hints)).filter((check) => !covered(check));
  return [...extra, ...found.filter(isActive), ...found.filter((check) => !isActive(check))];
}

/** The nearest folder above `file`, short of the root, that has a manifest. `file` may be absolute. */
export async function packageOf(root: Folder, file: string | undefined): Promise<Folder | undefined> {
  const resolved = file && (await root.workspace.resolve(file).catch(() => undefined));
  if (!resolved || isInstalledDependency(resolved)) return undefined;
  for (const folder of root.at(path.posix.dirname(resolved)).lineage().slice(0, -1)) {
    const isFixture = NOT_THE_PRODUCT.test(`${folder.path}/`);
    if (!isFixture && (await Promise.all(ECOSYSTEMS.map((it) => hasMarker(folder, it)))).includes(true)) return folder;
  }
  return undefined;
}

/** What one folder has. */
export async function detectIn(folder: Folder, hints: Hints): Promise<Detected[]> {
  const groups = await Promise.all(
    ECOSYSTEMS.map(async (ecosystem) =>
      (await hasMarker(folder, ecosystem)) ? detectWith(ecosystem, folder, hints) : [],
    ),
  );
  const found = groups.flat();
  const isSpare = ({ ecosystem, kind }: Detected): boolean =>
    !!ecosystem.isFallback &&
    found.some((other) => !other.ecosystem.isFallback && other.kind === kind && !other.optional);
  return found.map((check) => (isSpare(check) ? { ...check, optional: true, leftOut: undefined } : check));
}

async function detectWith(ecosystem: Ecosystem, folder: Folder, hints: Hints): Promise<Detected[]> {
  const found = await Promise.all(
    ((await ecosystem.detect?.(folder, surveyWith(hints))) ?? []).map((check) => readOnly(check, folder, hints)),
  );
  return found.map((check) => ({ ...check, cwd: folder.path, ecosystem }));
}

async function detectInWorkspaces(root: Folder, atRoot: readonly Detected[], hints: Hints): Promise<Detected[]> {
  const groups = ECOSYSTEMS.map(async (ecosystem) => {
    const own = atRoot.filter((check) => check.ecosystem === ecosystem);
    const found = await ecosystem.detectMembers?.(root, own, surveyWith(hints));
    return (found ?? []).map((check) => ({ ...check, ecosystem }));
  });
  return (await Promise.all(groups)).flat();
}

/** Projects side by side under a root that ties none of them together, such as `backend/` and `web/`. */
async function detectFurtherDown(root: Folder, known: readonly Detected[], hints: Hints): Promise<Detected[]> {
  const folders = (await root.list())
    .filter((file) => file.includes('/') && isMarker(file.slice(file.lastIndexOf('/') + 1)))
    .filter((file) => !NOT_THE_PRODUCT.test(file) && !isInstalledDependency(file))
    .map((file) => path.posix.dirname(file))
    .filter((folder) => folder.split('/').length <= DEEPEST_PROJECT);
  const found: Detected[] = [];
  for (const folder of [...new Set(folders)].sort()) {
    const isInsideAnother = found.some(({ cwd, kind }) => kind === 'test' && folder.startsWith(`${cwd}/`));
    if (!isInsideAnother && !known.some(({ cwd }) => cwd === folder))
      found.push(...(await detectIn(root.at(folder), hints)));
  }
  return found;
}

function hasTests(checks: readonly Detected[]): boolean {
  return checks.some(({ kind, optional }) => kind === 'test' && !optional);
}
