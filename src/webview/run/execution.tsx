import type { VNode } from 'preact';
import { type CheckPurpose, type CheckStatus, type Failure, repeatsFailures } from '../../events/checks';
import type { EntryOf } from '../../events/timeline';
import { describeCheck, formatDuration } from '../../events/wording';
import { Button, FileLink, Fold, IconButton, List } from '../controls';
import { BUSY, type Mark, UNFINISHED, formatClock } from '../labels';
import { useNow } from '../use-now';
import { Step, type Surroundings } from './step';

export const STATUS_MARKS: Record<CheckStatus, Mark> = {
  passed: { icon: 'pass', tone: 'good' },
  failed: { icon: 'error', tone: 'bad' },
  'timed-out': { icon: 'watch', tone: 'bad' },
  killed: { icon: 'zap', tone: 'bad' },
  cancelled: { icon: 'stop-circle', tone: 'muted' },
  'could-not-start': { icon: 'warning', tone: 'bad' },
  'not-run': UNFINISHED,
};

const PURPOSE_NOTES: Partial<Record<CheckPurpose, string>> = {
  rerun: 'rerun',
  focus: 'focused',
  trial: 'trial',
  trace: 'traced',
};

/** It would push the values out of sight, and says only what a failed test already implies. */
const ASSERTION_PREFIX = /^AssertionError(?: \[\w+\])?: /;

type ExecutionEntry = EntryOf<'execution'>;

export function Execution({ entry, runId, live }: Surroundings & { entry: ExecutionEntry }): VNode {
  const { name, command, execution, purpose, status, report } = entry;
  const running = live && !status;
  const result = report ? describeCheck(report) : (status?.replaceAll('-', ' ') ?? (live ? '' : 'unfinished'));
  const note = purpose && PURPOSE_NOTES[purpose];
  const failures = repeatsFailures(purpose) ? [] : (report?.failures ?? []);
  const mark = status ? STATUS_MARKS[status] : running ? BUSY : UNFINISHED;
  return (
    // Nothing is judged by a trial or a trace, so its failure is no bad news.
    <Step {...mark} tone={status && (purpose === 'trial' || purpose === 'trace') ? 'muted' : mark.tone}>
      <div class="headline">
        <p title={command}>
          <b>{name}</b> {note && <small>({note}) </small>}
          <span class="result">{result}</span>
        </p>
        {report && <small>{formatDuration(report.durationMs)}</small>}
        {!running && (
          <IconButton icon="output" label={`Open the log of ${name}`} does={{ type: 'open-log', runId, execution }} />
        )}
      </div>
      {running && <Progress entry={entry} />}
      {failures.length > 0 && (
        <List items={failures} first={3}>
          {(failure, index) => <FailureRow failure={failure} id={`run/failure/${execution}/${index}`} />}
        </List>
      )}
    </Step>
  );
}

function Progress({ entry: { at, name, command, expectedMs, prompt } }: { entry: ExecutionEntry }): VNode {
  const elapsedMs = useNow() - at;
  return (
    <>
      <div class="headline">
        <samp class="clipped muted">{command}</samp>
        <small>
          {formatClock(elapsedMs)}
          {expectedMs !== undefined && expectedMs >= 1000 && ` of about ${formatClock(expectedMs)}`}
        </small>
      </div>
      {expectedMs !== undefined && (
        <progress class="accent" aria-label={`${name}, against its first run`} value={elapsedMs} max={expectedMs} />
      )}
      {prompt !== undefined && (
        <div class="callout" role="alert">
          <p>It may be waiting for input:</p>
          <samp class="plain">{prompt}</samp>
          <Button look="link" does={{ type: 'show-terminal' }}>
            Answer in the terminal
          </Button>
        </div>
      )}
    </>
  );
}

function FailureRow({ failure, id }: { failure: Failure; id: string }): VNode {
  const { kind, name, message, rule, detail, file, line, column } = failure;
  const diagnostic = kind === 'diagnostic';
  return (
    <div class="failure">
      <Fold id={id} title={<span class="clamped">{diagnostic ? message : name}</span>}>
        <pre tabIndex={0}>{detail ?? message}</pre>
      </Fold>
      {!diagnostic && <samp class="gist clamped muted">{message.replace(ASSERTION_PREFIX, '')}</samp>}
      <p class="small">
        {file && <FileLink path={file} line={line} column={column} />} {rule && <span class="muted">{rule}</span>}
      </p>
    </div>
  );
}
