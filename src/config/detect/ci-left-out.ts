// How what CI does and we do not is put to the user.
import type { LeftOut } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { listOf, plural } from '../../events/wording';
import { splitCommands } from '../../shell/shell';
import { type Step, UNKNOWN, UNREAD_CI } from '../ci/step';
import type { Detected } from './detected';
import { isChore, isChoreTitle, kindByName } from './names';

export interface Offered {
  check: Detected;
  step: Step;
  why: string;
  /** The same for the forms of one check. */
  identity: string;
  /** Its command is only one line of what its step does. */
  isPart?: boolean;
}

const VARIABLE = /\$\{\w+\}|\$\w+/g;
const MOST_PARTS = 3;
const LONGEST_COMMAND = 160;
const CHECKING_ACTION =
  /zizmor|reuse|qodana|inspect|deny|normalize|run_fuzzers|quality|\/workflows\/(?:.*\W)?(?:ci|build|integration|standards?|doc\w*)\b/i;
const SERVING_ACTION =
  /matcher|cache|codeql|result|summary|coverage|comment|label|title|\b(?:pr|commit)\b|alls-green|wait|status|toolchain|changed|filter|harden|token/i;

export function offersLeftOut(all: readonly Offered[]): LeftOut[] {
  // A step that fans out over a workspace is named as CI has it.
  const offered = [...groupBy(withMatricesByStep(all), ({ step }) => `${step.cwd}\0${step.line}`).values()].flatMap(
    (own) => {
      const { check, step } = own[0]!;
      if (new Set(own.map(({ identity }) => identity)).size <= MOST_PARTS) return own;
      return { ...own[0]!, check: { ...check, command: step.line, cwd: step.cwd }, identity: step.line };
    },
  );
  const keyOf = (one: Offered): string => (commandOf(one) ? `${one.identity}\0${one.why}` : stepOf(one.step));
  return [...groupBy(offered, keyOf).values()].map((group) => {
    const { check, why, step } = group[0]!;
    const command = commandOf(group[0]!);
    const folders = [...new Set(group.map((one) => one.check.cwd))];
    const where =
      folders.join() === '.'
        ? ''
        : ` in ${listOf(
            folders.map((it) => (it === '.' ? 'the top folder' : it)),
            5,
          )}`;
    const others = new Set(group.map((one) => one.check.command)).size - 1;
    const forms = others ? `, and ${plural(others, 'more form')} of it` : '';
    return {
      what: command ? `\`${command}\`${where}${forms}` : stepOf(step),
      reason: `It is in ${check.origin}, but ${why}.`,
    };
  });
}

/** A matrix can make one step start many programs, and its name then says more than they do. */
function withMatricesByStep(all: readonly Offered[]): Offered[] {
  return all.map((one) => {
    const alike = all.filter(({ step }) => step.origin === one.step.origin && stepOf(step) === stepOf(one.step));
    const programs = new Set(alike.map(({ step }) => step.script?.replace(/^(?:\w+=\S* )*/, '').split(' ')[0]));
    return one.step.title && programs.size > MOST_PARTS ? { ...one, isPart: true } : one;
  });
}

/** Undefined where the step's name says more: for shell syntax, or a program that is worked out. */
function commandOf({ check, step, isPart }: Offered): string | undefined {
  const command = check.command
    .replace(/ +/g, ' ')
    .replaceAll(UNKNOWN, '…')
    .replace(/…(?: …)+/g, '…');
  const [words, ...more] = splitCommands(command.replace(VARIABLE, '…')) ?? [];
  const program = words?.find((word) => !/^\w+=/.test(word));
  const isPlain = program && !program.includes('…') && !more.length && !/\n/.test(command);
  if (!(isPlain && !isPart) && check.command === step.line && (step.title ?? step.job)) return undefined;
  return command.length > LONGEST_COMMAND ? `${command.slice(0, LONGEST_COMMAND).replace(/ \S*$/, '')} …` : command;
}

const stepOf = ({ title, job }: Step): string =>
  [title && `the step "${title}"`, job && `${title ? 'of ' : 'a step of '}the job "${job}"`].filter(Boolean).join(' ');

/** Most actions only prepare or report, while every hook can stop a commit. */
export function isCheckByName({ line, title, origin }: Step): boolean {
  if (!line.includes('/')) return true;
  const name = line.replace(/^[^/]*\//, '');
  if (isChore(name.replace(/[-_]/g, ' ')) || SERVING_ACTION.test(name) || isChoreTitle(title)) return false;
  return (
    CHECKING_ACTION.test(line) ||
    (/lint/i.test(`${title} ${origin}`) && !line.startsWith('actions/')) ||
    (kindByName(name) ?? 'build') !== 'build'
  );
}

export function namesLeftOut(steps: readonly Step[]): LeftOut[] {
  return [...groupBy(steps, ({ origin }) => origin)].map(([origin, own]) => {
    const names = [...new Set(own.map(({ line }) => line))];
    if (names[0] === UNREAD_CI)
      return { what: `any other checks in ${origin}`, reason: 'Files of that kind are not read.' };
    return { what: listOf(names, 30), reason: `Only ${origin} can run ${names.length === 1 ? 'it' : 'them'}.` };
  });
}
