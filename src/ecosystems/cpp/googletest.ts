// A GoogleTest program that is run by itself. Under CTest, CTest's tests are the ones counted.
import type { Block } from '../block';
import type { Findings } from '../findings';
import type { LineReader, Tool } from '../tool';
import { messageOf, placeTests } from './test-files';

const STARTED = /^\[ RUN {6}\] (\S+)/;
const RESULT = /\[ +(OK|FAILED|SKIPPED) +\] ([^\s,]+)/;
const ENDED = /^\[={10}\] \d+ tests? from .* ran\./;
const STATUSES = { OK: 'passed', FAILED: 'failed', SKIPPED: 'skipped' } as const;

export const googleTest: Tool = {
  name: 'googletest',
  wakesOn: /^(?:\[={10}\] |Test project )/,
  read,
  place: placeTests,
  message: messageOf,
  alwaysCounts: true,
};

function read(found: Findings): LineReader {
  let isUnderCtest = false;
  let running: { name: string; detail: Block } | undefined;
  let counts = { passed: 0, failed: 0, skipped: 0 };

  /** A test that started and has no result took the program down with it. */
  function crashed(): void {
    if (running) found.failure(running).detail.add('The program ended during this test.');
    running = undefined;
  }

  return {
    line(text) {
      if (text.startsWith('Test project ')) isUnderCtest = true;
      else if (text.startsWith('Total Test time')) isUnderCtest = false;
      if (isUnderCtest) return;
      const [, word, name] = RESULT.exec(text) ?? [];
      const started = STARTED.exec(text)?.[1];
      if (started) {
        crashed();
        running = { name: started, detail: found.block() };
      } else if (running && name === running.name) {
        const status = STATUSES[word as keyof typeof STATUSES];
        counts[status]++;
        if (status === 'failed') found.failure(running);
        else found.test({ name, status });
        running = undefined;
      } else if (running) running.detail.add(text);
      else if (text.startsWith('[ DISABLED ] ')) counts.skipped++;
      else if (text.startsWith('[==========] ')) {
        if (ENDED.test(text)) found.count(counts);
        counts = { passed: 0, failed: 0, skipped: 0 };
      }
    },
    end: crashed,
  };
}
