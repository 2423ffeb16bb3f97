import type { VNode } from 'preact';
import type { PanelSetup, RunNotes } from '../../events/panel';
import { IconButton } from '../controls';
import { TextBox } from '../fields';
import { send } from '../host';
import { replyKey, useUnsent } from '../unsent';
import { NextSteps, carryOn, promptAfter } from './next-steps';
import { QuestionForm } from './question';
import { Review } from './review';
import type { ShownRun } from './shown-run';

/** Below the timeline, always in view: whatever the user can do next. */
export function Dock(props: { run: ShownRun; setup: PanelSetup; notes: RunNotes }): VNode {
  const { run, setup, notes } = props;
  const { pendingPatchId, pendingQuestion } = run.live ? run.state : {};
  const textKey = replyKey(run.state.start?.runId, pendingPatchId ?? pendingQuestion?.id);
  return (
    <>
      {pendingPatchId !== undefined && (
        <Review key={pendingPatchId} patchId={pendingPatchId} textKey={textKey} progress={notes.review} />
      )}
      {pendingQuestion && <QuestionForm key={pendingQuestion.id} question={pendingQuestion} textKey={textKey} />}
      {!run.live && <NextSteps key="next" state={run.state} setup={setup} />}
      <MessageBox key="message" run={run} givesWay={pendingQuestion !== undefined} />
    </>
  );
}

/** It steers a run that is going, and carries on one that has ended. It gives way to a question, but never with words in it. */
function MessageBox({ run: { state, live }, givesWay }: { run: ShownRun; givesWay: boolean }): VNode | null {
  const [text, setText] = useUnsent();
  if (givesWay && !text) return null;
  const submit = (): void => {
    if (!text.trim()) return;
    if (!live) return carryOn(state);
    send({ type: 'steer', text: text.trim() });
    setText('');
  };
  return (
    <div class="steer">
      <TextBox
        label="Message to the model"
        placeholder={live ? 'Steer the model…' : promptAfter(state.ending)}
        value={text}
        onChange={setText}
        onSubmit={submit}
      />
      <IconButton icon="send" label="Send" disabled={!text.trim()} does={submit} />
    </div>
  );
}
