// The last guard against a false green: what is in a job and is not run, named or known to be set-up.
import type { Call } from '../../../ecosystems/call';
import type { Folder } from '../../../ecosystems/folder';
import { toolOf } from '../../../ecosystems/tools';
import type { CheckKind } from '../../../events/checks';
import { groupBy } from '../../../events/group-by';
import { leavesOf, variablesOf } from '../../commands/same-calls';
import { type Entry, runningOf } from '../merge/entry';
import { REACHES_DATA } from '../merge/variables';
import { IS_STRICT, jobOf, OTHER_SYSTEM, statementOf, type Step, textOf, UNKNOWN, WHOLE_JOB } from '../read/step';
import { callsOfStep } from '../read/step-calls';
import { type CiCheck, isLabel } from '../work/checks';
import { judgesNothing } from '../work/jobs';
import { doesWork, headOf, isChoreTitle, isFailingExit, isHousekeeping, kindByName, namesLinter } from '../work/names';
import { asTyped, byTitle, type Item, quoted, wholeJob } from './items';
import { repeatsOf } from './repeats';

/** Unlike the installing of dependencies, this tries the project's own rules. */
const INSTALLS_ITSELF = /^(?:cmake --install|meson install|(?:make|ninja) (?:\S+ )*install(?![\w-]))/;
/** It fails when it finds something. */
const FORBIDS = /^! .*\b(?:grep|rg)\b|^(?:test|\[\[?) -z "\$\(git (?:status|diff)/;
/** An image mostly compiles the project. */
const BUILDS_IMAGE = /^docker(?:[ -]compose| buildx)? build\b/;
const ONLY_SERVES = /install|info\b|(?<![a-z])l?cov|SUMMARY|docker|--exit-zero/;
const PINS =
  /^[^|]* (?:uninstall |(?:install|i|add|require|update) (?!.*\b(?:g|global|locked|[tn]ox|pre-commit|pip|uv|poetry)\b).*(?:(?:[<@~]|==)[=^v]?\d|git\+|\/archive\/))/;
const EDITS_PROJECT = /^sed (?:-\w+ )*-\w*i.* (?:src|lib)\/\S+$/;
const OF_TOOLCHAIN = /PY|NODE|GO|RU(?:BY|ST)|JAVA|JDK|PHP|DOTNET|TOOLCHAIN|^VERSION$/i;
const ONLY_LOCATES = /^(?:CC|CXX|CPP|AR|CHOST)$|(?:PORT|USER|PASSWORD|_DIR|CONFIG_PATH)$/;
const REPEATS = 'repeats tests with a toolchain or a set-up of its own';
const PLAIN_VALUE = /^[\w =,.+-]{1,60}$/;

/** `named` are the steps that the user is told of already. */
export async function remainderOf(
  steps: readonly Step[],
  wanted: readonly CiCheck[],
  named: readonly Step[],
  entries: readonly Entry[],
  root: Folder,
): Promise<Item[]> {
  const known = groupBy(wanted, ({ step }) => statementOf(step));
  const parts = named.filter(({ line }) => line !== WHOLE_JOB);
  const [told, inPart] = [new Set(parts.map(textOf)), new Set(parts.map(jobOf))];
  const whole = new Set(named.map(jobOf).filter((job) => !inPart.has(job)));
  const leading = new Set(wanted.map(({ step }) => jobOf(step)));
  const installs = new Set(steps.flatMap((step) => (leading.has(jobOf(step)) && !step.jobWord ? step.line : [])));
  const given = new Set(entries.flatMap(({ check }) => Object.keys(check.env ?? {})));
  const isRunWhole = ({ line }: Step): boolean =>
    runningOf(entries).some(({ check }) => line.split(' ').every((word) => check.command.split(' ').includes(word)));

  const isTest = (step: Step): boolean => !!known.get(statementOf(step))?.some(({ kind }) => kind === 'test');
  /** A matrix gives its step another version each time. */
  function hasForms({ source }: Step): boolean {
    const same = steps.filter((it) => source && it.source === source);
    const forms = [...groupBy(same, ({ script = '' }) => script).values()];
    return forms.length > 1 && forms.every((own) => own.some(({ line }) => PINS.test(line)));
  }
  function isBetweenTests(step: Step): boolean {
    const job = steps.filter((it) => jobOf(it) === jobOf(step));
    const [before, after] = [job.slice(0, job.indexOf(step)), job.slice(job.indexOf(step))];
    return before.some((it) => isTest(it) && after.some(({ line }) => line === it.line));
  }

  async function restOf(step: Step): Promise<Item[]> {
    if (whole.has(jobOf(step))) return [];
    // The same checks are another test with other versions of what the project depends on.
    const isRepeat = !!step.jobWord || (!inPart.has(jobOf(step)) && !leading.has(jobOf(step)));
    const pins =
      PINS.test(step.line) && ((isRepeat && !installs.has(step.line)) || isBetweenTests(step) || hasForms(step));
    if (pins || (step.isSometimes && EDITS_PROJECT.test(step.line)))
      return [{ step, identity: 'versions', text: `the checks after ${quoted(step)}` }];
    const kinds = known.get(statementOf(step))?.map(({ kind }) => kind);
    const calls = await callsOfStep(step, root);
    const isOpen =
      step.jobWord !== 'hook' &&
      (kinds ? (decidesItself(calls) || hidesTests(calls, kinds)) && !isRunWhole(step) : mayCheck(step, calls));
    if (isOpen && !told.has(textOf(step))) return [step.title ? byTitle(step) : asTyped(step)];
    const hasSettings = !step.jobWord && kinds?.some((kind) => kind !== 'lint') && !inPart.has(jobOf(step));
    return (hasSettings ? settingsOf(step) : [])
      .filter(([, value]) => !step.needs || !IS_STRICT.test(value))
      .filter(([name]) => !given.has(name) && !ONLY_LOCATES.test(name))
      .map(([name, value]) => ({ step, identity: `${name}=${value}`, text: `the variable ${shown(name, value)}` }));
  }

  const judged = [...groupBy(steps, jobOf).values()].flatMap((job) => (judgesNothing(job) ? [] : job));
  const rests = (await Promise.all(judged.filter(isJudged).map(restOf))).flat();
  const tests = wanted.filter(({ kind }) => kind === 'test');
  const toldJobs = new Set([...named, ...rests.map(({ step }) => step)].map(jobOf));
  return [...rests, ...repeatsOf(judged, tests, toldJobs).map((step) => ({ ...wholeJob(step), note: REPEATS }))];
}

/** A script may start only what runs here too, and still have a verdict of its own, such as that a build must fail. */
const decidesItself = (calls: readonly Call[]): boolean => !!calls[0]?.script && calls.some(isFailingExit);

/** It is named for tests, and only its build was understood. */
const hidesTests = ([call]: readonly Call[], kinds: readonly CheckKind[]): boolean =>
  !!call?.script && kindByName(call.word) === 'test' && kinds.every((kind) => kind === 'build');

function mayCheck({ line, cwd, title = '' }: Step, calls: readonly Call[]): boolean {
  if (INSTALLS_ITSELF.test(line)) return /^(?:build|\.$)/.test(cwd);
  const [call] = calls;
  const isWork = !!call && doesWork(call) && leavesOf(calls).some(doesWork);
  // An unknown launcher gives a known tool another compiler or platform.
  const isWrapped =
    !!call &&
    !call.delegates &&
    isWork &&
    !toolOf(call) &&
    !!toolOf({ ...call, program: call.args[0] ?? '', args: call.args.slice(1) });
  if (isWrapped || BUILDS_IMAGE.test(line) || FORBIDS.test(line) || (call && isWork && namesLinter(headOf(call))))
    return true;
  return isWork && !isChoreTitle(title) && !isHousekeeping(title) && !ONLY_SERVES.test(line);
}

const isJudged = ({ job, isName, isReplaced, needs }: Step): boolean =>
  !!job && !isName && !isReplaced && needs !== OTHER_SYSTEM;

const shown = (name: string, value: string): string =>
  PLAIN_VALUE.test(value) && !REACHES_DATA.test(`${name}=${value}`) ? `\`${name}=${value}\`` : name;

/** The variables that could change its verdict. A secret cannot be told from the file. */
function settingsOf({ variables = [] }: Step): [string, string][] {
  const set = variables.flatMap(([name, values]) => {
    // A matrix of versions that is not the toolchain's is mostly that of a dependency.
    const isOfDependency =
      values.length > 1 && !OF_TOOLCHAIN.test(name) && values.every((it) => /^[~>= ]*\d+\.[\d.x]+$/.test(it));
    const value = isOfDependency ? values[0] : values.find((it) => !it.startsWith(UNKNOWN) && !isLabel(it));
    return value ? [[name, value] as const] : [];
  });
  return variablesOf({ env: Object.fromEntries(set) });
}
