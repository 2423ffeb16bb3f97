import { readFile, readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { SOURCE_FILE, SOURCE_FOLDERS } from '../config/build/conventions';
import { type BuildOutput, buildOutputAt, homeOf, outputNames } from '../config/build/output';
import { builds, mayBuild, unbuiltOutput } from '../config/build/unbuilt';
import { CONFIG_FILE, type Check, type Project } from '../config/project';
import type { Files } from '../ecosystems/files';
import { type Folder, rootAsItIsNow } from '../ecosystems/folder';
import { sameBytes } from '../patch/change';
import type { Workspace } from '../workspace/workspace';

const TEST_FILE = /(?:^|\/)(?:tests?|__\w+__)\/|[._-](?:test|spec)\.\w+$|\.d\.ts$/;

/** A sentence, if tests use ignored build output that nothing has built since one of these sources changed. */
export async function staleBuildOutput(
  workspace: Workspace,
  project: Project,
  changedPaths: readonly string[],
): Promise<string | undefined> {
  const root = rootAsItIsNow(workspace);
  const sources = changedPaths.filter((path) => SOURCE_FILE.test(path) && !TEST_FILE.test(path));
  if (!(await hasOutputNear(sources, root))) return undefined;

  for (const test of project.checks.filter(({ kind }) => kind === 'test')) {
    for (const output of await unbuiltOutput(test, root)) {
      const source = await staleSource(output, sources, test, project);
      if (source)
        return `The check "${test.name}" uses ${output.folder}/, which was not built after ${source} changed; add the build to ${CONFIG_FILE} as a check of kind "build", and run again.`;
    }
  }
  return undefined;
}

/** Looks only at the folders above the sources, so that most projects pay next to nothing. */
async function hasOutputNear(sources: readonly string[], root: Folder): Promise<boolean> {
  const places = new Map(sources.flatMap((path) => root.at(posix.dirname(path)).lineage()).map((it) => [it.path, it]));
  for (const place of places.values()) {
    const isOutputName = await outputNames(place);
    for (const name of (await place.names()).filter(isOutputName))
      if (await buildOutputAt(place.at(`${name}/index.js`).path, root)) return true;
  }
  return false;
}

async function staleSource(
  output: BuildOutput,
  changed: readonly string[],
  test: Check,
  { checks, afterEdit }: Project,
): Promise<string | undefined> {
  if (afterEdit && (await builds({ command: afterEdit, cwd: '.' }, output))) return undefined;
  let isBuiltTooLate = false;
  for (const [index, check] of checks.entries()) {
    if (check === test) continue;
    const isBuild = check.kind === 'build';
    const isBuilder =
      (await builds(check, output)) || (isBuild && mayBuild(check.cwd, output) && !/--noEmit/.test(check.command));
    const isEarlier =
      check.final === test.final ? index < checks.indexOf(test) || (isBuild && !check.final) : test.final;
    if (isBuilder && isEarlier) return undefined;
    isBuiltTooLate ||= isBuilder;
  }
  // Whatever else may have built it, such as a watcher or a hook of the runner, shows in the times.
  const { workspace } = output.home;
  const builtAt = isBuiltTooLate ? 0 : await newestIn(join(workspace.root, output.folder));
  for (const path of changed)
    if ((await isSourceOf(output, path)) && (await changedAt(path, workspace)) > builtAt) return path;
  return undefined;
}

async function isSourceOf({ folder, home }: BuildOutput, path: string): Promise<boolean> {
  if ((await homeOf(path, home.root)).path !== home.path) return false;
  const inside = home.pathTo(path);
  if (SOURCE_FOLDERS.some((it) => inside.startsWith(`${it}/`))) return true;
  const built = [inside, inside.replace(/^[^/]+\//, '')].map((it) => `${folder}/${it.replace(/\.\w+$/, '')}.js`);
  return !!(await home.root.find(...built));
}

/** A file that is gone, or whose change is not on disk, has no time to show that it came before the build. */
async function changedAt(path: string, workspace: Files): Promise<number> {
  const file = join(workspace.root, path);
  const [onDisk, bytes] = await Promise.all([readFile(file).catch(() => null), workspace.read(path)]);
  if (!sameBytes(onDisk, bytes)) return Infinity;
  return (await stat(onDisk ? file : join(file, '..')).catch(() => undefined))?.mtimeMs ?? 0;
}

async function newestIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => undefined);
  // What is not there cannot be stale: the tests fail without it, or build it themselves.
  if (!names) return Infinity;
  const stats = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => undefined)));
  return stats.reduce((newest, it) => (it?.isFile() ? Math.max(newest, it.ctimeMs) : newest), 0);
}
