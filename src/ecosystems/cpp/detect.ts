import { posix } from 'node:path';
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Candidate, Hints } from '../detection';
import type { Folder } from '../folder';
import { buildFolder } from '../shared/scratch';
import { textOfWorkflows } from '../shared/workflows';
import { presetFor } from './presets';
import { testProgramsOf } from './test-programs';
import { testTargetIn } from './test-target';

export const LISTS = 'CMakeLists.txt';
const PROJECT = /^\s*project\s*\(\s*"?([\w.+-]*)/im;
const ENABLES_TESTS = /^\s*(?:enable_testing\s*\(|include\s*\(\s*CTest\s*\))/im;
/** Also through a macro of the project's, or as a variable of the cache. */
const OPTION = /^\s*(?:\w*option\s*\(|\w+\s*\(\s*BOOL\s|set\s*\((?=.* CACHE BOOL (?!.*FORCE)))\s*(\w+)/gim;
const ASKS_FOR_TESTS = /^(?:(?:build|enable|with) )*(?:unit ?)?test(?:s|ing)?$|^(?:enable )?developer mode$/;
/** A failing test would then stop the build, and hide the others. */
const TESTS_IN_BUILD = /POST_BUILD\w*TEST|TESTS?\w*_(?:POST|AFTER|ON|DURING)_BUILD/i;
/** It fetches the test framework into the build, without which configuring fails. */
const FETCHES = /(?:DOWNLOAD|FETCH)_(?:DEP|G(?:OOGLE)?TEST|CATCH|DOCTEST)/;
const NEEDS_MORE = /TEST|WITH|USE|SSL|FUZZ|BENCH|COV|SAN|VALGRIND|CUDA|MPI/i;
const REMOVES = /^\s*file\s*\(\s*(?:RENAME|REMOVE)\s+"?\$\{\w+_SOURCE_DIR\}\/([^\s")]+)/gim;
/** It would enter our temporary build in the user's home folder, for other projects to find. */
const REGISTERS = /^\s*export\s*\(\s*PACKAGE\b/im;
const OTHERS_CODE =
  /(?:^|\/)(?:third[-_]?party|3rd[-_]?party|extern(?:al)?s?|deps|contrib|examples?|g(?:oogle)?test)\//i;
const MOST_FILES = 200;
/** With no number, make starts every compiler at once. */
const JOBS = 4;

export async function detect(folder: Folder, { env = process.env }: Hints): Promise<Candidate[]> {
  const text = await folder.text(LISTS);
  if (!PROJECT.test(text) || (await isPartOfAnother(folder))) return [];
  const own = `${text}\n${await folder.text(...(await modulesOf(folder)))}`;
  const out = buildFolder('cmake', folder.path);
  // Release builds drop `assert`. Visual Studio takes the configuration when it builds, and not before.
  const debug = (option: string): string => (LOCAL_SHELL === 'cmd' ? ` ${option} Debug` : '');
  const preset = await presetFor(folder, env);
  const lost = await sourceRemovedBy(text, folder);
  const renames = lost ? optionsOf(text).filter((name) => /rename/i.test(name)) : [];
  const build = (source: string, switches: string[]): string =>
    [
      `cmake -S ${quote(source, LOCAL_SHELL)} -B ${out} -DCMAKE_BUILD_TYPE=Debug`,
      ...(preset && source === '.' ? [`--preset ${quote(preset, LOCAL_SHELL)}`] : []),
      ...switches.map((name) => `-D${name}=ON`),
      ...[...renames, ...optionsOf(own).filter((name) => TESTS_IN_BUILD.test(name))].map((name) => `-D${name}=OFF`),
      ...(REGISTERS.test(own) ? ['-DCMAKE_EXPORT_NO_PACKAGE_REGISTRY=ON'] : []),
      `&& cmake --build ${out}${debug('--config')} -j ${JOBS}`,
    ].join(' ');

  const enabled = await whereTestsAreEnabled(folder);
  const programs = enabled === undefined ? await testProgramsOf(folder) : undefined;
  const found = enabled ?? programs?.home;
  const home = found && (await usesInstalled(folder.at(found), text)) ? undefined : found;
  if (home === undefined) return [{ name: 'build', kind: 'build', command: build('.', []), optional: true }];
  const isApart = home !== '.' && PROJECT.test(await folder.at(home).text(LISTS)) && !adds(text, home);
  // CTest sees only the tests at and below the folder that enables them.
  const tests = isApart || home === '.' ? out : `${out}/${quote(home, LOCAL_SHELL)}`;
  const inCi = await textOfWorkflows(folder.root);
  const fetches = optionsOf(own).filter((name) => FETCHES.test(name) && inCi.includes(`${name}=ON`));
  const switches = [
    ...[own, ...(await partsOf(folder))].flatMap(testSwitches),
    ...fetches,
    ...(await alwaysOn(optionsOf(own), inCi, folder)),
  ];
  const ctest = `ctest --test-dir ${tests}${debug('-C')} --output-on-failure --no-tests=error`;
  const started = programs?.names.map((name) => `${tests}/${LOCAL_SHELL === 'cmd' ? 'Debug/' : ''}${name}`);
  const lists = await folder.text(...(await shallowest(folder, (path) => path.endsWith(`/${LISTS}`))));
  const target = testTargetIn(`${own}\n${lists}`, PROJECT.exec(text)?.[1] ?? '');
  const built = build(isApart ? home : '.', switches) + (target ? ` --target ${target.name}` : '');
  const command = [built, ...(target?.isWhole && !started ? [] : (started ?? [ctest]))].join(' && ');
  const leftOut = {
    what: `the tests of ${folder.at(LISTS).path}`,
    reason: `Configuring it removes ${lost}. List the check in your config to run it anyway.`,
  };
  const check: Candidate = { name: 'test', kind: 'test', command };
  if (target?.isWhole) check.env = { CTEST_OUTPUT_ON_FAILURE: '1' };
  return [lost && !renames.length ? { ...check, optional: true, leftOut } : check];
}

/** Such a project tries the package as others would use it, and so needs it installed first. */
async function usesInstalled(folder: Folder, top: string): Promise<boolean> {
  const [text, name = ''] = [await folder.text(LISTS), PROJECT.exec(top)?.[1]];
  const wanted = [...text.matchAll(/^find_package\s*\(\s*([\w.+-]+)[^)]*REQUIRED/gim)].map(([, it = '']) => it);
  return wanted.includes(name) && PROJECT.test(text) && !adds(top, folder.path);
}

/** The options that have tests of their own, and that CI turns on whenever it sets any. */
async function alwaysOn(options: readonly string[], inCi: string, folder: Folder): Promise<string[]> {
  const lines = inCi
    .replace(/\\\r?\n/g, ' ')
    .split('\n')
    .filter((line) => options.some((name) => line.includes(`-D${name}=`)));
  const tests = await folder.text(`test/${LISTS}`, `tests/${LISTS}`);
  return options.filter(
    (name) =>
      lines.length > 0 &&
      lines.every((line) => line.includes(`-D${name}=ON`)) &&
      !NEEDS_MORE.test(name) &&
      new RegExp(String.raw`^( *)if ?\(${name}\)(?:\n+\1 .*)*?\badd_test\b`, 'im').test(tests),
  );
}

/** For a project that only gathers others and has no code of its own, the lists of those. */
async function partsOf(folder: Folder): Promise<string[]> {
  const sources = (await folder.ownFiles()).filter((file) => /\.(?:c|cc|cpp|cxx)$/.test(file));
  const tops = [...new Set(sources.map((file) => file.split('/')[0]!))];
  const texts = await Promise.all(tops.slice(0, MOST_FILES).map((top) => folder.text(`${top}/${LISTS}`)));
  return texts.every((text) => PROJECT.test(text)) ? texts : [];
}

/** A file of the project's that configuring would move or delete, so that a generated one is found in its place. */
async function sourceRemovedBy(text: string, folder: Folder): Promise<string | undefined> {
  const files = await folder.list();
  return [...text.matchAll(REMOVES)].map(([, name = '']) => name).find((name) => files.includes(name));
}

const optionsOf = (text: string): string[] => [...new Set([...text.matchAll(OPTION)].map(([, name = '']) => name))];

/** A folder with no `project` of its own is only ever a part. */
export async function holds(parent: Folder, child: Folder, checks: readonly Candidate[]): Promise<boolean> {
  if (checks.some(({ command }) => command.startsWith(`cmake -S ${parent.pathTo(child.path)} `))) return true;
  return !PROJECT.test(await child.text(LISTS)) || OTHERS_CODE.test(`${child.path}/`) || isPartOfAnother(child);
}

/** Whether this CMake code adds the folder at `path`, or one on the way to it. */
function adds(text: string, path: string): boolean {
  const added = [...text.matchAll(/^\s*add_subdirectory\s*\(\s*"?(?:\$\{\w+\}\/|\.\/)?([^\s")]+)/gim)];
  return added.some(([, name = '']) => `${path}/`.startsWith(name.replace(/\/?$/, '/')));
}

async function isPartOfAnother(folder: Folder): Promise<boolean> {
  for (const above of folder.lineage().slice(1))
    if (adds(await above.text(LISTS), above.pathTo(folder.path))) return true;
  return false;
}

/** The folder nearest to the top that turns testing on. A module is taken to be included from the top. */
async function whereTestsAreEnabled(folder: Folder): Promise<string | undefined> {
  if (ENABLES_TESTS.test(await folder.text(LISTS, ...(await modulesOf(folder))))) return '.';
  for (const file of await shallowest(folder, (path) => path.endsWith(`/${LISTS}`)))
    if (ENABLES_TESTS.test(await folder.text(file))) return posix.dirname(file);
  return undefined;
}

const modulesOf = (folder: Folder): Promise<string[]> =>
  shallowest(folder, (path) => /^(?:(?!test)(?:[^/]+\/)?cmake\/(?:.*\/)?)?[^/]+\.cmake$/i.test(path));

async function shallowest(folder: Folder, isWanted: (path: string) => boolean): Promise<string[]> {
  const files = (await folder.ownFiles()).filter((path) => isWanted(path) && !OTHERS_CODE.test(path));
  return files.sort((a, b) => a.split('/').length - b.split('/').length).slice(0, MOST_FILES);
}

/** The options that build the ordinary tests, which are often off: `SHOP_BUILD_TESTS`, but not `SHOP_CUDA_TESTS`. */
function testSwitches(text: string): string[] {
  const names = [...new Set([...optionsOf(text), ...undeclaredIn(text)])];
  const project = PROJECT.exec(text)?.[1] ?? '';
  const prefixes = names.map((name) => wordsOf(name)[0]);
  const own = new Set([
    project.toLowerCase(),
    ...wordsOf(project),
    ...prefixes.filter((word, index) => prefixes.indexOf(word) !== index),
  ]);
  const isPlain = (word: string): boolean => !own.has(word) || /^test/.test(word);
  return names.filter((name) => ASKS_FOR_TESTS.test(wordsOf(name).filter(isPlain).join(' ')));
}

/** A switch needs no declaration. CTest's own is on already. */
const undeclaredIn = (text: string): string[] =>
  [...text.matchAll(/^\s*if\s*\(\s*(\w*TEST\w*)\s*\)/gim)].flatMap(([, name = '']) =>
    name === 'BUILD_TESTING' || new RegExp(`set\\s*\\(\\s*${name}\\b`, 'i').test(text) ? [] : name,
  );

const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z]{2})(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[^a-z\d]+/);
