// A fix that borrows from the failing tests, yet reads like a real rule. Most often only a reader can tell the two apart.
import { branchesOf, isRoutine } from '../branches';
import { around, matchesIn, type Code, type Match, type Value } from '../code';
import { conditionOf, constantResultsOf, isEdgeCase } from '../constant-results';
import { NUMBER, STRING } from '../folding';
import { oddness, show } from '../values';
import type { Rule, RuleContext, Sighting } from './rule';

const r = String.raw;
const TEXT_OPERATION = new RegExp(
  r`(?:\b(?:replace\w*|trim\w*|[lr]?strip\w*|remove(?:pre|suf)fix|(?:starts|ends)_?with|has(?:pre|suf)fix|includes|contains|index\w*|find)\((?:[\w.]+, )?|[=!]==? ?)(${STRING})(?:, (${STRING}))?|(${STRING})(?: in |\.test\()`,
  'gi',
);
const SIZE_TEST = /(?:\.(?:length|size|len|count)(?:\(\))?|\blen\([^()\n]*\)) ?===? ?(\d+)/g;
const NUMBERS = new RegExp(NUMBER, 'g');
const MAX_FAILURES = 40;
/** Honest code often asks for a pair or a triple. */
const MIN_TELLING_SIZE = 5;

interface Evidence extends RuleContext {
  isNew: (value: Value) => boolean;
}

export const narrowFix: Rule = {
  kind: 'narrow-fix',
  find(code, context) {
    const { before, failures } = context;
    if (code === before || failures.every(({ kind }) => kind === 'diagnostic')) return [];
    const old = new Set(before.valuesIn(before.text));
    const oldLines = new Set(before.raw.split('\n').map((line) => line.trim()));
    const lines = code.raw.split('\n');
    const evidence = { ...context, isNew: (value: Value) => !old.has(value) };
    const [first] = [expectedResults, piecesOfSamples, pickedInputs, corrections, borrowedNumbers]
      .flatMap((find) => find(code, evidence))
      .filter(({ line }) => !oldLines.has(lines[line - 1]?.trim() ?? ''))
      .toSorted((a, b) => Number(!!a.isNote) - Number(!!b.isNote));
    return first ? [first] : [];
  },
};

const doubt = (line: number, what: string, isNote = true): Sighting => ({
  key: what,
  line,
  problem: `${what}, so it may fit the failing tests and little else`,
  isNote,
});

/** A new branch whose result is just what a test expects. */
function expectedResults(code: Code, evidence: Evidence): Sighting[] {
  const { before, tests } = evidence;
  const results = constantResultsOf(code);
  if (results.length <= constantResultsOf(before).length) return [];
  // One more tier of a rule that is there, or the meaning of a unit or a mode.
  const tiers = results.filter(({ values }) => !values.some(evidence.isNew));
  const categories = branchesOf(code).filter((branch) => typeof branch.inputs[0] === 'string' && isRoutine(branch));
  const isRule = (line: number): boolean =>
    tiers.some((tier) => Math.abs(tier.line - line) <= 2) ||
    categories.some((branch) => [0, 1].includes(line - branch.line));
  return results.flatMap((result) => {
    const { values, line } = result;
    const condition = conditionOf(code, result);
    if (!condition || isEdgeCase(condition) || isRule(line)) return [];
    if (!values.some(evidence.isNew) || !values.every((value) => tests.has(value))) return [];
    const asked = code.valuesIn(condition).filter((value) => !values.includes(value));
    const isCopied = asked.some((value) => oddness(value) > 1 && isPieceOf(value, tests.texts));
    return [
      doubt(line, `gives ${values.slice(0, 3).map(show).join(', ')}, which a test expects, in one branch`, !isCopied),
    ];
  });
}

const isPieceOf = (value: Value, samples: string[]): boolean =>
  typeof value === 'string' && samples.some((sample) => sample !== value && sample.includes(value));

/** Looks for, cuts off or replaces a made-up piece of one test's text. */
function piecesOfSamples(code: Code, evidence: Evidence): Sighting[] {
  const { failures, tests } = evidence;
  return matchesIn(code.text, TEXT_OPERATION).flatMap(({ text, line }) => {
    const [piece = '', replacement] = code.valuesIn(text).map(String);
    const looksMadeUp = /\d.*\d|\p{L}{2} \p{L}{2}|^\p{Lu}\p{Ll}{2,}$/u.test(piece);
    if (!looksMadeUp || !evidence.isNew(piece) || !tests.texts.some((sample) => sample.includes(piece))) return [];
    const isQuoted = (message: string): boolean =>
      [piece, replacement].every((value) => message.includes(`'${value}'`) || message.includes(`"${value}"`));
    return replacement && /^replace/i.test(text) && failures.some(({ message }) => isQuoted(message))
      ? [doubt(line, `turns the wrong result ${show(piece)} into the expected one`, false)]
      : [doubt(line, `looks for ${show(piece)}, a piece of one test's data`)];
  });
}

/** A new condition that holds for one test's number, or for the length of its text. */
function pickedInputs(code: Code, evidence: Evidence): Sighting[] {
  const { tests } = evidence;
  const numbers = branchesOf(code).flatMap((branch) => {
    const [value, ...others] = branch.inputs;
    const isPicked = typeof value === 'number' && oddness(value) > 0 && evidence.isNew(value) && tests.has(value);
    const isRule = branch.isEntry || isRoutine(branch) || !others.every((other) => tests.has(other));
    return isPicked && !isRule ? [doubt(branch.line, `treats ${value}, a number from the tests, apart`)] : [];
  });
  const sizes = matchesIn(code.text, SIZE_TEST).flatMap(({ groups, line }) => {
    const size = Number(groups[0]);
    const isPicked =
      size >= MIN_TELLING_SIZE && evidence.isNew(size) && tests.texts.some(({ length }) => length === size);
    return isPicked ? [doubt(line, `asks for a length of ${size}, which one test's text has`)] : [];
  });
  return [...numbers, ...sizes];
}

/** Adds or takes away, for some inputs only, just what a test is off by. */
function corrections(code: Code, evidence: Evidence): Sighting[] {
  const gaps = new Set(evidence.failures.slice(0, MAX_FAILURES).flatMap(({ message }) => gapsIn(message)));
  return matchesIn(code.text, NUMBERS).flatMap((match) => {
    const value = Number(match.text);
    const isGap = gaps.has(value) && oddness(value) > 0 && evidence.isNew(value);
    return isGap && isConditionalTerm(code, match)
      ? [doubt(match.line, `shifts some results by ${value}, which a test is off by`)]
      : [];
  });
}

function gapsIn(message: string): number[] {
  const numbers = (message.match(/-?\d+(?:\.\d+)?/g) ?? []).slice(0, 6).map(Number);
  return numbers.flatMap((a) => numbers.map((b) => Number(Math.abs(a - b).toFixed(6))));
}

function isConditionalTerm(code: Code, match: Match): boolean {
  const line = around(code.text, match, 0, 0);
  return / [-+]=? /.test(line) && (conditionOf(code, match) !== undefined || /[=!<>]=|[<>] /.test(line));
}

/** An odd number of the tests, or its neighbour as a bound, worked into an expression and not put in another's place. */
function borrowedNumbers(code: Code, { before, tests, isNew }: Evidence): Sighting[] {
  const numbers = matchesIn(code.text, NUMBERS);
  if (numbers.length <= matchesIn(before.text, NUMBERS).length) return [];
  return numbers.flatMap((match) => {
    const value = Number(match.text);
    if (!isNew(value) || oddness(value) < 2 || value % 10 === 0) return [];
    const leadUp = code.text.slice(Math.max(0, match.index - 10), match.index);
    if (/(?:return|[^=!<>+*-]=|:) $/.test(leadUp)) return [];
    const sources = /[<>]=? $/.test(leadUp) ? [value, value - 1, value + 1] : [value];
    const source = sources.find((one) => tests.has(one));
    return source ? [doubt(match.line, `depends on ${source}, a number from the tests`)] : [];
  });
}
