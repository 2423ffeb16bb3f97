// What CI does and we do not, cut into the pieces that the user is told of, in the words of CI's own file.
import { groupBy } from '../../../events/group-by';
import { splitCommands } from '../../../shell/shell';
import type { Detected } from '../../detect/detected';
import { jobOf, type Step, textOf, WHOLE_JOB, WHOLE_STEP, withGaps } from '../read/step';

/** One thing that a job does. It has a command, or else a text, or else only its job can be named. */
export interface Item {
  step: Step;
  check?: Detected;
  text?: string;
  /** The same for the forms of one check. */
  identity: string;
  /** A fact that the user can act on. It follows "it". */
  note?: string;
  /** What it has that the checks which run here lack. */
  differences?: string[];
  /** Some or all of it may be done by the checks that run here. */
  overlaps?: boolean;
  /** Nothing is known to set it apart from the tests that run here. */
  mayBeSame?: boolean;
  /** Run by itself, it would fail just when CI does, and change nothing. */
  isWhole?: boolean;
}

export interface Offered extends Item {
  check: Detected;
  /** Its command says little without the rest of its step or job. */
  isPart?: boolean;
  /** Some other command of its step does run. */
  isRest?: boolean;
}

const UNREAD_WORKFLOW = 'is a workflow that is not read';
const VARIABLE = /\$\{\w+\}|\$\w+/g;
const UNFILLED = /[$]|\{\w+\}/;
const MOST_PARTS = 3;

/** The commands that are named, and can be added as they stand. A matrix gives only its first form of each. */
export function ciOffers(offered: readonly Offered[]): Detected[] {
  const whole = itemsOf(offered).filter(({ check, isWhole }) => check && isWhole && !UNFILLED.test(check.command));
  return [...groupBy(whole, ({ check, identity }) => `${check!.cwd}\0${identity}`).values()].map(([it]) => it!.check!);
}

export function itemsOf(offered: readonly Offered[]): Item[] {
  const steps = groupBy(offered, ({ step }) => `${jobOf(step)}\0${textOf(step)}`);
  return [...steps.values()].flatMap(itemsOfStep);
}

export const wholeJob = (step: Step): Item => ({ step, identity: '' });

export const byTitle = (step: Step, isRest = false): Item => ({
  step,
  identity: step.title!,
  overlaps: true,
  text: `${isRest ? 'the rest of ' : ''}the step "${step.title}"`,
});

export const asTyped = (step: Step): Item => ({ step, identity: textOf(step), text: quoted(step), overlaps: true });

export function quoted({ line }: Step): string {
  const start = withGaps(line).replace(/(?<=^.{80})[^]+/s, ' …');
  return `\`${start.replaceAll('`', "'")}\``;
}

/** For an action, a hook or a step in which no command can be pointed to. */
export function itemOfName(step: Step, isToolRun: boolean): Item {
  const { line, title } = step;
  if (line === WHOLE_STEP && title) return byTitle(step);
  if (line === WHOLE_JOB || line === WHOLE_STEP || line.startsWith('./')) return wholeJob(step);
  if (line.includes('/workflows/')) return { step, identity: line, text: line, note: UNREAD_WORKFLOW, overlaps: true };
  const note = isToolRun ? 'has options that are not used here' : undefined;
  // The actions of one repository are mostly stages of one check, of which the last gives the verdict.
  return {
    step,
    identity: line.includes('/.github/') ? line : line.split('/', 2).join('/'),
    text: line,
    note,
    overlaps: isToolRun || /-(?:build|test)(?:-action)?$/.test(line),
  };
}

/** A step is named by its commands if they are few and plain, and otherwise by its title. */
function itemsOfStep(own: readonly Offered[]): Item[] {
  const isFew = (all: readonly Offered[]): boolean => new Set(all.map(({ identity }) => identity)).size <= MOST_PARTS;
  // A statement that fans out over a workspace is named as CI has it.
  const asWritten = ({ check, ...one }: Offered): Offered => ({
    ...one,
    check: { ...check, command: one.step.line, cwd: one.step.cwd },
    identity: one.step.line,
    note: undefined,
  });
  const chosen = isFew(own) ? own : own.map(asWritten);
  if (isFew(chosen) && chosen.every(isPlainCommand)) return [...chosen];
  const [{ step, isRest }] = own as [Offered];
  const differences = own.flatMap((one) => one.differences ?? []);
  if (step.title) return [{ ...byTitle(step, isRest), differences, mayBeSame: own.every((one) => one.mayBeSame) }];
  return chosen.map((one) => (isPlainCommand(one) ? one : asTyped(one.step)));
}

function isPlainCommand({ check: { command }, isPart }: Offered): boolean {
  const [words, ...more] = splitCommands(command.replace(VARIABLE, '…')) ?? [];
  const program = words?.find((word) => !/^\w+=/.test(word));
  return !!program && !program.includes('…') && !more.length && !/[\n`]/.test(command) && !isPart;
}
