// Whether a check of CI's may run here unasked.
import type { Call } from '../../ecosystems/call';
import { ownerOf, toolOf, toolsNamed } from '../../ecosystems/tools';
import { SERVICES } from '../ci/step';
import type { CiCheck } from './ci-checks';
import { END_TO_END, GRANTS, choicesOf, targetsOf } from './coverage';
import { isAside } from './detect';

export const NOT_PLAIN = 'is not known to be a plain check';
export const VARIANT = 'does more than the check that runs here, or has other files or settings';
export const BUILD = 'is a build, which is not run unasked';
export const BUILD_SCRIPT = 'is a script that is not run unasked, and may test as well as build';
export const BEFORE_TESTS =
  'is a build, which is not run unasked. Tests follow it there, and any that use its output fail until you run it';
export const IN_MADE_FOLDER = 'runs in a folder that CI makes';
export const PART = 'is a part of a longer command';
export const DIFFERS = 'differs in ways that are named';
export const MAY_DO_MORE = 'is not read, and may do more than the tests that run here';

const TEST_GOAL = /^make (?:-C ?[\w/-]+ )?(?:tests?|check)$/;
const READS_BUILD = /(?<![a-z])(?:dist|buil[dt]|prod(?:uction)?|pack(?:age)?|bundle|exports|publint|attw)(?![a-z])/;

const wordsOf = ({ via, program, args }: Call): string => [via.at(-1), program, ...args].join(' ');

export function isEndToEnd(call: Call): boolean {
  // A script of the project's may only pass the command on.
  if (!toolOf(call)) return !!call.script && toolsNamed(call.args).some((tool) => tool.isEndToEnd);
  // A folder with such a name says nothing where it is run along with ordinary ones.
  const paths = targetsOf(call).every((path) => END_TO_END.test(path)) ? [] : targetsOf(call);
  const args = call.args.filter((word) => !paths.some((path) => word.includes(path)));
  return (
    toolOf(call)?.kind === 'test' && (END_TO_END.test(wordsOf({ ...call, args })) || !!toolOf(call)?.tool.isEndToEnd)
  );
}

/** Follows "it". Undefined if it may. */
export function whyNotRun(
  { step, kind, calls, script, isElsewhere, isBuilt, isOwn, mayPrepare }: CiCheck,
  hasTests: boolean,
): string | undefined {
  if (mayPrepare) return 'comes before the tests, and may be a check or something that they need';
  // Such a goal is run at the root without CI's word.
  if (isOwn && kind === 'test' && !hasTests && !step.needs && !isElsewhere && TEST_GOAL.test(step.line))
    return undefined;
  if (calls.some((call) => !toolOf(call)) && kind !== 'build') return NOT_PLAIN;
  if (kind === 'build') return isElsewhere && /generated|templ|sample|example/i.test(step.cwd) ? IN_MADE_FOLDER : BUILD;
  if (calls.some((call) => toolOf(call)?.kind === 'build')) return 'starts a compiler, which may write files';
  if (calls.some(({ folder }) => isAside(folder.path))) return 'is in a project apart from the product';
  const readsBuild =
    (kind === 'test' && hasTests) ||
    // A package's types mostly come from the build of another.
    (kind === 'typecheck' && calls.some(({ folder }) => folder.path !== '.')) ||
    ((kind !== 'test' || !!script) && calls.some((call) => READS_BUILD.test(wordsOf(call))));
  if (
    ((step.followsBuild || (isBuilt && kind !== 'test')) && readsBuild) ||
    calls.some((call) => toolOf(call)?.tool.needsBuild?.(call))
  )
    return 'needs the build that CI makes';
  // A project's only tests are worth a try, and the run tells if a server is missing.
  if (step.needs && (step.needs !== SERVICES || hasTests)) return `needs ${step.needs}`;
  const words = script ? [] : calls.flatMap((call) => [ownerOf(call)?.launch ? call.program : call.word, ...call.args]);
  if (words.some((word) => word.startsWith('+'))) return 'needs another toolchain';
  if (isElsewhere) return 'needs what only CI has';
  if (words.some((word) => /[${]/.test(word))) return 'has words that are only worked out as it runs';
  if (calls.some(isEndToEnd)) return 'may need servers or a browser';
  const isSetApart = (call: Call): boolean => choicesOf(call).some((word) => hasTests || !GRANTS.test(word));
  if (kind === 'test' && !script && calls.some(isSetApart)) return 'has a set-up of its own';
  return undefined;
}
