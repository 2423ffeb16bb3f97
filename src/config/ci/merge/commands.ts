// The command that does here what a check of CI's does there, to be run or offered.
import type { Call } from '../../../ecosystems/call';
import { isInstalledDependency } from '../../../ecosystems/dependencies';
import type { Hints } from '../../../ecosystems/detection';
import type { Folder } from '../../../ecosystems/folder';
import { ECOSYSTEMS, firstAnswer } from '../../../ecosystems/index';
import { lineOf } from '../../../ecosystems/shared/calls';
import { ownerOf, toolOf } from '../../../ecosystems/tools';
import { LOCAL_SHELL, quote } from '../../../shell/shell';
import { callsOf } from '../../commands/calls';
import { identityOf } from '../../commands/same-calls';
import type { Detected } from '../../detect/detected';
import { rewriterIn, surveyWith } from '../../detect/read-only';
import { harmOf, isInstall } from '../../detect/rewriters';
import type { Offered } from '../left-out/items';
import { IS_STRICT, type Step } from '../read/step';
import type { CiCheck } from '../work/checks';

/** CI asks for output that its own pages can show, and that we may not read. */
const OUTPUT_OPTION = /^(?:-f|--(?:output-|error-|message-|out-)?format|--reporter|--output(?:-file)?)(=|$)/;
const NAMES_FILE = /^-f \S*[./]/;
/** These send the results to a service. */
const SENDS = /^--(?:scan|shepherd|record)(?:=|$)/;
/** Calls that differ only in variables, or in the options of a file, are forms of one check. */
const FORM = /^(?:\w+=(?:'[^']*'|"[^"]*"|\S*) )+| \w+=\S*|(?<=\S\.(?:py|sh|ps1|rb|[cm]?[jt]s)) +-.*/gs;
const GOAL = /^[a-z][\w-]*:[a-z-]+$|^tests?$|^-P[\w,-]+$/;
const VERSION = /\d+(?:\.\d+)+/g;
const GLOB = /^[\w./-]*\*[\w./*-]*$/;

export async function checkFor({ step, kind, calls, script, isElsewhere }: CiCheck, hints: Hints): Promise<Detected> {
  const [call] = calls as [Call];
  const survey = surveyWith(hints);
  const bare =
    script && !isElsewhere && (await firstAnswer(ECOSYSTEMS, (it) => it.scriptCheck?.(script, call.folder, survey)));
  // An unknown script may do something else without the words that CI gives it.
  const lines = bare && !calls.some(toolOf) ? (await callsOf(bare, call.folder)).map(lineOf) : undefined;
  const own = (!lines || calls.every((one) => lines.includes(lineOf(one)))) && bare;
  const isDirect = !script && toolOf(call) && !isElsewhere && !/[${]/.test(call.args.join());
  const command = own || (isDirect && (await commandFor(call, step, hints)));
  const name = script ?? (toolOf(call) && (command || step.line).includes(call.program) ? call.program : kind);
  const cwd = command ? call.folder.path : step.cwd;
  return { name, kind, command: command || step.line, cwd, origin: step.origin };
}

/** CI's own launcher may install or download, so the tool is started as its ecosystem does it here. */
export async function commandFor(call: Call, { line, variables = [] }: Step, hints: Hints): Promise<string> {
  const isOurs = isInstalledDependency(call.word) || (!/^[/~]/.test(call.word) && (await call.folder.find(call.word)));
  const program =
    (await ownerOf(call)?.launch?.(call.program, call.folder, hints)) ??
    quote(isOurs ? call.word : call.program, LOCAL_SHELL);
  const isOutput = (index: number): boolean =>
    OUTPUT_OPTION.test(call.args[index] ?? '') && !NAMES_FILE.test(call.args.slice(index, index + 2).join(' '));
  const args = call.args.filter(
    (word, index) =>
      !SENDS.test(word) && !isOutput(index) && !(isOutput(index - 1) && !call.args[index - 1]!.includes('=')),
  );
  if (IS_STRICT.test(variables.flat(2).join())) args.push(...(toolOf(call)?.tool.denyWarnings?.(call) ?? []));
  // Not every tool expands a pattern that CI leaves to the shell.
  const isGlob = (word: string): boolean => GLOB.test(word) && line.split(/\s+/).includes(word);
  return [program, ...args.map((word) => (isGlob(word) ? word : quote(word, LOCAL_SHELL)))].join(' ');
}

/** Why a check of CI's is not run, where that is more than a doubt. */
export interface Obstacles {
  /** It is another form of a check that runs. */
  isVariant: boolean;
  isMissing: boolean;
  /** It is not a part of a longer command. */
  isWhole: boolean;
}

export async function offerOf(
  check: Detected,
  { step, calls, script, isUnsure, isOwn, isElsewhere }: CiCheck,
  { isVariant, isMissing, isWhole }: Obstacles,
): Promise<Offered> {
  const [call] = calls as [Call];
  const whole = step.script?.trim() ?? '';
  const saysLittle = /^(?:git|diff|cmp)$/.test(call.program)
    ? whole !== step.line
    : isUnsure && !isOwn && !whole.endsWith(step.line);
  const isPart = saysLittle || step.line.includes('<(') || (await startsWhatCiMade(check, call.folder.root));
  const isDirect = !call.script && check.command.includes(`${call.program} `);
  const words = call.args.filter((word) => !/^-|^(?:run|exec)$/.test(word));
  // Goals, or what is run in a container, make another check of the same program.
  const goals =
    check.kind === 'build' || call.program.startsWith('docker')
      ? call.args.filter((it) => GOAL.test(it) || (it === words[0] && /^[a-z]+$/.test(it)))
      : [];
  // A plain word that is no option's value is a subcommand or a task, and so makes another check.
  const isTask = (word: string): boolean =>
    /^[a-z][a-z:_-]*$/.test(word) && !/^--[^=]*$/.test(call.args[call.args.indexOf(word) - 1] ?? '');
  const named = identityOf(call) ?? [call.program, words[0], ...words.slice(1).filter(isTask)].join(' ');
  const identity = isDirect && !script ? `${check.cwd} ${named} ${goals.join()}` : check.command.replace(FORM, '');
  const rewriter = await rewriterIn(check.command, call.folder.root.at(check.cwd));
  const harm = rewriter && !isInstall(rewriter) && harmOf(rewriter) !== 'installs' && harmOf(rewriter);
  // A script may do so only in a branch that CI does not take, and an install writes outside the project.
  const surelyRewrites = harm === 'rewrites files' && !isVariant && !/\.(?:ps1|sh)\b| install\b/.test(check.command);
  return {
    check: { ...check, optional: true },
    step,
    note: isMissing ? 'is not installed' : surelyRewrites ? harm : undefined,
    isPart,
    // Alone, a stage of a build would litter the user's folder, or check old code.
    isWhole:
      isWhole &&
      !harm &&
      !isElsewhere &&
      !(LOCAL_SHELL === 'sh' && /\.(?:bat|cmd)\b/.test(check.command)) &&
      !(isDirect && toolOf(call)?.tool.needsBuild?.(call)),
    identity: identity.replace(VERSION, ''),
  };
}

async function startsWhatCiMade({ command, cwd }: Detected, root: Folder): Promise<boolean> {
  const path = /^(?:\w+=\S* )*([\w.-]*[/\\]\S+)/.exec(command)?.[1]?.replaceAll('\\', '/');
  return !!path && !isInstalledDependency(path) && !(await root.at(cwd).find(path));
}
