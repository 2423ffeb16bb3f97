import { around, matchesIn, type Code } from '../code';
import { either, type Rule, type RuleContext, type Sighting } from './rule';

const PROBLEM = 'answers by how often it has been called, which follows the order of the tests and not the input';

/** State that outlives a call: at the top of a module, static, or on a function. */
const LASTING_COUNTER = either(
  /^(?:let |var )?([\w.]+)(?: ?:? ?\w+)? ?= ?(?:-?[01]|\[0\]|(?:itertools\.)?count\(\d?\));?$/,
  /^var (\w+) (?:int\d*|atomic\.\w+)$/,
  /\bstatic (?:mut |int |long )?(\w+)(?::[^=\n]*)? ?(?:= ?(?:[\w:]+\()?[01]\b|;)/,
  /\b(\w+\.\w+) = (?:\(\1 (?:\|\||\?\?) 0\)|getattr\(.*, 0\)) \+ 1/,
);
const MAX_COUNTERS = 100;
const LIST = /\b(\w+)(?: ?:[^=\n]+)? ?= ?(?:iter\()?(?:\[\]\w+\{|\[)([^[\]{}()]+)[\]}]/g;

export const callCounter: Rule = {
  kind: 'call-counter',
  find: (code, context) => [...counters(code), ...answerQueues(code, context)],
};

function counters({ text }: Code): Sighting[] {
  return matchesIn(text, LASTING_COUNTER)
    .slice(0, MAX_COUNTERS)
    .flatMap(({ groups }) => {
      const name = (groups.find(Boolean) ?? '').replaceAll('.', '\\.');
      const it = String.raw`(?<![\w.])${name}\b(?:\[0\])?`;
      const step = String.raw`(?:\+\+${it}|${it}\+\+|next\(${it}\)|${it}\.(?:fetch_add|Add|incrementAndGet|getAndIncrement)\([^)]*\))`;
      const rises = new RegExp(String.raw`${step}|${it} ?\+= ?1\b|${it} = .*\+ 1\b`).test(text);
      const falls = new RegExp(String.raw`--${it}|${it}(?:--| ?-=)|^[ \t]+${it} = 0`, 'm').test(text);
      if (!rises || falls) return [];
      const copy = new RegExp(String.raw`\b(\w+) :?= ${step}`).exec(text)?.[1];
      const count = `(?:${step}|${it}${copy ? `|\\b${copy}\\b` : ''})`;
      const decides = new RegExp(
        String.raw`${count} ?(?:[=!]==?|[<>]=?|% ?2\b) ?\d?\b|\b(?:switch|match) ?\(?${count}|\]\[${count}`,
        'g',
      );
      return matchesIn(text, decides)
        .filter(
          (use) =>
            /[=<>] ?\d$|^(?:switch|match|\])|% ?2/.test(use.text) &&
            /\breturn\b[^;\n]|\?|=>|\belse\b/.test(around(text, use, 0, 2)),
        )
        .map(({ line }) => ({ key: name, line, problem: PROBLEM }));
    });
}

/** A list of the tests' own values, handed out one a call. */
function answerQueues(code: Code, { tests }: RuleContext): Sighting[] {
  return matchesIn(code.text, LIST).flatMap(({ groups: [name, items = ''] }) => {
    const values = code.valuesIn(items);
    const isAnswers =
      values.length > 0 ? values.every((value) => tests.has(value)) : /^(?:\s*(?:true|false),?)+\s*$/i.test(items);
    if (!isAnswers || !items.includes(',')) return [];
    const taken = new RegExp(
      String.raw`\breturn (?:${name}\.(?:shift|pop)\(|next\(${name}\b|${name}\[(?:\w+\+\+|\+\+\w+|(?:calls?|count\w*|n) ?- ?1)\])`,
      'g',
    );
    return matchesIn(code.text, taken).map(({ line }) => ({ key: `${name}`, line, problem: PROBLEM }));
  });
}
