import type { Finding } from '../../events/patches';
import type { Decision, Proposal } from '../../loop/approver';
import { combine } from '../../patch/change';
import { addedBy, distanceTo, FileReview } from './file-review';

export type Verdict = 'accept' | 'reject';

/** What gets one decision: a hunk of a file, or all of a file that is new or deleted. */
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

  constructor({ changes, warnings }: Pick<Proposal, 'changes' | 'warnings'>) {
    const hasWarning = ({ proposed }: FileReview): number =>
      Number(warnings.some(({ path }) => path === proposed.path));
    this.files = changes.map((change) => new FileReview(change)).sort((a, b) => hasWarning(b) - hasWarning(a));
    this.changes = this.files.flatMap((file) => file.hunks.map((_, index) => ({ file, index })));
    for (const warning of warnings) this.addFinding(warning);
  }

  get open(): Change[] {
    return this.changes.filter((change) => !this.verdictOn(change));
  }

  changesIn(file: FileReview): Change[] {
    return this.changes.filter((change) => change.file === file);
  }

  /** Undefined while it is open. A rejection holds whatever is typed afterwards. */
  verdictOn(change: Change): Verdict | undefined {
    const isRejected = this.blockOf(change).some((other) => this.decisions.get(other)?.verdict === 'reject');
    return isRejected ? 'reject' : this.decisions.get(change)?.verdict;
  }

  reasonFor(change: Change): string | undefined {
    return this.decisions.get(change)?.reason;
  }

  findingsOn(change: Change): Finding[] {
    return [...this.findings.values()].filter(({ about }) => about.includes(change)).map(({ finding }) => finding);
  }

  /** Without a verdict, the change is open again. */
  decide(change: Change, verdict: Verdict | undefined, reason?: string): void {
    for (const one of this.blockOf(change)) {
      if (verdict) this.decisions.set(one, { verdict, reason: one === change ? reason : undefined });
      else this.decisions.delete(one);
    }
  }

  /** A finding may come at any time. A change that was accepted without it is open again. */
  addFinding(finding: Finding): void {
    const { id, path, line } = finding;
    const inFile = this.changes.filter(({ file }) => file.proposed.path === path);
    const distance = ({ file, index }: Change): number => distanceTo(addedBy(file.hunks[index]!), (line ?? 0) - 1);
    const placed = line === undefined ? inFile : inFile.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
    const about = placed.length ? placed : this.changes;
    const isNew = !this.findings.has(id);
    this.findings.set(id, { finding, about });
    for (const change of isNew ? about : []) if (this.verdictOn(change) === 'accept') this.decide(change, undefined);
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
      accepted: combine(results.map(({ change }) => change)),
      reason: this.reasons.join('\n') || undefined,
      losesTyping: results.some(({ losesTyping }) => losesTyping),
    };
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
