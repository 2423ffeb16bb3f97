// Bun's test runner. It prints a test's error first, and its name after that.
import { options } from '../../shell/words';
import type { Findings, SeenTest } from '../findings';
import { TESTS, TEST_FILES, byLine, narrowing, rewritesWith } from '../shared/calls';
import { Recent, leadingMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { UPDATES_SNAPSHOTS, focusOnFiles, withoutCoverage } from './test-files';

const STARTED = /^bun test v\d/;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^(?:([✓✗»✎])|\((pass|fail|skip|todo)\)) (.+?)(?: \[[\d.]+m?s\])?$/;
const COUNT = /^ +(\d+) (pass|fail|skip|todo|errors?|filtered out)$/;
/** A long run lists again what did not pass. */
const RECAP = /^\d+ tests? (?:failed|skipped|todo):$/;
const NO_TESTS = /^(?:The following filters did not match any test files|No tests found!|error: 0 test files matching)/;
const QUOTED_SOURCE = /^ *(?:\d+ \||\^$)/;
const STATUSES: Record<string, SeenTest['status']> = { '✓': 'passed', pass: 'passed', '✗': 'failed', fail: 'failed' };

const SYNTAX = {
  takesValue: options('--timeout --preload -r --config --env-file --conditions --max-concurrency'),
  switches: options('--coverage --todo --concurrent --randomize --no-*'),
};

export const bunTest: Tool = {
  name: 'bun',
  kindOf: byLine({ test: /^bun (?:--\S+ )*test / }),
  takesTestFiles: { except: new RegExp(`${TEST_FILES.except.source}|^--preload$`) },
  wakesOn: STARTED,
  read,
  message: (lines) => leadingMessage(lines.filter((line) => !QUOTED_SOURCE.test(line))).replace(/^error: /, ''),
  // Without `./`, a path is only a part of a name to look for.
  focus: (failures, files) => focusOnFiles()(failures, files)?.map((file) => `./${file}`),
  narrow: narrowing(/^bun$/, SYNTAX, ({ options, targets }) =>
    targets[0] === 'test' ? ['test', ...withoutCoverage(options), TESTS] : undefined,
  ),
  rewrites: [rewritesWith(/^bun test /, UPDATES_SNAPSHOTS)],
  alwaysCounts: true,
  buildsNothing: true,
};

function read(found: Findings): LineReader {
  const before = new Recent(200);
  let file: string | undefined;
  let counts: Record<string, number> | undefined;
  let last: SeenTest | undefined;
  let rulesToCome = 0;
  let failed = 0;

  function result(status: SeenTest['status'], name: string, at: SeenTest['at']): void {
    const lines = before.take();
    last = status === 'failed' ? found.failure({ name, at }) : found.test({ name, at, status });
    last.detail?.addAll(lines);
    if (status === 'failed') failed++;
  }

  function end({ pass = 0, fail = 0, skip = 0, todo = 0, ...rest }: Record<string, number>): void {
    // A file that does not load is counted as a failed test and as an error.
    const errors = rest.error ?? rest.errors ?? 0;
    const skipped = skip + todo + (rest['filtered out'] ?? 0);
    found.count({ passed: pass, failed: Math.max(failed, fail - errors), skipped });
    [counts, file, failed] = [undefined, undefined, 0];
  }

  return {
    line(text) {
      if (STARTED.test(text)) counts = {};
      if (!counts) return;
      let match: RegExpExecArray | null;
      if (text === '# Unhandled error between tests') {
        before.take();
        rulesToCome = 2;
      } else if (rulesToCome && /^-{20,}$/.test(text)) {
        if (!--rulesToCome)
          found.failure({ name: '', at: file ? { file } : undefined, isLoad: true }).detail.addAll(before.take());
      } else if ((match = FILE.exec(text))) {
        file = match[1];
        before.take();
      } else if (file && (match = RESULT.exec(text)))
        result(STATUSES[match[1] ?? match[2] ?? ''] ?? 'skipped', match[3] ?? '', { file });
      else if (text.startsWith('  ^ ')) last?.detail?.add(text.slice(4));
      else if (RECAP.test(text)) file = undefined;
      else if ((match = COUNT.exec(text))) counts[match[2] ?? ''] = Number(match[1]);
      else if (/^Ran \d+ tests? across /.test(text) || NO_TESTS.test(text)) end(counts);
      else if (!text.startsWith('::')) before.add(text);
    },
  };
}
