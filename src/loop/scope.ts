import { fingerprint } from '../checks/fingerprint';
import type { CheckResult } from '../checks/result';
import type { Failure } from '../events/checks';
import type { Reading } from './standing';

/** Never the line, which moves. Output that could not be parsed is the same failure only if it says the same. */
function keyOf(check: string, failure: Failure): string {
  return `${check}\n${failure.kind === 'output' ? fingerprint([failure]) : failure.id}`;
}

/** Which failures are this run's to fix: all but the baseline and the flakes. */
export class Scope {
  /** Counted, so that one more of the same lint error is a new failure. */
  private readonly baseline = new Map<string, number>();
  private readonly flakes = new Set<string>();

  constructor(private readonly knownFlakes: readonly string[]) {}

  leaveAlone(check: string, failure: Failure): void {
    const key = keyOf(check, failure);
    this.baseline.set(key, (this.baseline.get(key) ?? 0) + 1);
  }

  markFlaky(check: string, failure: Failure): void {
    this.flakes.add(keyOf(check, failure));
  }

  sort({ name, failures }: CheckResult): Pick<Reading, 'open' | 'baseline' | 'flaky'> {
    const sorted: Pick<Reading, 'open' | 'baseline' | 'flaky'> = { open: [], baseline: [], flaky: [] };
    const seen = new Map<string, number>();
    for (const failure of failures) {
      const key = keyOf(name, failure);
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      if (count <= (this.baseline.get(key) ?? 0)) sorted.baseline.push(failure);
      else if (this.flakes.has(key) || this.isKnownFlake(failure)) sorted.flaky.push(failure);
      else sorted.open.push(failure);
    }
    return sorted;
  }

  private isKnownFlake({ kind, id, name }: Failure): boolean {
    return kind === 'test' && this.knownFlakes.some((known) => known === id || known === name);
  }
}
