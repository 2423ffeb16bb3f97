import type { VNode } from 'preact';
import type { Cap, Ending } from '../../events/events';
import type { PanelSetup, ResumeStep } from '../../events/panel';
import type { RunState } from '../../events/run-state';
import { formatAmount, listOf } from '../../events/wording';
import { Button } from '../controls';
import { BLANK_DRAFT, type Draft, addToGoal, choicesOf, describeOptions, lacksGoal, useDraft } from '../home/draft';
import { send } from '../host';
import { WORKFLOW_LABELS, isSuccess } from '../labels';
import { takeUnsent, useUnsent } from '../unsent';

interface Offer {
  label: string;
  step: ResumeStep;
  /** All that the click grants, which a label has no room for. */
  grants?: string[];
}

/** The buttons of a run that has ended. The main one carries it on, unless its work is done and no more is asked. */
export function NextSteps({ state, setup }: { state: RunState; setup: PanelSetup }): VNode {
  const { ending } = state;
  const [typed] = useUnsent();
  const isDone = ending && !typed.trim() && (isSuccess(ending.outcome) || hasNothingToResume(ending));
  const offers = isDone ? [] : offersAfter(ending);
  return (
    <section class="next" aria-label="Next steps" tabIndex={-1}>
      {offers[0]?.grants?.map((grant) => (
        <samp class="plain">{grant}</samp>
      ))}
      <div class="buttons">
        {isDone
          ? !setup.problem && <NewRun />
          : offers.map(({ label, step }, index) => (
              <Button
                look={index ? 'secondary' : 'primary'}
                icon={index ? undefined : 'debug-continue'}
                does={() => carryOn(state, step)}
              >
                {label}
              </Button>
            ))}
        <Button title="To the options and past runs" does={{ type: 'close-run' }}>
          Back
        </Button>
      </div>
      {isDone && <WhatWouldRun setup={setup} />}
    </section>
  );
}

/** Whatever is in the message box goes with it. */
export function carryOn({ ending }: RunState, step: ResumeStep = {}): void {
  const message = takeUnsent();
  if (!ending || !hasNothingToResume(ending)) return send({ type: 'resume', step: { ...step, message } });
  send({ type: 'start', choices: { workflow: 'fix', goal: message } });
  // The form keeps it until that run succeeds.
  addToGoal(message ?? '');
}

export function promptAfter(ending: Ending | undefined): string {
  if (ending && isSuccess(ending.outcome)) return 'Ask for a change…';
  if (ending && hasNothingToResume(ending)) return 'Fix them, with a hint…';
  return ending?.next?.message === 'answer' ? 'Answer the model…' : 'Go on, with a hint…';
}

/** It only ran the checks, or was a dry run. */
function hasNothingToResume({ outcome }: Ending): boolean {
  return outcome === 'failing' || outcome === 'proposed';
}

function offersAfter(ending: Ending | undefined): Offer[] {
  const { allow = [], allowCommand, raise, fixFlaky } = ending?.next ?? {};
  const more = Object.entries(raise ?? {}).map(([cap, amount]) => formatAmount(cap as Cap, amount));
  const step = { budget: raise, fixFlaky };
  const usual = ending?.outcome === 'error' ? 'Try Again' : 'Go On';
  const plain = { step, label: more.length ? `Go On for ${listOf(more)}` : fixFlaky ? 'Fix the Flaky Tests' : usual };
  if (!allow.length && !allowCommand) return [plain];
  const granting = {
    label: 'Allow and Go On',
    step: { ...step, allow, allowCommands: allowCommand ? [allowCommand] : undefined },
    grants: [...(allowCommand ? [`Run: ${allowCommand} …`] : []), ...allow.map((glob) => `Edit: ${glob}`)],
  };
  return [granting, plain];
}

function useUsableDraft(): Draft {
  const [typed] = useDraft();
  return lacksGoal(typed) ? BLANK_DRAFT : typed;
}

/** Starts what the form holds. */
function NewRun(): VNode {
  return (
    <Button
      look="primary"
      icon="play"
      title="Start a new run"
      does={{ type: 'start', choices: choicesOf(useUsableDraft()) }}
    >
      Fix Until Green
    </Button>
  );
}

function WhatWouldRun({ setup }: { setup: PanelSetup }): VNode {
  const draft = useUsableDraft();
  const commands = setup.checks.map(({ command }) => command).join(' · ');
  const choices = [draft.workflow !== 'fix' && WORKFLOW_LABELS[draft.workflow], draft.goal.trim()];
  const summary = [...describeOptions(draft), ...choices].filter(Boolean).join(' · ');
  return (
    <>
      {commands && (
        <samp class="clipped muted" title={commands}>
          {commands}
        </samp>
      )}
      {summary && (
        <small class="clipped" title={summary}>
          {summary}
        </small>
      )}
    </>
  );
}
