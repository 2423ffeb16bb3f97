import type { Finding } from '../../events/patches';
import { isBlocker, type Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import { combine } from '../../patch/change';
import { sha256 } from '../../workspace/hash';
import type { Workspace } from '../../workspace/workspace';
import type { Findings } from '../findings';
import { REWRITTEN } from '../verify/protected-files';
import type { Approval, Offer, PatchRules, Ruling } from './approval';
import type { ChangeLog } from './change-log';
import type { Permissions } from './permissions';

interface Needs {
  approval: Approval;
  changes: ChangeLog;
  workspace: Workspace;
  policy: Pick<Policy, 'isAllowed'>;
  permissions: Permissions;
  findings: Findings;
}

/** What changed while a command ran with the user's consent. Their saves may be among it, so it is never taken back. */
export class CommandChanges {
  constructor(private readonly needs: Needs) {}

  /** Makes the changes a checkpoint. What the guards have against them stays open, and keeps the run from green. */
  async record(offer: Offer, rules: PatchRules): Promise<Ruling> {
    const { approval, permissions, findings } = this.needs;
    const patchId = approval.announce(offer);
    await this.checkpoint(offer);
    let objections = await approval.inspect(offer, rules);
    if (await permissions.offerFor(objections, offer.summary)) objections = await approval.inspect(offer, rules);
    for (const objection of objections) {
      const before = offer.changes.find(({ path }) => path === objection.path)?.before;
      findings.record(objection, 'open', isBlocker(objection) ? (before ? sha256(before) : null) : undefined);
    }
    return approval.rule(patchId, { decision: 'accepted', by: 'tool' }, offer.changes);
  }

  checkpoint({ changes, summary, source }: Pick<Offer, 'changes' | 'summary' | 'source'>): Promise<void> {
    return this.needs.changes.apply(changes, { summary, source, kind: 'patch' }, { alreadyWritten: true });
  }

  /** The open findings about changes that are on disk. Those that no longer apply are closed. */
  async standing(rules: PatchRules): Promise<Finding[]> {
    const { findings } = this.needs;
    for (const finding of findings.aboutFiles)
      if (!(await this.stillApplies(finding, rules))) findings.close(finding, 'cleared');
    return findings.aboutFiles;
  }

  private async stillApplies({ kind, path, before }: Finding, rules: PatchRules): Promise<boolean> {
    const { workspace, changes, approval, policy } = this.needs;
    if (path === null) return true;
    const now = await workspace.read(path);
    if ((now && sha256(now)) === before) return false;
    if (kind === REWRITTEN) return !policy.isAllowed(path);
    // It may have been allowed since, or mended by a patch.
    const net = changes.net().map((change) => (change.path === path ? { ...change, after: now } : change));
    const objections: Objection[] = await approval.inspect({ source: 'action', changes: combine(net) }, rules);
    return objections.some((objection) => isBlocker(objection) && objection.kind === kind && objection.path === path);
  }
}
