// Some projects keep their tests out of the usual build, and give them a target of their own.

const LEAVES_TESTS_OUT =
  /^\s*add_subdirectory\s*\(\s*"?\w*tests?"?\s+EXCLUDE_FROM_ALL|^\s*add_(?:executable|library)\s*\((?=[^)]*test)[^)]*\bEXCLUDE_FROM_ALL/im;
const TARGET = /^\s*add_custom_target\s*\(\s*([\w-]+)([^)]*)/gim;
const FOR_ALL_TESTS = /^(?:(?:build|all|unit|run)[-_]?)*(?:check|tests?(?:it)?)$/i;
/** A macro that registers a test is named for that too. */
const REGISTERS = /^\s*(?!enable_testing|(?:end)?(?:if|function|macro))\w*(?:test|check)\w*\s*\(/im;

export interface TestTarget {
  name: string;
  /** Building it is all that there is to do: it starts CTest, or the tests only have to compile. */
  isWhole: boolean;
}

/** `lists` is the text of all of the project's own CMake files. */
export function testTargetIn(lists: string, project: string): TestTarget | undefined {
  if (!LEAVES_TESTS_OUT.test(lists)) return undefined;
  const isForTests = (name = ''): boolean =>
    FOR_ALL_TESTS.test(name.toLowerCase().replace(project.toLowerCase(), '').replace(/^[-_]/, ''));
  const [, name, rest = ''] = [...lists.matchAll(TARGET)].find((match) => isForTests(match[1])) ?? [];
  if (!name || /^\s+ALL\b/.test(rest)) return undefined;
  return { name, isWhole: /ctest/i.test(rest) || !REGISTERS.test(lists) };
}
