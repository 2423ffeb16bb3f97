import { isBlocker, type Objection } from '../../guard/objection';
import { type FileChange, sameBytes } from '../../patch/change';
import type { Workspace } from '../../workspace/workspace';
import { bulleted, type Findings } from '../findings';
import type { Person } from '../person';
import type { Approval, Offer, PatchRules, Ruling } from './approval';
import type { ChangeLog } from './change-log';

interface Needs {
  approval: Approval;
  changes: ChangeLog;
  workspace: Workspace;
  person: Person;
  findings: Findings;
}

/** What changed while a command ran with the user's consent. Their saves may be among it, so it is never taken back. */
export class CommandChanges {
  private refused: { objection: Objection; change: FileChange | undefined }[] = [];

  constructor(private readonly needs: Needs) {}

  /** Makes the changes a checkpoint. What the guards have against them stays open, unless a person allows it. */
  async record(offer: Offer, rules: PatchRules): Promise<Ruling> {
    const { approval, person, findings } = this.needs;
    const patchId = approval.announce(offer);
    await this.checkpoint(offer);
    const objections = await approval.inspect(offer, rules);
    const blockers = objections.filter(isBlocker);
    findings.recordAll(objections, 'open');
    const labels = { no: 'Do not allow it', yes: 'Allow it' };
    const isAllowed =
      blockers.length > 0 &&
      blockers.every(({ level }) => level !== 'forbidden') &&
      (await person.confirm(`"${offer.summary}" changed what the guards protect.`, labels, bulleted(blockers)));
    if (isAllowed) findings.recordAll(blockers, 'allowed');
    for (const objection of isAllowed ? [] : blockers)
      this.refused.push({ objection, change: offer.changes.find(({ path }) => path === objection.path) });
    return approval.rule(patchId, { decision: 'accepted', by: isAllowed ? 'user' : 'tool' }, offer.changes);
  }

  checkpoint({ changes, summary }: Pick<Offer, 'changes' | 'summary'>): Promise<void> {
    return this.needs.changes.apply(changes, { summary, kind: 'patch' }, { alreadyWritten: true });
  }

  /** The objections to changes that are still on the files. Those that have been put back are closed. */
  async standingObjections(): Promise<Objection[]> {
    const { workspace, findings } = this.needs;
    const standing: typeof this.refused = [];
    for (const entry of this.refused) {
      const { objection, change } = entry;
      if (change && sameBytes(await workspace.read(change.path), change.before)) findings.record(objection, 'undone');
      else standing.push(entry);
    }
    this.refused = standing;
    return standing.map(({ objection }) => objection);
  }
}
