// Python's unittest, and Django's runner, which is built on it.
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, TEST_FILES, byLine, narrowing } from '../shared/calls';
import { asMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';

const HEADING = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)$/;
const VERBOSE_NAME = /^(\w+) \(([\w.]+)\)(?:$| \.\.\.)/;
const VERBOSE_RESULT = /(?:^| \.\.\. )(?:(ok)|skipped .*|expected failure)$/;
const RAN = /^Ran (\d+) tests? in [\d.]+s$/;
const VERDICT = /^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)$/;

const SYNTAX = {
  takesValue: options('-s -t -p --start-directory --top-level-directory --pattern'),
  switches: options('-[vqbfc]+ --verbose --buffer'),
};

export const unittest: Tool = {
  name: 'unittest',
  kindOf: byLine({ test: /^unittest / }),
  takesTestFiles: TEST_FILES,
  wakesOn: /^(?:={6}|Ran \d|\w+ \([\w.]+\))/,
  read,
  message(lines) {
    const subtests = lines.join('\n').split(/^(?=Subtest )/m);
    return asMessage(subtests.map((text) => pythonError(text.split('\n'))));
  },
  place,
  focus: (failures) => (failures.every(({ kind }) => kind === 'test') ? failures.map(({ name }) => name) : undefined),
  narrow: narrowing(/^unittest$/, SYNTAX, ({ options, targets }) => {
    // Discovery from another folder imports modules under names that cannot be imported from here.
    const elsewhere = options.some((word) => /^(-s|--start)/.test(word)) || (targets[0] === 'discover' && targets[1]);
    if (elsewhere && !/(^| )-t \.( |$)/.test(options.join(' '))) return undefined;
    return [...options.filter((word) => SYNTAX.switches.test(word)), TESTS];
  }),
  bail: { program: /^(?:unittest|python[\d.]*|py|coverage)$/, option: /^-[a-z]*f[a-z]*$/ },
  alwaysCounts: true,
  buildsNothing: true,
};

/** The exception that ends the last traceback. */
export function pythonError(lines: string[]): string {
  const lastFrame = lines.findLastIndex((line) => /^ {2}File "/.test(line));
  const error = lines.slice(lastFrame + 1);
  const end = error.findIndex((line) => /^-+ Captured |^Std(?:out|err):$/.test(line));
  return asMessage(
    error.slice(
      Math.max(
        0,
        error.findIndex((line) => /^\S/.test(line)),
      ),
      end < 0 ? undefined : end,
    ),
  );
}

/** Python 3.11 began to put the method in the brackets too. */
const dotted = (method: string, owner: string): string => (owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`);

function read(found: Findings): LineReader {
  let previous = '';
  let running: string | undefined;
  let ran: number | undefined;
  let open: Block | undefined;
  let pastHeading = false;
  /** Subtests fail one by one, but are one test. */
  const failed = new Map<string, SeenTest & { detail: Block }>();
  let unloaded = 0;

  function fail([, method = '', owner = '', subtest = '']: RegExpExecArray): void {
    const isModule = owner.startsWith('unittest.loader.');
    const name = isModule ? method : dotted(method, owner);
    if (isModule) unloaded++;
    const test = failed.get(name) ?? found.failure({ name, isLoad: isModule || FIXTURE.test(method) });
    failed.set(name, test);
    [open, pastHeading] = [test.detail, false];
    if (subtest) open.add(`Subtest${subtest}`);
  }

  function count(total: number, notes: string): void {
    const noted = (word: string): number => Number(new RegExp(`${word}=(\\d+)`).exec(notes)?.[1] ?? 0);
    const skipped = noted('skipped') + noted('expected failures');
    const listed = [...failed.values()].filter((test) => !test.isLoad).length;
    const failures = failed.size ? listed : noted('(?<!expected )failures') + noted('errors');
    found.count({ passed: total - unloaded - failures - skipped, failed: failures, skipped });
    failed.clear();
    [ran, unloaded] = [undefined, 0];
  }

  return {
    line(text) {
      let match: RegExpExecArray | null;
      const followsRule = previous.startsWith('======');
      previous = text;
      if (followsRule && (match = HEADING.exec(text))) fail(match);
      else if ((match = RAN.exec(text))) [ran, open] = [Number(match[1]), undefined];
      else if (ran !== undefined && (match = VERDICT.exec(text))) count(ran, match[1] ?? '');
      else if (open) {
        if (/^(?:-{70}|={70})$/.test(text)) pastHeading = true;
        else if (pastHeading) open.add(text);
      } else {
        if ((match = VERBOSE_NAME.exec(text))) running = dotted(match[1] ?? '', match[2] ?? '');
        if (!running || !(match = VERBOSE_RESULT.exec(text))) return;
        found.test({ name: running, status: match[1] ? 'passed' : 'skipped' });
        running = undefined;
      }
    },
  };
}

/** The file is the longest start of the dotted name that is a module. */
async function place(tests: SeenTest[], places: Places): Promise<void> {
  for (const test of tests) {
    const parts = test.name.split('.');
    for (let length = parts.length - (test.isLoad ? 0 : 2); length > 0 && !test.file; length--) {
      test.file = await places.file(`${parts.slice(0, length).join('/')}.py`, test.origin);
    }
    test.file ??= (await places.frames(test.detail?.frames ?? [], test.origin))[0]?.file;
    if (test.name.startsWith('__main__.')) test.owner = '.';
  }
}
