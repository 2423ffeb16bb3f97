import type { Backend } from '../backends/backend';
import type { Settings } from '../config/settings';
import { messageOf, UserError } from '../events/errors';
import { readFix, withUncovered } from './agent/reading';
import { Reviewer } from './agent/reviewer';
import { planTests } from './agent/test-plan';
import { tallyOf } from './aims';
import type { Permissions } from './apply/permissions';
import type { Attempt } from './attempt';
import type { Choices } from './choices';
import { Conclusion, type ConclusionNeeds } from './conclusion';
import { Cycle } from './cycle';
import { endedAs, type RunEnded } from './ending';
import { minimize } from './extras/minimize';
import { offerNote } from './extras/note';
import { Rehearsal } from './extras/rehearsal';
import type { EarlierWork, PhaseStart, SavedWork } from './saved-work';
import { countOf, shownToModel } from './verify/evidence';
import type { FileTracker } from './verify/file-tracker';
import { runFirstChecks } from './verify/first-checks';
import { type Phase, workflowFor } from './workflows';

/** How often the work is taken up again because files changed after it was done. */
const MOST_RETURNS = 3;

/** What a run has besides its attempt. */
export interface RunParts extends ConclusionNeeds {
  choices: Choices;
  settings: Pick<Settings, 'rehearse' | 'tester'>;
  files: FileTracker;
  permissions: Permissions;
  /** What the model is told of the files that it may edit. */
  limits: string;
  hasReader: boolean;
  areDetected: boolean;
  /** The name and version of each program that the checks start. Absent where they run on another machine. */
  versions?: () => Promise<string[]>;
  earlier?: EarlierWork;
  /** Aborts, with a `RunEnded` as its reason, when the run must end at once. */
  signal: AbortSignal;
  abort(reason: unknown): void;
  isProtected(path: string): boolean;
  isTest(path: string): boolean;
  /** Names the phase in the events from here on. */
  enterPhase(name: string): void;
  /** Each is disposed when the run ends. */
  openBackend(attempt: number): Promise<Backend>;
  /** A tentative attempt that starts from the files and the evidence of another. */
  branch(from: Attempt, number: number, backend: Backend): Attempt;
  save(work: SavedWork): Promise<void>;
}

/** A whole run, from the first checks to its outcome. `onBranch` is told when a dry run moves to an overlay. */
export async function runWorkflow(
  first: Attempt,
  parts: RunParts,
  onBranch: (attempt: Attempt) => void,
): Promise<RunEnded> {
  const { choices, earlier } = parts;
  const { fixesFailures, phases } = workflowFor(choices);
  const { files, person, areDetected, versions } = parts;
  const { rerun } = earlier
    ? await takeUp(first, earlier)
    : await runFirstChecks({ ...first, files, person, areDetected, versions }, choices, fixesFailures);
  rerun.catch((error: unknown) => parts.abort(error));
  if (choices.dryRun) await rerun;
  const attempt = choices.dryRun ? parts.branch(first, 1, first.backend) : first;
  onBranch(attempt);
  return new Workflow(attempt, parts, phases, rerun).run();
}

/** Takes in what has happened to the files since the run's earlier part. */
async function takeUp(
  { grader, verifier, changes, patcher }: Attempt,
  earlier: EarlierWork,
): Promise<{ rerun: Promise<void> }> {
  grader.restore(earlier.grader);
  for (const check of verifier.checks) {
    const left = earlier.leftOut.find((one) => one.check === check.name);
    if (left) verifier.leaveOut(check, left.reason);
  }
  await changes.dropReverted();
  patcher.keepAll();
  await patcher.recheck({ always: true });
  return { rerun: Promise.resolve() };
}

/** The phases of one run, and then what comes between the work and the verdict. */
class Workflow {
  private readonly conclusion: Conclusion;
  private readonly reviewer?: Reviewer;
  private chosen: number;
  private start?: PhaseStart;
  private cycle?: Cycle;

  constructor(
    private readonly attempt: Attempt,
    private readonly parts: RunParts,
    private readonly phases: readonly Phase[],
    private readonly ready: Promise<void>,
  ) {
    const { agent, workspace, changes, emit } = attempt;
    const { person, findings, signal, earlier } = parts;
    this.conclusion = new Conclusion(attempt, parts, phases.at(-1));
    [this.chosen, this.start] = [earlier?.chosen ?? 0, earlier?.phase];
    const reading = {
      agent,
      workspace,
      isTest: (path: string) => parts.isTest(path),
      failing: () => withUncovered(this.start?.failing ?? [], shownToModel(attempt.verifier.evidence)),
    };
    if (parts.hasReader)
      this.reviewer = new Reviewer(
        { changes, person, findings, emit, signal, read: (request) => readFix(request, reading) },
        earlier?.reviews,
      );
    agent.budget.describeProgressBy(() => this.describeProgress());
  }

  async run(): Promise<RunEnded> {
    try {
      for (let index = this.start?.index ?? 0; index < this.phases.length; index++) await this.runPhase(index);
      return await this.finish(this.cycle!);
    } catch (error) {
      // What was amiss from the start, such as failures under exit 0, is worth knowing however the run ends.
      for (const { doubts } of this.attempt.verifier.evidence) this.parts.findings.recordAll(doubts, 'open');
      if (endedAs(error, 'stalled')) await this.takeNote({ mustPass: false });
      throw error;
    } finally {
      await this.reviewer?.stop();
      await this.save();
    }
  }

  private async runPhase(index: number): Promise<void> {
    const { attempt, parts } = this;
    const given = this.phases[index]!;
    const isResumed = this.start?.index === index;
    parts.enterPhase(given.name);
    if (this.phases.length > 1 && !isResumed) attempt.emit({ type: 'phase-started', title: given.title });
    if (!isResumed) {
      const { evidence } = attempt.verifier;
      const tests = given.testsFirst ? `\n\nThe approved tests:\n${await planTests(attempt.agent, parts.person)}` : '';
      const [task, { checkpoint }] = [given.task + tests, attempt.changes.mark];
      this.start = { index, task, checkpoint, tests: tallyOf(evidence), failing: shownToModel(evidence) };
      this.chosen += countOf(evidence, 'open');
    }
    const cycle = (this.cycle = this.openCycle({ ...given, task: this.start!.task }, isResumed));
    await this.save();
    try {
      await cycle.run();
    } catch (error) {
      if (!given.optional || !endedAs(error, 'stalled', 'over-budget')) throw error;
      attempt.emit({ type: 'notice', level: 'info', text: `${given.title} ended early. ${error.message}` });
      cycle.cutShort();
    }
  }

  private openCycle(phase: Phase, isResumed: boolean): Cycle {
    const { attempt, parts, reviewer, ready } = this;
    const { choices, settings, person, permissions, limits } = parts;
    const { index, tests, checkpoint } = this.start!;
    const common = { person, permissions, limits, tester: settings.tester, ciLog: choices.ciLog };
    const isLast = index === this.phases.length - 1;
    const objectToResult = async (answer: string): Promise<string | undefined> =>
      (await this.conclusion.conflictsToResolve()) ?? reviewer?.conclude(answer);
    const options = {
      ...{ ...common, phase, ready, ...(isLast && { reviewer, objectToResult }) },
      start: { tests, mark: attempt.changes.markAt(checkpoint) },
      earlier: isResumed ? parts.earlier?.conversation : undefined,
    };
    const { candidates = 1 } = choices;
    const rehearses =
      attempt.backend.ownCopy && (settings.rehearse || candidates > 1) && phase.role === 'builder' && phase.aim;
    if (!rehearses) return new Cycle(attempt, options);

    const backends = [attempt.backend];
    const startCandidates = async (): Promise<Attempt[]> => {
      while (backends.length < candidates) backends.push(await parts.openBackend(backends.length + 1));
      return backends.map((backend, at) => parts.branch(attempt, at + 1, backend));
    };
    const rehearsal = new Rehearsal(attempt, phase, startCandidates, (candidate, task) =>
      new Cycle(candidate, { ...common, phase: task, start: { tests, mark: candidate.changes.mark } }).run(),
    );
    return new Cycle(attempt, { ...options, rehearsal });
  }

  /** From the end of the work to the verdict. Whatever changes the files on the way has them checked again. */
  private async finish(cycle: Cycle): Promise<RunEnded> {
    const { attempt, conclusion } = this;
    const { choices, person, signal } = this.parts;
    if (choices.workflow === 'fix' && !attempt.isTentative) {
      const mayDrop = (path: string): boolean => !this.parts.isProtected(path);
      await minimize(attempt, { isWanted: Boolean(choices.minimize), person, signal, mayDrop });
    }
    for (let returns = 0; returns <= MOST_RETURNS; returns++) {
      await cycle.run();
      await conclusion.askWhatMayStand();
      if (!returns) await this.takeNote({ mustPass: true });
      if (!(await attempt.patcher.recheck()) && !cycle.hasWork()) break;
    }
    return conclusion.verdict({
      chosen: this.chosen,
      expectFailure: choices.expectFailure,
      wasRead: this.reviewer?.vouches,
    });
  }

  /** The work is over by now, so neither trouble with the note nor Stop changes the outcome. */
  private async takeNote(rules: { mustPass: boolean }): Promise<void> {
    const { attempt, parts, cycle } = this;
    if (!cycle || !parts.person.engaged || attempt.agent.budget.isExhausted || attempt.isTentative) return;
    const { mark } = attempt.changes;
    try {
      await offerNote(attempt, cycle.stalls.deadEnds, rules);
    } catch (error) {
      if (attempt.changes.mark.steps > mark.steps) throw error;
      if (parts.signal.aborted || endedAs(error, 'over-budget')) return;
      if (!(error instanceof UserError)) throw error;
      attempt.emit({ type: 'notice', level: 'warning', text: messageOf(error) });
    }
  }

  private describeProgress(): string | undefined {
    const failing = countOf(this.attempt.verifier.evidence, 'open');
    return failing && failing < this.chosen ? `having brought ${this.chosen} failures down to ${failing}` : undefined;
  }

  /** A dry run's patches are gone with it, so it starts again when it is resumed. */
  private async save(): Promise<void> {
    const { attempt, chosen, start: phase, cycle, reviewer } = this;
    if (attempt.isTentative) return;
    await this.parts.save({
      grader: attempt.grader.save(),
      chosen,
      phase,
      builder: cycle?.save(),
      reviews: reviewer?.reviews ?? [],
    });
  }
}
