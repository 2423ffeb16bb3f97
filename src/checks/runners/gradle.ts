// Gradle's console. It counts tests only when some fail, so counts and full messages come from its XML reports.
import type { Findings, LineReader, Tool } from '../findings';
import type { Block } from '../output/block';
import { classAndMethod, placeByClass } from './junit';

const RESULT = /^([^\s>].*?) > (.+) (PASSED|FAILED|SKIPPED)$/;
const TASKS = /^\d+ actionable tasks?: (.*)$/;

export const gradle: Tool = {
  name: 'gradle',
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
