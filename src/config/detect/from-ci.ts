// CI says which checks matter and how they are called. What is plainly one is run; the rest is offered and named.
import type { Call } from '../../ecosystems/call';
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { ECOSYSTEMS, firstAnswer } from '../../ecosystems/index';
import { ownerOf, toolOf } from '../../ecosystems/tools';
import type { LeftOut } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { listOf, plural } from '../../events/wording';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Step } from '../ci/step';
import { ciSteps } from '../ci/steps';
import { callsOf } from '../commands/calls';
import { checksIn, type CiCheck } from './ci-checks';
import { isAside } from './detect';
import { choicesOf, identityOf, isAlike, isMadeBy, leavesOf } from './coverage';
import type { Detected } from './detected';
import { readOnly, surveyWith } from './read-only';

const END_TO_END = /e2e|end-to-end|integration|acceptance|browser|smoke|bench|fuzz/i;
/** CI asks for output that its own pages can show, and that we may not read. */
const OUTPUT_OPTION = /^(?:-f|--(?:output-|error-|message-|out-)?format|--reporter|--output(?:-file)?)(=|$)/;
const FILLER = /^(?:action|run|local|mirrors|system|check)$/;

interface Entry {
  check: Detected;
  calls: Call[];
  /** CI has been seen to make it, so a later call of the same tool is another configuration. */
  isSettled?: boolean;
}

/** With `isFixed`, as for a config's own list, nothing is added to what runs. */
export async function withCi(
  found: readonly Detected[],
  root: Folder,
  hints: Hints,
  { isFixed = false } = {},
): Promise<{ found: Detected[]; leftOut: LeftOut[] }> {
  const steps = await ciSteps(root);
  if (!steps.length) return { found: [...found], leftOut: [] };
  const merger = new Merger(await Promise.all(found.map((check) => entryOf(check, root))), root, hints, isFixed);
  const checks = await Promise.all(steps.filter(({ isName }) => !isName).map((step) => checksIn(step, root)));
  // What can run here goes first, as it may be the same as what cannot.
  for (const check of checks.flat().sort((a, b) => Number(!!a.step.needs) - Number(!!b.step.needs)))
    await merger.take(check);
  const unknown = steps.filter((step) => step.isName && !merger.takeName(step));
  return { found: merger.checks, leftOut: [...merger.leftOut, ...namesLeftOut(unknown)] };
}

async function entryOf(check: Detected, root: Folder): Promise<Entry> {
  return { check, calls: leavesOf(await callsOf(check.command, root.at(check.cwd))) };
}

/** It starts known tools of its own kind and nothing else, so that CI's use of one is reason enough to run it. */
function isPlain({ check, calls }: Entry): boolean {
  return calls.every((call) => toolOf(call) && (toolOf(call)?.kind === 'test') === (check.kind === 'test'));
}

class Merger {
  private readonly offered: { check: Detected; why: string; group: string }[] = [];

  constructor(
    private readonly entries: Entry[],
    private readonly root: Folder,
    private readonly hints: Hints,
    private readonly isFixed: boolean,
  ) {}

  get checks(): Detected[] {
    const usable = this.offered.filter(({ check }) => !/[$]|\{\w+\}/.test(check.command));
    return [...this.entries, ...usable].map(({ check }) => check);
  }

  get leftOut(): LeftOut[] {
    return [...groupBy(this.offered, ({ group }) => group).values()].map(([first, ...more]) => {
      const { check, why } = first!;
      const forms = more.length ? `, and ${plural(more.length, 'more form')} of it` : '';
      const what = `\`${check.command}\`${check.cwd === '.' ? '' : ` in ${check.cwd}`}${forms}`;
      return { what, reason: `It is in ${check.origin}, but ${why}.` };
    });
  }

  private get running(): Entry[] {
    return this.entries.filter(({ check }) => !check.optional);
  }

  async take(wanted: CiCheck): Promise<void> {
    const [call] = wanted.calls as [Call];
    const why = this.whyNotRun(wanted);
    const twin = [...this.running, ...this.entries.filter(isPlain)].find(({ calls }) =>
      calls.some((made) => isAlike(made, call)),
    );
    const isDirect = !wanted.script && !!toolOf(call);
    const mayRun = !this.isFixed && !wanted.step.needs && wanted.kind !== 'build';
    if (twin && isDirect && mayRun && !twin.isSettled && !twin.check.leftOut) {
      const isGeneric = twin.calls.length === 1 && !twin.calls[0]!.via.length && !twin.check.ecosystem?.isFallback;
      // Our own call of a test runner is the one that we can read and narrow.
      if (isGeneric && !why && wanted.kind !== 'test' && wanted.isWholeStep) await this.recall(twin, call);
      if ((isGeneric || wanted.kind !== 'test') && !call.args[0]?.startsWith('+')) this.turnOn(twin, wanted.step);
    }
    const made = this.entries.filter(({ check }) => !check.optional || check.leftOut).flatMap(({ calls }) => calls);
    if (wanted.calls.every((one) => isMadeBy(made, one))) return;

    const isVariant =
      (isDirect || wanted.kind === 'test') && wanted.calls.some((one) => made.some((it) => isAlike(it, one)));
    const lacks = isDirect && !wanted.isWholeStep ? 'it is a part of a longer command' : undefined;
    const reason = isVariant ? 'it is another configuration of a check that runs' : (why ?? lacks);
    const check = await this.checkFor(wanted);
    if (reason) return this.offer(check, reason, identityOf(call));
    const entry = await entryOf(await readOnly(check, call.folder, this.hints), this.root);
    // A guess of ours gives way to the project's own script for the same tool.
    if (twin?.check.optional && !twin.check.leftOut) this.entries.splice(this.entries.indexOf(twin), 1);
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
    const here = named.filter(({ check }) => check.cwd === step.cwd);
    const folders = groupBy(here.length ? here : named, ({ check }) => check.cwd);
    for (const [first] of folders.values()) if (!first!.check.leftOut) this.turnOn(first!, step);
    return named.length > 0;
  }

  private whyNotRun({ step, kind, calls, script, isElsewhere }: CiCheck): string | undefined {
    if (this.isFixed) return 'it is not among your checks';
    if (kind === 'build' || calls.some((call) => toolOf(call)?.kind === 'build'))
      return 'a build may write into the project';
    if (calls.some((call) => !toolOf(call))) return 'it is not plainly a test, lint or type check';
    if (calls.some(({ folder }) => isAside(folder.path))) return 'it checks no part of the product';
    if (calls.some((call) => toolOf(call)?.tool.needsBuild?.(call))) return 'it needs the build that CI makes';
    if (step.needs) return `it needs ${step.needs}`;
    const words = script ? [] : calls.flatMap(({ word, args }) => [word, ...args]);
    if (isElsewhere || words.some((word) => /[${]|^\+/.test(word))) return 'it needs what only CI has';
    if (kind === 'test' && !script && calls.some((call) => choicesOf(call).length)) return 'it has a set-up of its own';
    const names = [script, ...calls.flatMap(({ args }) => args)].join(' ');
    const isEndToEnd = END_TO_END.test(names) || calls.some((call) => toolOf(call)?.tool.isEndToEnd);
    return kind === 'test' && isEndToEnd ? 'it may need servers or a browser' : undefined;
  }

  private turnOn(entry: Entry, { origin }: Step): void {
    const { check } = entry;
    entry.isSettled = true;
    if (!check.optional) return;
    // Of two build tools for one suite, that of CI wins.
    const rival = this.running.find(
      ({ check: other }) => check.buildTool && other.buildTool && other.cwd === check.cwd && other.kind === check.kind,
    );
    if (rival?.isSettled) return;
    if (rival) rival.check = { ...rival.check, optional: true };
    entry.check = { ...check, optional: false, origin };
  }

  private async recall(entry: Entry, call: Call): Promise<void> {
    const command = await this.commandFor(call);
    const check = await readOnly({ ...entry.check, command, optional: false }, call.folder, this.hints);
    if (check.optional || check.command === entry.check.command) return;
    Object.assign(entry, await entryOf({ ...check, optional: true }, this.root));
  }

  private async checkFor({ step, kind, calls, script, isElsewhere }: CiCheck): Promise<Detected> {
    const [call] = calls as [Call];
    const survey = surveyWith(this.hints);
    const own = script && (await firstAnswer(ECOSYSTEMS, (it) => it.scriptCheck?.(script, call.folder, survey)));
    const isDirect = !script && toolOf(call) && !isElsewhere && !/[${]/.test(call.args.join());
    const command = own || (isDirect && (await this.commandFor(call)));
    const name = script ?? (toolOf(call) ? call.program : kind);
    const cwd = command ? call.folder.path : isElsewhere ? '.' : step.cwd;
    return { name, kind, command: command || step.line, cwd, origin: step.origin };
  }

  /** CI's own launcher may install or download, so the tool is started as its ecosystem does it here. */
  private async commandFor(call: Call): Promise<string> {
    const program =
      (await ownerOf(call)?.launch?.(call.program, call.folder, this.hints)) ?? quote(call.word, LOCAL_SHELL);
    const args = call.args.filter(
      (word, index) => !OUTPUT_OPTION.test(word) && OUTPUT_OPTION.exec(call.args[index - 1] ?? '')?.[1] !== '',
    );
    return [program, ...args.map((word) => quote(word, LOCAL_SHELL))].join(' ');
  }

  private offer(check: Detected, why: string, identity = firstWords(check.command)): void {
    if (this.offered.some((one) => one.check.command === check.command && one.check.cwd === check.cwd)) return;
    this.offered.push({ check: { ...check, optional: true }, why, group: [identity, check.cwd, why].join('\0') });
  }
}

const firstWords = (command: string): string =>
  command
    .split(' ')
    .filter((word) => !/^-|=/.test(word))
    .slice(0, 3)
    .join(' ');

/** Most actions only prepare or report, while every hook can stop a commit. */
function namesLeftOut(steps: readonly Step[]): LeftOut[] {
  const isAction = ({ line }: Step): boolean => line.includes('/');
  const checks = steps.filter((step) => !isAction(step) || /lint(?!.*matcher)/.test(step.line));
  return [...groupBy(checks, ({ origin }) => origin)].map(([origin, own]) => ({
    what: listOf([...new Set(own.map(({ line }) => line))], 20),
    reason: `Only ${origin} can run ${own.length === 1 ? 'it' : 'them'}.`,
  }));
}
