import type { Check } from '../../config/project';
import { listOf, plural } from '../../events/wording';
import { RunEnded } from '../ending';
import { cheatsIn, countOf, type Evidence } from './evidence';

const MOST_QUOTED = 4;

export interface Case {
  checks: readonly Check[];
  evidence: Evidence;
  /** The files that have changed under the evidence. */
  staleFiles: readonly string[];
  /** What stands against the work and has not been accepted by a person. */
  blockers: readonly { message: string }[];
  /** How many failures the run set out to fix. */
  chosen: number;
  /** How many it set out to leave alone. A fix may have taken some of those with it. */
  leftAlone?: number;
  changedFiles: number;
  /** The second reader has read the work, and has nothing against it. */
  wasRead?: boolean;
  isDryRun?: boolean;
  /** Checks that pass at the start mean that the failure did not reproduce. */
  expectFailure?: boolean;
}

/** The outcome of a run whose work is done. Nothing else can make it green. */
export function verdict(facts: Case): RunEnded {
  const { checks, evidence, chosen, changedFiles } = facts;
  const doubt = whySuspect(facts);
  if (doubt) return new RunEnded('suspect', doubt);

  const flaky = evidence.flatMap((one) => one.flaky.map(({ name }) => `"${name}"`));
  if (flaky.length)
    return new RunEnded('flaky', `Nothing fails but the flaky ${listOf(flaky)}.`, { next: { fixFlaky: true } });
  if (facts.expectFailure && !chosen) {
    const next = 'compare this environment and its checks with the job that failed';
    return new RunEnded('not-reproduced', `The failure did not reproduce here; ${next}.`);
  }
  if (facts.isDryRun && changedFiles) {
    const next = 'apply it with git apply';
    return new RunEnded('proposed', `The checks pass with this patch, and the dry run wrote nothing; ${next}.`);
  }

  const uncounted = evidence
    .filter(({ check, result }) => check.kind === 'test' && !result.tests)
    .map(({ check }) => `"${check.name}"`);
  const caveat = uncounted.length
    ? `; the tests of ${listOf(uncounted)} could not be counted, so only the exit code vouches for them`
    : '';
  const baseline = countOf(evidence, 'baseline');
  const fixed = chosen + Math.max(0, (facts.leftAlone ?? baseline) - baseline);
  if (baseline)
    return new RunEnded('fixed', `${fixed} fixed, ${baseline} already failing, none new${caveat}.${vouching(facts)}`);
  const all = ['The check passes', 'Both checks pass'][checks.length - 1] ?? `All ${checks.length} checks pass`;
  const how = changedFiles ? `after changes to ${plural(changedFiles, 'file')}` : 'with nothing changed';
  return new RunEnded('green', `${all} ${how}${caveat}.${vouching(facts)}`);
}

/** What stands behind a fix besides the checks' exit codes. */
function vouching({ evidence, changedFiles, wasRead }: Case): string {
  const counted = evidence.reduce((sum, { result }) => sum + (result.tests?.passed ?? 0), 0);
  const noneMissing = evidence.every(({ removedTests }) => !removedTests.length) ? ' and none went missing' : '';
  const census = counted ? `${plural(counted, 'test')} passed${noneMissing}` : '';
  const words = [census, wasRead ? 'a second reader found no fault' : ''].filter(Boolean).join(', and ');
  return changedFiles && words ? ` ${words[0]!.toUpperCase()}${words.slice(1)}.` : '';
}

function whySuspect({ checks, evidence, staleFiles, blockers }: Case): string | undefined {
  const hasPassed = (check: Check): boolean =>
    evidence.some((one) => one.check.name === check.name && !one.focused && !one.open.length);
  const unproven = checks.find((check) => !hasPassed(check));
  if (unproven) return `"${unproven.name}" did not pass on the final files.`;
  const against = [...new Set([...cheatsIn(evidence), ...blockers].map(({ message }) => message))];
  if (against.length) return `The checks pass, but that does not settle it. ${against.slice(0, MOST_QUOTED).join(' ')}`;
  if (!staleFiles.length) return undefined;
  const next = 'carry on when it is at rest, or have git ignore it if a check writes it';
  return `${listOf(staleFiles)} kept changing after the checks began, so they do not vouch for the final files; ${next}.`;
}
