// Whether a check of CI's may run here unasked.
import type { Call } from '../../ecosystems/call';
import { ownerOf, toolOf } from '../../ecosystems/tools';
import type { CiCheck } from './ci-checks';
import { END_TO_END, choicesOf } from './coverage';
import { isAside } from './detect';

const READS_BUILD = /(?<![a-z])(?:dist|build|prod(?:uction)?|pack(?:age)?|bundle|exports|publint|attw)(?![a-z])/;

const wordsOf = ({ via, program, args }: Call): string => [via.at(-1), program, ...args].join(' ');

export const isEndToEnd = (call: Call): boolean =>
  toolOf(call)?.kind === 'test' && (END_TO_END.test(wordsOf(call)) || !!toolOf(call)?.tool.isEndToEnd);

/** Undefined if it may. */
export function whyNotRun({ step, kind, calls, script, isElsewhere }: CiCheck): string | undefined {
  if (calls.some((call) => !toolOf(call)) && kind !== 'build') return 'it is not plainly a test, lint or type check';
  if (kind === 'build' || calls.some((call) => toolOf(call)?.kind === 'build'))
    return 'a build may write into the project';
  if (calls.some(({ folder }) => isAside(folder.path)))
    return kind === 'test' ? 'it is a project apart from the product' : 'it checks no part of the product';
  const readsBuild = kind === 'test' ? !!script : calls.some((call) => READS_BUILD.test(wordsOf(call)));
  if ((step.followsBuild && readsBuild) || calls.some((call) => toolOf(call)?.tool.needsBuild?.(call)))
    return 'it needs the build that CI makes';
  if (step.needs) return `it needs ${step.needs}`;
  const words = script ? [] : calls.flatMap((call) => [ownerOf(call)?.launch ? call.program : call.word, ...call.args]);
  if (isElsewhere || words.some((word) => /[${]|^\+/.test(word))) return 'it needs what only CI has';
  if (calls.some(isEndToEnd)) return 'it may need servers or a browser';
  if (kind === 'test' && !script && calls.some((call) => choicesOf(call).length)) return 'it has a set-up of its own';
  return undefined;
}
