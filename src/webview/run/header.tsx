import type { VNode } from 'preact';
import type { PanelSetup, RunNotes } from '../../events/panel';
import type { Activity, RunState } from '../../events/run-state';
import { OUTCOME_LABELS, listOf } from '../../events/wording';
import { Button, Icon, IconButton } from '../controls';
import { BUSY, type Mark, OUTCOME_MARKS, UNFINISHED, describePurpose, formatStart } from '../labels';
import { Sentence } from '../markdown';
import { Pins } from '../pins';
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

export function Header({ run, setup, notes }: { run: ShownRun; setup: PanelSetup; notes: RunNotes }): VNode {
  const { start, machines } = run.state;
  const { label, ...mark } = statusOf(run, notes);
  const goal = start && describePurpose(start);
  const caveats = run.live ? [] : caveatsOn(run.state, notes);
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
            <Button icon="debug-stop" disabled={notes.isStopping} does={{ type: 'stop' }}>
              Stop
            </Button>
          </>
        ) : (
          <IconButton icon="close" label="Close this run" does={{ type: 'close-run' }} />
        )}
      </div>
      {caveats.length > 0 && (
        <div class="marked" role="status">
          <Icon icon="history" tone="warning" />
          <p class="grows">
            <Sentence text={caveats.join(' ')} />{' '}
            <Button look="link" does={{ type: 'run-checks' }}>
              Run the checks now
            </Button>
          </p>
        </div>
      )}
      {goal && (
        <p class="goal" title={goal}>
          {goal}
        </p>
      )}
      {run.live && <Pins pins={setup.pins} />}
      <Gauges run={run} />
      <Machines machines={machines} live={run.live} />
    </header>
  );
}

/** Why the verdict may not be about the files as they are now. */
function caveatsOn({ start, ending, checkpoints }: RunState, notes: RunNotes): string[] {
  const { isPast, wasInterrupted, changedSince = [] } = notes;
  const last = checkpoints.at(-1);
  const restoredTo = ending && last?.kind === 'restore' ? last.restoredTo : undefined;
  return [
    wasInterrupted
      ? 'It was stopped when the window was reloaded or closed.'
      : isPast && start && `A past run, from ${formatStart(new Date(start.at))}.`,
    restoredTo !== undefined && `Restored to checkpoint ${restoredTo} after this verdict.`,
    changedSince.length > 0 && `${listOf(changedSince)} changed since.`,
  ].filter((text) => typeof text === 'string');
}

function statusOf({ state: { ending, activity, retryReason }, live }: ShownRun, notes: RunNotes): Status {
  if (ending) {
    const [mark, label] = [OUTCOME_MARKS[ending.outcome], OUTCOME_LABELS[ending.outcome]];
    const isOld = (notes.isPast && !notes.wasInterrupted) || notes.changedSince?.length;
    return isOld ? { ...mark, tone: 'muted', label: `Earlier: ${label}` } : { ...mark, label };
  }
  if (!live) return { ...UNFINISHED, label: 'Unfinished' };
  if (notes.isStopping) return { ...BUSY, label: 'Stopping' };
  const retrying = activity === 'thinking' && retryReason;
  return retrying ? { icon: 'watch', tone: 'warning', label: 'Retrying' } : ACTIVITIES[activity];
}
