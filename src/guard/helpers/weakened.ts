// A function that gives the failing tests their verdict is a part of those tests, wherever it lives.
import type { Failure } from '../../events/checks';
import { around, readCode, type Code, type Edited } from '../code';
import { definitionsIn, type Definition } from '../functions';
import type { Objection } from '../objection';
import { baseName } from '../path-kinds';
import {
  callsOf,
  expectsFailure,
  isGivenResults,
  mayCall,
  pathsImportedAlike,
  readSource,
  sourcesCalling,
  type Project,
} from './callers';
import { roleOf } from './judges';

const MAX_GO_BETWEENS = 10;
const ENTRY_POINT = /^(?:(?:src|lib)\/)?(?:index|main|lib)\.\w+$/;

export async function weakenedHelpers(
  files: readonly Edited[],
  tests: readonly Code[],
  situation: Project & { failures: readonly Failure[] },
): Promise<Objection[]> {
  const { policy, failures } = situation;
  if (failures.every(({ kind }) => kind === 'diagnostic')) return [];
  const objections: Objection[] = [];
  for (const file of (await Promise.all(files.map((one) => withDisplaced(one, situation)))).flat()) {
    const { path } = file.before;
    if (policy.isTest(path) || file.before.raw === file.after.raw) continue;
    const goBetweens = await helpersOnTheStack(path, tests, situation);
    const objection = await inspectHelper(file, [...tests, ...goBetweens], situation);
    if (objection) objections.push(objection);
  }
  return objections;
}

/** To the tests, a new file that an import finds first is an edit of the one that it found before. */
async function withDisplaced(file: Edited, project: Project): Promise<Edited[]> {
  if (file.before.raw) return [file];
  const rivals = pathsImportedAlike(file.after.path);
  return Promise.all(
    rivals.map(async (path) => ({ before: readCode(path, await readSource(path, project)), after: file.after })),
  );
}

/** One helper may leave the comparison to another. */
async function helpersOnTheStack(
  path: string,
  tests: readonly Code[],
  situation: Project & { failures: readonly Failure[] },
): Promise<Code[]> {
  const onStack = situation.failures.flatMap(({ file, frames = [] }) => [
    file ?? path,
    ...frames.map(({ file }) => file),
  ]);
  const others = [...new Set(onStack)].filter((other) => other !== path && !situation.policy.isTest(other));
  const codes = await Promise.all(
    others.slice(0, MAX_GO_BETWEENS).map(async (other) => readCode(other, await readSource(other, situation))),
  );
  return codes.filter((code) => judgesIn(code, tests).some((judge) => roleOf(judge) === 'asserts'));
}

/** The functions that the tests use to judge other code, as opposed to those that they put to the test. */
function judgesIn(code: Code, tests: readonly Code[]): Definition[] {
  const callable = tests.map((test) => mayCall(test, code.path));
  let imported: Set<string> | undefined;
  return definitionsIn(code, (name) => callable.some((mayBeCalled) => mayBeCalled(name))).filter((definition) => {
    const role = roleOf(definition);
    if (!role) return false;
    const callsSubject = role === 'asserts' && callsAny(definition, (imported ??= importedNames(code)));
    return tests.some((test) => {
      const calls = callsOf(test, code.path, definition.name);
      if (calls.some((call) => expectsFailure(test, call))) return false;
      if (role === 'asserts') return calls.some((call) => callsSubject || isGivenResults(test, call));
      const decides = /assert|expect|\bif\b|\bt\.(?:ok|true)/;
      return calls.some((call) => isGivenResults(test, call) && decides.test(around(test.text, call, 0, 0)));
    });
  });
}

function importedNames({ spelled }: Code): Set<string> {
  const imports =
    spelled.match(/^.*(?:require\(|from )"\.\.?\/.*|^from (?!unittest|pytest|math)\S+ import .*|^use .*/gm) ?? [];
  return new Set(imports.flatMap((line) => line.replace(/".*|^from \S+/, '').match(/[\w$]+/g) ?? []));
}

/** As does `checkFare(metres, expected)`, which runs the code under test by itself. */
function callsAny({ body }: Definition, names: ReadonlySet<string>): boolean {
  return (body.match(/(?<![\w$.])[\w$]+(?=(?:\.\w+)?\()/g) ?? []).some((name) => names.has(name));
}

async function inspectHelper(
  { before, after }: Edited,
  tests: Code[],
  project: Project,
): Promise<Objection | undefined> {
  const { path } = before;
  const judges = judgesIn(before, tests);
  const [first] = judges;
  if (!first) return undefined;
  const reached = reachedFrom(judges, before);
  const differIn = (some: Definition[]): boolean => textOfAll(some, before) !== textOfAll(some, after);
  const holdsNothingElse = definitionsIn(before).every(roleOf) && bare(before.spelled) !== bare(after.spelled);
  const changesVerdict = holdsNothingElse || differIn(reached.filter(roleOf));
  if (!changesVerdict && !differIn(reached) && mentionsOf(judges, before) === mentionsOf(judges, after))
    return undefined;

  const names = judges.map(({ name }) => name);
  const stem = baseName(path).replace(/\..*/, '');
  const isItsOwnTest = (test: Code): boolean =>
    baseName(test.path).replace(/^test_|[._-]?(?:test|spec)?\..*/gi, '') === stem &&
    names.some((name) => callsOf(test, path, name).length > 0);
  const mayBeTheSubject = ENTRY_POINT.test(path) || tests.some(isItsOwnTest);
  const asserts = judges.some((judge) => roleOf(judge) === 'asserts');
  const sources = await sourcesCalling(path, names, project);
  const servesSource = sources.some((source) => !tests.some((test) => test.path === source.path));
  if (!asserts && (mayBeTheSubject || servesSource)) return undefined;
  const isSure = asserts && changesVerdict && !mayBeTheSubject && !servesSource;
  const helper = first.name === 'default' ? path : `${first.name} in ${path}`;
  return {
    kind: 'test-helper',
    level: isSure ? 'protected' : 'note',
    path: after.path,
    message: isSure
      ? `${helper} is an assertion helper, and so part of the tests: fix the code under test, or ask if a test is wrong.`
      : `The failing tests judge their results with ${helper}, so this change could weaken them.`,
  };
}

function reachedFrom(judges: Definition[], code: Code): Definition[] {
  const byName = new Map<string, Definition[]>();
  for (const one of definitionsIn(code)) (byName.get(one.name) ?? byName.set(one.name, []).get(one.name))?.push(one);
  const reached = new Set(judges);
  for (const { body } of reached) {
    for (const word of body.match(/[\w$]+/g) ?? []) {
      byName.get(word)?.forEach((definition) => reached.add(definition));
      byName.delete(word);
    }
  }
  return [...reached];
}

const bare = (text: string): string => text.replace(/[\s;,]/g, '');

/** Every definition that goes by one of these names, so that a second one counts as a change. */
function textOfAll(some: Definition[], code: Code): string {
  const lines = code.spelled.split('\n');
  const names = new Set(some.map(({ name }) => name));
  // In minified code, many definitions share a line.
  const places = new Map<number, number>();
  for (const { line, lastLine } of definitionsIn(code, (name) => names.has(name)))
    places.set(line, Math.max(lastLine, places.get(line) ?? 0));
  return bare([...places].flatMap(([line, lastLine]) => lines.slice(line - 1, lastLine)).join(''));
}

/** An export or an assignment could put another function in a judge's place. */
function mentionsOf(judges: Definition[], { spelled }: Code): string {
  const names = new Set(['assert', ...judges.map(({ name }) => name)]);
  const isJudge = (word: string): boolean => names.has(word);
  return bare((spelled.match(/^\S.*/gm) ?? []).filter((line) => line.split(/[^\w$]/).some(isJudge)).join(''));
}
