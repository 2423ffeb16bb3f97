import { diagnoseEnvironment } from '../../checks/environment';
import type { Check } from '../../config/project';
import { UserError } from '../../events/errors';
import type { Emit } from '../../events/events';
import { groupBy } from '../../events/group-by';
import { listOf } from '../../events/wording';
import type { Choices } from '../choices';
import { RunEnded } from '../ending';
import type { Person } from '../person';
import type { CheckRunner } from './check-runner';
import { unchosenFailures } from './choose-failures';
import { type CheckEvidence, type CheckFailure, countOf, type Evidence, openFailures } from './evidence';
import { notShownIn, PASSES_FOR_A_FIX } from './flakes';
import type { Grader } from './grader';
import { type MissingPackagesNeeds, seeToMissingPackages } from './missing-packages';
import { leaveOutOtherVersions, type OtherVersionsNeeds } from './other-versions';

/** When the rerun would take this long, the model starts work beside it. */
const OVERLAP_MS = 10_000;

interface Needs extends MissingPackagesNeeds, OtherVersionsNeeds {
  grader: Grader;
  runner: CheckRunner;
  person: Person;
  emit: Emit;
}

/**
 * Runs the checks on the untouched files and settles what there is to fix, before anything is spent. A long rerun for
 * flakes may still be going: nothing may be written or run until `rerun` settles.
 */
export async function runFirstChecks(
  needs: Needs,
  choices: Choices,
  fixesFailures: boolean,
): Promise<{ rerun: Promise<void> }> {
  const { verifier, grader, files, workspace, person } = needs;
  const first = verifier.checks.filter((check) => !check.final || needsBaseline(check, choices));
  await verifier.runFirst(first);
  await seeToMissingPackages(first, needs, choices);
  await leaveOutOtherVersions(needs, choices);
  if (fixesFailures) ruleOutEmptySuite(verifier.evidence);

  const { evidence } = verifier;
  const unchosen = fixesFailures
    ? await unchosenFailures(evidence, choices, person, workspace)
    : openFailures(evidence);
  const byCheck = groupBy(unchosen, ({ check }) => check);
  for (const run of evidence) {
    const failures = (byCheck.get(run.check.name) ?? []).map(({ failure }) => failure);
    await grader.leaveAlone(run, failures, workspace);
  }
  await verifier.regrade();
  // The user may have taken a while to choose.
  if (person.present && countOf(evidence, 'open')) await files.stamp();
  const rest = verifier.checks.filter((check) => !first.includes(check));
  if (!countOf(verifier.evidence, 'open')) {
    await verifier.runEach(rest, 'first');
    await seeToMissingPackages(rest, needs, choices);
  }
  await ruleOutEnvironment(verifier.evidence, needs);
  verifier.announce();

  const suspects = verifier.evidence.filter(({ open, flaky }) => open.length || flaky.length);
  if (choices.fixFlaky && !suspects.length) await verifier.verify({ inFull: true });
  if (!fixesFailures || !suspects.length || choices.fixFlaky) return { rerun: Promise.resolve() };
  const rerunMs = suspects.reduce((sum, { result }) => sum + result.durationMs, 0);
  const isLong = rerunMs >= OVERLAP_MS && countOf(verifier.evidence, 'open') > 0;
  const rerun = ruleOutFlakes(suspects, needs);
  if (!isLong) await rerun;
  return { rerun };
}

/** "None new" takes knowing what failed before. Held-out tests vouch for any fix, unless other checks were named. */
function needsBaseline({ heldOut }: Check, { checks, only, targets }: Choices): boolean {
  return Boolean(checks?.length || ((only?.length || targets?.length) && !heldOut.length));
}

/** Some runners fail when they find no test, and no patch to the source could put that right. */
function ruleOutEmptySuite(evidence: Evidence): void {
  const isEmpty = ({ result: { tests, failures, status } }: CheckEvidence): boolean =>
    status === 'failed' &&
    tests !== null &&
    !tests.passed &&
    !tests.failed &&
    !tests.skipped &&
    failures.every(({ kind }) => kind === 'output');
  const failing = evidence.filter(({ open }) => open.length);
  if (!failing.length || !failing.every(isEmpty)) return;
  const names = listOf(failing.map(({ check }) => `"${check.name}"`));
  throw new RunEnded('suspect', `The check ${names} ran no test; point it at your tests, or write some first.`);
}

async function ruleOutEnvironment(evidence: Evidence, { workspace, person }: Needs): Promise<void> {
  for (const { check, result, open } of evidence) {
    const diagnosis = open.length && (await diagnoseEnvironment(check, { ...result, failures: [...open] }, workspace));
    // An install has been offered already.
    if (!diagnosis || diagnosis.install) continue;
    const labels = { no: 'Stop', yes: 'Ask the model anyway' };
    const text = `"${check.name}" seems to fail because of its environment, not the code.`;
    if (!(await person.confirm(text, labels, diagnosis.message))) throw new UserError(diagnosis.message);
  }
}

async function ruleOutFlakes(suspects: Evidence, { verifier, grader, runner, person, emit }: Needs): Promise<void> {
  let flipped: CheckFailure[] = [];
  for (const first of suspects) {
    await verifier.runEach([first.check], 'rerun');
    const second = verifier.evidence.find(({ check }) => check === first.check)!;
    const differences = [...notShownIn(second.result, first), ...notShownIn(first.result, second)];
    // Only the same files prove a flake. A fix that was saved in between is just a fix.
    if (differences.length && runner.editsSince(first.began).length) return void (await verifier.verify());
    flipped = flipped.concat(differences);
  }
  const listed = suspects.flatMap(({ check, flaky }) => flaky.map((failure) => ({ check: check.name, failure })));
  const flakes = [...flipped, ...listed].map(({ check, failure }) => ({ check, name: failure.name }));
  if (!flakes.length) return;
  emit({ type: 'flakes-found', flakes });

  const flippedFailures = new Set(flipped.map(({ failure }) => failure));
  const steady = openFailures(verifier.evidence).some(({ failure }) => !flippedFailures.has(failure));
  const names = listOf(flakes.map(({ name }) => `"${name}"`));
  if (!steady && flipped.length && (await wantsFlakeFixed(names, person))) {
    grader.flakes.fixThem();
    return verifier.regrade(suspects);
  }
  for (const flake of flipped) grader.flakes.add(flake);
  await verifier.regrade();
  verifier.announce();
  if (steady) return;
  const cause = flipped.length
    ? 'both failed and passed with nothing changed'
    : 'is listed as flaky, and nothing else fails';
  throw new RunEnded('flaky', `${names} ${cause}.`, { next: { fixFlaky: true } });
}

async function wantsFlakeFixed(names: string, person: Person): Promise<boolean> {
  const labels = { no: 'Stop here', yes: 'Fix it anyway' };
  const detail = `A fix will have to pass ${PASSES_FOR_A_FIX} times in a row.`;
  return (
    person.engaged &&
    person.confirm(`${names} is flaky: it both failed and passed with nothing changed.`, labels, detail)
  );
}
