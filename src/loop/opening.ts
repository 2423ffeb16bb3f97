import { diagnoseEnvironment } from '../checks/environment';
import type { CheckResult } from '../checks/result';
import type { Check } from '../config/project';
import type { Failure } from '../events/checks';
import { UserError } from '../events/errors';
import { listOf } from '../events/wording';
import { listed, type Listed, unchosenFailures } from './choose-failures';
import { RunEnded } from './ending';
import type { HeadStart } from './head-start';
import type { Referee } from './referee';
import type { Choices } from './session';
import { countOf, type Reading } from './standing';

/** When the rerun would take this long, the model starts work beside it. */
const OVERLAP_MS = 10_000;
const PASSES_FOR_A_FLAKE = 5;

/**
 * Runs the checks on the untouched files and settles what there is to fix, before anything is spent. `rerun` settles
 * once flakes are ruled out; nothing may be written or run until then.
 */
export async function openRun(
  referee: Referee,
  fixesFailures: boolean,
  headStart: HeadStart,
): Promise<{ rerun: Promise<void>; isLong?: boolean }> {
  const { session } = referee.attempt;
  const opening = referee.checks.filter((check) => !check.final || needsBaseline(check, session.choices));
  headStart.loadDuringNextCheck();
  await referee.firstRun(opening);
  if (fixesFailures) ruleOutEmptySuite(referee);
  const leftAlone = fixesFailures ? await unchosenFailures(session, referee.standing) : listed(referee.standing);
  for (const { check, failure } of leftAlone) referee.scope.leaveAlone(check, failure);
  referee.resort();
  if (!countOf(referee.standing, 'open'))
    await referee.firstRun(referee.checks.filter((check) => !opening.includes(check)));
  await ruleOutEnvironment(referee);
  referee.announce();

  if (session.choices.fixFlaky) referee.passesNeeded = PASSES_FOR_A_FLAKE;
  const suspects = referee.standing.filter(({ open, flaky }) => open.length || flaky.length);
  if (session.choices.fixFlaky && !suspects.length) await referee.round({ inFull: true });
  if (!fixesFailures || !suspects.length || session.choices.fixFlaky) return { rerun: Promise.resolve() };

  const rerunMs = suspects.reduce((sum, { result }) => sum + result.durationMs, 0);
  const isLong = rerunMs >= OVERLAP_MS && countOf(referee.standing, 'open') > 0;
  const rerun = ruleOutFlakes(referee, suspects);
  if (!isLong) {
    void headStart.prepareDuring(rerun);
    await rerun;
  }
  rerun.catch((error: unknown) => session.abort(error));
  return { rerun, isLong };
}

/** "None new" takes knowing what failed before. Held-out tests vouch for any fix, unless other checks were named. */
function needsBaseline({ heldOut }: Check, { checks, only }: Choices): boolean {
  return Boolean(checks?.length || (only?.length && !heldOut.length));
}

/** Some runners fail when they find no test, and no patch to the source could put that right. */
function ruleOutEmptySuite({ standing }: Referee): void {
  const isEmpty = ({ result: { tests, failures, status } }: Reading): boolean =>
    status === 'failed' &&
    tests !== null &&
    !tests.passed &&
    !tests.failed &&
    !tests.skipped &&
    failures.every(({ kind }) => kind === 'output');
  const failing = standing.filter(({ open }) => open.length);
  if (!failing.length || !failing.every(isEmpty)) return;
  const names = listOf(failing.map(({ check }) => `"${check.name}"`));
  throw new RunEnded('suspect', `The check ${names} ran no test; point it at your tests, or write some first.`);
}

async function ruleOutEnvironment({ attempt, standing }: Referee): Promise<void> {
  for (const { check, result, open } of standing) {
    const diagnosis = open.length
      ? await diagnoseEnvironment(check, { ...result, failures: open }, attempt.workspace)
      : undefined;
    if (!diagnosis) continue;
    const labels = { no: 'Stop', yes: 'Ask the model anyway' };
    const text = `"${check.name}" seems to fail because of its environment, not the code.`;
    if (!(await attempt.session.person.confirm(text, labels, diagnosis))) throw new UserError(diagnosis);
  }
}

async function ruleOutFlakes(referee: Referee, suspects: Reading[], inputs?: string[]): Promise<void> {
  const { attempt, scope } = referee;
  const flipped: Listed[] = [];
  const known: Listed[] = [];
  for (const first of suspects) {
    const second = await referee.run(first.check, 'rerun', { inputs });
    const named = (failure: Failure): Listed => ({ check: first.check.name, failure });
    flipped.push(...flips(first, second.result).map(named), ...flips(second, first.result).map(named));
    known.push(...first.flaky.map(named));
  }
  if (inputs && flipped.length && referee.filesMoved) {
    await referee.round();
    return referee.announce();
  }
  const flakes = [...flipped, ...known].map(({ check, failure }) => ({ check, name: failure.name }));
  if (!flakes.length) return;
  attempt.emit({ type: 'flakes-found', flakes });

  const flippedFailures = new Set(flipped.map(({ failure }) => failure));
  const steady = listed(referee.standing).some(({ failure }) => !flippedFailures.has(failure));
  const names = listOf(flakes.map(({ name }) => `"${name}"`));
  if (!steady && flipped.length && (await wantsFlakeFixed(referee, names))) {
    referee.passesNeeded = PASSES_FOR_A_FLAKE;
    referee.resort(suspects.map(({ result }) => result));
    return;
  }
  for (const { check, failure } of flipped) scope.markFlaky(check, failure);
  referee.resort();
  referee.announce();
  if (steady) return;
  const cause = flipped.length
    ? 'both failed and passed with nothing changed'
    : 'is listed as flaky, and nothing else fails';
  throw new RunEnded('flaky', `${names} ${cause}; to have it fixed anyway, run with --fix-flaky.`);
}

/** The open failures of one run that the same command, on the same files, did not show in the other. */
function flips({ open }: Reading, other: CheckResult): Failure[] {
  if (!other.failures.length) return open;
  // A run that broke off shows nothing about the tests that it did not reach.
  if (other.failures.some(({ kind }) => kind !== 'test')) return [];
  const named = other.cases.some(({ status }) => status === 'passed');
  const passedThere = ({ id }: Failure): boolean =>
    named
      ? other.cases.some((test) => test.id === id && test.status === 'passed')
      : !other.failures.some((failure) => failure.id === id);
  return open.filter((failure) => failure.kind === 'test' && passedThere(failure));
}

async function wantsFlakeFixed({ attempt }: Referee, names: string): Promise<boolean> {
  const { person } = attempt.session;
  const labels = { no: 'Stop here', yes: 'Fix it anyway' };
  const detail = `A fix will have to pass ${PASSES_FOR_A_FLAKE} times in a row.`;
  return (
    person.engaged &&
    person.confirm(`${names} is flaky: it both failed and passed with nothing changed.`, labels, detail)
  );
}
