// ESLint's default formatter, which Stylelint's resembles.
import { options } from '../../shell/words';
import { byLine } from '../shared/calls';
import { MOST_FAILURES, locationOf } from '../shared/text';
import type { Tool } from '../tool';

const PROBLEM = /^ +(\d+):(\d+) +(error|warning|✖|⚠) +(.+?)(?: {2,}([@\w/-]+))?$/;

const SYNTAX = {
  takesValue: options('-c --config --ext -f --format --max-warnings --ignore-* --cache-* --rule --rulesdir'),
  switches: options('--cache --quiet --color --fix --no-* --report-unused-disable-directives'),
};

export const eslint: Tool = {
  name: 'eslint',
  kindOf: byLine({ lint: /^eslint / }),
  wakesOn: /^ +\d+:\d+ |--max-warnings/,
  read(found) {
    let file = '';
    // Warnings fail a check only past a limit. With a limit of none, they are known to even while there are errors.
    let warningsFail = /--max-warnings[ =]0/.test(found.command);
    const warnings: Parameters<typeof found.diagnostic>[0][] = [];
    let warned = 0;
    return {
      line(text) {
        if (!text.startsWith(' ')) {
          file = text;
          warningsFail ||= /^(?:ESLint found too many warnings|[>$] .*--max-warnings[ =]0)/.test(text);
          return;
        }
        const [, line, column, severity, message, rule] = PROBLEM.exec(text) ?? [];
        if (!message || !file) return;
        const diagnostic = { at: locationOf(file, line, column), message, rule };
        if (severity === 'error' || severity === '✖') found.diagnostic(diagnostic);
        else if (++warned <= MOST_FAILURES) warnings.push(diagnostic);
      },
      end() {
        if (!warningsFail) return;
        for (const warning of warnings) found.diagnostic(warning);
        found.countUnlisted(warned - warnings.length);
      },
    };
  },
  fix(command) {
    const call = command.read(/^eslint$/, SYNTAX);
    return call && [...call.head, ...call.options.filter((word) => word !== '--fix'), '--fix {files}'].join(' ');
  },
};
