// The programs that hold a CMake project's tests, with or without CTest.
import { posix } from 'node:path';
import type { Call } from '../call';
import type { Folder } from '../folder';

const IN_TESTS = /^(?:tests?|unit-?tests?)\/CMakeLists\.txt$/i;
const EXECUTABLE = /^\s*add_executable\s*\(\s*([\w.+-]+|\$\{PROJECT_NAME\})\s/gim;
const RENAMED = /set_target_properties\s*\(\s*(\S+)[^)]*?\bOUTPUT_NAME\s+"?([^\s")]+)/gi;
const MOST_PROGRAMS = 3;
const MOST_LISTS = 50;

/** Those of the project's folder of tests, if they are few, plainly named, and built where CMake puts them by itself. */
export async function testProgramsOf(folder: Folder): Promise<{ home: string; names: string[] } | undefined> {
  const file = (await folder.list()).find((path) => IN_TESTS.test(path));
  if (!file) return undefined;
  const text = await folder.text(file);
  const project = /^\s*project\s*\(\s*([\w.+-]+)/im.exec(text)?.[1] ?? '';
  const renamed = new Map([...text.matchAll(RENAMED)].map(([, target = '', name = '']) => [target, name]));
  const targets = [...text.matchAll(EXECUTABLE)].map(([, target = '']) => target);
  const names = targets.map((target) => renamed.get(target) ?? (target.startsWith('$') ? project : target));
  const isMoved = /OUTPUT_(?:DIRECTORY|PATH)/.test(await folder.text('CMakeLists.txt', file));
  const arePlain =
    names.length > 0 && names.length <= MOST_PROGRAMS && names.every((name) => /^[\w.+-]*test[\w.+-]*$/i.test(name));
  return arePlain && !isMoved ? { home: posix.dirname(file), names } : undefined;
}

/** CI may start by hand a program that the check starts through CTest, or from its own build. */
export async function starts(folder: Folder, call: Call, command: string): Promise<boolean> {
  // Its folder may be worked out.
  const program = call.program.replace(/^\$_/, '');
  if (call.args.length || !/^[\w-]*test[\w-]*$/i.test(program)) return false;
  if (!command.includes('ctest ')) return command.includes(`/${program}`);
  const lists = (await folder.list()).filter((path) => path.endsWith('CMakeLists.txt')).slice(0, MOST_LISTS);
  const registered = new RegExp(`(?:add_test|_discover_tests)\\s*\\([^)]*(?<![\\w-])${program}(?![\\w-])`, 'i');
  return registered.test(await folder.text(...lists));
}
