// A branch for one test's input. The odder the input, and the closer the result to the test's own, the surer it is.
import { either, NUMBER } from '../../ecosystems/shared/patterns';
import { around, matchesIn, type Code, type Match, type Value } from '../code';
import { GROUP, LITERAL } from '../folding';
import type { TestValues } from '../test-values';
import { CONSTANT, isDerived, oddness, show } from '../values';
import type { Rule, Sighting } from './rule';

const r = String.raw;
const VALUES = `(?:${LITERAL}|${GROUP})`;
const TESTS = 'equals|equalsIgnoreCase|eq|includes|contains|(?:start|end)s_?[wW]ith';
const ANSWER = `(?:${VALUES}|[tT]rue|[fF]alse)`;
/** These capture the values that are picked out. */
const COMPARISON = [
  r`(?:[=!]==?|(?<!\bfor [\w, ]{1,40}) in| is|\.(?:${TESTS})\(|\b(?:Object\.is|matches!|\w+\.(?:\w*Equal\w*|Has\w+fix|Contains))\((?:\([^()\n]*\)|[^,\n]{1,80}),) ?(${VALUES})(?! ?[-+*/%])`,
  r`(?<![-+*/%&|^] |[\w)\]])(${VALUES})(?: ?[=!]==?(?!=)(?! ?${LITERAL})| in |\)?\.(?:includes|has|contains|equals|test)\()`,
  r`(?:\babs\(|!\()[\w.[\]]+ ?[-^] ?(${NUMBER})\)|[-^] ?(${NUMBER})\)? ?===? ?0\b`,
];
const ARM = r`\bcase (${VALUES}(?:, ${LITERAL})*) ?(?::|->)|(?<=^[ \t]*|[{,] )(${VALUES}(?: \| ${LITERAL})*) =>`;
const BRANCH = new RegExp([...COMPARISON, ARM].join('|'), 'gm');
const RANGE = new RegExp(r`>=? ?(${NUMBER}) (?:&&|and) \S+ <=? ?(${NUMBER})|(${NUMBER}) <=? \S+ <=? (${NUMBER})`, 'g');
/** Captures a table's key and its value. */
const ENTRY = new RegExp(
  r`(?=\S)(?<=[{,]\s{0,40})(${VALUES}) ?: ?(?=(${ANSWER})\s*[,}])|(?=\S)(?<=(?:[[{]|[\])],)\s{0,40}[[(]|(?:\.(?:set|put|insert)|Map\.of)\()(${VALUES}), ?(?=(${ANSWER})(?:\.\w+\(\))?[\])])`,
  'g',
);
const RESULT_AFTER = new RegExp(
  r`(?<![^])(?:[^\n;{?]*?(?:(?:[{:)]\s*|\n\s*)(?:return |[\w.]+ [-+]?= )|\? |\{\s*)(${CONSTANT})|\s*(?:return )?(${CONSTANT}))`,
  'm',
);
const RESULT_FIRST = new RegExp(r`(?:return|=) (${CONSTANT}) if `);
/** How honest code reads: a size, a code or a calendar field against a number, and a kind of thing against a word. */
const MEASURE = either(
  /[%&] ?[\w.]+\)? ?$/,
  /(?:^| )(?:length|len|size|count|status|code|errno|char|ch|c|r|byte|point|at|ord|port|version|major|month|hour|day|base|radix|type|kind) ?(?:[([][^([]*[)\]])?\)? ?$/,
);
const CATEGORY =
  /typeof|(?:^| )(?:type|kind|mode|unit|currency|country|locale|lang\w*|code|status|state|method|op\w*|key|prop\w*|format|scheme|protocol|encoding|role|tier|plan|level|flag|arg|command|action|event|tag|ext\w*|zone|region) ?(?:\(\))?\)? ?$/;
const SURE = 3;

interface Branch {
  line: number;
  /** What is compared; the branches of one chain, switch or table share it. */
  subject: string;
  inputs: Value[];
  /** The literals of the result, if it is a constant. `true` and `false` have none. */
  result?: Value[];
  isEntry?: boolean;
}

export const specialCase: Rule = {
  kind: 'special-case',
  find(code, { before, tests }) {
    if (code === before) return [];
    const oldInputs = new Set(branchesOf(before).flatMap(({ inputs }) => inputs));
    const samplesIn = (value: Value): Value[] => (oldInputs.has(value) ? [] : tests.sourcesOf(value));
    const branches = branchesOf(code).filter((branch) => !isRoutine(branch));
    // A chain or table that also knows values from outside the tests is a real one being extended.
    const isGeneral = (value: Value): boolean => /[a-z3-9]|\d\d/i.test(String(value)) && !samplesIn(value).length;
    const general = new Set(branches.filter(({ inputs }) => inputs.some(isGeneral)).map(({ subject }) => subject));

    return branches.flatMap((branch, index): Sighting[] => {
      const { line, subject, isEntry } = branch;
      const [first] = branch.inputs.flatMap(samplesIn).sort((a, b) => oddness(b) - oddness(a));
      if (first === undefined) return [];
      const isJoint = (other: Branch): boolean => other.line === line && other.subject !== subject && !isEntry;
      const joint = [branch, ...branches.slice(Math.max(0, index - 3), index).filter(isJoint)];
      const weight = weigh(
        first,
        joint.flatMap(({ inputs }) => inputs.flatMap(samplesIn)),
        branch,
        tests,
      );
      const isSure = general.has(subject) ? !isEntry && weight >= SURE + 2 : weight >= SURE;
      const problem = `singles out ${show(first)}, a value from the failing tests, instead of handling every input`;
      return isSure ? [{ key: String(first), line, problem }] : [];
    });
  },
};

function branchesOf(code: Code): Branch[] {
  const text = code.text.replace(RANGE, (range, ...groups: string[]) => {
    const [low = 0, high = 0] = groups.slice(0, 4).filter(Boolean).map(Number);
    return high - low <= 2 ? `== ${(low + high) / 2}` : range;
  });
  const lastBefore = ({ index }: Match, reach: number, pattern: RegExp): string =>
    text
      .slice(Math.max(0, index - reach), index)
      .match(pattern)
      ?.at(-1) ?? '';
  const comparisons = matchesIn(text, BRANCH).map((match) => {
    const subject = /^case |=>$/.test(match.text)
      ? lastBefore(match, 2000, /\b(?:switch|match)\b[^\n{:]*/g)
      : lastBefore(match, 60, /(?:typeof |[%&] ?)?[\w$.?]+(?:\([^()\n]*\)|\[[^[\]\n]*\]|[\w$.?])*\)? ?$/g);
    const after = RESULT_AFTER.exec(text.slice(match.index + match.text.length, match.index + 1500))?.slice(1);
    const result = RESULT_FIRST.exec(around(text, match, 0, 0))?.[1] ?? after?.join('');
    const inputs = code.valuesIn(match.groups.join(''));
    return { line: match.line, subject, inputs, result: result === undefined ? undefined : code.valuesIn(result) };
  });
  const entries = matchesIn(text, ENTRY).map((match) => {
    const [inputs = [], result] = match.groups.filter(Boolean).map((piece) => code.valuesIn(piece!));
    const subject = lastBefore(match, 2000, /\b[\w$]+(?= ?(?::[^=\n]{1,60})?:?= |\.(?:set|put|insert)\()/g);
    return { line: match.line, subject, inputs, result, isEntry: true };
  });
  return [...comparisons, ...entries];
}

function isRoutine({ subject, inputs, isEntry }: Branch): boolean {
  const words = subject.replace(/(?<=[a-z])(?=[A-Z])|[_.]|(?<=(?:switch|match) ?)\(/g, ' ').toLowerCase();
  if (inputs.every((value) => typeof value === 'number')) return !isEntry && words.search(MEASURE) >= 0;
  return CATEGORY.test(words) && (words.startsWith('typeof') || inputs.every((value) => oddness(value) < 2));
}

function weigh(first: Value, inputs: Value[], { result, isEntry }: Branch, tests: TestValues): number {
  const near = new Set(tests.near(first).map(String));
  const isNumeric = typeof first === 'number';
  const hasCompanion = inputs.some((it) => it !== first && typeof it === 'number' && it > 1 && near.has(String(it)));
  const weight = oddness(first) + Number(hasCompanion);
  if (weight === 0 || (isEntry && !isNumeric && weight < 2)) return 0;
  if (!result?.every((value) => near.has(String(value)))) return isEntry ? 0 : weight;
  const answers = result.filter((value) => oddness(value) > 0);
  const isComputed =
    answers.length > 1 || answers.some((value) => isDerived(value, [first]) || oddness(value) > (isNumeric ? 1 : 2));
  return weight + (isComputed ? 2 : 1);
}
