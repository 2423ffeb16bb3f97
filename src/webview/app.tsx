import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { PanelSetup, ToPanel } from '../events/panel';
import { clearDraft } from './home/draft';
import { Home } from './home/home';
import { forgetOtherRuns, send } from './host';
import { isSuccess } from './labels';
import { RunView } from './run/run-view';
import { type ShownRun, extendRun } from './run/shown-run';
import { setClock } from './use-now';

export function App(): VNode | null {
  const [setup, setSetup] = useState<PanelSetup>();
  const [run, setRun] = useState<ShownRun>();

  useLayoutEffect(() => {
    window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => {
      if (data.type === 'setup') setSetup(data.setup);
      if (data.type === 'show-run') {
        setRun(data.events.length || data.live ? extendRun(undefined, data.events, data.live) : undefined);
      }
      if (data.type === 'events' && data.events.length) {
        setClock(data.events.at(-1)!.at);
        if (data.events.some((event) => event.type === 'run-finished' && isSuccess(event.outcome))) clearDraft();
        setRun((shown) => extendRun(shown, data.events, shown?.live ?? true));
      }
    });
    send({ type: 'ready' });
  }, []);

  if (!setup) return null;
  if (!run) return <Home setup={setup} />;
  forgetOtherRuns(run.state.start?.runId);
  return <RunView key={run.state.start?.runId} run={run} setup={setup} />;
}
