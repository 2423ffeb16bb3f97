// Which build output a test check uses without building it.
import type { Call } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { BUILD_SCRIPTS } from '../../ecosystems/shared/build-scripts';
import { ownerOf, runsTests, testOperands } from '../../ecosystems/tools';
import { matcher } from '../../workspace/globs';
import { callsOf } from '../commands/calls';
import { COMMANDS } from '../commands/programs';
import { configsOf } from '../commands/runner-configs';
import type { Check } from '../project';
import { type BuildOutput, PACKAGES, buildOutputAt } from './output';

type Command = Pick<Check, 'command' | 'cwd'>;

export async function unbuiltOutput({ command, cwd }: Command, root: Folder): Promise<BuildOutput[]> {
  const calls = await callsOf(command, root.at(cwd));
  const lastTest = calls.some(runsTests) ? calls.findLastIndex(runsTests) : calls.length - 1;
  const builders = await buildersAmong(calls.slice(0, lastTest));
  if (builders.some(({ folder }) => folder.path === '.')) return [];
  const outputs = await outputUsedBy(
    calls.filter((call) => !builders.includes(call)),
    root,
  );
  return outputs.filter((output) => !builders.some(({ folder }) => mayBuild(folder.path, output)));
}

/** One for each folder of output. */
async function outputUsedBy(calls: readonly Call[], root: Folder): Promise<BuildOutput[]> {
  const runs = calls
    .filter((call) => runsTests(call) || call.script)
    .map((call) => ({
      call,
      operands: runsTests(call) ? testOperands(call) : undefined,
      configs: () => configsOf([call]),
      matcher,
    }));
  const outputs = new Map<string, BuildOutput>();
  const imported = await Promise.all(PACKAGES.map(async (it) => [...(await it.unlistedImports(runs))]));
  for (const path of [...imported.flat(), ...(await lackedBy(calls))]) {
    if ([...outputs.keys()].some((folder) => path.startsWith(`${folder}/`))) continue;
    const output = await buildOutputAt(path, root);
    if (output) outputs.set(output.folder, output);
  }
  return [...outputs.values()];
}

export const lackedBy = async (calls: readonly Call[]): Promise<string[]> =>
  (await Promise.all(calls.map(async (call) => (await ownerOf(call)?.lackedBy?.(call)) ?? []))).flat();

/** Whether a build that runs in `cwd` may be what makes this output. */
export const mayBuild = (cwd: string, { folder }: BuildOutput): boolean =>
  cwd === '.' || `${folder}/`.startsWith(`${cwd}/`);

/** Whether the command is known to build this output. */
export async function builds({ command, cwd }: Command, output: BuildOutput): Promise<boolean> {
  const builders = await buildersAmong(await callsOf(command, output.home.root.at(cwd)));
  return builders.some(({ folder }) => mayBuild(folder.path, output));
}

async function buildersAmong(calls: readonly Call[]): Promise<Call[]> {
  const verdicts = await Promise.all(calls.map(isBuilder));
  return calls.filter((_, index) => verdicts[index]);
}

async function isBuilder(call: Call): Promise<boolean> {
  const { program, args, via, folder } = call;
  if (via.some((name) => BUILD_SCRIPTS.includes(name.replace(/[:-].*/, '')))) return true;
  const line = [program, ...args].join(' ');
  for (const commands of COMMANDS) if (await commands.builds?.(call)) return true;
  // A script that builds may go on to start the tests.
  if (call.delegates || runsTests(call)) return false;
  const all = await Promise.all(PACKAGES.map((it) => it.scriptsIn(folder)));
  return all.some((scripts) => BUILD_SCRIPTS.some((name) => scripts?.get(name)?.endsWith(line)));
}
