// Keeps the checks of CI's that are not run, and says at the end how each stands to those that are.
import type { Call } from '../../../ecosystems/call';
import { toolOf } from '../../../ecosystems/tools';
import { END_TO_END, isAlike, isMadeBy } from '../../commands/same-calls';
import { type Detected, hasTests } from '../../detect/detected';
import { type Obstacles, offerOf } from '../merge/commands';
import type { Entry } from '../merge/entry';
import { statementsOf } from '../read/statements';
import { jobOf, statementOf, type Step, textOf } from '../read/step';
import type { CiCheck } from '../work/checks';
import { buildOptionsOf, differencesOf, isSure, strictVariables } from './differences';
import { type Offered, ciOffers } from './items';

const BEFORE_TESTS = 'comes before the tests, so run it first if they use its output';
const MAY_PREPARE = 'comes before the tests, and may be a check or something that they need';

interface Kept {
  offer: Offered;
  wanted: CiCheck;
  isVariant: boolean;
  /** The further calls of the same command. */
  others: Call[];
}

export class CiOffers {
  private readonly all: Kept[] = [];
  /** The statements of which something runs, and those of which a known tool does. */
  private readonly run: Step[] = [];
  private readonly done: Step[] = [];
  private startsTests = false;

  /** The commands that can be added as they stand. */
  get checks(): Detected[] {
    return ciOffers(this.all.map(({ offer }) => offer));
  }

  /** Whether some known tool of this statement runs, in whichever job it stands. */
  isDone(step: Step): boolean {
    return this.done.some((it) => statementOf(it) === statementOf(step));
  }

  noteRun({ step, calls, kind }: CiCheck): void {
    this.run.push(step);
    this.startsTests ||= kind === 'test';
    if (calls.some(toolOf)) this.done.push(step);
  }

  async add(check: Detected, wanted: CiCheck, obstacles: Obstacles): Promise<void> {
    const { isWhole, isVariant } = obstacles;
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
    const offer = await offerOf(check, wanted, obstacles);
    this.all[earlier ? repeat : this.all.length] = { offer, wanted, others, isVariant };
  }

  /** `built` are the calls of the builds that run before the checks. */
  leftOut(running: readonly Entry[], built: readonly Call[]): Offered[] {
    const made = running.flatMap(({ calls }) => calls);
    const isOurs = (words: string): boolean =>
      made.some(({ args }) => ` ${args.join(' ')} `.includes(` ${words} `) && words.startsWith('-D'));
    // CI surely starts them somehow.
    const isUnmatched =
      hasTests(running.map(({ check }) => check)) && !this.startsTests && !this.all.some(({ isVariant }) => isVariant);
    return this.all
      .filter(({ wanted }) => !wanted.calls.every((call) => isMadeBy(built, call)))
      .map((kept) => {
        const { check, step, note } = kept.offer;
        const isNeeded = check.kind === 'build' && !built.length && this.isBeforeTests(step, running);
        const differences = this.differencesFrom(made, kept).filter((it) => isSure(it) && !isOurs(it));
        const isUnread = !kept.wanted.calls.some(toolOf);
        const isCompiled =
          check.kind === 'build' && kept.wanted.calls.some((call) => made.some((own) => own.program === call.program));
        return {
          ...kept.offer,
          note: isNeeded ? BEFORE_TESTS : (note ?? (kept.wanted.mayPrepare ? MAY_PREPARE : undefined)),
          differences,
          overlaps:
            kept.isVariant || check.kind === 'test' || isCompiled || (isUnread && isUnmatched && !!kept.wanted.isOwn),
          mayBeSame: isUnread && isUnmatched && check.kind === 'test' && !END_TO_END.test(check.command),
          isRest:
            (kept.isVariant && statementsOf(step.script ?? '').length > 1) ||
            this.done.some((done) => textOf(done) === textOf(step)),
        };
      });
  }

  private isBeforeTests(build: Step, running: readonly Entry[]): boolean {
    const usesOutput = ({ check, calls }: Entry): boolean =>
      !!check.followsBuild &&
      calls.some((call) => toolOf(call)?.tool.buildsNothing ?? (!toolOf(call) && !!call.script)) &&
      !calls.some(({ via }) => /build|bundle|compile/.test(via.join()));
    return (
      !build.followsBuild &&
      running.some(usesOutput) &&
      this.run.some((step) => step.followsBuild && jobOf(step) === jobOf(build))
    );
  }

  /** Where a part of it runs, or another form, the user is told what the difference is. */
  private differencesFrom(made: readonly Call[], { offer, wanted, others, isVariant }: Kept): string[] {
    const { step, script, kind } = wanted;
    const calls = [...wanted.calls, ...others];
    if (isVariant && calls.some((call) => made.some((own) => isAlike(own, call))))
      return [...differencesOf(calls, made), ...strictVariables(step)];
    if (kind === 'build' && !script && calls.every(toolOf)) return calls.flatMap((call) => buildOptionsOf(call, made));
    const isInPart = (!script || offer.check.command === step.line) && kind !== 'build' && this.isDone(step);
    return isInPart && !calls.every(toolOf) ? differencesOf(calls, made) : [];
  }
}
