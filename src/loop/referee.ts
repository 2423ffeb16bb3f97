import { posix } from 'node:path';
import { focusCommand } from '../checks/focus';
import type { CheckResult } from '../checks/result';
import type { Check } from '../config/project';
import type { CheckPurpose } from '../events/checks';
import { UserError } from '../events/errors';
import type { Attempt } from './attempt';
import { Census } from './census';
import { RunEnded } from './ending';
import { Scope } from './scope';
import { cheatsIn, countOf, type Reading, type Standing } from './standing';
import { Watchman } from './watchman';

/** A check that takes this long is worth narrowing to its failing tests. */
const SLOW_MS = 5000;
const EXTRA_RUNS = 2;

/** Runs the checks on one attempt's files and says where things stand. Nothing else judges. */
export class Referee {
  /** Each check's latest reading. A check that a round put off keeps its last one. */
  private readings = new Map<string, Reading>();
  /** More than one when a flaky test is being fixed. */
  passesNeeded = 1;
  /** The last round narrowed a slow check or put it off, so the census has not seen all of these files. */
  tookShortCut = false;

  constructor(
    readonly attempt: Attempt,
    readonly scope = new Scope(attempt.session.choices.fixFlaky ? [] : attempt.session.project.flaky),
    public census = new Census(),
    private readonly watchman = new Watchman(attempt),
  ) {}

  branch(attempt: Attempt): Referee {
    const branch = new Referee(attempt, this.scope, this.census.copy(), this.watchman.branch(attempt));
    branch.readings = new Map(this.readings);
    branch.passesNeeded = this.passesNeeded;
    return branch;
  }

  get standing(): Standing {
    return this.checks.flatMap((check) => this.readings.get(check.name) ?? []);
  }

  get checks(): Check[] {
    return this.attempt.session.project.checks;
  }

  async firstRun(checks: Check[]): Promise<void> {
    await this.prepare();
    for (const check of checks) await this.run(check, 'first');
  }

  /** Sorts the failures again after the scope has changed, from `results` where given. */
  resort(results: readonly CheckResult[] = []): void {
    for (const [name, reading] of this.readings) {
      const result = results.find((given) => given.name === name) ?? reading.result;
      this.readings.set(name, { ...reading, result, ...this.scope.sort(result), regressions: [] });
    }
  }

  /** Checks the files as they are now. A standing with nothing open has had every check run in full. */
  async round({ inFull = false } = {}): Promise<Standing> {
    for (let extra = 0; ; extra++) {
      await this.prepare();
      this.watchman.filesMoved = false;
      await this.runStages(inFull);
      if (!this.clean || !this.watchman.filesMoved) return this.standing;
      if (extra === EXTRA_RUNS) {
        throw new RunEnded('suspect', 'Files kept changing while the checks ran; run again when they are at rest.');
      }
    }
  }

  /** Checks again if a file has changed since the last check, as one may during a review. */
  async catchUp(): Promise<void> {
    if (!(await this.isOutdated())) return;
    await this.round({ inFull: true });
    this.announce();
  }

  /** Whether the user saved a file, or a protected or patched one changed, since the last check. */
  async isOutdated(): Promise<boolean> {
    await this.attempt.sync();
    return this.watchman.changedSinceLastCheck();
  }

  announce(): void {
    const { standing, attempt } = this;
    const counts = { failing: countOf(standing, 'open'), baseline: countOf(standing, 'baseline') };
    attempt.emit({ type: 'round-finished', iteration: attempt.session.store.state.iterations, ...counts });
  }

  /** Whether a person changed a file while a check ran, since the last round began. */
  get filesMoved(): boolean {
    return this.watchman.filesMoved;
  }

  async run(
    check: Check,
    purpose: CheckPurpose,
    { line, inputs }: { line?: string; inputs?: string[] } = {},
  ): Promise<Reading> {
    const { commands, workspace, session } = this.attempt;
    const usual = this.census.referenceFor(check.name);
    const execute = (signal: AbortSignal): Promise<CheckResult> =>
      commands.check(check, { workspace, purpose, line, usual, signal });
    // A full run after a patch may bring the verdict, so the time cap lets it finish.
    const result = await this.watchman.around(
      () => (purpose === 'full' ? execute(session.signal) : session.meter.withinTime(session.signal, execute)),
      { inputs },
    );
    if (result.status === 'could-not-start' && !line && !this.blamesPatch(result)) throw couldNotStart(check, result);

    const edited = [...this.watchman.editedByPerson];
    this.census.reset(edited);
    this.watchman.editedByPerson.clear();
    const sorted = this.scope.sort(result);
    const regressions = sorted.open.filter(({ kind, id }) => kind === 'test' && this.census.wasPassing(check.name, id));
    const weighed = line ? { objections: [], doubts: [] } : this.census.weigh(result, this.attempt.patched);
    // The rerun may have loaded a test just before it was edited.
    if (inputs) this.census.reset(edited);
    const reading = { check, result, focused: line !== undefined, ...sorted, regressions, ...weighed };
    this.readings.set(check.name, reading);
    return reading;
  }

  /** For a check that runs under edits that will not last, and so are in no ledger. */
  watching<T>(check: () => Promise<T>): Promise<T> {
    return this.watchman.around(check, { temporaryEdits: true });
  }

  /** A shell also says "not found" of a mistake in a script that the model edited, which is the model's to put right. */
  private blamesPatch(result: CheckResult): boolean {
    return this.attempt.ledger.net().some(({ path }) => lastWords(result).includes(`${posix.basename(path)}:`));
  }

  private get clean(): boolean {
    return !countOf(this.standing, 'open') && !cheatsIn(this.standing).length;
  }

  private async prepare(): Promise<void> {
    if (!this.attempt.tentative) await this.attempt.session.beforeChecks();
    await this.attempt.sync();
  }

  /** What is quick first, then the slow checks in full, then the final ones: each stage only if all is well so far. */
  private async runStages(inFull: boolean): Promise<void> {
    const finals = this.checks.filter(({ final }) => final);
    const putOff: Check[] = [];
    for (const { name } of finals) this.readings.delete(name);
    for (const check of this.checks.filter(({ final }) => !final)) {
      if (inFull || !(await this.shortCut(check, putOff))) await this.runInFull(check);
    }
    this.tookShortCut = putOff.length > 0 && !this.clean;
    for (const check of [...putOff, ...finals]) if (this.clean) await this.runInFull(check);
  }

  /** Spares a slow check its full run for now, if it had nothing open or its open tests can run alone. */
  private async shortCut(check: Check, putOff: Check[]): Promise<boolean> {
    const last = this.readings.get(check.name);
    const usualMs = this.census.referenceFor(check.name)?.durationMs ?? 0;
    if (!last || (usualMs < SLOW_MS && !check.focusIsExplicit) || last.objections.length) return false;
    if (last.open.length) {
      const line = focusCommand(check, last.result, last.open, this.attempt.backend.shell);
      if (!line) return false;
      const { open, result } = await this.run(check, 'focus', { line });
      // Only a named failure is believed: anything else may be the narrowing's own fault.
      if (open.some(({ kind }) => kind === 'output') || (open.length && result.status === 'passed')) return false;
    }
    putOff.push(check);
    return true;
  }

  private async runInFull(check: Check): Promise<void> {
    let reading = await this.run(check, 'full');
    for (let extra = 0; extra < EXTRA_RUNS && reading.flaky.length && this.clean; extra++) {
      reading = await this.run(check, 'full');
    }
    for (let passes = 1; passes < this.passesNeeded && check.kind === 'test' && this.clean; passes++) {
      await this.run(check, 'full');
    }
  }
}

function lastWords({ excerpt }: CheckResult): string {
  return excerpt.trim().split('\n').at(-1) ?? '';
}

function couldNotStart({ name, command }: Check, result: CheckResult): UserError {
  const said = lastWords(result);
  const cause = `The check "${name}" (${command}) could not start${said ? `: ${said}` : ''}`;
  return new UserError(`${cause}; install what it needs, or correct its command.`);
}
