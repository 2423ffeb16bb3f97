// To CTest, a test is one start of a program, however many cases that program holds.
import { options } from '../../shell/words';
import type { TestCounts } from '../../events/checks';
import type { Block } from '../block';
import type { Findings } from '../findings';
import { TESTS, byLine } from '../shared/calls';
import { readCases } from '../shared/junit';
import type { LineReader, Report, Tool } from '../tool';
import { messageOf, placeTests } from './test-files';

const RESULT = /^ *\d+\/\d+ Test +#(\d+): (.+?) \.+(?: {3}(Passed)|([\w ]*\*\*\*.*?)) +[\d.]+ sec$/;
const STARTED = /^ +Start +\d+: /;
const SUMMARY = /^\d+% tests passed(?:, \d+ tests? failed)? out of (\d+)/;
const NUMBERED = /^(\d+): ?(.*)$/;
/** What GoogleTest, Unity and `ctest -V` print of all that went well. */
const ROUTINE =
  /^(?:\[(?:[-=]{10}| RUN +| +OK | +(?:PASSED|SKIPPED|DISABLED) +)\]|Running main\(\) from|Note: Google Test|\S+:\d+:\w+:PASS$|\S+:\d+: Skipped$|Test (?:command|timeout computed)|Working Directory:|test \d+$)/;
const RECAP = /^(?:\[ {2}FAILED {2}\] (?!.* ms\)$)| *\d+ FAILED TESTS?$| {2}YOU HAVE \d+ DISABLED)/;
const CHOOSES_TESTS = / (?:-[RIS]|--tests-regex|--rerun-failed|--build-and-test)/;

const junit: Report = {
  // Its usual output names every test. With these options, or a preset that may hold them, it does not.
  ask: ({ args }, file) =>
    args.some((word) => /^(?:-Q|--quiet|--progress|--preset\b.*)$/.test(word)) && !args.includes('--output-junit')
      ? { args: ['--output-junit', file] }
      : undefined,
  async read(xml, found, clean) {
    const cases = await readCases(xml, clean);
    if (!cases) return;
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const { name, status: said, excuse, output } of cases) {
      // The report calls a test skipped that could not be started.
      const status = excuse && !/^SKIP_|^Disabled/.test(excuse) ? 'failed' : said;
      const lines = output.split('\n').filter((line) => !ROUTINE.test(line) && !RECAP.test(line));
      counts[status]++;
      if (status === 'failed') found.failure({ name, message: messageOf(lines) }).detail.addAll(lines);
      else found.test({ name, status });
    }
    found.count(counts);
  },
};

export const ctest: Tool = {
  name: 'ctest',
  kindOf: byLine({ test: /^ctest (?!(?:.* )?(?:-[NDSM]|--show-only\S*|--version|--dashboard|--script|Submit) )/ }),
  extras: ({ args }) => args.filter((word) => word === '--build-and-test'),
  wakesOn: /^Test project /,
  read,
  report: junit,
  variables: ({ CTEST_PROGRESS_OUTPUT }): Record<string, string> =>
    CTEST_PROGRESS_OUTPUT ? { CTEST_PROGRESS_OUTPUT: '0' } : {},
  place: placeTests,
  focus(failures) {
    const names = failures.map(({ name }) => name.replace(/[\\^$.*+?()[\]|]/g, '\\$&'));
    return failures.every(({ kind }) => kind === 'test') ? [`^(${names.join('|')})$`] : undefined;
  },
  narrowLine(line) {
    const [, before, last] = /^((?:cmake [^&|;]*&& )*)(ctest(?: [^&|;<>#]*)?)$/.exec(line) ?? [];
    return last && !CHOOSES_TESTS.test(last) ? `${before}${last} -R ${TESTS}` : undefined;
  },
  needsBuild: () => true,
  alwaysCounts: true,
  goesOn: () => true,
  bail: { program: /^ctest$/, option: options('--stop-on-failure') },
};

function read(found: Findings): LineReader {
  let counts = { passed: 0, failed: 0, skipped: 0 };
  let open: Block | undefined;
  /** With `-V`, a test's output comes before its result, each line after the test's number. */
  const running = new Map<string, Block>();
  /** `--repeat` gives a test several results, and the last one stands. */
  const results = new Map<string, { name: string; status: keyof TestCounts; detail?: Block; how: string }>();

  function report(): void {
    for (const { name, status, detail, how } of results.values()) {
      counts[status]++;
      if (!detail) found.test({ name, status });
      else found.failure({ name, detail, message: [how, messageOf(detail.lines)].filter(Boolean).join('\n') });
    }
    results.clear();
  }

  return {
    line(text) {
      const [, number, name = '', passed, verdict = ''] = (text.endsWith(' sec') && RESULT.exec(text)) || [];
      if (number) {
        const status = passed ? 'passed' : /Skipped|Disabled/.test(verdict) ? 'skipped' : 'failed';
        open = status === 'failed' ? (running.get(number) ?? found.block()) : undefined;
        const how = verdict.replace(/\*\*\*(?:Failed|Exception:)?/, '').trim();
        results.set(number, { name, status, detail: open, how });
        running.delete(number);
        found.recognise();
      } else if (STARTED.test(text)) open = undefined;
      else if (SUMMARY.test(text) || text === 'No tests were found!!!') {
        const isWhole = results.size >= Number(SUMMARY.exec(text)?.[1] ?? 0);
        report();
        if (isWhole) found.count(counts);
        [counts, open] = [{ passed: 0, failed: 0, skipped: 0 }, undefined];
      } else {
        const [, owner = '', own = ''] = NUMBERED.exec(text) ?? [];
        if (own.startsWith('Test command: ')) running.set(owner, found.block());
        const [block, said] = running.has(owner) ? [running.get(owner), own] : [open, text];
        if (!ROUTINE.test(said) && !RECAP.test(said)) block?.add(said);
      }
    },
    end: report,
  };
}
