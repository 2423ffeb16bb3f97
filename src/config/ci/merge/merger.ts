// Changes the checks that were detected to agree with CI, one check of CI's at a time.
import type { Call } from '../../../ecosystems/call';
import type { Hints } from '../../../ecosystems/detection';
import type { Folder } from '../../../ecosystems/folder';
import { isOnPath } from '../../../ecosystems/shared/on-path';
import { isUnder } from '../../../ecosystems/shared/paths';
import { ownerOf, toolOf } from '../../../ecosystems/tools';
import { groupBy } from '../../../events/group-by';
import { splitCommands } from '../../../shell/shell';
import { identityOf, isAlike, isMadeBy, targetsOf, variablesOf } from '../../commands/same-calls';
import { type Detected, describe, hasTests } from '../../detect/detected';
import { readOnly } from '../../detect/read-only';
import { differencesOf } from '../left-out/differences';
import { CiOffers } from '../left-out/offers';
import type { Step } from '../read/step';
import { type CiCheck, isDirect } from '../work/checks';
import { checkFor, commandFor } from './commands';
import { type Entry, entryOf, runningOf } from './entry';
import { checksWholeTree } from './guesses';
import { mayRun } from './may-run';
import { callsBeside, isForeign, isRunInParts, standingOf } from './standing';

const FILLER = /^(?:action|run|local|mirrors|system|check)$/;

const isSameLine = (one: string, other: string): boolean => one.replace(' run ', ' ') === other.replace(' run ', ' ');

/** It starts known tools of its own kind and nothing else, so that CI's use of one is reason enough to run it. */
function isPlain({ check, calls }: Entry): boolean {
  return calls.every((call) => toolOf(call) && (toolOf(call)?.kind === 'test') === (check.kind === 'test'));
}

/** A type checker or a formatter fails without what its hook gives it, or on the files that the hook leaves out. */
function wouldFail(entry: Entry, { line, isNarrowed, hasOptions }: Step): boolean {
  const { check, calls, isSettled } = entry;
  if (isSettled || !check.isGuess) return false;
  if (check.name === 'format') return !!isNarrowed && /format|fmt/.test(line);
  const isOutsideProject = check.kind === 'typecheck' && check.command.startsWith(calls[0]?.program ?? '');
  return checksWholeTree(entry)
    ? [isNarrowed, hasOptions].includes(true)
    : isOutsideProject && !!hasOptions && !line.includes('/');
}

/** The version of a linter that its first use names is the one that the project passes. */
function pinned({ check, calls }: Entry, { version, origin }: Step): Detected {
  const tool = check.kind !== 'test' && calls.length === 1 && calls[0]!.program;
  return version && tool ? { ...check, asInCi: { ...check.asInCi, pin: { tool, version, origin } } } : check;
}

export class Merger {
  readonly offers = new CiOffers();

  constructor(
    private readonly entries: Entry[],
    private readonly root: Folder,
    private readonly hints: Hints,
    private readonly isFixed: boolean,
  ) {}

  private get running(): Entry[] {
    return runningOf(this.entries);
  }

  /** Those that run come first. */
  private get candidates(): Entry[] {
    return [...this.running, ...this.entries.filter(isPlain)];
  }

  async take(wanted: CiCheck): Promise<void> {
    const { step } = wanted;
    const [call] = wanted.calls as [Call];
    const isFit = !this.isFixed && mayRun(wanted, hasTests(this.entries.map(({ check }) => check)));
    const twin = this.candidates.find(({ calls }) => calls.some((made) => isAlike(made, call)));
    if (twin && !this.isFixed) await this.align(twin, wanted, isFit);
    const made = callsBeside(wanted, this.entries, isFit);
    const standing = await standingOf(wanted, made, this.entries);
    const isAsTyped = this.running.some(({ check }) => isSameLine(check.command, step.line) && check.cwd === step.cwd);
    if (standing === 'made' || isAsTyped) return this.offers.noteRun(wanted);

    const check = await checkFor(wanted, this.hints);
    // A script may only start one of ours in another environment.
    const isOurs = this.running.some(({ check: own }) => own.command === check.command && own.cwd === check.cwd);
    const isPart = isDirect(wanted) && !wanted.standsAlone;
    // CI may pass more words to a script that runs here.
    const isVariant = standing === 'variant' || (isOurs && differencesOf(wanted.calls, made).length > 0);
    const isReady = isFit && !isVariant && !isPart;
    const isMissing = isReady && (await this.isMissing(check, call));
    if (!isReady || isMissing) {
      const { line, cwd } = step;
      const setsVariables = isDirect(wanted) ? /^\w+=/.test(line) : standing === 'variant' && variablesOf(call).length;
      const asInCi = { ...check, command: line, cwd };
      const offered = isOurs || setsVariables || isForeign(wanted) ? asInCi : check;
      await this.offers.add(offered, wanted, { isVariant, isMissing, isWhole: !isPart });
    } else if (!isOurs) await this.add(check, wanted, made, twin);
  }

  /** Turns our own call of the tool on, and gives it CI's options where it had none in particular. */
  private async align(twin: Entry, wanted: CiCheck, isFit: boolean): Promise<void> {
    const { kind, step } = wanted;
    const [call] = wanted.calls as [Call];
    if (twin.isSettled || twin.check.leftOut || !isDirect(wanted) || step.needs || kind === 'build') return;
    if (await isRunInParts(wanted, this.entries)) return;
    if (twin.check.optional && (await ownerOf(call)?.lacks?.(call.program, call.folder))) return;
    // It fails on the files that CI, in words that cannot be read, keeps it from.
    if (checksWholeTree(twin) && call.args.some((word) => word.includes('$')))
      return void (twin.check = { ...twin.check, optional: true });
    const isGeneric = twin.calls.length === 1 && !twin.calls[0]!.via.length && !twin.check.ecosystem?.isFallback;
    // A path after an option could be taken for its value.
    const hasTargets =
      targetsOf(call).length > 0 || (checksWholeTree(twin) && (await call.folder.find(...call.args.slice(-1))));
    const isSame =
      step.line !== twin.check.command && (wanted.standsAlone || (hasTargets && splitCommands(twin.check.command)));
    // Our own call of a test runner is the one that we can read and narrow.
    if (isGeneric && isFit && kind !== 'test' && isSame) await this.recall(twin, call, step);
    else if (toolOf(call)?.tool.neverFails) await this.tighten(twin, call);
    if ((isGeneric || kind !== 'test') && !call.args[0]?.startsWith('+')) this.turnOn(twin, step);
  }

  private async isMissing(check: Detected, call: Call): Promise<boolean> {
    return this.missingFor(check, call) || !!(await ownerOf(call)?.lacks?.(call.program, call.folder));
  }

  private async add(check: Detected, wanted: CiCheck, made: readonly Call[], twin?: Entry): Promise<void> {
    const [call] = wanted.calls as [Call];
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
    const targets = isDirect(wanted) ? targetsOf(call).map((path) => call.folder.at(path).path) : [];
    for (const other of this.running.filter(({ check: { isGuess, cwd } }) => isGuess && cwd !== check.cwd))
      if (identityOf(other.calls[0]!) === identityOf(call) && targets.some((path) => isUnder(path, other.check.cwd)))
        other.check = { ...other.check, optional: true };
    this.entries.push({ ...entry, check: pinned(entry, wanted.step), isSettled: true });
  }

  /** Turns on the check that an action or a hook is named after. False if there is none. */
  takeName(step: Step): boolean {
    const wordsOf = (name: string): string[] => name.split(/[^a-z\d]+/i).filter((word) => !FILLER.test(word));
    const wanted = wordsOf(step.line.replace(/.*\//, ''));
    const isNamed = (call: Call): boolean => {
      const words = wordsOf(toolOf(call)?.kind === 'lint' ? (identityOf(call) ?? '') : call.program);
      return wanted.length > 0 && wanted.every((word) => words.includes(word));
    };
    const named = this.candidates.filter(({ calls }) => calls.some((call) => toolOf(call) && isNamed(call)));
    if (this.isFixed) return named.some(({ check }) => !check.optional);
    // It only comments on the lines that have changed.
    const unfit = named.find((one) => wouldFail(one, step) || (step.line.startsWith('reviewdog/') && !one.isSettled));
    if (unfit) {
      unfit.check = { ...unfit.check, optional: true };
      return false;
    }
    const here = named.filter(({ check }) => check.cwd === step.cwd);
    const folders = groupBy(here.length ? here : named, ({ check }) => check.cwd);
    for (const [first] of folders.values()) if (!first!.check.leftOut) this.turnOn(first!, step);
    // A hook sees the files of every folder.
    return (step.line.includes('/') ? named : here).length > 0;
  }

  private turnOn(entry: Entry, step: Step): void {
    if (!entry.isSettled) entry.check = pinned(entry, step);
    const { check } = entry;
    const { origin } = step;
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
}
