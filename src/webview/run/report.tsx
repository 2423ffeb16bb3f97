import type { ComponentChildren, VNode } from 'preact';
import type { CheckReport, CheckSummary } from '../../events/checks';
import type { Ending } from '../../events/events';
import type { RunState } from '../../events/run-state';
import { pinsSent } from '../../events/timeline';
import { OUTCOME_LABELS, describeCheck, formatCost, plural } from '../../events/wording';
import { Button, FileLink, Icon, List } from '../controls';
import { OUTCOME_MARKS, formatRanges, formatTokens, rangesOf } from '../labels';
import { Sentence } from '../markdown';
import { STATUS_MARKS } from './execution';
import { FailureRow } from './failure';
import { FindingText, markOfFinding } from './finding';
import { FileDiffs } from './patch';
import type { ShownRun } from './shown-run';

export function Report({ run: { state, timeline }, ending }: { run: ShownRun; ending: Ending }): VNode {
  const { outcome, reason, diff, needsReview, uncovered, bestCheckpoint } = ending;
  const runId = state.start?.runId;
  const failures = timeline.entries.flatMap((entry) => {
    if (entry.type !== 'execution' || !entry.report || entry.report !== state.lastChecks[entry.name]) return [];
    const { name, execution, report } = entry;
    return report.status === 'cancelled' ? [] : report.failures.map((failure) => ({ failure, name, execution }));
  });
  return (
    <section class="report" data-tone={OUTCOME_MARKS[outcome].tone} aria-label="Report">
      <div class="verdict">
        <h3>
          {OUTCOME_LABELS[outcome]}
          {state.iterations > 0 && <span class="muted"> after {plural(state.iterations, 'iteration')}</span>}
        </h3>
        <p class="plain">
          <Sentence text={reason} />
        </p>
        {outcome === 'error' && /API[ _]key/i.test(reason) && (
          <div class="inline">
            <Button does={{ type: 'set-api-key' }}>Set API Key</Button>
            <Button does={{ type: 'choose-model' }}>Choose Model</Button>
          </div>
        )}
        {runId && bestCheckpoint !== undefined && (
          <Button
            icon="history"
            title="It had the fewest failures"
            does={{ type: 'restore-checkpoint', runId, number: bestCheckpoint }}
          >
            Restore checkpoint {bestCheckpoint}
          </Button>
        )}
      </div>
      <Part title="Failures" items={failures} first={10}>
        {({ failure, name, execution }, index) => (
          <FailureRow
            failure={failure}
            id={`run/report/failure/${index}`}
            openLog={{ type: 'open-log', runId: runId ?? '', execution }}
            fixableIn={name}
          />
        )}
      </Part>
      <Part title="Needs human review" items={needsReview}>
        {(path) => (
          <p class="marked">
            <Icon icon="eye" tone="warning" />
            <FileLink path={path} />
          </p>
        )}
      </Part>
      <Part title="Checks" items={state.start?.checks ?? []}>
        {(check) => (
          <CheckChange check={check} before={state.firstChecks[check.name]} after={state.lastChecks[check.name]} />
        )}
      </Part>
      <Part title="Not checked" items={state.notChecked}>
        {({ what, reason }) => (
          <div class="marked">
            <Icon icon="eye-closed" tone="warning" />
            <div>
              <p>
                <Sentence text={what} />
              </p>
              <p class="small muted">
                <Sentence text={reason} />
              </p>
            </div>
          </div>
        )}
      </Part>
      <Changes title="Changes" files={diff.filter(({ isTest }) => !isTest)} />
      <Changes title="Changes to tests" files={diff.filter(({ isTest }) => isTest)} />
      <Part title="Findings" items={state.findings}>
        {(finding) => (
          <div class="marked">
            <Icon {...markOfFinding(finding)} />
            <div>
              <FindingText finding={finding} />
            </div>
          </div>
        )}
      </Part>
      <Part title="Flaky tests" items={state.flakes}>
        {({ name, check }) => (
          <p>
            {name} <small>in {check}</small>
          </p>
        )}
      </Part>
      <Part title="The model was unsure" items={state.unsure}>
        {(doubt) => (
          <p>
            <Sentence text={doubt} />
          </p>
        )}
      </Part>
      <Part title="Pins sent" items={pinsSent(timeline)}>
        {({ path, ranges, reason, tokens }) => (
          <p>
            <FileLink path={path} line={ranges?.[0]?.start} suffix={ranges && formatRanges(ranges)} />{' '}
            <small>{tokens ? `~${formatTokens(tokens)}` : reason}</small>
          </p>
        )}
      </Part>
      {uncovered.length > 0 && <Uncovered uncovered={uncovered} />}
      {runId && (
        <div>
          <h4>Cost</h4>
          <Cost {...state} />
        </div>
      )}
      {runId && (
        <div class="inline">
          {diff.length > 0 && (
            <Button look="link" does={{ type: 'compare-run', runId }}>
              Compare with the start
            </Button>
          )}
          <Button look="link" does={{ type: 'open-report', runId }}>
            Open as Markdown
          </Button>
        </div>
      )}
    </section>
  );
}

function Part<T>(props: {
  title: string;
  items: readonly T[];
  first?: number;
  children: (item: T, index: number) => ComponentChildren;
}): VNode | null {
  const { title, items, first, children } = props;
  if (items.length === 0) return null;
  return (
    <div>
      <h4>{title}</h4>
      <List items={items} first={first}>
        {children}
      </List>
    </div>
  );
}

function Changes({ title, files }: { title: string; files: Ending['diff'] }): VNode | null {
  if (files.length === 0) return null;
  return (
    <div>
      <h4>{title}</h4>
      <FileDiffs files={files} id="run/report" />
    </div>
  );
}

function CheckChange({
  check,
  before,
  after,
}: {
  check: CheckSummary;
  before?: CheckReport;
  after?: CheckReport;
}): VNode {
  const [was, is] = [before && describeCheck(before), after ? describeCheck(after) : 'not run'];
  const exits = [...new Set([before?.exitCode, after?.exitCode])].filter((code) => typeof code === 'number');
  return (
    <div class="marked">
      <Icon {...STATUS_MARKS[after?.status ?? 'not-run']} />
      <div>
        <div class="headline">
          <samp title={check.name}>{check.command}</samp>
          {typeof after?.exitCode === 'number' && <small>exit {exits.join(' → ')}</small>}
        </div>
        <p>
          {was && was !== is && <span class="muted">{was} → </span>}
          <span class="result">{is}</span>
        </p>
      </div>
    </div>
  );
}

function Uncovered({ uncovered }: Pick<Ending, 'uncovered'>): VNode {
  const places = uncovered.map(({ path, lines }) => ({ path, line: lines[0], suffix: formatRanges(rangesOf(lines)) }));
  const goal = `Add tests that run these lines:\n${places.map(({ path, suffix }) => `${path}:${suffix}`).join('\n')}`;
  return (
    <div>
      <Part title="Changed lines that no test ran" items={places}>
        {(place) => <FileLink {...place} />}
      </Part>
      <Button icon="beaker" does={{ type: 'start', choices: { workflow: 'add-tests', goal } }}>
        Add tests for these lines
      </Button>
    </div>
  );
}

function Cost({ usage, requests, costEstimated }: RunState): VNode {
  if (requests === 0) return <p>Nothing: no model was asked.</p>;
  const input = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  return (
    <>
      <p>
        {formatCost(usage.costUsd)} {costEstimated && '(estimated) '}for {plural(requests, 'request')}
      </p>
      <small>
        {formatTokens(input)} tokens in, {formatTokens(usage.outputTokens)} out
      </small>
    </>
  );
}
