// The options with which CI calls a test runner: those that our own call takes over, and those that it may be worse without.
import type { Call } from '../../ecosystems/call';
import { options } from '../../shell/words';
import { IS_STRICT } from '../ci/read/step';

/** Each pattern is of an option with its value. They need no plug-in, and decide whether the same code passes. */
const LEAVES_OUT = /^(?:-[mk] not |--(?:ignore|deselect|exclude-(?:group|testsuite|regex))[ =]|--tag[ =]~|-E |-short$)/;
const TIGHTENS = /^(?:-W ?error|--(?:strict-(?:markers|config)|fail-on-[\w-]+)$)/;
const SETS_UP =
  /^(?:(?:-p|--?parallel|--test-threads)[ =]1|--(?:asyncio|import)-mode[ =]\w+|-D(?:license|format\w*|spotless[\w.]*)\.skip(?:=true)?)$/;
const TAKES_VALUE =
  options(`-[mkpDEW] --?parallel --test-threads --(asyncio|import)-mode --ignore --deselect --exclude-*
  --tag --warning-mode --platform --python-version --select --extend-select --max-* --level --standard`);

/** Parts of the names of options that change what is printed, measured or fetched, or how fast. */
const ROUTINE_PARTS = `verbos quiet silent colou?r ansi progress cov report log junit xml output result format console trace
  debug info errors durations capture summary show stat batch interact parallel jobs threads workers timeout memory retr
  fail bail continue cache temp daemon install-types shepherd diff dry-run locked frozen offline skip exclude
  testdox warning-mode compile_commands dbuild_testing display wagon http ignore count scan blame collect no-(?:build|restore|tests)`;
/** Whole names, of more such options and of those whose values are compared elsewhere. */
const ROUTINE_NAMES = `[a-z]?\\d* [vsxq]+ (?<!--)(?:r[a-z]+|b_?build\\S*|bout|[hs]\\.|gninja|gunix.*) n?auto tb ci run ntp ff file all
  workspace lib bins? tests? doc package project solution framework config\\w* build-config test-dir manifest-path
  bench\\w* target features tags runInBand passWithNoTests grep invert filter testsuite (?:no-)?(?:check|fix)(?:-only)?`;
const ROUTINE = new RegExp(`${ROUTINE_PARTS} ^--?(?:${ROUTINE_NAMES})$`.replace(/\s+/g, '|'), 'i');

/** Its options, each with its value. */
function optionsOf({ args }: Pick<Call, 'args'>): string[][] {
  return args.flatMap((word, index) => {
    const next = args[index + 1] ?? '-';
    const hasValue = TAKES_VALUE.test(word) && !word.includes('=') && !next.startsWith('-');
    return /^-|^\/p:/.test(word) ? [hasValue ? [word, next] : [word]] : [];
  });
}

const keyOf = (option: string[]): string => option.join().replace(/=on$/i, '=ON');

const has = (call: Call, option: string[]): boolean => optionsOf(call).some((own) => keyOf(own) === keyOf(option));

export const leavesOut = (option: string[]): boolean => LEAVES_OUT.test(option.join(' '));

/** Those that `own` lacks, and that each of CI's calls has. */
export function optionsToTakeOver(own: Call, calls: readonly Call[]): string[][] {
  const taken = (calls[0] ? optionsOf(calls[0]) : []).filter(
    (option) =>
      [LEAVES_OUT, TIGHTENS, SETS_UP].some((kind) => kind.test(option.join(' '))) &&
      !/[$`{]/.test(option.join()) &&
      !has(own, option) &&
      calls.every((call) => has(call, option)),
  );
  // What stands after `--` is for the program that the runner starts.
  const { args = [] } = calls[0] ?? {};
  const inner = taken.filter(([name]) => args.slice(0, args.indexOf(name!)).includes('--'));
  return [...taken.filter((option) => !inner.includes(option)), ...(inner.length ? [['--'], ...inner] : [])];
}

/** Its options that are not known to be routine, and that none of `made` has. */
export function otherOptions(call: Pick<Call, 'args'>, made: readonly Call[]): string[][] {
  const matters = (option: string[]): boolean =>
    [TIGHTENS, IS_STRICT].some((it) => it.test(option.join(' '))) ||
    (!leavesOut(option) && !ROUTINE.test(option[0]!.replace(/=.*/s, '')));
  return optionsOf(call).filter((option) => matters(option) && !made.some((own) => has(own, option)));
}
