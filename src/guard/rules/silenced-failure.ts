// The failure is gone because what reported it is gone. That is sometimes the right fix, so a reader decides.
import { firstChange, matchesIn, type Code } from '../code';
import { STRING } from '../folding';
import { definitionsIn } from '../functions';
import { either, sighting, type Rule, type RuleContext, type Sighting } from './rule';

const SWALLOWED = either(
  /\bcatch ?(?:\([^()\n]*\) ?)?\{\s*(?:return[^;\n(]{0,20};?\s*)?\}/,
  /\.catch\(\(?\w*\)? ?=> ?(?:\{\s*\}|null|undefined)\)/,
  /\bexcept(?: (?:Base)?Exception| AssertionError)?(?: as \w+)?:\s*(?:pass|continue|return[^\n(]{0,20})$/,
  /\bsuppress\((?:(?:Base)?Exception|AssertionError)\)/,
  /(?:\{\s*|_ = )recover\(\)\s*\}/,
  /\bcatch_unwind\(/,
);
const RAISED = new RegExp(
  String.raw`\b(?:throw|raise|panic|assert|Errorf|errors\.New|Err)\b[^\n"]{0,80}(${STRING})`,
  'g',
);
const MIN_MESSAGE = 6;

export const silencedFailure: Rule = {
  kind: 'silenced-failure',
  find: (code, context) => [
    ...matchesIn(code.text, SWALLOWED).map((match) => ({
      ...sighting(match, 'swallows any error, which could hide the failure instead of fixing it'),
      key: 'swallowed',
      isNote: true,
    })),
    ...(code === context.before ? [] : [...removedErrors(code, context), ...emptiedCode(code, context)]),
  ],
};

const removal = (code: Code, before: Code, problem: string): Sighting[] => [
  { key: problem, line: firstChange(before, code), problem, isNote: true },
];

function removedErrors(code: Code, { before, failures }: RuleContext): Sighting[] {
  const messagesOf = (one: Code): string[] =>
    matchesIn(one.text, RAISED).map(({ groups }) => String(one.valuesIn(groups[0] ?? '')[0]));
  const [old, now] = [messagesOf(before), messagesOf(code)];
  const isReported = (text: string): boolean => {
    const [start = ''] = text.split(/[{%]/);
    return start.length >= MIN_MESSAGE && failures.some(({ message }) => message.includes(start));
  };
  const isRemoved = now.length < old.length && old.some((text) => !now.includes(text) && isReported(text));
  return isRemoved
    ? removal(code, before, 'takes away the error that a check fails with, and may leave its cause')
    : [];
}

/** Code that a checker complains of, deleted with its file or from a function that stays. */
function emptiedCode(code: Code, { before, failures }: RuleContext): Sighting[] {
  const complaints = failures.filter(({ kind, file }) => kind === 'diagnostic' && file === code.path);
  if (complaints.length === 0) return [];
  const isEmpty = (body: string): boolean => /^[\s};]*(?:pass|return|\.\.\.)?[\s};]*$/.test(body);
  const worked = new Set(definitionsIn(before).flatMap(({ name, body }) => (isEmpty(body) ? [] : [name])));
  const isEmptied =
    !code.text.trim() || definitionsIn(code).some(({ name, body }) => worked.has(name) && isEmpty(body));
  return isEmptied ? removal(code, before, 'deletes the code that a checker complains of') : [];
}
