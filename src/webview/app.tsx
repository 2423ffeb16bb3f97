import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { PanelSetup, RunNotes, ToPanel } from '../events/panel';
import { clearDraftOf } from './home/draft';
import { Home } from './home/home';
import { forgetOtherRuns, send, takeKept } from './host';
import { isSuccess } from './labels';
import { RunView } from './run/run-view';
import { type ShownRun, extendRun } from './run/shown-run';
import { addUnsent, replyKey, rescueReplies } from './unsent';
import { setClock } from './use-now';

export function App(): VNode | null {
  const [setup, setSetup] = useState<PanelSetup>();
  const [run, setRun] = useState<ShownRun>();
  const [notes, setNotes] = useState<RunNotes>({});

  useLayoutEffect(() => {
    window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => {
      if (data.type === 'setup') setSetup(data.setup);
      else if (data.type === 'kept') takeKept(data.kept);
      else if (data.type === 'unsent') addUnsent(data.text);
      else if (data.type === 'notes') setNotes(data.notes);
      else setRun((shown) => runAfter(shown, data));
    });
    send({ type: 'ready' });
  }, []);

  if (!setup) return null;
  const { start, pendingPatchId, pendingQuestion } = run?.state ?? {};
  rescueReplies(run?.live ? replyKey(start?.runId, pendingPatchId ?? pendingQuestion?.id) : undefined);
  if (!run) return <Home setup={setup} />;
  forgetOtherRuns(start?.runId);
  return <RunView key={start?.runId} run={run} setup={setup} notes={notes} />;
}

function runAfter(shown: ShownRun | undefined, message: Extract<ToPanel, { events: unknown }>): ShownRun | undefined {
  const latest = message.events.at(-1);
  if (message.type === 'show-run') {
    return latest || message.live ? extendRun(undefined, message.events, message.live) : undefined;
  }
  if (!latest) return shown;
  setClock(latest.at);
  const run = extendRun(shown, message.events, shown?.live ?? true);
  const { start, ending } = run.state;
  if (start && ending && !shown?.state.ending && isSuccess(ending.outcome)) clearDraftOf(start);
  return run;
}
