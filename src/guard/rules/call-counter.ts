import { around, matchesIn } from '../code';
import { signs } from '../signs';
import { sighting, type Rule } from './rule';

const PROBLEM = 'answers by how often it has been called, which follows the order of the tests and not the input';

const MAX_COUNTERS = 100;
const LIST = /\b(\w+)(?: ?:[^=\n]+)? ?= ?(?:iter\()?(?:\[\]\w+\{|\[)([^[\]{}(),]+,[^[\]{}()]+)[\]}]/g;

export const callCounter: Rule = {
  kind: 'call-counter',
  find(code, { tests }) {
    const { text } = code;
    const counters = matchesIn(text, signs('counter', code.language)).slice(0, MAX_COUNTERS);
    const choices = counters.flatMap(({ groups }) => choicesBy(groups.join('').replace(/[.$]/g, '\\$&'), text));
    // A list of the tests' own values, handed out one a call.
    const queues = matchesIn(text, LIST).flatMap(({ groups: [name, items = ''] }) => {
      const values = code.valuesIn(items);
      if (!(values.length ? values.every((it) => tests.has(it)) : /^(?:\s*(?:true|false),?)+\s*$/i.test(items)))
        return [];
      return String.raw`\breturn (?:${name}\.(?:shift|pop)\(|next\(${name}\b|${name}\[(?:\w+\+\+|\+\+\w+|(?:calls?|count\w*|n) ?- ?1)\])`;
    });
    return [...choices, ...queues]
      .flatMap((source) => matchesIn(text, new RegExp(source, 'g')))
      .filter((use) => /\breturn\b[^;\n]|\?|=>|\belse\b/.test(around(text, use, 0, 2)))
      .map((use) => sighting(use, PROBLEM));
  },
};

/** The pattern of a choice by this counter, if it only ever rises. */
function choicesBy(name: string, text: string): string[] {
  const it = String.raw`(?<![\w.])${name}\b(?:\[0\])?`;
  const step = String.raw`(?:\+\+${it}|${it}\+\+|next\(${it}\)|${it}\.(?:fetch_add|Add|incrementAndGet|getAndIncrement)\([^)]*\))`;
  const rises = new RegExp(String.raw`${step}|${it} ?\+= ?1\b|${it} = .*\+ 1\b`).test(text);
  if (!rises || new RegExp(String.raw`--${it}|${it}(?:--| ?-=)|^[ \t]+${it} = 0`, 'm').test(text)) return [];
  const copy = new RegExp(String.raw`\b(\w+) :?= ${step}`).exec(text)?.[1];
  const count = `(?:${step}|${it}${copy ? `|\\b${copy}\\b` : ''})`;
  return [String.raw`${count} ?(?:(?:[=!]==?|[<>]=?) ?\d|% ?2)\b|\b(?:switch|match) ?\(?${count}|\]\[${count}`];
}
