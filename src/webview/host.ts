import { useState } from 'preact/hooks';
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

/** VS Code may discard a hidden view. What is kept comes back with it. */
export function keep(key: string, value: unknown): void {
  host.setState({ ...host.getState(), [key]: value });
}

export function recall<T>(key: string): T | undefined {
  return host.getState()?.[key] as T | undefined;
}

/** State that outlasts the view. A key that starts with `run/` lasts until another run is shown. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState<unknown>();
  const set = (value: T): void => {
    keep(key, value);
    redraw({});
  };
  return [recall<T>(key) ?? initial, set];
}

export function forgetOtherRuns(runId: string | undefined): void {
  if (recall('runId') === runId) return;
  const lasting = Object.entries(host.getState() ?? {}).filter(([key]) => !key.startsWith('run/'));
  host.setState({ ...Object.fromEntries(lasting), runId });
}
