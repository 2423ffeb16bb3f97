import type { VNode } from 'preact';
import type { Failure } from '../../events/checks';
import { type PanelIntent, targetOf } from '../../events/panel';
import { Button, FileLink, Fold } from '../controls';
import { WithFileLinks } from '../file-links';

/** It would push the values out of sight, and says only what a failed test already implies. */
const ASSERTION_PREFIX = /^AssertionError(?: \[\w+\])?: /;

interface Props {
  failure: Failure;
  id: string;
  /** Where to go when it has no place in a file. */
  openLog: PanelIntent;
  /** The name of its check, if it can be fixed from here. */
  fixableIn?: string;
}

export function FailureRow({ failure, id, openLog, fixableIn }: Props): VNode {
  const { kind, name, message, rule, detail, file, line, column } = failure;
  const diagnostic = kind === 'diagnostic';
  const label = diagnostic ? message : name;
  return (
    <div class="failure">
      <Fold id={id} title={<span class="clamped">{label}</span>}>
        <pre tabIndex={0}>
          <WithFileLinks text={detail ?? message} />
        </pre>
      </Fold>
      {!diagnostic && <samp class="gist clamped muted">{message.replace(ASSERTION_PREFIX, '')}</samp>}
      <div class="headline">
        <p class="small">
          {file ? (
            <FileLink path={file} line={line} column={column} />
          ) : (
            <Button look="link" does={openLog}>
              Open the log
            </Button>
          )}{' '}
          {rule && <span class="muted">{rule}</span>}
        </p>
        {fixableIn !== undefined && (
          <Button
            icon="sparkle"
            title={`Fix only this: ${label}`}
            does={{ type: 'fix', target: targetOf(fixableIn, failure), title: `Fix ${label}` }}
          >
            Fix
          </Button>
        )}
      </div>
    </div>
  );
}
