import type { VNode } from 'preact';
import type { PanelSetup } from '../../events/panel';
import { Button } from '../controls';
import { Dock } from './dock';
import { Entries } from './entries';
import { Header } from './header';
import { Report } from './report';
import type { ShownRun } from './shown-run';
import { useFollowing } from './use-following';
import { useRestingFocus } from './use-resting-focus';

export function RunView({ run, setup }: { run: ShownRun; setup: PanelSetup }): VNode {
  const { state } = run;
  const { scroller, following, follow } = useFollowing(state.pendingPatchId ?? state.pendingQuestion?.id);
  useRestingFocus(state.activity);
  return (
    <main class="run">
      <Header run={run} setup={setup} />
      <section class={following ? 'scroller following' : 'scroller'} ref={scroller} tabIndex={0} aria-label="Timeline">
        <div>
          <Entries run={run} />
          {state.ending && <Report state={state} ending={state.ending} />}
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
        <Dock run={run} setup={setup} />
      </div>
    </main>
  );
}
