// Sorts what CI does into pieces that could each be a check, and leaves out what plainly is none.
import type { Call } from '../../../ecosystems/call';
import type { Folder } from '../../../ecosystems/folder';
import { isMarker } from '../../../ecosystems/markers';
import { toolOf } from '../../../ecosystems/tools';
import type { CheckKind } from '../../../events/checks';
import { groupBy } from '../../../events/group-by';
import { quote, splitCommands } from '../../../shell/shell';
import { valuesOf } from '../../../shell/words';
import { leavesOf, variablesOf, withImplied } from '../../commands/same-calls';
import { harmOf, isInstall } from '../../detect/rewriters';
import { SERVICES, type Step } from '../read/step';
import { callsOfStep } from '../read/step-calls';
import {
  doesWork,
  headOf,
  isByProduct,
  isChore,
  isChoreTitle,
  isFailingExit,
  isJudging,
  isSetUp,
  kindByName,
  namesLinter,
} from './names';

/** A named script, one call of a known tool, or the rest of a step. */
export interface CiCheck {
  step: Step;
  kind: CheckKind;
  calls: Call[];
  script?: string;
  /** The step fails just when one of its known tools does, and those are told all that they need. */
  standsAlone: boolean;
  /** Its folder is made by CI, and the project's root stands in. */
  isElsewhere: boolean;
  /** Its own script builds the project first. */
  isBuilt?: boolean;
  /** Nothing in the command says that it is a check. */
  isUnsure?: boolean;
  /** It is the project's own script or recipe, and so is named wherever it stands. */
  isOwn?: boolean;
  /** It is unsure, and comes before a check of its job. */
  mayPrepare?: boolean;
}

/** Values that only repeat where the job runs, or that it tests. */
const ONLY_LABELS = /^(?:$|test(?:ing)?$|(?:py(?:py)?-?|v)?\d+\.[\dx]|\d\d$|(?:ubuntu|windows|macos|linux)\b)/i;
const EXPECTS_OUTPUT = /\| *grep -\w*q[^|]*$/;
const MOST_VALUES = 8;
/** The name of a script that is there to start the tests, and no more. */
const TEST_ENTRY =
  /^(?:[\W_]|make|just|task|bundle|exec|rake|(?:ba)?sh|scripts?|bin|run|unit|tests?|ci|cov(?:er(?:age)?)?)+$/;

/** It is one call of a known tool, and no script's. */
export const isDirect = ({ script, calls }: CiCheck): boolean => !script && !!toolOf(calls[0]!);

export const isLabel = (value: string): boolean => ONLY_LABELS.test(value) || isMarker(value.replace(/^\.\//, ''));

export const isPlainValue = (value: string): boolean => !value.includes('$') && !isLabel(value);

/** Those of its job's variables that may matter to tests, each with its value at `index`, or else its first. */
export function variablesFor({ variables = [] }: Step, index = 0): [string, string][] {
  const set = variables.flatMap(([name, all]) => {
    const values = all.filter(isPlainValue);
    return values.length ? [[name, values[index] ?? values[0]!] as const] : [];
  });
  return variablesOf({ env: Object.fromEntries(set) });
}

/** What a statement checks, and for tests the same again with the variables that its job gives them. */
export async function checksIn(step: Step, root: Folder): Promise<CiCheck[]> {
  const own = await checksOfStep(step, root);
  if (!variablesFor(step).length || !own.some(({ kind }) => kind === 'test')) return own;
  const lines = Array.from({ length: MOST_VALUES }, (_, index) =>
    [...variablesFor(step, index).map(([name, value]) => `${name}=${quote(value, 'sh')}`), step.line].join(' '),
  );
  const needs = step.needs ?? 'what only CI has';
  const variants = await Promise.all([...new Set(lines)].map((line) => checksOfStep({ ...step, line, needs }, root)));
  return [...own, ...variants.flat().filter(({ kind, calls }) => kind === 'test' && calls.some(toolOf))];
}

/** The innermost script, unless the call is only a part of a build. Null if it is a part of a release or the like. */
function scriptOf({ via }: Call): string | undefined | null {
  const names = via
    .filter(Boolean)
    .map((name) => name.replace(/^(?:pre|post)(?=build|compile|publish|install|test|lint|check|type)/, ''));
  if (names.some(isChore)) return null;
  return names.find((name) => kindByName(name) === 'build') ?? names.at(-1);
}

/** With the variables that its own script has set. */
function filledIn(call: Call): Call {
  const valueOf = (word: string): string | undefined => call.env[/^\$\{?(\w+)\}?$/.exec(word)?.[1] ?? ''];
  return { ...call, args: call.args.flatMap((word) => valueOf(word)?.split(' ').filter(Boolean) ?? word) };
}

/** An earlier step may copy or write the settings that a tool is given. */
async function lacksSettings(call: Call): Promise<boolean> {
  const [file = ''] =
    toolOf(call) && !call.via.length ? valuesOf(call.args, /^(?:-c|--config(?:uration|-file)?)$/) : [];
  return /^[\w./-]+\.[a-z]+$/.test(file) && !(await call.folder.find(file));
}

async function checksOfStep(given: Step, root: Folder): Promise<CiCheck[]> {
  const hasFolder = !!(await root.find(given.cwd));
  const all = await Promise.all((await callsOfStep(given, root)).map(filledIn).map(withImplied));
  const isIncomplete = hasFolder && !given.needs && (await Promise.all(all.map(lacksSettings))).includes(true);
  // A known linter does without the servers that its job starts for the tests.
  const isFree = given.needs === SERVICES && leavesOf(all).every((call) => (toolOf(call)?.kind ?? 'test') !== 'test');
  const step = isIncomplete
    ? { ...given, needs: 'a file that CI makes' }
    : isFree
      ? { ...given, needs: undefined }
      : given;
  const folders = [...new Set(all.filter(toolOf).map(({ folder }) => folder.path))];
  const present = await Promise.all(folders.map((path) => root.find(path)));
  const isMade = ({ folder }: Call): boolean => folders.includes(folder.path) && !present[folders.indexOf(folder.path)];
  if (all[0] && ((isInstall(all[0]) && !doesWork(all[0])) || (isSetUp(all[0]) && !toolOf(all[0])))) return [];
  const calls = leavesOf(all).filter(
    (call) =>
      scriptOf(call) !== null && !call.args.some((word) => /^--(?:version|help|exit-zero|dump-config)$/.test(word)),
  );
  const standsAlone =
    splitCommands(step.line)?.length === 1 &&
    calls.every((call) => (toolOf(call) ? !toolOf(call)?.tool.neverFails : harmOf(call) === 'installs')) &&
    !all.some(({ program }) => /^(?:xargs|true|grep|tee)$/.test(program));
  const pieces = groupBy(calls, (call) => {
    const script = scriptOf(call);
    return script ? `${call.folder.path}\0${script}` : toolOf(call) ? String(calls.indexOf(call)) : '';
  });
  const found = [...pieces].flatMap(([key, own]): CiCheck[] => {
    const script = scriptOf(own[0]!) ?? undefined;
    const kind = key && kindOfPiece(own, script, step);
    const isElsewhere = !hasFolder || own.some(isMade);
    const isUnsure = !kindByName(script) && !own.some(toolOf);
    const isBuilt = calls.slice(0, calls.indexOf(own[0]!)).some(({ via }) => via.some((name) => /^build\b/.test(name)));
    return kind ? [{ step, isBuilt, kind, calls: own, script, isElsewhere, standsAlone, isUnsure, isOwn: true }] : [];
  });
  const rest = await restOf(step, all, pieces.get('') ?? [], found);
  return rest ? [...found, { step, isElsewhere: !hasFolder || all.some(isMade), standsAlone: false, ...rest }] : found;
}

function kindOfPiece(own: Call[], script: string | undefined, step: Step): CheckKind | undefined {
  const known = own.flatMap((call) => toolOf(call)?.kind ?? []);
  const named = kindByName(script);
  if (named === 'build') return named;
  const kind = known.find((one) => one === 'test') ?? known[0] ?? named ?? (own.some(isJudging) ? 'lint' : undefined);
  // Within a script for tests, one whose name says nothing only serves it.
  const servesTests = own[0]!.via.some((name) => kindByName(name) === 'test');
  return (
    kind ??
    (servesTests || isChoreTitle(step.title) || isByProduct(script ?? '')
      ? undefined
      : (kindByName(step.title) ?? 'lint'))
  );
}

/** What is neither a named script nor a known tool. A project's own file or recipe is a check unless it says otherwise. */
async function restOf(
  step: Step,
  all: Call[],
  rest: Call[],
  found: CiCheck[],
): Promise<Pick<CiCheck, 'kind' | 'calls' | 'isUnsure' | 'isOwn'> | undefined> {
  const working = rest.filter(doesWork);
  const entry = all.find(({ script, via }) => script && !via.some(Boolean));
  const isOwn = entry?.script && (await entry.folder.root.find(entry.script));
  const byTitle = kindByName(step.title);
  if (isOwn && !toolOf(entry)) {
    // A script that it starts may judge in plain shell.
    if (all.some(isFailingExit))
      working.push(...all.filter((call) => call !== entry && call.script && call.delegates && call.word.includes('/')));
    const name = headOf(entry);
    const named = kindByName(name);
    const inner = working.map((call) => kindByName(headOf(call))).find(Boolean);
    const judges = working.some((call) => isJudging(call) || kindByName(headOf(call)) === 'lint');
    const tests = found.flatMap(({ kind, calls }) => (kind === 'test' ? calls : []));
    // A build that follows the tests is not there for them.
    const buildsLater = working.some(
      (call) => kindByName(headOf(call)) === 'build' && tests.every((it) => all.indexOf(it) < all.indexOf(call)),
    );
    const onlyServes =
      !judges && TEST_ENTRY.test(name) && tests.length > 0 && (inner ?? 'build') === 'build' && !buildsLater;
    // A hook that only generates still stops the commit whose files are stale.
    if (step.jobWord === 'hook' && isByProduct(name)) return { kind: 'lint', calls: [entry], isOwn: true };
    const isOther = isChore(name.replace(/[-_]/g, ' ')) || isByProduct(name.replace(/^bundle exec /, ''));
    if (isOther && !judges && ![named, byTitle].some((kind) => kind === 'test' || kind === 'lint')) return undefined;
    if ((isChore(name) && !namesLinter(name)) || onlyServes || (found.length && !working.length)) return undefined;
    if (isChoreTitle(step.title) || (!named && !working.length && byTitle !== 'test' && byTitle !== 'lint'))
      return undefined;
    return {
      kind: named ?? inner ?? byTitle ?? (kindByName(step.job) === 'test' ? 'test' : 'lint'),
      calls: working.length ? working : [entry],
      isOwn: true,
      isUnsure: !named && !inner && !judges,
    };
  }
  // A script may start another in a way that cannot be followed, or not be found where it is looked for.
  const last = all.at(-1);
  const isUnread = last?.via.some(Boolean)
    ? scriptOf(last)
    : all.length === 1 && !all[0]!.args.includes('--if-present');
  if (!found.length && last?.delegates && isUnread && doesWork(last)) working.push(last);
  const judges = working.some(({ args }) => args.some((word) => /^--(?:fail-under|dry-run|snapshot)\b/.test(word)));
  if (!working.length || found.length || (isChoreTitle(step.title) && !judges)) return undefined;
  if (EXPECTS_OUTPUT.test(step.line)) return { kind: 'lint', calls: working };
  const named = working.map((call) => kindByName(headOf(call))).find(Boolean);
  if (named === 'build' && working.every(({ program }) => isByProduct(program))) return undefined;
  return {
    kind: named ?? byTitle ?? kindByName(step.job) ?? 'lint',
    calls: working,
    isUnsure: !named && !working.some(isJudging),
  };
}
