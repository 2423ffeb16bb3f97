import { options } from '../../shell/words';
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const ERROR = /^(\S.*?\.pyi?):(\d+)(?::(\d+))?(?::\d+:\d+)?: error: (.+?)(?: {2}\[([\w-]+)\])?$/;

export const mypy: Tool = {
  name: 'mypy',
  kindOf: byLine({ typecheck: /^mypy / }),
  rewrites: [{ call: /^mypy /, when: options('--install-types'), drop: options('--install-types --non-interactive') }],
  async usualArguments(folder) {
    const settings = await folder.text('mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg');
    const files = /^\[(?:tool\.)?mypy\]\s(?:(?!\n\[)[^])*?^files *=(.*(?:\n[ \t].*)*)/m.exec(settings)?.[1];
    return { options: [], targets: files?.match(/[^\s"',[\]]+/g) ?? [] };
  },
  slowCache: { sources: /\.pyi?$/, folder: '.mypy_cache' },
  wakesOn: /: error: /,
  read: (found) => ({
    line(text) {
      if (!text.includes(': error: ')) return;
      const [, file, line, column, message, rule] = ERROR.exec(text) ?? [];
      if (file && message) found.diagnostic({ at: locationOf(file, line, column), rule, message });
    },
  }),
};
