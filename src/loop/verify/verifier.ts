import { posix } from 'node:path';
import { focusCommand } from '../../checks/focus';
import type { CheckResult } from '../../checks/result';
import type { Check } from '../../config/project';
import { isManifest } from '../../ecosystems/path-patterns';
import type { CheckPurpose } from '../../events/checks';
import { UserError } from '../../events/errors';
import type { Emit } from '../../events/events';
import { listOf } from '../../events/wording';
import type { Workspace } from '../../workspace/workspace';
import type { ChangeLog } from '../apply/change-log';
import type { Budget } from '../budget';
import type { CheckRunner } from './check-runner';
import { type CheckEvidence, countOf, type Evidence, isClean } from './evidence';
import type { FileTracker, Stamp } from './file-tracker';
import type { Grader } from './grader';

/** A check that takes this long is worth narrowing to its failing tests. */
const SLOW_MS = 5000;
const EXTRA_RUNS_FOR_A_FLAKE = 2;
/** How often the checks start again because files changed under them. A failure needs less proof than a pass. */
const MOST_RESTARTS = { passing: 3, failing: 1 };

export interface VerifierNeeds {
  checks: readonly Check[];
  workspace: Workspace;
  files: FileTracker;
  runner: CheckRunner;
  grader: Grader;
  changes: ChangeLog;
  budget: Budget;
  shell: 'sh' | 'cmd';
  signal: AbortSignal;
  emit: Emit;
  /** Offers to save unsaved files. */
  beforeChecks(): Promise<void>;
  /** Makes the machine see the files as they are now. */
  sync(): Promise<void>;
}

/** Runs the checks on one attempt's files, and holds the evidence. */
export class Verifier {
  private ordered: readonly Check[];
  /** A check that a round put off keeps its last one. */
  private readonly latest = new Map<string, CheckEvidence>();
  private round = { began: 0, putOff: false, gaveUpAt: undefined as Stamp | undefined };
  private buildIsSpoiled = false;

  constructor(
    private readonly needs: VerifierNeeds,
    evidence: Evidence = [],
  ) {
    const rank = ({ final, kind }: Check): number => 2 * Number(final) + Number(kind !== 'build');
    this.ordered = needs.checks.toSorted((a, b) => rank(a) - rank(b));
    for (const one of evidence) this.latest.set(one.check.name, one);
  }

  /** In the order that they run: builds first, as tests may use their output, and final checks last. */
  get checks(): readonly Check[] {
    return this.ordered;
  }

  get evidence(): Evidence {
    return this.checks.flatMap((check) => this.latest.get(check.name) ?? []);
  }

  /** The last round narrowed a slow check or put it off, so the census has not seen all of these files. */
  get isPartial(): boolean {
    return this.round.putOff;
  }

  /** The files that have changed under the last round's results, as of the latest stamp. */
  get staleFiles(): string[] {
    const ofRound = this.evidence.filter(({ execution }) => execution > this.round.began);
    return [...new Set(ofRound.flatMap((one) => this.needs.runner.staleFiles(one)))];
  }

  /** For a check whose tool is missing. The verdict then says nothing of it. */
  leaveOut({ name, command }: Check, reason: string): void {
    this.ordered = this.ordered.filter((check) => check.name !== name);
    this.needs.emit({ type: 'not-checked', check: name, what: command, reason });
  }

  /** Runs these checks once each. The files must just have been stamped. */
  async runEach(checks: readonly Check[], purpose: 'first' | 'rerun'): Promise<void> {
    for (const check of checks) await this.run(check, purpose);
  }

  /** Checks the files as they are now. Evidence with nothing open has had every check run in full. */
  async verify({ inFull = false } = {}): Promise<Evidence> {
    await this.untilSettled(() => this.runStages(inFull));
    this.announce();
    return this.evidence;
  }

  /** The run's first checks, on files that were just stamped. One that fails is rerun anyway, and so is not restarted. */
  runFirst(checks: readonly Check[]): Promise<void> {
    return this.untilSettled(() => this.runEach(checks, 'first'), { isFirst: true });
  }

  /** Looks at the files, and says whether the checks must run again before their results can be believed. */
  async isOutdated(): Promise<boolean> {
    const stamp = await this.needs.files.stamp();
    const isIncomplete = isClean(this.evidence) && this.evidence.length < this.checks.length;
    return isIncomplete || this.buildIsSpoiled || (this.staleFiles.length > 0 && this.round.gaveUpAt !== stamp);
  }

  /** Runs a check under edits that will not last. Its result is never evidence. */
  async tryCheck(
    check: Check,
    workspace: Workspace,
    how: { line?: string; signal?: AbortSignal } = {},
  ): Promise<CheckEvidence> {
    const { runner, grader, budget, signal } = this.needs;
    const usual = grader.usualFor(check);
    this.buildIsSpoiled ||= check.kind === 'build';
    const run = await budget.withinTime(how.signal ?? signal, (limited) =>
      runner.run(check, { workspace, purpose: 'trial', line: how.line, usual, patched: this.patchedPaths }, limited),
    );
    return grader.copy().grade(run, { workspace, isPatched: true, focused: how.line !== undefined });
  }

  /** Sorts the failures again after the baseline or the flakes have changed, from `earlier` runs where given. */
  async regrade(earlier: Evidence = []): Promise<void> {
    for (const [name, latest] of this.latest) {
      const one = earlier.find(({ check }) => check.name === name) ?? latest;
      const { open, baseline, flaky } = await this.needs.grader.sort(one, this.needs.workspace);
      this.latest.set(name, { ...one, open, baseline, flaky, regressions: [] });
    }
  }

  announce(): void {
    const { evidence, needs } = this;
    const counts = { failing: countOf(evidence, 'open'), baseline: countOf(evidence, 'baseline') };
    needs.emit({ type: 'round-finished', iteration: needs.budget.iterations, ...counts });
  }

  private get patchedPaths(): string[] {
    return this.needs.changes.all.map(({ path }) => path);
  }

  /** Does `work`, and again while files change under its checks. */
  private async untilSettled(work: () => Promise<void>, { isFirst = false } = {}): Promise<void> {
    const { needs } = this;
    for (let restarts = 0; ; restarts++) {
      if (restarts || !isFirst) await this.prepare();
      const began = Math.max(0, ...this.evidence.map(({ execution }) => execution));
      this.round = { began, putOff: false, gaveUpAt: undefined };
      this.buildIsSpoiled = false;
      await work();
      const { staleFiles } = this;
      if (!staleFiles.length || (isFirst && !isClean(this.evidence))) return;
      if (restarts >= MOST_RESTARTS[isClean(this.evidence) ? 'passing' : 'failing']) break;
      await needs.budget.allow('minutes');
      const text = `${listOf(staleFiles)} changed after the checks began, so they run again.`;
      needs.emit({ type: 'notice', level: 'info', text });
    }
    this.round.gaveUpAt = needs.files.latest;
  }

  private async prepare(): Promise<void> {
    await this.needs.beforeChecks();
    await this.needs.files.stamp();
    await this.needs.sync();
  }

  private async run(check: Check, purpose: CheckPurpose, line?: string): Promise<CheckEvidence> {
    const { runner, grader, changes, budget, workspace, signal } = this.needs;
    const isPatched = changes.mark.steps > 0;
    const request = { workspace, purpose, line, usual: grader.usualFor(check) };
    const execute = (limited: AbortSignal): ReturnType<CheckRunner['run']> =>
      runner.run(check, { ...request, patched: isPatched ? this.patchedPaths : undefined }, limited);
    // A full run after a patch may bring the verdict, so the time cap lets it finish.
    const run = await (purpose === 'full' ? execute(signal) : budget.withinTime(signal, execute));
    const { result } = run;
    // After a first run there may be an install to offer, so its caller sees to that.
    if (result.status === 'could-not-start' && !line && purpose !== 'first' && !this.blamesPatch(result))
      throw couldNotStart(check, result);
    const graded = await grader.grade(run, { workspace, isPatched, focused: line !== undefined });
    this.latest.set(check.name, graded);
    return graded;
  }

  /** A shell also says "not found" after a mistake in a script, or an upgrade, which is the model's to put right. */
  private blamesPatch(result: CheckResult): boolean {
    return this.needs.changes
      .net()
      .some(({ path }) => isManifest(path) || lastWords(result).includes(`${posix.basename(path)}:`));
  }

  /** What is quick first, then the slow checks in full, then the final ones: each stage only if all is well so far. */
  private async runStages(inFull: boolean): Promise<void> {
    const finals = this.checks.filter(({ final }) => final);
    const putOff: Check[] = [];
    for (const { name } of finals) this.latest.delete(name);
    for (const check of this.checks.filter(({ final }) => !final)) {
      if (!inFull && (await this.canPutOff(check))) putOff.push(check);
      else await this.runInFull(check);
    }
    this.round.putOff = putOff.length > 0 && !isClean(this.evidence);
    for (const check of [...putOff, ...finals]) if (isClean(this.evidence)) await this.runInFull(check);
  }

  /** Spares a slow check its full run for now, if it had nothing open or its open tests can run alone. */
  private async canPutOff(check: Check): Promise<boolean> {
    const last = this.latest.get(check.name);
    const isSlow = (this.needs.grader.usualFor(check)?.durationMs ?? 0) >= SLOW_MS || check.focusIsExplicit;
    if (!last || !isSlow || last.objections.length || check.kind === 'build') return false;
    if (!last.open.length) return true;
    const line = focusCommand(check, last.result, last.open, this.needs.shell);
    if (!line) return false;
    const { open, result } = await this.run(check, 'focus', line);
    // Only a named failure is believed: anything else may be the narrowing's own fault.
    return !open.some(({ kind }) => kind === 'output') && !(open.length && result.status === 'passed');
  }

  private async runInFull(check: Check): Promise<void> {
    let { flaky } = await this.run(check, 'full');
    for (let extra = 0; extra < EXTRA_RUNS_FOR_A_FLAKE && flaky.length && isClean(this.evidence); extra++) {
      ({ flaky } = await this.run(check, 'full'));
    }
    const passesNeeded = check.kind === 'test' ? this.needs.grader.flakes.passesNeeded : 1;
    for (let passes = 1; passes < passesNeeded && isClean(this.evidence); passes++) await this.run(check, 'full');
  }
}

function lastWords({ excerpt }: CheckResult): string {
  return excerpt.trim().split('\n').at(-1) ?? '';
}

export function couldNotStart({ name, command }: Check, result: CheckResult): UserError {
  const said = lastWords(result);
  const cause = `The check "${name}" (${command}) could not start${said ? `: ${said}` : ''}`;
  return new UserError(`${cause}; install what it needs, or correct its command.`);
}
