// How what CI does and we do not is put to the user: job by job, in the words of CI's own file.
import type { LeftOut } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { listOf, plural } from '../../events/wording';
import { splitCommands } from '../../shell/shell';
import { jobOf, type Step, textOf, UNREAD_CI, WHOLE_JOB, WHOLE_STEP, withGaps } from '../ci/step';
import { DIFFERS, NOT_PLAIN, PART, VARIANT } from './ci-judge';
import type { Detected } from './detected';

export interface Offered {
  check: Detected;
  step: Step;
  /** Follows "it". */
  why: string;
  /** The same for the forms of one check. */
  identity: string;
  /** Its command says little without the rest of its step or job. */
  isPart?: boolean;
  /** Run by itself, it would fail just when CI does, and change nothing. */
  isWhole?: boolean;
  /** Some other command of its step does run. */
  isRest?: boolean;
  /** What it has that the check which runs here lacks. */
  differences?: string[];
}

/** One thing that a job does. It has a text of its own, or else a command, or else only its job can be named. */
interface Item extends Pick<Offered, 'step' | 'why' | 'identity' | 'isWhole' | 'differences'> {
  text?: string;
  check?: Detected;
}

const UNREAD_WORKFLOW = 'is written in another repository, and may do more than the checks that run here';
const VARIABLE = /\$\{\w+\}|\$\w+/g;
const UNFILLED = /[$]|\{\w+\}/;
const MOST_PARTS = 3;
const MOST_ITEMS = 8;
const MOST_DIFFERENCES = 12;
const MOST_HOOKS = 30;
const LONGEST_COMMAND = 100;

/** The commands that are named, and can be added as they stand. A matrix gives only its first form of each. */
export function ciOffers(offered: readonly Offered[]): Detected[] {
  const whole = allItems(offered).filter(({ check, isWhole }) => check && isWhole && !UNFILLED.test(check.command));
  return [...groupBy(whole, ({ check, identity }) => `${check!.cwd}\0${identity}`).values()].map(([it]) => it!.check!);
}

export function ciLeftOut(offered: readonly Offered[], names: readonly Step[]): LeftOut[] {
  const all = [...allItems(offered), ...names.filter(isRead).map(itemOfName)];
  const inPart = new Set(all.flatMap(({ step }) => (step.line === WHOLE_JOB ? [] : jobOf(step))));
  const items = all.filter(({ step }) => step.line !== WHOLE_JOB || !inPart.has(jobOf(step)));
  const ofJobs = groupBy(items, ({ step, why, identity }) => `${jobOf(step)}\0${why}\0${!identity}`);
  // Jobs that leave the same out share a line.
  const lines = groupBy([...ofJobs.values()], (own) =>
    [own[0]!.step.origin, own[0]!.why, ...distinct(own.map(({ identity }) => identity))].join('\0'),
  );
  const unread = names.filter((step) => !isRead(step));
  return [
    ...[...lines.values()].map((jobs) => lineOf(jobs.flat())),
    ...unread.map(({ origin }) => ({ what: `any other checks in ${origin}`, reason: 'They are not read.' })),
  ];
}

const distinct = <T>(all: readonly T[]): T[] => [...new Set(all)];

const isRead = ({ line }: Step): boolean => line !== UNREAD_CI;

function allItems(offered: readonly Offered[]): Item[] {
  const steps = groupBy(offered, ({ step }) => `${jobOf(step)}\0${textOf(step)}`);
  return [...steps.values()].flatMap(itemsOf);
}

function itemOfName(step: Step): Item {
  if (step.line === WHOLE_JOB || step.line.startsWith('./'))
    return {
      step: { ...step, line: WHOLE_JOB },
      why: 'has steps or a set-up that are not repeated here',
      identity: '',
    };
  if (step.line === WHOLE_STEP) return step.title ? byTitle(step, NOT_PLAIN) : { step, why: NOT_PLAIN, identity: '' };
  // The actions of one repository are mostly stages of one check, of which the last gives the verdict.
  const identity = step.line.includes('/workflows/') ? step.line : step.line.split('/', 2).join('/');
  if (!step.line.includes('/')) return { step, identity, text: step.line, why: 'is a hook that is not started here' };
  return {
    step,
    identity,
    text: step.line,
    why: step.hasOptions
      ? 'has options that are not used here'
      : step.line.includes('/workflows/')
        ? UNREAD_WORKFLOW
        : 'runs only there',
  };
}

const byTitle = (step: Step, why: string, isRest = false): Item => ({
  step,
  why,
  identity: step.title!,
  text: `${isRest ? 'the rest of ' : ''}the step "${step.title}"`,
});

/** A step is named by its commands if they are few and plain, and otherwise by its title. */
function itemsOf(own: readonly Offered[]): Item[] {
  const isFew = (all: readonly Offered[]): boolean =>
    distinct(all.flatMap(({ identity, why }) => (why === PART ? [] : identity))).length <= MOST_PARTS;
  const { step, why } =
    own.find(({ why }) => why === NOT_PLAIN) ??
    own.find(({ why, check }) => why !== DIFFERS && check.kind === 'test') ??
    own.find(({ why }) => why !== DIFFERS) ??
    own[0]!;
  // A statement that fans out over a workspace is named as CI has it.
  const asWritten = ({ check, ...one }: Offered): Offered => ({
    ...one,
    why,
    check: { ...check, command: one.step.line, cwd: one.step.cwd },
    identity: one.step.line,
  });
  const chosen = isFew(own) ? own : own.map(asWritten);
  if (isFew(chosen) && chosen.every(isPlainCommand)) return [...chosen];
  const differences = own.every((one) => one.differences) ? own.flatMap((one) => one.differences!) : undefined;
  if (step.title) return [{ ...byTitle(step, why, own[0]!.isRest), differences }];
  return chosen.map((one) => (isPlainCommand(one) ? one : { step, why: one.why, identity: '' }));
}

function lineOf(items: readonly Item[]): LeftOut {
  const [{ step, why, identity }] = items as [Item];
  const forms = identity ? [...groupBy(items, (item) => item.identity).values()] : [];
  const texts = forms.map((own) => own.at(-1)!.text ?? commandOf(own.flatMap(({ check }) => check ?? [])));
  const names = distinct(items.flatMap(({ step: { job } }) => (job ? `"${job}"` : [])));
  const jobs = names.length
    ? `the ${step.jobWord ?? 'job'}${names.length > 1 ? 's' : ''} ${listOf(names, MOST_ITEMS)}`
    : '';
  const whole = step.line === WHOLE_JOB || step.jobWord ? jobs : `some commands of ${jobs || step.origin}`;
  const [they, each] = (texts.length || names.length) > 1 ? ['They are', 'each'] : ['It is', 'it'];
  const where = `${they} in ${texts.length && jobs ? `${jobs} of ` : ''}${step.origin}`;
  const differences = why === DIFFERS && listOfDifferences(items);
  return {
    what: texts.length ? listOf(texts, jobs ? MOST_ITEMS : MOST_HOOKS) : whole,
    reason: differences
      ? `${where}, and ${they === 'It is' ? 'adds' : 'add'} to what runs here: ${differences}.`
      : `${where}, but ${each} ${why === DIFFERS ? VARIANT : why}.`,
  };
}

/** The values that a matrix gives to one variable or option are named together. */
function listOfDifferences(items: readonly Item[]): string {
  const all = distinct(items.flatMap(({ differences = [] }) => differences).map(withGaps));
  const texts = [...groupBy(all, (text) => /^-[^= ]* (?=.*=)[^=]*|^-[^= ]*|^\w+=|.*/s.exec(text)![0]).values()].map(
    (own) => `\`${own[0]}\`${own.length > 1 ? ` (and ${plural(own.length - 1, 'other value')})` : ''}`,
  );
  return listOf(texts, MOST_DIFFERENCES);
}

function isPlainCommand({ check: { command }, isPart }: Offered): boolean {
  const [words, ...more] = splitCommands(command.replace(VARIABLE, '…')) ?? [];
  const program = words?.find((word) => !/^\w+=/.test(word));
  return !!program && !program.includes('…') && !more.length && !/[\n`]/.test(command) && !isPart;
}

/** A goal may come after many options, and says more than they do. */
function shortened(command: string): string {
  const start = command.slice(0, LONGEST_COMMAND).replace(/ \S*$/, '');
  const words = command
    .slice(start.length)
    .replace(/'[^']*'|"[^"]*"/g, '')
    .split(' ');
  const goals = words.filter((word, index) => /^[a-z][a-z:]*$/.test(word) && !/^-[^=]*$/.test(words[index - 1] ?? ''));
  return [start, '…', ...goals.slice(0, MOST_PARTS)].join(' ');
}

function commandOf(forms: readonly Detected[]): string {
  const whole = withGaps(forms[0]!.command.replace(/ +/g, ' ')).replace(/…(?: …)+/g, '…');
  const command = whole.length > LONGEST_COMMAND ? shortened(whole) : whole;
  const folders = distinct(forms.map(({ cwd }) => cwd));
  const places = folders.map((it) => (it === '.' ? 'the top folder' : it));
  const others = distinct(forms.map(({ command }) => command)).length - 1;
  // A large matrix seldom has every pairing of its values.
  const more = others > MOST_ITEMS ? 'other forms' : plural(others, 'more form');
  const notes = [folders.join() !== '.' && `in ${listOf(places)}`, others > 0 && `and ${more}`];
  const note = notes.filter(Boolean).join(', ');
  return `\`${command}\`${note && ` (${note})`}`;
}
