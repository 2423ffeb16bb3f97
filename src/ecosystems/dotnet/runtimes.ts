// Tests start only on the very runtime that they target, and few machines have all that a library lists.
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { findOnPath } from '../shared/on-path';

/** Older runtimes need an OpenSSL that today's systems lack. */
const OLDEST_USUAL = 6;

const versionOf = (framework: string): number => Number(/^net(?:coreapp)?(\d+\.\d)/.exec(framework)?.[1]);

/** Such as 8 and 3.1. Empty where they cannot be seen. */
export async function installedRuntimes(env: NodeJS.ProcessEnv): Promise<number[]> {
  const program = findOnPath('dotnet', env);
  if (!program) return [];
  const folder = path.join(path.dirname(await realpath(program)), 'shared', 'Microsoft.NETCore.App');
  return (await readdir(folder).catch(() => [])).map(parseFloat);
}

/** Those of a project's frameworks to leave out. One always stays, so that the run can say what to install. */
export function withoutRuntime(frameworks: readonly string[], installed: readonly number[]): string[] {
  const versions = frameworks.map(versionOf).filter(Boolean);
  const usable = versions.filter((it) => (installed.length ? installed.includes(it) : it >= OLDEST_USUAL));
  const kept = usable.length ? usable : [Math.max(...versions)];
  return frameworks.filter((it) => versionOf(it) && !kept.includes(versionOf(it)));
}
