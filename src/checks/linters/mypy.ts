import type { Tool } from '../findings';
import { locationOf } from '../output/frames';

const ERROR = /^(\S.*?\.pyi?):(\d+)(?::(\d+))?(?::\d+:\d+)?: error: (.+?)(?: {2}\[([\w-]+)\])?$/;

export const mypy: Tool = {
  name: 'mypy',
  wakesOn: /: error: /,
  read: (found) => ({
    line(text) {
      if (!text.includes(': error: ')) return;
      const [, file, line, column, message, rule] = ERROR.exec(text) ?? [];
      if (file && message) found.diagnostic({ at: locationOf(file, line, column), rule, message });
    },
  }),
};
