import type { Backend } from '../backends/backend';
import type { Settings } from '../config/settings';
import { messageOf, UserError } from '../events/errors';
import { planTests } from './agent/test-plan';
import type { Attempt } from './attempt';
import type { Choices } from './choices';
import { Conclusion, type ConclusionNeeds } from './conclusion';
import { Cycle } from './cycle';
import { endedAs, type RunEnded } from './ending';
import { minimize } from './extras/minimize';
import { offerNote } from './extras/note';
import { Rehearsal } from './extras/rehearsal';
import { countOf } from './verify/evidence';
import type { FileTracker } from './verify/file-tracker';
import { runFirstChecks } from './verify/first-checks';
import { type Phase, workflowFor } from './workflows';

/** How often the work is taken up again because files changed after it was done. */
const MOST_RETURNS = 3;

/** What a run has besides its attempt. */
export interface RunParts extends ConclusionNeeds {
  choices: Choices;
  settings: Pick<Settings, 'rehearse' | 'review' | 'tester'>;
  files: FileTracker;
  /** Aborts, with a `RunEnded` as its reason, when the run must end at once. */
  signal: AbortSignal;
  abort(reason: unknown): void;
  isProtected(path: string): boolean;
  /** Names the phase in the events from here on. */
  enterPhase(name: string): void;
  /** Each is disposed when the run ends. */
  openBackend(attempt: number): Promise<Backend>;
  /** A tentative attempt that starts from the files and the evidence of another. */
  branch(from: Attempt, number: number, backend: Backend): Attempt;
}

/** A whole run, from the first checks to its outcome. `onBranch` is told when a dry run moves to an overlay. */
export async function runWorkflow(
  first: Attempt,
  parts: RunParts,
  onBranch: (attempt: Attempt) => void,
): Promise<RunEnded> {
  const { choices, files, person, findings } = parts;
  const { fixesFailures, phases } = workflowFor(choices);
  const { rerun } = await runFirstChecks({ ...first, files, person }, choices, fixesFailures);
  rerun.catch((error: unknown) => parts.abort(error));
  if (choices.dryRun) await rerun;
  const attempt = choices.dryRun ? parts.branch(first, 1, first.backend) : first;
  onBranch(attempt);

  let chosen = 0;
  let cycle: Cycle | undefined;
  try {
    for (const phase of phases) {
      parts.enterPhase(phase.name);
      if (phases.length > 1) attempt.emit({ type: 'phase-started', title: phase.title });
      chosen += countOf(attempt.verifier.evidence, 'open');
      cycle = await startPhase(attempt, phase, parts, rerun);
      await work(cycle, phase, attempt);
    }
    return await finish(attempt, cycle!, phases.at(-1)!, parts, chosen);
  } catch (error) {
    // What was amiss from the start, such as failures under exit 0, is worth knowing however the run ends.
    for (const { doubts } of attempt.verifier.evidence) findings.recordAll(doubts, 'open');
    if (cycle && endedAs(error, 'stalled')) await takeNote(attempt, cycle, parts, { mustPass: false });
    throw error;
  }
}

async function startPhase(attempt: Attempt, given: Phase, parts: RunParts, ready: Promise<void>): Promise<Cycle> {
  const { choices, settings, person } = parts;
  const tests = given.testsFirst ? `\n\nThe approved tests:\n${await planTests(attempt.agent, person)}` : '';
  const phase = { ...given, task: given.task + tests };
  const options = { person, tester: settings.tester, ciLog: choices.ciLog };
  const { candidates = 1 } = choices;
  const rehearses =
    attempt.backend.ownCopy && (settings.rehearse || candidates > 1) && phase.role === 'builder' && phase.aim;
  if (!rehearses) return new Cycle(attempt, { ...options, phase, ready });

  const backends = [attempt.backend];
  const startCandidates = async (): Promise<Attempt[]> => {
    while (backends.length < candidates) backends.push(await parts.openBackend(backends.length + 1));
    return backends.map((backend, index) => parts.branch(attempt, index + 1, backend));
  };
  const rehearsal = new Rehearsal(attempt, phase, startCandidates, (candidate, task) =>
    new Cycle(candidate, { ...options, phase: task }).run(),
  );
  return new Cycle(attempt, { ...options, phase, ready, rehearsal });
}

async function work(cycle: Cycle, phase: Phase, { emit }: Attempt): Promise<void> {
  try {
    await cycle.run();
  } catch (error) {
    if (!phase.optional || !endedAs(error, 'stalled', 'over-budget')) throw error;
    emit({ type: 'notice', level: 'info', text: `${phase.title} ended early. ${error.message}` });
  }
}

/** From the end of the work to the verdict. Whatever changes the files on the way has them checked again. */
async function finish(
  attempt: Attempt,
  cycle: Cycle,
  phase: Phase,
  parts: RunParts,
  chosen: number,
): Promise<RunEnded> {
  const { choices, settings, person, signal } = parts;
  const conclusion = new Conclusion(attempt, parts);
  if (choices.workflow === 'fix' && !attempt.isTentative) {
    const mayDrop = (path: string): boolean => !parts.isProtected(path);
    await minimize(attempt, { isWanted: Boolean(choices.minimize), person, signal, mayDrop });
  }
  for (let returns = 0; returns <= MOST_RETURNS; returns++) {
    if (phase.aim) await cycle.run();
    await conclusion.review({ always: Boolean(choices.review || settings.review) });
    await conclusion.askAboutRemovedTests();
    if (!returns) await takeNote(attempt, cycle, parts, { mustPass: true });
    if (!(await attempt.patcher.recheck())) break;
  }
  return conclusion.verdict({ chosen, expectFailure: choices.expectFailure });
}

/** The work is over by now, so neither trouble with the note nor Stop changes the outcome. */
async function takeNote(
  attempt: Attempt,
  { stalls }: Cycle,
  parts: RunParts,
  rules: { mustPass: boolean },
): Promise<void> {
  if (!parts.person.engaged || attempt.agent.budget.isExhausted || attempt.isTentative) return;
  const { mark } = attempt.changes;
  try {
    await offerNote(attempt, stalls.deadEnds, rules);
  } catch (error) {
    if (attempt.changes.mark.steps > mark.steps) throw error;
    if (parts.signal.aborted || endedAs(error, 'over-budget')) return;
    if (!(error instanceof UserError)) throw error;
    attempt.emit({ type: 'notice', level: 'warning', text: messageOf(error) });
  }
}
