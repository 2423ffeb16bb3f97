// VSTest's output, which is the same for xUnit, NUnit and MSTest.
import type { Failure } from '../../events/checks';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, byLine } from '../shared/calls';
import { asMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { NAMES_ON_PLATFORM, sdkAt } from './sdk';

const RESULT = /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[(?:< )?\d+ [hms][ \dhms]*\])?$/;
const SUMMARY = /^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+),/;
/** At normal verbosity each count has a line, and projects that run side by side mix theirs. */
const COUNT = /^(?: {5}(Passed|Failed)| {4}(Skipped)): (\d+)$/;
const STARTED = /^Test run for .+\.(?:dll|exe) ?\(/;
const ABORTED = /^The active test run was aborted\. Reason: (.*)/;
const NO_TESTS = /^No test (?:is available in|matches the given testcase filter)/;
const OTHERS =
  /^(?:Test Run \w+\.|Total tests: |\[xUnit\.net |NUnit Adapter | {2}\S+ -> |Results File: )|: error TESTERROR:/;
/** The terminal logger names a failure on the line after a heading of MSBuild's. */
const TERMINAL_RESULT = /^ {6}(\S.*?) \((?:< ?)?\d[ \dhms]*\): Error Message: ?(.*)$/;
const TERMINAL_SUMMARY = /^Test summary: total: \d+[,;] failed: (\d+)[,;] succeeded: (\d+)[,;] skipped: (\d+)/;
const METHOD = /^([\w.]+)(?: ?\(|$)/;
export const FRAME = /^\s*at .+ in (.+\.(?:cs|fs|vb|razor|cshtml)):(?:line )?(\d+)$/;
const NONE = { passed: 0, failed: 0, skipped: 0 };

export const dotnetTest: Tool = {
  name: 'dotnet test',
  kindOf: byLine({ test: /^dotnet (?:test|vstest) (?!(?:.* )?(?:-t|--list-tests) )/ }),
  wakesOn: /^(?:Test run for |Test summary: |(?:Passed|Failed|Skipped)! )|: error TESTERROR:/,
  read,
  // The terminal logger names no passing test, and the results are in the machine's language.
  variables: () => ({ DOTNET_CLI_UI_LANGUAGE: 'en', MSBUILDTERMINALLOGGER: 'off' }),
  // A TRX file holds only one project and framework, and the next overwrites it.
  report: {
    async ask({ args, folder }) {
      if (args[0] !== 'test' || args.includes('--')) return undefined;
      if ((await sdkAt(folder)).isPlatform)
        return args.includes('--output') ? undefined : { args: NAMES_ON_PLATFORM.filter((it) => !args.includes(it)) };
      return /console;/i.test(args.join()) ? undefined : { args: ['--logger', 'console;verbosity=normal'] };
    },
  },
  place,
  message(lines) {
    const end = lines.findIndex((line) => /^ +(?:Stack Trace:|at \S+\()/.test(line));
    return asMessage(lines.slice(0, end < 0 ? undefined : end).map((line) => line.replace(/^ {3}/, '')));
  },
  focus(failures) {
    const methods = failures.map(methodOf);
    return methods.every(Boolean)
      ? [[...new Set(methods)].map((it) => `FullyQualifiedName~${it}`).join('|')]
      : undefined;
  },
  narrowLine(line) {
    const calls = line.split(' && ');
    return calls.every(takesFilter) ? calls.map((call) => `${call} --filter ${TESTS}`).join(' && ') : undefined;
  },
  needsBuild: ({ args }) => args.some((word) => /^(?:vstest|--no-build|--no-restore|.*\.dll)$/.test(word)),
  alwaysCounts: true,
  goesOn: () => true,
};

function takesFilter(call: string): boolean {
  const bare = call.replace(/"[^"]*"|'[^']*'/g, 'quoted');
  // The newer testing platform leaves filters to each framework.
  const isUnfit = /["'&|;<>#]| --(?:filter|solution|project|no-progress)\b| --(?: |$)/.test(bare);
  return /^dotnet test(?: |$)/.test(call) && !isUnfit;
}

function read(found: Findings): LineReader {
  let open: Block | undefined;
  let isTesting = false;
  return {
    line(text) {
      let match: RegExpExecArray | null;
      if ((match = RESULT.exec(text)) && !text.startsWith('  Failed to ')) {
        const [, word, name = ''] = match;
        open = word === 'Failed' ? found.failure({ name }).detail : undefined;
        if (!open) found.test({ name, status: word === 'Passed' ? 'passed' : 'skipped' });
      } else if ((match = TERMINAL_RESULT.exec(text)))
        open = found.failure({ name: match[1] ?? '' }).detail.addAll([`      ${match[2]}`]);
      else if ((match = SUMMARY.exec(text) ?? TERMINAL_SUMMARY.exec(text))) {
        found.count({ failed: Number(match[1]), passed: Number(match[2]), skipped: Number(match[3]) });
        open = undefined;
      } else if (isTesting && !open && (match = COUNT.exec(text)))
        found.count({ ...NONE, [(match[1] ?? match[2] ?? '').toLowerCase()]: Number(match[3]) });
      else if ((match = ABORTED.exec(text)))
        open = found.failure({ name: 'test host', isLoad: true }).detail.addAll([match[1] ?? '']);
      else if (NO_TESTS.test(text)) found.count(NONE);
      else if (STARTED.test(text)) [isTesting, open] = [true, undefined];
      else if (OTHERS.test(text)) open = undefined;
      else if (text !== '  Error Message:') open?.add(text);
    },
  };
}

/** A passing test has no file to go by, so the name alone is the id. A failure is where its method is. */
export async function place(tests: SeenTest[], places: Places): Promise<void> {
  for (const test of tests) {
    test.owner = places.check.cwd;
    const method = METHOD.exec(test.name)?.[1];
    const frame = method && test.detail?.lines.findLast((line) => line.includes(`${method}(`) && FRAME.test(line));
    if (frame) test.file = await places.file(FRAME.exec(frame)?.[1] ?? '', test.origin);
  }
}

/** A display name selects nothing, so a name is used only if the stack shows it to be a method's. */
function methodOf({ kind, name, detail }: Failure): string | undefined {
  const method = METHOD.exec(name)?.[1];
  return kind === 'test' && method && detail?.includes(`${method}(`) ? method : undefined;
}
