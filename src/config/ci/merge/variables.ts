// Tests may skip, or refuse to start, without a variable that CI always gives them.
import { posix } from 'node:path';
import type { Call } from '../../../ecosystems/call';
import type { Folder } from '../../../ecosystems/folder';
import { ECOSYSTEMS } from '../../../ecosystems/index';
import { ADDS_WARNINGS, END_TO_END, isAlike, isMadeBy } from '../../commands/same-calls';
import { SERVICES } from '../read/step';
import { type CiCheck, isPlainValue, variablesFor } from '../work/checks';

/** The runtime reads these, so no test need name them. */
const OF_THE_RUNTIME = /^(?:TZ|NODE_ENV|GOEXPERIMENT)$/;
/** These lead to servers and accounts, as the name of a stage leads to its database, or have the tests write. */
export const REACHES_DATA =
  /HOST|URL|PORT|ADDR|SERVER|USER|PASS|TOKEN|KEY|SECRET|DSN|DATABASE|DB(?!=sqlite3?$)|UPDATE|RECORD|SNAPSHOT|(?<!NODE)_ENV=(?!test(?:ing)?$)|STAGE|PROFILE|:\/\//i;
/** Set for a whole job, these describe CI's own machine. */
const OF_THE_MACHINE = /PATH|DIR|HOME|FILE|VERSION|ACTIONS|TERM|SETTINGS|=[/.~]/i;
const STAGE = /_ENV=(?:dev|development|test)$/;
const OWN_TEST_SCRIPT = /(?:^| )(?:\.\/)?(?:scripts?\/|bin\/)?(?:run[-_]?)?tests?[\w-]*\.sh\b/;
const CODE = new Set(ECOSYSTEMS.flatMap(({ languages = [] }) => languages.flatMap(({ extensions }) => extensions)));
const MOST_FILES = 300;

export const isSqlite = (value: string): boolean => /^sqlite3?$/.test(value);

/** What the jobs set for each run of the tests that make `calls`. Of several values it is the first. */
export async function usualVariables(
  calls: readonly Call[],
  wanted: readonly CiCheck[],
  folder: Folder,
): Promise<Record<string, string>> {
  const runs = wanted
    .filter((one) => one.kind === 'test' && !one.step.needs && one.calls.every((call) => isMadeBy(calls, call)))
    .map(({ step }) => ({ ...step, variables: [...(step.shared ?? []), ...(step.variables ?? [])] }));
  if (!runs[0]) return { ...zoneOf(wanted), ...besideServers(calls, wanted) };
  const isUsual = (name: string): boolean =>
    runs.every(({ variables }) => variables.some(([own, values]) => own === name && values.every(isPlainValue)));
  const usual = variablesFor(runs[0]).filter(
    (pair) => isUsual(pair[0]) && ![REACHES_DATA, OF_THE_MACHINE, END_TO_END].some((it) => it.test(pair.join('='))),
  );
  // Most others steer CI's own tools, and would steer the user's.
  const read = usual.length ? await namesInTests(folder) : new Set();
  return Object.fromEntries(
    usual.filter(([name]) => OF_THE_RUNTIME.test(name) || ADDS_WARNINGS.test(name) || read.has(name)),
  );
}

/** The script that starts the tests may fix the time zone, and then start them in a way that cannot be read. */
function zoneOf(wanted: readonly CiCheck[]): Record<string, string> {
  const zones = wanted.flatMap(({ kind, calls }) => (kind === 'test' ? calls.flatMap(({ env }) => env.TZ ?? []) : []));
  return new Set(zones).size === 1 && isPlainValue(zones[0]!) ? { TZ: zones[0]! } : {};
}

/** Beside servers, a variable mostly leads to them. These ask for none, or are set for developers too. */
function besideServers(own: readonly Call[], wanted: readonly CiCheck[]): Record<string, string> {
  const each = wanted.flatMap(({ calls, step: { needs, line } }) => {
    const runs = needs === SERVICES ? calls.filter((call) => own.some((it) => isAlike(it, call))) : [];
    return runs.flatMap(({ env }) => {
      const pairs = Object.entries(env);
      // Without the database that is set beside it, a stage would lead to the user's own.
      const isAlone = pairs.filter((pair) => REACHES_DATA.test(pair.join('='))).length <= 1;
      const isOwnStage = (name: string, value: string): boolean =>
        isAlone && OWN_TEST_SCRIPT.test(line) && !line.includes(name) && STAGE.test(`${name}=${value}`);
      return pairs.filter(([name, value]) => isSqlite(value) || isOwnStage(name, value));
    });
  });
  return Object.fromEntries(each);
}

/** The words in capitals that the tests, or the files that start them, hold as a string or ask of `env`. */
async function namesInTests(folder: Folder): Promise<Set<string>> {
  const files = (await folder.list()).filter(
    (it) => /test|spec|unit/i.test(it) && CODE.has(posix.extname(it).slice(1)),
  );
  const nearest = files.toSorted((a, b) => a.split('/').length - b.split('/').length).slice(0, MOST_FILES);
  return new Set((await folder.text(...nearest)).match(/(?<=["']|\benv\.)[A-Z][A-Z\d_]+\b/g));
}
