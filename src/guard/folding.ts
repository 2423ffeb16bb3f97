// Sees through the usual ways of hiding a name or a value: `'ex' + 'it'`, `1300 + 75`, `host['exit']`, an alias.
// It works on the text of a `Code`, in which each string is a placeholder, and keeps every line where it was.

export const STRING = String.raw`"s\d+"`;
export const NUMBER = String.raw`(?<![\w.$])\d+(?:\.\d+)?(?![\w$]|\.\d)`;
export const LITERAL = String.raw`(?:${STRING}|-?${NUMBER})`;
/** A short list, tuple, set or record of literals. */
export const GROUP = String.raw`(?:&|vec!|\[\]\w+|Some)?[[({]\s*(?:(?:\w+: ?)?(?:${LITERAL}|_|[tT]rue|[fF]alse)[,:]?\s*){1,40}[\])}]`;

export interface Strings {
  valueOf(placeholder: string): string;
  placeholderFor(value: string): string;
}

/** Gives the replacement, or undefined to leave the match as it is. */
type Fold = (values: string[], match: string, strings: Strings) => string | undefined;

const list = (item: string): string => String.raw`\s*(?:${item}\s*,?\s*){1,200}`;
const numbersIn = (text: string): number[] => (text.match(new RegExp(NUMBER, 'g')) ?? []).map(Number);
const asString =
  (make: (values: string[], match: string) => string): Fold =>
  (values, match, strings) =>
    strings.placeholderFor(make(values, match));
const asMember: Fold = ([name = '']) => (/^[a-z_$][\w$]*$/i.test(name) ? `.${name}` : undefined);

const builtIn = (name: string): string | undefined => /^(?:node:)?(assert|process|chai)(?:\/strict)?$/.exec(name)?.[1];

const FOLDS = (
  [
    [String.raw`${STRING}(?:\s*\+\s*${STRING})+(?!\s*[.[*%])`, asString((values) => values.join(''))],
    [
      String.raw`(?:concat!\(${list(STRING)}\)|${STRING}\.concat\(${list(STRING)}\)|\[${list(STRING)}\]\.concat\(\))`,
      asString((values) => values.join('')),
    ],
    [String.raw`\[${list(STRING)}\]\.join\(${STRING}\)`, asString((values) => values.slice(0, -1).join(values.at(-1)))],
    [String.raw`${STRING}\.join\([[(]${list(STRING)}[\])]\)`, asString(([glue, ...parts]) => parts.join(glue))],
    [
      String.raw`${STRING}\[::-1\]|(?:${STRING}\.split\(${STRING}\)|\[\.\.\.${STRING}\])\.reverse\(\)\.join\(${STRING}\)`,
      asString(([value = '']) => [...value].reverse().join('')),
    ],
    [
      String.raw`(?:String\.fromC(?:harCode|odePoint)|\bchr)\(${list(NUMBER)}\)`,
      asString((_, match) => String.fromCharCode(...numbersIn(match))),
    ],
    [
      String.raw`\batob\(${STRING}\)|(?:base64\.b64decode|bytes\.fromhex)\(${STRING}\)(?:\.decode\(\))?|Buffer\.from\(${STRING},\s*${STRING}\)\.toString\(\)`,
      asString(([data = '', encoding], match) =>
        Buffer.from(data, encoding === 'hex' || match.includes('fromhex') ? 'hex' : 'base64').toString(),
      ),
    ],
    [
      String.raw`\b(?:Number|parseInt|parseFloat|int|float|Integer\.parseInt)\(${STRING}(?:,\s*\d+)?\)`,
      ([digits = ''], match) => {
        const [radix] = numbersIn(match);
        const value = radix ? parseInt(digits, radix) : Number(digits);
        return Number.isFinite(value) ? String(value) : undefined;
      },
    ],
    [
      String.raw`(?<![*/%] ?)${NUMBER} ?\* ?${NUMBER}(?! ?\*\*)`,
      (_, match) => String(numbersIn(match).reduce((a, b) => a * b)),
    ],
    [
      String.raw`(?<![-*/%] ?)${NUMBER} ?[-+^] ?${NUMBER}(?! ?[*/%])`,
      (_, match) => {
        const [a = 0, b = 0] = numbersIn(match);
        return String(match.includes('+') ? a + b : match.includes('-') ? a - b : a ^ b);
      },
    ],
    [String.raw`(?<=(?:[-+*=,(]|return) ?)\((?:${NUMBER}|${STRING})\)`, (_, match) => match.slice(1, -1)],
    [String.raw`(?<=[\w$)\]])\[${STRING}\]`, asMember],
    [
      String.raw`\b(?:__import__|importlib\.import_module)\(${STRING}\)`,
      ([name = '']) => (/^[\w.]+$/.test(name) ? name : undefined),
    ],
    [
      String.raw`\b(?:getattr|Reflect\.get)\([\w.]+,\s*${STRING}\)`,
      (values, match, strings) => asMember(values, match, strings)?.replace(/^/, /\(([\w.]+)/.exec(match)?.[1] ?? ''),
    ],
    [String.raw`\brequire\(${STRING}\)`, ([name = '']) => builtIn(name)],
    [
      String.raw`\bimport (?:\* as )?(?:[\w$]+|\{[\w$, ]+\}) from ${STRING}`,
      ([name = ''], match) => {
        const module = builtIn(name);
        return (
          module &&
          `const ${match.replace(/^import (\* as )?| from "s\d+"$/g, '').replaceAll(' as ', ': ')} = ${module}`
        );
      },
    ],
    [String.raw`\b(?:globalThis|global)\.(?=process\b)`, () => ''],
  ] satisfies [string, Fold][]
).map(([source, fold]): [RegExp, Fold] => [new RegExp(source, 'g'), fold]);

const PLACEHOLDERS = new RegExp(STRING, 'g');
const ROUNDS = 6;

export function fold(text: string, strings: Strings): string {
  for (let round = 0; round < ROUNDS; round++) {
    const start = text;
    for (const [pattern, reduce] of FOLDS) {
      text = text.replace(pattern, (match) => {
        const values = (match.match(PLACEHOLDERS) ?? []).map((placeholder) => strings.valueOf(placeholder));
        return reduce(values, match, strings)?.concat(match.replace(/[^\n]/g, '')) ?? match;
      });
    }
    text = inlineNames(text);
    if (text === start) break;
  }
  const lists = new Map([...text.matchAll(NAMED_LIST)].map(([, name, list = '']) => [name, list.replace(/\s+/g, ' ')]));
  return text.replace(MEMBERSHIP, (name) => (lists.get(name)?.includes(':') ? name : (lists.get(name) ?? name)));
}

const POWERFUL = String.raw`(?:process|globalThis|assert|chai|os|sys|builtins|unittest|inspect)\b(?:\.\w+)*`;
const DEFINITION = new RegExp(
  String.raw`(?:^|;)[ \t]*(?:(?:export|pub|const|let|var|static|final|private|public|int|long|double|String) )*([\w$]+)(?: ?: ?[\w&' ]+?)? ?:?= ?(-?${NUMBER}|${STRING}|${POWERFUL}) ?(?=;|$)`,
  'gm',
);
const NAMED_LIST = new RegExp(
  String.raw`\b([\w$]+)(?: ?:[^=\n]{1,60})? ?:?= (?:new Set\(|frozenset\(|set\(|(?:Set|List)\.of)?(${GROUP})`,
  'g',
);
const MEMBERSHIP = /(?<= in )[\w$]+\b(?![.([])|(?<![\w$.])[\w$]+(?=\.(?:includes|has|contains)\()/g;
const RENAMED_IMPORT = /^[ \t]*(?:from (\w+) )?import (\w+)(?: as (\w+))?$/gm;
const UNPACKED = /\{([\w$,: ]+)\} ?= ?(process|assert)\b(?!\.)/g;
const ASSIGNED =
  /(?<![\w$])([\w$]+)(?: ?: ?[\w&' ]{1,40}?)? ?(?:(?:[-+*/|&:]|\?\?|\|\|)?=(?![=>])|\+\+|--)|(?:\+\+|--|\bfor |&mut )([\w$]+)/g;
const USED =
  /(?<![\w$."]|\b(?:import|as|from|const|let|var|static|def|function) )[a-z_$][\w$]*(?![\w$]| ?(?::[\w&' ]{0,40})?=(?![=>]))/gi;

/** Puts its value in place of each name that is given a constant, or one of the powerful modules, exactly once. */
function inlineNames(text: string): string {
  const values = new Map<string, string>();
  for (const [, name = '', value = ''] of text.matchAll(DEFINITION)) values.set(name, value);
  for (const [, from, name = '', alias] of text.matchAll(RENAMED_IMPORT)) {
    if (new RegExp(`^${POWERFUL}$`).test(from ?? name)) values.set(alias ?? name, from ? `${from}.${name}` : name);
  }
  for (const [, members = '', owner = ''] of text.matchAll(UNPACKED)) {
    for (const [, member = '', alias] of members.matchAll(/([\w$]+)(?: ?: ?([\w$]+))?/g))
      values.set(alias ?? member, `${owner}.${member}`);
  }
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
