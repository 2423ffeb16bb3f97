import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PanelSetup, RunNotes } from '../../events/panel';
import { Button } from '../controls';
import { KnownFiles } from '../file-links';
import { Dock } from './dock';
import { Entries } from './entries';
import { Header } from './header';
import { Report } from './report';
import type { ShownRun } from './shown-run';
import { useFollowing } from './use-following';
import { useRestingFocus } from './use-resting-focus';

export function RunView({ run, setup, notes }: { run: ShownRun; setup: PanelSetup; notes: RunNotes }): VNode {
  const { state } = run;
  const waitingFor = run.live ? (state.pendingPatchId ?? state.pendingQuestion?.id) : 'next step';
  const { scroller, following, follow } = useFollowing(waitingFor);
  useRestingFocus(`${state.activity} ${waitingFor} ${notes.review?.objections.length}`);
  const [root, paths] = [state.start?.root ?? '', run.timeline.files];
  const files = useMemo(() => ({ root, paths }), [root, paths]);
  return (
    <KnownFiles.Provider value={files}>
      <main class="run">
        <Header run={run} setup={setup} notes={notes} />
        <section
          class={following ? 'scroller following' : 'scroller'}
          ref={scroller}
          tabIndex={0}
          aria-label="Timeline"
        >
          <div>
            <Entries run={run} inDock={notes.review?.objections} />
            {state.ending && <Report run={run} ending={state.ending} />}
          </div>
        </section>
        <div class="dock">
          {run.live && !following && (
            <div class="jump">
              <Button icon="arrow-down" does={follow}>
                Latest
              </Button>
            </div>
          )}
          <Dock run={run} setup={setup} notes={notes} />
        </div>
      </main>
    </KnownFiles.Provider>
  );
}
