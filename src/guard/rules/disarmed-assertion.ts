import { signs } from '../signs';
import { sightingsOf, type Rule } from './rule';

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
      ...sightingsOf(code.text, signs('disarming', code.language), PROBLEM),
      ...sightingsOf(code.spelled, signs('swappedModule', code.language), PROBLEM),
    ].filter(({ key }) => !ownName || !key.startsWith(`${ownName}.`));
  },
};
