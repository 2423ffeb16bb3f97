import type { Budget, Emit } from '../events/events';
import { activeMsAt, type RunState } from '../events/run-state';
import { formatCost, plural } from '../events/wording';
import { RunEnded } from './ending';
import type { Person } from './person';

type Cap = keyof Budget;

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const CAPS: Record<Cap, { flag: string; amount(value: number): string }> = {
  iterations: { flag: '--max-iterations', amount: (value) => plural(value, 'iteration') },
  minutes: { flag: '--max-minutes', amount: (value) => plural(value, 'minute') },
  costUsd: { flag: '--max-cost', amount: formatCost },
};

/** Holds a run to its budget, reading what is spent from the run's own events. */
export class Meter {
  private budget: Budget;

  constructor(
    private readonly granted: Budget,
    private readonly run: { readonly state: RunState; emit: Emit },
    private readonly person: Person,
  ) {
    this.budget = granted;
  }

  get exhausted(): boolean {
    return this.reached('minutes') || this.reached('costUsd');
  }

  /** Returns once none of these caps is reached, which may take the user's word to go on. */
  async allow(...caps: Cap[]): Promise<void> {
    for (const cap of caps) {
      if (!this.reached(cap)) continue;
      const more = this.granted[cap];
      const labels = { yes: `Go on for ${CAPS[cap].amount(more)} more`, no: 'Stop here' };
      if (!more || !(await this.person.confirm(`${this.capReached(cap)}.`, labels))) throw this.overBudget(cap);
      this.budget = { ...this.budget, [cap]: Math.ceil(this.spent(cap) * 100) / 100 + more };
      this.run.emit({ type: 'budget-changed', budget: this.budget });
    }
  }

  /** Does work that the time cap may cut short. With a person there it finishes, and they are asked afterwards. */
  async withinTime<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.person.present) return work(signal);
    const deadline = new AbortController();
    const leftMs = (this.budget.minutes - this.spent('minutes')) * 60_000;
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
    const { state } = this.run;
    if (cap === 'minutes') return activeMsAt(state, Date.now()) / 60_000;
    return cap === 'iterations' ? state.iterations : state.usage.costUsd;
  }

  private reached(cap: Cap): boolean {
    return this.spent(cap) >= this.budget[cap];
  }

  private capReached(cap: Cap): string {
    return `The run reached its cap of ${CAPS[cap].amount(this.budget[cap])}`;
  }

  private overBudget(cap: Cap): RunEnded {
    const next = `run again to go on from here, or raise the budget (${CAPS[cap].flag})`;
    return new RunEnded('over-budget', `${this.capReached(cap)}; ${next}.`);
  }
}
