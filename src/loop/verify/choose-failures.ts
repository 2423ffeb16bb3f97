import type { Failure } from '../../events/checks';
import { UserError } from '../../events/errors';
import { listOf } from '../../events/wording';
import { matcher } from '../../workspace/globs';
import type { Choices } from '../choices';
import { RunEnded } from '../ending';
import type { Person } from '../person';
import { type CheckFailure, type Evidence, openFailures } from './evidence';

/** Below this many failures, or within one file, choosing among them would only be in the way. */
const WORTH_CHOOSING = 6;

/** The first run's failures that the user does not want fixed. */
export async function unchosenFailures(evidence: Evidence, choices: Choices, person: Person): Promise<CheckFailure[]> {
  const all = openFailures(evidence);
  const { checks = [], only = [] } = choices;
  let chosen = all.filter(({ check }) => !checks.length || checks.includes(check));
  if (only.length) chosen = narrow(chosen, only, evidence);

  const scattered = all.length >= WORTH_CHOOSING && new Set(all.map(({ failure }) => failure.file)).size > 1;
  const unprompted = scattered && person.engaged && !checks.length && !only.length;
  if (chosen.length > 1 && (choices.pickFailures || unprompted)) {
    const options = chosen.map(({ check, failure }, index) => ({
      id: String(index),
      label: failure.kind === 'diagnostic' ? failure.message : failure.name,
      detail: failure.file ? `${failure.file}${failure.line ? `:${failure.line}` : ''}` : check,
    }));
    const ticked = await person.tick(
      'Which failures should be fixed?',
      options,
      'The rest are left alone, and may not grow.',
    );
    if (ticked?.length === 0)
      throw new RunEnded('cancelled', 'No failure was chosen; start again and tick at least one.');
    if (ticked) chosen = chosen.filter((_, index) => ticked.includes(String(index)));
  }
  const kept = new Set(chosen);
  return all.filter((entry) => !kept.has(entry));
}

function narrow(failures: CheckFailure[], only: string[], evidence: Evidence): CheckFailure[] {
  const selectors = only.map(selectorFor);
  const isChosen = (subject: Subject): boolean => selectors.some((selects) => selects(subject));
  const chosen = failures.filter(({ failure }) => isChosen(failure));
  if (chosen.length || !failures.length) return chosen;

  // "Nothing to fix" exits 0, so it takes evidence: a typing mistake must not earn it.
  const cases = evidence.flatMap(({ result }) => result.cases);
  if (cases.some((test) => test.status === 'passed' && isChosen({ ...test, name: test.id }))) return [];
  // A failure that names no test, such as a compile error, may be what keeps the chosen ones from running.
  const inTheWay = failures.filter(({ failure }) => failure.kind === 'output' || failure.kind === 'load');
  if (inTheWay.length) return inTheWay;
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
