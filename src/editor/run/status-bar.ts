import * as vscode from 'vscode';
import type { Outcome } from '../../events/events';
import type { Activity, RunState } from '../../events/run-state';
import { OUTCOME_LABELS, formatCost, listOf } from '../../events/wording';
import { PANEL_VIEW, PREFIX, PRODUCT, commandId } from '../names';
import type { RunController } from './controller';

interface Status {
  text: string;
  detail?: string;
  /** Present when the run waits for the user: what takes them there. */
  waitingAt?: string;
}

const SHOW_PANEL = `${PANEL_VIEW}.focus`;
const WORK: Partial<Record<Activity, string>> = { checking: 'Checking', thinking: 'Thinking' };
const OUTCOME_ICONS: Partial<Record<Outcome, string>> = {
  green: 'pass-filled',
  fixed: 'pass',
  cancelled: 'debug-stop',
  error: 'error',
};

/** Names the state of the latest run. It never holds the product's name, whose last word would claim too much. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(PREFIX, vscode.StatusBarAlignment.Left);
  /** The run that it speaks of, and whether that is its verdict or something later. */
  private about: { runId?: string; isVerdict: boolean } | undefined;

  constructor(private readonly runs: RunController) {
    this.item.name = PRODUCT;
    let isStopping = false;
    const update = (): void => {
      const { start, ending } = runs.state;
      this.about = { runId: start?.runId, isVerdict: ending !== undefined };
      this.show(isStopping && !ending ? { text: '$(sync~spin) Stopping' } : statusOf(runs.state));
    };
    runs.onDidStart(() => {
      isStopping = false;
      update();
    });
    runs.onWillStop(() => {
      isStopping = true;
      update();
    });
    runs.onEvent((event) => {
      if (event.type !== 'output') update();
    });
  }

  /** The files are no longer those that the last verdict was about. */
  showRestored(runId: string, checkpoint: number): void {
    this.about = { runId, isVerdict: false };
    this.show({ text: `$(history) Restored to ${checkpoint}`, detail: 'The checks have not run since the restore.' });
  }

  /** With no files that have `changed`, the verdict holds again. */
  showOutdated(runId: string, changed: string[]): void {
    if (this.about?.runId !== runId || !this.about.isVerdict) return;
    const outdated = {
      text: '$(history) Changed since the run',
      detail: `${listOf(changed)} changed after its verdict.`,
    };
    this.show(changed.length ? outdated : statusOf(this.runs.state));
  }

  forget(runId: string): void {
    if (this.about?.runId !== runId) return;
    this.about = undefined;
    this.item.text = '';
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }

  private show({ text, detail, waitingAt }: Status): void {
    const tooltip = detail ? `${PRODUCT}: ${detail}` : PRODUCT;
    // Most events, such as each streamed word, change nothing here.
    if (text === this.item.text && tooltip === this.item.tooltip) return;
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = waitingAt ?? SHOW_PANEL;
    this.item.backgroundColor = waitingAt ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    this.item.show();
  }
}

function statusOf({ ending, activity, retryReason, wantsInput, rounds, usage, iterations, budget }: RunState): Status {
  if (ending) {
    const icon = OUTCOME_ICONS[ending.outcome] ?? 'warning';
    return { text: `$(${icon}) ${OUTCOME_LABELS[ending.outcome]}`, detail: ending.reason };
  }
  if (activity === 'reviewing') return { text: '$(diff) Review the patch', waitingAt: commandId('openReview') };
  if (activity === 'asking') return { text: '$(question) Answer a question', waitingAt: SHOW_PANEL };
  if (wantsInput) return { text: '$(terminal) A check wants input', waitingAt: commandId('showTerminal') };
  if (retryReason) return { text: '$(watch) Retrying', detail: retryReason };
  const failing = rounds.at(-1)?.failing;
  const facts = [
    WORK[activity] ?? 'Starting',
    failing && `${failing} failing`,
    usage.costUsd && formatCost(usage.costUsd),
  ];
  return {
    text: `$(sync~spin) ${facts.filter(Boolean).join(' · ')}`,
    detail: budget && `${iterations} of ${budget.iterations} iterations used`,
  };
}
