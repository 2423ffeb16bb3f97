// The files that Prettier, gofmt, rustfmt, Black and Ruff would rewrite.
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const MESSAGE = 'The file is not formatted.';
const UNFORMATTED =
  /^(?:\[warn\] (?!Code style issues)|[Ww]ould reformat:? |Diff in )(.+?\.\w+)(?::\d+:| at line \d+:)?$/;
const UNPARSED = /^\[error\] (.+?): (\w*Error: .+) \((\d+):(\d+)\)$/;
const LISTS_FILES = /\b(?:gofmt|gofumpt|goimports|prettier)\b.* (?:-l|--list-different)\b/;
const BARE_FILE = /^[^\s>$[][^:]*\.\w{1,6}$/;

export const formatters: Tool = {
  name: 'formatter',
  wakesOn: /^(?:\[(?:warn|error)\] |[Ww]ould reformat|Diff in |[>$] )|\.\w{1,6}$/,
  read(found) {
    let listsFiles = LISTS_FILES.test(found.command);
    let previous: string | undefined;
    return {
      line(text) {
        const [, broken, message, line, column] = UNPARSED.exec(text) ?? [];
        if (broken && message) return void found.diagnostic({ at: locationOf(broken, line, column), message });
        listsFiles ||= /^[>$] /.test(text) && LISTS_FILES.test(text);
        const named = UNFORMATTED.exec(text)?.[1];
        const file = named ?? (listsFiles && BARE_FILE.test(text) ? text : undefined);
        // rustfmt has a heading for each place in a file.
        if (!file || file === previous) return;
        previous = file;
        const isGuess =
          !listsFiles && !/^(?:\[warn\] \S+$|[Ww]ould|Diff)/.test(text) && !/prettier/.test(found.command);
        found.diagnostic({ at: { file }, rule: 'format', message: MESSAGE, isGuess });
      },
    };
  },
};
