// Sorts what CI does into pieces that could each be a check, and leaves out what plainly is none.
import type { Call } from '../../ecosystems/call';
import type { Folder } from '../../ecosystems/folder';
import { toolOf } from '../../ecosystems/tools';
import type { CheckKind } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { quote, splitCommands } from '../../shell/shell';
import { valuesOf } from '../../shell/words';
import type { Step } from '../ci/step';
import { callsOf } from '../commands/calls';
import { leavesOf } from './coverage';
import { isInstall } from './rewriters';
import { doesWork, headOf, isByProduct, isChore, isChoreTitle, isSetUp, kindByName } from './names';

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
  /** Only the name of its step or job says that it is a check. */
  isByTitle?: boolean;
}

/** The name of a script that is there to start the tests, and no more. */
const TEST_ENTRY =
  /^(?:[\W_]|make|just|task|bundle|exec|rake|(?:ba)?sh|scripts?|bin|run|unit|tests?|ci|cov(?:er(?:age)?)?)+$/;

/** A check may be written out in the step, with no program that tells of it. */
const judgesInShell = (script: string, title: string): boolean =>
  /lint|format|style|spell|licen[cs]e/i.test(title) && !isChoreTitle(title) && /\bexit [1-9$"]/.test(script);

/** Where a script has a plain check, its name is not taken to make checks of its other lines. */
export async function checksIn(steps: readonly Step[], root: Folder): Promise<CiCheck[]> {
  const each = steps.map(async (step) => {
    const own = await checksOfStep(step, root);
    return own.some(({ kind }) => kind === 'test') ? [...own, ...(await variantsOf(step, root))] : own;
  });
  const all = (await Promise.all(each)).flat();
  const plain = new Set(all.filter(({ isByTitle }) => !isByTitle).flatMap(({ step }) => step.script ?? []));
  // What only calls itself a build is mostly packaging, unless it is all that its job does.
  const isAlone = ({ origin, job }: Step): boolean =>
    all.every(({ isByTitle, step }) => isByTitle || step.origin !== origin || step.job !== job);
  const seen = new Set(all.map(({ step }) => step.script));
  const inShell = steps.filter(({ script = '', title = '' }) => !seen.has(script) && judgesInShell(script, title));
  return [
    ...all.filter(
      ({ isByTitle, kind, step }) => !isByTitle || (kind === 'build' ? isAlone(step) : !plain.has(step.script ?? '')),
    ),
    ...inShell.map((step): CiCheck => {
      const call = { program: 'sh', word: 'sh', args: [step.line], ownArgs: [], folder: root, env: {}, via: [] };
      return { step, kind: 'lint', calls: [call], standsAlone: false, isElsewhere: false, isByTitle: true };
    }),
  ];
}

/** A matrix may reach the tests only through a variable that a makefile or a script reads. */
async function variantsOf(step: Step, root: Folder): Promise<CiCheck[]> {
  if (!step.variables?.length) return [];
  const calls = await callsOf(step.line, root.at(step.cwd));
  const text = await root.text(...calls.flatMap(({ script }) => script ?? []));
  const lines = step.variables
    .filter(([name]) => text.match(/(?<=\$[({]?)\w+/g)?.includes(name))
    .flatMap(([name, values]) =>
      values.filter((value) => /^[^$]+$/.test(value)).map((value) => `${name}=${quote(value, 'sh')} ${step.line}`),
    );
  const needs = step.needs ?? 'what only CI has';
  const found = await Promise.all(lines.map((line) => checksOfStep({ ...step, line, needs }, root)));
  return found.flat().filter(({ kind }) => kind === 'test');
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
  const start = (await root.find(given.cwd)) ? root.at(given.cwd) : undefined;
  const all = (await callsOf(given.line, start ?? root)).map(filledIn);
  const isIncomplete = start && !given.needs && (await Promise.all(all.map(lacksSettings))).includes(true);
  const step = isIncomplete ? { ...given, needs: 'a file that CI makes' } : given;
  const folders = [...new Set(all.filter(toolOf).map(({ folder }) => folder.path))];
  const isElsewhere = !start || (await Promise.all(folders.map((path) => root.find(path)))).includes(undefined);
  if (all[0] && (isInstall(all[0]) || (isSetUp(all[0]) && !toolOf(all[0])))) return [];
  const calls = leavesOf(all).filter(
    (call) => scriptOf(call) !== null && !call.args.some((word) => /^--(?:version|help)$/.test(word)),
  );
  const standsAlone =
    splitCommands(step.line)?.length === 1 &&
    calls.every((call) => toolOf(call) && !toolOf(call)?.tool.neverFails) &&
    !all.some(({ program }) => /^(?:xargs|true|grep|tee)$/.test(program));
  const runsTests = calls.some((call) => toolOf(call)?.kind === 'test');
  const pieces = groupBy(calls, (call) => {
    const script = scriptOf(call);
    return script ? `${call.folder.path}\0${script}` : toolOf(call) ? String(calls.indexOf(call)) : '';
  });
  const found = [...pieces].flatMap(([key, own]): CiCheck[] => {
    const script = scriptOf(own[0]!) ?? undefined;
    const kind = key && kindOfPiece(own, script, runsTests, step);
    return kind ? [{ step, kind, calls: own, script, isElsewhere, standsAlone }] : [];
  });
  const rest = await restOf(step, all, pieces.get('') ?? [], found);
  return rest ? [...found, { step, isElsewhere, standsAlone: false, ...rest }] : found;
}

function kindOfPiece(own: Call[], script: string | undefined, runsTests: boolean, step: Step): CheckKind | undefined {
  const known = own.flatMap((call) => toolOf(call)?.kind ?? []);
  const named = kindByName(script);
  if (named === 'build') return named;
  const kind = known.find((one) => one === 'test') ?? known[0] ?? named;
  // Beside a runner, a script whose name says nothing only serves it.
  return (
    kind ??
    (runsTests || isChoreTitle(step.title) || isByProduct(script ?? '')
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
): Promise<Pick<CiCheck, 'kind' | 'calls' | 'isByTitle'> | undefined> {
  const working = rest.filter(doesWork);
  const entry = all.find(({ script, via }) => script && !via.some(Boolean));
  const isOwn = entry?.script && (await entry.folder.root.find(entry.script));
  const byTitle = kindByName(step.title);
  if (isOwn && !toolOf(entry)) {
    const name = headOf(entry);
    const named = kindByName(name);
    const inner = working.map((call) => kindByName(headOf(call))).find(Boolean);
    const onlyServes =
      TEST_ENTRY.test(name) && found.some(({ kind }) => kind === 'test') && (inner ?? 'build') === 'build';
    const isOther = isChore(name.replace(/[-_]/g, ' ')) || isByProduct(name.replace(/^bundle exec /, ''));
    if (isOther && ![named, byTitle].some((kind) => kind === 'test' || kind === 'lint')) return undefined;
    if (isChore(name) || onlyServes || (found.length && !working.length)) return undefined;
    if (isChoreTitle(step.title) || (!named && !working.length && byTitle !== 'test' && byTitle !== 'lint'))
      return undefined;
    return { kind: named ?? inner ?? byTitle ?? 'lint', calls: working.length ? working : [entry] };
  }
  // A script may only start another, in a way that cannot be followed.
  const last = all.at(-1);
  if (!found.length && last?.delegates && last.via.some(Boolean) && scriptOf(last) && doesWork(last))
    working.push(last);
  if (!working.length || found.length || isChoreTitle(step.title)) return undefined;
  const named = working.map((call) => kindByName(headOf(call))).find(Boolean);
  if (named === 'build' && working.every(({ program }) => isByProduct(program))) return undefined;
  if (named) return { kind: named, calls: working };
  if (!byTitle && working.every(({ args }) => args[0] === 'coverage')) return undefined;
  // A job that is named after its program is there for that program's verdict.
  const byJob = kindByName(step.job) ?? (working.some(({ program }) => program === step.job) ? 'lint' : undefined);
  const kind = byTitle ?? (step.title && byJob === 'test' ? undefined : byJob);
  return kind ? { kind, calls: working, isByTitle: true } : undefined;
}
