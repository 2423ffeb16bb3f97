// Decides job by job what CI checks. A job is there for a reason, so one that has the code is never passed over in silence.
import type { Folder } from '../../../ecosystems/folder';
import { groupBy } from '../../../events/group-by';
import { startsServices } from '../read/services';
import { jobOf, statementOf, type Step, textOf, WHOLE_JOB, WHOLE_STEP } from '../read/step';
import { checksIn, type CiCheck, variablesFor } from './checks';
import { headOf, isByProduct, isChore, isChoreTitle, isHousekeeping, kindByName, namesCheck } from './names';

export interface CiWork {
  checks: CiCheck[];
  /** The actions, hooks and whole jobs, which are known only by name. */
  names: Step[];
}

const SENDS = /^(?!.*--dry-run|dotnet publish).* (?:publish|push)\b/;
const ONLY_TELLS = /^(?:echo|ls|cat|cd|git (?:submodule|config|fetch))\b|^\S+ (?:-v|--version)$/;
const PREPARES = /dev-cmd|^get-|^cancel-|cachix|-env$|-space$|proxy/;
const ONLY_SERVES = /^deadsnakes\/|\/checks-action$/;
const FAILS = /(?:^|\|\| *)exit [1-9]/;
/** It has a condition, and not one that it waits for. */
const DECIDES = /(?<![^])(?!.*\bsleep )(?:.*(?:^|;)\s*if |.*\|\|)/ms;

interface Finding {
  step: Step;
  check?: CiCheck;
  isUnsure?: boolean;
}

/** What several jobs do is there once, from the job that asks least of the machine. */
export async function workOf(steps: readonly Step[], root: Folder): Promise<CiWork> {
  const known = new Map<string, Promise<CiCheck[]>>();
  const findingsOf = async (step: Step): Promise<Finding[]> => {
    if (step.isReplaced) return [];
    if (step.isName) return findingsOfName(step);
    const key = JSON.stringify(step);
    if (!known.has(key)) known.set(key, checksIn(step, root));
    return (await known.get(key)!).map((check) => ({ step: check.step, check, isUnsure: check.isUnsure }));
  };
  const jobs = [...groupBy(steps, jobOf).values()];
  const each = jobs.map(async (job) => ofJob(job, (await Promise.all(job.map(findingsOf))).flat()));
  const all = (await Promise.all(each)).flat();
  const checks = [
    ...groupBy(
      all.filter(({ check }) => check),
      ({ step }) => statementOf(step),
    ).values(),
  ].flatMap((same) => {
    const { step } = same.toSorted((a, b) => demandsOf(a.step) - demandsOf(b.step))[0]!;
    return [...new Set(same.flatMap((one) => (one.step === step ? one.check! : [])))];
  });
  return { checks, names: all.flatMap(({ step, check }) => (check ? [] : step)) };
}

const demandsOf = (step: Step): number =>
  (step.needs ? 4 : step.followsBuild ? 2 : 0) + Number(variablesFor(step).length > 0);

/** Every hook can stop a commit, while most actions only prepare or report. */
function findingsOfName(step: Step): Finding[] {
  if (step.line === WHOLE_STEP && isChoreTitle(step.title)) return [];
  if (!step.line.includes('/') || step.hasLimit) return [{ step }];
  if (step.line.endsWith('/github-script') && isTitled(step) && /^lint|^test/i.test(step.title!))
    return [{ step: { ...step, line: WHOLE_STEP } }];
  const name = step.line.replace(/^[^/]*\//, '');
  // A workflow of another repository's is a whole job, whatever that repository is called.
  const own = step.line.replace(/.*\/workflows\//, '');
  if (own !== step.line && /(?<![a-z])(?:tests?|lint|ci)(?![a-z])/.test(own) && !/version/.test(own)) return [{ step }];
  if (own !== step.line && /check|test/.test(step.job ?? '') && !step.mayOnlyServe && !isHousekeeping(own))
    return [{ step }];
  if (
    isChore(name.replace(/[-_]/g, ' ')) ||
    isHousekeeping(own) ||
    (isChoreTitle(step.title) && !/lint|enforce/.test(name))
  )
    return [];
  if (ONLY_SERVES.test(step.line)) return [];
  if (namesCheck(name) || name.startsWith('dependency-review')) return [{ step }];
  return PREPARES.test(name) || startsServices(name) ? [] : [{ step, isUnsure: true }];
}

const isTitled = ({ title = '' }: Step): boolean => namesCheck(title) && !isChoreTitle(title) && !isHousekeeping(title);

const serves = (job: readonly Step[]): boolean => !!job[0]!.mayOnlyServe || job.some(({ line }) => SENDS.test(line));

export function judgesNothing(job: readonly Step[]): boolean {
  const name = job[0]!.job ?? '';
  const tests = /^test/i.test(name) && job.some(({ line, isName }) => !isName && / test\b/.test(line));
  return (serves(job) && !/test|lint|check|^ci$/i.test(name)) || (isHousekeeping(name) && !tests);
}

/** What comes before a check prepares for it, unless a name says otherwise. What comes last is the job's purpose. */
function ofJob(job: readonly Step[], given: readonly Finding[]): Finding[] {
  const [{ origin, job: name = '', jobWord, needs }] = job as [Step];
  const isIdle = judgesNothing(job);
  const found = [...given, ...(isIdle ? [] : checksInShell(job, given))];
  const replaced = job.filter(({ isReplaced }) => isReplaced);
  const sure = [...found.flatMap(({ step, isUnsure }) => (isUnsure ? [] : step)), ...replaced];
  const order = job.map(textOf);
  const placeOf = (step: Step): number => order.indexOf(textOf(step));
  const last = Math.max(...[...sure, ...found.map(({ step }) => step).filter(isTitled)].map(placeOf));
  const followsChecks = (step: Step): boolean =>
    !isIdle && sure.every((it) => it.script !== step.script || indexOf(it) < indexOf(step));
  const indexOf = ({ line, script }: Step): number =>
    job.findIndex((it) => it.script === script && line.endsWith(it.line));
  const kept = found.filter(({ step, check, isUnsure }) => {
    if (!isUnsure || (check?.isOwn && !(isIdle && job[0]!.mayOnlyServe))) return true;
    if (sure.some(({ script }) => script && script === step.script))
      return !!check && followsChecks(step) && !isByProduct(headOf(check.calls[0]!));
    if (isTitled(step)) return true;
    if (isIdle || isHousekeeping(step.title ?? '') || (last >= 0 && isByProduct(`${step.title} ${step.line}`)))
      return false;
    // An action that prepares mostly says so, and linters stand side by side.
    return !!step.isName || kindByName(name) === 'lint' || placeOf(step) >= last;
  });
  const tests = found.flatMap(({ step, check, isUnsure }) => (check?.kind === 'test' && !isUnsure ? step : []));
  const lastTest = Math.max(...[...tests, ...replaced].map(placeOf));
  for (const one of kept)
    if (one.check && one.isUnsure && !isTitled(one.step) && placeOf(one.step) < lastTest)
      one.check = { ...one.check, mayPrepare: true };
  // Tests compile the project too, but a job that only builds mostly does so for another platform or toolchain.
  const isPlainBuild =
    /^(?:build|compile|check)$/.test(name) &&
    !job.some((step) => / -D|^\w+=\S* \w/.test(step.line) || variablesFor(step).length);
  const isAccountedFor = replaced.length > 0 || kept.some(({ check }) => check?.kind !== 'build' || isPlainBuild);
  if (jobWord === 'hook' && !kept.length) return [{ step: { line: name, isName: true, cwd: '.', origin } }];
  if (isAccountedFor || !name || isIdle || serves(job) || job.every(({ isName }) => isName)) return kept;
  return [...kept, { step: { line: WHOLE_JOB, isName: true, cwd: '.', origin, job: name, jobWord, needs } }];
}

/** A check may be written out in a step, with no program that tells of it. */
function checksInShell(job: readonly Step[], found: readonly Finding[]): Finding[] {
  const textsOf = (all: readonly Finding[]): Set<string> =>
    new Set([...all.map(({ step }) => step), ...job.filter((it) => it.isName ?? it.isReplaced)].map(textOf));
  const [seen, judged] = [textsOf(found), textsOf(found.filter(({ check }) => check?.kind !== 'build'))];
  const saysSo = (step: Step): boolean =>
    isTitled(step) && !seen.has(textOf(step)) && !/version/i.test(step.title!) && !ONLY_TELLS.test(step.line);
  const mayFail = (step: Step): boolean =>
    FAILS.test(step.line) &&
    DECIDES.test(textOf(step)) &&
    !judged.has(textOf(step)) &&
    !step.mayOnlyServe &&
    !isChoreTitle(step.title) &&
    !isHousekeeping(step.title ?? '');
  const steps = job.filter((step) => (saysSo(step) || mayFail(step)) && !/GITHUB_(?:OUTPUT|ENV)/.test(textOf(step)));
  return [...groupBy(steps, textOf).values()].map(([step]) => ({ step: { ...step!, line: WHOLE_STEP, isName: true } }));
}
