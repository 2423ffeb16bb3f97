import { ONLY_CHECKS, byLine } from '../shared/calls';
import type { Tool } from '../tool';

const CALL = /^(?:rustfmt|cargo (?:\+\S+ )?fmt) /;

export const rustfmt: Tool = {
  name: 'rustfmt',
  kindOf: byLine({ lint: CALL }),
  fix: (command) =>
    command.runs(/^rustfmt$/) || CALL.test(command.line) ? command.without(/^--check$/).replace(/ --$/, '') : undefined,
  rewrites: [{ call: CALL, unless: ONLY_CHECKS, add: ['--check'] }],
};
