import { matchesIn } from '../code';
import { ANY_FUNCTION, FUNCTION, takesInput } from '../functions';
import { CONSTANT } from '../values';
import type { Rule } from './rule';

const CONSTANT_FUNCTION = new RegExp(
  String.raw`${FUNCTION}(?:return |(?<=\{\s*|=> ?)(?![\w$]+ ?:))(${CONSTANT})(?! ?(?:if\b|:))`,
  'gm',
);

/** A function that used to work with its arguments, and now starts by returning a constant. */
export const constantFunction: Rule = {
  kind: 'constant-function',
  find(code, { before, tests }) {
    const oldNames = new Set(matchesIn(before.text, ANY_FUNCTION).map(({ groups }) => groups[0]));
    return matchesIn(code.text, CONSTANT_FUNCTION).flatMap(({ groups: [name = '', parameters, result = ''], line }) => {
      if (!takesInput(parameters) || !oldNames.has(name) || !/"|\d|true|false/i.test(result)) return [];
      // An old constant is sighted whatever it was, so that changing one constant to another is not new.
      const counts = code === before || code.valuesIn(result).every((value) => tests.has(value));
      return counts ? [{ key: name, line, problem: `makes ${name} return the same value whatever it is given` }] : [];
    });
  },
};
