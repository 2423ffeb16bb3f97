// What CI gives the tests before it runs them. Without that they may fail here, or quietly skip.
import { posix } from 'node:path';
import type { Call } from '../../../ecosystems/call';
import type { Folder } from '../../../ecosystems/folder';
import { ECOSYSTEMS } from '../../../ecosystems/index';
import { isMarker } from '../../../ecosystems/markers';
import { textOfWorkflows } from '../../../ecosystems/shared/workflows';
import { toolOf } from '../../../ecosystems/tools';
import type { LeftOut } from '../../../events/checks';
import { listOf } from '../../../events/wording';
import { operandsOf, simpleCommands } from '../../../shell/words';
import { identityOf, isMadeBy } from '../../commands/same-calls';
import { hasTests } from '../../detect/detected';
import type { Entry } from '../merge/entry';
import { OTHER_SYSTEM, SERVICES, type Step, withGaps } from '../read/step';
import type { CiCheck } from '../work/checks';
import { noteServers, servicesOf } from './servers';

interface Copy {
  from: string;
  to: string;
}

const ENV_FILE = /(?:^|\/)\.env(?:\.\w+)?$/;
const ASSIGNMENT = /^(?:export +)?(\w+) *= *(["']?)(.*?)\2 *(?: #.*)?$/gm;
/** With these, tests might reach a database of the user's, as by the name of a stage. A `$` is worked out on loading. */
const IS_UNFIT = /^\w*(?:DB|DATABASE|DSN|REDIS|MONGO|SQL|ENV|STAGE|PROFILE)\w*=|=(?!https?:)[\w+]+:\/\/|\$/;
/** A runner falls back on such a file by itself. */
const IS_READ_ITSELF = /\.(?:xml|neon)\.dist$/;
const ASKS_FOR_OLDEST =
  /-Z ?(?:direct-)?minimal-versions|--prefer-lowest|(?:--resolution|dependency-versions)[= ]lowest/;
const WITHOUT_SERVERS = 'They are not started here, so any tests that need them are skipped or fail.';
const MOST_VARIABLES = 12;
const MOST_NAMED = 4;

/** What of these needs is not met. An `.env` of a few plain settings is met by giving them to the entry's check. */
export async function meetNeeds(
  entry: Entry,
  wanted: readonly CiCheck[],
  steps: readonly Step[],
  root: Folder,
  env: NodeJS.ProcessEnv,
): Promise<LeftOut[]> {
  if (!hasTests([entry.check])) return [];
  const runs = runsOf(entry.calls, wanted);
  if (!runs[0]) {
    const elsewhere = runsOf(entry.calls, wanted, true);
    if (elsewhere[0] && !wanted.some(({ kind, step }) => kind !== 'lint' && step.needs !== OTHER_SYSTEM))
      return [
        {
          what: 'the system that CI tests on',
          reason: `In ${elsewhere[0].origin} that is only Windows or macOS, so some tests may fail on others whatever the code.`,
        },
        ...browsersFor(elsewhere, steps),
      ];
    // CI may start the same tests through a task that cannot be read.
    const unread = wanted.flatMap(({ kind, step, calls }) =>
      kind === 'test' && step.cwd === entry.check.cwd && !calls.some(toolOf) ? step : [],
    );
    return unread[0] && unread.every(({ needs }) => needs === SERVICES)
      ? [await noteServers(entry, unread, stepsBefore(unread[0], steps), root)]
      : [];
  }
  // Of the jobs that run the same line, `runs` has only the one that asks least.
  const served = steps.filter(({ needs, line }) => needs === SERVICES && runs.some((run) => run.line.endsWith(line)));
  const unmet = [...browsersFor(runs, steps), ...(await containersFor(root.at(entry.check.cwd)))];
  if (served[0] && runs.some(({ needs }) => !needs))
    unmet.push({ what: servicesOf(served[0]), reason: WITHOUT_SERVERS });
  else if (served[0]) unmet.push(await noteServers(entry, served, stepsBefore(served[0], steps), root));
  const [first, ...others] = runs.map((run) => copiesBefore(run, steps));
  for (const { from, to } of first!.filter(({ to }) => others.every((own) => own.some((copy) => copy.to === to)))) {
    if (!(await root.file(from)) || (await root.find(to)) || IS_READ_ITSELF.test(from)) continue;
    const variables = served.length ? undefined : await settingsIn({ from, to }, root);
    const unset = Object.entries(variables ?? {}).filter(([name]) => !(name in env));
    if (variables) entry.check = { ...entry.check, env: { ...Object.fromEntries(unset), ...entry.check.env } };
    else
      unmet.push({ what: `any tests that need ${to}`, reason: `CI first copies ${from} there. Do that before a run.` });
  }
  return unmet;
}

/** A step that only installs says nothing of itself, and yet what follows it is another check. */
export function oldestDependencies(steps: readonly Step[]): LeftOut[] {
  const origins = steps.flatMap(({ line, inputs = [], origin }) =>
    ASKS_FOR_OLDEST.test([line, ...inputs].join()) ? origin : [],
  );
  return [...new Set(origins)].map((origin) => ({
    what: 'the oldest versions of the dependencies',
    reason: `They are tried in ${origin}. Here the checks use those that are installed.`,
  }));
}

/** The tool that a job starts has a file of its own, which says nothing of that job's servers. */
export function servicesAround(steps: readonly Step[]): LeftOut[] {
  const served = steps.filter(({ isReplaced, needs }) => isReplaced && needs === SERVICES);
  return served.map((step) => ({ what: servicesOf(step), reason: WITHOUT_SERVERS }));
}

/** A plain clone leaves their folders empty. */
export async function emptySubmodules(root: Folder): Promise<LeftOut[]> {
  const paths = (await root.text('.gitmodules')).match(/(?<=^\s*path = ).*/gm) ?? [];
  const contents = await Promise.all(paths.map((path) => root.at(path).names()));
  const isFetched = paths.length > 0 && /submodule/.test(await textOfWorkflows(root));
  const empty = paths.filter((path, index) => !contents[index]!.length && (isFetched || /test|spec/i.test(path)));
  if (!empty.length) return [];
  const reason = 'The submodules have not been fetched. Run `git submodule update --init --recursive`.';
  return [{ what: `anything that needs ${listOf(empty, MOST_NAMED)}`, reason }];
}

/** The steps in which CI runs the tests that make these calls. */
function runsOf(own: readonly Call[], wanted: readonly CiCheck[], isOnOtherSystem = false): Step[] {
  const runners = own.flatMap((call) => identityOf(call) ?? []);
  // Another script is another suite, while a runner that CI starts itself is seldom told just what we tell it.
  const isRun = ({ kind, step, calls, script }: CiCheck): boolean =>
    kind === 'test' &&
    (step.needs === OTHER_SYSTEM) === isOnOtherSystem &&
    !step.jobWord &&
    calls.some((call) => runners.includes(identityOf(call) ?? '') && (!script || isMadeBy(own, call)));
  return wanted.filter(isRun).map(({ step }) => step);
}

/** What its job always does before it. */
function stepsBefore(run: Step, steps: readonly Step[]): Step[] {
  const job = steps.filter(({ origin, job }) => origin === run.origin && job === run.job);
  const place = job.findIndex(({ line }) => run.line.endsWith(line));
  return job.filter(({ isSometimes }, index) => index < place && !isSometimes);
}

/** An install of the packages does not bring them. */
function browsersFor(runs: readonly Step[], steps: readonly Step[]): LeftOut[] {
  const fetches = ({ line }: Step): boolean => ECOSYSTEMS.some(({ fetchesBrowser }) => fetchesBrowser?.test(line));
  const each = runs.map((run) => stepsBefore(run, steps).find(fetches));
  if (each.includes(undefined)) return [];
  const line = withGaps(each[0]!.line);
  return [{ what: 'any tests that need a browser', reason: `CI first runs \`${line}\`. Do that before a run.` }];
}

/** CI's machines have Docker unasked. */
async function containersFor(folder: Folder): Promise<LeftOut[]> {
  const manifests = (await folder.names()).filter((name) => isMarker(name));
  if (!/testcontainers/i.test(await folder.text(...manifests))) return [];
  return [{ what: 'any tests that start containers', reason: 'They fail, or are skipped, unless Docker is running.' }];
}

function copiesBefore(run: Step, steps: readonly Step[]): Copy[] {
  return stepsBefore(run, steps).flatMap(({ line, cwd }) => {
    const [program, from, to, ...more] = operandsOf(simpleCommands(line.replace(/^sudo /, ''))[0] ?? [], /^$/);
    const isCopy = /^(?:cp|mv)$/.test(program ?? '') && from && to && !more.length && /^[\w.][\w./-]*$/.test(to);
    return isCopy && !to.startsWith('..') ? { from: posix.join(cwd, from), to: posix.join(cwd, to) } : [];
  });
}

/** Undefined unless it is an `.env` whose settings can stand in for it, and would override none of the user's. */
async function settingsIn({ from, to }: Copy, root: Folder): Promise<Record<string, string> | undefined> {
  const folder = root.at(posix.dirname(to));
  const listed = await folder.list();
  if (!ENV_FILE.test(to) || (await folder.names()).some((name) => name.startsWith('.env') && !listed.includes(name)))
    return undefined;
  const settings = [...(await root.text(from)).matchAll(ASSIGNMENT)].map(
    ([, name = '', , value = '']) => [name, value] as const,
  );
  const isFit = settings.length <= MOST_VARIABLES && !settings.some((pair) => IS_UNFIT.test(pair.join('=')));
  return isFit ? Object.fromEntries(settings) : undefined;
}
