// Whether a check of CI's may run here unasked.
import type { Call } from '../../../ecosystems/call';
import { ownerOf, toolOf, toolsNamed } from '../../../ecosystems/tools';
import { END_TO_END, GRANTS, choicesOf, targetsOf } from '../../commands/same-calls';
import { isAside } from '../../detect/detect';
import { SERVICES } from '../read/step';
import type { CiCheck } from '../work/checks';

const TEST_GOAL = /^make (?:-C ?[\w/-]+ )?(?:tests?|check)$/;
const READS_BUILD = /(?<![a-z])(?:dist|buil[dt]|prod(?:uction)?|pack(?:age)?|bundle|exports|publint|attw)(?![a-z])/;

const wordsOf = ({ via, program, args }: Call): string => [via.at(-1), program, ...args].join(' ');

export function isEndToEnd(call: Call): boolean {
  // A script of the project's may only pass the command on.
  if (!toolOf(call))
    return (
      !!call.script &&
      (/browser|e2e/.test(call.via.slice(1).join()) || toolsNamed(call.args).some((tool) => tool.isEndToEnd))
    );
  // A folder with such a name says nothing where it is run along with ordinary ones.
  const paths = targetsOf(call).every((path) => END_TO_END.test(path)) ? [] : targetsOf(call);
  const args = call.args.filter((word) => !paths.some((path) => word.includes(path)));
  return (
    toolOf(call)?.kind === 'test' && (END_TO_END.test(wordsOf({ ...call, args })) || !!toolOf(call)?.tool.isEndToEnd)
  );
}

export function mayRun(wanted: CiCheck, hasTests: boolean): boolean {
  const { step, kind, calls, script, isElsewhere, isOwn, mayPrepare } = wanted;
  if (mayPrepare || isElsewhere || kind === 'build') return false;
  // Such a goal is run at the root without CI's word.
  if (isOwn && kind === 'test' && !hasTests && !step.needs && TEST_GOAL.test(step.line)) return true;
  // A compiler may write files.
  if (calls.some((call) => (toolOf(call)?.kind ?? 'build') === 'build' || isAside(call.folder.path))) return false;
  // A project's only tests are worth a try, and the run tells if a server is missing.
  if (needsBuild(wanted, hasTests) || (step.needs && (step.needs !== SERVICES || hasTests))) return false;
  const words = script ? [] : calls.flatMap((call) => [ownerOf(call)?.launch ? call.program : call.word, ...call.args]);
  // Another toolchain, or a word that is only worked out as it runs.
  if (words.some((word) => /^\+|[${]/.test(word)) || calls.some(isEndToEnd)) return false;
  // A project's only tests may need a permission, or a pattern that finds their files.
  const isSetApart = (call: Call): boolean =>
    choicesOf(call).some((word) => hasTests || !(GRANTS.test(word) || /\*.*\.\w+$/.test(word)));
  return !(kind === 'test' && !script && calls.some(isSetApart));
}

function needsBuild({ step, kind, calls, script, isBuilt }: CiCheck, hasTests: boolean): boolean {
  const readsBuild =
    (kind === 'test' && hasTests) ||
    // A package's types mostly come from the build of another.
    (kind === 'typecheck' && calls.some(({ folder }) => folder.path !== '.')) ||
    ((kind !== 'test' || !!script) && calls.some((call) => READS_BUILD.test(wordsOf(call))));
  return (
    (readsBuild && (!!step.followsBuild || (!!isBuilt && kind !== 'test'))) ||
    calls.some((call) => toolOf(call)?.tool.needsBuild?.(call))
  );
}
