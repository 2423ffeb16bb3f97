// Functions, in any of the languages, in the text of a `Code`.
import type { Code, Match } from './code';

const r = String.raw;

const RESULT_TYPE = r`(?:(?::| ->)? (?:[\w&<>[\]*.,' |]{1,60}?|\([\w&<>[\]*., ]{1,60}\)))?`;
/** Captures the name and the parameters, up to where the body starts. */
export const FUNCTION = r`(?<![\w$])(?=[\w$]+(?:\(| = ))(?<!\b(?:if|while|switch|match|elif|in) [^\n]{0,200})(?!(?:if|for|while|switch|catch|with|match|elif|return)\b)([\w$]+)(?: = (?:async )?(?:function ?)?)?\(([^()]{1,200})\)${RESULT_TYPE} ?(?:=> ?\{?|\{|:$)\s*`;
export const ANY_FUNCTION = new RegExp(FUNCTION, 'gm');

export const takesInput = (parameters = ''): boolean => !/^(?:&?(?:mut )?self|cls)$/.test(parameters.trim());

/** Minified code is not searched back to the start of its line. */
const LONGEST_LEAD = 2000;

/** The rest of the line, and the lines below that are indented further. */
export function bodyAfter({ text }: Code, match: Match): string {
  const indentOf = (line: string): number => line.search(/\S|$/);
  const lead = text.slice(Math.max(0, match.index - LONGEST_LEAD), match.index + 1);
  const depth = indentOf(lead.slice(lead.lastIndexOf('\n') + 1));
  const [rest = '', ...lines] = text.slice(match.index + match.text.length, match.index + 3000).split('\n');
  const end = lines.findIndex((line) => line.trim() && indentOf(line) <= depth);
  return [rest, ...lines.slice(0, end < 0 ? undefined : end)].join('\n');
}
