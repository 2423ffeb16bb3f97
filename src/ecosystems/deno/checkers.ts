import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const SCRIPT = String.raw`.+\.[cm]?[jt]sx?`;
const ARROW = new RegExp(String.raw`^ *--> (${SCRIPT}):(\d+):(\d+)$`);
const AT = new RegExp(String.raw`^ +at (file:${SCRIPT}):(\d+):(\d+)$`);

const check: Tool = {
  name: 'deno check',
  kindOf: byLine({ typecheck: /^deno check / }),
  wakesOn: /^(?:error: )?TS\d+ \[ERROR\]: |^error: SyntaxError: /,
  read(found) {
    let open: { rule?: string; message: string } | undefined;
    let isTesting = false;
    return {
      line(text) {
        const [, rule, message] =
          /^(?:(?:error: )?(TS\d+) \[ERROR\]|error: (?=SyntaxError))(?:: )?(.+)$/.exec(text) ?? [];
        const [, file, line, column] = (open && AT.exec(text)) ?? [];
        if (open && file) found.diagnostic({ ...open, at: locationOf(file, line, column), stopsBuild: true });
        // The same words among the errors of tests are a test's failure.
        if (message && (rule || !isTesting)) open = { rule, message };
        else if (file || !text) open = undefined;
        isTesting ||= text === ' ERRORS';
      },
    };
  },
};

const lint: Tool = {
  name: 'deno lint',
  kindOf: byLine({ lint: /^deno (?:lint|doc (?:.* )?--lint) / }),
  wakesOn: /^error\[[a-z]/,
  read(found) {
    let previous = '';
    return {
      line(text) {
        const [, rule, message] = /^error\[([a-z][\w/-]*)\]: (.+)$/.exec(previous) ?? [];
        const [, file, line, column] = (message && ARROW.exec(text)) || [];
        if (file && message) found.diagnostic({ at: locationOf(file, line, column), rule, message });
        previous = text;
      },
    };
  },
  fix: (command) => (command.runs(/^deno$/) && command.words.includes('lint') ? `${command.line} --fix` : undefined),
};

const fmt: Tool = {
  name: 'deno fmt',
  kindOf: byLine({ lint: /^deno fmt / }),
  wakesOn: /^from .+\.\w+:$/,
  read(found) {
    let previous = '';
    return {
      line(text) {
        const file = /^from (.+\.\w+):$/.exec(previous)?.[1];
        if (file && /^ *\d+ \| |^ *Text differed/.test(text))
          found.diagnostic({ at: { file }, rule: 'format', message: 'The file is not formatted.' });
        previous = text;
      },
    };
  },
  fix: (command) =>
    command.runs(/^deno$/) && command.words.includes('fmt') ? command.without(/^--check$/) : undefined,
  rewrites: [{ call: /^deno fmt /, unless: /^--check$/, add: ['--check'] }],
};

export const checkers = [check, lint, fmt];
