import { focusCommand } from '../checks/focus';
import { StaleFileError } from '../workspace/workspace';
import { approve, explainRuling } from './approval';
import { changesFor } from './edits';
import type { Referee } from './referee';
import type { InputOf } from './tools';
import type { Phase } from './workflows';

const MOST_PROBES = 3;

/** Runs one failing test under temporary edits. It is no iteration, and its result is never evidence. */
export class Prober {
  private used = 0;

  constructor(
    private readonly referee: Referee,
    private readonly phase: Phase,
  ) {}

  async probe({ edits, test }: InputOf<'probe'>): Promise<string> {
    const { attempt, standing, census } = this.referee;
    if (this.used >= MOST_PROBES) return `All ${MOST_PROBES} probes are used. Propose a patch, or ask the user.`;
    const candidates = standing
      .filter(({ check }) => !check.heldOut.length)
      .flatMap((reading) => reading.open.map((failure) => ({ ...reading, failure })));
    const target =
      candidates.find(({ failure }) => failure.id === test || failure.name === test) ??
      candidates.find(({ failure }) => failure.id.includes(test) || test.includes(failure.name));
    if (!target) return 'No failing test has that name.';
    const changes = await changesFor(attempt, edits);
    if (typeof changes === 'string') return changes;

    this.used++;
    const { check, result, failure } = target;
    const ruling = await approve(this.referee, this.phase, {
      source: 'probe',
      summary: `Probe "${failure.name}"`,
      changes,
    });
    if (!ruling.changes.length) return explainRuling(ruling);
    const line = focusCommand(check, result, [failure], attempt.backend.shell);
    const usual = census.referenceFor(check.name);
    try {
      const { status, excerpt } = await attempt.trying(ruling.changes, (workspace) =>
        this.referee.watching(() => attempt.commands.check(check, { workspace, purpose: 'trial', line, usual })),
      );
      return `The probe ran (${status}), and its edits were reverted. Output:\n${excerpt}`;
    } catch (error) {
      if (error instanceof StaleFileError) return error.message;
      throw error;
    }
  }
}
