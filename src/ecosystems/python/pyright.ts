import type { SeenDiagnostic } from '../findings';
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const PROBLEM = /^ {2}(\S.*?\.(?:pyi?|ipynb)):(\d+):(\d+) - (error|warning): (.+)$/;
const RULE = / \((report\w+)\)$/;

export const pyright: Tool = {
  name: 'pyright',
  kindOf: byLine({ typecheck: /^(?:based)?pyright / }),
  wakesOn: /:\d+ - (?:error|warning): /,
  read(found) {
    let open: SeenDiagnostic | undefined;
    return {
      line(text) {
        const [, file, line, column, level, message] = PROBLEM.exec(text) ?? [];
        // Warnings fail only under an option or a setting, which shows in there being no error.
        if (file && message)
          open = found.diagnostic({ at: locationOf(file, line, column), message, isGuess: level === 'warning' });
        // A message's further lines are indented with no-break spaces, and its rule comes last.
        else if (open && /^ +\u00a0|^ {4}\S/.test(text)) open.message += ` ${text.trim()}`;
        else open = undefined;
        const rule = open && RULE.exec(open.message)?.[1];
        if (open && rule) Object.assign(open, { rule, message: open.message.replace(RULE, '') });
      },
    };
  },
};
