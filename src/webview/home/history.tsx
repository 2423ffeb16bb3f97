import type { VNode } from 'preact';
import type { RunListing } from '../../events/panel';
import { summarizeRuns } from '../../events/run-summary';
import { OUTCOME_LABELS, formatCost, formatDuration } from '../../events/wording';
import { Fold, Icon, IconButton, List } from '../controls';
import { send } from '../host';
import { OUTCOME_MARKS, UNFINISHED, WORKFLOW_LABELS, describePurpose, formatStart } from '../labels';

export function History({ runs }: { runs: readonly RunListing[] }): VNode {
  const { attempted, succeeded, successRate } = summarizeRuns(runs);
  const title = (
    <>
      <b>Past runs</b>{' '}
      {successRate !== null && (
        <small class="clipped">
          {succeeded} of {attempted} succeeded ({Math.round(100 * successRate)}%)
        </small>
      )}
    </>
  );
  return (
    <Fold id="history" look="section" title={title} open>
      <List items={runs} first={8}>
        {(run) => <PastRun key={run.runId} {...run} />}
      </List>
    </Fold>
  );
}

function PastRun({ runId, startedAt, workflow, goal, title, outcome, activeMs, costUsd }: RunListing): VNode {
  const name = describePurpose({ workflow, goal, title }) || WORKFLOW_LABELS[workflow];
  const when = formatStart(new Date(startedAt));
  const facts = [outcome ? OUTCOME_LABELS[outcome] : 'Unfinished', when, formatDuration(activeMs), formatCost(costUsd)];
  return (
    <div class="past-run">
      <button
        type="button"
        class="marked"
        title={`Replay: ${name}`}
        onClick={() => send({ type: 'replay-run', runId })}
      >
        <Icon {...(outcome ? OUTCOME_MARKS[outcome] : UNFINISHED)} />
        <span>
          <span class="clipped">{name}</span> <small class="clipped">{facts.join(' · ')}</small>
        </span>
      </button>
      <IconButton icon="trash" label={`Delete the run of ${when}`} does={{ type: 'delete-run', runId }} />
    </div>
  );
}
