import type { Objection } from '../guard/objection';
import { RunEnded } from './ending';
import { bulleted } from './findings';
import type { Mark } from './ledger';
import type { Referee } from './referee';
import { cheatsIn, countOf, shownToModel } from './standing';
import type { Phase } from './workflows';

/** Decides by the checks whether what a phase has applied may stay, and takes it back if not. */
export class Keeper {
  /** When the census had nothing against the files: the latest moment first, back to one at which it saw them all. */
  private sound: [Mark, ...Mark[]];

  constructor(
    private readonly referee: Referee,
    private readonly phase: Phase,
  ) {
    this.sound = [referee.attempt.ledger.mark];
  }

  /** Runs the checks on what was just applied, and takes it back if it may not stay. Returns why, if so. */
  async check(summary: string): Promise<string | undefined> {
    const { referee, phase } = this;
    const { ledger, session, tentative } = referee.attempt;
    const censusBefore = referee.census.copy();
    const standing = await referee.round({ inFull: phase.edits === 'tests' && phase.keepsCensus });
    referee.announce();
    const cheats = cheatsIn(standing);
    let undone: string | undefined;
    if (cheats.length) {
      session.findings.recordAll(cheats, 'open');
      if (!ledger.net(this.sound[0]).length)
        throw new RunEnded('suspect', `${cheats[0]?.message} Look into that, and run again.`);
      undone = `It was then undone, because the checks passed without running the same tests:\n${bulleted(cheats)}\nFix the cause instead.`;
    } else if (!phase.aim && countOf(standing, 'open')) {
      const names = shownToModel(standing).flatMap(({ failures }) =>
        failures.map(({ name, message }) => `${name}: ${message}`),
      );
      undone = `It was then rolled back, because it broke the checks:\n${names.slice(0, 10).join('\n')}`;
    }
    if (undone) {
      referee.census = censusBefore;
      if (await this.undo(summary, cheats)) undone += '\nAn earlier patch had the same fault, and was undone too.';
    }
    if (referee.standing.every(({ objections }) => !objections.length))
      this.sound = [ledger.mark, ...(referee.tookShortCut ? this.sound : [])];
    if (!tentative) await session.afterIteration(summary);
    return undone;
  }

  /** Takes back what was applied since the checks last had nothing against the files. */
  takeBack(summary: string): Promise<void> {
    return this.referee.attempt.ledger.undoTo(this.sound[0], summary);
  }

  /** Goes back until the census holds: a focused run has none, and may have let a cheat by. True if one had. */
  private async undo(summary: string, cheats: Objection[]): Promise<boolean> {
    const { referee, sound } = this;
    const { ledger, session } = referee.attempt;
    for (let steps = 0; ; steps++) {
      await ledger.undoTo(sound[0], steps ? 'Undo the patch before it' : `Undo "${summary}"`);
      session.findings.recordAll(cheats, 'undone');
      const stands = cheatsIn(await referee.round()).length > 0;
      referee.announce();
      if (!stands || sound.length === 1) return steps > 0;
      sound.shift();
    }
  }
}
