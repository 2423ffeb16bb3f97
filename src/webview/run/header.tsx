import type { VNode } from 'preact';
import type { PanelSetup } from '../../events/panel';
import type { Activity, RunState } from '../../events/run-state';
import { OUTCOME_LABELS } from '../../events/wording';
import { Button, Icon, IconButton } from '../controls';
import { BUSY, type Mark, OUTCOME_MARKS, UNFINISHED, describePurpose } from '../labels';
import { PastPins, Pins } from '../pins';
import { Gauges } from './gauges';
import { Machines } from './machine';
import type { ShownRun } from './shown-run';

type Status = Mark & { label: string };

const ACTIVITIES: Record<Activity, Status> = {
  starting: { ...BUSY, label: 'Starting' },
  checking: { ...BUSY, label: 'Checking' },
  thinking: { ...BUSY, label: 'Thinking' },
  reviewing: { icon: 'eye', tone: 'accent', label: 'Your review' },
  asking: { icon: 'question', tone: 'accent', label: 'Your answer' },
  finished: { ...UNFINISHED, label: 'Finished' },
};

export function Header({ run, setup }: { run: ShownRun; setup: PanelSetup }): VNode {
  const { start, machines } = run.state;
  const { label, ...mark } = statusOf(run);
  const goal = start && describePurpose(start);
  const restoredTo = restoredSinceTheEnd(run.state);
  return (
    <header>
      <div class="status">
        <Icon {...mark} />
        <h2 class="clipped" tabIndex={-1} aria-live="polite">
          {label}
        </h2>
        {run.live ? (
          <>
            <IconButton icon="pin" label="Pin files" does={{ type: 'add-pin' }} />
            <IconButton icon="terminal" label="Show Terminal" does={{ type: 'show-terminal' }} />
            <Button icon="debug-stop" does={{ type: 'stop' }}>
              Stop
            </Button>
          </>
        ) : (
          <IconButton icon="close" label="Close this run" does={{ type: 'close-run' }} />
        )}
      </div>
      {restoredTo !== undefined && (
        <p class="marked" role="status">
          <Icon icon="history" tone="warning" />
          <span>Restored to checkpoint {restoredTo} after this verdict.</span>
        </p>
      )}
      {goal && (
        <p class="goal" title={goal}>
          {goal}
        </p>
      )}
      {run.live ? <Pins pins={setup.pins} /> : <PastPins pins={start?.pins ?? []} />}
      <Gauges run={run} />
      <Machines machines={machines} live={run.live} />
    </header>
  );
}

/** The verdict is then no longer about the files as they are. */
function restoredSinceTheEnd({ ending, checkpoints }: RunState): number | undefined {
  const last = checkpoints.at(-1);
  return ending && last?.kind === 'restore' ? last.restoredTo : undefined;
}

function statusOf({ state: { ending, activity, retryReason }, live }: ShownRun): Status {
  if (ending) return { ...OUTCOME_MARKS[ending.outcome], label: OUTCOME_LABELS[ending.outcome] };
  if (!live) return { ...UNFINISHED, label: 'Unfinished' };
  const retrying = activity === 'thinking' && retryReason;
  return retrying ? { icon: 'watch', tone: 'warning', label: 'Retrying' } : ACTIVITIES[activity];
}
