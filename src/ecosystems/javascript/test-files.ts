// What the JavaScript runners share. node:test, Mocha and TAP print a test's titles but not its file, so the titles
// are looked up in the source: a test then has the same id when it passes as when it fails.
import { posix } from 'node:path';
import type { Failure } from '../../events/checks';
import type { SeenTest } from '../findings';
import type { Places } from '../places';
import { isUnder } from '../shared/paths';
import { asMessage, leadingMessage } from '../shared/text';

const MOST_FILES = 5000;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_PATH = /(?:^|\/)(?:tests?|specs?|__tests__|e2e)[/.-]|[._-](?:test|spec)\.\w+$/;
const TITLE =
  /\b(?:test|tape|it|describe|suite|context|specify)(?:\.\w+)?\(\s*(['"`])((?:\\.|(?!\1).){1,500})\1(\s*\+)?/g;

export const isTestScript = (path: string): boolean => SCRIPT.test(path) && TEST_PATH.test(path);

/** Whether a top-level test's name is really a file, which node:test reports as one test when it has none. */
export function namesFile(name: string, command: string): boolean {
  if (!SCRIPT.test(name)) return false;
  const path = name.replaceAll('\\', '/');
  return /^(?:\/|[a-z]:\/)/i.test(path) || command.includes(name) || (isTestScript(path) && !/^[^/]* /.test(path));
}

/** Test files as arguments. Most runners read them as patterns, so a name with `special` characters may match nothing. */
export function focusOnFiles(special?: RegExp) {
  return (failures: readonly Failure[], files: readonly (string | undefined)[]): string[] | undefined => {
    const isOwnFile = ({ id, file }: Failure): boolean =>
      id === file || id.startsWith(`${file}::`) || isTestScript(file ?? '');
    const usable = files.filter((file): file is string => !!file && SCRIPT.test(file) && !special?.test(file));
    return usable.length === files.length && failures.every(isOwnFile) ? usable : undefined;
  };
}

export const GLOB_CHARACTERS = /[*?[\]{}()!]/;

interface TestFile {
  path: string;
  titles: Set<string>;
  /** The fixed beginnings of titles that are put together at run time. */
  beginnings: string[];
}

export async function placeByTitles(tests: SeenTest[], places: Places): Promise<void> {
  for (const origin of new Set(tests.map((test) => test.origin))) {
    const folder = await places.folder(origin);
    const own = tests.filter((test) => test.origin === origin && test.titles);
    if (!own.length) continue;
    const candidatesFor = titleIndex(await testFiles(folder, places), own, places);
    const taken = new Set<string>();
    // Failures go first, since their stacks tell apart two files with the same titles.
    for (const test of [...own.filter((it) => it.detail), ...own.filter((it) => !it.detail)]) {
      const candidates = candidatesFor(test.titles ?? []);
      const printed = [...(test.at ? [test.at] : []), ...(test.detail?.frames ?? []).toReversed()];
      const shown = (await places.frames(printed, origin)).map(({ file }) => file);
      const home =
        shown.find((file) => candidates.includes(file)) ??
        candidates.find((file) => !taken.has(`${file}::${test.name}`)) ??
        candidates[0];
      taken.add(`${home}::${test.name}`);
      test.owner = home ?? folder;
      test.file = shown.find((file) => file === home) ?? shown.find(isTestScript) ?? home;
    }
  }
}

function testFiles(folder: string, places: Places): Promise<TestFile[]> {
  return places.once(`titles ${folder}`, async () => {
    const scripts = (await places.ownFiles()).filter((path) => SCRIPT.test(path) && isUnder(path, folder));
    const named = namedInCommand(places);
    const paths = scripts.filter((path) => TEST_PATH.test(path) || named(path));
    return places.readEach(paths.slice(0, MOST_FILES), (text, path) => {
      const file: TestFile = { path, titles: new Set(), beginnings: [] };
      for (const [, , literal = '', isJoined] of text.matchAll(TITLE)) {
        const [fixed = '', ...rest] = literal.replace(/\\(.)/g, '$1').split('${');
        if (!rest.length && !isJoined) file.titles.add(fixed.trim());
        else if (fixed) file.beginnings.push(fixed);
      }
      return file;
    });
  });
}

function namedInCommand({ check }: Places): (path: string) => boolean {
  const words = check.command.split(/[\s'"]+/).filter((word) => /[./]/.test(word));
  const paths = words.map((word) => posix.join(check.cwd, word.replace(/\*.*/, '')).replace(/\/$/, ''));
  return (path) => paths.some((it) => it !== '.' && it !== check.cwd && isUnder(path, it));
}

/** Gives the files that hold most of a test's titles, those likeliest to have been run first. */
function titleIndex(files: TestFile[], tests: SeenTest[], places: Places): (titles: string[]) => string[] {
  const seen = new Set(tests.flatMap((test) => test.titles ?? []));
  const named = namedInCommand(places);
  const likelihood = ({ path, titles }: TestFile): number =>
    Number(named(path)) + Number([...titles].every((title) => seen.has(title))) / 2;
  const rank = new Map(files.map((file) => [file, likelihood(file)]));
  const holders = new Map<string, TestFile[]>();
  for (const file of files) {
    for (const title of file.titles) holders.set(title, [...(holders.get(title) ?? []), file]);
  }
  const templated = files.filter((file) => file.beginnings.length);
  const holdersOf = (title: string): TestFile[] =>
    holders.get(title) ?? templated.filter((file) => file.beginnings.some((it) => title.startsWith(it)));

  return (titles) => {
    const scores = new Map<TestFile, number>();
    for (const file of titles.flatMap(holdersOf)) scores.set(file, (scores.get(file) ?? 0) + 1);
    const best = Math.max(...scores.values());
    return [...scores.keys()]
      .filter((file) => scores.get(file) === best)
      .sort((a, b) => (rank.get(b) ?? 0) - (rank.get(a) ?? 0))
      .map((file) => file.path);
  };
}

/** The error in what a crashed Node process printed, after the source that it quotes. */
export function crashMessage(lines: readonly string[]): string {
  const start = lines.findLastIndex((line) => /^(?:Uncaught )?(?:[\w.]*Error|[\w.]+Exception)\b.*:/.test(line));
  return start < 0 ? asMessage(lines.filter(Boolean).slice(-8)) : leadingMessage(lines.slice(start));
}

/** A few tests would miss a coverage threshold, and so fail although they pass. */
export const withoutCoverage = (words: string[]): string[] =>
  words.filter((word) => !/^--coverage(=true)?$/.test(word));

export const UPDATES_SNAPSHOTS = '-u --update(=true)? --update-?[sS]napshots?*';
/** `-b` may stand among other letters. */
export const BAIL_LETTER = /^-[a-zA-Z]*b[a-zA-Z]*(?:=|\d|$)/;
