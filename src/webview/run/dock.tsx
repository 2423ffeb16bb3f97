import type { VNode } from 'preact';
import type { PanelSetup } from '../../events/panel';
import { Button, IconButton } from '../controls';
import { TextBox } from '../fields';
import { BLANK_DRAFT, choicesOf, describeOptions, lacksGoal, useDraft } from '../home/draft';
import { send, useKept } from '../host';
import { WORKFLOW_LABELS } from '../labels';
import { QuestionForm } from './question';
import type { ShownRun } from './shown-run';

/** Below the timeline, always in view: whatever the user can do next. */
export function Dock({ run: { state, live }, setup }: { run: ShownRun; setup: PanelSetup }): VNode {
  if (!live) return <RunAgain setup={setup} />;
  const { pendingPatchId, pendingQuestion } = state;
  return (
    <>
      {pendingPatchId !== undefined && <Review key={pendingPatchId} id={`run/reason/${pendingPatchId}`} />}
      {pendingQuestion && <QuestionForm key={pendingQuestion.id} question={pendingQuestion} />}
      <Steer key="steer" givesWay={pendingQuestion !== undefined} />
    </>
  );
}

function Review({ id }: { id: string }): VNode {
  const [reason, setReason] = useKept<string | false>(id, false);
  if (reason !== false) {
    const reject = (): void => send({ type: 'reject-patch', reason: reason.trim() });
    return (
      <section class="request" aria-label="Review" tabIndex={-1}>
        <TextBox
          label="Reason for rejecting"
          placeholder="Tell the model why (optional)"
          value={reason}
          onChange={setReason}
          onSubmit={reject}
          onEscape={() => setReason(false)}
          takesFocus
        />
        <div class="buttons">
          <Button look="primary" does={reject}>
            Reject Patch
          </Button>
          <Button does={() => setReason(false)}>Back</Button>
        </div>
      </section>
    );
  }
  return (
    <section class="request" aria-label="Review" tabIndex={-1}>
      <div class="buttons">
        <Button look="primary" icon="check" does={{ type: 'accept-patch' }}>
          Accept
        </Button>
        <Button icon="close" does={() => setReason('')}>
          Reject…
        </Button>
      </div>
      <div class="inline spread">
        <Button look="link" title="Decide change by change, or edit the patch" does={{ type: 'open-review' }}>
          Open diff
        </Button>
        <Button look="link" title="A warning still stops for you" does={{ type: 'accept-patch', restOfRun: true }}>
          Accept the rest of this run
        </Button>
      </div>
    </section>
  );
}

/** It gives way to a question, but never while there are words in it. */
function Steer({ givesWay }: { givesWay: boolean }): VNode | null {
  const [text, setText] = useKept('run/steer', '');
  if (givesWay && !text) return null;
  const submit = (): void => {
    if (text.trim()) send({ type: 'steer', text: text.trim() });
    setText('');
  };
  return (
    <div class="steer">
      <TextBox
        label="Steer the model"
        placeholder="Steer the model…"
        value={text}
        onChange={setText}
        onSubmit={submit}
      />
      <IconButton icon="send" label="Send" disabled={!text.trim()} does={submit} />
    </div>
  );
}

/** Starts what the form holds, and so says what that is. */
function RunAgain({ setup }: { setup: PanelSetup }): VNode {
  const [typed] = useDraft();
  const draft = lacksGoal(typed) ? BLANK_DRAFT : typed;
  const commands = setup.checks.map(({ command }) => command).join(' · ');
  const choices = [draft.workflow !== 'fix' && WORKFLOW_LABELS[draft.workflow], draft.goal.trim()];
  const summary = [...describeOptions(draft), ...choices].filter(Boolean).join(' · ');
  return (
    <>
      <div class="buttons">
        {!setup.problem && (
          <Button look="primary" icon="play" does={{ type: 'start', choices: choicesOf(draft) }}>
            Fix Until Green
          </Button>
        )}
        <Button title="To the options and past runs" does={{ type: 'close-run' }}>
          Back
        </Button>
      </div>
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
