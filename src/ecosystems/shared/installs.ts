import { posix } from 'node:path';
import type { Diagnosis } from '../ecosystem';
import type { Files } from '../files';
import { ancestors } from './paths';

/** The command for the first of these files that is in `folder` or above it. */
export async function installCommand(
  byFile: Record<string, string>,
  folder: string,
  workspace: Files,
): Promise<Diagnosis['install']> {
  for (const [file, line] of Object.entries(byFile)) {
    for (const cwd of ancestors(folder)) if (await workspace.stat(posix.join(cwd, file))) return { line, cwd };
  }
  return undefined;
}

/** Whether `path` is in `folder` or above it. A link that leads out of the workspace is refused, and so is there. */
export async function has(workspace: Files, folder: string, path: string): Promise<boolean> {
  const found = ancestors(folder).map((it) => workspace.stat(posix.join(it, path)).then(Boolean, () => true));
  return (await Promise.all(found)).includes(true);
}
