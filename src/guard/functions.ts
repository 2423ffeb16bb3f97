// Functions, in any of the languages, in the text of a `Code`.
import { around, matchesIn, type Code, type Match } from './code';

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

export interface Definition {
  /** `default` for a module's one function, which has the name that its importer gives it. */
  name: string;
  parameters: string;
  body: string;
  line: number;
  lastLine: number;
}

const DEFINITION =
  /(?<![\w$])([\w$]+)(?:<[^()\n]{1,80}>|\[[^()\n]{1,80}\])?(?: ?[:=] (?:async )?(?:function ?)?| )?\(((?:[^()]|\([^()]{0,80}\)){0,300})\)(?: \([^()\n]{1,80}\))?[^\n{;=()]{0,80}?(?:=>|\{|:$)|\bmacro_rules! (\w+) \{/gm;
const CONTROL = /(?:^|[\s(])(?:if|elif|for|while|switch|match|with|catch|except|case|class)\b/;

/** Nested ones too, such as the methods of an object that a function returns. */
export function definitionsIn(code: Code, isWanted: (name: string) => boolean = () => true): Definition[] {
  return headersOf(code).flatMap((match) => {
    const [named, parameters = '', macro] = match.groups;
    const written = named ?? macro ?? '';
    const name = /^(?:function|exports)$/.test(written) ? 'default' : written;
    if (!isWanted(name)) return [];
    const lead = around(code.text, match, 0, 0).split(written)[0] ?? '';
    if (CONTROL.test(`${lead}${written}`) || /^(?:return|func|async)$/.test(name)) return [];
    const body = bodyAfter(code, match);
    const lastLine = match.line + (match.text + body).split('\n').length - 1;
    return [{ name, parameters, body, line: match.line, lastLine }];
  });
}

const headers = new WeakMap<Code, Match[]>();

function headersOf(code: Code): Match[] {
  const found = headers.get(code) ?? matchesIn(code.text, DEFINITION);
  headers.set(code, found);
  return found;
}
