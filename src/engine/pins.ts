import type { Project } from '../config/project';
import type { Settings } from '../config/settings';
import { inspectPin } from '../context/pins';
import { Reader } from '../context/reader';
import type { Pin } from '../events/messages';
import { openWorkspace } from '../workspace/disk';

/** The globs of files that no model may see. */
export function hiddenGlobs(project: Project | undefined, settings: Settings): string[] {
  return [
    ...settings.exclude,
    ...(project?.exclude ?? []),
    ...(project?.checks.flatMap(({ heldOut }) => heldOut) ?? []),
  ];
}

/** The pin with its path resolved and its size, or a `UserError` that says why it cannot be pinned. */
export async function checkPin(
  root: string,
  pin: Pin,
  project: Project | undefined,
  settings: Settings,
  env: NodeJS.ProcessEnv,
): Promise<{ pin: Pin; tokens: number; isFolder: boolean }> {
  const workspace = await openWorkspace(root);
  // Only measured here, never sent, so there is nothing to mask.
  const reader = new Reader(workspace, { hidden: hiddenGlobs(project, settings), mask: (text) => text, env });
  const size = await inspectPin(pin, reader);
  return { pin: { ...pin, path: await workspace.resolve(pin.path) }, ...size };
}
