import { isBlocker } from '../guard/objection';
import { stateKey } from '../guard/same-state';
import { review } from './agent/second-opinion';
import type { Attempt } from './attempt';
import type { RunEnded } from './ending';
import { bulleted, type Findings } from './findings';
import type { Person } from './person';
import { CHANGED_MEANWHILE } from './verify/backup';
import { cheatsIn } from './verify/evidence';
import { type Case, verdict } from './verify/verdict';

export interface ConclusionNeeds {
  person: Person;
  findings: Findings;
  baseline: { size: number };
  /** Why the tests ran on build output from before these files changed, if they did. */
  staleBuildOutput(changedPaths: string[]): Promise<string | undefined>;
}

type Work = Pick<Attempt, 'agent' | 'changes' | 'verifier' | 'commandChanges' | 'isTentative'>;

/** Gathers what speaks against finished work, puts to the user what they may accept, and gives the verdict. */
export class Conclusion {
  private reviewed?: string;
  private readonly asked = new Set<string>();

  constructor(
    private readonly work: Work,
    private readonly needs: ConclusionNeeds,
  ) {}

  /** A second model reads the diff, if that was asked for or a guard was unsure. It can only add findings. */
  async review({ always }: { always: boolean }): Promise<void> {
    const { findings, person } = this.needs;
    const changes = this.work.changes.net();
    const doubts = findings.open.filter(
      ({ kind, severity, path }) =>
        severity === 'note' && kind !== CHANGED_MEANWHILE && changes.some((change) => change.path === path),
    );
    if (!changes.length || !(always || doubts.length) || this.reviewed === stateKey(changes)) return;
    this.reviewed = stateKey(changes);
    const found = await review(this.work.agent, changes, doubts);
    findings.recordAll(found, 'open');
    const blockers = found.filter(isBlocker);
    const labels = { no: 'End as suspect', yes: 'Allow it' };
    if (
      blockers.length &&
      (await person.confirm('The checks pass, but the reviewer objects.', labels, bulleted(blockers)))
    )
      findings.recordAll(blockers, 'allowed');
  }

  async askAboutRemovedTests(): Promise<void> {
    const { findings, person } = this.needs;
    const removed = this.work.verifier.evidence
      .flatMap(({ removedTests }) => removedTests)
      .filter(({ message }) => !this.asked.has(message));
    if (!removed.length) return;
    for (const { message } of removed) this.asked.add(message);
    const labels = { no: 'End as suspect', yes: 'It was meant to go' };
    if (await person.confirm('The checks pass, but a test that was failing is gone.', labels, bulleted(removed)))
      findings.recordAll(removed, 'allowed');
  }

  /** The files must just have been stamped. */
  async verdict(aim: Pick<Case, 'chosen' | 'expectFailure'> & { alsoStale?: string[] }): Promise<RunEnded> {
    const { changes, verifier, commandChanges, isTentative } = this.work;
    const { findings } = this.needs;
    const { evidence, checks } = verifier;
    const staleFiles = [...verifier.staleFiles, ...(aim.alsoStale ?? [])];
    await Promise.all([changes.dropReverted(), commandChanges.standingObjections()]);
    const changed = changes.net().map(({ path }) => path);
    const oldOutput = isTentative ? undefined : await this.needs.staleBuildOutput(changed);
    if (oldOutput) findings.record({ kind: 'stale-build', level: 'warning', path: null, message: oldOutput }, 'open');
    const objections = [...cheatsIn(evidence), ...evidence.flatMap((one) => [...one.removedTests, ...one.doubts])];
    findings.recordAll(
      objections.filter((objection) => findings.statusOf(objection) !== 'allowed'),
      'open',
    );
    const blockers = findings.open.filter(({ severity }) => severity === 'blocker');
    return verdict({
      ...aim,
      leftAlone: this.needs.baseline.size,
      checks,
      evidence,
      staleFiles,
      blockers,
      changedFiles: changed.length,
      isDryRun: isTentative,
    });
  }
}
