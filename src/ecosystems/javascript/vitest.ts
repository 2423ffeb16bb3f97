import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import { TESTS, TEST_FILES, byLine, narrowing, rewritesWith } from '../shared/calls';
import { tally } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { vitestReport } from './reports';
import { UPDATES_SNAPSHOTS, withoutCoverage, focusOnFiles } from './test-files';

const PROJECT = String.raw`(?:\|[^|]+\| +| \S+(?: \(\w+\))?  )?`;
const FILE = String.raw`(\S.*?\.[cm]?[jt]sx?)`;
const ROOT = /^ (?:RUN|DEV) +v\d\S* (.+)$/;
const FILE_RESULT = new RegExp(String.raw`^ [✓❯↓×] ${PROJECT}${FILE} \(\d+ tests?\b`);
const TEST_RESULT = new RegExp(String.raw`^ ([✓↓□]) ${PROJECT}${FILE} > (.+?)(?: \d+ms)?$`);
const FAILURE = new RegExp(String.raw`^ FAIL  ${PROJECT}${FILE}(?: > (.+)| \[ .* \])$`);
const SUMMARY = /^ +Tests {2}(no tests|\d.* \(\d+\))$/;
const RULE = /^⎯+(?: (.+) ⎯+|.*)$/;

const SYNTAX = {
  takesValue: options('-c --config -r --root --dir --project --reporter --environment --pool --mode'),
  switches: options('--run --coverage --globals --passWithNoTests --no-*'),
};

export const vitest: Tool = {
  name: 'vitest',
  kindOf: byLine({ test: /^vitest / }),
  picksPart: () => /^--project$/,
  takesTestFiles: TEST_FILES,
  wakesOn: /^(?: (?:RUN|DEV|[✓❯↓×□]|Test Files) |⎯|No test files)/,
  read,
  report: vitestReport,
  focus: focusOnFiles(/:/),
  narrow: narrowing(/^vitest$/, SYNTAX, ({ options }) => [
    'run',
    TESTS,
    ...withoutCoverage(options).filter((word) => word !== '--run'),
  ]),
  rewrites: [rewritesWith(/^vitest /, UPDATES_SNAPSHOTS)],
  alwaysCounts: true,
  buildsNothing: true,
};

function read(found: Findings): LineReader {
  let base: string | undefined;
  let section: string | undefined;
  let followsFiles = false;
  /** Failures with the same error are listed together, above one copy of it. */
  let open: Block | undefined;
  let takesMore = false;
  let unhandled: SeenTest | undefined;
  const listed = new Set<string>();

  function fail(file: string, name = ''): void {
    if (!takesMore) open = found.block();
    takesMore = true;
    if (listed.has(`${file} ${name}`)) return;
    listed.add(`${file} ${name}`);
    found.failure({ name, at: { file }, base, detail: open, isLoad: !name || section?.startsWith('Failed Suites') });
  }

  function rule(title: string | undefined): void {
    open = unhandled = undefined;
    section = title ?? section;
    if (!title || !/^(?:Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error)$/.test(title)) return;
    unhandled = found.failure({ name: title, base, isLoad: true });
    open = unhandled.detail;
  }

  return {
    line(text) {
      if (!open && !text.startsWith(' ') && !text.startsWith('⎯') && !text.startsWith('No test')) return;
      let match = FAILURE.exec(text);
      if (match && section) return fail(match[1] ?? '', match[2]);
      takesMore = false;
      if ((match = RULE.exec(text))) rule(match[1]);
      else if (text.startsWith(' Test Files  ')) [followsFiles, open] = [true, undefined];
      else if (followsFiles && (match = SUMMARY.exec(text))) {
        const summary = match[1] ?? '';
        const skipped = tally(summary, 'skipped|todo|expected fail');
        found.count({ passed: tally(summary, 'passed'), failed: tally(summary, 'failed'), skipped });
        [followsFiles, section] = [false, undefined];
        listed.clear();
      } else if (open) {
        const file = /^This error originated in "(.+?)" test file/.exec(text)?.[1];
        if (unhandled && file) [unhandled.at, open] = [{ file }, undefined];
        else open.add(text);
      } else if ((match = ROOT.exec(text))) base = match[1];
      else if (FILE_RESULT.test(text)) found.recognise();
      else if ((match = TEST_RESULT.exec(text))) {
        found.test({
          name: match[3] ?? '',
          at: { file: match[2] ?? '' },
          base,
          status: match[1] === '✓' ? 'passed' : 'skipped',
        });
      } else if (text.startsWith('No test files found, exiting')) found.count({ passed: 0, failed: 0, skipped: 0 });
    },
  };
}
