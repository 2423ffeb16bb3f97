import { type CheckPurpose, type CheckReport, type Failure, repeatsFailures } from '../events/checks';
import type { RunEvent } from '../events/events';
import type { Message } from '../events/messages';
import type { RunState } from '../events/run-state';
import { describeCheck, formatCost, formatDuration, listOf, OUTCOME_LABELS, plural } from '../events/wording';
import type { Screen } from './output';

const FAILURES_SHOWN = 8;
const MESSAGE_LENGTH = 200;
const PURPOSES: Partial<Record<CheckPurpose, string>> = {
  rerun: 'again, to rule out a flake',
  focus: 'only the failing tests',
  trial: 'a trial',
  trace: 'to see which code the failing tests run',
};

const READINGS = {
  passed: 'The second reader found no fault',
  objected: 'The second reader objects',
  failed: 'The second reader gave no result',
  dropped: '',
};

/** Tells a run as it goes. With `replay`, it tells a stored one, with every prompt and patch. */
export class Progress {
  /** The commands whose output is on the screen. */
  private readonly relayed = new Set<number>();
  private readonly readers = new Set<number | undefined>();
  private isReviewing = false;

  constructor(
    private readonly screen: Screen,
    private readonly options: { replay?: boolean; showsPatches: boolean },
  ) {}

  show(event: RunEvent): void {
    const { screen, options } = this;
    const tag = event.attempt ? `[attempt ${event.attempt}] ` : '';
    if (event.type === 'conversation-started' && event.role === 'reviewer') this.readers.add(event.conversation);
    if (event.type === 'review-requested' || event.type === 'patch-decided')
      this.isReviewing = event.type === 'review-requested';
    // The second reader works beside the checks and the user's review, and must not talk over them.
    if (this.readers.has(event.conversation) && !options.replay) return;
    switch (event.type) {
      case 'run-resumed':
        return screen.line('Carrying on the run', 'bold');
      case 'steered':
        return options.replay ? screen.line(`> ${event.text}`) : undefined;
      case 'not-checked':
        // The ending names them all.
        return event.check ? screen.line(`This run leaves out ${event.what}. ${event.reason}`, 'yellow') : undefined;
      case 'permission-granted':
        return screen.line(`Allowed for this run: ${event.paths?.join(', ') ?? event.command}`, 'dim');
      case 'reading-finished':
        return READINGS[event.result] && !this.isReviewing ? screen.line(READINGS[event.result], 'magenta') : undefined;
      case 'phase-started':
        return screen.line(`\n${event.title}`, 'bold');
      case 'check-started':
      case 'command-started': {
        const purpose = event.type === 'check-started' ? event.purpose : undefined;
        const usually =
          event.type === 'check-started' && (event.expectedMs ?? 0) >= 10_000
            ? `about ${formatDuration(event.expectedMs!)}`
            : '';
        const notes = [purpose && PURPOSES[purpose], usually].filter(Boolean).join('; ');
        if (screen.isTerminal && !event.attempt && !repeatsFailures(purpose)) this.relayed.add(event.execution);
        return screen.line(`${tag}▶ ${event.name}: ${event.command}${notes ? ` (${notes})` : ''}`, 'cyan');
      }
      case 'output':
        return this.relayed.has(event.execution) ? screen.relay(event.data) : undefined;
      case 'input-wanted':
        return event.prompt === null
          ? undefined
          : screen.line(`The command seems to be waiting for input: ${event.prompt}`, 'yellow');
      case 'check-finished':
        return event.purpose === 'trace' ? undefined : this.showCheck(event.report, tag, event.purpose === 'rerun');
      case 'command-finished':
        return event.status === 'passed' ? undefined : screen.line(`${tag}✗ ${event.status}`, 'red');
      case 'conversation-started':
        screen.line(`${tag}Asking ${event.model}${event.role === 'builder' ? '' : `, as ${event.role}`}`, 'magenta');
        return options.replay ? screen.line(event.system, 'dim') : undefined;
      case 'context-sent':
        return screen.line(`${tag}  sent ${listOf([...new Set(event.items.map(({ path }) => path))], 6)}`, 'dim');
      case 'model-delta':
        return event.attempt ? undefined : void screen.write(event.text, event.kind === 'thinking' ? 'dim' : undefined);
      case 'model-retrying':
        return screen.line(`${event.reason} Trying again in ${formatDuration(event.waitMs)}; Ctrl+C stops.`, 'yellow');
      case 'message':
        return options.replay ? this.showMessage(event.message) : undefined;
      case 'tool-used':
        return screen.line(`${tag}  ${event.description}`, 'dim');
      case 'patch-proposed': {
        const rehearsed = event.rehearsed
          ? ` · Rehearsed: ${event.rehearsed.before} failing → ${event.rehearsed.after}`
          : '';
        screen.line(`${tag}Patch${event.iteration ? ` ${event.iteration}` : ''}: ${event.summary}${rehearsed}`, 'bold');
        if (options.showsPatches && !event.attempt) for (const { text } of event.files) screen.diff(text);
        return event.unsure ? screen.line(`Unsure: ${event.unsure}`, 'yellow') : undefined;
      }
      case 'patch-decided':
        if (event.decision === 'accepted' && !options.replay) return undefined;
        return screen.line(
          `${tag}${event.decision} by the ${event.by}${event.reason ? `: ${event.reason}` : ''}`,
          'yellow',
        );
      case 'checkpoint-taken':
        return screen.line(`Checkpoint ${event.checkpoint.number}: ${event.checkpoint.summary}`, 'dim');
      case 'finding':
        return event.finding.status === 'undone'
          ? screen.line(`${tag}Undone: ${event.finding.message}`, 'yellow')
          : undefined;
      case 'flakes-found':
        return screen.line(`Flaky: ${listOf(event.flakes.map(({ name }) => name))}`, 'yellow');
      case 'question-asked':
        return options.replay ? screen.line(`? ${event.question.text}`, 'bold') : undefined;
      case 'question-answered':
        return options.replay ? screen.line(`> ${event.answer.join(', ')}`) : undefined;
      case 'machine-changed':
        return screen.line(`${tag}VM ${event.machine.name}: ${event.machine.state}`, 'dim');
      case 'committed':
        return screen.line(`Committed ${event.commit.slice(0, 7)} on ${event.branch}: ${event.subject}`, 'dim');
      case 'notice':
        return screen.line(tag + event.text, event.level === 'warning' ? 'yellow' : undefined);
      default:
        return undefined;
    }
  }

  showEnding({
    ending,
    start,
    findings,
    iterations,
    activeMs,
    usage,
    costEstimated,
    checkpoints,
    notChecked,
  }: RunState): void {
    const { screen } = this;
    if (!ending) return screen.line('\nThis run is still going, or was cut short.', 'yellow');
    const good = ending.outcome === 'green' || ending.outcome === 'fixed';
    screen
      .endLine()
      .write('\n')
      .write(OUTCOME_LABELS[ending.outcome], good ? 'green' : 'red')
      .write(`: ${ending.reason}\n`);
    const testsLast = ending.diff.toSorted((a, b) => Number(!!a.isTest) - Number(!!b.isTest));
    for (const { path, movedFrom, added, removed, isTest } of testsLast)
      screen.line(`  ${movedFrom ? `${movedFrom} → ` : ''}${path} +${added} −${removed}${isTest ? ' (tests)' : ''}`);
    const unsaid = findings.filter((one) => one.status !== 'cleared' && !ending.reason.includes(one.message));
    for (const { status, severity, message } of unsaid)
      screen.line(`  ${severity === 'note' && status === 'open' ? 'note' : status}: ${message}`, 'yellow');
    for (const { what, reason } of notChecked) screen.line(`  Not checked: ${what}. ${reason}`, 'yellow');
    if (ending.needsReview.length) screen.line(`  Needs human review: ${ending.needsReview.join(', ')}`, 'yellow');
    for (const { path, lines } of ending.uncovered) screen.line(`  No test ran ${path}:${lines.join(',')}`, 'yellow');
    if (!start) return;
    const cost = `${costEstimated ? 'about ' : ''}${formatCost(usage.costUsd)}`;
    screen.line(`  ${plural(iterations, 'iteration')} · ${formatDuration(activeMs)} · ${cost}`, 'dim');
    const back = ending.bestCheckpoint ?? 0;
    if (checkpoints.length) screen.line(`  To go back: fix-until-green restore ${start.runId} --to ${back}`, 'dim');
  }

  /** A rerun may end while the model is at work, far below the line that announced it. */
  private showCheck(report: CheckReport, tag: string, isRerun: boolean): void {
    const passed = report.status === 'passed' && !report.failures.length;
    const name = isRerun ? `${report.name}, again` : report.name;
    const line = `${tag}${passed ? '✓' : '✗'} ${name}: ${describeCheck(report)} (${formatDuration(report.durationMs)})`;
    this.screen.line(line, passed ? 'green' : 'red');
    if (isRerun) return;
    for (const failure of report.failures.slice(0, FAILURES_SHOWN)) this.screen.line(`  ${inOneLine(failure)}`);
    if (report.failures.length > FAILURES_SHOWN)
      this.screen.line(`  and ${report.failures.length - FAILURES_SHOWN} more`);
  }

  private showMessage({ role, blocks }: Message): void {
    this.screen.line(role === 'user' ? '── to the model' : '── from the model', 'magenta');
    for (const block of blocks) {
      const text = block.type === 'tool-call' ? `${block.name} ${JSON.stringify(block.input)}` : block.text;
      if (text) this.screen.line(text, role === 'user' ? 'dim' : undefined);
    }
  }
}

/** Of unread output it gives the end, where the cause usually is. */
function inOneLine({ file, line, kind, name, message }: Failure): string {
  const [first = '', ...rest] = message.trim().split(/\s*\n\s*/);
  // Out of their columns, pointers say nothing; nor does a diff of values that the first line gives.
  const adds = (text: string): boolean =>
    !/^\??[\s^~+-]*$/.test(text) && !(/^[-+] /.test(text) && first.includes(text.slice(2)));
  const said = [first, ...rest.filter(adds)].join(' ').replace(/\s+/g, ' ');
  const part =
    kind === 'output' ? `…${said.slice(-MESSAGE_LENGTH).replace(/^\S* /, '')}` : `${said.slice(0, MESSAGE_LENGTH)}…`;
  const where = file ? `${file}${line ? `:${line}` : ''}  ` : '';
  return `${where}${kind === 'test' ? `${name}: ` : ''}${said.length > MESSAGE_LENGTH ? part : said}`;
}
