import type { VNode } from 'preact';
import type { WorkflowName } from '../../events/events';
import type { PanelSetup } from '../../events/panel';
import { Button, Icon } from '../controls';
import { Checkbox, Select, TextBox } from '../fields';
import { send } from '../host';
import { BACKEND_LABELS, WORKFLOW_LABELS, describeBudget } from '../labels';
import { Pins } from '../pins';
import { Unsent } from '../unsent';
import { Checks } from './checks';
import { type ChangeDraft, type Draft, addToGoal, choicesOf, lacksGoal, useDraft } from './draft';
import { History } from './history';
import { Options } from './options';
import { Problem } from './problem';

const GOAL_PROMPTS: Record<WorkflowName, string> = {
  fix: 'Anything the model should know? (optional)',
  feature: 'Describe the feature or the bug. You approve a list of tests before any code is written.',
  'update-tests': 'What behaviour changed on purpose? The source stays as it is.',
  refactor: 'What should be refactored? Tests that record its behaviour come first.',
  'add-tests': 'Which code needs tests?',
};

export function Home({ setup }: { setup: PanelSetup }): VNode {
  const [draft, change] = useDraft();
  return (
    <main class="home">
      <div class="launcher">
        {setup.folders.length > 1 && (
          <Select
            label="Folder"
            options={Object.fromEntries(setup.folders.map((folder) => [folder, folder]))}
            value={setup.folder ?? ''}
            onChange={(folder) => send({ type: 'choose-folder', folder })}
          />
        )}
        {setup.problem ? <Problem {...setup.problem} /> : <StartForm setup={setup} draft={draft} change={change} />}
      </div>
      {!setup.problem && <Options setup={setup} draft={draft} change={change} />}
      {setup.history.length > 0 && <History runs={setup.history} />}
    </main>
  );
}

function StartForm({ setup, draft, change }: { setup: PanelSetup; draft: Draft; change: ChangeDraft }): VNode {
  const start = (): void => {
    if (!lacksGoal(draft)) send({ type: 'start', choices: choicesOf(draft) });
  };
  return (
    <>
      <Select
        label="Workflow"
        options={WORKFLOW_LABELS}
        value={draft.workflow}
        onChange={(workflow) => change({ workflow })}
      />
      <TextBox
        label="Goal"
        look="tall"
        placeholder={GOAL_PROMPTS[draft.workflow]}
        value={draft.goal}
        onChange={(goal) => change({ goal })}
        onSubmit={start}
      />
      <Unsent onAddToGoal={addToGoal} />
      {draft.workflow === 'feature' && (
        <Checkbox label="Refactor once green" value={draft.refactor} onChange={(refactor) => change({ refactor })} />
      )}
      <Pins pins={setup.pins} offersMore />
      <Button
        look="primary"
        icon="play"
        disabled={lacksGoal(draft)}
        title={lacksGoal(draft) ? 'Describe the goal first' : undefined}
        does={start}
      >
        Fix Until Green
      </Button>
      <Button title="Lists what fails. It needs no model and changes nothing." does={{ type: 'run-checks' }}>
        Run Checks
      </Button>
      <Checks {...setup} />
      <Terms setup={setup} />
    </>
  );
}

/** Who proposes, who approves and where it stops: what a person should know before spending anything. */
function Terms({ setup }: { setup: PanelSetup }): VNode {
  const automatic = setup.approval === 'auto';
  return (
    <ul class="terms">
      <li class="marked">
        <Icon icon="sparkle" />
        <Button look="link" title="Choose the model" does={{ type: 'choose-model' }}>
          {setup.model}
        </Button>
      </li>
      <li class="marked">
        <Icon icon={automatic ? 'check-all' : 'eye'} tone={automatic ? 'warning' : undefined} />
        {automatic ? 'Patches are accepted automatically' : 'You approve every change'}
      </li>
      <li class="marked">
        <Icon icon="comment-discussion" tone={setup.review ? undefined : 'warning'} />
        {setup.review ? 'A second reader reads each fix' : 'No second reader'}
      </li>
      {setup.backend !== 'local' && (
        <li class="marked">
          <Icon icon={setup.backend === 'gibil' ? 'vm' : 'shield'} />
          {BACKEND_LABELS[setup.backend]}
          {setup.backend === 'gibil' && setup.rehearse && ', patches rehearsed'}
        </li>
      )}
      <li class="marked">
        <Icon icon="dashboard" />
        Up to {describeBudget(setup.budget)}
      </li>
    </ul>
  );
}
