// Keeps the checks of CI's that are not run, and says at the end how each stands to those that are.
import type { Call } from '../../ecosystems/call';
import { toolOf } from '../../ecosystems/tools';
import { jobOf, statementOf, type Step, textOf } from '../ci/step';
import type { CiCheck } from './ci-checks';
import { offerOf } from './ci-commands';
import { BEFORE_TESTS, BUILD, BUILD_SCRIPT, DIFFERS, MAY_DO_MORE, NOT_PLAIN, VARIANT } from './ci-judge';
import { type Offered, ciOffers } from './ci-left-out';
import { isAlike, isMadeBy } from './coverage';
import { type Detected, hasTests } from './detected';
import { differencesOf, strictVariables } from './differences';
import type { Entry } from './entry';

const SCRIPT = /^(?:\S+ )?\S+\.(?:ps1|sh|cmd|bat)\b/;
const STARTS_ALL_TESTS = /^(?:\S+ )*[\w./]*(?:tests?|specs?)(?:\.\w+)?$/;

export class CiOffers {
  /** `others` are the further calls of the same command. */
  private readonly all: { offer: Offered; wanted: CiCheck; others: Call[] }[] = [];
  /** The statements of which some known tool runs. */
  private readonly done: Step[] = [];

  /** The commands that can be added as they stand. */
  get checks(): Detected[] {
    return ciOffers(this.all.map(({ offer }) => offer));
  }

  noteRun({ step, calls }: CiCheck): void {
    if (calls.some(toolOf)) this.done.push(step);
  }

  async add(check: Detected, why: string, wanted: CiCheck, isWhole: boolean): Promise<void> {
    // A part of a longer command does not stand for the same part of another.
    const repeat = this.all.findIndex(
      ({ offer }) =>
        offer.check.command === check.command &&
        offer.check.cwd === check.cwd &&
        (isWhole || offer.step.line === wanted.step.line),
    );
    const earlier = this.all[repeat];
    const others = earlier?.wanted.step.line === wanted.step.line ? earlier.others : [];
    // A script that builds and tests is known for its tests.
    if (earlier && !(earlier.wanted.kind === 'build' && wanted.kind === 'test'))
      return void others.push(...wanted.calls);
    const offer = await offerOf(check, why, wanted, isWhole);
    this.all[earlier ? repeat : this.all.length] = { offer, wanted, others };
  }

  /** `built` are the calls of the builds that run before the checks. */
  leftOut(running: readonly Entry[], built: readonly Call[]): Offered[] {
    return this.all
      .filter(({ wanted }) => !wanted.calls.every((call) => isMadeBy(built, call)))
      .map(({ offer, wanted, others }) => ({
        ...offer,
        ...this.besideOurs(offer, { ...wanted, calls: [...wanted.calls, ...others] }, running, built.length > 0),
        isRest: this.done.some((step) => textOf(step) === textOf(offer.step)),
      }));
  }

  private isBeforeTests(build: Step, running: readonly Entry[]): boolean {
    const usesOutput = ({ check, calls }: Entry): boolean =>
      !!check.followsBuild &&
      calls.some((call) => toolOf(call)?.tool.buildsNothing) &&
      !calls.some(({ via }) => /build|bundle|compile/.test(via.join()));
    return (
      !build.followsBuild &&
      running.some(usesOutput) &&
      this.done.some((step) => step.followsBuild && jobOf(step) === jobOf(build))
    );
  }

  /** Where a part of it runs, or another form, the user is told what the difference is. */
  private besideOurs(
    { why, check }: Offered,
    { step, calls, script }: CiCheck,
    running: readonly Entry[],
    isBuilt: boolean,
  ): Pick<Offered, 'why' | 'differences'> {
    const made = running.flatMap((entry) => entry.calls);
    const isInPart = why === NOT_PLAIN && !script && this.done.some((it) => statementOf(it) === statementOf(step));
    const hasTwin = calls.some((call) => made.some((own) => isAlike(own, call)));
    if (why === VARIANT && !hasTwin && check.kind !== 'test') return { why: 'is not run here' };
    const differences = (why === VARIANT && hasTwin) || isInPart ? differencesOf(calls, made) : [];
    if (why === VARIANT && hasTwin) differences.push(...strictVariables(step));
    if (differences.length) return { why: DIFFERS, differences };
    if (check.kind === 'build' && !isBuilt && this.isBeforeTests(step, running)) return { why: BEFORE_TESTS };
    if (why === BUILD && SCRIPT.test(check.command)) return { why: BUILD_SCRIPT };
    const isTested = hasTests(running.flatMap((entry) => (entry.check.cwd === check.cwd ? entry.check : [])));
    return { why: why === NOT_PLAIN && isTested && STARTS_ALL_TESTS.test(check.command) ? MAY_DO_MORE : why };
  }
}
