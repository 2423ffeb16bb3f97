// Where CI can be read, what it does without is not a part of green: nothing says that the project passes it.
import type { Call } from '../../ecosystems/call';
import { isUnder } from '../../ecosystems/shared/paths';
import { ownerOf, toolOf } from '../../ecosystems/tools';
import { type Step, UNREAD_CI } from '../ci/step';
import type { CiCheck } from './ci-checks';
import { identityOf, isMadeBy } from './coverage';
import { type Detected, describe } from './detected';
import { type Entry, runningOf } from './entry';

/** What these run is decided in another repository. */
const RUNS_UNSEEN = /\/workflows\/|(?:super|mega)-?linter/;

/** Most projects keep a type checker away from some of their files. */
export const checksWholeTree = ({ check, isSettled }: Entry): boolean =>
  !isSettled && check.kind === 'typecheck' && check.command.endsWith(' .');

/** The checks, without the linters that are only configured and the projects that CI never enters. */
export function withoutGuesses(
  entries: readonly Entry[],
  wanted: readonly CiCheck[],
  steps: readonly Step[],
): Detected[] {
  const made = runningOf(entries).flatMap(({ calls }) => calls);
  const calls = wanted.flatMap((one) => one.calls);
  const startsOthers = steps.some(({ isReplaced, jobWord }) => isReplaced && !jobWord);
  const isRead = wanted.some(({ kind, step }) => kind === 'test' && (step.jobWord ? startsOthers : step.job));
  // A file, a variable or a task runner that we do not know may start anything.
  const isUnread = (call: Call): boolean =>
    !toolOf(call) && (!!call.script || call.word.startsWith('$') || call.args[0] === 'run') && !isMadeBy(made, call);
  const seesAll =
    isRead &&
    !steps.some(({ line, isName }) => isName && (line === UNREAD_CI || RUNS_UNSEEN.test(line))) &&
    !calls.some(isUnread);
  const identities = new Set(calls.map(identityOf));
  const knowsFolders =
    seesAll &&
    wanted.some((one) => one.kind === 'test' && one.calls.every((call) => isMadeBy(made, call))) &&
    !steps.some(({ cwd, script = '' }) => cwd.includes('$') || /\bfor .* in\b[^]*\btest/.test(script)) &&
    !calls.some((call) => toolOf(call)?.kind === 'test' && call.isInUnknownFolder);
  const isEntered = (folder: string): boolean =>
    calls.some((call) => isUnder(call.folder.path, folder) || call.args.some((word) => word.includes(folder))) ||
    steps.some(({ cwd, line }) => isUnder(cwd, folder) || line.includes(folder));
  const mayCheck = ({ check, calls: own }: Entry): boolean =>
    calls.some(
      (call) =>
        (isUnread(call) && toolOf(call)?.kind !== 'test' && !/test/.test(call.word)) ||
        (own.some((it) => identityOf(it) === identityOf(call)) &&
          (call.isInUnknownFolder || isUnder(call.folder.path, check.cwd))),
    );

  return entries.map((entry) => {
    const { check } = entry;
    if (check.optional || entry.isSettled) return check;
    const isUnused = check.isGuess && !entry.calls.some((call) => identities.has(identityOf(call)));
    const isApart = knowsFolders && check.cwd !== '.' && !check.isMember && !isEntered(check.cwd);
    // CI starts this folder's tests with another runner of the same language, and may know why.
    const isDisplaced =
      check.kind === 'test' &&
      entry.calls.every((call) => toolOf(call) && !call.via.length && !identities.has(identityOf(call))) &&
      entries.some(
        (other) =>
          other.isSettled &&
          !other.check.optional &&
          other.check.kind === 'test' &&
          other.check.cwd === check.cwd &&
          other.calls.some(
            (call) => ownerOf(call) === check.ecosystem && call.folder.path === check.cwd && (seesAll || call.script),
          ),
      );
    // Below the root, a linter is more often set up than kept to.
    const isIdle =
      isRead && check.kind !== 'test' && check.cwd !== '.' && (check.isGuess || check.isMember) && !mayCheck(entry);
    if (!isApart && !isDisplaced && !isIdle && !(isUnused && (checksWholeTree(entry) ? isRead : seesAll))) return check;
    const leftOut = { what: describe(check), reason: 'CI is not seen to run it.', isTests: false };
    return { ...check, optional: true, leftOut };
  });
}
