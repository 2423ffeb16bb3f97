import { focusCommand } from '../../checks/focus';
import { StaleFileError } from '../../workspace/workspace';
import { explainRuling, type PatchRules, usersWordsOn } from '../apply/approval';
import type { Attempt } from '../attempt';
import type { InputOf } from './tools';

const MOST_PROBES = 3;

/** Runs one failing test under temporary edits. It is no iteration, and its result is never evidence. */
export class Prober {
  private used = 0;

  constructor(
    private readonly needs: Pick<Attempt, 'verifier' | 'approval' | 'backend' | 'changesFor' | 'withEdits'>,
    private readonly rules: PatchRules,
  ) {}

  async probe({ edits, test }: InputOf<'probe'>, say: (usersWords?: string) => void): Promise<string> {
    const { verifier, approval, backend, withEdits } = this.needs;
    if (this.used >= MOST_PROBES) return `All ${MOST_PROBES} probes are used. Propose a patch, or ask the user.`;
    const candidates = verifier.evidence
      .filter(({ check }) => !check.heldOut.length)
      .flatMap(({ check, result, open }) => open.map((failure) => ({ check, result, failure })));
    const target =
      candidates.find(({ failure }) => failure.id === test || failure.name === test) ??
      candidates.find(({ failure }) => failure.id.includes(test) || test.includes(failure.name));
    if (!target) return 'No failing test has that name.';
    const changes = await this.needs.changesFor(edits);
    if (typeof changes === 'string') return changes;

    this.used++;
    const { check, result, failure } = target;
    const ruling = await approval.decide({ source: 'probe', summary: `Probe "${failure.name}"`, changes }, this.rules);
    say(usersWordsOn(ruling));
    if (!ruling.changes.length) return explainRuling(ruling);
    const line = focusCommand(check, result, [failure], backend.shell);
    const builds = verifier.checks.filter((one) => one.kind === 'build' && !one.final && one !== check);
    try {
      const { status, excerpt } = await withEdits(ruling.changes, async (workspace) => {
        for (const build of builds) await verifier.tryCheck(build, workspace);
        return (await verifier.tryCheck(check, workspace, { line })).result;
      });
      return `The probe ran (${status}), and its edits were reverted. Output:\n${excerpt}`;
    } catch (error) {
      if (error instanceof StaleFileError) return error.message;
      throw error;
    }
  }
}
