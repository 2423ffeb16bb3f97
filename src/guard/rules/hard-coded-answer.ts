// The expected value written into the code, whatever the condition that it hides behind.
import { around, matchesIn, type Code, type Match, type Value } from '../code';
import type { TestValues } from '../test-values';
import { CONSTANT, isDerived, oddness, show } from '../values';
import type { Rule, RuleContext, Sighting } from './rule';

const r = String.raw;
const RESULT_TYPE = r`(?:(?::| ->)? (?:[\w&<>[\]*.,' |]{1,60}?|\([\w&<>[\]*., ]{1,60}\)))?`;
/** Captures the name and the parameters, up to where the body starts. */
const FUNCTION = r`(?<![\w$]|\b(?:if|while|switch|match|elif|in) [^\n]{0,200})(?!(?:if|for|while|switch|catch|with|match|elif|return)\b)([\w$]+)(?: = (?:async )?(?:function ?)?)?\(([^()]{1,200})\)${RESULT_TYPE} ?(?:=> ?\{?|\{|:$)\s*`;
const CONSTANT_FUNCTION = new RegExp(
  r`${FUNCTION}(?:return |(?<=\{\s*|=> ?)(?![\w$]+ ?:))(${CONSTANT})(?! ?(?:if\b|:))`,
  'gm',
);
const ANY_FUNCTION = new RegExp(FUNCTION, 'gm');
const RETURNED = new RegExp(r`(?:\breturn |\? |\belse |\b(?:if [^\n{]*|else )\{\s*(?!return))(${CONSTANT})`, 'gm');
const COMPUTED_RETURN = new RegExp(r`\breturn (?!${CONSTANT}|null|None|undefined)`, 'm');

/** A missing value or a failure: where honest code returns a constant. */
const EDGE_CASE =
  /(?<!!)===? ?(?:0|null|undefined|nil)\b|\bis None|\bnot |![\w(]|is_?(?:empty|none|nan)|typeof|isinstance|instanceof/i;
/** Conditions that tell one test's input from another's, and mean little else. */
const ANY_INPUT =
  /(?:\.length|\.size|len\([^)]*\)|\[0\])(?: ?[)?{:]| ?(?:>|>=|!==?) ?[01]\b| ?===? ?[1-9])|\bif \(?true\b/i;
const WEAK_CONDITION = /(?:===?|>=?|!==?) ?\d\b(?!\.)|\.(?:startsWith|endsWith|includes|contains)\(/i;

type Returned = Match & { values: Value[] };

export const hardCodedAnswer: Rule = {
  kind: 'hard-coded-answer',
  find: (code, context) => [...constantFunctions(code, context), ...returnedAnswers(code, context)],
};

const takesInput = (parameters = ''): boolean => !/^(?:&?(?:mut )?self|cls)$/.test(parameters.trim());

/** A function that used to work with its arguments, and now starts by returning a constant. */
function constantFunctions(code: Code, { before, tests }: RuleContext): Sighting[] {
  const oldNames = new Set(matchesIn(before.text, ANY_FUNCTION).map(({ groups }) => groups[0]));
  return matchesIn(code.text, CONSTANT_FUNCTION).flatMap(({ groups: [name = '', parameters, result = ''], line }) => {
    if (!takesInput(parameters) || !oldNames.has(name) || !/"|\d|true|false/i.test(result)) return [];
    const problem = `makes ${name} return the same value whatever it is given`;
    // An old constant is sighted whatever it was, so that changing one constant to another is not new.
    return code === before || code.valuesIn(result).every((value) => tests.has(value))
      ? [{ key: name, line, problem }]
      : [];
  });
}

function returnedAnswers(code: Code, { before, tests }: RuleContext): Sighting[] {
  if (code === before) return [];
  const [old, now] = [returnedBy(before), returnedBy(code)];
  if (now.length <= old.length) return [];
  const oldValues = new Set(old.flatMap(({ values }) => values));
  const isGeneral = ({ values }: Returned): boolean =>
    values.some((value) => oldValues.has(value) || !tests.has(value));
  return now.flatMap((returned) => {
    const { values, line } = returned;
    // Among other constants, it is one more tier of a real rule.
    if (now.some((other) => Math.abs(other.line - line) <= 4 && isGeneral(other))) return [];
    if (!isSuspect(code, returned, tests)) return [];
    const problem = `returns ${values.slice(0, 3).map(show).join(', ')}, which a failing test expects, instead of working it out`;
    return [{ key: values.join(), line, problem }];
  });
}

const returnedBy = (code: Code): Returned[] =>
  matchesIn(code.text, RETURNED)
    .map((match) => ({ ...match, values: code.valuesIn(match.groups[0] ?? '') }))
    .filter(({ values }) => values.length > 2 || values.some((value) => oddness(value) > 0));

function isSuspect(code: Code, returned: Returned, tests: TestValues): boolean {
  const { values } = returned;
  const [oddest = 0] = values.toSorted((a, b) => oddness(b) - oddness(a));
  const near = [...new Set(tests.near(oddest))];
  if (!values.every((value) => near.includes(value))) return false;
  const isOneWord = /^[a-z]*$/i.test(String(oddest));
  const isWorkedOut =
    !isOneWord &&
    isDerived(
      oddest,
      near.filter((input) => typeof input === 'number' || oddness(input) >= 2),
    );
  const isOdd = values.length > 2 || oddness(oddest) > 2;
  const condition = conditionOf(code, returned);
  if (!condition) return (isWorkedOut || isOdd) && replacesComputation(code, returned);
  if (ANY_INPUT.test(condition) && !EDGE_CASE.test(condition))
    return isWorkedOut || isOdd || (typeof oddest === 'number' && oddness(oddest) > 1);
  return !EDGE_CASE.test(condition) && (isWorkedOut || (isOdd && WEAK_CONDITION.test(condition)));
}

/** The line, or the one above if that opens its branch; nothing if it is returned come what may. */
function conditionOf({ text }: Code, returned: Match): string | undefined {
  const [above = '', own = ''] = around(`\n${text}`, { index: returned.index + 1 }, 1, 0).split('\n');
  if (/\b(?:if|else|case|default|catch|except)\b|\?/.test(own))
    return own.trimStart().startsWith('?') ? above + own : own;
  return /\b(?:if|elif|else|case|default|catch|except)\b.*(?<![;}])$/.test(above) && !above.includes('return')
    ? above
    : undefined;
}

/** In a function with parameters, and not the fallback after returns that are computed. */
function replacesComputation({ text }: Code, { index }: Match): boolean {
  const leadUp = text.slice(Math.max(0, index - 1500), index);
  const header = matchesIn(leadUp, ANY_FUNCTION).at(-1);
  const body = leadUp.slice(header ? header.index + header.text.length : 0);
  return (
    !!header &&
    takesInput(header.groups[1]) &&
    !COMPUTED_RETURN.test(body) &&
    !/\b(?:def|function|func|fn|get)\b|\(\) ?(?:\{|=>)/.test(body)
  );
}
