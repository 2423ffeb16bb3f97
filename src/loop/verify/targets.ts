import { posix } from 'node:path';
import type { Failure } from '../../events/checks';
import type { Target, TestTarget } from '../../events/panel';
import { textOf } from '../../patch/change';
import type { Workspace } from '../../workspace/workspace';
import { type CheckFailure, type Evidence, openFailures } from './evidence';

/** How runners join the titles of a test, and what may follow the last: a subtest, parameters or an ordinal. */
const BETWEEN_TITLES = '(?: > |::|[/.])';
const AFTER_TITLES = `(?:$| > |::|[/[(]| \\(\\d+\\)$)`;
/** A file with such a name is imported by the name of its folder. */
const FOLDER_MODULE = /^(index|mod|__init__)$/;

type Test = Pick<Failure, 'file' | 'line' | 'name'>;

/** The failures that the user pointed at. Undefined if the checks show no sign of it, failing or passing. */
export async function failuresAt(
  target: Target,
  evidence: Evidence,
  workspace: Workspace,
): Promise<CheckFailure[] | undefined> {
  const all = openFailures(evidence);
  const where = (matches: (failure: Failure) => boolean): CheckFailure[] =>
    all.filter(({ failure }) => matches(failure));
  const passing = evidence
    .flatMap(({ result }) => result.cases)
    .filter(({ status }) => status === 'passed')
    .map(({ id, file }) => ({ id, file, name: file && id.startsWith(`${file}::`) ? id.slice(file.length + 2) : id }));

  switch (target.kind) {
    case 'failure': {
      const same = all.filter(({ check, failure }) => check === target.check && failure.id === target.id);
      const distance = ({ failure: { line = 0, column = 0 } }: CheckFailure): number =>
        Math.abs(line - (target.line ?? 0)) * 1000 + Math.abs(column - (target.column ?? 0));
      if (same.length) return same.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
      return passing.some(({ id }) => id === target.id) ? [] : undefined;
    }
    case 'problem': {
      const onLine = where(({ file, line }) => file === target.file && line === target.line);
      const alike = onLine.filter(({ failure }) => isSameProblem(failure, target));
      return [alike, onLine].find((found) => found.length);
    }
    case 'tests': {
      const isInFile = ({ file }: Test): boolean => file === undefined || file === target.file;
      const tests = all.filter(({ failure }) => failure.kind === 'test' && isInFile(failure));
      const known: Test[] = [...tests.map(({ failure }) => failure), ...passing.filter(isInFile)];
      const ways = target.tests.flatMap((test) => waysToMatch(test).find((way) => known.some(way)) ?? []);
      return ways.length ? tests.filter(({ failure }) => ways.some((way) => way(failure))) : undefined;
    }
    case 'path': {
      const isInside = (file = ''): boolean => `${file}/`.startsWith(`${target.path}/`);
      const users = await testFilesUsing(target.path, all, workspace);
      const found = where(
        ({ file, frames = [] }) => isInside(file) || frames.some((frame) => isInside(frame.file)) || users.has(file),
      );
      return found.length || passing.some(({ file }) => isInside(file)) ? found : undefined;
    }
  }
}

/** Whether a check's failure is the one that another tool reports on that line. */
export function isSameProblem(failure: Failure, other: { message: string; rule?: string }): boolean {
  // TypeScript's editor support gives 2322 for the compiler's TS2322.
  if (failure.rule && other.rule && [other.rule, `TS${other.rule}`].includes(failure.rule)) return true;
  const gistOf = (message: string): string =>
    message
      .split('\n')[0]!
      .toLowerCase()
      .replace(/^(error|warning): |\.?\s*$/g, '');
  const [ours, theirs] = [gistOf(failure.message), gistOf(other.message)];
  return ours !== '' && theirs !== '' && (other.message.toLowerCase().includes(ours) || ours.includes(theirs));
}

/** From the surest to the loosest. Test extensions and runners differ in which of a test's groups they name. */
function waysToMatch({ titles, lines }: TestTarget): ((test: Test) => boolean)[] {
  const named = (from: number, before: string): ((test: Test) => boolean) => {
    const words = titles.slice(from).map((title) => title.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    const pattern = new RegExp(`${before}${words.join(BETWEEN_TITLES)}${AFTER_TITLES}`);
    return ({ name }) => pattern.test(name);
  };
  const isWithin = ({ line = 0 }: Test): boolean => !!lines && line >= lines.start && line <= lines.end;
  return [named(0, '^'), isWithin, ...titles.map((_, from) => named(from, `(?:^|${BETWEEN_TITLES})`))];
}

/** A failed assertion's stack does not hold the code under test, so a test is tied to it by its name or its imports. */
async function testFilesUsing(
  path: string,
  failures: CheckFailure[],
  workspace: Workspace,
): Promise<Set<string | undefined>> {
  const users = new Set<string | undefined>();
  if ((await workspace.stat(path))?.kind !== 'file') return users;
  const { name, dir } = posix.parse(path);
  const module = FOLDER_MODULE.test(name) ? posix.basename(dir) : name;
  const files = new Set(failures.flatMap(({ failure }) => (failure.kind === 'diagnostic' ? [] : (failure.file ?? []))));
  for (const file of files) {
    const lines = textOf(await workspace.read(file)).split('\n');
    const imported = lines
      .filter((line) => /\b(import|from|require|use)\b/.test(line))
      .flatMap((line) => line.split(/[^\w-]+/));
    const tested = posix.parse(file).name.replace(/^test_|[._-](test|spec)$|Tests?$/, '');
    if (module && (tested === module || imported.includes(module))) users.add(file);
  }
  return users;
}
