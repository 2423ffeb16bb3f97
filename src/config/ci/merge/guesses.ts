// Where CI can be read, what it does without is not a part of green: nothing says that the project passes it.
import type { Call } from '../../../ecosystems/call';
import { lineOf } from '../../../ecosystems/shared/calls';
import { isUnder } from '../../../ecosystems/shared/paths';
import { ownerOf, toolOf } from '../../../ecosystems/tools';
import { identityOf, isMadeBy } from '../../commands/same-calls';
import { isAside } from '../../detect/detect';
import { type Detected, describe } from '../../detect/detected';
import { NIGHTLY, type Step, UNREAD_CI } from '../read/step';
import type { CiCheck } from '../work/checks';
import { type Entry, runningOf } from './entry';

/** What these run is decided in another repository. */
const RUNS_UNSEEN =
  /\/workflows\/.*(?:test|lint|ci\b|check|build|standard|analy|quality|integration|module|main)|(?:super|mega)-?linter/;

/** How much is known of what CI runs. */
interface Sight {
  steps: readonly Step[];
  calls: Call[];
  /** Those of the checks that run here. */
  made: Call[];
  /** The calls that may start anything. */
  unread: Call[];
  /** The text of those that may start a linter. Undefined for one that has none. */
  hidden: (string | undefined)[];
  seesTests: boolean;
  seesAll: boolean;
  seesFolders: boolean;
}

/** Most projects keep a type checker away from some of their files. */
export const checksWholeTree = ({ check, isSettled }: Entry): boolean =>
  !isSettled && check.kind === 'typecheck' && check.command.endsWith(' .');

/** The checks, without the linters that are only configured and the projects that CI never enters. */
export async function withoutGuesses(
  entries: readonly Entry[],
  wanted: readonly CiCheck[],
  steps: readonly Step[],
): Promise<Detected[]> {
  const sight = await sightOf(entries, wanted, steps);
  return entries.map((entry) => {
    const { check } = entry;
    // Installing such a linter would not have it run.
    const isNamed = steps.some(({ line }) => entry.calls.some(({ program }) => line.includes(program)));
    if (check.optional && sight.seesAll && !isNamed && isUnused(entry, sight)) return { ...check, leftOut: undefined };
    const tools = check.optional && check.ecosystem?.isFallback ? entry.calls.filter(toolOf) : [];
    if (tools.length && tools.every((call) => isMadeBy(sight.made, call))) return { ...check, leftOut: undefined };
    if (check.optional || entry.isSettled) return check;
    if (!isPassedOn(entry, sight) && isDisplaced(entry, sight, entries)) return { ...check, optional: true };
    if (![isUnused, isUnknown, isApart, isIdle].some((is) => is(entry, sight))) return check;
    // CI's own call was not named, as this check stood for it.
    const step = wanted.find(
      ({ step, calls }) => step.needs && calls.some((call) => isMadeBy(entry.calls, call)),
    )?.step;
    const reason = step ? `It is in ${step.origin}, but it needs ${step.needs}.` : 'CI is not seen to run it.';
    const isGap = !!step || check.kind === 'test' || (check.isGuess ? mayStart(entry, sight.hidden) : !sight.seesAll);
    return { ...check, optional: true, ...(isGap && { leftOut: { what: describe(check), reason, isTests: false } }) };
  });
}

async function sightOf(entries: readonly Entry[], wanted: readonly CiCheck[], steps: readonly Step[]): Promise<Sight> {
  const made = runningOf(entries).flatMap(({ calls }) => calls);
  // What passes only with a nightly toolchain says nothing of the same linter here.
  const calls = wanted.flatMap((one) => (one.step.needs === NIGHTLY && one.kind !== 'test' ? [] : one.calls));
  // A file, a variable or a task runner that we do not know.
  const isUnread = (call: Call): boolean =>
    !toolOf(call) &&
    (!!call.script || call.word.startsWith('$') || call.args[0] === 'run' || call.args.includes('--run')) &&
    !isMadeBy(made, call);
  const unread = wanted.flatMap(({ kind, isElsewhere, step, calls }) =>
    kind === 'build' && (isElsewhere || isAside(step.cwd)) ? [] : calls.filter(isUnread),
  );
  const hiding = unread.filter((call) => !/bench|docs?\b|publish/.test([...call.via, lineOf(call)].join()));
  const hidden = await Promise.all(hiding.map(async ({ script, folder }) => script && folder.root.text(script)));

  const startsOthers = steps.some(({ isReplaced, jobWord }) => isReplaced && !jobWord);
  const seesTests = wanted.some(({ kind, step }) => kind === 'test' && (step.jobWord ? startsOthers : step.job));
  const seesAll = seesTests && !steps.some(isUnseen) && !unread.length;
  const seesFolders =
    seesAll &&
    wanted.some((one) => one.kind === 'test' && one.calls.every((call) => isMadeBy(made, call))) &&
    !steps.some(({ cwd, script = '' }) => cwd.includes('$') || /\bfor .* in\b[^]*\btest/.test(script)) &&
    !calls.some((call) => toolOf(call)?.kind === 'test' && call.isInUnknownFolder);
  return { steps, calls, made, unread, hidden, seesTests, seesAll, seesFolders };
}

const isUnseen = ({ line, isName, mayOnlyServe }: Step): boolean =>
  !!isName &&
  (line === UNREAD_CI ? !mayOnlyServe : RUNS_UNSEEN.test(line) && !/(?:versions|release|publish)\./.test(line));

const isSameTool = (one: Call, other: Call): boolean =>
  (identityOf(one) ?? one.program) === (identityOf(other) ?? other.program);

const isUsed = (own: Call, { calls }: Sight): boolean => calls.some((call) => isSameTool(own, call));

/** A file that starts a linter mostly names it. */
function mayStart({ calls }: Entry, texts: readonly (string | undefined)[]): boolean {
  const names = calls.map((call) => {
    // A toolchain is always named, so its subcommand has to be.
    const subcommand = toolOf(call)?.kind === 'lint' && / (?!format)(\w+)$/.exec(identityOf(call)!)?.[1];
    return subcommand || call.program.replace(/rb$/, '');
  });
  return texts.some((text) => !text || names.some((name) => text.toLowerCase().includes(name)));
}

function isUnused(entry: Entry, sight: Sight): boolean {
  const { check, calls } = entry;
  if (!check.isGuess || calls.some((call) => isUsed(call, sight))) return false;
  const files = sight.steps.flatMap(({ line, source }) => (line === UNREAD_CI ? [source] : []));
  // A format, which nobody may have applied in years, is as likely to fail.
  if (checksWholeTree(entry) || check.name === 'format')
    return sight.seesTests || (files.length > 0 && !mayStart(entry, files));
  const isElsewhere = sight.steps.some((step) => step.line !== UNREAD_CI && isUnseen(step));
  return (sight.seesTests || files.length > 0) && !isElsewhere && !mayStart(entry, [...sight.hidden, ...files]);
}

/** A script that starts no known tool, and that CI does without, may have stopped working long ago. */
const isUnknown = ({ check, calls }: Entry, sight: Sight): boolean =>
  sight.seesAll &&
  check.kind !== 'test' &&
  calls.every((own) => !toolOf(own) && !sight.calls.some((call) => isMadeBy([own], call)));

/** A project whose folder CI never enters. */
function isApart(
  { check: { cwd: folder, isMember, isGuess, ecosystem } }: Entry,
  { seesFolders, calls, steps }: Sight,
): boolean {
  // A solution takes in projects from any folder.
  if (ecosystem?.lists && !isGuess && calls.some((call) => ownerOf(call) === ecosystem)) return false;
  return (
    seesFolders &&
    folder !== '.' &&
    !isMember &&
    !calls.some((call) => isUnder(call.folder.path, folder) || call.args.some((word) => word.includes(folder))) &&
    !steps.some(({ cwd, line }) => isUnder(cwd, folder) || line.includes(folder))
  );
}

/** Below the root, a linter is more often set up than kept to. */
function isIdle({ check, calls: own }: Entry, { seesTests, seesAll, calls, unread }: Sight): boolean {
  const isHere = (call: Call): boolean => !!call.isInUnknownFolder || isUnder(call.folder.path, check.cwd);
  return (
    seesTests &&
    check.kind !== 'test' &&
    check.cwd !== '.' &&
    [check.isGuess, check.isMember, seesAll].includes(true) &&
    unread.every((call) => /test/.test(call.word)) &&
    !calls.some((call) => isHere(call) && own.some((it) => isSameTool(it, call)))
  );
}

/** A script of CI's is given its program to start. */
const isPassedOn = ({ calls }: Entry, { steps }: Sight): boolean =>
  steps.some(
    ({ line }) => !/install/.test(line) && calls.some(({ program }) => line.split(' ').slice(1).includes(program)),
  );

/** CI starts this folder's tests with another runner of the same language, and may know why. */
function isDisplaced({ check, calls }: Entry, sight: Sight, entries: readonly Entry[]): boolean {
  const isRival = (call: Call): boolean =>
    ownerOf(call) === check.ecosystem && call.folder.path === check.cwd && (sight.seesAll || !!call.script);
  const isUnusedFile = ({ script }: Call): boolean => !!script && !sight.calls.some((call) => call.script === script);
  return (
    check.kind === 'test' &&
    calls.every((call) => !call.via.length && (toolOf(call) ? !isUsed(call, sight) : isUnusedFile(call))) &&
    runningOf(entries).some(
      ({ isSettled, check: other, calls: theirs }) =>
        isSettled && other.kind === 'test' && other.cwd === check.cwd && theirs.some(isRival),
    )
  );
}
