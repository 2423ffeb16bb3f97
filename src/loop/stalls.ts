import { listOf } from '../events/wording';
import { stateKey } from '../syntax/same-state';
import { combine, type FileChange } from '../patch/change';
import { sha256 } from '../workspace/hash';
import type { ChangeLog } from './apply/change-log';
import { RunEnded } from './ending';
import { countOf, fingerprintOf, type Evidence } from './verify/evidence';

const SAME_FAILURES = 3;
const REFUSALS = 4;

/** Notices when the work is going nowhere, and ends the run with what was tried. */
export class StallDetector {
  private sameFailures = 0;
  private fingerprint: string;
  private unreadLines: number;
  private refusals = 0;
  private readonly tried: string[] = [];
  private readonly exactStates = new Set<string>();
  private readonly failureInState = new Map<string, string>();
  private readonly unhelpful: string[] = [];
  private best: { failing: number; checkpoint: number };
  private failing: number;

  constructor(
    private readonly log: Pick<ChangeLog, 'mark' | 'net'>,
    evidence: Evidence,
  ) {
    this.fingerprint = fingerprintOf(evidence);
    this.failing = countOf(evidence, 'open');
    this.unreadLines = unreadLines(evidence);
    this.best = { failing: this.failing, checkpoint: log.mark.checkpoint };
    this.exactStates.add(exactKey(log.net()));
    this.failureInState.set(stateKey(log.net()), this.fingerprint);
  }

  /** Applied patches running that have each left the latest failure. */
  get repeats(): number {
    return this.sameFailures;
  }

  /** The patches, in quotes, after which no fewer things failed. */
  get deadEnds(): readonly string[] {
    return this.unhelpful;
  }

  /** The checkpoint with the fewest failures, if the files are worse off now. */
  get bestCheckpoint(): number | undefined {
    return this.best.failing < this.failing ? this.best.checkpoint : undefined;
  }

  wasTried(changes: FileChange[]): boolean {
    return this.exactStates.has(exactKey(combine([...this.log.net(), ...changes])));
  }

  refused(): void {
    if (++this.refusals >= REFUSALS) throw this.stalled(`${REFUSALS} patches in a row were refused or did not apply`);
  }

  /** `changes` lead from the start to the state that the patch made, which may since have been undone. */
  applied(summary: string, changes: FileChange[]): void {
    this.refusals = 0;
    this.tried.push(`"${summary}"`);
    this.exactStates.add(exactKey(combine(changes)));
  }

  /** Call when an applied patch stays and the work is not done. True if the failure is the same as before it. */
  stillFailing(evidence: Evidence): boolean {
    const fingerprint = fingerprintOf(evidence);
    const unchanged = fingerprint === this.fingerprint && unreadLines(evidence) >= this.unreadLines;
    this.unreadLines = unreadLines(evidence);
    this.sameFailures = unchanged ? this.sameFailures + 1 : 1;
    this.fingerprint = fingerprint;
    if (this.failing && countOf(evidence, 'open') >= this.failing) this.unhelpful.push(...this.tried.slice(-1));
    this.failing = countOf(evidence, 'open');
    // A file that no longer loads is one failure, and may hide many.
    const countable = evidence.every(({ open }) => open.every(({ kind }) => kind !== 'load'));
    if (!countable) this.failing = Infinity;
    if (this.failing < this.best.failing) this.best = { failing: this.failing, checkpoint: this.log.mark.checkpoint };

    // Comments and spacing can be the very thing that a linter wants, so they count as no change only if it agrees.
    const state = stateKey(this.log.net());
    if (this.failureInState.get(state) === fingerprint) throw this.backInTriedState();
    this.failureInState.set(state, fingerprint);
    if (this.repeats >= SAME_FAILURES) throw this.stalled(`${SAME_FAILURES} patches in a row left the same failure`);
    return unchanged;
  }

  backInTriedState(): RunEnded {
    return this.stalled('The last patch led back to a state that was already tried');
  }

  stalled(cause: string): RunEnded {
    const tried = this.tried.length ? ` (tried: ${listOf(this.tried, 4)})` : '';
    const best = this.bestCheckpoint;
    const restore = best === undefined ? '' : `restore checkpoint ${best}, which had the fewest failures, or `;
    const reason = `${cause}${tried}; ${restore}carry on with a hint.`;
    return new RunEnded('stalled', reason, { bestCheckpoint: best, next: { message: 'hint' } });
  }
}

/** The length of output that could not be read as failures. A long list that shrinks ends the same, and is progress. */
function unreadLines(evidence: Evidence): number {
  const unread = evidence.filter(({ open }) => open.some(({ kind }) => kind === 'output'));
  const lines = unread.flatMap(({ result }) => result.excerpt.split('\n'));
  return lines.reduce((sum, line) => sum + Number(/^\[… (\d+) lines cut/.exec(line)?.[1] ?? 1), 0);
}

function exactKey(changes: FileChange[]): string {
  return changes
    .map(({ path, after }) => `${path}\n${after && sha256(after)}`)
    .sort()
    .join('\n');
}
