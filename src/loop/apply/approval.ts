import type { Failure } from '../../events/checks';
import type { Emit, EventBody } from '../../events/events';
import { inspectPatch } from '../../guard/inspect';
import { isBlocker, type Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import { combine, type FileChange, sameBytes } from '../../patch/change';
import { diffOf } from '../../patch/unified';
import type { Mask } from '../../workspace/masking';
import type { Workspace } from '../../workspace/workspace';
import { diffText } from '../agent/diff-text';
import type { Proposal } from '../approver';
import { RunEnded } from '../ending';
import { bulleted, type Findings } from '../findings';
import type { Person } from '../person';
import type { ChangeLog } from './change-log';

/** What a phase lets a patch do. */
export interface PatchRules {
  edits: 'source' | 'tests';
  /** It goes to the user even under automatic approval. */
  review?: 'required' | 'if-present';
  /** It only adds tests, so approving it excuses no test that goes missing. */
  keepsCensus?: boolean;
  /** It is undone unless the checks pass with it. */
  mustPass?: boolean;
  /** A further guard, given all that the run would then have changed in the patched files. */
  objectTo?(changes: FileChange[]): Objection[];
}

/** A patch on its way to the files. */
export interface Offer extends Pick<Proposal, 'source' | 'summary' | 'changes' | 'rehearsed'> {
  iteration?: number;
  unsure?: string;
  /** The globs that an action may write. */
  writes?: string[];
}

type Decided = Omit<Extract<EventBody, { type: 'patch-decided' }>, 'type' | 'patchId'>;

export interface Ruling extends Decided {
  patchId: string;
  /** Empty unless it was accepted, wholly or in part. */
  changes: FileChange[];
}

interface Needs {
  workspace: Workspace;
  policy: Policy;
  changes: ChangeLog;
  person: Person;
  findings: Findings;
  mask: Mask;
  emit: Emit;
  /** The files are an overlay, so the user is asked only about what comes of it in the end. */
  isTentative: boolean;
  nextId(): number;
  /** The failures that the model has been shown. */
  failures(): Failure[];
}

/** Takes patches past the guards and then the user, and records what became of each. It writes nothing. */
export class Approval {
  private readonly turnedDown: string[] = [];

  constructor(private readonly needs: Needs) {}

  /** What the user has turned down, and why. */
  get rejections(): readonly string[] {
    return this.turnedDown;
  }

  inspect({ changes, source, writes }: Omit<Offer, 'summary'>, { edits }: PatchRules): Promise<Objection[]> {
    const { policy, workspace } = this.needs;
    const failures = this.needs.failures();
    const earlier = this.needs.changes.net();
    return inspectPatch(changes, { policy, workspace, failures, edits, source, writes, earlier, hasReader: false });
  }

  /** Records a patch that goes no further. */
  refuse(offer: Offer, reason: string): Ruling {
    return this.rule(this.announce(offer), { decision: 'refused', by: 'tool', reason });
  }

  async decide(offer: Offer, rules: PatchRules): Promise<Ruling> {
    const { person, findings, policy, isTentative } = this.needs;
    const patchId = this.announce(offer);
    const touched = new Set(offer.changes.map(({ path }) => path));
    const netAfter = combine([...this.needs.changes.net(), ...offer.changes]).filter(({ path }) => touched.has(path));
    const objections = [...(await this.inspect(offer, rules)), ...(rules.objectTo?.(netAfter) ?? [])];
    const blockers = objections.filter(isBlocker);

    const canOverrule = person.present && !isTentative && blockers.every(({ level }) => level !== 'forbidden');
    if (blockers.length && !canOverrule) {
      findings.recordAll(blockers, 'refused');
      const reason = `The patch was refused:\n${bulleted(blockers)}`;
      return this.rule(patchId, { decision: 'refused', by: 'tool', reason });
    }
    const allAllowed = offer.changes.every(({ path }) => policy.isAllowed(path));
    const mustAsk = rules.review === 'required' ? !allAllowed : rules.review === 'if-present' && person.present;
    if (isTentative || (person.approval === 'auto' && !blockers.length && !mustAsk)) {
      findings.recordAll(objections, 'open');
      return this.rule(patchId, { decision: 'accepted', by: 'tool' }, offer.changes);
    }
    return this.ask(patchId, offer, rules, objections);
  }

  announce({ source, summary, iteration, unsure, rehearsed, changes }: Offer): string {
    const { mask, emit } = this.needs;
    const patchId = `p${this.needs.nextId()}`;
    const files = changes.map(diffOf).map((diff) => ({ ...diff, text: mask(diff.text) }));
    emit({ type: 'patch-proposed', patchId, source, summary, files, iteration, unsure, rehearsed });
    return patchId;
  }

  rule(patchId: string, decided: Decided, changes: FileChange[] = []): Ruling {
    this.needs.emit({ type: 'patch-decided', patchId, ...decided });
    return { patchId, changes, ...decided };
  }

  private async ask(patchId: string, offer: Offer, rules: PatchRules, objections: Objection[]): Promise<Ruling> {
    const { person, findings } = this.needs;
    const { source, summary, changes, rehearsed } = offer;
    const warnings = findings.recordAll(objections, 'open');
    const answer = await person.review({ patchId, source, summary, changes, warnings, rehearsed });
    if (!answer) {
      const way = person.approval === 'ask' ? 'pass --approve auto' : '--allow its files';
      const cause = `The patch "${summary}" needs approval and nobody is there to give it`;
      throw new RunEnded('needs-human', `${cause}; run in a terminal or the editor, or ${way}.`);
    }

    const accepted = combine(answer.accepted);
    const isWhole = changes.every((change) =>
      accepted.some(({ path, after }) => path === change.path && sameBytes(after, change.after)),
    );
    // A warning was overruled only if what it is about is in the part that was accepted.
    const standing =
      isWhole || !objections.length ? objections : await this.inspect({ ...offer, changes: accepted }, rules);
    for (const objection of objections) {
      const stands = standing.some(({ kind, path }) => kind === objection.kind && path === objection.path);
      if (!stands || isBlocker(objection)) findings.record(objection, stands ? 'allowed' : 'refused');
    }
    const reason = answer.reason?.trim() || undefined;
    if (reason && !isWhole) this.turnedDown.push(`The user turned down "${summary}": ${reason}`);
    const decision = accepted.length ? (isWhole ? 'accepted' : 'partial') : 'rejected';
    return this.rule(patchId, { decision, by: 'user', reason }, accepted);
  }
}

/** What the model is told of a patch's fate. */
export function explainRuling({ decision, reason, changes }: Ruling): string {
  const why = reason ? ` Their reason: ${reason}` : '';
  if (decision === 'accepted') return `The patch was applied.${reason ? ` The user adds: ${reason}` : ''}`;
  if (decision === 'rejected') return `The user rejected the patch, and nothing was changed.${why}`;
  if (decision !== 'partial') return reason ?? 'The patch was refused.';
  return `The user rejected or edited part of the patch.${why}\nExactly this was applied:\n${diffText(changes)}`;
}
