// Playwright's list, line and dot reporters, which all end the same way.
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings } from '../findings';
import { TESTS, byLine, narrowing } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { focusOnFiles } from './test-files';

const STARTED = /^Running \d+ tests? using \d+ worker/;
const TITLE = String.raw`((?:\[.+?\] › )?\S.*?\.[cm]?[jt]sx?:\d+:\d+ › .+?)`;
const RESULT = new RegExp(String.raw`^ {2}(✓|ok|-) +\d+ ${TITLE}(?: \(retry #\d+\))?(?: \([\d.]+(?:ms|[smh])\))?$`);
const HEADING = new RegExp(String.raw`^ +\d+\) ${TITLE}(?: ─*)?$`);
const LISTED = new RegExp(String.raw`^ {4}${TITLE}(?: ─*)?$`);
const PARTS = /^(?:(\[.+?\]) › )?(.+?):(\d+):(\d+) › (.+)$/;
const COUNT = /^ {2}(\d+) (passed|failed|flaky|skipped|interrupted|did not run)(?: \(.+\))?$/;
const ENDS_ERROR = /^(?: {4}(?:Retry #\d+ |attachment #\d+|Error Context: )|\[\d+\/\d+\] )/;
const COUNTED_AS = { passed: 'passed', flaky: 'passed', failed: 'failed' } as const;

const SYNTAX = {
  takesValue: options('-c --config --reporter -j --workers --retries --timeout --trace --output'),
  switches: options('--headed --quiet --forbid-only --fully-parallel --pass-with-no-tests --fail-on-flaky-tests'),
};

export const playwright: Tool = {
  name: 'playwright',
  kindOf: byLine({ test: /^playwright test (?!(?:.* )?--(?:ui|debug|list)\b)/ }),
  wakesOn: STARTED,
  read,
  // Each argument is a regular expression.
  focus: focusOnFiles(/[*?+^$|[\]{}()]/),
  narrow: narrowing(/^playwright$/, SYNTAX, ({ options, targets }) =>
    targets[0] === 'test' ? ['test', TESTS, ...options] : undefined,
  ),
  rewrites: [
    {
      call: /^playwright /,
      when: options('-u --update-snapshots(=(all|changed|missing))?'),
      drop: options('-u --update-snapshots* all changed missing'),
    },
  ],
  alwaysCounts: true,
  isEndToEnd: true,
};

function testOf(title: string): { name: string; at: ReturnType<typeof locationOf> } {
  const [, project, file = '', line, column, name = ''] = PARTS.exec(title) ?? [];
  return {
    name: [project, name.replaceAll(' › ', ' > ')].filter(Boolean).join(' '),
    at: locationOf(file, line, column),
  };
}

function read(found: Findings): LineReader {
  /** By heading, which may go on past the test's title to a step's. Only the summary tells which failed for good. */
  const errors = new Map<string, Block>();
  let open: Block | undefined;
  let section: string | undefined;
  let isRunning = false;

  function fail(title: string): void {
    const heading = errors.has(title) ? title : [...errors.keys()].find((it) => it.startsWith(`${title} › `));
    found.failure({ ...testOf(title), detail: errors.get(heading ?? '') });
  }

  return {
    line(text) {
      if (STARTED.test(text)) {
        [isRunning, section] = [true, undefined];
        errors.clear();
      }
      if (!isRunning) return;
      let match: RegExpExecArray | null;
      if ((match = COUNT.exec(text))) {
        [section, open] = [match[2], undefined];
        const status = COUNTED_AS[section as keyof typeof COUNTED_AS] ?? 'skipped';
        found.count({ passed: 0, failed: 0, skipped: 0, [status]: Number(match[1]) });
      } else if (section) {
        const title = LISTED.exec(text)?.[1];
        if (title && section === 'failed') fail(title);
        isRunning = !!title;
      } else if ((match = HEADING.exec(text))) errors.set(match[1] ?? '', (open = found.block()));
      else if ((match = RESULT.exec(text)))
        found.test({ ...testOf(match[2] ?? ''), status: match[1] === '-' ? 'skipped' : 'passed' });
      else if (ENDS_ERROR.test(text)) open = undefined;
      else open?.add(text);
    },
  };
}
