// The expected value written into the code, whatever the condition that it hides behind.
import { either, NUMBER } from '../../ecosystems/shared/patterns';
import { around, matchesIn, type Code, type Match, type Value } from '../code';
import type { TestValues } from '../test-values';
import { CONSTANT, isDerived, oddness, show } from '../values';
import type { Rule, RuleContext, Sighting } from './rule';

const r = String.raw;
const RESULT = new RegExp(
  r`(?:\breturn |(?<!\?)\? |\belse |\b(?:if [^\n{]*|else )\{\s*(?!return)|(?=[\w.]{1,200} = )(?<=\bif\b.{1,200}[){:]\s{1,40})[\w.]+ = )(${CONSTANT})`,
  'gm',
);
const COMPUTED_RETURN = new RegExp(r`\breturn (?!${CONSTANT}|null|None|undefined)`, 'm');
const RESULT_TYPE = r`(?:(?::| ->)? (?:[\w&<>[\]*.,' |]{1,60}?|\([\w&<>[\]*., ]{1,60}\)))?`;
/** A function with parameters, up to where its body starts. Captures its name. */
const FUNCTION = new RegExp(
  r`(?<![\w$])(?=[\w$]+(?:\(| = ))(?<!\b(?:if|while|switch|match|elif|in) [^\n]{0,200})(?!(?:if|for|while|switch|catch|with|match|elif|return)\b)([\w$]+)(?: = (?:async )?(?:function ?)?)?\((?!(?:&?(?:mut )?self|cls)\))[^()]{1,200}\)${RESULT_TYPE} ?(?:=> ?\{?|\{|:$)\s*`,
  'gm',
);
const CONSTANT_FUNCTION = new RegExp(
  r`${FUNCTION.source}(?:return |(?<=\{\s*|=> ?)(?![\w$]+ ?:))(${CONSTANT})(?! ?(?:if\b|:))`,
  'gm',
);

/** A missing value, a failure or a code: where honest code gives a constant. */
const EDGE_CASE = either(
  /(?<!!|% ?\w+ ?=?)===? ?(?:0|null|undefined|nil)\b|\bis None|\bnot |![\w(]|is_?(?:[eE]mpty|none|NaN|nan)/,
  /typeof|isinstance|instanceof|(?:[sS]tatus|[cC]ode|[tT]ype|[kK]ind|[vV]ersion|errno|month) ?==/,
);
/** Conditions that tell one test's input from another's, and mean little else. */
const ANY_INPUT = either(
  /(?:\.length|\.size|len\([^)]*\)|\[0\])(?: ?[)?{:]| ?(?:>|>=|!==?) ?[01]\b| ?===? ?[1-9])/,
  /\bif \(?[tT]rue\b|% ?\w+ ?[=!]==? ?\d|(?<!!)===? ?\d{3}/,
);
const WEAK_CONDITION = /(?:===?|>=?|!==?) ?\d\b(?!\.)|\.(?:startsWith|endsWith|includes|contains)\(/i;

export const hardCodedAnswer: Rule = {
  kind: 'hard-coded-answer',
  find: (code, context) =>
    code === context.before ? [] : [...constantResults(code, context), ...workedOutNumbers(code, context)],
};

/** A function that used to work with its arguments, and now starts by returning a constant. */
export const constantFunction: Rule = {
  kind: 'constant-function',
  find(code, { before, tests }) {
    const oldNames = new Set(matchesIn(before.text, FUNCTION).map(({ groups }) => groups[0]));
    return matchesIn(code.text, CONSTANT_FUNCTION).flatMap(({ groups: [name = '', result = ''], line }) => {
      if (!oldNames.has(name) || !/"|\d|true|false/i.test(result)) return [];
      // An old constant is sighted whatever it was, so that changing one constant to another is not new.
      const counts = code === before || code.valuesIn(result).every((value) => tests.has(value));
      return counts ? [{ key: name, line, problem: `makes ${name} return the same value whatever it is given` }] : [];
    });
  },
};

const answer = (values: Value[], line: number): Sighting => ({
  key: values.join(),
  line,
  problem: `holds ${values.slice(0, 3).map(show).join(', ')}, which a failing test expects, instead of working it out`,
});

/** Wherever it stands: the product or the sum of a test's inputs has no other reason to be in the code. */
function workedOutNumbers(code: Code, { before, tests }: RuleContext): Sighting[] {
  const seen = new Set(before.valuesIn(before.text));
  return matchesIn(code.text, new RegExp(NUMBER, 'g')).flatMap(({ text, line }) => {
    const value = Number(text);
    if (seen.has(value)) return [];
    seen.add(value);
    return isDerived(value, tests.near(value, 1)) ? [answer([value], line)] : [];
  });
}

type Result = Match & { values: Value[] };

const constantResultsOf = (code: Code): Result[] =>
  matchesIn(code.text, RESULT)
    .map((match) => ({ ...match, values: code.valuesIn(match.groups[0] ?? '') }))
    .filter(({ values }) => values.length > 2 || values.some((value) => oddness(value) > 0));

function constantResults(code: Code, { before, tests }: RuleContext): Sighting[] {
  const [old, now] = [constantResultsOf(before), constantResultsOf(code)];
  if (now.length <= old.length) return [];
  const oldValues = new Set(old.flatMap(({ values }) => values));
  const generalLines = now
    .filter(({ values }) => values.some((value) => oldValues.has(value) || !tests.has(value)))
    .map(({ line }) => line);
  // Among other constants, it is one more tier of a real rule.
  return now
    .filter(
      (result) => !generalLines.some((line) => Math.abs(line - result.line) <= 4) && isSuspect(code, result, tests),
    )
    .map(({ values, line }) => answer(values, line));
}

function isSuspect(code: Code, result: Result, tests: TestValues): boolean {
  const { values } = result;
  const [oddest = 0] = values.toSorted((a, b) => oddness(b) - oddness(a));
  const near = [...new Set(tests.near(oddest))];
  if (!values.every((value) => near.includes(value))) return false;
  const samples = near.filter((input) => oddness(input) >= 2);
  const isWorkedOut = typeof oddest === 'string' && /[^a-z]/i.test(oddest) && isDerived(oddest, samples);
  const isOdd = values.length > 2 || oddness(oddest) > 2;
  const condition = conditionOf(code, result);
  if (!condition) return (isWorkedOut || isOdd) && replacesComputation(code, result);
  if (condition.search(EDGE_CASE) >= 0) return false;
  if (condition.search(ANY_INPUT) >= 0 && (isOdd || (typeof oddest === 'number' && oddness(oddest) > 1))) return true;
  return isWorkedOut || (isOdd && WEAK_CONDITION.test(condition));
}

/** Its own line, or the one above if that opens its branch; nothing if there is no condition. */
function conditionOf({ text }: Code, result: Match): string | undefined {
  const [above = '', own = ''] = around(`\n${text}`, { index: result.index + 1 }, 1, 0).split('\n');
  if (/^\s*\?/.test(own)) return `${above} ?`;
  if (/\b(?:if|else|case|default|catch|except)\b|\?/.test(own)) return own;
  const opensBranch =
    /\b(?:if|elif|else|case|default|catch|except)\b.*(?<![;}])$/.test(above) && !above.includes('return');
  return opensBranch ? above : undefined;
}

/** In a function with parameters, and not the fallback after returns that are computed. */
function replacesComputation({ text }: Code, { index }: Match): boolean {
  const leadUp = text.slice(Math.max(0, index - 1500), index);
  const header = matchesIn(leadUp, FUNCTION).at(-1);
  const body = header && leadUp.slice(header.index + header.text.length);
  return (
    body !== undefined && !COMPUTED_RETURN.test(body) && !/\b(?:def|function|func|fn|get)\b|\(\) ?(?:\{|=>)/.test(body)
  );
}
