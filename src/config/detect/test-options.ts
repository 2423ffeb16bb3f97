// The options with which CI calls a test runner: those that our own call takes over, and those that it may be worse without.
import type { Call } from '../../ecosystems/call';
import { toolOf } from '../../ecosystems/tools';
import { options } from '../../shell/words';

/** Each pattern is of an option with its value. They need no plug-in, and decide whether the same code passes. */
const LEAVES_OUT = /^(?:-[mk] not |--(?:ignore|deselect|exclude-(?:group|testsuite|regex))[ =]|--tag[ =]~|-E |-short$)/;
const TIGHTENS = /^(?:-W ?error|--(?:strict-(?:markers|config)|fail-on-[\w-]+)$)/;
const SETS_UP = /^(?:(?:-p|--?parallel|--test-threads)[ =]1|--(?:asyncio|import)-mode[ =]\w+)$/;
const TAKES_VALUE = options(
  '-[mkpEW] --?parallel --test-threads --(asyncio|import)-mode --ignore --deselect --exclude-* --tag --platform --python-version --select --extend-select --max-* --level --standard',
);
/** They change what is printed, measured, fetched or how fast. Any other may change the verdict. */
const ROUTINE = new RegExp(
  'verbos|quiet|silent|colou?r|progress|cov|report|log|junit|xml|output|result|format|console|trace|debug|info|errors|' +
    'durations|capture|summary|show|batch|parallel|jobs|threads|workers|timeout|retr|fail|bail|continue|cache|temp|daemon|' +
    'install-types|shepherd|check|diff|dry-run|fix|stat|interact|ansi|memory|locked|frozen|offline|skip|exclude|ignore|count|scan|blame|collect|no-(?:build|restore|tests)|^--?(?:[a-zA-Z]?\\d*|v+|(?<!--)r[a-zA-Z]+|' +
    'n?auto|tb|ci|run|ntp|ff|file|all|workspace|lib|bins?|tests?|doc|package|project|solution|framework|config\\w*|build-config|' +
    'test-dir|manifest-path|bench\\w*|target|features|tags|runInBand|passWithNoTests)$',
  'i',
);

/** Its options, each with its value. */
const optionsOf = ({ args }: Call): string[][] =>
  args.flatMap((word, index) =>
    /^-|^\/p:/.test(word)
      ? [
          args.slice(
            index,
            index + (TAKES_VALUE.test(word) && !/^-/.test(args[index + 1] ?? '-') && !word.includes('=') ? 2 : 1),
          ),
        ]
      : [],
  );

const has = (call: Call, option: string[]): boolean => optionsOf(call).some((own) => own.join() === option.join());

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

/** Whether it has an option that is not known to be routine, and that none of `made` has. */
export function hasOtherOptions(call: Call, made: readonly Call[]): boolean {
  const matters = (option: string[]): boolean =>
    TIGHTENS.test(option.join(' ')) || (!leavesOut(option) && !ROUTINE.test(option[0]!.replace(/=.*/s, '')));
  return (
    (toolOf(call)?.kind ?? 'build') !== 'build' &&
    optionsOf(call).some((option) => matters(option) && !made.some((own) => has(own, option)))
  );
}
