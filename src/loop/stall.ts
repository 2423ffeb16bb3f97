import { listOf } from '../events/wording';
import { stateKey } from '../guard/same-state';
import { combine, type FileChange } from '../patch/change';
import { sha256 } from '../workspace/hash';
import { RunEnded } from './ending';
import type { Ledger } from './ledger';
import { countOf, fingerprintOf, type Standing } from './standing';

const SAME_FAILURES = 3;
const REFUSALS = 4;

/** Notices when the work is going nowhere, and ends the run with what was tried. */
export class StallDetector {
  /** Applied patches running that have each left the latest failure. */
  repeats = 0;
  private fingerprint: string;
  private refusals = 0;
  private readonly tried: string[] = [];
  private readonly exactStates = new Set<string>();
  private readonly failureInState = new Map<string, string>();
  private best: { failing: number; checkpoint: number };
  private failing: number;

  constructor(
    private readonly ledger: Ledger,
    standing: Standing,
  ) {
    this.fingerprint = fingerprintOf(standing);
    this.failing = countOf(standing, 'open');
    this.best = { failing: this.failing, checkpoint: ledger.mark.checkpoint };
    this.exactStates.add(exactKey(ledger.net()));
    this.failureInState.set(stateKey(ledger.net()), this.fingerprint);
  }

  /** The checkpoint with the fewest failures, if the files are worse off now. */
  get bestCheckpoint(): number | undefined {
    return this.best.failing < this.failing ? this.best.checkpoint : undefined;
  }

  wasTried(changes: FileChange[]): boolean {
    return this.exactStates.has(exactKey(combine([...this.ledger.net(), ...changes])));
  }

  refused(): void {
    if (++this.refusals >= REFUSALS) throw this.stalled(`${REFUSALS} patches in a row were refused or did not apply`);
  }

  applied(summary: string): void {
    this.refusals = 0;
    this.tried.push(`"${summary}"`);
    this.exactStates.add(exactKey(this.ledger.net()));
  }

  /** Call when an applied patch stays and the work is not done. True if the failure is the same as before it. */
  stillFailing(standing: Standing): boolean {
    const fingerprint = fingerprintOf(standing);
    const unchanged = fingerprint === this.fingerprint;
    this.repeats = unchanged ? this.repeats + 1 : 1;
    this.fingerprint = fingerprint;
    this.failing = countOf(standing, 'open');
    // A file that no longer loads is one failure, and may hide many.
    const countable = standing.every(({ open }) => open.every(({ kind }) => kind !== 'load'));
    if (!countable) this.failing = Infinity;
    if (this.failing < this.best.failing)
      this.best = { failing: this.failing, checkpoint: this.ledger.mark.checkpoint };

    // Comments and spacing can be the very thing that a linter wants, so they count as no change only if it agrees.
    const state = stateKey(this.ledger.net());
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
    return new RunEnded(
      'stalled',
      `${cause}${tried}; ${restore}run again with a goal or a pinned file as a hint.`,
      best,
    );
  }
}

function exactKey(changes: FileChange[]): string {
  return changes
    .map(({ path, after }) => `${path}\n${after && sha256(after)}`)
    .sort()
    .join('\n');
}
