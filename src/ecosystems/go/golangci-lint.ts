import { valuesOf } from '../../shell/words';
import { DRY_RUN, byLine } from '../shared/calls';
import { withoutComments } from '../shared/settings-text';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

export const GOLANGCI_FILES = ['yml', 'yaml', 'toml', 'json'].map((ending) => `.golangci.${ending}`);
/** As the compiler's errors, with the linter's name at the end. */
export const LINT_ISSUE = /^(\S.*?\.go):(\d+)(?::(\d+))?: (.+) \(([a-z][a-z\d_]+)\)$/;

export const golangciLint: Tool = {
  name: 'golangci-lint',
  kindOf: byLine({ lint: /^(?:go tool )?golangci-lint (?:run|fmt) / }),
  wakesOn: /\.go:\d.*\)$/,
  read: (found) => ({
    line(text) {
      const [, file, line, column, message, rule] = (text.includes('.go:') && LINT_ISSUE.exec(text)) || [];
      if (file && message) found.diagnostic({ at: locationOf(file, line, column), rule, message });
    },
  }),
  fix: (command) =>
    /^(?:\S*\/|go tool )?golangci-lint run\b/.test(command.line) ? `${command.without(/^--fix=/)} --fix` : undefined,
  rewrites: [{ call: /^(?:go tool )?golangci-lint fmt /, unless: DRY_RUN, add: ['--diff'] }],
  async againstSettings({ args, folder }) {
    if (!args.includes('run') || args.includes('--fix=false')) return [];
    const given = valuesOf(args, /^(?:-c|--config)$/);
    const texts = await Promise.all(folder.lineage().map((place) => place.text(...GOLANGCI_FILES, ...given)));
    return /(?<![\w-])fix"?\s*[:=]\s*true/.test(withoutComments(texts.join('\n'))) ? ['--fix=false'] : [];
  },
};
