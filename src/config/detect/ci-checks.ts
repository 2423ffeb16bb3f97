// Sorts what CI does into pieces that could each be a check, and leaves out what plainly is none.
import type { Call } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { toolOf } from '../../ecosystems/tools';
import type { CheckKind } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { splitCommands } from '../../shell/shell';
import type { Step } from '../ci/step';
import { callsOf } from '../commands/calls';
import { leavesOf } from './coverage';

/** A named script, one call of a known tool, or the rest of a step. */
export interface CiCheck {
  step: Step;
  kind: CheckKind;
  calls: Call[];
  script?: string;
  /** The step is this one call and nothing else, so its exit code is the call's. */
  isWholeStep: boolean;
  /** Its folder is made by CI, and the project's root stands in. */
  isElsewhere: boolean;
}

const NO_CHECK =
  /(?<![\w-])(?:install|uninstall|add|require|update|download|setup|publish|release|deploy|upload|report|combine|erase|clean|docker|git|gh|curl|wget|sudo|chmod|find|which|for|case|--?version|--help|--list)(?![\w])/i;
const KINDS: [CheckKind, RegExp][] = [
  ['typecheck', /(?<![a-z])(?:types?|type-?check|typing)(?![a-z])/i],
  ['test', /tests?(?![a-z])|(?<![a-z])(?:spec|unit|e2e|smoke)(?![a-z])/i],
  ['lint', /lint|check|(?<![a-z])(?:verify|validate|format|fmt|style|analy[sz]e)(?![a-z])/i],
  ['build', /(?<![a-z])(?:build|compile)(?![a-z])/i],
];

/** What a name or a command says that it is. That is no reason to run it. */
export function kindByName(name: string): CheckKind | undefined {
  const words = name
    .replace(/\$\{\{.*?\}\}|^(?:\w+=\S* +)+/g, '')
    .trim()
    .split(/\s+/);
  const head = words.filter((word) => !word.startsWith('-')).slice(0, 4);
  if (/^(?:--version|--help)$/.test(words.at(-1) ?? '') || NO_CHECK.test(head.join(' '))) return undefined;
  return KINDS.find(([, sign]) => sign.test(head.join(' ')))?.[0];
}

export async function checksIn(step: Step, root: Folder): Promise<CiCheck[]> {
  const isElsewhere = !(await root.find(step.cwd));
  const line = step.line.replace(/\$\{\{.*?\}\}/g, '$$_');
  const calls = leavesOf(await callsOf(line, isElsewhere ? root : root.at(step.cwd)));
  const isSimple = splitCommands(step.line)?.length === 1;
  const pieces = groupBy(calls, (call) => {
    const script = call.via.at(-1);
    return script ? `${call.folder.path}\0${script}` : toolOf(call) ? String(calls.indexOf(call)) : '';
  });
  return [...pieces.values()].flatMap((own): CiCheck[] => {
    const script = own[0]!.via.at(-1) || undefined;
    const known = own.flatMap((call) => toolOf(call)?.kind ?? []);
    const kind = known.find((one) => one === 'test') ?? known[0] ?? kindByName(script ?? step.line);
    if (!kind || own.every(({ args }) => args.includes('--version'))) return [];
    return [{ step, kind, calls: own, script, isElsewhere, isWholeStep: isSimple && calls.length === 1 }];
  });
}
