import type { Finding } from '../../events/patches';
import type { Decision, Proposal } from '../../loop/approver';
import { combine } from '../../patch/change';
import { joinMoves } from '../../patch/moves';
import { addedBy, distanceTo, FileReview } from './file-review';

export type Verdict = 'accept' | 'reject';

/** What gets one decision: a hunk of a file, its move, or all of a file that is new or deleted. */
export interface Change {
  readonly file: FileReview;
  /** Among the file's hunks. */
  readonly index: number;
}

/** The decisions on one patch. They are kept here, apart from any document, so that no undo or revert can change them. */
export class PatchReview {
  readonly files: readonly FileReview[];
  readonly changes: readonly Change[];
  private readonly decisions = new Map<Change, { verdict: Verdict; reason?: string }>();
  private readonly findings = new Map<string, { finding: Finding; about: readonly Change[] }>();

  /** The ids of the objections that the user has read, and accepts the patch in spite of. */
  private readonly overruled = new Set<string>();

  constructor({ changes, warnings }: Pick<Proposal, 'changes' | 'warnings'>) {
    const hasWarning = (file: FileReview): number => Number(warnings.some((warning) => isAbout(warning, file)));
    this.files = joinMoves(changes)
      .map((change) => new FileReview(change))
      .sort((a, b) => hasWarning(b) - hasWarning(a));
    this.changes = this.files.flatMap((file) => file.hunks.map((_, index) => ({ file, index })));
    for (const warning of warnings) this.addFinding(warning);
  }

  get open(): Change[] {
    return this.changes.filter((change) => !this.verdictOn(change));
  }

  /** The second reader's, on changes that have not been rejected, short of those that were overruled. */
  get objections(): Finding[] {
    return this.changes.flatMap((change) => (this.verdictOn(change) === 'reject' ? [] : this.objectionsOn(change)));
  }

  changesIn(file: FileReview): Change[] {
    return this.changes.filter((change) => change.file === file);
  }

  /** Undefined while it is open. A rejection holds whatever is typed afterwards. */
  verdictOn(change: Change): Verdict | undefined {
    const isRejected = [...this.blockOf(change), ...this.moveOf(change)].some(
      (other) => this.decisions.get(other)?.verdict === 'reject',
    );
    return isRejected ? 'reject' : this.decisions.get(change)?.verdict;
  }

  reasonFor(change: Change): string | undefined {
    return this.decisions.get(change)?.reason;
  }

  findingsOn(change: Change): Finding[] {
    return [...this.findings.values()].filter(({ about }) => about.includes(change)).map(({ finding }) => finding);
  }

  /** Those that have not been overruled. */
  objectionsOn(change: Change): Finding[] {
    return this.findingsOn(change).filter((finding) => isObjection(finding) && !this.overruled.has(finding.id));
  }

  /** Accepting a change does not do this, so that no objection is overruled by a key that was meant for something else. */
  overrule(ids: readonly string[]): void {
    for (const id of ids) this.overruled.add(id);
  }

  /** Without a verdict, the change is open again. */
  decide(change: Change, verdict: Verdict | undefined, reason?: string): void {
    for (const one of this.blockOf(change)) {
      if (verdict) this.decisions.set(one, { verdict, reason: one === change ? reason : undefined });
      else this.decisions.delete(one);
    }
    if (verdict) return;
    for (const { id } of this.findingsOn(change)) this.overruled.delete(id);
    for (const move of this.moveOf(change)) if (this.verdictOn(move) === 'reject') this.decisions.delete(move);
  }

  /** A finding may come at any time. A change that was accepted without it is open again, unless it is a note. */
  addFinding(finding: Finding): void {
    const isNews = !this.findings.has(finding.id) && finding.severity !== 'note';
    const about = this.placeOf(finding);
    this.findings.set(finding.id, { finding, about });
    for (const change of isNews ? about : []) if (this.verdictOn(change) === 'accept') this.decide(change, undefined);
  }

  /** The first open change after this one, going round to the start. */
  nextOpen(after: Change): Change | undefined {
    const { open, changes } = this;
    const later = new Set(changes.slice(changes.indexOf(after) + 1));
    return open.find((change) => later.has(change)) ?? open[0];
  }

  /** The reasons given, each with its place. */
  get reasons(): string[] {
    return this.changes.flatMap((change) => {
      const { file, index } = change;
      const reason = this.reasonFor(change);
      return reason ? [`${file.proposed.path}, near line ${file.hunks[index]!.oldStart}: ${reason}`] : [];
    });
  }

  /** All that was not rejected. Throws an `EditError` if a file's encoding cannot hold what was typed. */
  result(): Decision & { losesTyping: boolean } {
    const results = this.files.map((file) => {
      const rejected = this.changesIn(file).filter((change) => this.verdictOn(change) === 'reject');
      return file.without(rejected.map(({ index }) => index));
    });
    return {
      accepted: combine(results.flatMap(({ changes }) => changes)),
      overruled: [...this.overruled],
      reason: this.reasons.join('\n') || undefined,
      losesTyping: results.some(({ losesTyping }) => losesTyping),
    };
  }

  /** A guard's warning with no line is on every change that it may mean. The second reader's words stand only once. */
  private placeOf(finding: Finding): Change[] {
    const { kind, path, line } = finding;
    const inFile = this.changes.filter(({ file }) => isAbout(finding, file));
    const distance = ({ file, index }: Change): number =>
      file.isMove(index) ? Number.MAX_VALUE : distanceTo(addedBy(file.hunks[index]!), (line ?? 0) - 1);
    if (path && path === inFile[0]?.file.proposed.movedFrom) return inFile.slice(0, 1);
    if (inFile.length && line !== undefined) return inFile.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
    const possible = inFile.length ? inFile : [...this.changes];
    return kind === 'review' ? [possible.find((one) => this.verdictOn(one) !== 'reject') ?? possible[0]!] : possible;
  }

  /** A file's edits go nowhere without its move. */
  private moveOf({ file }: Change): Change[] {
    return file.isMove(0) ? this.changesIn(file).slice(0, 1) : [];
  }

  /** Hunks that typing has joined show as one block, and so are decided together. */
  private blockOf(change: Change): Change[] {
    const { file } = change;
    if (!file.isEdited) return [change];
    let [first, last] = [change.index, change.index];
    while (first > 0 && file.joinsNext(first - 1)) first--;
    while (file.joinsNext(last)) last++;
    return this.changesIn(file).slice(first, last + 1);
  }
}

export function isObjection({ kind, severity }: Finding): boolean {
  return kind === 'review' && severity === 'blocker';
}

function isAbout({ path }: Finding, { proposed }: FileReview): boolean {
  return path === proposed.path || path === proposed.movedFrom;
}
