import type { VNode } from 'preact';
import { type CheckPurpose, type CheckStatus, repeatsFailures } from '../../events/checks';
import type { EntryOf } from '../../events/timeline';
import { describeCheck, formatDuration } from '../../events/wording';
import { Button, IconButton, List } from '../controls';
import { BUSY, type Mark, UNFINISHED, formatClock } from '../labels';
import { useNow } from '../use-now';
import { FailureRow } from './failure';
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

type ExecutionEntry = EntryOf<'execution'>;

export function Execution({
  entry,
  runId,
  live,
  isInReport,
}: Surroundings & { entry: ExecutionEntry; isInReport: boolean }): VNode {
  const { name, command, execution, purpose, status, report } = entry;
  const running = live && !status;
  const result = report ? describeCheck(report) : (status?.replaceAll('-', ' ') ?? (live ? '' : 'unfinished'));
  const note = purpose && PURPOSE_NOTES[purpose];
  const failures = repeatsFailures(purpose) || isInReport ? [] : (report?.failures ?? []);
  const openLog = { type: 'open-log', runId, execution } as const;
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
        {!running && <IconButton icon="output" label={`Open the log of ${name}`} does={openLog} />}
      </div>
      {running && <Progress entry={entry} />}
      {failures.length > 0 && (
        <List items={failures} first={3}>
          {(failure, index) => (
            <FailureRow failure={failure} id={`run/failure/${execution}/${index}`} openLog={openLog} />
          )}
        </List>
      )}
    </Step>
  );
}

const SLOW_MS = 60_000;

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
      {prompt === undefined && elapsedMs > Math.max(SLOW_MS, 2 * (expectedMs ?? 0)) && (
        <p class="small muted">
          If it hangs, press Ctrl+C in{' '}
          <Button look="link" does={{ type: 'show-terminal' }}>
            its terminal
          </Button>
          , and the model is shown how far it came.
        </p>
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
