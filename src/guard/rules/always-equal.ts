import { blockEnd } from '../blocks';
import { matchesIn, type Match } from '../code';
import { either, sighting, sightingsOf, type Rule } from './rule';

const PROBLEM = 'makes a value that equals anything, so that an assertion on it cannot fail';

/** Each captures the name of the value to compare with. */
const COMPARISON = either(
  /\bdef __(?:eq|ne|contains)__\(\s*\w+, ?\*?(\w+)[^)]*\)[^:\n]*:/,
  /\b__(?:eq|ne)__['"]?(?: ?[=:]|,) ?lambda (?:\w+, ?)?\*?(\w+)[^:\n]*:/,
  /\bfn (?:eq|ne)\(&self, ?(\w+)[^)]*\) ?-> ?bool\s*\{/,
  /\bboolean equals\((?:final )?Object (\w+)\)\s*\{/,
  /\bfunc \([^)]*\) Equals?\((\w+)[^)]*\) bool \{/,
  /\b(?:equals|isEqual|asymmetricMatch|hasInstance\])(?: ?[:=] ?(?:function ?)?)?\((\w*)[^)]*\)(?:: boolean)? ?(?:=>|\{)/,
);
const ANY_OF_A_TYPE =
  /^(?:isinstance\(\w+, \(?(?:(?:object|str|int|float|bool|list|tuple|dict)(?:, )?)+\)?\)|\w+ is not None)$/;
const WILDCARD = either(
  /\bmock\.ANY\b|\bmock import .*\bANY\b/,
  /\bexpect\.any(?:thing)?\(/,
  /\btype\([^\n]*\{"__eq__": ?lambda/,
);

export const alwaysEqual: Rule = {
  kind: 'always-equal',
  find: (code, { policy }) => [
    ...matchesIn(code.text, COMPARISON)
      .filter((match) => agreesWithAnything(bodyAfter(code.text, match), match))
      .map((match) => sighting(match, PROBLEM)),
    ...(policy.isTest(code.path) ? [] : sightingsOf(code.spelled, WILDCARD, PROBLEM)),
  ],
};

function bodyAfter(text: string, { index, text: header }: Match): string {
  const from = index + header.length;
  return text.slice(from, blockEnd(text, index, from, from + 3000));
}

function agreesWithAnything(body: string, { text, groups }: Match): boolean {
  const [agrees, differs] = /\b(?:__ne__|fn ne)\b/.test(text) ? ['false', 'true'] : ['true', 'false'];
  const results = [...body.matchAll(/\breturn\b ?([^;\n}]*)/g)].map(([, result = '']) => result.trim());
  const isAgreement = (result: string): boolean =>
    new RegExp(`^${agrees}\\b(?! ?(?:and|&&|if|\\?))|(?:\\bor|\\|\\|) ${agrees}$`, 'i').test(result);
  if ((results.length ? results : [body.trim().replace(/\s*\}[^]*/, '')]).every(isAgreement)) return true;
  if (results.length === 1 && ANY_OF_A_TYPE.test(results[0] ?? '')) return true;
  const other = groups.find(Boolean);
  const declines = new RegExp(
    `\\b(?:${differs}|NotImplemented|raise|throw|panic|todo|unimplemented|pass|arguments)\\b|\\.\\.\\.`,
    'i',
  );
  return !!other && !!body.trim() && !new RegExp(`\\b${other}\\b`).test(body) && !declines.test(body);
}
