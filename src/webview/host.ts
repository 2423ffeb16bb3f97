import { useLayoutEffect, useState } from 'preact/hooks';
import type { PanelIntent } from '../events/panel';

type Kept = Record<string, unknown>;
declare function acquireVsCodeApi(): {
  postMessage(message: PanelIntent): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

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
  for (const tell of readers) tell(key);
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
  if (recall('runId') === runId) return;
  const lasting = Object.entries(host.getState() ?? {}).filter(([key]) => !key.startsWith('run/'));
  host.setState({ ...Object.fromEntries(lasting), runId });
}
