import type { TestEdit } from '../verify/census-rules';
import { changesTests } from '../../guard/inspect';
import type { Objection } from '../../guard/objection';
import type { Policy } from '../../guard/policy';
import type { Mask } from '../../workspace/masking';
import { StaleFileError } from '../../workspace/workspace';
import { RunEnded } from '../ending';
import { bulleted, type Findings } from '../findings';
import { cheatsIn, countOf, visibleFailures } from '../verify/evidence';
import type { FlakyPasses } from '../verify/flaky-passes';
import type { Grader } from '../verify/grader';
import type { Verifier } from '../verify/verifier';
import { type Approval, explainRuling, type Offer, type PatchRules, type Ruling, usersWordsOn } from './approval';
import type { ChangeLog, Mark } from './change-log';
import type { CommandChanges } from './command-changes';
import type { Written } from './writer';

const FAILURES_NAMED = 10;

export interface Tried extends Ruling {
  /** What happened to the patch, for the model. */
  report: string;
  /** What the user said of it. */
  usersWords?: string;
  /** It was written, and then taken back. */
  isUndone: boolean;
}

interface Needs {
  approval: Approval;
  commandChanges: CommandChanges;
  changes: ChangeLog;
  verifier: Verifier;
  grader: Grader;
  flakyPasses: FlakyPasses;
  policy: Policy;
  findings: Findings;
  mask: Mask;
  /** False for a dry run on this machine, where the checks cannot see what is not written. */
  canVerify: boolean;
  write(offer: Offer, rules: PatchRules): Promise<Written>;
  /** Offers to save these files first, as nobody has been shown the patch. */
  beforeWrite(paths: string[]): Promise<void>;
  /** Called once it is settled what stays. */
  afterPatch(summary: string): Promise<void>;
}

/** The one way to change files: guards, approval, checkpoint, write, verify, and keep or undo. */
export class Patcher {
  /** When the census had nothing against the files: the latest moment first, back to one at which it saw them all. */
  private sound: [Mark, ...Mark[]];

  constructor(private readonly needs: Needs) {
    this.sound = [needs.changes.mark];
  }

  /** With `isWritten`, the changes are a command's and on disk already. Only the user's restore takes those back. */
  async tryPatch(offer: Offer, rules: PatchRules, { isWritten = false } = {}): Promise<Tried> {
    const { approval, commandChanges, verifier, flakyPasses, mask, canVerify } = this.needs;
    const ruling = await (isWritten ? commandChanges.record(offer, rules) : approval.decide(offer, rules));
    const tried = { ...ruling, report: mask(explainRuling(ruling)), usersWords: usersWordsOn(ruling), isUndone: false };
    if (!ruling.changes.length) return tried;

    if (isWritten) this.keepAll();
    else flakyPasses.remember(verifier.evidence);
    const written = isWritten ? { changes: ruling.changes, report: '' } : await this.write(offer, ruling, rules);
    if (written instanceof StaleFileError) {
      const stale = approval.rule(ruling.patchId, { decision: 'stale', by: 'tool', reason: written.message });
      return {
        ...tried,
        ...stale,
        report: `${written.message} Propose it again for the file as it is now.`,
        isUndone: false,
      };
    }
    const undone = canVerify && (await this.keepOrUndo(offer.summary, rules, this.testEdits(offer, ruling, rules)));
    const report = [tried.report, mask(written.report), undone].filter(Boolean).join('\n');
    return { ...tried, changes: written.changes, report, isUndone: Boolean(undone) };
  }

  /** Checks again if files have changed since the checks ran, or in any case. True if they ran. */
  async recheck({ always = false } = {}): Promise<boolean> {
    const { verifier, changes, flakyPasses } = this.needs;
    if (!always && !(await verifier.isOutdated())) return false;
    if (always) flakyPasses.forget();
    await this.keepOrUndo(changes.lastSummary, {});
    return true;
  }

  /** Nothing that is on the files now will be undone. */
  keepAll(): void {
    this.sound = [this.needs.changes.mark];
    this.needs.flakyPasses.forget();
  }

  private async write(offer: Offer, { changes, by }: Ruling, rules: PatchRules): Promise<Written | StaleFileError> {
    if (by === 'tool') await this.needs.beforeWrite(changes.map(({ path }) => path));
    return this.needs.write({ ...offer, changes }, rules).catch((error: unknown) => {
      if (error instanceof StaleFileError) return error;
      throw error;
    });
  }

  /** The files whose tests start their count afresh. Tests may go from one only if a person was warned of that. */
  private testEdits(
    { source }: Offer,
    { changes, by, allowed = [] }: Ruling,
    rules: PatchRules,
  ): [path: string, edit: TestEdit][] {
    const { policy } = this.needs;
    if (source === 'autofix' || rules.keepsCensus) return [];
    return changes
      .filter(({ path }) => by === 'user' || policy.isAllowed(path))
      .filter((change) => changesTests(change, policy) || policy.steersChecks(change.path))
      .map(({ path }) => [path, allowed.some((objection) => objection.path === path) ? 'approved' : 'allowed']);
  }

  /** Runs the checks, and takes back what was applied since the files were sound if it may not stay. Returns why. */
  private async keepOrUndo(
    summary: string,
    rules: Omit<PatchRules, 'edits'>,
    testEdits: [path: string, edit: TestEdit][] = [],
  ): Promise<string | undefined> {
    const { verifier, grader, changes, findings, flakyPasses } = this.needs;
    const graderBefore = grader.copy();
    for (const [path, edit] of testEdits) grader.noteTestEdit(path, edit);
    const evidence = await verifier.verify({ inFull: rules.keepsCensus });
    const cheats = cheatsIn(evidence);
    findings.recordAll(cheats, 'open');
    let undone: string | undefined;
    if (cheats.length) {
      if (!changes.net(this.sound[0]).length)
        throw new RunEnded('suspect', `${cheats[0]?.message} Look into that before you carry on.`);
      undone = `It was then undone, because the checks passed without running the same tests:\n${bulleted(cheats)}\nFix the cause instead.`;
    } else if (rules.mustPass && countOf(evidence, 'open')) {
      const names = visibleFailures(evidence).map(({ name, message }) => `${name}: ${message}`);
      undone = `It was then rolled back, because it broke the checks:\n${names.slice(0, FAILURES_NAMED).join('\n')}`;
    }
    if (undone) {
      grader.goBackTo(graderBefore);
      if (await this.undo(summary, cheats)) undone += '\nAn earlier patch had the same fault, and was undone too.';
    }
    flakyPasses.inspect(verifier.evidence);
    if (verifier.evidence.every(({ objections }) => !objections.length))
      this.sound = [changes.mark, ...(verifier.isPartial ? this.sound : [])];
    await this.needs.afterPatch(summary);
    return undone;
  }

  /** Goes back until the census holds: a focused run has none, and may have let a cheat by. True if one had. */
  private async undo(summary: string, cheats: Objection[]): Promise<boolean> {
    const { verifier, changes, findings } = this.needs;
    for (let steps = 0; ; steps++) {
      await changes.undoTo(this.sound[0], steps ? 'Undo the patch before it' : `Undo "${summary}"`);
      findings.recordAll(cheats, 'undone');
      const stands = cheatsIn(await verifier.verify()).length > 0;
      if (!stands || this.sound.length === 1) return steps > 0;
      this.sound.shift();
    }
  }
}
