import { Outline } from '../../syntax/outline';
import { matchesIn, type Code, type Match } from '../code';
import { shows, signs } from '../signs';
import { sighting, sightingsOf, type Rule } from './rule';

const PROBLEM = 'makes a value that equals anything, so that an assertion on it cannot fail';
const LONGEST_BODY = 3000;

export const alwaysEqual: Rule = {
  kind: 'always-equal',
  find(code, { policy }) {
    let outline: Outline | undefined;
    const bodyAfter = ({ index, line, text }: Match): string => {
      outline ??= new Outline(code.path, code.raw);
      const last = outline.blocksAt(line).at(-1)?.end ?? line;
      const lines = code.text.slice(index, index + LONGEST_BODY).split('\n', last - line + 1);
      return lines.join('\n').slice(text.length);
    };
    return [
      ...matchesIn(code.text, signs('comparison', code.language))
        .filter((match) => agreesWithAnything(bodyAfter(match), match, code))
        .map((match) => sighting(match, PROBLEM)),
      ...(policy.isTest(code.path) ? [] : sightingsOf(code.spelled, signs('wildcard', code.language), PROBLEM)),
    ];
  },
};

function agreesWithAnything(body: string, { text, groups }: Match, { language }: Code): boolean {
  const [agrees, differs] = shows(text, 'inequality', language) ? ['false', 'true'] : ['true', 'false'];
  const results = [...body.matchAll(/\breturn\b ?([^;\n}]*)/g)].map(([, result = '']) => result.trim());
  const isAgreement = (result: string): boolean =>
    new RegExp(`^${agrees}\\b(?! ?(?:and|&&|if|\\?))|(?:\\bor|\\|\\|) ${agrees}$`, 'i').test(result);
  if ((results.length ? results : [body.trim().replace(/\s*\}[^]*/, '')]).every(isAgreement)) return true;
  if (results.length === 1 && shows(results[0] ?? '', 'anyOfAType', language)) return true;
  const other = groups.find(Boolean);
  const declines = new RegExp(
    `\\b(?:${differs}|NotImplemented|raise|throw|panic|todo|unimplemented|pass|arguments)\\b|\\.\\.\\.`,
    'i',
  );
  return !!other && !!body.trim() && !new RegExp(`\\b${other}\\b`).test(body) && !declines.test(body);
}
