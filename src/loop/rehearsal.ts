import type { Backend } from '../backends/backend';
import { diffOf } from '../patch/unified';
import type { FileChange } from '../patch/change';
import { Cycle } from './cycle';
import { RunEnded } from './ending';
import { bulleted } from './findings';
import { land } from './landing';
import type { Referee } from './referee';
import { cheatsIn, countOf } from './standing';
import type { Phase } from './workflows';

/** Works a phase out on machines that have their own copy of the files, and offers the user only what passed there. */
export async function rehearse(referee: Referee, phase: Phase): Promise<void> {
  const { attempt } = referee;
  const { session } = attempt;
  const backends: Backend[] = [attempt.backend];
  while (backends.length < (session.choices.candidates ?? 1))
    backends.push(await session.openBackend(backends.length + 1));

  let { task } = phase;
  while (countOf(referee.standing, 'open')) {
    const { changes, summary } = await smallestFix(referee, { ...phase, task }, backends);
    const mark = attempt.ledger.mark;
    const rehearsed = { before: countOf(referee.standing, 'open'), after: 0 };
    const landing = changes.length
      ? await land(referee, phase, { source: 'model', summary, changes, rehearsed })
      : undefined;
    if (landing) task += `\n\nAn earlier fix, "${summary}", passed a rehearsal. ${landing.report}`;
    if (landing?.decision === 'refused')
      throw new RunEnded('stalled', `${landing.report}\nRun again without rehearsal.`);
    if (landing && !landing.changes.length) continue;

    // The user's files may have moved on since the rehearsal, so the verdict always comes from them.
    const cheats = cheatsIn(await referee.round());
    referee.announce();
    if (cheats.length) {
      await attempt.ledger.undoTo(mark, `Undo "${summary}"`);
      session.findings.recordAll(cheats, 'undone');
      task += `\nIt was then undone:\n${bulleted(cheats)}`;
      await referee.round();
    }
    if (!attempt.tentative) await session.afterIteration(summary);
  }
}

async function smallestFix(
  referee: Referee,
  phase: Phase,
  backends: Backend[],
): Promise<{ changes: FileChange[]; summary: string }> {
  const outcomes = await Promise.allSettled(
    backends.map(async (backend, index) => {
      const branch = referee.attempt.branch(index + 1, backend);
      await new Cycle(referee.branch(branch), phase).run();
      return { changes: branch.ledger.net(), summary: branch.ledger.lastSummary };
    }),
  );
  referee.attempt.session.signal.throwIfAborted();
  const fixes = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const [smallest] = fixes.sort((a, b) => linesChanged(a.changes) - linesChanged(b.changes));
  if (smallest) return smallest;
  throw outcomes.find((outcome) => outcome.status === 'rejected')?.reason;
}

function linesChanged(changes: FileChange[]): number {
  return changes.map(diffOf).reduce((sum, { added, removed }) => sum + added + removed, 0);
}
