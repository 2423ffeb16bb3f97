import { listOf } from '../events/wording';
import { joinMoves } from '../patch/moves';
import { unresolvedConflicts } from '../workspace/conflicts';
import { takenBack } from '../workspace/taken-back';
import type { PatchRules } from './apply/approval';
import type { Attempt } from './attempt';
import type { RunEnded } from './ending';
import { bulleted, type Findings } from './findings';
import type { Person } from './person';
import { cheatsIn } from './verify/evidence';
import { type Case, verdict } from './verify/verdict';

export interface ConclusionNeeds {
  person: Person;
  findings: Findings;
  baseline: { size: number };
  /** Why the tests ran on build output from before these files changed, if they did. */
  staleBuildOutput(changedPaths: string[]): Promise<string | undefined>;
}

type Work = Pick<Attempt, 'workspace' | 'agent' | 'changes' | 'verifier' | 'commandChanges' | 'isTentative'>;

/** Gathers what speaks against finished work, puts to the user what they may accept, and gives the verdict. */
export class Conclusion {
  private readonly raised = new Set<string>();

  constructor(
    private readonly work: Work,
    private readonly needs: ConclusionNeeds,
    private readonly rules: PatchRules = { edits: 'source' },
  ) {}

  /** What the builder must resolve though the checks pass. Each state of a merge is put to it once. */
  async conflictsToResolve(): Promise<string | undefined> {
    const conflicts = await unresolvedConflicts(this.work.workspace);
    const words = `The checks pass, but conflict markers are left in ${conflicts.join(', ')}. Resolve them, keeping what both sides meant.`;
    return conflicts.length && this.isNew(words) ? words : undefined;
  }

  /** Tests that are gone, and changes on disk that the guards refused. */
  async askWhatMayStand(): Promise<void> {
    const { findings, person } = this.needs;
    const { verifier, commandChanges } = this.work;
    const removed = verifier.evidence
      .flatMap(({ removedTests }) => removedTests)
      .filter((one) => findings.statusOf(one) !== 'allowed' && this.isNew(one.message));
    const labels = { no: 'End as suspect', yes: 'It was meant to go' };
    if (removed.length && (await person.confirm('The checks pass, but a test is gone.', labels, bulleted(removed))))
      findings.recordAll(removed, 'allowed');

    const refused = (await commandChanges.standing(this.rules)).filter(
      ({ kind, message }) => kind !== 'forbidden-path' && this.isNew(message),
    );
    const text = 'The checks pass, but with a change that the guards refuse.';
    if (refused.length && (await person.confirm(text, { ...labels, yes: 'Allow it' }, bulleted(refused))))
      for (const finding of refused) findings.close(finding, 'allowed');
  }

  /** The files must just have been stamped. */
  async verdict(aim: Pick<Case, 'chosen' | 'expectFailure' | 'wasRead'> & { alsoStale?: string[] }): Promise<RunEnded> {
    const { workspace, agent, changes, verifier, commandChanges, isTentative } = this.work;
    const { findings } = this.needs;
    const { evidence, checks } = verifier;
    const staleFiles = [...verifier.staleFiles, ...(aim.alsoStale ?? [])];
    await changes.dropReverted();
    const changed = changes.net().map(({ path }) => path);
    const { ownChanges = [], baseCommit } = agent.background();
    const [oldOutput, conflicts, undone] = await Promise.all([
      isTentative ? undefined : this.needs.staleBuildOutput(changed),
      unresolvedConflicts(workspace),
      takenBack(workspace.root, ownChanges, baseCommit),
      commandChanges.standing(this.rules),
    ]);
    const block = (kind: string, message: string): void =>
      void findings.record({ kind, level: 'warning', path: null, message }, 'open');
    if (oldOutput) block('stale-build', oldOutput);
    if (conflicts.length) block('unresolved-conflict', `Conflict markers are left in ${listOf(conflicts)}.`);
    const objections = [...cheatsIn(evidence), ...evidence.flatMap((one) => [...one.removedTests, ...one.doubts])];
    findings.recordAll(
      objections.filter((objection) => findings.statusOf(objection) !== 'allowed'),
      'open',
    );
    const blockers = findings.open
      .filter(({ severity }) => severity === 'blocker')
      .map(({ kind, message }) => ({ message: kind === 'review' ? `The second reader objects: ${message}` : message }));
    const ending = verdict({
      ...aim,
      leftAlone: this.needs.baseline.size,
      checks,
      evidence,
      staleFiles,
      blockers,
      changedFiles: joinMoves(changes.net()).length,
      isDryRun: isTentative,
    });
    return undone.length ? ending.with({}, `It takes back your uncommitted change to ${listOf(undone)}.`) : ending;
  }

  private isNew(matter: string): boolean {
    return !this.raised.has(matter) && Boolean(this.raised.add(matter));
  }
}
