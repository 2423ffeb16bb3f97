// ESLint's default formatter, which Stylelint's resembles.
import type { Tool } from '../findings';
import { locationOf } from '../output/frames';

const PROBLEM = /^ +(\d+):(\d+) +(error|warning|✖|⚠) +(.+?)(?: {2,}([@\w/-]+))?$/;
const MOST_WARNINGS = 10_000;

export const eslint: Tool = {
  name: 'eslint',
  wakesOn: /^ +\d+:\d+ |--max-warnings/,
  read(found) {
    let file = '';
    // Warnings fail a check only past a limit. With a limit of none, they are known to even while there are errors.
    let warningsFail = /--max-warnings[ =]0/.test(found.command);
    const warnings: Parameters<typeof found.diagnostic>[0][] = [];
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
        else if (warnings.length < MOST_WARNINGS) warnings.push(diagnostic);
      },
      end() {
        if (warningsFail) warnings.forEach((warning) => found.diagnostic(warning));
      },
    };
  },
};
