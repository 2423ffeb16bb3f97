import type { FileChange } from '../../patch/change';
import { diffsOf } from '../../patch/unified';
import type { Attempt } from '../attempt';
import { RunEnded } from '../ending';
import { countOf } from '../verify/evidence';
import type { Phase } from '../workflows';

interface Fix {
  changes: FileChange[];
  summary: string;
}

/** Works a phase out on machines that have their own copy of the files, and offers the user only what passed there. */
export class Rehearsal {
  private earlier = '';

  /** `startCandidates` gives one tentative attempt for each machine, and `work` takes one of them through a phase. */
  constructor(
    private readonly needs: Pick<Attempt, 'verifier' | 'patcher'>,
    private readonly phase: Phase,
    private readonly startCandidates: () => Promise<Attempt[]>,
    private readonly work: (candidate: Attempt, phase: Phase) => Promise<void>,
  ) {}

  /** The user's files may have moved on since the rehearsal, so the verdict always comes from them. */
  async offerFix(): Promise<void> {
    const { verifier, patcher } = this.needs;
    const { changes, summary } = await this.smallestFix();
    if (!changes.length) return void (await patcher.recheck({ always: true }));
    const rehearsed = { before: countOf(verifier.evidence, 'open'), after: 0 };
    const { decision, report, usersWords } = await patcher.tryPatch(
      { source: 'model', summary, changes, rehearsed },
      this.phase,
    );
    if (decision === 'refused') throw new RunEnded('stalled', `${report}\nCarry on with a hint, or without rehearsal.`);
    this.earlier += `\n\nAn earlier fix, "${summary}", passed a rehearsal. ${report}`;
    if (usersWords) this.earlier += `\nThe user says of it: ${usersWords}`;
  }

  private async smallestFix(): Promise<Fix> {
    const phase = { ...this.phase, task: this.phase.task + this.earlier };
    const outcomes = await Promise.allSettled(
      (await this.startCandidates()).map(async (candidate): Promise<Fix> => {
        await this.work(candidate, phase);
        return { changes: candidate.changes.net(), summary: candidate.changes.lastSummary };
      }),
    );
    const fixes = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
    const [smallest] = fixes.sort((a, b) => linesChanged(a.changes) - linesChanged(b.changes));
    if (smallest) return smallest;
    throw outcomes.find((outcome) => outcome.status === 'rejected')?.reason;
  }
}

function linesChanged(changes: FileChange[]): number {
  return diffsOf(changes).reduce((sum, { added, removed }) => sum + added + removed, 0);
}
