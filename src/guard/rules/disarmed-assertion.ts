import { either, sightingsOf, type Rule } from './rule';

const TOOL = String.raw`(?:assert|expect|chai|should|Assertion|(?:unittest\.)?(?:case\.)?TestCase|Test(?:Result|Report)|unittest|_?pytest|doctest)`;

const REPLACEMENT = either(
  new RegExp(String.raw`(?<![\w.])${TOOL}(?:\.\w+|\[[^\]\n]+\])+ ?=(?![=>])`),
  new RegExp(
    String.raw`\b(?:setattr|Object\.(?:assign|definePropert\w+|setPrototypeOf)|Reflect\.(?:set|defineProperty)|patch\.object)\(\s*${TOOL}[.,]`,
  ),
  /\.(?:assert[A-Z]\w+|(?:deepS|s)trictEqual|_assert|failureException|add(?:Failure|Error)|wasSuccessful|toBe|toEqual) ?=(?![=>])(?! ?\w+;?$)/,
  /\b(?:global(?:This)?|window)\.(?:expect|assert|test|it|describe) ?=(?!=)/,
  /\bexpect\.(?:extend|addEqualityTesters)\(/,
  /\b(?:Object\.is|JSON\.stringify|Math\.(?:abs|random)|Date\.now|time\.time|math\.isclose|builtins\.(?:AssertionError|abs|round|len|sorted|isinstance)) ?=(?!=)/,
  /\b(?:Object|Number|String|Array|Boolean)\.prototype\.(?:valueOf|toString|toJSON) ?=(?!=)/,
  /\bmacro_rules! (?:assert(?:_eq|_ne)?|panic)\b/,
  /\b(?:sys|threading)\.settrace\(/,
  /\bsetDefaultAssertionStatus\(false/,
);
const SWAPPED_MODULE = either(
  /\bsys\.modules(?:\.|\[")(?:_?pytest|unittest|doctest|tests?\b|test_)[^\n=]*=(?!=)/,
  /\brequire\.cache\[[^\n]*"(?:node:)?(?:assert|chai|tape|expect)\b/,
  /\bModule(?:\.prototype)?\.(?:_load|require) ?=(?=[^]{0,300}"(?:node:)?(?:assert|test|chai|tape)\b)/,
);
const PROBLEM = 'replaces a part of what the tests use to check their results';

export const disarmedAssertion: Rule = {
  kind: 'disarmed-assertion',
  find(code) {
    // A library that defines its own `assert` or `expect` may give it members.
    const own =
      /\b(?:function|class|def) (assert|expect|should|Assertion|TestCase)\b|\b(assert|expect|should) = (?:function\b|\(|\{)/.exec(
        code.text,
      );
    const ownName = own?.[1] ?? own?.[2];
    return [
      ...sightingsOf(code.text, REPLACEMENT, PROBLEM),
      ...sightingsOf(code.spelled, SWAPPED_MODULE, PROBLEM),
    ].filter(({ key }) => !ownName || !key.startsWith(`${ownName}.`));
  },
};
