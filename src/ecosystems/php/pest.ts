// Pest, and `php artisan test`, which prints the same way. Both cut long names short, so passing tests are only counted.
import type { Block } from '../block';
import { TESTS, byLine, narrowing, rewritesWith } from '../shared/calls';
import { filesOfTests } from '../shared/focus-files';
import { asMessage, tally } from '../shared/text';
import type { Tool } from '../tool';
import { SYNTAX, placeByClass } from './phpunit';

const HEADING = /^ +FAILED {2}([\w\\]+) > ?(.*?)(?: {2,}\w+)?$/;
const SUMMARY = /^ {2}Tests: +\d+ [a-z].*\(\d+ assertions?\)$/;

export const pest: Tool = {
  name: 'pest',
  kindOf: byLine({ test: /^(?:pest|php (?:\S+ )*?artisan test) (?!.*--(?:type-coverage|mutate|init))/ }),
  wakesOn: /^ +FAILED {2}[\w\\]+ >|^ {2}Tests: /,
  read(found) {
    let open: Block | undefined;
    return {
      line(text) {
        const [, group, name] = HEADING.exec(text) ?? [];
        if (group) open = found.failure({ group, name: name || 'test' }).detail;
        else if (SUMMARY.test(text)) {
          const passed = tally(text, 'passed|risky|deprecated|warnings?|notices?');
          found.count({
            passed,
            failed: tally(text, 'failed'),
            skipped: tally(text, 'skipped|incomplete|todos?|pending'),
          });
          open = undefined;
        } else if (/^ *─{10}/.test(text)) open = undefined;
        else open?.add(text);
      },
    };
  },
  place: placeByClass,
  message(lines) {
    const end = lines.findIndex((line) => /^\s*at \S+:\d+$/.test(line));
    return asMessage(end < 0 ? lines : lines.slice(0, end));
  },
  focus: filesOfTests,
  narrow: narrowing(/^pest$/, SYNTAX, ({ options }) =>
    options.includes('--parallel') ? undefined : [...options, TESTS],
  ),
  rewrites: [rewritesWith(/^pest /, '--update-snapshots')],
  goesOn: () => true,
  bail: { program: /^(?:pest|php)$/, option: /^--stop-on-/ },
};
