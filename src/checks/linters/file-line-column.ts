// The form that most compilers and linters can print. Logs have it too, so it is only ever a guess.
import type { Tool } from '../findings';
import { locationOf } from '../output/frames';

const DIAGNOSTIC = /^((?:[A-Za-z]:)?[^\s:][^:]*\.\w+):(\d+)(?::(\d+):?|:) +(?:- )?(\S.*)$/;
/** Remarks, and the frames of Python and Ruby. */
const NOT_AN_ERROR = /^(?:(?:note|warning|info|hint)\b|in \S+$|\w+(?:Error|Exception)$|\w*Warning: )/i;
const RULE = /^(.*?) +(?:\[([\w@/=.-]+)\]|\(([a-z][\w-]+)\))$/;

export const fileLineColumn: Tool = {
  name: 'file:line:col',
  wakesOn: /\.\w+:\d/,
  read: (found) => ({
    line(text) {
      if (!/\.\w+:\d/.test(text)) return;
      const [, file, line, column, words] = DIAGNOSTIC.exec(text) ?? [];
      if (!file || !words || NOT_AN_ERROR.test(words)) return;
      const [, message = words, bracketed, parenthesised] = RULE.exec(words) ?? [];
      const [at, detail] = [locationOf(file, line, column), found.block().addAll([text])];
      found.diagnostic({ at, detail, message, rule: bracketed ?? parenthesised, isGuess: true });
    },
  }),
};
