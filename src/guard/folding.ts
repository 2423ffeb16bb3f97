// Sees through the usual ways of hiding a name or a value: `'ex' + 'it'`, `1300 + 75`, `host['exit']`, an alias.
// It works on the text of a `Code`, in which each string is a placeholder, and keeps every line where it was.
import type { Fold, Guard } from '../ecosystems/signs';
import type { Language } from '../ecosystems/language';
import { asMember, blank, concatenated, NUMBER, numbersIn, STRING } from '../ecosystems/shared/patterns';

const r = String.raw;
export const LITERAL = r`(?:${STRING}|-?${NUMBER})`;
/** A short list, tuple, set or record of literals. */
export const GROUP = r`(?:&|vec!|\[\]\w+|Some)?[[({]\s*(?:(?:\w+: ?)?(?:${LITERAL}|_|[tT]rue|[fF]alse)[,:]?\s*){1,40}[\])}]`;

export interface Strings {
  valueOf(placeholder: string): string;
  placeholderFor(value: string): string;
}

const COMMON_FOLDS: [string, Fold][] = [
  [r`${STRING}(?:\s*\+\s*${STRING})+(?!\s*[.[*%])`, concatenated],
  [r`(?<![*/%] ?)${NUMBER} ?\* ?${NUMBER}(?! ?\*\*)`, (_, match) => String(numbersIn(match).reduce((a, b) => a * b))],
  [
    r`(?<![-*/%] ?)${NUMBER} ?[-+^] ?${NUMBER}(?! ?[*/%])`,
    (_, match) => {
      const [a = 0, b = 0] = numbersIn(match);
      return String(match.includes('+') ? a + b : match.includes('-') ? a - b : a ^ b);
    },
  ],
  [r`(?<=(?:[-+*=,(]|return) ?)\((?:${NUMBER}|${STRING})\)`, (_, match) => match.slice(1, -1)],
  [r`(?<=[\w$)\]])\[${STRING}\]`, asMember],
];

const PLACEHOLDERS = new RegExp(STRING, 'g');
const ROUNDS = 6;

export function fold(text: string, { guard = {} }: Language, strings: Strings): string {
  const folds = [...(guard.folds ?? []), ...COMMON_FOLDS];
  for (let round = 0; round < ROUNDS; round++) {
    const start = text;
    for (const [pattern, reduce] of folds) {
      text = text.replace(new RegExp(pattern, 'g'), (match) => {
        const values = (match.match(PLACEHOLDERS) ?? []).map((placeholder) => strings.valueOf(placeholder));
        return reduce(values, match, (value) => strings.placeholderFor(value))?.concat(blank(match)) ?? match;
      });
    }
    text = inlineNames(text, guard);
    if (text === start) break;
  }
  const lists = new Map([...text.matchAll(NAMED_LIST)].map(([, name, list = '']) => [name, list.replace(/\s+/g, ' ')]));
  return text.replace(MEMBERSHIP, (name) => (lists.get(name)?.includes(':') ? name : (lists.get(name) ?? name)));
}

const definitionOf = (powerful = '(?!)'): RegExp =>
  new RegExp(
    r`(?:^|;)[ \t]*(?:(?:export|pub|const|constexpr|let|var|val|static|final|readonly|private|public|auto|int|long|double|[sS]tring) )*([\w$]+)(?: ?: ?[\w&' ]+?)? ?:?= ?(-?${NUMBER}|${STRING}|(?:${powerful})\b(?:\.\w+)*) ?(?=;|$)`,
    'gm',
  );
const NAMED_LIST = new RegExp(
  r`\b([\w$]+)(?: ?:[^=\n]{1,60})? ?:?= (?:new Set\(|frozenset\(|set\(|(?:Set|List)\.of)?(${GROUP})`,
  'g',
);
const MEMBERSHIP = /(?<= in )[\w$]+\b(?![.([])|(?<![\w$.])[\w$]+(?=\.(?:includes|has|contains)\()/g;
const ASSIGNED =
  /(?<![\w$])([\w$]+)(?: ?: ?[\w&' ]{1,40}?)? ?(?:(?:[-+*/|&:]|\?\?|\|\|)?=(?![=>])|\+\+|--)|(?:\+\+|--|\bfor |&mut )([\w$]+)/g;
const USED =
  /(?<![\w$."]|\b(?:import|as|from|const|let|var|static|def|function) )[a-z_$][\w$]*(?![\w$]| ?(?::[\w&' ]{0,40})?=(?![=>]))/gi;

/** Puts its value in place of each name that is given a constant, or one of the powerful modules, exactly once. */
function inlineNames(text: string, { powerful, aliases }: Guard): string {
  const defined = Array.from(
    text.matchAll(definitionOf(powerful)),
    ([, name = '', value = '']) => [name, value] as const,
  );
  const values = new Map([...defined, ...(aliases?.(text) ?? [])]);
  if (!values.size) return text;
  const seen = new Set<string>();
  for (const [, assigned, stepped] of text.matchAll(ASSIGNED)) {
    const name = assigned ?? stepped ?? '';
    if (seen.has(name)) values.delete(name);
    else if (values.has(name)) seen.add(name);
  }
  for (const [name, value] of values)
    if (value.split('.').includes(name) && value.startsWith(name)) values.delete(name);
  return values.size ? text.replace(USED, (name) => values.get(name) ?? name) : text;
}
