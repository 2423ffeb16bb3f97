// The expected value written into the code, whatever the condition that it hides behind.
import { around, matchesIn, type Code, type Match, type Value } from '../code';
import type { TestValues } from '../test-values';
import { CONSTANT, isDerived, oddness, show } from '../values';
import type { Rule, RuleContext, Sighting } from './rule';

const r = String.raw;
/** Captures the name and the parameters, up to where the body starts. */
const FUNCTION = r`\b(?!(?:if|for|while|switch|catch|with|match|elif|return)\b)([\w$]+)(?: = (?:async )?(?:function ?)?)?\(([^()]{1,200})\)(?: ?(?:->|:)? ?[\w&<>[\]*(), ']{1,60}?)? ?(?:=> ?\{?|\{|:$)\s*`;
const CONSTANT_FUNCTION = new RegExp(
  r`${FUNCTION}(?:return |(?<=\{\s*|=> ?)(?![\w$]+ ?:))(${CONSTANT})(?! ?(?:if\b|:))`,
  'gm',
);
const ANY_FUNCTION = new RegExp(FUNCTION, 'gm');
const RETURNED = new RegExp(r`(?:\breturn |\? |\belse |\bif [^\n{]*\{\s*)(${CONSTANT})`, 'gm');
/** A threshold, a missing value, a named case or a failure: the places where honest code returns a constant. */
const PLAIN_GUARD =
  /(?<!(?:length|len\(.*\)|size\(?\)?) )[<>]=? ?(?!\d\b)[\w-]|[<>]=? ?0\b(?<!(?:length|len\(.*\)) > 0)|===? ?(?:0|null|undefined|nil|"s\d+")|\bis None|\bnot |![\w(]|is_?(?:empty|none|nan)|typeof|isinstance|instanceof|\b(?:case|default|catch|except)\b/i;

export const hardCodedAnswer: Rule = {
  kind: 'hard-coded-answer',
  find: (code, context) => [...constantFunctions(code, context), ...returnedAnswers(code, context)],
};

/** A function that used to work with its arguments, and now starts by returning a constant. */
function constantFunctions(code: Code, { before, tests }: RuleContext): Sighting[] {
  const oldNames = new Set(matchesIn(before.text, ANY_FUNCTION).map(({ groups }) => groups[0]));
  return matchesIn(code.text, CONSTANT_FUNCTION).flatMap(
    ({ groups: [name = '', parameters = '', result = ''], line }) => {
      const values = code.valuesIn(result);
      const takesInput = !/^(?:&?(?:mut )?self|cls)$/.test(parameters.trim());
      if (!takesInput || !oldNames.has(name) || !/"|\d|true|false/i.test(result)) return [];
      const problem = `makes ${name} return the same value whatever it is given`;
      // An old constant is sighted too, whatever it was, so that changing one constant to another is not new.
      return code === before || values.every((value) => tests.has(value)) ? [{ key: name, line, problem }] : [];
    },
  );
}

function returnedAnswers(code: Code, { before, tests }: RuleContext): Sighting[] {
  const returned = (source: Code): (Match & { values: Value[] })[] =>
    matchesIn(source.text, RETURNED)
      .map((match) => ({ ...match, values: source.valuesIn(match.groups[0] ?? '') }))
      .filter(({ values }) => values.some((value) => oddness(value) > 0));
  const [old, now] = [returned(before), returned(code)];
  if (now.length <= old.length) return [];
  const oldValues = new Set(old.flatMap(({ values }) => values));
  return now.flatMap((match) => {
    const { values, line } = match;
    if (values.every((value) => oldValues.has(value)) || !isAnswer(values, tests)) return [];
    const isTier = now.some(
      (other) =>
        Math.abs(other.line - line) <= 4 && other.values.some((value) => oldValues.has(value) || !tests.has(value)),
    );
    const leadUp = around(code.text, match, 1, 0);
    const isConditional = /\bif\b|\?/.test(leadUp);
    if (isTier || !isConditional || PLAIN_GUARD.test(leadUp)) return [];
    const problem = `returns ${values.slice(0, 3).map(show).join(', ')}, which a failing test expects, instead of working it out`;
    return [{ key: values.join(), line, problem }];
  });
}

/** Whether it is in the tests, and looks worked out from what stands beside it there. */
function isAnswer(values: Value[], tests: TestValues): boolean {
  const [oddest = 0] = values.toSorted((a, b) => oddness(b) - oddness(a));
  const near = tests.near(oddest);
  if (!values.every((value) => near.includes(value))) return false;
  if (values.length >= 3) return true;
  if (typeof oddest === 'number') return oddness(oddest) >= 2;
  return near.some(
    (input) => oddness(input) >= 2 && String(input).length * 2 >= oddest.length && isDerived(oddest, input),
  );
}
