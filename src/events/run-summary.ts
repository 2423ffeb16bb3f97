import type { RunListing } from './panel';

export interface RunSummary {
  /** Finished runs that proposed a patch. One that was green from the start says nothing of success. */
  attempted: number;
  succeeded: number;
  successRate: number | null;
  medianMs: number | null;
  medianCostUsd: number | null;
}

export function summarizeRuns(runs: readonly RunListing[]): RunSummary {
  const attempted = runs.filter(({ outcome, iterations }) => outcome && outcome !== 'proposed' && iterations > 0);
  const succeeded = attempted.filter(({ outcome }) => outcome === 'green' || outcome === 'fixed');
  return {
    attempted: attempted.length,
    succeeded: succeeded.length,
    successRate: attempted.length ? succeeded.length / attempted.length : null,
    medianMs: median(succeeded.map(({ activeMs }) => activeMs)),
    medianCostUsd: median(succeeded.map(({ costUsd }) => costUsd)),
  };
}

function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length ? (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2 : null;
}
