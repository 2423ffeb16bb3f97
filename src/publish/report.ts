import type { CheckReport } from '../events/checks';
import type { Finding } from '../events/patches';
import { changedPaths, type RunState } from '../events/run-state';
import { OUTCOME_LABELS, describeCheck, formatCost, formatDuration, plural } from '../events/wording';

/** With these, the largest report stays under the 65,536 characters that GitHub takes as a pull request's body. */
const MOST_ROWS = 50;
const MOST_SECTION_CHARACTERS = 6000;
const MOST_TEXT_CHARACTERS = 500;

const STATUS_ORDER: Finding['status'][] = ['open', 'allowed', 'undone', 'refused', 'cleared'];
const STATUS_LABELS: Record<Finding['status'], string> = {
  open: '**Open**',
  allowed: '**Allowed** by a person',
  undone: 'Undone',
  refused: 'Refused',
  cleared: 'Cleared',
};

/** The evidence of a run as Markdown, which also serves as the body of a pull request. */
export function renderReport(state: RunState): string {
  const { start, ending } = state;
  const blocks = [
    `# Fix Until Green: ${ending ? OUTCOME_LABELS[ending.outcome] : 'Not finished'}`,
    ending ? text(ending.reason, 2000) : 'The run is still going, or was cut short. It has no verdict.',
    start?.goal && `**Goal:** ${text(start.goal, 2000)}`,
    section('Needs human review', list(ending?.needsReview.map((path) => code(path)) ?? [])),
    section('Checks', checksTable(state)),
    section('Still failing', list(stillFailing(state))),
    section('Not checked', list(state.notChecked.map(({ what, reason }) => `${text(what)}: ${text(reason)}`))),
    section('Changes', changesTable(state, false)),
    section('Changes to tests', changesTable(state, true)),
    section('Findings', findingsTable(state.findings)),
    section('Flaky tests', list(state.flakes.map(({ check, name }) => `${text(name)} (${text(check)})`))),
    section('What the model was unsure of', list(state.unsure.map((doubt) => text(doubt)))),
    section('Changed lines that no test ran', list(ending?.uncovered.map(describeUncovered) ?? [])),
    section('What was tried', triedTable(state)),
    section('Cost', describeCost(state)),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function checksTable({ start, firstChecks, lastChecks }: RunState): string {
  const checks = new Map([...Object.values(lastChecks), ...(start?.checks ?? [])].map((check) => [check.name, check]));
  const order = new Set([...(start?.checks ?? []).map(({ name }) => name), ...checks.keys()]);
  const [first, last] = [new Map(Object.entries(firstChecks)), new Map(Object.entries(lastChecks))];
  const rows = [...order].map((name) => {
    const [before, after] = [first.get(name), last.get(name)];
    const latest = after && after === before ? 'not run again' : describeResult(after);
    return [text(name), code(checks.get(name)?.command ?? '', true), describeResult(before), latest];
  });
  return table(['Check', 'Command', 'Before', 'After'], rows);
}

function describeResult(report: CheckReport | undefined): string {
  if (!report) return 'not run';
  return describeCheck(report) + (report.exitCode === null ? '' : ` (exit ${report.exitCode})`);
}

function stillFailing({ lastChecks, ending }: RunState): string[] {
  if (ending?.outcome === 'green' || ending?.outcome === 'fixed') return [];
  return Object.values(lastChecks).flatMap(({ name, failures }) =>
    failures.map(
      (failure) =>
        `${text(name)}: ${text(failure.name, 200)}${failure.file ? ` in ${place(failure.file, failure.line)}` : ''}`,
    ),
  );
}

function changesTable({ ending, checkpoints }: RunState, ofTests: boolean): string {
  const diff = ending?.diff.filter(({ isTest = false }) => isTest === ofTests) ?? [];
  if (ofTests && !diff.length) return '';
  if (!ending) return list(changedPaths(checkpoints).map((path) => code(path))) || 'No file was changed.';
  if (!diff.length) return ending.diff.length ? '' : 'No file was changed.';
  const total = (key: 'added' | 'removed'): number => diff.reduce((sum, file) => sum + file[key], 0);
  const kinds = { create: 'new', edit: 'edited', delete: 'deleted', move: 'moved' };
  const rows = diff.map(({ path, movedFrom, kind, added, removed }) => [
    `${movedFrom ? `${code(movedFrom, true)} → ` : ''}${code(path, true)}`,
    kinds[kind],
    `+${added} −${removed}`,
  ]);
  const verb = ending.patch === undefined ? 'changed' : 'would change (nothing was written)';
  const summary = `${plural(diff.length, 'file')} ${verb}: +${total('added')} −${total('removed')}.`;
  return `${summary}\n\n${table(['File', 'Change', 'Lines'], rows)}`;
}

function findingsTable(findings: readonly Finding[]): string {
  const rank = ({ status, severity }: Finding): number =>
    2 * STATUS_ORDER.indexOf(status) + Number(severity === 'note');
  const rows = findings
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ status, severity, kind, path, line, message }) => [
      STATUS_LABELS[status],
      `${severity}: ${text(kind)}`,
      path ? place(path, line, true) : '',
      text(message),
    ]);
  return table(['Status', 'Kind', 'Where', 'Finding'], rows);
}

function triedTable({ checkpoints, ending }: RunState): string {
  const rows = checkpoints.map(({ number, summary, failingBefore, failingAfter }) => [
    `${number}${number === ending?.bestCheckpoint ? ' (best)' : ''}`,
    text(summary),
    failingAfter === undefined ? '' : `${failingBefore ?? '?'} → ${failingAfter}`,
  ]);
  return table(['Checkpoint', 'Step', 'Failing'], rows);
}

function describeUncovered({ path, lines }: { path: string; lines: number[] }): string {
  const all = new Set(lines);
  const ranges = [...all]
    .filter((line) => !all.has(line - 1))
    .sort((a, b) => a - b)
    .map((first) => {
      let last = first;
      while (all.has(last + 1)) last++;
      return last === first ? `${first}` : `${first}–${last}`;
    });
  return `${code(path)}: ${text(ranges.join(', '))}`;
}

function describeCost({ start, model, iterations, requests, usage, costEstimated, activeMs }: RunState): string {
  const count = (tokens: number): string => tokens.toLocaleString('en-US');
  const spent = `${formatCost(usage.costUsd)}${costEstimated ? ' (an estimate: the price of the model is not known)' : ''}`;
  const tokens = `${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out, ${count(usage.cacheReadTokens)} read from the cache, ${count(usage.cacheWriteTokens)} written to it`;
  return list([
    requests ? `${spent} for ${plural(requests, 'request')}${model ? ` to ${code(model)}` : ''}` : 'No model request',
    ...(requests ? [`Tokens: ${tokens}`] : []),
    `${plural(iterations, 'iteration')} in ${formatDuration(activeMs)}, not counting waits for a person`,
    ...(start ? [`Run ${code(start.runId)} on the ${start.backend} backend`] : []),
  ]);
}

function section(title: string, body: string): string {
  return body && `## ${title}\n\n${body}`;
}

function list(items: readonly string[]): string {
  return bounded(items.map((item) => `- ${item}`));
}

function table(headings: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length ? `${line(headings)}\n${line(headings.map(() => '---'))}\n${bounded(rows.map(line))}` : '';
}

function bounded(lines: readonly string[]): string {
  let room = MOST_SECTION_CHARACTERS;
  const shown = lines.slice(0, MOST_ROWS).filter((line) => (room -= line.length + 1) >= 0);
  return shown.join('\n') + (shown.length < lines.length ? `\n\nAnd ${lines.length - shown.length} more.` : '');
}

function place(path: string, line: number | undefined, inTable = false): string {
  return code(line ? `${path}:${line}` : path, inTable);
}

/** On one line no text can open a block, and none of the report's lines starts with a slash, as a quick action must. */
function oneLine(value: string, most: number): string {
  const line = value.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  return line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line;
}

/**
 * Untrusted text. Forges find links, mentions and references after Markdown's escapes are resolved, so escaping does not
 * stop them; they leave code alone, so a word that could be one becomes code.
 */
function text(value: string, most = MOST_TEXT_CHARACTERS): string {
  const couldLink = /@|:\/\/|www\.|mailto:|[#!%&~$^][\w"]|\bGH-\d|:[\w+-]+:|^\//i;
  const escaped = (word: string): string => word.replace(/[\\`*_[\]<>|~&$#{}]/g, '\\$&');
  return oneLine(value, most)
    .split(' ')
    .map((word) =>
      couldLink.test(word)
        ? word
            .split('|')
            .map((part) => code(part))
            .join('\\|')
        : escaped(word),
    )
    .join(' ')
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function code(value: string, inTable = false): string {
  const line = oneLine(value, MOST_TEXT_CHARACTERS);
  if (!line) return '';
  // In a cell a bar needs a backslash, and renderers disagree about one that already has its own.
  if (inTable && line.includes('\\|'))
    return line
      .split('|')
      .map((part) => code(part))
      .join('\\|');
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const padding = line.includes('`') ? ' ' : '';
  return fence + padding + (inTable ? line.replaceAll('|', '\\|') : line) + padding + fence;
}
