import type { VNode } from 'preact';
import type { PanelSetup } from '../../events/panel';
import { Button, Fold } from '../controls';
import { Captioned, Checkbox, Select, TextBox } from '../fields';
import { send } from '../host';
import { BACKEND_LABELS } from '../labels';
import { type ChangeDraft, type Draft, describeOptions } from './draft';

export function Options({ setup, draft, change }: { setup: PanelSetup; draft: Draft; change: ChangeDraft }): VNode {
  const fixing = draft.workflow === 'fix';
  const paths = (key: 'editable' | 'allow', label: string, placeholder: string): VNode => (
    <Captioned caption={label}>
      <TextBox
        label={label}
        placeholder={placeholder}
        value={draft[key]}
        onChange={(text) => change({ [key]: text })}
      />
    </Captioned>
  );
  const title = (
    <>
      <b>Options</b> <small class="clipped">{describeOptions(draft).join(' · ')}</small>
    </>
  );
  return (
    <Fold id="options" look="section" title={title}>
      <div class="options">
        {fixing && (
          <Checkbox
            label="Choose which failures to fix"
            hint="The rest may stay red, but not grow."
            value={draft.pickFailures}
            onChange={(pickFailures) => change({ pickFailures })}
          />
        )}
        <Checkbox
          label="Have a second reader"
          hint="It reads each fix for faults that the checks miss."
          value={setup.review}
          onChange={(review) => send({ type: 'set-review', review })}
        />
        <Checkbox
          label="Accept patches automatically"
          hint="A warning still stops for you."
          value={setup.approval === 'auto'}
          onChange={(automatic) => send({ type: 'set-approval', approval: automatic ? 'auto' : 'ask' })}
        />
        <Captioned caption="Run checks on">
          <Select
            label="Run checks on"
            options={BACKEND_LABELS}
            value={setup.backend}
            onChange={(backend) => send({ type: 'choose-backend', backend })}
          />
        </Captioned>
        {setup.backend === 'gibil' && (
          <Checkbox
            label="Rehearse patches on the VM"
            hint="You are asked only about one that passes."
            value={setup.rehearse}
            onChange={(rehearse) => send({ type: 'set-rehearse', rehearse })}
          />
        )}
        {paths('editable', 'Edit only', 'e.g. src/cart/**')}
        {paths('allow', 'Allow edits to protected files', 'e.g. test/cart.test.js')}
        {fixing && (
          <Captioned caption="Log of a failed CI job">
            <TextBox
              label="Log of a failed CI job"
              look="code"
              placeholder="Paste it here"
              value={draft.ciLog}
              onChange={(ciLog) => change({ ciLog })}
            />
          </Captioned>
        )}
        <Button look="link" does={{ type: 'set-api-key' }}>
          Set API Key…
        </Button>
      </div>
    </Fold>
  );
}
