// Changes the checks that were detected to agree with CI, one check of CI's at a time.
import type { Call } from '../../ecosystems/call';
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { isOnPath } from '../../ecosystems/shared/on-path';
import { isUnder } from '../../ecosystems/shared/paths';
import { toolOf } from '../../ecosystems/tools';
import { groupBy } from '../../events/group-by';
import { splitCommands } from '../../shell/shell';
import type { Step } from '../ci/step';
import { callsOf } from '../commands/calls';
import type { CiCheck } from './ci-checks';
import { checkFor, commandFor, offerOf } from './ci-commands';
import { whyNotRun } from './ci-judge';
import { type Offered, ciOffers } from './ci-left-out';
import { identityOf, isAlike, isMadeBy, isOtherSuite, leavesOf, targetsOf, variablesOf } from './coverage';
import { type Detected, describe, hasTests } from './detected';
import { type Entry, checksWholeTree } from './guesses';
import { readOnly } from './read-only';

const BUILD_FOLDER = /build|bld|out|bin|debug|release|cmake/i;
const FILLER = /^(?:action|run|local|mirrors|system|check)$/;

export async function entryOf(check: Detected, root: Folder): Promise<Entry> {
  return { check, calls: leavesOf(await callsOf(check.command, root.at(check.cwd), check.env)) };
}

/** It starts known tools of its own kind and nothing else, so that CI's use of one is reason enough to run it. */
function isPlain({ check, calls }: Entry): boolean {
  return calls.every((call) => toolOf(call) && (toolOf(call)?.kind === 'test') === (check.kind === 'test'));
}

export class Merger {
  private readonly offered: (Offered & Pick<CiCheck, 'calls'>)[] = [];

  constructor(
    private readonly entries: Entry[],
    private readonly root: Folder,
    private readonly hints: Hints,
    private readonly isFixed: boolean,
  ) {}

  get offers(): Detected[] {
    return ciOffers(this.offered);
  }

  async leftOut(builds: readonly Detected[]): Promise<Offered[]> {
    const running = await Promise.all(builds.filter(({ optional }) => !optional).map((it) => entryOf(it, this.root)));
    const made = running.flatMap(({ calls }) => calls);
    return this.offered.filter(({ calls }) => !calls.every((call) => isMadeBy(made, call)));
  }

  private get running(): Entry[] {
    return this.entries.filter(({ check }) => !check.optional);
  }

  async take(wanted: CiCheck): Promise<void> {
    const [call] = wanted.calls as [Call];
    const why = this.isFixed
      ? 'is not among your checks'
      : whyNotRun(wanted, hasTests(this.entries.map(({ check }) => check)));
    const twin = [...this.running, ...this.entries.filter(isPlain)].find(({ calls }) =>
      calls.some((made) => isAlike(made, call)),
    );
    const isDirect = !wanted.script && !!toolOf(call);
    const isInParts = wanted.kind === 'test' && isDirect && (await this.isRunInParts(call));
    const mayRun = !this.isFixed && !isInParts && !wanted.step.needs && wanted.kind !== 'build';
    if (twin && isDirect && mayRun && !twin.isSettled && !twin.check.leftOut) {
      const isGeneric = twin.calls.length === 1 && !twin.calls[0]!.via.length && !twin.check.ecosystem?.isFallback;
      // Our own call of a test runner is the one that we can read and narrow.
      const isSame = wanted.standsAlone || (targetsOf(call).length > 0 && splitCommands(twin.check.command));
      if (isGeneric && !why && wanted.kind !== 'test' && isSame) await this.recall(twin, call, wanted.step);
      else if (toolOf(call)?.tool.neverFails) await this.tighten(twin, call);
      if ((isGeneric || wanted.kind !== 'test') && !call.args[0]?.startsWith('+')) this.turnOn(twin, wanted.step);
    }
    // What is left out has been named already, but a part of it may be fit to run.
    const counts = ({ check, calls }: Entry): boolean =>
      !check.optional || (!!check.leftOut && (!!why || !wanted.script || calls.length <= wanted.calls.length));
    const made = this.entries.filter(counts).flatMap(({ calls }) => calls);
    const above = wanted.kind === 'test' ? await this.fromAbove(call) : undefined;
    // In a folder that CI makes, only tests of its build are ours. Others may be another project's.
    const isForeign =
      wanted.isElsewhere &&
      wanted.kind === 'test' &&
      !(toolOf(call)?.tool.needsBuild?.(call) && BUILD_FOLDER.test(call.folder.path + wanted.step.cwd)) &&
      !wanted.step.cwd.includes('$');
    if (!isForeign && (above && isDirect ? [above] : wanted.calls).every((one) => isMadeBy(made, one))) return;

    const isVariant =
      !!above ||
      isInParts ||
      ((isDirect || wanted.kind === 'test') &&
        wanted.calls.some((one) =>
          made.some((it) => isAlike(it, one) && !(wanted.kind !== 'lint' && isOtherSuite(it, one))),
        ));
    const lacks = isDirect && !wanted.standsAlone ? 'is a part of a longer command' : undefined;
    const check = await checkFor(wanted, this.hints);
    const missing = this.missingFor(check, call) ? 'is not installed' : undefined;
    const goesFurther = wanted.calls.some((one) => toolOf(one)?.tool.extras?.(one).length);
    const variant = goesFurther
      ? 'does more than the check that runs here'
      : 'is another configuration of a check that runs';
    const reason = isVariant ? variant : (why ?? lacks ?? missing);
    // A script may only start one of ours in another environment.
    const isOurs = this.running.some(({ check: own }) => own.command === check.command && own.cwd === check.cwd);
    const asInCi = { ...check, command: wanted.step.line, cwd: wanted.isElsewhere ? '.' : wanted.step.cwd };
    const setsVariables = isDirect ? /^\w+=/.test(wanted.step.line) : isVariant && variablesOf(call).length > 0;
    if (reason) return this.offer(isOurs || setsVariables || isForeign ? asInCi : check, reason, wanted, !lacks);
    if (isOurs) return;
    const entry = await entryOf(await readOnly(check, call.folder, this.hints), this.root);
    // A script that also starts others would run those twice, or run what is not plainly a check.
    const others = wanted.script ? entry.calls.filter((one) => !isMadeBy(wanted.calls, one)) : [];
    if (others.some((one) => !toolOf(one) || isMadeBy(made, one))) {
      for (const one of wanted.calls)
        await this.take({ ...wanted, calls: [one], script: undefined, standsAlone: !one.mayFail });
      return;
    }
    // A guess of ours gives way to the project's own script for the same tool.
    if (twin?.check.optional && !twin.check.leftOut) this.entries.splice(this.entries.indexOf(twin), 1);
    // So does one further down, where CI names that project's files from here.
    const targets = isDirect ? targetsOf(call).map((path) => call.folder.at(path).path) : [];
    for (const other of this.running.filter(({ check: { isGuess, cwd } }) => isGuess && cwd !== check.cwd))
      if (identityOf(other.calls[0]!) === identityOf(call) && targets.some((path) => isUnder(path, other.check.cwd)))
        other.check = { ...other.check, optional: true };
    this.entries.push({ ...entry, isSettled: true });
  }

  /** Turns on the check that an action or a hook is named after. False if there is none. */
  takeName(step: Step): boolean {
    const wordsOf = (name: string): string[] => name.split(/[^a-z\d]+/i).filter((word) => !FILLER.test(word));
    const wanted = wordsOf(step.line.replace(/.*\//, ''));
    const isNamed = (call: Call): boolean => {
      const words = wordsOf(toolOf(call)?.kind === 'lint' ? (identityOf(call) ?? '') : call.program);
      return wanted.length > 0 && wanted.every((word) => words.includes(word));
    };
    const named = [...this.running, ...this.entries.filter(isPlain)].filter(({ calls }) =>
      calls.some((call) => toolOf(call) && isNamed(call)),
    );
    if (this.isFixed) return named.some(({ check }) => !check.optional);
    const whole = named.find(checksWholeTree);
    // A type checker that is given the whole tree fails on the files that the hook leaves out.
    if (whole && step.isNarrowed) {
      whole.check = { ...whole.check, optional: true };
      return false;
    }
    const here = named.filter(({ check }) => check.cwd === step.cwd);
    const folders = groupBy(here.length ? here : named, ({ check }) => check.cwd);
    for (const [first] of folders.values()) if (!first!.check.leftOut) this.turnOn(first!, step);
    return named.length > 0;
  }

  /** The call as if it were made further up, where the same runner takes in its folder. */
  private async fromAbove(call: Call): Promise<Call | undefined> {
    for (const { check, calls } of this.running) {
      const { ecosystem, cwd } = check;
      const moved = { ...call, folder: this.root.at(cwd) };
      const isAbove = cwd !== call.folder.path && isUnder(call.folder.path, cwd);
      if (!ecosystem || !isAbove || !calls.some((own) => isAlike(own, moved) && !own.via.length === !call.via.length))
        continue;
      if (await ecosystem.holds?.(moved.folder, call.folder, [check])) return moved;
    }
    return undefined;
  }

  /** The projects that the call would take in have checks of their own. */
  private async isRunInParts(call: Call): Promise<boolean> {
    const parts = this.running.filter(({ calls }) => calls.some((own) => identityOf(own) === identityOf(call)));
    const each = parts.map(async ({ check }) => check.ecosystem?.lists?.(call.folder, this.root.at(check.cwd)));
    return (await Promise.all(each)).includes(true);
  }

  private turnOn(entry: Entry, { origin }: Step): void {
    const { check } = entry;
    entry.isSettled = true;
    if (!check.optional) return;
    if (entry.calls[0] && this.missingFor(check, entry.calls[0])) {
      const leftOut = { what: describe(check), reason: `It is in ${origin}, but it is not installed.` };
      return void (entry.check = { ...check, leftOut });
    }
    // Of two build tools for one suite, that of CI wins.
    const rival = this.running.find(
      ({ check: other }) => check.buildTool && other.buildTool && other.cwd === check.cwd && other.kind === check.kind,
    );
    if (rival?.isSettled) return;
    if (rival) rival.check = { ...rival.check, optional: true };
    entry.check = { ...check, optional: false, origin };
  }

  /** CI, tox and pre-commit install linters that a developer may never have. One that another check starts is left to the run. */
  private missingFor({ command, kind }: Detected, { program }: Call): boolean {
    const isInUse = this.running.some(({ calls }) => calls.some((call) => call.program === program));
    return (
      kind !== 'test' &&
      command.split(' ')[0] === program &&
      !isInUse &&
      !isOnPath(program, this.hints.env ?? process.env)
    );
  }

  /** Our call of a tool that only lists has a wrapping of its own, and takes just the options that make it stricter. */
  private async tighten(entry: Entry, call: Call): Promise<void> {
    const { check } = entry;
    const words = [call.program, ...(toolOf(call)?.tool.extras?.(call) ?? [])].join(' ');
    const command = check.command.replace(`! ${call.program} `, `! ${words} `);
    Object.assign(entry, await entryOf({ ...check, command }, this.root));
  }

  private async recall(entry: Entry, call: Call, step: Step): Promise<void> {
    const command = await commandFor(call, step, this.hints);
    const check = await readOnly({ ...entry.check, command, optional: false }, call.folder, this.hints);
    if (check.optional || check.command === entry.check.command) return;
    Object.assign(entry, await entryOf({ ...check, optional: entry.check.optional, origin: step.origin }, this.root));
  }

  private async offer(check: Detected, why: string, wanted: CiCheck, isWhole: boolean): Promise<void> {
    if (this.offered.some((one) => one.check.command === check.command && one.check.cwd === check.cwd)) return;
    this.offered.push({ ...(await offerOf(check, why, wanted, isWhole)), calls: wanted.calls });
  }
}
