import { options } from '../../shell/words';
import { byLine, rewritesWith } from '../shared/calls';
import type { Tool } from '../tool';

export const clangFormat: Tool = {
  name: 'clang-format',
  // Without this option it only warns, and passes.
  kindOf: byLine({ lint: /^clang-format\S* (?:.* )?--?Werror / }),
  fix: (command) =>
    command.runs(/^clang-format[-\d]*$/) ? `${command.without(options('-n --?dry-run --?Werror'))} -i` : undefined,
  rewrites: [
    { ...rewritesWith(/^clang-format\S* /, '-i', ['--dry-run', '--Werror']), unless: options('-n --?dry-run') },
    rewritesWith(/^(?:run-)?clang-tidy\S* /, '--?fix --?fix-errors --?fix-notes'),
  ],
};
