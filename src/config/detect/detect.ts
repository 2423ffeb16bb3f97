import path from 'node:path';
import { isInstalledDependency } from '../../workspace/dependencies';
import type { Folder } from '../folder';
import { readManifest, workspaceGlobs, workspacePackages } from '../npm';
import { cargo, go, gradle, make, maven } from './build-tools';
import type { Candidate, Ecosystem, Hints } from './ecosystem';
import { SCRIPT_ROLES, node, overAllPackages } from './node';
import { python } from './python';
import { readOnly, rewriterIn } from './read-only';

export interface Detected extends Candidate {
  cwd: string;
  ecosystem: string;
}

const ECOSYSTEMS = [node, python, go, cargo, maven, gradle, make];
const NOT_THE_PRODUCT =
  /(^|\/)(\.[^/]+|examples?|samples?|demos?|docs?|templates?|(__)?fixtures(__)?|testdata|tests?|third_party)\//;
const DEEPEST_PROJECT = 3;

/** The checks of a whole repository. Those of `active`, the package being edited, come first. */
export async function detectChecks(root: Folder, active: Folder | undefined, hints: Hints): Promise<Detected[]> {
  const found = await detectIn(root, hints);
  found.push(...(await detectInWorkspaces(root, found, hints)));
  if (!hasTests(found)) found.push(...(await detectFurtherDown(root, found, hints)));
  // Python needs no manifest.
  if (!hasTests(found) && !found.some(({ ecosystem }) => ecosystem === python.name))
    found.push(...(await detectWith(python, root, hints)));
  if (!active) return found;

  const isActive = ({ cwd }: Detected): boolean => cwd === active.path;
  const covered = (check: Detected): boolean =>
    found.some(
      (other) => other.ecosystem === check.ecosystem && !other.optional && (other.cwd === '.' || isActive(other)),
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
    if (!isFixture && (await folder.find(...ECOSYSTEMS.flatMap(({ manifests }) => manifests)))) return folder;
  }
  return undefined;
}

/** What one folder has. A Makefile only fills in kinds that nothing else gave, as its commands cannot be focused. */
export async function detectIn(folder: Folder, hints: Hints): Promise<Detected[]> {
  const groups = await Promise.all(
    ECOSYSTEMS.map(async (ecosystem) =>
      (await folder.find(...ecosystem.manifests)) ? detectWith(ecosystem, folder, hints) : [],
    ),
  );
  const found = groups.flat();
  const isSpare = ({ ecosystem, kind }: Detected): boolean =>
    ecosystem === make.name &&
    found.some((other) => other.ecosystem !== make.name && other.kind === kind && !other.optional);
  return found.map((check) => (isSpare(check) ? { ...check, optional: true, leftOut: undefined } : check));
}

async function detectWith(ecosystem: Ecosystem, folder: Folder, hints: Hints): Promise<Detected[]> {
  const found = await Promise.all(
    (await ecosystem.detect(folder, hints)).map((check) => readOnly(check, folder, hints)),
  );
  return found.map((check) => ({ ...check, cwd: folder.path, ecosystem: ecosystem.name }));
}

/** For each role that the root of a JavaScript workspace leaves open, its packages' scripts. */
async function detectInWorkspaces(root: Folder, atRoot: readonly Detected[], hints: Hints): Promise<Detected[]> {
  const isTaken = (name: string): boolean =>
    atRoot.some((check) => check.ecosystem === node.name && check.name === name && !check.optional);
  if (!(await workspaceGlobs(root)).length) return [];
  const packages = await workspacePackages(root);
  const scriptsOf = await Promise.all(packages.map(async (folder) => (await readManifest(folder))?.scripts));

  const found: Detected[] = [];
  for (const { name, kind, scripts } of SCRIPT_ROLES.filter(({ name }) => !isTaken(name))) {
    const used = scripts.filter((script) => scriptsOf.some((own) => own?.has(script)));
    if (!used[0]) continue;
    const command = await overAllPackages(root, used[0], packages.length);
    // One command would miss the packages that call their script something else.
    const reachesAll = scriptsOf.every((own) => own?.has(used[0] ?? '') || !used.some((script) => own?.has(script)));
    if (command && reachesAll && !(await rewriterIn(command, root)))
      found.push({ name, kind, command, cwd: '.', ecosystem: node.name });
    else {
      const each = await Promise.all(packages.map((folder) => detectWith(node, folder, hints)));
      found.push(...each.flat().filter((check) => check.name === name && (!check.optional || check.leftOut)));
    }
  }
  return found;
}

/** Projects side by side under a root that ties none of them together, such as `backend/` and `web/`. */
async function detectFurtherDown(root: Folder, known: readonly Detected[], hints: Hints): Promise<Detected[]> {
  const manifests = new Set(ECOSYSTEMS.flatMap(({ manifests }) => manifests));
  const folders = (await root.list())
    .filter((file) => manifests.has(file.slice(file.lastIndexOf('/') + 1)) && file.includes('/'))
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
