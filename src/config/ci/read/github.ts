import { posix } from 'node:path';
import type { Folder } from '../../../ecosystems/folder';
import { ECOSYSTEMS } from '../../../ecosystems/index';
import { type Fields, fieldsOf, itemsOf, readYaml, stringsOf, valueAt } from '../../../ecosystems/shared/data-files';
import { WORKFLOWS } from '../../../ecosystems/shared/workflows';
import { type Scope, formsOf, inTitle, isNeverTrue, narrowedBy } from './expressions';
import {
  IS_STRICT,
  NIGHTLY,
  OTHER_SYSTEM,
  type Step,
  stepsOfScript,
  UNKNOWN,
  UNREAD_CI,
  WHOLE_JOB,
  WHOLE_STEP,
} from './step';

const MOST_WORKFLOWS = 60;
const ACTION_FILES = ['action.yml', 'action.yaml'];
const DEEPEST = 3;
/** A job that is named only after shipping or measuring, and not after testing too. */
const SHIPS =
  /^(?!.*(?:test|lint|check|build|validat|verif)).*(?:release|deploy|publish|gh[-_]pages|preview|autofix|bench|codspeed)|(?<![a-z])perf(?!orm)/i;
const ONLY_HELPS = /preview|autofix|draft|please|label/i;
const CHECKS = /test|lint|check/i;
const BUILDS = /^\w+ (?:run |task )?(?:build|compile|setup)\b|\/download-artifact$/;
const FETCHES_CODE = /checkout|download-artifact/;
const STARTS_ANY = /retry|\brun|exec|shell|xvfb|command/i;
const ONLY_WRAPS = /wrap|matcher|retry/;
const SETS_LIMIT = /fail[-_](?:below|under|threshold|on[-_]alert)|min(?:imum)?[-_]coverage|coverage[-_]threshold/;
const SETS_LATER = /^\s*echo "?(\w+)=([^"\n]*?)"? *>> *"?\$\{?GITHUB_ENV/gm;
/** An action that is given only these finds what its tool finds by itself. */
const ROUTINE_OPTIONS =
  /^(?:\s*(?:--(?:timeout|deadline|out(?:put)?-format|max-[\w-]+|color)[= ]\S+|-v|--(?:verbose|check|diff|help)|check|\.\/\.\.\.|\.)(?!\S))*\s*$/;
const NOT_LINUX = /^(?:windows|macos)/i;
const ONLY_SOMETIMES =
  /^(?!.*![ (]*(?:startsWith|contains)|.*!= *'refs\/tags).*(?:refs\/tags|== *'(?:schedule|release|workflow_dispatch|[\w-]+\[bot\])|(?<!!)failure\(\))|^(?:\$\{\{ *)?false[ }]*$/s;
const ONLY_AFTER_MERGE = /== *'(?:push|refs\/heads\/[^']*)'|(?<!!)startsWith\(github\.ref, *'refs\/heads\/\w/;
const ONLY_NIGHTLY = /== *'nightly'/;
const PLAIN_JOB =
  /^(?:[-_ ]|tests?|unit|build|and|stable|ci|check|full|main|latest|linux|ubuntu|examples?|coverage|sonar|docs?)+$/i;
const OF_PLATFORM =
  /alpine|musl|bsd|risc|s390|ppc|(?<![a-z])arm|aarch|cross|mingw|msys|cygwin|wasm|emscripten|android|qemu/i;
const ONLY_ON_LINUX = /^(?:[^&!]*'(?:ubuntu|linux)|[^&]*![^&]*'(?:windows|macos))[^&]*$/i;
const ONLY_ON_OTHER_SYSTEM = /(?:== *|(?<!!)(?:startsWith|contains)\([^)]*)'(?:windows|macos)/i;

/** What a job hands down to its steps. */
interface Job extends Pick<Step, 'origin' | 'job' | 'title' | 'needs' | 'cwd'> {
  root: Folder;
  scope: Scope;
  /** The variables of the whole workflow. */
  shared: Fields;
  /** The values that steps give to variables. They mostly go together. */
  later: Fields;
  depth: number;
}

/** What the workflows run for a push or a pull request. */
export async function githubSteps(root: Folder): Promise<Step[]> {
  const names = (await root.at(WORKFLOWS).names()).filter((name) => /\.ya?ml$/.test(name)).sort();
  const each = names.slice(0, MOST_WORKFLOWS).map((name) => stepsOfWorkflow(root, `${WORKFLOWS}/${name}`));
  return (await Promise.all(each)).flat();
}

/** With `given`, another workflow calls it. */
async function stepsOfWorkflow(root: Folder, origin: string, given?: Fields, depth = 0): Promise<Step[]> {
  const workflow = await readYaml(root, origin);
  if (!workflow.jobs && /^jobs:/m.test(await root.text(origin)))
    return [{ line: UNREAD_CI, isName: true, cwd: '.', origin }];
  if (given ? depth > DEEPEST : !judgesChanges(workflow.on)) return [];
  const inputs = { ...defaultsOf(valueAt(workflow.on, 'workflow_call', 'inputs')), ...given };
  const each = Object.entries(fieldsOf(workflow.jobs)).map(async ([name, fields]): Promise<Step[]> => {
    const job = fieldsOf(fields);
    const whole = { line: WHOLE_JOB, isName: true, cwd: '.', origin, job: name };
    if (!mustPass(job)) return [];
    const before = stringsOf(job.needs).map((other) => fieldsOf(valueAt(workflow.jobs, other)));
    const isAlways =
      (!job.if || holdsOnly(job.if, /== *'pull_request'/)) &&
      !before.some((it) => /github\.ref/.test(stringsOf(it.if).join()));
    // A benchmark, or the rehearsal of a release, that is run for each pull request can fail it.
    const canFail = !ONLY_HELPS.test(name) && isAlways && triggersOf(workflow.on).includes('pull_request');
    const isApart = !!job.environment || /^bench/i.test(posix.basename(origin));
    if (SHIPS.test(name) || (isApart && !CHECKS.test(name))) return canFail ? [whole] : [];
    const env = { ...fieldsOf(workflow.env), ...fieldsOf(job.env) };
    const scope = { env, inputs, matrix: valueAt(job.strategy, 'matrix') };
    const [uses] = stringsOf(job.uses);
    if (uses?.startsWith('./')) return stepsOfWorkflow(root, uses.slice(2), inputsOf(job, scope), depth + 1);
    const mayOnlyServe =
      (!given && followsMerge(workflow.on)) ||
      holdsOnly(job.if, ONLY_AFTER_MERGE) ||
      !!job.outputs ||
      SHIPS.test(posix.basename(origin));
    if (uses) return [{ line: uses.replace(/@.*/, ''), isName: true, cwd: '.', origin, job: name, mayOnlyServe }];
    const steps = itemsOf(job.steps)
      .map(fieldsOf)
      .filter((step) => mustPass(step) && !shipsAfterMerge(step) && !isNeverTrue(step.if, scope));
    const checkouts = steps
      .filter(({ uses }) => /\/checkout@/.test(stringsOf(uses).join()))
      .map((it) => fieldsOf(it.with));
    const home = checkouts.find(({ repository = 'github.' }) => /github\./.test(stringsOf(repository).join()));
    // Its commands are those of another project, which depends on this one.
    const others = checkouts.filter((other) => other !== home && other.repository);
    if (others.some(({ path }) => !path)) return [whole];
    const [cwd = '.'] = [job, workflow].flatMap((it) => stringsOf(valueAt(it.defaults, 'run', 'working-directory')));
    const found = await stepsOfJob(steps, {
      root,
      origin,
      job: name,
      cwd,
      scope,
      shared: fieldsOf(workflow.env),
      later: setLater(job),
      depth,
      needs: needsOf(name, job, steps, scope),
    });
    const built = found.findIndex(({ line }) => BUILDS.test(line));
    const hasCode = steps.some(({ uses }) => FETCHES_CODE.test(stringsOf(uses).join()));
    const from = (checkout: Fields | undefined, { cwd }: Step): string =>
      posix.relative(`/${formsOf(checkout?.path, scope)[0]}`, posix.join('/', cwd)) || '.';
    return found.flatMap((step, index): Step[] => {
      const isOurs = others.every((other) => from(other, step).startsWith('..'));
      if (!isOurs)
        return /^(?:git |echo |\w+=)/.test(step.line)
          ? []
          : [{ ...whole, ...(step.title && { line: WHOLE_STEP, title: step.title }) }];
      return [
        {
          ...step,
          cwd: from(home, step),
          services: JSON.stringify(job.services),
          followsBuild: built >= 0 && index > built,
          mayOnlyServe: mayOnlyServe || (!hasCode && !/^test/i.test(stringsOf(job.name).join())),
          isPlainJob: PLAIN_JOB.test(name) && !OF_PLATFORM.test(origin) && !job.container && !given,
        },
      ];
    });
  });
  return (await Promise.all(each)).flat();
}

/** The variables that a step gives those after it. */
const setLater = ({ steps }: Fields): Fields =>
  Object.fromEntries(
    [
      ...itemsOf(steps)
        .flatMap((step) => stringsOf(fieldsOf(step).run))
        .join('\n')
        .matchAll(SETS_LATER),
    ].map(([, name = '', value]) => [name, value]),
  );

const triggersOf = (on: unknown): string[] =>
  typeof on === 'string' || Array.isArray(on) ? stringsOf(on) : Object.keys(fieldsOf(on));

function followsMerge(on: unknown): boolean {
  const branches = stringsOf(valueAt(on, 'push', 'branches'));
  const isOfRequest = triggersOf(on).some((trigger) => /^(?:pull_request|merge_group)/.test(trigger));
  return !isOfRequest && branches.length > 0 && !branches.some((branch) => /^\*+$/.test(branch));
}

function judgesChanges(on: unknown): boolean {
  const push = fieldsOf(fieldsOf(on).push);
  const { types = 'synchronize' } = fieldsOf(fieldsOf(on).pull_request);
  return triggersOf(on).some(
    (trigger) =>
      trigger === 'merge_group' ||
      (trigger === 'push' && (!push.tags || push.branches)) ||
      (trigger === 'pull_request' && stringsOf(types).includes('synchronize')),
  );
}

const holdsOnly = (condition: unknown, when: RegExp): boolean =>
  (stringsOf(condition)[0] ?? '').split('||').every((choice) => when.test(choice));

function mustPass({ 'continue-on-error': mayFail, if: condition }: Fields): boolean {
  const isSeldom = condition === false || [ONLY_SOMETIMES, ONLY_ON_OTHER_SYSTEM].some((it) => holdsOnly(condition, it));
  return mayFail !== true && !isSeldom;
}

/** Without that step, its job is there to judge. */
const shipsAfterMerge = (step: Fields): boolean =>
  holdsOnly(step.if, ONLY_AFTER_MERGE) && /(?<![a-z])(?:push|publish)\b/i.test(stringsOf(step.run).join());

const mapValues = (table: unknown, change: (value: unknown, name: string) => unknown): Fields =>
  Object.fromEntries(Object.entries(fieldsOf(table)).map(([name, value]) => [name, change(value, name)]));

const defaultsOf = (inputs: unknown): Fields => mapValues(inputs, (input) => fieldsOf(input).default);

const inputsOf = (caller: Fields, scope: Scope): Fields => mapValues(caller.with, (value) => formsOf(value, scope));

async function stepsOfJob(steps: Fields[], job: Job): Promise<Step[]> {
  const each = steps.map(async (step): Promise<Step[]> => {
    const { root, origin, depth } = job;
    const matrix = narrowedBy(step.if, job.scope.matrix);
    const scope = { ...job.scope, matrix, env: { ...job.scope.env, ...fieldsOf(step.env) } };
    const title = stringsOf(step.name)[0]?.replace(/\$\{\{.*?\}\}/g, (it) => inTitle(it, scope)) ?? job.title;
    const uses = stringsOf(step.uses)[0]?.replace(/@.*/, '');
    const action = uses?.startsWith('./') && depth < DEEPEST && (await readYaml(root.at(uses), ...ACTION_FILES));
    if (action && valueAt(action.runs, 'steps')) {
      const own = itemsOf(valueAt(action.runs, 'steps')).map(fieldsOf).filter(mustPass);
      const inputs = { ...defaultsOf(action.inputs), ...inputsOf(step, scope) };
      return stepsOfJob(own, { ...job, title, cwd: '.', scope: { ...scope, inputs }, depth: depth + 1 });
    }
    const given = fieldsOf(step.with);
    const isProgram = /^(?:python|node|ruby|perl)/.test(stringsOf(step.shell).join());
    const script = uses ? scriptGivenTo(uses, given) : isProgram ? UNKNOWN : step.run;
    const source = stringsOf(script)[0] ?? uses;
    const isInAction = uses && script && !given.command && !ONLY_WRAPS.test(uses);
    const needs =
      job.needs ?? (holdsOnly(step.if, ONLY_NIGHTLY) ? NIGHTLY : isInAction ? 'what only CI has' : undefined);
    const set = Object.entries(scope.env).map(([name, value]): [string, string[]] => [name, formsOf(value, scope)]);
    const variables = set.filter(
      ([name, values]) => job.shared[name] !== scope.env[name] || IS_STRICT.test(values.join()),
    );
    const isSometimes = /\bmatrix\./.test(stringsOf(step.if).join()) && !holdsOnly(step.if, ONLY_ON_LINUX);
    const hasOptions = !ROUTINE_OPTIONS.test(stringsOf(given.args ?? given.options).join(' '));
    const hasLimit = Object.keys(given).some((key) => SETS_LIMIT.test(key) && given[key] !== false);
    const inputs = Object.entries(given).flatMap(([key, value]) => formsOf(value, scope).map((it) => `${key}=${it}`));
    const later = mapValues(scope.env, (value, name) => job.later[name] ?? value);
    const forms = [...new Set([scope.env, later].flatMap((env) => formsOf(script, { ...scope, env })))];
    const shared = set.filter((one) => !variables.includes(one));
    return formsOf(step['working-directory'] ?? given['working-directory'] ?? (uses ? '.' : job.cwd), scope)
      .map((cwd) => ({ cwd: cwd || '.', origin, title, job: job.job, source, needs, variables, shared, isSometimes }))
      .flatMap((common) =>
        uses && !script
          ? [{ ...common, line: uses, isName: true, hasOptions, hasLimit, inputs }]
          : forms.flatMap((form) => stepsOfScript(form, common)),
      );
  });
  return (await Promise.all(each)).flat();
}

/** Some actions only start a script, and others a subcommand of the program that they are named after. */
function scriptGivenTo(action: string, { run, script, command, args }: Fields): unknown {
  if (action.endsWith('/github-script')) return undefined;
  if (typeof command !== 'string' || STARTS_ANY.test(action)) return run ?? script ?? command;
  return [posix.basename(action).replace(/-action$/, ''), command, ...stringsOf(args)].join(' ');
}

function needsOf(name: string, job: Fields, steps: Fields[], scope: Scope): string | undefined {
  if (job.environment) return 'what only CI has';
  const isOther = (label: string): boolean => formsOf(label, scope).every((system) => NOT_LINUX.test(system));
  if (stringsOf(job['runs-on']).some(isOther)) return OTHER_SYSTEM;
  const setUp = steps.map(({ uses, run, with: given }) => [uses, fieldsOf(given).toolchain, run]);
  const isNightly = ECOSYSTEMS.some(({ nightly }) => nightly?.test(JSON.stringify(setUp))) || name.includes('nightly');
  return isNightly ? NIGHTLY : undefined;
}
