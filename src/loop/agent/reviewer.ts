import { messageOf } from '../../events/errors';
import type { Emit } from '../../events/events';
import type { Finding } from '../../events/patches';
import { isBlocker, type Objection } from '../../guard/objection';
import { meaningKey } from '../../syntax/same-meaning';
import { combine, type FileChange } from '../../patch/change';
import { sha256 } from '../../workspace/hash';
import type { ChangeLog } from '../apply/change-log';
import { bulleted, type Findings } from '../findings';
import type { Person } from '../person';

const REVIEW = 'review';
const TIME_LIMIT_MS = 10 * 60_000;

/** What the second reader made of one diff. */
export interface Review {
  /** Of the diff's exact content, and of what its code means. */
  key: string;
  meaning: string;
  objections: Objection[];
  /** It has been put to the builder. */
  wasSentBack?: boolean;
}

/** A reading that is under way, or done. It never rejects: trouble is a sentence. */
interface Reading {
  keys: string[];
  stop: AbortController;
  outcome: Promise<Review | string>;
}

interface Needs {
  changes: Pick<ChangeLog, 'modelsWork'>;
  person: Person;
  findings: Findings;
  emit: Emit;
  signal: AbortSignal;
  /** Asks the model. `unwritten` is the part of `diff` that is not on the files yet. */
  read(request: ReadingRequest): Promise<Objection[]>;
}

export interface ReadingRequest {
  diff: FileChange[];
  unwritten: FileChange[];
  /** What the guards noted. */
  notes: readonly Pick<Objection, 'path' | 'message'>[];
  /** What the reader had against the diff before this one. */
  earlier: readonly Objection[];
  signal: AbortSignal;
}

/** The second reader of every fix by the model. It reads while the user reviews and the checks run, and no diff twice. */
export class Reviewer {
  private reading?: Reading;
  private readonly done: Review[];
  private hasPassed = false;
  /** The key of the diff on which all has been said. */
  private settled?: string;

  constructor(
    private readonly needs: Needs,
    earlier: readonly Review[] = [],
  ) {
    this.done = [...earlier];
  }

  get reviews(): readonly Review[] {
    return this.done;
  }

  /** It has read the work as it now stands, and has nothing against it. */
  get vouches(): boolean {
    return this.hasPassed;
  }

  /** Its blockers that nobody has answered. */
  get objections(): Finding[] {
    return this.needs.findings.open.filter(({ kind, severity }) => kind === REVIEW && severity === 'blocker');
  }

  /** Starts on the work as it will be with this patch. Gives its findings, for the user's review. */
  async readAhead(patch: FileChange[], notes: ReadingRequest['notes']): Promise<Finding[]> {
    const diff = combine([...this.needs.changes.modelsWork(), ...patch]);
    const { outcome, stop } = await this.start(diff, patch, notes);
    const review = await outcome;
    return typeof review === 'string' || stop.signal.aborted ? [] : this.record(review);
  }

  /** The patch was written, perhaps with a formatter's changes, which need no second reading. */
  patchWasWritten(): void {
    this.reading?.keys.push(keyOf(this.needs.changes.modelsWork()));
  }

  /** For the end of the run, so that a request under way is counted before it. */
  async stop(): Promise<void> {
    this.reading?.stop.abort();
    await this.reading?.outcome;
  }

  /** The patch that it is reading was not taken, or does not pass. */
  async drop(): Promise<void> {
    const { reading } = this;
    this.reading = undefined;
    reading?.stop.abort();
    const review = await reading?.outcome;
    if (typeof review !== 'object' || review.wasSentBack) return;
    for (const finding of this.findingsOf(review)) this.needs.findings.close(finding, 'cleared');
  }

  /**
   * Call when the checks pass. Gives the objection that the builder must now work on, if there is one. Whatever else keeps
   * the work from passing is left as an open finding. `buildersAnswer` is what it said to the last objection.
   */
  async conclude(buildersAnswer: string): Promise<string | undefined> {
    const { changes, findings, person } = this.needs;
    const diff = changes.modelsWork();
    if (this.settled === keyOf(diff)) return undefined;
    const notes = findings.open.filter(
      ({ kind, severity, path }) =>
        severity === 'note' && kind !== REVIEW && diff.some((change) => change.path === path),
    );
    this.settled = keyOf(diff);
    const review = diff.length ? await (await this.start(diff, [], notes)).outcome : undefined;
    this.needs.signal.throwIfAborted();
    const current = typeof review === 'object' ? this.record(review) : [];
    for (const finding of findings.open.filter(({ kind }) => kind.startsWith(REVIEW)))
      if (!current.some(({ id }) => id === finding.id)) findings.close(finding, 'cleared');
    this.hasPassed = typeof review === 'object' && !review.objections.some(isBlocker);
    if (typeof review === 'string') return this.couldNotRead(review, buildersAnswer);
    const { objections } = this;
    if (!review || !objections.length) return undefined;

    const dispute = review.wasSentBack ? `The builder changed nothing, and says: ${buildersAnswer || '(nothing)'}` : '';
    if (person.engaged || (person.present && dispute)) {
      const options = [
        { id: 'back', label: 'Send Back' },
        { id: 'accept', label: 'Accept Anyway' },
        { id: 'stop', label: 'End as suspect' },
      ];
      const detail = [bulleted(objections), dispute].filter(Boolean).join('\n');
      const answer = await person.choose('The checks pass, but the second reader objects.', options, detail);
      if (answer === 'accept') for (const finding of objections) findings.close(finding, 'allowed');
      if (answer !== 'back') return undefined;
    } else if (dispute) {
      findings.record({ kind: 'review-disputed', level: 'warning', path: null, message: dispute }, 'open');
      return undefined;
    }
    [review.wasSentBack, this.settled] = [true, undefined];
    return `The checks pass, but a second reader objects:\n${bulleted(objections)}\nPropose a patch that mends this. If the reader is wrong, say why, and call no tool.`;
  }

  private async couldNotRead(trouble: string, buildersAnswer: string): Promise<string | undefined> {
    const { person, findings } = this.needs;
    this.reading = undefined;
    const message = `The second reader gave no result. ${trouble}`;
    const finding = findings.record({ kind: 'review-failed', level: 'warning', path: null, message }, 'open');
    const options = [
      { id: 'again', label: 'Try again' },
      { id: 'accept', label: 'Accept unread' },
      { id: 'stop', label: 'End as suspect' },
    ];
    const answer = await person.choose('The checks pass, but the fix could not be read.', options, trouble);
    if (answer === 'accept') findings.close(finding, 'allowed');
    if (answer !== 'again') return undefined;
    this.settled = undefined;
    return this.conclude(buildersAnswer);
  }

  private async start(diff: FileChange[], unwritten: FileChange[], notes: ReadingRequest['notes']): Promise<Reading> {
    const [key, meaning] = [keyOf(diff), meaningKey(diff)];
    if (this.reading?.keys.includes(key)) return this.reading;
    const [earlier, stop] = [this.reading, new AbortController()];
    earlier?.stop.abort();
    // Only a better patch clears an objection, and one that moves comments about is no better.
    const known = this.done.find(
      (one) => one.key === key || (one.meaning === meaning && one.objections.some(isBlocker)),
    );
    const outcome = known
      ? Promise.resolve(known)
      : this.read({ diff, unwritten, notes }, { key, meaning }, stop.signal);
    const reading = (this.reading = { keys: [key], stop, outcome });
    await earlier?.outcome;
    return reading;
  }

  private async read(
    request: Pick<ReadingRequest, 'diff' | 'unwritten' | 'notes'>,
    keys: Pick<Review, 'key' | 'meaning'>,
    dropped: AbortSignal,
  ): Promise<Review | string> {
    const { emit } = this.needs;
    const timeUp = AbortSignal.timeout(TIME_LIMIT_MS);
    const signal = AbortSignal.any([this.needs.signal, dropped, timeUp]);
    const earlier = this.done.findLast(({ wasSentBack }) => wasSentBack)?.objections.filter(isBlocker) ?? [];
    emit({ type: 'reading-started' });
    try {
      const review = { ...keys, objections: await this.needs.read({ ...request, earlier, signal }) };
      this.done.push(review);
      if (!dropped.aborted) this.record(review);
      emit({ type: 'reading-finished', result: review.objections.some(isBlocker) ? 'objected' : 'passed' });
      return review;
    } catch (error) {
      emit({ type: 'reading-finished', result: signal.aborted && !timeUp.aborted ? 'dropped' : 'failed' });
      return timeUp.aborted ? 'It did not answer in ten minutes.' : messageOf(error);
    }
  }

  private record({ objections }: Review): Finding[] {
    const { findings } = this.needs;
    const fresh = objections.filter((one) => !['open', 'allowed'].includes(findings.statusOf(one) ?? ''));
    findings.recordAll(fresh, 'open');
    return this.findingsOf({ objections });
  }

  private findingsOf({ objections }: Pick<Review, 'objections'>): Finding[] {
    return this.needs.findings.open.filter(
      (finding) => finding.kind === REVIEW && objections.some(({ message }) => message === finding.message),
    );
  }
}

function keyOf(diff: readonly FileChange[]): string {
  const parts = diff.map(({ path, after }) => `${path}\n${after && sha256(after)}`);
  return sha256(Buffer.from(parts.sort().join('\n')));
}
