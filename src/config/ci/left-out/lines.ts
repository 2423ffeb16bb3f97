// Puts what CI does and we do not to the user: a line for each job, which says only what its file says.
import type { LeftOut } from '../../../events/checks';
import { groupBy } from '../../../events/group-by';
import { listOf, plural } from '../../../events/wording';
import type { Detected } from '../../detect/detected';
import { jobOf, NIGHTLY, OTHER_SYSTEM, type Step, withGaps } from '../read/step';
import type { Item } from './items';

/** A folder that CI works out, or makes for its build. */
const SAYS_NOTHING = /\$|^(?:tmp|var)\/|^\.\.|^_?build[^/]*$/;
const ON_OTHER_SYSTEM = 'is run on Windows or macOS';
const NOT_REPEATED = 'may have steps or a set-up that are not repeated here';
const MOST_ITEMS = 12;
const MOST_HOOKS = 30;
const MOST_FORMS = 8;
const MOST_VALUES = 3;
const MOST_GOALS = 3;
const LONGEST_COMMAND = 100;

const distinct = <T>(all: readonly T[]): T[] => [...new Set(all)];

/** `begun` are the jobs of which some step runs here. */
export function ciLeftOut(items: readonly Item[], begun: ReadonlySet<string>, hasOurSystem: boolean): LeftOut[] {
  // Next to the jobs that could run here, those of another system are only worth their names.
  const isApart = ({ step, check }: Item): boolean =>
    step.needs === OTHER_SYSTEM && hasOurSystem && check?.kind !== 'lint';
  const parts = items.filter((item) => item.identity && !isApart(item));
  const ofJobs = groupBy(parts, (item) => `${jobOf(item.step)}\0${noteOf(item)}`);
  // Jobs that leave the same out share a line. In another file, a command is seldom only a form of the same.
  const lines = groupBy([...ofJobs.values()], (own) =>
    [
      own.some(({ check }) => check) && own[0]!.step.origin,
      noteOf(own[0]!),
      ...distinct(own.map(({ identity }) => identity)),
    ].join('\0'),
  );
  const told = new Set(parts.map(({ step }) => jobOf(step)));
  const jobs = groupBy(
    items.filter(({ step }) => !told.has(jobOf(step))),
    ({ step, identity, note }) => (step.needs === OTHER_SYSTEM ? ON_OTHER_SYSTEM : (!identity && note) || NOT_REPEATED),
  );
  return [
    ...[...lines.values()].map((own) => lineOf(own.flat(), begun)),
    ...[...jobs].map(([why, own]) =>
      lineOfJobs(
        own.map(({ step }) => step),
        why,
      ),
    ),
  ];
}

const noteOf = ({ note, step: { needs } }: Item): string | undefined =>
  note ?? (needs === NIGHTLY ? NIGHTLY : needs === OTHER_SYSTEM ? ON_OTHER_SYSTEM : undefined);

/** Where the steps are, file by file. */
function placeOf(steps: readonly Step[]): string {
  const places = [...groupBy(steps, ({ origin }) => origin)].map(([origin, own]) => {
    const names = distinct(own.flatMap(({ job }) => (job ? `"${job}"` : [])));
    const jobs = `the ${own[0]!.jobWord ?? 'job'}${names.length > 1 ? 's' : ''} ${listOf(names, MOST_ITEMS)}`;
    return names.length ? `${jobs} of ${origin}` : origin;
  });
  return places.join('; ');
}

function lineOfJobs(steps: readonly Step[], why: string): LeftOut {
  return {
    what: placeOf(steps),
    reason: `${distinct(steps.map(jobOf)).length > 1 ? 'Each' : 'It'} ${why}.`,
  };
}

/** The items are only what was understood of a job, so the line speaks for all of it. */
function lineOf(items: readonly Item[], begun: ReadonlySet<string>): LeftOut {
  const [first] = items as [Item];
  const steps = items.map(({ step }) => step);
  const forms = [...groupBy(items, ({ identity }) => identity).values()];
  const texts = distinct(forms.map((own) => own.at(-1)!.text ?? commandOf(own.flatMap(({ check }) => check ?? []))));
  const [they, each] = texts.length > 1 ? ['They are', 'Each'] : ['It is', 'It'];
  const isInPart = items.some(({ step, overlaps }) => overlaps === true || begun.has(jobOf(step)));
  const verb = distinct(steps.map(jobOf)).length > 1 ? 'are' : 'is';
  const standing = items.every(({ mayBeSame }) => mayBeSame)
    ? 'may only start the tests that run here, or do more'
    : isInPart
      ? 'may do more than is done here'
      : `${verb} not repeated here`;
  const [note, differences] = [noteOf(first), listOfDifferences(items)];
  const sentences = [
    `${they} in ${placeOf(steps)}${first.step.job ? `, which ${standing}` : ''}.`,
    note === NIGHTLY ? `CI sets up ${NIGHTLY} there.` : note && `${each} ${note}.`,
    differences && `CI adds ${differences}.`,
  ];
  return { what: listOf(texts, first.step.job ? MOST_ITEMS : MOST_HOOKS), reason: sentences.filter(Boolean).join(' ') };
}

/** The many values that a matrix gives to one variable or option are named together. */
function listOfDifferences(items: readonly Item[]): string {
  const all = distinct(items.flatMap(({ differences = [] }) => differences));
  const texts = [...groupBy(all, (text) => /^-[^= ]* (?=.*=)[^=]*|^-[^= ]*|^\w+=|.*/s.exec(text)![0]).values()].flatMap(
    (own) =>
      own.length > MOST_VALUES
        ? `\`${own[0]}\` (and ${plural(own.length - 1, 'other value')})`
        : own.map((text) => `\`${text}\``),
  );
  return listOf(texts, MOST_ITEMS);
}

/** A goal may come after many options, and says more than they do. */
function shortened(command: string): string {
  const start = command.slice(0, LONGEST_COMMAND).replace(/ \S*$/, '');
  const words = command
    .slice(start.length)
    .replace(/'[^']*'|"[^"]*"/g, '')
    .split(' ');
  const goals = words.filter((word, index) => /^[a-z][a-z:]*$/.test(word) && !/^-[^=]*$/.test(words[index - 1] ?? ''));
  return [start, '…', ...goals.slice(0, MOST_GOALS)].join(' ');
}

function commandOf(forms: readonly Detected[]): string {
  const whole = withGaps(forms[0]!.command.replace(/ +/g, ' ')).replace(/…(?: …)+/g, '…');
  const command = whole.length > LONGEST_COMMAND ? shortened(whole) : whole;
  const folders = distinct(forms.map(({ cwd }) => (SAYS_NOTHING.test(cwd) ? '.' : cwd)));
  const places = folders.map((it) => (it === '.' ? 'the top folder' : it));
  const others = distinct(forms.map(({ command }) => command)).length - 1;
  // A large matrix seldom has every pairing of its values.
  const more = others > MOST_FORMS ? 'other forms' : plural(others, 'more form');
  const notes = [folders.join() !== '.' && `in ${listOf(places)}`, others > 0 && `and ${more}`];
  const note = notes.filter(Boolean).join(', ');
  return `\`${command}\`${note && ` (${note})`}`;
}
