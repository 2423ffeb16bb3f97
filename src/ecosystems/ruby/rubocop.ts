// RuboCop's default and Emacs formats, and Standard, which is built on it.
import { options } from '../../shell/words';
import { byLine, rewritesWith } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const OFFENSE = /^\s*(\S.*?):(\d+):(\d+): (?:[IRCWEF]: )?(\[\w+\] )?([A-Z]\w+(?:\/[A-Z]\w+)+): (.+)$/;
const SYNTAX = {
  takesValue: options('-[cfr] --config --format --require --only --except --fail-level --cache'),
  switches: options('-[PDESl] --(no-)?parallel --(no-)?color --display-* --force-exclusion --lint --no-fix'),
};
const CORRECTS = '-[aAx] --auto-?correct* --safe-auto-?correct --fix*';

export const rubocop: Tool = {
  name: 'rubocop',
  kindOf: byLine({ lint: /^(?:rubocop|standardrb) / }),
  wakesOn: /:\d+:\d+: .*[A-Z]\w+\/[A-Z]\w+: /,
  read: (found) => ({
    line(text) {
      const [, file, line, column, state, rule, message] = (text.includes('/') && OFFENSE.exec(text)) || [];
      if (file && message && state !== '[Corrected] ')
        found.diagnostic({ at: locationOf(file, line, column), rule, message });
    },
  }),
  fix(command) {
    const call = command.read(/^(?:rubocop|standardrb)$/, SYNTAX);
    if (!call) return undefined;
    // Only the corrections that RuboCop holds to be safe.
    const option = command.runs(/^rubocop$/) ? '-a' : '--fix';
    return [...call.head, ...call.options.filter((word) => word !== '--no-fix'), option, '{files}'].join(' ');
  },
  rewrites: [
    rewritesWith(/^(?:rubocop|standardrb) /, CORRECTS),
    { call: /^(?:rubocop|standardrb) /, when: options('--auto-gen-config --regenerate-todo --generate-todo') },
  ],
  async againstSettings({ program, args, folder }) {
    const texts = await Promise.all(folder.lineage().map((place) => place.text('.standard.yml')));
    const fixes = program === 'standardrb' && /^fix: *true/m.test(texts.join('\n'));
    return fixes && !args.includes('--no-fix') ? ['--no-fix'] : [];
  },
};
