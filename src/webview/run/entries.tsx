import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Finding } from '../../events/patches';
import { type Entry, isSilent } from '../../events/timeline';
import { OUTCOME_LABELS, listOf } from '../../events/wording';
import { Fold } from '../controls';
import { BUSY, OUTCOME_MARKS, describeBudget } from '../labels';
import { Sentence } from '../markdown';
import { Execution } from './execution';
import { FindingText, markOfFinding } from './finding';
import { ContextSent, Reading, Reply, ToolsUsed } from './model-work';
import { CheckpointLinks, Patch } from './patch';
import { AskedQuestion } from './question';
import type { ShownRun } from './shown-run';
import { Step, type Surroundings } from './step';

/** The objections `inDock` are shown there while they wait. */
export function Entries({ run, inDock = [] }: { run: ShownRun; inDock?: Finding[] }): VNode {
  const { timeline, state, live } = run;
  const isInReport = (entry: Entry): boolean =>
    !!state.ending && entry.type === 'execution' && !!entry.report && entry.report === state.lastChecks[entry.name];
  const resumedAt = timeline.entries.findLastIndex(({ type }) => type === 'run-resumed');
  const latestEnding = state.ending && timeline.entries.findLast(({ type }) => type === 'run-finished');
  const isElsewhere = (entry: Entry): boolean =>
    entry === latestEnding || (entry.type === 'finding' && inDock.some(({ id }) => id === entry.finding.id));
  const groups = groupByAttempt(timeline.entries.filter((entry) => !isSilent(entry) && !isElsewhere(entry)));
  const competing = timeline.entries.some(({ attempt = 0 }) => attempt > 1);
  const lastOffer = timeline.entries.findLastIndex((entry) => entry.type === 'patch' && entry.attempt === undefined);
  return (
    <ol class="steps">
      {groups.map((entries) => {
        const first = entries[0]!;
        // What an earlier part of the run left unfinished is no longer under way.
        const around = { runId: state.start?.runId ?? '', live: live && first.key > resumedAt };
        if (first.attempt === undefined)
          return <Remembered key={first.key} entry={first} isInReport={isInReport(first)} {...around} />;
        const active = around.live && first.key > lastOffer;
        return <Attempt key={first.key} entries={entries} competing={competing} active={active} {...around} />;
      })}
    </ol>
  );
}

/** Attempts run at once, so their entries arrive mixed. Each is gathered until a patch for the user's files. */
function groupByAttempt(entries: readonly Entry[]): Entry[][] {
  const groups: Entry[][] = [];
  const open = new Map<number | undefined, Entry[]>();
  for (const entry of entries) {
    const group = open.get(entry.attempt) ?? [];
    if (group.push(entry) === 1) groups.splice(placeFor(entry, groups), 0, group);
    if (entry.attempt !== undefined) open.set(entry.attempt, group);
    else if (entry.type === 'patch' || entry.type === 'run-resumed') open.clear();
  }
  return groups;
}

/** Where a new group goes: attempts that stand together are in the order of their numbers, whichever spoke first. */
function placeFor({ attempt }: Entry, groups: readonly Entry[][]): number {
  if (attempt === undefined) return groups.length;
  return groups.findLastIndex(([first]) => (first!.attempt ?? 0) <= attempt) + 1;
}

function Attempt(props: Surroundings & { entries: Entry[]; competing: boolean; active: boolean }): VNode {
  const { entries, competing, active, ...around } = props;
  const { key, attempt } = entries[0]!;
  const failing = entries.findLast((entry) => entry.type === 'round-finished')?.failing;
  const busy = active && (failing === undefined || entries.some(isUnderWay));
  const title = (
    <span>
      <b>{competing ? `Attempt ${attempt}` : 'Rehearsal'}</b>{' '}
      {failing !== undefined && <span class="muted">· {failing} failing</span>}
    </span>
  );
  return (
    <Step {...(busy ? BUSY : { icon: 'beaker', tone: failing === 0 ? 'good' : 'muted' })}>
      <Fold id={`run/attempt/${key}`} title={title} open={active && !competing}>
        <ol class="steps">
          {entries.map((entry) => (
            <Remembered key={entry.key} entry={entry} {...around} />
          ))}
        </ol>
      </Fold>
    </Step>
  );
}

function isUnderWay(entry: Entry): boolean {
  return (entry.type === 'reply' && !entry.complete) || (entry.type === 'execution' && !entry.status);
}

/** Only the entry that changed is drawn again, however fast text streams in. */
function Remembered(props: Surroundings & { entry: Entry; isInReport?: boolean }): VNode | null {
  const { entry, runId, live, isInReport = false } = props;
  return useMemo(() => drawEntry(entry, { runId, live }, isInReport), [entry, runId, live, isInReport]);
}

/** A check that `isInReport` has its failures listed there. */
function drawEntry(entry: Entry, around: Surroundings, isInReport: boolean): VNode | null {
  switch (entry.type) {
    case 'phase-started':
      return heading(entry.title);
    case 'execution':
      return <Execution entry={entry} isInReport={isInReport} {...around} />;
    case 'context-sent':
      return entry.items.length ? <ContextSent entry={entry} /> : null;
    case 'reply':
      return <Reply entry={entry} live={around.live} />;
    case 'reading':
      return <Reading entry={entry} live={around.live} />;
    case 'tools':
      return <ToolsUsed entry={entry} />;
    case 'patch':
      return <Patch entry={entry} {...around} />;
    case 'question-asked':
      return <AskedQuestion entry={entry} live={around.live} />;
    case 'finding':
      return (
        <Step {...markOfFinding(entry.finding)}>
          <FindingText finding={entry.finding} />
        </Step>
      );
    case 'checkpoint-taken':
      return (
        <Step icon="history" tone="muted">
          <p>
            <Sentence text={entry.checkpoint.summary} />
          </p>
          <div class="inline">
            <CheckpointLinks number={entry.checkpoint.number} runId={around.runId} />
          </div>
        </Step>
      );
    case 'steered':
      return (
        <Step icon="account">
          <p class="said plain">{entry.text}</p>
          {!entry.isSent && (
            <small>Not sent yet. It goes {around.live ? 'with the next request' : 'when the run goes on'}.</small>
          )}
        </Step>
      );
    case 'round-finished':
      if (!entry.baseline || entry.iteration) return null;
      return note('filter', `${entry.failing} to fix. ${entry.baseline} already failing, and left alone.`);
    case 'flakes-found':
      return note('pulse', `Flaky: ${listOf(entry.flakes.map(({ name }) => name))}`, true);
    case 'approval-changed':
      return note(
        'check-all',
        entry.approval === 'auto' ? 'Accepting the rest of this run' : 'Asking before each patch',
      );
    case 'budget-changed':
      return note('dashboard', `Going on, up to ${describeBudget(entry.budget)}`);
    case 'permission-granted':
      return note(
        'unlock',
        `Allowed for this run: ${[entry.command ?? [], entry.paths ?? []]
          .flat()
          .map((one) => `\`${one}\``)
          .join(', ')}`,
      );
    case 'not-checked':
      return note('eye-closed', `Not checked: ${entry.what}. ${entry.reason}`, true);
    case 'run-finished':
      return (
        <Step {...OUTCOME_MARKS[entry.outcome]} tone="muted">
          <p class="plain muted">
            <b>{OUTCOME_LABELS[entry.outcome]}:</b> <Sentence text={entry.reason} />
          </p>
        </Step>
      );
    case 'run-resumed':
      return heading('Resumed');
    case 'committed':
      return note('git-commit', `Committed \`${entry.commit.slice(0, 7)}\` on \`${entry.branch}\`: ${entry.subject}`);
    case 'notice':
      return note(entry.level, entry.text, entry.level === 'warning');
  }
}

function heading(title: string): VNode {
  return (
    <li class="phase">
      <h3>{title}</h3>
    </li>
  );
}

function note(icon: string, text: string, warns = false): VNode {
  return (
    <Step icon={icon} tone={warns ? 'warning' : 'muted'}>
      <p class={warns ? 'plain' : 'plain muted'}>
        <Sentence text={text} />
      </p>
    </Step>
  );
}
