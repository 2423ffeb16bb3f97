import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { PanelSetup } from '../../events/panel';
import type { Activity } from '../../events/run-state';
import { OUTCOME_LABELS } from '../../events/wording';
import { Button, Icon, IconButton } from '../controls';
import { BUSY, type Mark, OUTCOME_MARKS, UNFINISHED, WORKFLOW_LABELS } from '../labels';
import { PastPins, Pins } from '../pins';
import { Gauges } from './gauges';
import { Machine } from './machine';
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
  const { start, machines, activity } = run.state;
  const { label, ...mark } = statusOf(run);
  const heading = useRef<HTMLHeadingElement>(null);
  // The control that had the focus is gone when a step ends. Never pass it to a button, where a stray key could accept.
  useEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) heading.current?.focus();
  }, [activity]);
  const goal = start?.goal ?? (start && start.workflow !== 'fix' ? WORKFLOW_LABELS[start.workflow] : undefined);
  return (
    <header>
      <div class="status">
        <Icon {...mark} />
        <h2 class="clipped" ref={heading} tabIndex={-1} aria-live="polite">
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
      {goal && (
        <p class="goal" title={goal}>
          {goal}
        </p>
      )}
      {run.live ? <Pins pins={setup.pins} /> : <PastPins pins={start?.pins ?? []} />}
      <Gauges run={run} />
      {machines.map((machine) => (
        <Machine key={machine.name} machine={machine} live={run.live} />
      ))}
    </header>
  );
}

function statusOf({ state: { ending, activity }, live }: ShownRun): Status {
  if (ending) return { ...OUTCOME_MARKS[ending.outcome], label: OUTCOME_LABELS[ending.outcome] };
  return live ? ACTIVITIES[activity] : { ...UNFINISHED, label: 'Unfinished' };
}
