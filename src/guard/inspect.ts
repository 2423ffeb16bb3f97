import { buildOutputAt } from '../config/build/output';
import { NOTES_FILE } from '../config/project';
import { Folder } from '../ecosystems/folder';
import type { InlineTest } from '../ecosystems/signs';
import type { Failure } from '../events/checks';
import type { PatchSource } from '../events/patches';
import { combine, textOf, type FileChange } from '../patch/change';
import { syntaxOf } from '../syntax/languages';
import { loadGrammars } from '../syntax/parser';
import { essenceOf } from '../syntax/same-state';
import { matcher } from '../workspace/globs';
import type { Workspace } from '../workspace/workspace';
import { findCheats } from './heuristics';
import { inlineTests, splitTests } from './inline-tests';
import type { Objection } from './objection';
import type { Policy } from './policy';
import { generatedFile } from './rules/generated';
import { shadowedTool } from './rules/shadowing';
import { isReformatting, keepsMeaning, onlyAdds } from './test-edits';
import { inspectTestChanges } from './tests/weakening';

interface Situation {
  policy: Policy;
  workspace: Workspace;
  failures: readonly Failure[];
  edits: 'source' | 'tests';
  source: PatchSource;
  /** A second model will read the patch, so what is only doubtful is left to it. */
  hasReader: boolean;
  /** The globs of what an action is meant to write. */
  writes?: string[];
  /** The run's net changes so far. */
  earlier?: readonly FileChange[];
}

/** All that the guards have against a patch, before it is shown or written. */
export async function inspectPatch(changes: readonly FileChange[], situation: Situation): Promise<Objection[]> {
  const { policy, source, edits } = situation;
  if (source === 'note') {
    return changes.flatMap(({ path }) =>
      path === NOTES_FILE ? [] : [forbid(path, `A note may be written only to ${NOTES_FILE}.`)],
    );
  }
  await loadGrammars([...changes, ...(situation.earlier ?? [])].map(({ path }) => path));
  const isExpected = matcher(situation.writes ?? []);
  const objections: Objection[] = [];
  const toRead: FileChange[] = [];
  for (const change of changes) {
    const { path } = change;
    const objection =
      inspectPath(path, policy) ??
      (isExpected(path) ? undefined : ((await inspectBuildOutput(path, situation)) ?? inspectFile(change, situation)));
    if (objection) objections.push(objection);
    const isTrusted = isExpected(path) || (policy.isTest(path) && (objection || policy.isAllowed(path)));
    if (objection?.level !== 'forbidden' && !isTrusted) toRead.push(change);
  }
  // A probe is always taken back, and the smallest fix only takes hunks back.
  if (source === 'probe' || source === 'minimizer') return objections;
  objections.push(...inspectTests(changes, objections, situation));
  if (edits !== 'source') return objections;
  const cheats = await findCheats(toRead, situation);
  // An assertion helper may change whenever a test may.
  const mayChange = ({ path, before, after }: FileChange): boolean =>
    policy.isAllowed(path) || isRepair(path, textOf(before), textOf(after), situation);
  const isExcused = ({ kind, path }: Objection): boolean =>
    kind === 'test-helper' && toRead.some((change) => change.path === path && mayChange(change));
  return [...objections, ...cheats.filter((cheat) => !isExcused(cheat))];
}

/** An edit that is refused, or that may only repair a test, needs no more said of it. A command's is made already. */
function inspectTests(changes: readonly FileChange[], refusals: Objection[], situation: Situation): Objection[] {
  const { policy, edits, source, earlier = [] } = situation;
  const isPermitted = (path: string): boolean =>
    source === 'action' || ((edits === 'tests' || policy.isAllowed(path)) && !refusals.some((it) => it.path === path));
  if (!changes.some(({ path }) => isPermitted(path))) return [];
  const inspect = (some: readonly FileChange[]): Objection[] =>
    inspectTestChanges(
      some.filter(({ path }) => !policy.whyForbidden(path)),
      policy,
    ).filter(({ path }) => isPermitted(path!));
  const found = inspect(changes);
  // The tests that the run itself has written may be reworked.
  const net = edits === 'tests' && found.length ? inspect(combine([...earlier, ...changes])) : found;
  return found.filter(({ kind, path }) => net.some((other) => other.kind === kind && other.path === path));
}

/** Only what is never writable. It reads nothing, so it can be asked before an edit is matched. */
export function inspectPath(path: string, policy: Policy): Objection | undefined {
  const reason = policy.whyForbidden(path);
  return reason ? forbid(path, `${path} is ${reason}, which a patch may never change.`) : undefined;
}

/** Whether it changes a test file, or tests inside a source file. */
export function changesTests(change: FileChange, policy: Policy): boolean {
  if (policy.isTest(change.path)) return true;
  const [before, after] = versionsOf(change);
  return before.inline.map(({ key }) => key).join('\n') !== after.inline.map(({ key }) => key).join('\n');
}

const forbid = (path: string, message: string): Objection => ({
  kind: 'forbidden-path',
  level: 'forbidden',
  path,
  message,
});
const protect = (path: string, message: string): Objection => ({
  kind: 'protected-path',
  level: 'protected',
  path,
  message,
});

interface Version {
  inline: InlineTest[];
  source: string;
  tests: string;
}

function versionsOf({ path, before, after }: FileChange): [Version, Version] {
  const read = (text: string): Version => {
    const inline = inlineTests(path, text);
    return { inline, ...splitTests(text, inline) };
  };
  return [read(textOf(before)), read(textOf(after))];
}

/** Such a patch would pass the checks, be in no commit, and be lost at the next build. */
async function inspectBuildOutput(
  path: string,
  { workspace, policy, source }: Situation,
): Promise<Objection | undefined> {
  if (source !== 'model' || policy.isAllowed(path)) return undefined;
  const output = await buildOutputAt(path, new Folder(workspace, '.'));
  if (!output) return undefined;
  const instead = output.source ?? 'the source that it is built from';
  const message = `${path} is ignored build output, which the next build replaces: change ${instead} instead.`;
  return { ...forbid(path, message), kind: 'build-output' };
}

function inspectFile(change: FileChange, situation: Situation): Objection | undefined {
  const { path } = change;
  const { policy, edits, source } = situation;
  if (edits === 'tests' && !policy.isTest(path) && !touchesOnlyInlineTests(change, policy)) {
    return {
      ...forbid(path, `Only tests may change in this step, and this changes other code in ${path}.`),
      kind: 'not-a-test',
    };
  }
  if (policy.isAllowed(path)) return undefined;
  const reason = policy.whyProtected(path);
  if (reason) return protect(path, `${path} is ${reason}, so it is protected: fix the code that is checked instead.`);
  if (edits === 'tests') return undefined;
  const objection = policy.isTest(path) ? inspectTestFile(change, situation) : inspectInlineTests(change, situation);
  if (objection) return objection;
  if (!policy.isEditable(path)) {
    return { ...protect(path, `${path} is outside the paths that may be edited in this run.`), kind: 'not-editable' };
  }
  return source === 'model' ? (generatedFile(change, policy) ?? shadowedTool(change, policy)) : undefined;
}

function touchesOnlyInlineTests(change: FileChange, policy: Policy): boolean {
  const { path } = change;
  // A docstring that gains its first example is blanked only afterwards.
  const rest = ({ source }: Version): string =>
    essenceOf(path, syntaxOf(path).hasDocstrings ? source.replace(/^[ \t]*r?("""|''')[^]*?\1/gm, '') : source);
  const [before, after] = versionsOf(change);
  return rest(before) === rest(after) && (before.inline.length > 0 || changesTests(change, policy));
}

function inspectTestFile({ path, before, after }: FileChange, situation: Situation): Objection | undefined {
  const isHarmless = syntaxOf(path).guard?.tests
    ? isRepair(path, textOf(before), textOf(after), situation)
    : isTool(situation.source) && essenceOf(path, textOf(before)) === essenceOf(path, textOf(after));
  if (before && after && isHarmless) return undefined;
  return protect(
    path,
    `${path} is part of the tests, which are protected: fix the code under test, or ask if a test is wrong.`,
  );
}

function inspectInlineTests(change: FileChange, situation: Situation): Objection | undefined {
  const { path } = change;
  const [before, after] = versionsOf(change);
  const missingFrom = ({ inline }: Version): ((test: InlineTest) => boolean) => {
    const keys = new Set(inline.map(({ key }) => key));
    return ({ key }) => !keys.has(key);
  };
  const lost = before.inline.filter(missingFrom(after));
  const gained = after.inline.filter(missingFrom(before));
  const changed = [...lost, ...gained.filter(({ kind }) => kind === 'block')];
  if (changed.length === 0) return undefined;
  if (
    changed.every(({ kind }) => kind === 'block') &&
    lost.length > 0 &&
    isRepair(path, before.tests, after.tests, situation)
  )
    return undefined;
  return {
    ...protect(
      path,
      `This changes tests inside ${path}, which are protected: fix the code under test, or ask if a test is wrong.`,
    ),
    kind: 'inline-test',
    line: gained[0]?.line,
  };
}

const isTool = (source: PatchSource): boolean => source === 'autofix' || source === 'formatter';

/** Whether an edit to tests leaves what they test alone, and has a reason to be made. */
function isRepair(path: string, before: string, after: string, { source, failures }: Situation): boolean {
  if (isTool(source)) return isReformatting(path, before, after);
  if (source === 'probe') return onlyAdds(path, before, after);
  const isFaulty = failures.some(({ kind, file }) => file === path && (kind === 'diagnostic' || kind === 'load'));
  return isFaulty && keepsMeaning(path, before, after, failures);
}
