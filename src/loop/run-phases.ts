import { messageOf, UserError } from '../events/errors';
import { Cycle } from './cycle';
import { endedAs, type RunEnded } from './ending';
import { bulleted } from './findings';
import type { HeadStart } from './head-start';
import { minimize } from './minimize';
import { offerNote } from './note';
import type { Referee } from './referee';
import { rehearse } from './rehearsal';
import { review } from './second-opinion';
import { countOf } from './standing';
import { planTests } from './test-plan';
import { verdict } from './verdict';
import type { Phase } from './workflows';

interface Opening {
  /** Settles when the files and the machine are free. */
  rerun: Promise<void>;
  headStart: HeadStart;
}

/** From the end of the first checks to the outcome. */
export async function runPhases(referee: Referee, phases: readonly Phase[], opening: Opening): Promise<RunEnded> {
  const { attempt } = referee;
  const { choices } = attempt.session;
  let chosen = 0;
  for (const phase of phases) {
    attempt.phase = phase.name;
    if (phases.length > 1) attempt.emit({ type: 'phase-started', title: phase.title });
    chosen += countOf(referee.standing, 'open');
    await runPhase(referee, phase, opening).catch(async (error: unknown) => {
      // What was amiss from the start, such as failures under exit 0, is worth knowing however the run ends.
      attempt.session.findings.recordAll(
        referee.standing.flatMap(({ doubts }) => doubts),
        'open',
      );
      if (endedAs(error, 'stalled')) await asAnExtra(referee, () => offerNote(referee, phase));
      throw error;
    });
  }

  const last = phases.at(-1)!;
  if (choices.workflow === 'fix' && !attempt.tentative) await minimize(referee, last);
  await reviewDiff(referee);
  const ending = verdict(referee, chosen);
  await asAnExtra(referee, () => offerNote(referee, last));
  return ending;
}

async function runPhase(referee: Referee, phase: Phase, { rerun, headStart }: Opening): Promise<void> {
  const { attempt } = referee;
  const { settings, choices } = attempt.session;
  const task = phase.testsFirst ? `${phase.task}\n\nThe approved tests:\n${await planTests(attempt)}` : phase.task;
  const rehearsing = attempt.backend.ownCopy && (settings.rehearse || (choices.candidates ?? 1) > 1);
  if (rehearsing && phase.role === 'builder' && phase.aim) {
    await rerun;
    return rehearse(referee, phase);
  }
  try {
    const cycle = (await headStart.cycleFor(referee, phase)) ?? new Cycle(referee, { ...phase, task }, rerun);
    await cycle.run();
  } catch (error) {
    if (!phase.optional || !endedAs(error, 'stalled', 'over-budget')) throw error;
    attempt.emit({ type: 'notice', level: 'info', text: `${phase.title} ended early. ${error.message}` });
  }
}

/** A second model reads the final diff, if that was asked for or a guard was unsure. It can only add findings. */
async function reviewDiff(referee: Referee): Promise<void> {
  const { attempt } = referee;
  const { choices, settings, store, findings, person } = attempt.session;
  const changed = attempt.ledger.net().map(({ path }) => path);
  const doubts = store.state.findings.filter(
    ({ severity, status, path }) => severity === 'note' && status === 'open' && changed.includes(path ?? ''),
  );
  if (!changed.length || !(choices.review || settings.review || doubts.length)) return;
  const found = await review(attempt, doubts);
  findings.recordAll(found, 'open');
  const blockers = found.filter(({ level }) => level !== 'unsure');
  const labels = { no: 'End as suspect', yes: 'Allow it' };
  if (
    blockers.length &&
    (await person.confirm('The checks pass, but the reviewer objects.', labels, bulleted(blockers)))
  ) {
    findings.recordAll(blockers, 'allowed');
  }
  await referee.catchUp();
}

/** The outcome is settled by now: neither trouble with the extra nor Stop changes it. */
async function asAnExtra({ attempt }: Referee, extra: () => Promise<void>): Promise<void> {
  try {
    await extra();
  } catch (error) {
    if (attempt.session.signal.aborted || endedAs(error, 'over-budget')) return;
    if (!(error instanceof UserError)) throw error;
    attempt.emit({ type: 'notice', level: 'warning', text: messageOf(error) });
  }
}
