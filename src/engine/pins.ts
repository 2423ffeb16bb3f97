import type { Project } from '../config/project';
import type { Settings } from '../config/settings';
import { anchored, inspectPin, inspectPins } from '../context/pins';
import { Reader } from '../context/reader';
import type { Pin, PinState } from '../events/messages';
import { openWorkspace } from '../workspace/disk';
import type { Workspace } from '../workspace/workspace';
import type { RunHost } from './run';

/** The globs of files that no model may see. */
export function hiddenGlobs(project: Project | undefined, settings: Settings): string[] {
  return [
    ...settings.exclude,
    ...(project?.exclude ?? []),
    ...(project?.checks.flatMap(({ heldOut }) => heldOut) ?? []),
  ];
}

/** Pins are only measured through it, never sent, so there is nothing to mask. */
export function pinReader(
  workspace: Workspace,
  project: Project,
  { settings, env }: Pick<RunHost, 'settings' | 'env'>,
): Reader {
  return new Reader(workspace, { hidden: hiddenGlobs(project, settings), mask: (text) => text, env });
}

/** Refuses, with the reason, a pin that was given for this run alone and cannot be sent. */
export async function checkPins(root: string, project: Project, host: RunHost): Promise<void> {
  if (host.storesPins) return;
  for (const pin of host.pins()) await inspectPin(pin, pinReader(await openWorkspace(root), project, host));
}

/** A run's pins, as they stand at its start and whenever asked. A range follows its lines from the start on. */
export async function openPins(
  workspace: Workspace,
  project: Project,
  host: RunHost,
): Promise<{ atStart: PinState[]; current: () => Pin[] }> {
  const reader = pinReader(workspace, project, host);
  const given = (): Pin[] => [...project.pinned, ...host.pins()];
  const anchors = new Map<Pin, Pin>();
  for (const pin of given()) anchors.set(pin, await anchored(pin, reader));
  const current = (): Pin[] => given().map((pin) => anchors.get(pin) ?? pin);
  return { atStart: await inspectPins(current(), reader), current };
}
