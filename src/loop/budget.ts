import type { Budget as Caps, Cap, Emit } from '../events/events';
import { formatAmount } from '../events/wording';
import type { Clock } from './clock';
import { RunEnded } from './ending';
import type { Person } from './person';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Counts what a run spends, and holds it to its caps. */
export class Budget {
  private caps: Caps;
  private progress?: () => string | undefined;

  constructor(
    private readonly granted: Caps,
    private readonly clock: Clock,
    private readonly person: Person,
    private readonly emit: Emit,
    /** By the earlier parts of a resumed run, on top of which it is granted all again. */
    private readonly used = { iterations: 0, costUsd: 0 },
  ) {
    const onTop = (cap: Cap): number => Math.floor(this.spent(cap) * 100) / 100 + granted[cap];
    this.caps = { iterations: onTop('iterations'), minutes: onTop('minutes'), costUsd: onTop('costUsd') };
  }

  get limits(): Caps {
    return this.caps;
  }

  get iterations(): number {
    return this.used.iterations;
  }

  get isExhausted(): boolean {
    return this.reached('minutes') || this.reached('costUsd');
  }

  /** `progress` says how far the work has come, for when a cap is reached. */
  describeProgressBy(progress: () => string | undefined): void {
    this.progress = progress;
  }

  spend(costUsd: number): void {
    this.used.costUsd += costUsd;
  }

  /** Gives the new iteration's number. */
  async startIteration(): Promise<number> {
    await this.allow('iterations');
    return ++this.used.iterations;
  }

  /** Returns once none of these caps is reached, which may take the user's word to go on. */
  async allow(...caps: Cap[]): Promise<void> {
    for (const cap of caps) {
      if (!this.reached(cap)) continue;
      const more = this.granted[cap];
      const labels = { yes: `Go on for ${formatAmount(cap, more)} more`, no: 'Stop here' };
      if (!more || !(await this.person.confirm(`${this.capReached(cap)}.`, labels))) throw this.overBudget(cap);
      this.caps = { ...this.caps, [cap]: Math.ceil(this.spent(cap) * 100) / 100 + more };
      this.emit({ type: 'budget-changed', budget: this.caps });
    }
  }

  /** Does work that the time cap may cut short. With a person there it finishes, and they are asked afterwards. */
  async withinTime<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.person.present) return work(signal);
    const deadline = new AbortController();
    const leftMs = (this.caps.minutes - this.spent('minutes')) * 60_000;
    const timer = setTimeout(() => deadline.abort(this.overBudget('minutes')), Math.min(leftMs, LONGEST_TIMER_MS));
    try {
      return await work(AbortSignal.any([signal, deadline.signal]));
    } catch (error) {
      deadline.signal.throwIfAborted();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private spent(cap: Cap): number {
    return cap === 'minutes' ? this.clock.minutes : this.used[cap];
  }

  private reached(cap: Cap): boolean {
    return this.spent(cap) >= this.caps[cap];
  }

  private capReached(cap: Cap): string {
    const cause = `The run reached its cap of ${formatAmount(cap, this.granted[cap] ? this.caps[cap] : 0)}`;
    return [cause, this.progress?.()].filter(Boolean).join(', ');
  }

  private overBudget(cap: Cap): RunEnded {
    const raise = { [cap]: this.granted[cap] || 1 };
    return new RunEnded('over-budget', `${this.capReached(cap)}.`, { next: { raise } });
  }
}
