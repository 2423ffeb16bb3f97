import type { Failure } from '../../events/checks';
import type { Emit, EventBody } from '../../events/events';
import type { Finding } from '../../events/patches';
import { inspectPatch } from '../../guard/inspect';
import { isBlocker, type Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import { combine, type FileChange, sameBytes } from '../../patch/change';
import { withoutHalfMoves } from '../../patch/moves';
import { diffsOf } from '../../patch/unified';
import type { Mask } from '../../workspace/masking';
import type { Workspace } from '../../workspace/workspace';
import { diffText } from '../agent/diff-text';
import type { Proposal } from '../approver';
import { RunEnded } from '../ending';
import { bulleted, type Findings } from '../findings';
import type { Person } from '../person';
import type { ChangeLog } from './change-log';
import { needsGrant, type Permissions } from './permissions';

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
  /** The globs that a command is meant to write. */
  writes?: string[];
  /** Sets the second reader going, once the guards have let the patch by with these notes. */
  startReading?(notes: Objection[]): Promise<Finding[]>;
  /** The same for a patch that nobody reviews, where only the checks' time is there to use. */
  readDuringChecks?(notes: Objection[]): void;
}

type Decided = Omit<Extract<EventBody, { type: 'patch-decided' }>, 'type' | 'patchId'>;

export interface Ruling extends Decided {
  patchId: string;
  /** Empty unless it was accepted, wholly or in part. */
  changes: FileChange[];
  /** The warnings that a person overruled. */
  allowed?: Objection[];
  /** The second reader's objections that had come when the user turned the patch down. */
  objections?: Finding[];
}

interface Needs {
  permissions: Permissions;
  workspace: Workspace;
  policy: Policy;
  changes: ChangeLog;
  person: Person;
  findings: Findings;
  mask: Mask;
  emit: Emit;
  /** The files are an overlay, so the user is asked only about what comes of it in the end. */
  isTentative: boolean;
  hasReader: boolean;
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
    // What a linter fixes by itself goes to no reader.
    const hasReader = this.needs.hasReader && source !== 'autofix';
    return inspectPatch(changes, { policy, workspace, failures, edits, source, writes, earlier, hasReader });
  }

  /** Records a patch that goes no further. */
  refuse(offer: Offer, reason: string): Ruling {
    return this.rule(this.announce(offer), { decision: 'refused', by: 'tool', reason });
  }

  async decide(offer: Offer, rules: PatchRules): Promise<Ruling> {
    const { person, findings, policy, permissions, isTentative } = this.needs;
    const patchId = this.announce(offer);
    const touched = new Set(offer.changes.map(({ path }) => path));
    const netAfter = combine([...this.needs.changes.net(), ...offer.changes]).filter(({ path }) => touched.has(path));
    const inspect = async (): Promise<Objection[]> => [
      ...(await this.inspect(offer, rules)),
      ...(rules.objectTo?.(netAfter) ?? []),
    ];
    let objections = await inspect();
    // A probe is always taken back, so a person may overrule the protection for that one alone.
    const takesGrant = offer.source !== 'probe' && objections.every(({ level }) => level !== 'forbidden');
    if (takesGrant && (await permissions.offerFor(objections, offer.summary))) objections = await inspect();
    const blockers = objections.filter(isBlocker);

    const isFinal = (objection: Objection): boolean =>
      objection.level === 'forbidden' || (takesGrant && needsGrant(objection));
    const canOverrule = person.present && !isTentative && !blockers.some(isFinal);
    if (blockers.length && !canOverrule) {
      findings.recordAll(blockers, 'refused');
      const reason = `The patch was refused:\n${bulleted(blockers)}`;
      return this.rule(patchId, { decision: 'refused', by: 'tool', reason });
    }
    const allAllowed = offer.changes.every(({ path }) => policy.isAllowed(path));
    const mustAsk = rules.review === 'required' ? !allAllowed : rules.review === 'if-present' && person.present;
    if (isTentative || (person.approval === 'auto' && !blockers.length && !mustAsk)) {
      findings.recordAll(objections, 'open');
      offer.readDuringChecks?.(objections);
      return this.rule(patchId, { decision: 'accepted', by: 'tool' }, offer.changes);
    }
    return this.ask(patchId, offer, rules, objections);
  }

  announce({ source, summary, iteration, unsure, rehearsed, changes }: Offer): string {
    const { mask, emit } = this.needs;
    const patchId = `p${this.needs.nextId()}`;
    const files = diffsOf(changes).map((diff) => ({ ...diff, text: mask(diff.text) }));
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
    if (!person.present) {
      const next = person.approval === 'ask' ? { approve: true as const } : {};
      const allow = rules.review === 'required' ? { allow: changes.map(({ path }) => path) } : {};
      const reason = `The patch "${summary}" needs approval, and nobody is there to give it.`;
      throw new RunEnded('needs-human', reason, { next: { ...next, ...allow } });
    }
    const warnings = findings.recordAll(objections, 'open');
    let read: Finding[] = [];
    const reading = offer.startReading?.(objections).then((found) => (read = found));
    const answer = (await person.review({ patchId, source, summary, changes, warnings, reading, rehearsed }))!;

    const accepted = withoutHalfMoves(changes, combine(answer.accepted));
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
    const readersObjections = read.filter(({ severity }) => severity === 'blocker');
    for (const finding of readersObjections) {
      if (isWhole && answer.overruled?.includes(finding.id)) findings.close(finding, 'allowed');
    }
    const reason = answer.reason?.trim() || undefined;
    if (reason && !isWhole) this.turnedDown.push(`The user turned down "${summary}": ${reason}`);
    const decision = accepted.length ? (isWhole ? 'accepted' : 'partial') : 'rejected';
    const ruling = this.rule(patchId, { decision, by: 'user', reason }, accepted);
    return { ...ruling, allowed: standing.filter(isBlocker), objections: isWhole ? [] : readersObjections };
  }
}

/** What the model is told of a patch's fate. The user's reason is not in it, as that goes in a turn of theirs. */
export function explainRuling({ decision, reason, changes, objections = [] }: Ruling): string {
  const read = objections.length ? `\nA second reader objected:\n${bulleted(objections)}` : '';
  if (decision === 'accepted') return 'The patch was applied.';
  if (decision === 'rejected') return `The user rejected the patch, and nothing was changed.${read}`;
  if (decision !== 'partial') return reason ?? 'The patch was refused.';
  return `The user rejected or edited part of the patch. Exactly this was applied:\n${diffText(changes)}${read}`;
}

export function usersWordsOn({ by, reason }: Ruling): string | undefined {
  return by === 'user' ? reason : undefined;
}
