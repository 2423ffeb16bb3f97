// Gradle's console. It counts tests only when some fail, so counts and full messages come from its XML reports.
import type { Block } from '../block';
import type { Findings } from '../findings';
import { TESTS, DRY_RUN, byLine } from '../shared/calls';
import { classAndMethod, placeByClass } from '../shared/junit';
import type { LineReader, Tool } from '../tool';
import { againstGradleFormatters } from './formatters';

const RESULT = /^([^\s>].*?) > (.+) (PASSED|FAILED|SKIPPED)$/;
const TASKS = /^\d+ actionable tasks?: (.*)$/;

const BUILDS = ['build.gradle', 'build.gradle.kts'];
const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
export const GRADLE_FILES = [...BUILDS, ...SETTINGS];

export const gradle: Tool = {
  name: 'gradle',
  extras: ({ args }) =>
    args.filter((word) => /^[:\w]/.test(word) && !/(?:^|:)(?:clean|clean(?:Jvm)?Test|test)$/.test(word)),
  kindOf: byLine({
    test: /^gradlew? (?:.* )?(?<!-x )(?:\S*:)?(?:test|jvmTest|check|build) /,
    lint: /^gradlew? (?:.* )?(?:\S*:)?(?:spotlessCheck|ktlintCheck|detekt|checkstyle\w+) /,
    build: /^gradlew? (?:.* )?(?:\S*:)?(?:build|assemble|classes) /,
  }),
  wakesOn: /^\d+ actionable| (?:PASSED|FAILED|SKIPPED)$/,
  read,
  place: placeByClass,
  focus(failures) {
    // --tests takes one pattern, so several methods are widened to their class.
    const tests = failures.map(classAndMethod);
    const [first] = tests;
    if (!first || tests.some((test) => test?.className !== first.className)) return undefined;
    const isOneMethod = first.method && tests.every((test) => test?.method === first.method);
    return [`${first.className}.${isOneMethod ? first.method : '*'}`];
  },
  async narrow(command, folder) {
    const { line, words } = command;
    if (!command.runs(/^gradlew?$/) || / --tests\b/.test(line) || !/ (\S*:)?test( |$)/.test(line)) return undefined;
    // The filter fails each project in which it matches nothing.
    const spansProjects = words.includes('test') && /^\s*include\b/m.test(await folder.text(...SETTINGS));
    return spansProjects ? undefined : line.replace(/ (\S*:)?test(?= |$)/, `$& --tests ${TESTS}`);
  },
  rewrites: [{ call: /^gradlew? .*(?<!-x |--exclude-task[ =])(?:spotlessApply|ktlintFormat) /, unless: DRY_RUN }],
  againstSettings: againstGradleFormatters,
  usualReports: {
    markers: GRADLE_FILES,
    beside: BUILDS,
    folder: 'build/test-results',
    kept: /build\/test-results\/test\//,
  },
};

function read(found: Findings): LineReader {
  let open: Block | undefined;
  return {
    line(text) {
      if (open && text.startsWith('    ')) return open.add(text);
      open = undefined;
      let match: RegExpExecArray | null;
      if (text.endsWith('ED') && (match = RESULT.exec(text))) {
        const test = { group: match[1], name: match[2] ?? '' };
        if (match[3] === 'FAILED') open = found.failure(test).detail;
        else found.test({ ...test, status: match[3] === 'PASSED' ? 'passed' : 'skipped' });
      } else if ((match = TASKS.exec(text))) {
        found.recognise();
        if (/up-to-date|from cache/.test(match[1] ?? '')) found.sawUpToDateTasks();
      }
    },
  };
}
