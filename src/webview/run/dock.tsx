import type { VNode } from 'preact';
import type { PanelSetup, ReviewProgress, RunNotes } from '../../events/panel';
import { Button, IconButton } from '../controls';
import { TextBox } from '../fields';
import { BLANK_DRAFT, addToGoal, choicesOf, describeOptions, lacksGoal, useDraft } from '../home/draft';
import { send, useKept } from '../host';
import { WORKFLOW_LABELS } from '../labels';
import { replyKey, Unsent, useUnsent } from '../unsent';
import { QuestionForm } from './question';
import type { ShownRun } from './shown-run';

const MODIFIER = /Mac/.test(navigator.userAgent) ? '⌃⌘' : 'Alt+';

/** Below the timeline, always in view: whatever the user can do next. */
export function Dock(props: { run: ShownRun; setup: PanelSetup; notes: RunNotes }): VNode {
  const { run, setup, notes } = props;
  if (!run.live) return <RunAgain setup={setup} />;
  const { start, pendingPatchId, pendingQuestion } = run.state;
  const textKey = replyKey(start?.runId, pendingPatchId ?? pendingQuestion?.id);
  return (
    <>
      {pendingPatchId !== undefined && (
        <Review key={pendingPatchId} patchId={pendingPatchId} textKey={textKey} progress={notes.review} />
      )}
      {pendingQuestion && <QuestionForm key={pendingQuestion.id} question={pendingQuestion} textKey={textKey} />}
      <Steer key="steer" givesWay={pendingQuestion !== undefined} />
    </>
  );
}

function Review({
  patchId,
  textKey,
  progress,
}: {
  patchId: string;
  textKey: string;
  progress?: ReviewProgress;
}): VNode {
  const [isRejecting, setRejecting] = useKept(`run/rejecting/${patchId}`, false);
  const [reason, setReason] = useKept(textKey, '');
  if (isRejecting) {
    const reject = (): void => {
      send({ type: 'reject-patch', patchId, reason: reason.trim() });
      setReason(undefined);
    };
    return (
      <section class="request" aria-label="Review" tabIndex={-1}>
        <TextBox
          label="Reason for rejecting"
          placeholder="Tell the model why (optional)"
          value={reason}
          onChange={setReason}
          onSubmit={reject}
          onEscape={() => setRejecting(false)}
          takesFocus
        />
        <div class="buttons">
          <Button look="primary" does={reject}>
            Reject Patch
          </Button>
          <Button does={() => setRejecting(false)}>Back</Button>
        </div>
      </section>
    );
  }
  const { open = 1, accepted = 0, rejected = 0, isReady = false } = progress ?? {};
  const decided = [accepted && `${accepted} accepted`, rejected && `${rejected} rejected`].filter(Boolean);
  return (
    <section class="request" aria-label="Review" tabIndex={-1}>
      <small role="status">
        {decided.length
          ? `${decided.join(', ')}, ${open} to decide`
          : `In the diff, ${MODIFIER}Y accepts a change and ${MODIFIER}X rejects it.`}
      </small>
      <div class="buttons">
        <Button look="primary" icon="check" disabled={!isReady} does={{ type: 'accept-patch', patchId }}>
          {open > 1 ? `Accept ${decided.length ? 'the Other' : 'All'} ${open}` : 'Accept'}
        </Button>
        <Button icon="close" does={() => setRejecting(true)}>
          Reject…
        </Button>
      </div>
      <div class="inline spread">
        <Button look="link" title="Decide change by change, or edit the patch" does={{ type: 'open-review' }}>
          Open diff
        </Button>
        <Button
          look="link"
          title="A warning still stops for you"
          disabled={!isReady}
          does={{ type: 'accept-patch', patchId, restOfRun: true }}
        >
          Accept the rest of this run
        </Button>
      </div>
    </section>
  );
}

/** It gives way to a question, but never while there are words in it. */
function Steer({ givesWay }: { givesWay: boolean }): VNode | null {
  const [text, setText] = useUnsent();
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
      <Unsent onAddToGoal={addToGoal} />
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
