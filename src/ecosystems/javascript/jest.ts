import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, TEST_FILES, byLine, narrowing, rewritesWith } from '../shared/calls';
import { indentOf, leadingMessage, tally } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { jestReport } from './reports';
import { BAIL_LETTER, UPDATES_SNAPSHOTS, withoutCoverage, focusOnFiles } from './test-files';

const FILE = /^ ?(?:PASS|FAIL) +(\S.*?\.[cm]?[jt]sx?)(?: \(.*\))?$/;
const RESULT = /^ +([✓√✕×○✎]) (?:(?<=[○✎] )(?:skipped|todo) )?(.*?)(?: \([\d.]+ m?s\))?$/;
const FAILURE = /^ {2}● (.+)$/;
const SUMMARY = /^Tests: +(.*\d+ total)$/;
const LOAD_FAILURE = 'Test suite failed to run';

const SYNTAX = {
  takesValue: options('-c --config -w --maxWorkers --env --testTimeout --rootDir'),
  switches: options('-i --runInBand --ci --coverage --verbose --silent --passWithNoTests --forceExit --no-*'),
};

export const jest: Tool = {
  name: 'jest',
  kindOf: byLine({ test: /^jest / }),
  takesTestFiles: TEST_FILES,
  wakesOn: /^(?: ?(?:PASS|FAIL) |Tests: |No tests found)/,
  read,
  place,
  report: jestReport,
  focus: (failures, files, template) =>
    focusOnFiles(template.includes('--runTestsByPath') ? undefined : /[*?[\]{}()+^$|\\]/)(failures, files),
  message(lines) {
    // After a page of advice on syntax that Jest could not parse comes the error itself.
    const details = lines.findIndex((line) => line.trim() === 'Details:');
    const error = lines.findIndex((line, index) => index > details && /^\s*\w*Error: /.test(line));
    return leadingMessage(details >= 0 && error >= 0 ? lines.slice(error) : lines);
  },
  narrow: narrowing(/^jest$/, SYNTAX, ({ options }) => [...withoutCoverage(options), '--runTestsByPath', TESTS]),
  rewrites: [rewritesWith(/^jest /, UPDATES_SNAPSHOTS)],
  bail: { program: /^jest$/, option: BAIL_LETTER },
  alwaysCounts: true,
  buildsNothing: true,
};

function read(found: Findings): LineReader {
  let file: string | undefined;
  let suites: string[] = [];
  let isListing = false;
  let isRecap = false;
  let open: Block | undefined;
  /** One test can fail several times, as in its body and in a hook. */
  const failures = new Map<string, Block>();

  function list(text: string, at: { file: string }): void {
    const depth = indentOf(text) / 2 - 1;
    const [, mark, title] = RESULT.exec(text) ?? [];
    suites = suites.slice(0, depth);
    if (title === undefined) suites.push(text.trim());
    else if (mark !== '✕' && mark !== '×') {
      const status = mark === '✓' || mark === '√' ? 'passed' : 'skipped';
      found.test({ name: [...suites, title].join(' > '), at, status });
    }
  }

  function fail(title: string, at: { file: string }): Block | undefined {
    if (isRecap || title === 'Console' || title.startsWith('Cannot log after')) return undefined;
    const isLoad = title === LOAD_FAILURE;
    const detail =
      failures.get(title) ?? found.failure({ name: isLoad ? '' : title.replaceAll(' › ', ' > '), at, isLoad }).detail;
    failures.set(title, detail);
    return detail;
  }

  return {
    line(text) {
      let match: RegExpExecArray | null;
      if (text && !text.startsWith('  ')) {
        isListing = false;
        open = undefined;
        if ((match = FILE.exec(text))) {
          [file, suites, isListing] = [match[1], [], true];
          failures.clear();
        } else if (text === 'Summary of all failing tests') isRecap = true;
        else if ((match = SUMMARY.exec(text))) {
          const summary = match[1] ?? '';
          found.count({
            passed: tally(summary, 'passed'),
            failed: tally(summary, 'failed'),
            skipped: tally(summary, 'skipped|todo'),
          });
          [file, isRecap] = [undefined, false];
        } else if (text.startsWith('No tests found, exiting with code'))
          found.count({ passed: 0, failed: 0, skipped: 0 });
      } else if (!file) return;
      else if ((match = FAILURE.exec(text))) [open, isListing] = [fail(match[1] ?? '', { file }), false];
      else if (isListing && text && !isRecap) list(text, { file });
      else {
        isListing = false;
        // A log from the next file is less indented than a failure's text.
        if (text.startsWith('  console.')) open = undefined;
        open?.add(text);
      }
    },
  };
}

/** A project's display name comes before the path with nothing but a space, which either may hold too. */
async function place(tests: SeenTest[], places: Places): Promise<void> {
  for (const test of tests) {
    const words = test.at?.file.split(' ') ?? [];
    for (let from = 0; from < words.length && !test.file; from++) {
      test.file = await places.file(words.slice(from).join(' '), test.origin);
    }
  }
}
