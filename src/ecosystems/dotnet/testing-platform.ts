// Microsoft.Testing.Platform's output. Each framework has its own filters there, so a run is never narrowed.
import type { Block } from '../block';
import type { Findings } from '../findings';
import { asMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { place } from './dotnet-test';

/** The second is from a project that sets TestingPlatformDotnetTestSupport, whose output MSBuild indents. */
const STARTED = /^(?:Running tests from .+\|\w+\)|( {2})Run tests: '.+\|\w+\])$/;
const RESULT = /^(passed|failed|skipped) (?:\(canceled\) )?(\S.*) \(\d[ \dhms]*\)$/;
const PROGRAM = /^ {2}from \S.*\.(?:dll|exe) \(\S+\|\w+\)/;
const COUNT = /^ {2}(failed|succeeded|skipped): (\d+)/;
/** 2 only says that tests failed. */
const CRASHED = /^Exit code: (?!2$)/;
const NONE = { passed: 0, failed: 0, skipped: 0 };

export const testingPlatform: Tool = {
  name: 'Microsoft.Testing.Platform',
  wakesOn: /^(?:Running tests from | {2}Run tests: '|Test run summary: )/,
  read,
  // Otherwise MSBuild keeps the failures in a log file.
  variables: () => ({ TestingPlatformCaptureOutput: 'false' }),
  place,
  message(lines) {
    const end = lines.findIndex((line) => /^ +at \S+\(/.test(line));
    return asMessage(lines.slice(0, end < 0 ? undefined : end));
  },
  alwaysCounts: true,
};

function read(found: Findings): LineReader {
  let indent = '';
  let open: Block | undefined;
  let isSummary = false;
  return {
    line(whole) {
      const text = whole.startsWith(indent) ? whole.slice(indent.length) : whole;
      let match: RegExpExecArray | null;
      if ((match = STARTED.exec(whole))) [indent, open] = [match[1] ?? '', undefined];
      else if ((match = RESULT.exec(text))) {
        const [, word, name = ''] = match;
        open = word === 'failed' ? found.failure({ name }).detail : undefined;
        if (!open) found.test({ name, status: word === 'passed' ? 'passed' : 'skipped' });
      } else if (CRASHED.test(text)) open = found.failure({ name: 'test host', isLoad: true }).detail;
      else if (text.startsWith('Test run summary: ')) [isSummary, open] = [true, undefined];
      else if (isSummary && !open && (match = COUNT.exec(text)))
        found.count({ ...NONE, [match[1] === 'succeeded' ? 'passed' : (match[1] ?? '')]: Number(match[2]) });
      else if (/^\S/.test(text)) open = undefined;
      else if (!PROGRAM.test(text)) open?.add(text);
    },
  };
}
