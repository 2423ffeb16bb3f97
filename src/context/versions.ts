// The versions of the runtimes and runners that the checks start on this machine. What is not certain is left unsaid.
import path from 'node:path';
import { commandEnvironment } from '../backends/environment';
import { callsOf } from '../config/commands/calls';
import type { Check } from '../config/project';
import type { Call } from '../ecosystems/call';
import type { VersionLookup } from '../ecosystems/ecosystem';
import { rootAsItIsNow } from '../ecosystems/folder';
import { ECOSYSTEMS } from '../ecosystems/index';
import { findProgram, type Place } from '../ecosystems/shared/programs';
import type { Workspace } from '../workspace/workspace';

const VERSIONS = ECOSYSTEMS.flatMap(({ versions }) => versions ?? []);

/** Asks each runtime once, starting now, so that the answers are there when the first checks end. */
export function watchVersions(
  checks: readonly Check[],
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
): () => Promise<string[]> {
  const asked = new Map<string, Promise<unknown>>();
  // Packages are looked up each time, as an install may have changed them.
  const list = async (): Promise<string[]> => {
    const root = rootAsItIsNow(workspace);
    const all = checks
      .filter(({ heldOut }) => !heldOut.length)
      .map(async (check) => {
        const calls = await callsOf(check.command, root.at(check.cwd), check.env);
        return { check, labels: await labelsOf(calls.slice(0, 200), workspace.root, env, asked) };
      });
    const found = await Promise.all(all).catch(() => []);
    const labels = [...new Set(found.flatMap(({ labels }) => labels))];
    const nameOf = (label: string): string => label.split(' ')[0] ?? '';
    return labels.map((label) => {
      if (labels.every((other) => other === label || nameOf(other) !== nameOf(label))) return label;
      return `${label} (${found.flatMap((one) => (one.labels.includes(label) ? one.check.name : [])).join(', ')})`;
    });
  };
  void list();
  return list;
}

async function labelsOf(
  calls: Call[],
  root: string,
  hostEnv: NodeJS.ProcessEnv,
  asked: Map<string, Promise<unknown>>,
): Promise<string[]> {
  const ownEnv = commandEnvironment(hostEnv, {});
  const placeOf = ({ folder, env }: Call): Place => ({
    root,
    cwd: path.resolve(root, folder.path),
    env: commandEnvironment(hostEnv, env),
    ownEnv,
  });
  const ask: VersionLookup['ask'] = async (call, name, find, given) => {
    const place = placeOf(call);
    const file = given ?? findProgram(name, place);
    if (!file) return undefined;
    const key = JSON.stringify([file, place.cwd, call.env]);
    if (!asked.has(key)) asked.set(key, find(file, place));
    return asked.get(key) as ReturnType<typeof find>;
  };
  const labels: (string | undefined)[] = [];
  for (const [index, call] of calls.entries()) {
    if (VERSIONS.some((versions) => versions.hiddenBy?.(call))) break;
    const lookup = { earlier: calls.slice(0, index), placeOf, ask };
    for (const versions of VERSIONS) labels.push(...(await versions.of(call, lookup)));
  }
  return labels.filter((label) => label !== undefined);
}
