// The form that most compilers and linters can print. Logs have it too, so it is only ever a guess.
import { locationOf } from '../shared/text';
import type { Tool } from '../tool';

const DIAGNOSTIC = /^((?:[A-Za-z]:)?[^\s:][^:]*\.\w+):(\d+)(?::(\d+):?|:) +(?:- )?(\S.*)$/;
/** Remarks, and the frames of Python and Ruby. */
const NOT_AN_ERROR = /^(?:(?:note|warning|info|hint)\b|in \S+$|\w+(?:Error|Exception)$|\w*Warning: )/i;
const RULE = /^(.*?) +(?:\[([\w@/=.-]+)\]|\(([a-z][\w-]+)\))$/;
const LINES_KEPT = 1000;

export const fileLineColumn: Tool = {
  name: 'file:line:col',
  wakesOn: /\.\w+:\d/,
  read(found) {
    let seen = 0;
    return {
      line(text) {
        if (!/\.\w+:\d/.test(text)) return;
        const [, file, line, column, words] = DIAGNOSTIC.exec(text) ?? [];
        if (!file || !words || NOT_AN_ERROR.test(words)) return;
        const [, message = words, bracketed, parenthesised] = RULE.exec(words) ?? [];
        const at = locationOf(file, line, column);
        const detail = ++seen <= LINES_KEPT ? found.block().addAll([text]) : undefined;
        found.diagnostic({ at, detail, message, rule: bracketed ?? parenthesised, isGuess: true });
      },
    };
  },
};
