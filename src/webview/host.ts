import { useLayoutEffect, useState } from 'preact/hooks';
import type { Kept, PanelIntent } from '../events/panel';

declare function acquireVsCodeApi(): {
  postMessage(message: PanelIntent): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

const RUN_ID = 'run/id';
const host = acquireVsCodeApi();

export function send(intent: PanelIntent): void {
  host.postMessage(intent);
}

const readers = new Set<(key: string) => void>();

/** VS Code may discard a hidden view. What is kept comes back with it, and after a reload. */
export function keep(key: string, value: unknown): void {
  const state = { ...host.getState(), [key]: value };
  if (value === undefined) delete state[key];
  host.setState(state);
  if (!isOfRun(key)) send({ type: 'keep', kept: only(state, (other) => !isOfRun(other)) });
  for (const tell of readers) tell(key);
}

/** The host's copy is the later one: the editor stores a view's state only every few seconds. */
export function takeKept(kept: Kept): void {
  host.setState({ ...only(host.getState(), isOfRun), ...kept });
}

export function keptKeys(): string[] {
  return Object.keys(host.getState() ?? {});
}

export function recall<T>(key: string): T | undefined {
  return host.getState()?.[key] as T | undefined;
}

/** State that outlasts the view. A key that starts with `run/` lasts until another run is shown. */
export function useKept<T>(key: string, initial: T): [T, (value: T | undefined) => void] {
  const [, redraw] = useState<unknown>();
  useLayoutEffect(() => {
    const tell = (changed: string): void => void (changed === key && redraw({}));
    readers.add(tell);
    return () => void readers.delete(tell);
  }, [key]);
  return [recall<T>(key) ?? initial, (value) => keep(key, value)];
}

export function forgetOtherRuns(runId: string | undefined): void {
  if (recall(RUN_ID) !== runId) host.setState({ ...only(host.getState(), (key) => !isOfRun(key)), [RUN_ID]: runId });
}

function isOfRun(key: string): boolean {
  return key.startsWith('run/');
}

function only(state: Kept | undefined, isWanted: (key: string) => boolean): Kept {
  return Object.fromEntries(Object.entries(state ?? {}).filter(([key]) => isWanted(key)));
}
