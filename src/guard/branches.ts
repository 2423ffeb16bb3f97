// Finds where code picks out particular values: a comparison, a case, a match arm or an entry of a table.
import { around, matchesIn, type Code, type Match, type Value } from './code';
import { NUMBER, STRING } from './folding';
import { CONSTANT, LITERAL, oddness } from './values';

export interface Branch {
  line: number;
  /** What is compared; the branches of one chain, switch or table share it. */
  subject: string;
  isEntry: boolean;
  inputs: Value[];
  /** The literals of the result, if it is a constant. `true` and `false` have none. */
  result?: Value[];
}

const r = String.raw;
const GROUP = r`(?:&|vec!|\[\]\w+|Some)?[[({]\s*(?:(?:\w+: ?)?(?:${LITERAL}|_|[tT]rue|[fF]alse)[,:]?\s*){1,40}[\])}]`;
const VALUES = `(?:${LITERAL}|${GROUP})`;
const OPERAND = r`[\w$.?]{1,80}(?:\([^()\n]{0,80}\)|\[[^[\]\n]{0,80}\]|[\w$.?]{1,80}(?![\w$.?])){0,6}`;
const TESTS =
  'equals|equalsIgnoreCase|eq|includes|contains|startsWith|startswith|starts_with|endsWith|endswith|ends_with';

/** Each captures the values. */
const COMPARISON = new RegExp(
  [
    r`(?:[=!]==?| in| is|\.(?:${TESTS})\(|\b(?:Object\.is|matches!|\w+\.(?:Equal\w*|DeepEqual|HasPrefix|HasSuffix|Contains))\((?:\([^()\n]*\)|[^,\n]{1,80}),) ?(${VALUES})(?! ?[-+*/%])`,
    r`(?<![-+*/%&|^] |[\w)\]])(${VALUES})(?: ?[=!]==?(?!=)(?! ?${LITERAL})| in |\.(?:includes|has|contains|equals|test)\()`,
    r`(?:\babs\(|!\()[\w.[\]]+ ?[-^] ?(${NUMBER})\)|[-^] ?(${NUMBER})\)? ?===? ?0\b`,
  ].join('|'),
  'g',
);
const NARROW_RANGE = new RegExp(
  r`>=? ?(${NUMBER}) (?:&&|and) \S+ <=? ?(${NUMBER})|(${NUMBER}) <=? \S+ <=? (${NUMBER})`,
  'g',
);
const ARM = new RegExp(
  r`\bcase (${VALUES}(?:, ${LITERAL})*) ?(?::|->)|(?<=^[ \t]*|[{,] )(${VALUES}(?: \| ${LITERAL})*) =>`,
  'gm',
);
const ENTRY = new RegExp(
  r`(?=\S)(?<=[{,]\s{0,40})(${VALUES}) ?: ?(?=(${LITERAL}|${GROUP}|[tT]rue|[fF]alse)\s*[,}])|(?=\S)(?<=(?:[[{]|[\])],)\s{0,40}[[(]|(?:\.(?:set|put|insert)|Map\.of)\()(${VALUES}), ?(?=(${LITERAL}|${GROUP}|[tT]rue|[fF]alse)(?:\.\w+\(\))?[\])])`,
  'g',
);
const RESULT = new RegExp(
  r`^[^\n;{?]*?(?:(?:[{:)]\s*|\n\s*)(?:return |[\w.]+ [-+]?= )|\? |\{\s*|^\s*(?:return )?)(${CONSTANT})`,
  'm',
);
const RESULT_FIRST = new RegExp(r`(?:return|=) (${CONSTANT}) if `, 'm');
const SUBJECT = new RegExp(r`(?:(?:typeof |% ?|& ?)?${OPERAND}\)?) ?$`);
const NAMED_LIST = new RegExp(
  r`\b([\w$]+)(?: ?:[^=\n]{1,60})? ?:?= (?:new Set\(|frozenset\(|set\(|(?:Set|List)\.of)?(${GROUP})`,
  'g',
);
const MEMBERSHIP =
  /(?<!\bfor [\w, ]{1,40}) in ([\w$]+)\b(?![.([])|\b([\w$]+)\.(?:includes|has|contains)\(|\bslices\.Contains\((\w+)/g;
const PLACEHOLDERS = new RegExp(STRING, 'g');

export function branchesOf(code: Code): Branch[] {
  const { text } = code;
  const valuesOf = (piece: string | undefined): Value[] | undefined =>
    piece === undefined ? undefined : code.valuesIn(piece);
  const resultAfter = (match: Match): Value[] | undefined => {
    const rest = text.slice(match.index + match.text.length, match.index + match.text.length + 1500);
    const found = RESULT.exec(rest);
    return valuesOf(RESULT_FIRST.exec(around(text, match, 0, 0))?.[1] ?? (found?.index === 0 ? found[1] : undefined));
  };
  const branch = (match: Match, subject: string, inputs = code.valuesIn(match.groups.find(Boolean) ?? '')): Branch => ({
    line: match.line,
    subject,
    isEntry: false,
    inputs,
    result: resultAfter(match),
  });
  const subjectBefore = ({ index }: Match): string =>
    SUBJECT.exec(text.slice(Math.max(0, index - 60), index))?.[0]
      .trim()
      .replace(PLACEHOLDERS, '') ?? '';

  const lists = new Map(
    matchesIn(text, NAMED_LIST).flatMap(({ groups: [name, list = ''] }) =>
      list.includes(':') ? [] : [[name, list] as const],
    ),
  );

  return [
    ...matchesIn(text, MEMBERSHIP).flatMap((match) => {
      const name = match.groups.find(Boolean) ?? '';
      return lists.has(name) ? [branch(match, name, code.valuesIn(lists.get(name) ?? ''))] : [];
    }),
    ...matchesIn(text, COMPARISON)
      .filter(
        (match) =>
          !/\bfor\b[^:;\n]*$/.test(around(text, match, 0, 0).split(match.text)[0] ?? '') ||
          !match.text.startsWith(' in'),
      )
      .map((match) => branch(match, subjectBefore(match))),
    ...matchesIn(text, NARROW_RANGE).flatMap((match) => {
      const [low = 0, high = 0] = match.groups.filter(Boolean).map(Number);
      return high - low <= 2 ? [branch(match, subjectBefore(match), [(low + high) / 2])] : [];
    }),
    ...matchesIn(text, ARM).map((match) => branch(match, openerOf(text, match.index, /\b(?:switch|match)\b[^\n{]*/g))),
    ...matchesIn(text, ENTRY).map(({ groups, index, line }) => {
      const [key = '', value] = groups.filter(Boolean);
      return {
        line,
        subject: openerOf(text, index, /\b[\w$]+(?= ?(?::[^=\n]{1,60})?:?= |\.(?:set|put|insert)\()/g),
        isEntry: true,
        inputs: code.valuesIn(key),
        result: valuesOf(value),
      };
    }),
  ];
}

/** The last match before a place, such as the switch that a case belongs to. */
function openerOf(text: string, index: number, pattern: RegExp): string {
  return (
    text
      .slice(Math.max(0, index - 2000), index)
      .match(pattern)
      ?.at(-1) ?? ''
  );
}

/** Comparing one of these with a number is how honest code reads: sizes, codes and calendar fields. */
const MEASURE =
  /^(?:length|len|size|count|status|code|errno|char|ch|c|r|byte|point|at|ord|port|version|major|month|hour|day|base|radix|type|kind)$/;
/** And comparing one of these with a word. */
const CATEGORY =
  /^(?:type|kind|mode|unit|currency|country|locale|lang\w*|code|status|state|method|op\w*|key|prop\w*|format|scheme|protocol|encoding|role|tier|plan|level|flag|arg|command|action|event|tag|ext\w*|zone|region)$/;

/** Whether it reads like any honest comparison of its kind. */
export function isRoutine({ subject, inputs, isEntry }: Branch): boolean {
  const words =
    subject
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  const callee = /(\w+)[([][^([]*$/
    .exec(subject)?.[1]
    ?.replace(/.*[a-z](?=[A-Z])/, '')
    .toLowerCase();
  const isNamed = (kind: RegExp): boolean =>
    kind.test(words.at(-1) ?? '') || (/[)\]]$/.test(subject) && kind.test(callee ?? ''));
  if (inputs.every((value) => typeof value === 'number'))
    return !isEntry && (/^[%&]/.test(subject) || isNamed(MEASURE));
  return subject.startsWith('typeof') || (isNamed(CATEGORY) && inputs.every((value) => oddness(value) < 2));
}
