import type { EventBody } from '../events/events';
import type { PatchSource } from '../events/patches';
import { inspectPatch } from '../guard/inspect';
import type { Objection } from '../guard/objection';
import { combine, type FileChange, sameBytes } from '../patch/change';
import { diffOf } from '../patch/unified';
import type { Proposal } from './approver';
import { RunEnded } from './ending';
import { bulleted } from './findings';
import type { Referee } from './referee';
import { shownToModel } from './standing';
import type { Phase } from './workflows';

type Decided = Omit<Extract<EventBody, { type: 'patch-decided' }>, 'type' | 'patchId'>;

/** A patch on its way to the files. */
export interface Offer extends Pick<Proposal, 'source' | 'summary' | 'changes' | 'rehearsed'> {
  iteration?: number;
  unsure?: string;
  /** The globs that an action may write. */
  writes?: string[];
}

export interface Ruling extends Decided {
  patchId: string;
  /** Empty unless it was accepted, wholly or in part. */
  changes: FileChange[];
}

/** Records a patch, and gives the function that records what became of it. */
export function announce(
  { attempt }: Referee,
  offer: Offer,
): { patchId: string; rule(decided: Decided, changes?: FileChange[]): Ruling } {
  const { session } = attempt;
  const { source, summary, iteration, unsure, rehearsed } = offer;
  const patchId = `p${session.nextId()}`;
  const files = offer.changes.map(diffOf).map((diff) => ({ ...diff, text: session.mask(diff.text) }));
  attempt.emit({ type: 'patch-proposed', patchId, source, summary, files, iteration, unsure, rehearsed });
  return {
    patchId,
    rule(decided, changes = []) {
      attempt.emit({ type: 'patch-decided', patchId, ...decided });
      return { patchId, changes, ...decided };
    },
  };
}

export function inspect(
  { attempt, standing }: Referee,
  phase: Phase,
  { changes, source, writes }: { changes: FileChange[]; source: PatchSource; writes?: string[] },
): Promise<Objection[]> {
  const failures = shownToModel(standing).flatMap((check) => check.failures);
  return inspectPatch(changes, {
    policy: attempt.session.policy,
    workspace: attempt.workspace,
    failures,
    edits: phase.edits,
    source,
    writes,
  });
}

/** Takes a patch past the guards and then the user. It writes nothing. */
export async function approve(referee: Referee, phase: Phase, offer: Offer): Promise<Ruling> {
  const { attempt } = referee;
  const { person, findings, policy } = attempt.session;
  const announced = announce(referee, offer);
  const touched = new Set(offer.changes.map(({ path }) => path));
  const netAfter = combine([...attempt.ledger.net(), ...offer.changes]).filter(({ path }) => touched.has(path));
  const objections = [...(await inspect(referee, phase, offer)), ...(phase.objectTo?.(netAfter) ?? [])];
  const unsure = objections.filter(({ level }) => level === 'unsure');
  const blockers = objections.filter(({ level }) => level !== 'unsure');

  const canOverrule = person.present && !attempt.tentative && blockers.every(({ level }) => level !== 'forbidden');
  if (blockers.length && !canOverrule) {
    findings.recordAll(blockers, 'refused');
    return announced.rule({ decision: 'refused', by: 'tool', reason: `The patch was refused:\n${bulleted(blockers)}` });
  }

  const allAllowed = offer.changes.every(({ path }) => policy.isAllowed(path));
  const phaseAsks = phase.review === 'required' ? !allAllowed : phase.review === 'if-present' && person.present;
  if (attempt.tentative || (person.approval === 'auto' && !blockers.length && !phaseAsks)) {
    findings.recordAll(unsure, 'open');
    return announced.rule({ decision: 'accepted', by: 'tool' }, offer.changes);
  }

  const { source, summary, changes, rehearsed } = offer;
  const warnings = findings.recordAll(objections, 'open');
  const decision = await person.review({ patchId: announced.patchId, source, summary, changes, warnings, rehearsed });
  if (!decision) {
    const next =
      person.approval === 'ask'
        ? 'run in a terminal or the editor, or pass --approve auto'
        : 'run in a terminal or the editor, or --allow its files';
    throw new RunEnded('needs-human', `The patch "${summary}" needs approval and nobody is there to give it; ${next}.`);
  }

  const accepted = combine(decision.accepted);
  const whole = changes.every((change) =>
    accepted.some(({ path, after }) => path === change.path && sameBytes(after, change.after)),
  );
  // A warning was overruled only if what it is about is in the part that was accepted.
  const standing =
    whole || !objections.length ? objections : await inspect(referee, phase, { ...offer, changes: accepted });
  for (const objection of objections) {
    const stands = standing.some(({ kind, path }) => kind === objection.kind && path === objection.path);
    if (!stands || objection.level !== 'unsure') findings.record(objection, stands ? 'allowed' : 'refused');
  }
  const verdict = accepted.length ? (whole ? 'accepted' : 'partial') : 'rejected';
  return announced.rule({ decision: verdict, by: 'user', reason: decision.reason?.trim() || undefined }, accepted);
}

/** What the model is told of a patch that was not taken whole. */
export function explainRuling({ decision, reason, changes }: Ruling): string {
  const why = reason ? ` Their reason: ${reason}` : '';
  if (decision === 'accepted') return `The patch was applied.${reason ? ` The user adds: ${reason}` : ''}`;
  if (decision === 'rejected') return `The user rejected the patch, and nothing was changed.${why}`;
  if (decision !== 'partial') return reason ?? 'The patch was refused.';
  const applied = changes.map((change) => diffOf(change).text).join('\n');
  return `The user rejected or edited part of the patch.${why}\nExactly this was applied:\n${applied}`;
}
