// Sorts what CI does into pieces that could each be a check, and leaves out what plainly is none.
import type { Call } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { lineOf } from '../../ecosystems/shared/calls';
import { toolOf } from '../../ecosystems/tools';
import type { CheckKind } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { splitCommands } from '../../shell/shell';
import { simpleCommands } from '../../shell/words';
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
  /(?<![\w-])(?:install|uninstall|sync|restore|add|require|update|download|setup|publish|release|deploy|upload|report|combine|erase|clean|fix|pip|docker|git|gh|curl|wget|sudo|chmod|jq|cmp|diff|read|sed|awk|tar|touch|ln|find|which|for|case)(?![\w])/i;
const KINDS: [CheckKind, RegExp][] = [
  ['typecheck', /(?<![a-z])(?:types?|type-?check|typing)(?![a-z])/i],
  ['test', /tests?(?![a-z])|(?<![a-z])(?:spec|unit|e2e|smoke)(?![a-z])/i],
  ['lint', /lint|spell|check(?!sum|out)|(?<![a-z])(?:verify|validate|format|fmt|style|analy[sz]e)(?![a-z])/i],
  ['build', /(?<![a-z])(?:build|compile)(?![a-z])/i],
];

/** What a name or a command says that it is. That is no reason to run it. */
function kindByName(name: string): CheckKind | undefined {
  const [words = []] = simpleCommands(name);
  const head = words
    .filter((word) => /^[\w.][\w./:@-]*$/.test(word))
    .slice(0, 4)
    .join(' ');
  return NO_CHECK.test(head) ? undefined : KINDS.find(([, sign]) => sign.test(head))?.[0];
}

/** By its own words, by the tests that it starts, or by standing in a job that only lints. */
function kindOfLine(line: string, calls: readonly Call[], { job = '' }: Step): CheckKind | undefined {
  const inner = calls.map((call) => kindByName(lineOf(call))).find((kind) => kind === 'test');
  return kindByName(line) ?? inner ?? (/^lint\w*$/.test(job) && !NO_CHECK.test(line) ? 'lint' : undefined);
}

/** The innermost script, unless the call is only a part of a build. Null if it is a part of a release or the like. */
function scriptOf({ via }: Call): string | undefined | null {
  const names = via.filter(Boolean);
  const main = (name: string): string => name.replace(/^(?:pre|post)(?=build|compile|publish|install)/, '');
  if (names.some((name) => NO_CHECK.test(main(name)))) return null;
  return names.map(main).find((name) => kindByName(name) === 'build') ?? names.at(-1);
}

export async function checksIn(step: Step, root: Folder): Promise<CiCheck[]> {
  const isElsewhere = !(await root.find(step.cwd));
  const line = step.line.replace(/\$\{\{.*?\}\}/g, '$$_');
  const calls = leavesOf(await callsOf(line, isElsewhere ? root : root.at(step.cwd))).filter(
    (call) => scriptOf(call) !== null && !call.args.some((word) => /^--(?:version|help)$/.test(word)),
  );
  const isWholeStep = splitCommands(step.line)?.length === 1 && calls.length === 1;
  const pieces = groupBy(calls, (call) => {
    const script = scriptOf(call);
    return script ? `${call.folder.path}\0${script}` : toolOf(call) ? String(calls.indexOf(call)) : '';
  });
  return [...pieces.values()].flatMap((own): CiCheck[] => {
    const script = scriptOf(own[0]!) ?? undefined;
    const known = own.flatMap((call) => toolOf(call)?.kind ?? []);
    const named = script ? kindByName(script) : kindOfLine(line, own, step);
    const kind = script && named === 'build' ? named : (known.find((one) => one === 'test') ?? known[0] ?? named);
    // What stands around a runner in a recipe only serves it, and a build by an unknown program is mostly packaging.
    const isPackaging = kind === 'build' && !own.some((call) => call.script);
    const isAside = isPackaging || (kind === 'test' && calls.some((call) => toolOf(call)?.kind === 'test'));
    if (!kind || (!script && !known.length && isAside)) return [];
    return [{ step, kind, calls: own, script, isElsewhere, isWholeStep }];
  });
}
