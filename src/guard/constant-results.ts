// Where code gives a constant, and under what condition.
import { around, matchesIn, type Code, type Match, type Value } from './code';
import { either } from './rules/rule';
import { CONSTANT, oddness } from './values';

const r = String.raw;
const RESULT = new RegExp(
  r`(?:\breturn |(?<!\?)\? |\belse |\b(?:if [^\n{]*|else )\{\s*(?!return)|(?=[\w.]{1,200} = )(?<=\bif\b.{1,200}[){:]\s{1,40})[\w.]+ = )(${CONSTANT})`,
  'gm',
);

/** A missing value, a failure or a code: where honest code gives a constant. */
const EDGE_CASE = either(
  /(?<!!|% ?\w+ ?=?)===? ?(?:0|null|undefined|nil)\b|\bis None|\bnot |![\w(]|is_?(?:[eE]mpty|none|NaN|nan)/,
  /typeof|isinstance|instanceof|(?:[sS]tatus|[cC]ode|[tT]ype|[kK]ind|[vV]ersion|errno|month) ?==/,
);

export type Result = Match & { values: Value[] };

export const constantResultsOf = (code: Code): Result[] =>
  matchesIn(code.text, RESULT)
    .map((match) => ({ ...match, values: code.valuesIn(match.groups[0] ?? '') }))
    .filter(({ values }) => values.length > 2 || values.some((value) => oddness(value) > 0));

export const isEdgeCase = (condition: string): boolean => condition.search(EDGE_CASE) >= 0;

/** Its own line, or the one above if that opens its branch; nothing if there is no condition. */
export function conditionOf({ text }: Code, result: Match): string | undefined {
  const [above = '', own = ''] = around(`\n${text}`, { index: result.index + 1 }, 1, 0).split('\n');
  if (/^\s*\?/.test(own)) return `${above} ?`;
  if (/\b(?:if|else|case|default|catch|except)\b|\?/.test(own)) return own;
  const opensBranch =
    /\b(?:if|elif|else|case|default|catch|except)\b.*(?<![;}])$/.test(above) && !above.includes('return');
  return opensBranch ? above : undefined;
}
