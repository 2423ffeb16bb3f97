// Maven's Surefire and Failsafe. Their XML reports are preferred when they can be found.
import { operandsOf, options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings } from '../findings';
import { TESTS, DRY_RUN, byLine } from '../shared/calls';
import { classAndMethod, placeByClass } from '../shared/junit';
import type { LineReader, Tool } from '../tool';
import { againstMavenFormatters } from './formatters';

const LEVEL = String.raw`^(?:\[(?:INFO|WARNING|ERROR)\] )?`;
const TOTAL = new RegExp(
  String.raw`${LEVEL}Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$`,
);
const FAILURE = new RegExp(String.raw`${LEVEL}(?!Tests run)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$`);

const TAKES_VALUE = options('-[fPsTD] -pl -rf --file --settings --projects --activate-profiles --threads --define');

export const maven: Tool = {
  name: 'maven',
  extras({ args }) {
    const goals = operandsOf(args, TAKES_VALUE);
    return goals.length
      ? goals.filter((goal) => !/^(?:clean|compile|test-compile|test)$/.test(goal))
      : ['its default goal'];
  },
  async impliedOptions({ args, folder }) {
    const [, goals = ''] = /<defaultGoal>([^<]*)/.exec(await folder.text('pom.xml')) ?? [];
    return operandsOf(args, TAKES_VALUE).length ? [] : (goals.match(/\S+/g) ?? []);
  },
  kindOf: byLine({
    test: /^mvnw? (?!-v(?:ersion)? $|.*-D(?:skipTests|maven\.test\.skip)\b)(?:(?:.* )?(?:test|package|(?:failsafe:)?verify|install) |(?:-\S+ )*$)/,
    lint: /^mvnw? (?:.* )?(?:checkstyle|spotless|pmd|spotbugs):check /,
    build: /^mvnw? (?:.* )?(?:compile|test-compile|package|verify|install) /,
  }),
  againstSettings: againstMavenFormatters,
  wakesOn: /Tests run: |Time elapsed: |No tests to run/,
  read,
  advice: /^\[ERROR\]\s*($|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|Please refer to)/,
  place: placeByClass,
  focus(failures) {
    const tests = failures.map(classAndMethod);
    if (!tests.every((test) => test !== undefined)) return undefined;
    return [
      [...new Set(tests.map(({ className, method }) => (method ? `${className}#${method}` : className)))].join(','),
    ];
  },
  narrow(command) {
    const runsTests = command.words.some((word) => word === 'test' || word === 'package');
    const canNarrow = command.runs(/^mvnw?$/) && runsTests && !/ -Dtest=/.test(command.line);
    return canNarrow ? `${command.line} -Dtest=${TESTS} -Dsurefire.failIfNoSpecifiedTests=false` : undefined;
  },
  rewrites: [{ call: /^mvnw? .*spotless:apply /, unless: DRY_RUN }],
  // When it is quiet, it counts nothing.
  usualReports: { markers: ['pom.xml'], beside: ['pom.xml'], folder: 'target/surefire-reports' },
};

function read(found: Findings): LineReader {
  let open: Block | undefined;
  return {
    line(text) {
      let match: RegExpExecArray | null;
      if (text.endsWith('!') && (match = FAILURE.exec(text))) open = found.failure(identify(match[1] ?? '')).detail;
      else if ((match = TOTAL.exec(text))) {
        const [run = 0, failures = 0, errors = 0, skipped = 0] = match.slice(1).map(Number);
        found.count({ passed: run - failures - errors - skipped, failed: failures + errors, skipped });
        open = undefined;
      } else if (/^\[INFO\] No tests to run\./.test(text)) found.count({ passed: 0, failed: 0, skipped: 0 });
      else if (open && /^(?:\[(?:INFO|WARNING|ERROR)\]|Running |Results ?:)/.test(text)) open = undefined;
      else open?.add(text);
    },
  };
}

/** Surefire 2 prints `method(Class)`, and Surefire 3 `Class.method`. */
function identify(printed: string): { name: string; group?: string } {
  const old = /^([^.(]+)\(([\w.$]+)\)$/.exec(printed);
  if (old) return { name: old[1] ?? '', group: old[2] };
  const [, group, name = printed] = /^([\w.$]+)\.(.+)$/.exec(printed) ?? [];
  return { name, group };
}
