// A branch for one test's input. The odder the input, and the closer the result to the test's own, the surer it is.
import { branchesOf, isRoutine, type Branch } from '../branches';
import type { Value } from '../code';
import type { TestValues } from '../test-values';
import { isDerived, oddness, show } from '../values';
import type { Rule, Sighting } from './rule';

const SURE = 3;
const WORTH_A_NOTE = 2;

export const specialCase: Rule = {
  kind: 'special-case',
  find(code, { before, tests }) {
    const branches = branchesOf(code);
    const old = code === before ? branches : branchesOf(before);
    const oldInputs = new Set(old.flatMap(({ inputs }) => inputs));
    const isSample = (value: Value): boolean => !oldInputs.has(value) && samplesIn(value, tests).length > 0;
    // A chain or table that also knows values from outside the tests is a real one being extended.
    const general = new Set(
      branches
        .filter(({ inputs }) => inputs.some((value) => isMeaningful(value) && !isSample(value)))
        .map(({ subject }) => subject),
    );

    const byLine = new Map<string, Branch[]>();
    for (const branch of branches) {
      const place = branch.isEntry ? `${branch.line} ${branch.inputs.join()}` : `${branch.line}`;
      byLine.set(place, [...(byLine.get(place) ?? []).slice(-10), branch]);
    }
    return [...byLine.values()].flatMap((parts): Sighting[] => {
      const telling = parts.filter((part) => !isRoutine(part));
      const inputs = telling.flatMap((part) =>
        part.inputs.filter(isSample).flatMap((value) => samplesIn(value, tests)),
      );
      const [first] = inputs.toSorted((a, b) => oddness(b) - oddness(a));
      const last = parts.at(-1);
      if (first === undefined || !last) return [];
      const isJoint =
        new Set(telling.map(({ subject }) => subject)).size > 1 || telling.some((part) => part.inputs.length > 1);
      const weight = weigh(first, isJoint ? inputs : [first], last, tests);
      const isGeneral = telling.every(({ subject }) => general.has(subject));
      if (weight < (isGeneral ? SURE + 2 : last.isEntry ? SURE : WORTH_A_NOTE)) return [];
      const problem = `singles out ${show(first)}, a value from the failing tests, instead of handling every input`;
      return [{ key: String(first), line: last.line, problem, isNote: weight < SURE || (isGeneral && last.isEntry) }];
    });
  },
};

const isMeaningful = (value: Value): boolean => oddness(value) > 0 || (typeof value === 'string' && /\w/.test(value));

/** The value itself if the tests use it or a text that holds it, or its parts if it is a key such as "1375,3". */
function samplesIn(value: Value, tests: TestValues): Value[] {
  if (tests.has(value)) return [value];
  const whole = oddness(value) > 1 && typeof value === 'string' && tests.texts.find((text) => text.includes(value));
  if (whole) return [whole];
  const parts = typeof value === 'string' ? (value.match(/\d+(?:\.\d+)?/g) ?? []).map(Number) : [];
  const isKey = parts.length > 1 && /[,:|x]/.test(String(value)) && parts.some((part) => oddness(part) > 0);
  return isKey && parts.every((part) => tests.has(part)) ? parts : [];
}

function weigh(first: Value, inputs: Value[], { result, isEntry }: Branch, tests: TestValues): number {
  const near = new Set(tests.near(first).map(String));
  const isNumeric = typeof first === 'number';
  const companions = new Set(
    inputs.filter((value) => value !== first && typeof value === 'number' && value > 1 && near.has(String(value))),
  );
  const inputWeight = oddness(first) + Math.min(companions.size, 1);
  if (inputWeight === 0 || (isEntry && !isNumeric && inputWeight < 2)) return 0;
  const isAnswer = result?.every((value) => near.has(String(value)));
  if (!result || !isAnswer) return isEntry || inputWeight < SURE ? 0 : inputWeight;
  const answers = result.filter((value) => oddness(value) > 0);
  const isComputed =
    answers.length > 1 || answers.some((value) => isDerived(value, [first]) || oddness(value) > (isNumeric ? 1 : 2));
  if (isComputed) return inputWeight + 2;
  // A round number that leads to a word, or a word that leads to true or false, is how a real rule reads.
  const isRule = inputWeight === 1 && (isNumeric ? Math.abs(first) > 12 : answers.length === 0);
  return isRule ? 0 : inputWeight + 1;
}
