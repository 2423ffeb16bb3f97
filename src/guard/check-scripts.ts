// The files that the project's commands run, and those that they load on the way.
import { FILE_NAME, callsOf } from '../config/commands/calls';
import { COMMANDS } from '../config/commands/programs';
import type { Project } from '../config/project';
import type { Call } from '../ecosystems/call';
import { rootAsItIsNow } from '../ecosystems/folder';
import { runsTests, testOperands } from '../ecosystems/tools';
import type { Workspace } from '../workspace/workspace';
import { loadedFiles } from './loaded-files';

/** Paths and globs, relative to the workspace. */
interface CheckFiles {
  scripts: string[];
  /** Config, hooks, reporters and plugins. */
  loaded: string[];
  /** Handed to a test runner by name. */
  tests: string[];
}

export async function findCheckFiles(workspace: Workspace, project: Project): Promise<CheckFiles> {
  const root = rootAsItIsNow(workspace);
  const walks = project.checks.flatMap(({ command, focus, fix, cwd, env }) =>
    [command, focus, fix].map((line) => callsOf(line ?? '', root.at(cwd), env)),
  );
  const calls = (await Promise.all([...walks, callsOf(project.afterEdit ?? '', root)])).flat();
  const [scripts, tests, loaded] = await Promise.all([
    Promise.all(calls.map(scriptsOf)).then((paths) => filesAmong(paths.flat(), workspace)),
    Promise.all(calls.flatMap(testsOf)).then((paths) => filesAmong(paths, workspace)),
    loadedFiles(calls),
  ]);
  return { scripts, tests, loaded };
}

async function scriptsOf(call: Call): Promise<(string | undefined)[]> {
  const others = [...(call.shadowedBy ?? []), ...COMMANDS.flatMap((commands) => commands.sourceRunBy?.(call) ?? [])];
  return [call.script, ...(await Promise.all(others.map((path) => call.folder.locate(path))))];
}

function testsOf(call: Call): Promise<string | undefined>[] {
  // With these, a runner is handed source.
  if (!runsTests(call) || call.args.some((word) => /doctest|related/i.test(word))) return [];
  return testOperands(call).map((word) => call.folder.locate(word));
}

/** What is not there counts if it reads like a file's name, as a glob does. */
async function filesAmong(paths: readonly (string | undefined)[], workspace: Workspace): Promise<string[]> {
  const files = [...new Set(paths)].map(async (path) => {
    if (!path) return [];
    const info = await workspace.stat(path).catch(() => null);
    return (info ? info.kind === 'file' : FILE_NAME.test(path)) ? [path] : [];
  });
  return (await Promise.all(files)).flat();
}
