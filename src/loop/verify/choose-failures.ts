import type { Failure } from '../../events/checks';
import { UserError } from '../../events/errors';
import { groupBy } from '../../events/group-by';
import type { Target } from '../../events/panel';
import type { Option } from '../../events/questions';
import { listOf } from '../../events/wording';
import { matcher } from '../../workspace/globs';
import type { Workspace } from '../../workspace/workspace';
import type { Choices } from '../choices';
import { RunEnded } from '../ending';
import type { Person } from '../person';
import { type CheckFailure, type Evidence, openFailures } from './evidence';
import { failuresAt } from './targets';

/** Below this many failures, or within one file, choosing among them would only be in the way. */
const WORTH_CHOOSING = 6;
/** Above this many, they are offered by rule or by file. */
const LONGEST_LIST = 30;

/** The first run's failures that the user does not want fixed. */
export async function unchosenFailures(
  evidence: Evidence,
  choices: Choices,
  person: Person,
  workspace: Workspace,
): Promise<CheckFailure[]> {
  const all = openFailures(evidence);
  const { checks = [], only = [], targets = [] } = choices;
  let chosen = all.filter(({ check }) => !checks.length || checks.includes(check));
  if (only.length) chosen = narrow(chosen, only, evidence);
  if (targets.length && chosen.length) chosen = await pointedAt(targets, evidence, person, workspace);

  const scattered = all.length >= WORTH_CHOOSING && new Set(all.map(({ failure }) => failure.file)).size > 1;
  // What does not compile or load hides the rest, so it cannot be left alone.
  const isOpen = scattered && all.every(({ failure }) => failure.kind !== 'load');
  const unprompted = isOpen && person.engaged && !checks.length && !only.length && !targets.length;
  if (chosen.length > 1 && (choices.pickFailures || unprompted)) {
    chosen = await ticked(chosen, 'Which failures should be fixed?', person);
  }
  const kept = new Set(chosen.map(({ failure }) => failure));
  return all.filter(({ failure }) => !kept.has(failure));
}

async function pointedAt(
  targets: Target[],
  evidence: Evidence,
  person: Person,
  workspace: Workspace,
): Promise<CheckFailure[]> {
  const found = await Promise.all(targets.map((target) => failuresAt(target, evidence, workspace)));
  if (found.some(Boolean)) return found.flatMap((some) => some ?? []);
  const all = openFailures(evidence);
  const blocking = inTheWay(all);
  if (blocking.length && targets.some(({ kind }) => kind === 'tests')) return blocking;
  return ticked(all, 'The checks report no failure there. Should any of these be fixed?', person);
}

async function ticked(failures: CheckFailure[], question: string, person: Person): Promise<CheckFailure[]> {
  const rows = failures.length > LONGEST_LIST ? [...groupBy(failures, kinOf).values()] : failures.map((one) => [one]);
  const options = rows.map((row, index) => ({ id: String(index), ...describeRow(row) }));
  const answer = await person.tick(question, options, 'The rest are left alone, and may not grow.');
  if (answer?.length === 0)
    throw new RunEnded('cancelled', 'No failure was chosen; start again and tick at least one.');
  return rows.filter((_, index) => answer?.includes(String(index)) ?? true).flat();
}

function kinOf({ check, failure: { rule, file } }: CheckFailure): string {
  return rule ?? file ?? check;
}

function describeRow(row: CheckFailure[]): Omit<Option, 'id'> {
  const first = row[0]!;
  const { kind, name, message, file, line, rule } = first.failure;
  const label = kind === 'diagnostic' || name === file || name === rule ? message.split('\n')[0]! : name;
  if (row.length > 1) return { label: `${row.length} × ${kinOf(first)}`, detail: `such as ${label}` };
  return { label, detail: [file ? `${file}${line ? `:${line}` : ''}` : first.check, rule].filter(Boolean).join(' · ') };
}

/** A failure that names no test, such as a compile error, may be what keeps the chosen ones from running. */
function inTheWay(failures: CheckFailure[]): CheckFailure[] {
  return failures.filter(({ failure }) => failure.kind === 'output' || failure.kind === 'load');
}

function narrow(failures: CheckFailure[], only: string[], evidence: Evidence): CheckFailure[] {
  const selectors = only.map(selectorFor);
  const isChosen = (subject: Subject): boolean => selectors.some((selects) => selects(subject));
  const chosen = failures.filter(({ failure }) => isChosen(failure));
  if (chosen.length || !failures.length) return chosen;

  // "Nothing to fix" exits 0, so it takes evidence: a typing mistake must not earn it.
  const cases = evidence.flatMap(({ result }) => result.cases);
  if (cases.some((test) => test.status === 'passed' && isChosen({ ...test, name: test.id }))) return [];
  if (inTheWay(failures).length) return inTheWay(failures);
  const names = listOf(failures.map(({ failure }) => failure.name));
  throw new UserError(`No failure matches ${listOf(only)}; name a file or a test among those failing: ${names}.`);
}

type Subject = Pick<Failure, 'id' | 'name' | 'file' | 'line' | 'frames'>;

function selectorFor(text: string): (subject: Subject) => boolean {
  const [, path = text, line] = /^(.+):(\d+)$/.exec(text) ?? [];
  const inPath = matcher([path]);
  return ({ id, name, file, line: at }) => {
    if (file !== undefined && inPath(file) && (line === undefined || Number(line) === at)) return true;
    return id === text || name.includes(text);
  };
}
