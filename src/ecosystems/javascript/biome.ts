// Biome's default reporter: a heading with a rule, then the message behind a mark of its severity.
import { options } from '../../shell/words';
import type { Findings } from '../findings';
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import type { LineReader, Tool } from '../tool';

const HEADING = /^(\S.*?\.\w+)(?::(\d+):(\d+))? ([a-z][\w/]*)(?: +[A-Z]+)* +━+$/;
const MESSAGE = /^ {2}([✖×⚠!ℹi]) (.+)$/;
const ONLY_FOR_CI = options('--threads* --changed --since*');

type Problem = Parameters<Findings['diagnostic']>[0];

export const biome: Tool = {
  name: 'biome',
  kindOf: byLine({ lint: /^biome (?:check|ci|lint|format) / }),
  wakesOn: / ━{10}/,
  read,
  fix(command) {
    if (!command.runs(/^biome$/) || !/\bbiome (?:check|ci|lint|format)\b/.test(command.line)) return undefined;
    if (command.words.some((word) => ONLY_FOR_CI.test(word))) return undefined;
    return `${command.without(options('--write --fix')).replace(/\bbiome ci\b/, 'biome check')} --write`;
  },
  rewrites: [
    { call: /^biome /, when: options('--write --fix --apply*'), drop: options('--write --fix --apply* --unsafe') },
  ],
};

function read(found: Findings): LineReader {
  let open: Problem | undefined;
  const warnings: Problem[] = [];
  /** An error of syntax is printed by the linter and again by the formatter. */
  const seen = new Set<string>();
  return {
    line(text) {
      const [, file, line, column, rule] = (text.endsWith('━') && HEADING.exec(text)) || [];
      const [, mark = '', message = ''] = MESSAGE.exec(text) ?? [];
      if (file) open = { at: locationOf(file, line, column), rule, message: '', detail: found.block() };
      else if (/^\S/.test(text)) open = undefined;
      else if (open && !open.message && message) {
        open.message = message.startsWith('Formatter would have') ? 'The file is not formatted.' : message;
        const key = JSON.stringify([open.at, open.rule, message]);
        if (seen.has(key) || message.startsWith('Code formatting aborted')) return;
        seen.add(key);
        if ('✖×'.includes(mark)) found.diagnostic(open);
        else if ('⚠!'.includes(mark)) warnings.push(open);
      } else if (open) open.detail?.add(text);
      else if (message.startsWith('Some warnings were emitted'))
        for (const warning of warnings.splice(0)) found.diagnostic(warning);
    },
  };
}
