import type { Check } from '../config/project';
import { toolsNamed } from '../ecosystems/tools';
import type { CheckResult } from './result';

export const DEFAULT_TIMEOUT_MS = 20 * 60_000;
const SHORTEST_DERIVED_TIMEOUT_MS = 2 * 60_000;
const TIMEOUT_FACTOR = 3;
/** A quick suite with nothing to build cannot have a slow rebuild ahead of it, so an endless loop is seen sooner. */
const QUICK = { belowMs: 3000, timeoutMs: 30_000 };

/** In milliseconds. `usual` is an earlier full result of the check. */
export function timeoutFor(check: Check, usual: CheckResult | undefined): number {
  if (check.timeoutSeconds) return check.timeoutSeconds * 1000;
  if (!usual || !(usual.status === 'passed' || usual.ranToEnd) || usual.replayed.length) return DEFAULT_TIMEOUT_MS;
  const { runners, tests } = usual;
  // A test that fails stops early, so a run in which most did says little of how long they take to pass.
  const mostFailed = tests && tests.failed > tests.passed;
  const durationMs = usual.durationMs * (mostFailed ? (tests.passed + tests.failed) / Math.max(tests.passed, 1) : 1);
  const buildsNothing = runners.length > 0 && runners.every((name) => toolsNamed([name])[0]?.buildsNothing);
  if (buildsNothing && durationMs < QUICK.belowMs) return QUICK.timeoutMs;
  const derived = Math.max(
    usual.durationMs * TIMEOUT_FACTOR,
    Math.min(durationMs * TIMEOUT_FACTOR, DEFAULT_TIMEOUT_MS),
  );
  return Math.max(SHORTEST_DERIVED_TIMEOUT_MS, derived);
}
