import type { VNode } from 'preact';
import type { CheckSummary } from '../../events/checks';
import type { PanelSetup } from '../../events/panel';
import { Fold, Icon, IconButton } from '../controls';
import { Sentence } from '../markdown';

/** What a run will check, what it could, and what it says nothing of. */
export function Checks({ checks, offered, notChecked }: PanelSetup): VNode {
  return (
    <div class="checks">
      <ul class="commands" aria-label="Commands that will run">
        {checks.map((check) => (
          <Row key={keyOf(check)} check={check} isOn canChange={checks.length > 1} />
        ))}
      </ul>
      {offered.length > 0 && (
        <Fold id="offered" title={<span class="muted">{offered.length} offered</span>}>
          <ul class="commands" aria-label="Commands on offer">
            {offered.map((check) => (
              <Row key={keyOf(check)} check={check} isOn={false} canChange />
            ))}
          </ul>
        </Fold>
      )}
      {notChecked.length > 0 && (
        <Fold id="not-checked" title={<span class="muted">{notChecked.length} not checked</span>}>
          <ul class="commands" aria-label="Not checked">
            {notChecked.map(({ what, reason }) => (
              <li class="marked">
                <Icon icon="eye-closed" tone="muted" />
                <span>
                  <Sentence text={what} />{' '}
                  <small>
                    <Sentence text={reason} />
                  </small>
                </span>
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </div>
  );
}

const keyOf = ({ cwd, command }: CheckSummary): string => `${cwd} ${command}`;

function Row({ check, isOn, canChange }: { check: CheckSummary; isOn: boolean; canChange: boolean }): VNode {
  const { name, command, cwd, final, origin, variables } = check;
  const notes = [
    cwd !== '.' && `in ${cwd}`,
    variables && `with ${variables}`,
    final && 'once the rest pass',
    `from ${origin}`,
  ];
  return (
    <li class="marked" title={name}>
      <Icon icon="terminal" tone="muted" />
      <span>
        <samp>{command}</samp>
        <small>{notes.filter(Boolean).join(', ')}</small>
      </span>
      {canChange && (
        <IconButton
          icon={isOn ? 'remove' : 'add'}
          label={`${isOn ? 'Leave out' : 'Add'} ${name}`}
          does={{ type: 'choose-check', command, cwd, isOn: !isOn }}
        />
      )}
    </li>
  );
}
